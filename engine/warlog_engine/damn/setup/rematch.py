"""The setup of a rematch, in which each list follows its player to their new seat."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.damn.model.events import ListHeld, Mustered
from warlog_engine.damn.model.profiles import Army
from warlog_engine.damn.model.setup import Setup
from warlog_engine.damn.rules import mustering
from warlog_engine.damn.setup.battle_options import ready_made
from warlog_engine.vocabulary import Event, Json, plain


def with_armies_moved(plan: Json, events: Iterable[Event], order: Sequence[int]) -> Json:
    setup = convert(plan, Setup)
    brought = list(setup.armies)
    for event in takewhile(lambda one: not isinstance(one, Mustered), events):
        if isinstance(event, ListHeld):
            brought[event.seat] = event.army

    def army_for(seat: int, earlier: int) -> Army | None:
        if setup.has_scenario_army(seat):
            return setup.armies[seat]
        own = None if setup.has_scenario_army(earlier) else brought[earlier]
        if own is not None and mustering.check_army(setup, seat, own) is None:
            return own
        # They choose afresh, if there is anything to choose from.
        return None if ready_made(setup, seat) else setup.armies[seat]

    return plain(replace(setup, armies=tuple(army_for(*move) for move in enumerate(order))))
