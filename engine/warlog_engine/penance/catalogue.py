"""The cards, Caskets, maps and scenarios that ship with the game."""

from collections import Counter
from functools import cache
from itertools import product

import msgspec

from warlog_engine.files.datafiles import find, load
from warlog_engine.penance.model.profiles import Card, Faction, Frame, Loadout, Map
from warlog_engine.vocabulary import Data, Refusal, accepted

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


@cache
def catalogue() -> Catalogue:
    data = load("warlog_engine.penance", "cards", "caskets", "maps", "scenarios")
    for section in ("cards", "frames", "factions"):
        data[section] = {entry["id"]: entry for entry in data[section]}
    return msgspec.convert(data, Catalogue)


def loadout(faction_id: str, frame_id: str, extra: Copies | None = None) -> Loadout:
    book = catalogue()
    faction = accepted(find("faction", faction_id, book.factions))
    frame = accepted(find("frame", frame_id, book.frames))
    deck: Counter[str] = Counter()
    for part in (book.common, book.kits[frame_id], book.faction_cards[faction_id][frame_id], extra):
        deck.update(part)
    copies = tuple((book.cards[card], count) for card, count in deck.items())
    return Loadout(f"{faction.name} {frame.name}", faction, frame, copies)


@cache
def loadouts() -> dict[tuple[str, str], Loadout]:
    """Every Casket that a player can pick, by faction and frame."""
    return {pick: loadout(*pick) for pick in product(catalogue().factions, catalogue().frames)}
