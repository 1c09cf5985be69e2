"""From battle options to a setup, and whether a setup can be played."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from warlog_engine import forms
from warlog_engine.files.datafiles import find
from warlog_engine.penance import maps, packs
from warlog_engine.penance.catalogue import catalogue, loadout
from warlog_engine.penance.model.profiles import Loadout, Map, Pilot, Rounds, Setup, Slot
from warlog_engine.penance.rules import mustering
from warlog_engine.vocabulary import Data, Json, Refusal, Refused, accepted


class Preset(Data, frozen=True):
    faction: str | None = None
    frame: str | None = None
    pilot: Pilot = Pilot()


class Options(Data, frozen=True):
    scenario: str = "duel"
    map: str | Map | None = None
    caskets: Annotated[tuple[Preset | None, ...], Meta(max_length=8)] = ()
    seats: Literal["per_side", "per_casket"] = "per_side"
    rounds: Rounds = 20
    grit: bool = False
    exploit_any: bool = False
    darkness: bool = False
    decks: bool = True
    pack: str | Json | None = None


def _loadout(preset: Preset) -> Loadout | None:
    if preset.faction is not None and preset.frame is not None:
        return loadout(preset.faction, preset.frame)
    if preset.faction is not None or preset.frame is not None:
        raise Refused("bad_setup", "A Casket needs both a `faction` and a `frame`, or neither.")
    return None


def _map(given: str) -> Map:
    if maps.is_a_file(given):
        return maps.from_file(given)
    return accepted(find("map", given, catalogue().maps))


def setup(options: Options) -> Setup:
    scenario = accepted(find("scenario", options.scenario, catalogue().scenarios))
    wanted = scenario.map if options.map is None else options.map
    table = _map(wanted) if isinstance(wanted, str) else wanted
    both: tuple[Literal[0, 1], ...] = (0, 1)
    sides = [side for side in both for _ in range(scenario.caskets[side])]
    if len(options.caskets) > len(sides):
        raise Refused("bad_setup", f"{scenario.name} has {len(sides)} Caskets to choose.")
    slots = []
    for index, side in enumerate(sides):
        preset = (*options.caskets, *[None] * len(sides))[index] or Preset()
        seat = index if options.seats == "per_casket" else side
        slots.append(Slot(seat, side, _loadout(preset), preset.pilot))
    if (boss := scenario.boss) is not None:
        built = replace(loadout(boss.faction, boss.frame, boss.cards), name=boss.name, boss=True)
        slots.append(Slot(slots[-1].seat + 1, 1, built))
    if options.pack is not None and not options.decks:
        raise Refused("bad_setup", "A pack's cards come in built decks, so it needs `decks`.")
    rules = (options.grit, options.exploit_any, options.darkness, options.decks)
    return Setup(table, tuple(slots), options.rounds, *rules, packs.pack(options.pack))


def options_form() -> Json:
    book = catalogue()
    return forms.form(
        Options,
        "A duel of war caskets, with hidden hands of cards.",
        main={"scenario": "Scenario", "map": "Map", "grit": "Pilot Grit"},
        more={
            "seats": "Players",
            "rounds": "Rounds",
            "exploit_any": "Exploit any amount of Taint",
            "darkness": "Fight in darkness",
            "decks": "Players may bring their own decks",
        },
        names={
            "scenario": {id: scenario.name for id, scenario in book.scenarios.items()},
            "map": {id: table.name for id, table in book.maps.items()},
            "seats": {"per_side": "One a side", "per_casket": "One for each Casket"},
        },
        files=("map", "pack", "deck"),
    )


def check(plan: Setup) -> Refusal | None:
    table = plan.map
    if refusal := maps.check(table):
        return refusal
    seats = {(slot.seat, slot.side) for slot in plan.slots}
    if sorted(seat for seat, _ in seats) != list(range(len(seats))):
        return Refusal("bad_setup", "Seats are numbered from 0, and each is on one side.")
    for side in (0, 1):
        if sum(slot.side == side for slot in plan.slots) > len(mustering.zone_cells(table, side)):
            return Refusal("bad_setup", f"Zone {side} has too little room for its Caskets.")
    for slot in plan.slots:
        for held in (slot.pilot.wounds, slot.pilot.mutations):
            if len(set(held)) < len(held):
                return Refusal("bad_setup", "A pilot has each wound and mutation at most once.")
    return None
