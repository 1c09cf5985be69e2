"""Results: from a battle, from an official's hand, or for want of a player. And disputes."""

from warlog_engine.decider.deliveries import (
    ReportArrival,
    ReportDispute,
    ReportEnd,
    ReportLost,
)
from warlog_engine.hosting.commands import RaiseDispute
from warlog_engine.hosting.roles import official
from warlog_engine.table.model import DISPUTES_A_SEAT
from warlog_engine.table.refereeing import check_dispute
from warlog_engine.terms import Dispute, Ruling
from warlog_engine.tournament import commands, events
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.rules import matches
from warlog_engine.tournament.rules.matches import SEATS
from warlog_engine.tournament.settings import to_win
from warlog_engine.tournament.state import Fixture, Tournament
from warlog_engine.tournament.view import Match, Result, Source, Winner
from warlog_engine.vocabulary import Refused, accepted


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
    winner = winner if report.winner is None else SEATS[bool(report.winner)]
    source: Source = "awarded" if report.reason in ("awarded", "closed") else "battle"
    is_missed = report.reason in ("no_show", "abandoned")
    # An unplayed game forfeits a whole best-of-three, which an early concession or award must not.
    is_one_game = match.game is not None and winner in SEATS and not is_missed
    is_played = report.is_played or winner == "draw" or is_one_game
    if not is_played and is_missed:
        matches.mark_absent(
            context, match, [one for one in match.players if one not in match.arrived]
        )
    reason = report.reason.replace("_", " ").capitalize()
    matches.decide(context, match, Result(winner, source, is_played, report.scores, reason))


def _check_open_to_results(
    context: Context, match: Match, result: Result, games: tuple[int, int] | None = None
) -> None:
    state = context.state
    if match.is_void or match.second is None:
        raise Refused("wrong_phase", "That match is a bye, or was taken back.")
    round = state.rounds[match.round - 1]
    if round.phase != "playing":
        raise Refused("wrong_phase", f"Round {round.number} has not begun.")
    if match.number not in round.tables and not match.game:
        raise Refused(
            "too_late", f"Match {match.number} was drawn and replayed; correct the replay."
        )
    is_past = round.is_knockout and round.number < len(state.begun)
    if is_past and matches.could_change_next_round(context, match, result, games):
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


def _check_games(state: Tournament, match: Match, command: commands.EnterResult) -> None:
    """Of a result that is entered for a whole best-of-three."""
    if command.games is None:
        return
    if not match.game or command.no_show:
        raise Refused("malformed", "Only a best-of-three that was played has a count of games.")
    (first, second), best_of = command.games, state.rounds[match.round - 1].best_of
    ahead = "first" if first > second else "second" if second > first else None
    is_too_many = max(first, second) > to_win(best_of) or first + second > best_of
    if is_too_many or ahead != (command.winner if command.winner in SEATS else None):
        raise Refused(
            "malformed",
            "Those games do not fit that result. A best-of-three is won 2-0, 2-1 or 1-0, "
            "and is otherwise 1-1 or 0-0.",
        )
    earlier = state.games_of(match)[: match.game - 1]
    winners = [one.entrant_for(one.result.winner) for one in earlier if one.result]
    for entrant, wins in zip(match.players, command.games, strict=True):
        if winners.count(entrant) > wins:
            raise Refused(
                "malformed",
                f"Those games leave out one that was won by {state.name(entrant)}. "
                "Count it, or correct that game first.",
            )


def enter_result(context: Context, command: commands.EnterResult) -> None:
    match, is_correction = context.match(command.match), isinstance(command, commands.Correct)
    source: Source = "corrected" if is_correction else "entered"
    result = Result(command.winner, source, not command.no_show, command.scores, context.reason)
    _check_open_to_results(context, match, result, command.games)
    _check_games(context.state, match, command)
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
    matches.mark_absent(context, match, losers if command.no_show else [])
    matches.decide(context, match, result, command.games)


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
        matches.mark_absent(context, match, [] if award.is_played else absent)
        matches.decide(context, match, award)


def _award(match: Match, winner: Winner, reason: str) -> Result:
    """It changes who won, and not what happened at the table."""
    if (before := match.result) is None:
        return Result(winner, "awarded", False, (0, 0), reason)
    return Result(winner, "awarded", before.is_played or winner == "draw", before.scores, reason)
