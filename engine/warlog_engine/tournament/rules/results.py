"""Results: from a battle, from an official's hand, or for want of a player. And disputes."""

from msgspec.structs import replace

from warlog_engine.decider.deliveries import (
    ReportArrival,
    ReportDispute,
    ReportEnd,
    ReportLost,
    log_id,
)
from warlog_engine.hosting.commands import RaiseDispute
from warlog_engine.hosting.roles import ORGANISER, official
from warlog_engine.table.model import DISPUTES_A_SEAT
from warlog_engine.table.refereeing import check_dispute
from warlog_engine.terms import Dispute, Ruling
from warlog_engine.tournament import commands, events
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.state import Fixture, Tournament
from warlog_engine.tournament.view import Match, Result, Round, Source, Winner
from warlog_engine.vocabulary import Refused, accepted

_SEATS: tuple[Winner, Winner] = ("first", "second")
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


def open_match(context: Context, match: Match) -> None:
    state = context.state
    if not all(_is_present(state, match, one) for one in match.players):
        walk_over(context, match)
    elif match.second is None:
        _decide(context, match, Result("first", "bye", False, (0, 0), "A bye"))
    elif state.settings.online:
        context.emit(events.Opened(match.number, log_id(f"{state.log}/match/{match.number}")))


def walk_over(context: Context, match: Match, *, is_by_hand: bool = False) -> None:
    present = [_is_present(context.state, match, one) for one in match.players]
    winner = _SEATS[present.index(True)] if True in present else "neither"
    result = Result(winner, "withdrawal", False, (0, 0), "A player is out")
    if is_by_hand:
        result = replace(result, source="awarded", reason=context.reason)
    elif any(_sits_out(context.state, match, one) for one in match.players):
        result = replace(result, source="sit_out", reason="A player sits out")
    _decide(context, match, result)


def _decide(context: Context, match: Match, result: Result) -> None:
    state = context.state
    if state.rounds[match.round - 1].format != "knockout":
        context.emit(events.Decided(match.number, result))
        return
    if state.draft and _could_change_next_round(state, match, result):
        undraw(context, state.draft, is_outdated=True)
    through = _goes_through(state, match, result)
    if result.winner == "draw" and through is None and state.settings.drawn_knockout == "dice":
        context.log_cause()
        through = match.players[
            context.play.roll([("toss", 1)], "toss", ORGANISER, sides=2).result - 1
        ]
    context.emit(events.Decided(match.number, replace(result, through=through)))
    if result.winner == "draw" and through is None and match.second is not None:
        add_match(context, match.table, match.second, match.first)


def _could_change_next_round(state: Tournament, match: Match, result: Result) -> bool:
    through, before = _goes_through(state, match, result), match.result and match.result.through
    return through != before or (through is None and result.winner == "draw")


def _goes_through(state: Tournament, match: Match, result: Result) -> int | None:
    """Of a draw, None if it is yet to be tossed for or replayed."""
    rule, (ours, theirs) = state.settings.drawn_knockout, result.scores
    if result.winner != "draw":
        return match.entrant_for(result.winner)
    if rule == "dice" or (rule == "replay" and _replays(state, match) < _MOST_REPLAYS):
        return state.broken_draws.get(match.number)
    if rule != "seed" and ours != theirs:
        return match.first if ours > theirs else match.second
    return min(match.players, key=state.seeds.index)


def _replays(state: Tournament, match: Match) -> int:
    earlier = (one for one in state.matches.values() if one.number < match.number)
    return sum(
        (one.round, one.table, one.is_void) == (match.round, match.table, False) for one in earlier
    )


def _mark_absent(context: Context, match: Match, absent: list[int]) -> None:
    """A no-show is paired no more until they check in again, or the result is corrected."""
    state = context.state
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


def _unsealed(state: Tournament, number: int) -> Fixture:
    if number not in state.unsealed:
        raise Refused("unknown_match", f"Match {number} has no battle under way.")
    return state.fixtures[number]


def report_arrival(context: Context, report: ReportArrival) -> None:
    entrant = _unsealed(context.state, report.match).entrants[bool(report.seat)].number
    context.emit(events.Arrived(report.match, entrant))


def report_lost(context: Context, report: ReportLost) -> None:
    _unsealed(context.state, report.match)
    context.emit(events.Lost(report.match))


def report_end(context: Context, report: ReportEnd) -> None:
    _unsealed(context.state, report.match)
    match = context.match(report.match)
    context.emit(events.Sealed(report))
    if match.result is not None or match.is_void:
        return
    winner: Winner = "neither" if report.reason in ("abandoned", "closed") else "draw"
    winner = winner if report.winner is None else _SEATS[bool(report.winner)]
    source: Source = "awarded" if report.reason in ("awarded", "closed") else "battle"
    is_played = report.is_played or winner == "draw"
    if not is_played and report.reason in ("no_show", "abandoned"):
        _mark_absent(context, match, [one for one in match.players if one not in match.arrived])
    reason = report.reason.replace("_", " ").capitalize()
    _decide(context, match, Result(winner, source, is_played, report.scores, reason))


def _check_open_to_results(context: Context, match: Match, result: Result) -> None:
    state = context.state
    if match.is_void or match.second is None:
        raise Refused("wrong_phase", "That match is a bye, or was paired again.")
    round = state.rounds[match.round - 1]
    if round.phase != "playing":
        raise Refused("wrong_phase", f"Round {round.number} has not begun.")
    if match.number not in round.tables:
        raise Refused(
            "too_late", f"Match {match.number} was drawn and replayed; correct the replay."
        )
    is_past = round.format == "knockout" and round.number < len(state.begun)
    if is_past and _could_change_next_round(state, match, result):
        raise Refused(
            "too_late", "That could change who went through, and the next round has begun."
        )


def _check_scores(state: Tournament, match: Match, result: Result) -> None:
    """A game can be won on fewer points, or drawn on unequal ones, but it is more often a slip."""
    before, (first, second) = match.result, result.scores
    is_left_over = before and before.scores == result.scores and before.winner != result.winner
    is_undecided = result.winner in ("draw", "neither") and first != second
    if result.is_against_scores or (is_left_over and is_undecided):
        scores = (
            f"{first} for {state.name(match.first)} and {second} for {state.name(match.players[1])}"
        )
        raise Refused(
            "scores_disagree",
            f"The scores, {scores}, do not fit that result. "
            "Change them, or confirm that it stands despite the scores.",
        )


def enter_result(context: Context, command: commands.EnterResult) -> None:
    match, is_correction = context.match(command.match), isinstance(command, commands.Correct)
    source: Source = "corrected" if is_correction else "entered"
    result = Result(command.winner, source, not command.no_show, command.scores, context.reason)
    _check_open_to_results(context, match, result)
    if is_correction and match.result is None:
        raise Refused("no_result", "That match has no result to correct; enter one.")
    if match.result is not None and not is_correction:
        raise Refused("has_result", "That match has a result; the organiser can correct it.")
    if command.no_show and command.winner == "draw":
        raise Refused("malformed", "A no-show is no draw. If neither came, neither wins.")
    losers = [one for one in match.players if one != match.entrant_for(command.winner)]
    if command.no_show and any(command.scores[match.players.index(one)] for one in losers):
        raise Refused(
            "malformed",
            "Whoever did not come has no score. If both came, do not mark a no-show.",
        )
    if not command.despite_scores:
        _check_scores(context.state, match, result)
    _mark_absent(context, match, losers if command.no_show else [])
    _decide(context, match, result)


def adjust(context: Context, command: commands.Adjust) -> None:
    if not command.points:
        raise Refused("incomplete", "Say how many points to add, or with a minus to take away.")
    context.emit(events.Adjusted(context.entrant(command.entrant), command.points))


def report_dispute(context: Context, report: ReportDispute) -> None:
    cases, dispute = _unsealed(context.state, report.match).cases, report.dispute
    if dispute.ruling is None and report.index == len(cases) and dispute.seat in (0, 1):
        context.emit(events.Disputed(len(context.state.cases) + 1, report.match, dispute))
    elif dispute.ruling is not None and 0 <= report.index < len(cases):
        context.emit(events.Judged(cases[report.index], dispute.ruling))
    else:
        raise Refused("wrong_phase", "That dispute is reported out of order.")


def raise_dispute(context: Context, command: RaiseDispute) -> None:
    state, match = context.state, context.match(command.match)
    if context.seat not in match.players:
        raise Refused("not_allowed", f"Match {match.number} is not yours.")
    if not match.hash:
        raise Refused(
            "wrong_phase", "That match has no finished battle; dispute a running one there."
        )
    accepted(check_dispute(command.record, command.roll, command.reason))
    seat = match.players.index(context.seat)
    own = [c for c in state.cases.values() if (c.match, c.dispute.seat) == (match.number, seat)]
    if any(case.dispute.ruling is None for case in own) or len(own) >= DISPUTES_A_SEAT:
        raise Refused(
            "dispute_quota", "Your dispute of that match is waiting, or you have had enough."
        )
    dispute = Dispute(seat, command.reason, command.record, command.roll)
    context.emit(events.Disputed(len(state.cases) + 1, match.number, dispute))


def rule(context: Context, command: commands.Rule) -> None:
    state = context.state
    if (case := state.cases.get(command.case)) is None or case.dispute.ruling is not None:
        raise Refused("unknown_case", f"No dispute {command.case} is waiting for a ruling.")
    if case.match in state.unsealed:
        raise Refused("wrong_phase", "That battle is still running, so the ruling is given there.")
    given = {"awarded": command.winner is not None, "adjusted": bool(command.points)}
    if any(is_given != (verdict == command.verdict) for verdict, is_given in given.items()):
        raise Refused(
            "incomplete",
            "An award needs a winner, and an adjustment some points. Nothing else has either.",
        )
    match = state.matches[case.match]
    award = None if command.winner is None else _award(match, command.winner, context.reason)
    if award is not None:
        _check_open_to_results(context, match, award)
    context.emit(
        events.Judged(command.case, Ruling(command.verdict, context.reason, official(context.seat)))
    )
    if command.points:
        context.emit(events.Adjusted(match.players[case.dispute.seat], command.points))
    if award is not None:
        losers = [one for one in match.players if one != match.entrant_for(award.winner)]
        absent = [one for one in losers if state.entrants[one].status == "absent"]
        _mark_absent(context, match, [] if award.is_played else absent)
        _decide(context, match, award)


def _award(match: Match, winner: Winner, reason: str) -> Result:
    """It changes who won, and not what happened at the table."""
    if (before := match.result) is None:
        return Result(winner, "awarded", False, (0, 0), reason)
    return Result(winner, "awarded", before.is_played or winner == "draw", before.scores, reason)
