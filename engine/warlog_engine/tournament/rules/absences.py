"""Leaving a tournament, by choice or not, and sitting out one round."""

from warlog_engine.text.strings import counted
from warlog_engine.tournament import commands, events
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.rules import matches
from warlog_engine.tournament.settings import MAX_ROUND_ROBIN, MAX_ROUNDS
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import OUT, Entrant, Leave, Presence
from warlog_engine.vocabulary import Refused


def withdraw(context: Context, command: commands.Withdraw) -> None:
    entrant = context.named(command.entrant)
    _check_is_in(entrant)
    _take_out(context, entrant, "withdrawn")


def disqualify(context: Context, command: commands.Disqualify) -> None:
    entrant = context.named(command.entrant)
    if entrant.status != "withdrawn":
        _check_is_in(entrant)
    _take_out(context, entrant, "disqualified")


def _check_is_in(entrant: Entrant) -> None:
    if entrant.status in OUT:
        raise Refused("wrong_phase", f"Already {entrant.status}: {entrant.name}.")


def _take_out(context: Context, entrant: Entrant, status: Presence) -> None:
    context.emit(events.StatusSet(entrant.number, status))
    match = context.state.match_of(entrant.number)
    if match and match.result is None and not context.state.draft:
        matches.walk_over(context, match, is_by_hand=context.is_official)


def _check_round(state: Tournament, round: int) -> None:
    settings = state.settings
    most = MAX_ROUNDS if settings.format == "swiss" else MAX_ROUND_ROBIN - 1
    planned = state.planned_rounds or settings.rounds or most
    if settings.is_knockout or (settings.cut and round > planned):
        raise Refused("wrong_phase", "Nobody can sit out a round of a knockout: withdraw instead.")
    if round > planned:
        raise Refused("unknown_round", f"This tournament has at most {counted(planned, 'round')}.")


def sit_out(context: Context, command: commands.SitOut) -> None:
    """An entrant's own word keeps them out of the round, but only the organiser gives points."""
    state, entrant = context.state, context.named(command.entrant)
    round = command.round or len(state.begun) + 1
    _check_round(state, round)
    before = entrant.sit_out(round)
    if not (context.is_official and before):
        _check_is_in(entrant)
        _check_in_time(context, entrant, round)
    as_draw = command.as_draw and (context.is_official or bool(before and before.as_draw))
    if (leave := Leave(round, as_draw, command.as_draw and not as_draw)) == before:
        raise Refused("wrong_phase", f"Already sitting out round {round}: {entrant.name}.")
    if not context.is_official:
        context.check_quota(entrant.number)
    context.emit(events.SitOutSet(entrant.number, leave))


def _check_in_time(context: Context, entrant: Entrant, round: int) -> None:
    """The organiser can still excuse someone who was left out of a Swiss round."""
    state = context.state
    if round > len(state.begun):
        return
    paired = any(entrant.number in one.players for one in state.matches_of(state.begun[round - 1]))
    if paired or not context.is_official or state.settings.format != "swiss":
        raise Refused("too_late", f"Round {round} has begun, so it is too late to sit it out.")


def cancel_sit_out(context: Context, command: commands.CancelSitOut) -> None:
    state, entrant = context.state, context.named(command.entrant)
    coming = (one.round for one in entrant.sit_outs if one.round > len(state.begun))
    round = command.round or next(coming, len(state.begun) + 1)
    if not entrant.sit_out(round):
        raise Refused("wrong_phase", f"Not sitting out round {round}: {entrant.name}.")
    if round <= len(state.begun):
        raise Refused("too_late", f"Round {round} has begun: the organiser can pair by hand.")
    # Or an entrant could have the round drawn again until the opponent suited them.
    if round <= len(state.rounds) and not context.is_official:
        raise Refused("too_late", f"Round {round} is drawn: ask the organiser to put you back.")
    context.emit(events.SitOutCancelled(entrant.number, round))
