"""One table: opening its match, and what follows from a result there."""

from msgspec.structs import replace

from warlog_engine.decider.deliveries import log_id
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.table.clocks import run_down
from warlog_engine.tournament import events
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.rules import series
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Match, Overall, Result, Round, Winner

SEATS: tuple[Winner, Winner] = ("first", "second")
_LEAST_FOR_A_GAME = 10
"""No further game begins with less than this part of the round's limit left."""
_MOST_REPLAYS = 2


def add_match(
    context: Context, table: int, first: int, second: int | None, *, is_by_hand: bool = False
) -> None:
    state, number = context.state, len(context.state.matches) + 1
    context.emit(events.Paired(number, table, first, second, is_by_hand))
    if state.rounds[-1].phase == "playing":
        open_match(context, state.matches[number])


def undraw(context: Context, draft: Round, *, is_outdated: bool = False) -> None:
    for match in context.state.matches_of(draft):
        context.emit(events.Voided(match.number))
    context.emit(events.Undrawn(draft.number, is_outdated))


def _is_present(state: Tournament, match: Match, entrant: int) -> bool:
    one = state.entrants[entrant]
    return one.status == "ready" and (match.second is None or not _sits_out(state, match, entrant))


def _sits_out(state: Tournament, match: Match, entrant: int) -> bool:
    is_round_robin = state.rounds[match.round - 1].format == "round_robin"
    return is_round_robin and state.entrants[entrant].sit_out(match.round) is not None


def open_match(context: Context, match: Match, limit: int = 0) -> None:
    state = context.state
    if not all(_is_present(state, match, one) for one in match.players):
        walk_over(context, match)
    elif match.second is None:
        decide(context, match, Result("first", "bye", False, (0, 0), "A bye"))
    elif state.settings.online:
        battle = log_id(f"{state.log}/match/{match.number}")
        context.emit(events.Opened(match.number, battle, limit))


def walk_over(context: Context, match: Match, *, is_by_hand: bool = False) -> None:
    present = [_is_present(context.state, match, one) for one in match.players]
    winner = SEATS[present.index(True)] if True in present else "neither"
    result = Result(winner, "withdrawal", False, (0, 0), "A player is out")
    if is_by_hand:
        result = replace(result, source="awarded", reason=context.reason)
    elif any(_sits_out(context.state, match, one) for one in match.players):
        result = replace(result, source="sit_out", reason="A player sits out")
    decide(context, match, result)


def decide(
    context: Context, match: Match, result: Result, games: tuple[int, int] | None = None
) -> None:
    """With `games`, the result is that of a whole best-of-three."""
    state = context.state
    if state.draft and could_change_next_round(context, match, result, games):
        undraw(context, state.draft, is_outdated=True)
    if match.game:
        _decide_game(context, match, result, games)
        return
    is_knockout = state.rounds[match.round - 1].is_knockout
    through = _send_through(context, match, result) if is_knockout else None
    context.emit(events.Decided(match.number, replace(result, through=through)))
    if is_knockout and result.winner == "draw" and through is None and match.second is not None:
        add_match(context, match.table, match.second, match.first)


def _decide_game(
    context: Context, match: Match, result: Result, games: tuple[int, int] | None
) -> None:
    """Any game of the match may be the one decided, so later ones may be needed, or no longer."""
    state, limit = context.state, _next_limit(context, match)
    decision = _decision(context, match, result, games)
    context.emit(events.Decided(match.number, result, games))
    if decision is None:
        if (latest := state.games_of(match)[-1]).result is not None:
            _add_game(context, latest, limit or 0)
        return
    last, overall = decision
    for surplus in reversed(state.games_of(match)[last.game :]):
        context.emit(events.Voided(surplus.number))
        if overall.ended_by != "forfeit":
            mark_absent(context, last, [])
    is_knockout = state.rounds[match.round - 1].is_knockout
    through = _send_through(context, last, overall) if is_knockout else None
    if is_knockout and overall.winner == "draw" and through is None:
        _add_game(context, last, 0, is_replay=True)
    else:
        context.emit(events.Settled(last.number, replace(overall, through=through)))


def _add_game(context: Context, last: Match, limit: int, *, is_replay: bool = False) -> None:
    number, (second, first) = len(context.state.matches) + 1, last.players
    context.emit(events.Paired(number, last.table, first, second, False, last.number, is_replay))
    open_match(context, context.state.matches[number], limit)


def _decision(
    context: Context, match: Match, result: Result, games: tuple[int, int] | None
) -> tuple[Match, Overall] | None:
    """Of a best-of-three, if one of its games had this result."""
    state, changed = context.state, replace(match, result=result, games_entered=games)
    played = [changed if one.number == match.number else one for one in state.games_of(match)]
    may_go_on = _next_limit(context, match) is not None
    return series.decision(played, state.rounds[match.round - 1].best_of, may_go_on=may_go_on)


def _next_limit(context: Context, match: Match) -> int | None:
    """The seconds for a further game, or 0 for the usual limit. None if none may begin."""
    state, games = context.state, context.state.games_of(match)
    settings, before = state.settings, games[-1].overall
    if match.round < len(state.begun) or (before and before.ended_by == "time"):
        return None
    # The players have waited for a correction, or those at a real table keep their own time.
    if before or state.timer is None or not settings.online:
        return 0
    if (left := run_down(state.timer, context.play.now).limit) is None:
        return None
    seconds = left // 1000 + sum(state.time_given[one.number] for one in games)
    return seconds if seconds * _LEAST_FOR_A_GAME >= settings.clock.limit else None


def could_change_next_round(
    context: Context, match: Match, result: Result, games: tuple[int, int] | None
) -> bool:
    """By sending another player through, or by needing another game or a toss."""
    state = context.state
    decision = _decision(context, match, result, games) if match.game else (match, result)
    if decision is None or not state.rounds[match.round - 1].is_knockout:
        return decision is None
    through, before = _goes_through(state, *decision), state.games_of(match)[-1].through
    return through != before or (through is None and decision[1].winner == "draw")


def _send_through(context: Context, match: Match, result: Result) -> int | None:
    """As `_goes_through`, with any toss made."""
    state = context.state
    through = _goes_through(state, match, result)
    if result.winner == "draw" and through is None and state.settings.drawn_knockout == "dice":
        context.log_cause()
        return match.players[
            context.play.roll([("toss", 1)], "toss", ORGANISER, sides=2).result - 1
        ]
    return through


def _goes_through(state: Tournament, match: Match, result: Result) -> int | None:
    """Of a draw, None if it is yet to be tossed for or replayed."""
    rule, (ours, theirs) = state.settings.drawn_knockout, result.scores
    if result.winner != "draw":
        return match.entrant_for(result.winner)
    if rule == "dice" or (rule == "replay" and _replays(state, match) < _MOST_REPLAYS):
        return state.broken_draws.get(state.games_of(match)[0].number)
    if rule != "seed" and ours != theirs:
        return match.first if ours > theirs else match.second
    return min(match.players, key=state.seeds.index)


def _replays(state: Tournament, match: Match) -> int:
    if match.game:
        return sum(one.is_replay for one in state.games_of(match)[: match.game])
    earlier = (one for one in state.matches.values() if one.number < match.number)
    return sum(
        (one.round, one.table, one.is_void) == (match.round, match.table, False) for one in earlier
    )


def mark_absent(context: Context, match: Match, absent: list[int]) -> None:
    """A no-show is paired no more until they check in again, or the result is corrected."""
    state = context.state
    if not absent and state.games_of(match)[-1].number != match.number:
        # They may have missed a later game of the match.
        return
    later = [one for round in state.begun[match.round :] for one in state.matches_of(round)]
    came = {
        n for m in later if not (m.result and m.result.source == "withdrawal") for n in m.players
    }
    for entrant in match.players:
        status = state.entrants[entrant].status
        if status == "ready" and entrant in absent and match.round == len(state.begun):
            context.emit(events.StatusSet(entrant, "absent"))
        elif status == "absent" and entrant not in absent and entrant not in came:
            context.emit(events.StatusSet(entrant, "ready"))
