"""A deck that someone has built: reading its file, and the house rules that it must keep."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec import json

from warlog_engine.files import located
from warlog_engine.files.parser import EnoughFaults, Parser, whole, within
from warlog_engine.packs import in_order, is_packs
from warlog_engine.penance.catalogue import Copies, catalogue, loadouts
from warlog_engine.penance.model.profiles import Card, Deck, Loadout, Pack
from warlog_engine.text.names import Index
from warlog_engine.text.strings import counted, listed, quoted
from warlog_engine.vocabulary import Fault, Json, Refusal, Refused, accepted

MAX_CHARACTERS = 5000
MOST_COPIES = 4
FEWEST_ATTACKS = 8
MOST_KINDS = 30


def cards_of(pack: Pack | None) -> dict[str, Card]:
    return catalogue().cards | (pack.cards if pack else {})


def allowance(faction: str, frame: str, cards: Mapping[str, Card]) -> Copies:
    """The cards that such a Casket may take, and how many of each."""
    book, ready = catalogue(), copies_of(loadouts()[faction, frame])
    ids = [*filter(is_packs, cards), *book.kits[frame]]
    ids += [id for own in book.faction_cards[faction].values() for id in own]
    return {id: max(MOST_COPIES, ready.get(id, 0)) for id in (*ids, *book.common)}


def copies_of(loadout: Loadout) -> Copies:
    return {card.id: copies for card, copies in loadout.deck}


def built(deck: Deck, cards: Mapping[str, Card]) -> Loadout:
    ready = loadouts()[deck.faction, deck.frame]
    copies = tuple((cards[id], count) for id, count in deck.cards.items())
    return Loadout(deck.name, ready.faction, ready.frame, copies, is_built=True)


def faults(deck: Deck, cards: Mapping[str, Card], place: str) -> Iterator[Fault]:
    ready = loadouts()[deck.faction, deck.frame]
    allowed = allowance(deck.faction, deck.frame, cards)
    for id, copies in deck.cards.items():
        own, name = within(within(place, "cards"), cards[id].name), cards[id].name
        if id not in allowed:
            yield Fault(own, f"{name} is not a card of the {ready.name}.")
        elif copies > allowed[id]:
            yield Fault(own, f"It has {copies} of {name}; it may have {allowed[id]}.")
    size = sum(deck.cards.values())
    attacks = sum(copies for id, copies in deck.cards.items() if cards[id].type == "attack")
    problems = {
        f"It has {counted(size, 'card')}; a {ready.frame.name} has {ready.size}.": size
        != ready.size,
        f"It has {counted(attacks, 'attack')}; it needs {FEWEST_ATTACKS}.": attacks
        < FEWEST_ATTACKS,
        f"It may have {MOST_KINDS} different cards.": len(deck.cards) > MOST_KINDS,
    }
    yield from (Fault(within(place, "cards"), why) for why, is_so in problems.items() if is_so)


@cache
def _indexes() -> tuple[Index[str], Index[str]]:
    book = catalogue()
    return (
        Index("faction", {id: (one.name, id) for id, one in book.factions.items()}),
        Index("class", {id: (one.name, id) for id, one in book.frames.items()}),
    )


class DeckReader(Parser):
    def __init__(self, cards: Mapping[str, Card]) -> None:
        factions, frames = _indexes()
        super().__init__(
            {
                "faction": lambda _, value, place: self.among(value, factions, place),
                "frame": lambda _, value, place: self.among(value, frames, place),
                "copies": self._copies,
            },
            ("id",),
        )
        self.cards = dict(cards)
        self.names: dict[str, tuple[str, ...]] = {id: (one.name, id) for id, one in cards.items()}

    def deck(self, fields: Json, place: str) -> Deck | None:
        deck = self.read(fields, Deck, place)
        if deck and deck.cards.keys() <= self.cards.keys():
            self.add(faults(deck, self.cards, place))
        return deck

    def _copies(self, _: Parser, value: Any, place: str) -> Copies:
        if not isinstance(value, dict):
            self.fault(
                place, f"It should be a table such as {{ Stride = 2 }}, not {quoted(value)}."
            )
            return {}
        index, found = Index("card", self.names), Counter[str]()
        for typed, given in value.items():
            if (id := index.get(typed)) is None:
                self.fault(place, index.complaint(typed), typed)
            elif (copies := whole(given)) is None or not 0 <= copies <= 99:
                self.fault(place, f"{quoted(given)} is not a number of copies.", typed)
            else:
                self.note(within(place, self.names[id][0]), typed)
                found[id] += copies
        return dict(+found)


def _fields(given: str | Json) -> Json:
    if isinstance(given, str):
        return located.read(given, "deck", MAX_CHARACTERS)
    if len(json.encode(given)) > MAX_CHARACTERS:
        raise Refused("illegal_list", "That deck is too large.")
    return given


def checked(given: str | Json, pack: Pack | None) -> tuple[Deck | None, list[Fault]]:
    reader, deck = DeckReader(cards_of(pack)), None
    with suppress(EnoughFaults):
        deck = reader.deck(_fields(given), "")
    return deck, in_order(reader.faults)


def loadout(given: str | Json, pack: Pack | None) -> Loadout:
    deck, found = checked(given, pack)
    if deck is None or found:
        return accepted(Refusal.listing("illegal_list", "That deck is not legal.", found))
    return built(deck, cards_of(pack))


def of_pack(pack: Pack | None) -> dict[str, Loadout]:
    """Its ready-made decks. One that a later catalogue has made illegal is left out."""
    known = cards_of(pack)
    return {
        id: built(deck, known)
        for id, deck in (pack.decks if pack else {}).items()
        if deck.cards.keys() <= known.keys() and not any(faults(deck, known, ""))
    }


def described(loadout: Loadout) -> str:
    held = listed(f"{copies} {card.name}" for card, copies in loadout.deck)
    return f"A deck for the {loadout.faction.name} {loadout.frame.name}, with {held}."
