"""The cards, Caskets, maps and scenarios that ship with the game, and setups built from them."""

from collections import Counter
from functools import cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from warlog_engine import forms
from warlog_engine.datafiles import find, load
from warlog_engine.penance import cards
from warlog_engine.penance.profiles import (
    Card,
    Faction,
    Frame,
    Loadout,
    Map,
    Pilot,
    Rounds,
    Setup,
    Slot,
)
from warlog_engine.vocabulary import Data, Json, Refusal

Copies = dict[str, int]
NOT_YOURS_TO_WRITE = Refusal("not_allowed", "Caskets come from the catalogue: send pick_casket.")


class Boss(Data, frozen=True):
    name: str
    faction: str
    frame: str
    cards: Copies


class Scenario(Data, frozen=True):
    name: str
    map: str
    caskets: tuple[int, int]
    boss: Boss | None = None


class Catalogue(Data, frozen=True):
    cards: dict[str, Card]
    frames: dict[str, Frame]
    factions: dict[str, Faction]
    common: Copies
    kits: dict[str, Copies]
    faction_cards: dict[str, dict[str, Copies]]
    maps: dict[str, Map]
    scenarios: dict[str, Scenario]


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


@cache
def catalogue() -> Catalogue:
    data = load("warlog_engine.penance", "cards", "caskets", "maps", "scenarios")
    for section in ("cards", "frames", "factions"):
        data[section] = {entry["id"]: entry for entry in data[section]}
    return msgspec.convert(data, Catalogue)


def loadout(faction_id: str, frame_id: str, extra: Copies | None = None) -> Loadout | Refusal:
    book = catalogue()
    faction, frame = (
        find("faction", faction_id, book.factions),
        find("frame", frame_id, book.frames),
    )
    if isinstance(faction, Refusal):
        return faction
    if isinstance(frame, Refusal):
        return frame
    deck: Counter[str] = Counter()
    for part in (book.common, book.kits[frame_id], book.faction_cards[faction_id][frame_id], extra):
        deck.update(part)
    copies = tuple((book.cards[card], count) for card, count in deck.items())
    return Loadout(f"{faction.name} {frame.name}", faction, frame, copies)


def _preset(preset: Preset) -> Loadout | Refusal | None:
    if preset.faction is not None and preset.frame is not None:
        return loadout(preset.faction, preset.frame)
    if preset.faction is not None or preset.frame is not None:
        return Refusal("bad_setup", "A Casket needs both a `faction` and a `frame`, or neither.")
    return None


def setup(options: Options) -> Setup | Refusal:
    scenario = find("scenario", options.scenario, catalogue().scenarios)
    if isinstance(scenario, Refusal):
        return scenario
    wanted = scenario.map if options.map is None else options.map
    table = find("map", wanted, catalogue().maps) if isinstance(wanted, str) else wanted
    if isinstance(table, Refusal):
        return table
    both: tuple[Literal[0, 1], ...] = (0, 1)
    sides = [side for side in both for _ in range(scenario.caskets[side])]
    if len(options.caskets) > len(sides):
        return Refusal("bad_setup", f"{scenario.name} has {len(sides)} Caskets to choose.")
    slots = []
    for index, side in enumerate(sides):
        preset = (*options.caskets, *[None] * len(sides))[index] or Preset()
        if isinstance(chosen := _preset(preset), Refusal):
            return chosen
        slots.append(
            Slot(index if options.seats == "per_casket" else side, side, chosen, preset.pilot)
        )
    if (boss := scenario.boss) is not None:
        if isinstance(machine := loadout(boss.faction, boss.frame, boss.cards), Refusal):
            return machine
        slots.append(Slot(slots[-1].seat + 1, 1, replace(machine, name=boss.name, boss=True)))
    return Setup(table, tuple(slots), options.rounds, options.grit, options.exploit_any)


def options_form() -> Json:
    book = catalogue()
    return forms.form(
        Options,
        "A duel of war machines, with hidden hands of cards.",
        main={"scenario": "Scenario", "map": "Map", "grit": "Pilot Grit"},
        more={"seats": "Players", "rounds": "Rounds", "exploit_any": "Exploit any amount of Taint"},
        names={
            "scenario": {id: scenario.name for id, scenario in book.scenarios.items()},
            "map": {id: table.name for id, table in book.maps.items()},
            "seats": {"per_side": "One a side", "per_casket": "One for each Casket"},
        },
    )


def listing() -> Json:
    book = catalogue()
    decks = {
        (faction, frame): built
        for faction in book.factions
        for frame in book.frames
        if isinstance(built := loadout(faction, frame), Loadout)
    }
    return {
        "frames": [
            {
                "id": f.id,
                "name": f.name,
                "sp": f.sp,
                "half_sp_a_hex": f.step,
                "initiative": f.initiative,
            }
            for f in book.frames.values()
        ],
        "factions": [msgspec.structs.asdict(faction) for faction in book.factions.values()],
        "cards": [
            {"id": card.id, "name": card.name, "type": card.type, "text": cards.text(card)}
            for card in book.cards.values()
        ],
        "decks": [
            {
                "faction": faction,
                "frame": frame,
                "size": sum(copies for _, copies in built.deck),
                "list": ", ".join(f"{copies} {card.name}" for card, copies in built.deck),
                "cards": {card.id: copies for card, copies in built.deck},
            }
            for (faction, frame), built in decks.items()
        ],
        "maps": [{"id": name, "name": table.name} for name, table in book.maps.items()],
        "scenarios": [{"id": name, "name": one.name} for name, one in book.scenarios.items()],
    }
