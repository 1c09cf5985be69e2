"""Penance in the laboratory: who can be matched, and what each Casket did."""

from collections import Counter
from collections.abc import Sequence

from warlog_engine.contract import Listed, Showing
from warlog_engine.penance.catalogue import catalogue, loadouts
from warlog_engine.penance.lists import read_list
from warlog_engine.penance.model import events
from warlog_engine.penance.model.profiles import Pack
from warlog_engine.penance.model.state import Battle
from warlog_engine.text.names import Index
from warlog_engine.vocabulary import Event, Json, accepted, refusing


@refusing
def contenders(text: str, pack: Pack | None = None) -> tuple[str, list[Listed]]:
    """A faction stands for each of its classes in turn, and a class for each faction's."""
    groups = catalogue().factions | catalogue().frames
    id = Index("faction or class", {id: (one.name, id) for id, one in groups.items()}).get(text)
    texts = [" ".join(pick) for pick in loadouts() if id in pick] or [text]
    found = [accepted(read_list(one, pack)) for one in texts]
    return groups[id].name if id else found[0].name, found


def arena(lists: Sequence[Listed]) -> Json:
    sizes = (lists[0].units,) * 2
    fitting = (id for id, one in catalogue().scenarios.items() if one.caskets == sizes)
    return {"scenario": next(fitting, "duel")}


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
