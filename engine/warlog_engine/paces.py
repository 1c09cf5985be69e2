"""The paces that the queue and challenges offer, and the terms of a rated battle."""

from typing import Literal

from warlog_engine.terms import Terms, TimeControl

RatedPace = Literal["rapid", "long", "correspondence"]
Pace = Literal["rapid", "long", "correspondence", "untimed"]

CLOCKS: dict[Pace, TimeControl] = {
    "rapid": TimeControl(bank=1200, increment=10),
    "long": TimeControl(bank=2700, increment=30),
    "correspondence": TimeControl(decision=3 * 86_400),
    "untimed": TimeControl(),
}
_TO_ARRIVE = 60


def is_live(clock: TimeControl) -> bool:
    """Whether both players are expected to stay at the table."""
    return clock.bank > 0


def rated_terms(pace: RatedPace) -> Terms:
    clock = CLOCKS[pace]
    no_show = _TO_ARRIVE if is_live(clock) else clock.decision
    return Terms(clock, no_show=no_show, witness="required", rated=True)
