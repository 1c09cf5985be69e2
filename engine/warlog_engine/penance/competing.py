"""Penance under a time limit, a referee and a tournament's locked lists."""

import re

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.contract import Listed
from warlog_engine.names import Index
from warlog_engine.penance import catalogue, events, piles
from warlog_engine.penance.profiles import Loadout, Setup
from warlog_engine.penance.run import Run
from warlog_engine.penance.state import Battle
from warlog_engine.play import Play
from warlog_engine.text import counted
from warlog_engine.vocabulary import Data, Json, Refusal, parse, plain

_MOST_CASKETS = 8


class WarBand(Data, frozen=True):
    caskets: list[Loadout]


def call_time(battle: Battle, play: Play) -> None:
    play.emit(events.LastRoundSet(max(1, battle.round)))


def scores(battle: Battle) -> list[int]:
    """The percentage of the enemy's cards that are gone, as the round limit counts them."""
    left, whole = battle.strength()
    return [100 * (whole[foe] - left[foe]) // (whole[foe] or 1) for foe in (1, 0)]


def adjust(battle: Battle, piece: str, health: int, play: Play) -> None:
    casket = battle.caskets[piece]
    if health > 0:
        play.emit(events.Healed(piece, casket.graveyard[-health:]))
    else:
        piles.lose(Run(battle, play), casket, -health, [])


def _names() -> dict[tuple[str, str], list[str]]:
    book = catalogue.catalogue()
    return {
        (faction.id, frame.id): [f"{faction.name} {frame.name}", f"{faction.id} {frame.id}"]
        for faction in book.factions.values()
        for frame in book.frames.values()
    }


def read_list(text: str) -> Listed | Refusal:
    """A faction and a frame for each Casket, such as `church warden, elves scout`."""
    known, caskets = Index("Casket", _names()), []
    typed = [part for part in re.split("[,;\n\r]", text) if part.strip()]
    if not 1 <= len(typed) <= _MOST_CASKETS:
        return Refusal("illegal_list", "Name a faction and a frame for each Casket, with commas.")
    for part in typed:
        if (pick := known.get(part)) is None:
            return Refusal("illegal_list", known.complaint(part.strip()))
        if isinstance(built := catalogue.loadout(*pick), Refusal):
            return built
        caskets.append(built)
    return Listed(", ".join(one.name for one in caskets), len(caskets), plain(WarBand(caskets)))


def caskets_of(listed: Listed) -> list[Loadout]:
    return convert(listed.army, WarBand).caskets


def with_list(plan: Json, seat: int, given: Json) -> Json | Refusal:
    setup, band = parse(plan, Setup, "setup"), parse(given, WarBand, "list")
    if isinstance(setup, Refusal):
        return setup
    if 2 * sum(slot.seat == seat for slot in setup.slots) != len(setup.slots):
        return Refusal("bad_setup", "One list cannot serve for both sides of this scenario.")
    if isinstance(band, Refusal):
        return band
    if (wanted := sum(slot.seat == seat for slot in setup.slots)) != len(band.caskets):
        return Refusal("illegal_list", f"A list here has {counted(wanted, 'Casket')}.")
    caskets = iter(band.caskets)
    slots = (replace(s, loadout=next(caskets)) if s.seat == seat else s for s in setup.slots)
    return plain(replace(setup, slots=tuple(slots)))


def ready_lists(_: Json) -> Json:
    return {"lists": [[short, name] for name, short in _names().values()]}
