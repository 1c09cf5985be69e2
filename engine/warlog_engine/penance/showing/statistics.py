"""Penance in the laboratory: who can be matched, and what each Casket did."""

from collections import Counter
from collections.abc import Sequence

from warlog_engine.contract import Listed, Showing
from warlog_engine.penance.catalogue import catalogue
from warlog_engine.penance.lists import read_list
from warlog_engine.penance.model import events
from warlog_engine.penance.model.state import Battle
from warlog_engine.text.names import Index
from warlog_engine.vocabulary import Event, Json, Refusal


def contenders(text: str) -> tuple[str, list[Listed]] | Refusal:
    """A faction stands for each of its classes in turn, and a class for each faction's."""
    book = catalogue()
    groups = {
        one.name: (id, [f"{id} {frame}" for frame in book.frames])
        for id, one in book.factions.items()
    }
    groups |= {
        one.name: (id, [f"{faction} {id}" for faction in book.factions])
        for id, one in book.frames.items()
    }
    name = Index("faction or class", {name: (name, id) for name, (id, _) in groups.items()}).get(
        text
    )
    found = []
    for listed in map(read_list, groups[name][1] if name else [text]):
        if isinstance(listed, Refusal):
            return listed
        found.append(listed)
    return name or found[0].name, found


def arena(lists: Sequence[Listed]) -> Json:
    sizes = (lists[0].units,) * 2
    return {
        "scenario": next(
            (id for id, one in catalogue().scenarios.items() if one.caskets == sizes), "duel"
        )
    }


def showings(battle: Battle, happened: Sequence[Event]) -> tuple[int, list[Showing]]:
    """Its damage is the cards that its attacks cost, and not a Nova or a rising that they cause."""
    dealt, attacker = Counter[str](), ""
    for event in happened:
        match event:
            case events.Declared():
                attacker = event.casket
            case events.Counted(counter="damage_taken", rule="attack"):
                dealt[attacker] += event.change
    return battle.round, [
        Showing(one.seat, one.loadout.name, 0, dealt[one.id], not one.destroyed)
        for one in battle.caskets.values()
    ]
