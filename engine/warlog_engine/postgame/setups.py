"""From a finished battle to the setups of its postgame and of its rematch."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from warlog_engine.contract import AnyRuleset, KeepsArmies
from warlog_engine.postgame.model import Member, Setup
from warlog_engine.table.model import Request, TableState
from warlog_engine.view import Seat, Summary
from warlog_engine.vocabulary import Event, Json


def postgame(battle: str, state: TableState, creator: str) -> Setup:
    summary = state.summary
    members = [
        Member(seat.name, seat.guest, seat.side, chats)
        for seat, chats in zip(summary.seats, state.chats, strict=True)
    ]
    if state.has_own_referee:
        members.append(Member(summary.terms.referee, creator))
    return Setup(battle, tuple(members), state.chat_quota, state.chat_length, _no_rematch(summary))


def _no_rematch(summary: Summary) -> str:
    if summary.terms.host:
        return (
            f"The {'tournament' if summary.terms.tournament else 'campaign'} says who plays next."
        )
    if summary.terms.guide == "tutorial":
        return "A tutorial has no rematch."
    if summary.terms.practice:
        return "A practice battle has no rematch."
    if any(seat.free for seat in summary.seats):
        return "Not every seat was taken, so there can be no rematch."
    return ""


def seat_order(seats: Sequence[Seat]) -> list[int]:
    """By seat of the rematch, the seat that its player had.

    Each team moves on to the next side that has as many seats, and stays if there is none.
    """
    sides = sorted({seat.side for seat in seats})
    teams = [[number for number, seat in enumerate(seats) if seat.side == side] for side in sides]
    came_from: dict[int, int] = {}
    for team in teams:
        alike = [one for one in teams if len(one) == len(team)]
        came_from.update(zip(team, alike[alike.index(team) - 1], strict=True))
    return [came_from[seat] for seat in range(len(seats))]


def rematch(ruleset: AnyRuleset, summary: Summary, game: Json, events: Iterable[Event]) -> Request:
    """`game` is that of the battle's setup, and `events` are all of its events."""
    order = seat_order(summary.seats)
    if isinstance(ruleset, KeepsArmies):
        game = ruleset.with_armies_moved(game, events, order)
    bots = [summary.seats[seat].bot or None for seat in order]
    terms = replace(summary.terms, guide=None, rated=False, no_show=0)
    return Request(summary.title, bots, terms=terms, game=game)
