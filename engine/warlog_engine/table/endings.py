"""A battle's result in words: who won, and why."""

from collections.abc import Iterable

from warlog_engine.contract import AnyRuleset, ExplainsResult
from warlog_engine.table.model import CANCELLED, Ended, TableState
from warlog_engine.text.strings import listed
from warlog_engine.view import SIDE_NAMES, Seat

_UNDECIDED = {
    CANCELLED: "The battle was cancelled before it began.",
    "closed": "The battle was closed by the referee, with no winner.",
}
NO_RESULT = (*_UNDECIDED, "abandoned")
"""The reasons for an end that is neither a win nor a draw."""
_DEFAULTED = {
    "concession": "conceded",
    "time": "ran out of time",
    "forfeit": "stayed away too long, and so forfeited",
    "removal": "left this server, and so forfeited",
    "no_show": "did not come to the table in time",
}


def ending(ruleset: AnyRuleset, state: TableState, ended: Ended) -> str:
    """`state` is that just before it ends."""
    if ended.reason in _UNDECIDED:
        return _UNDECIDED[ended.reason]
    if ended.reason == "abandoned":
        is_begun = state.summary.status == "running"
        why = "Time ran out before it was finished" if is_begun else "It never began"
        return f"The battle was abandoned, with no winner. {why}."
    why = _why(ruleset, state, ended)
    if ended.winner is None:
        return f"The battle is a draw. {why}"
    winners = [seat for seat in state.summary.seats if seat.side == ended.winner]
    colour, role = SIDE_NAMES[ended.winner], winners[0].role
    return (
        f"Victory for {_names(winners)}, playing {f'{role} ({colour})' if role else colour}. {why}"
    )


def _names(seats: Iterable[Seat]) -> str:
    return listed(seat.name or SIDE_NAMES[seat.side] for seat in seats)


def _why(ruleset: AnyRuleset, state: TableState, ended: Ended) -> str:
    if ended.reason == "agreement":
        return "The players agreed to it."
    if ended.reason == "awarded":
        return "The referee ruled so."
    if ended.reason in _DEFAULTED and state.sides > 2:
        return "Every other side conceded or ran out of time."
    if ended.reason in _DEFAULTED:
        losers = (seat for seat in state.summary.seats if seat.side != ended.winner)
        return f"{_names(losers)} {_DEFAULTED[ended.reason]}."
    if isinstance(ruleset, ExplainsResult):
        return ruleset.explain_result(state.game)
    return f"It ended by this rule: {ended.reason.replace('_', ' ')}."
