"""From round to round: closing one, pairing by hand, beginning and finishing."""

from warlog_engine.terms import Clocks
from warlog_engine.text.strings import counted
from warlog_engine.tournament import brackets, commands, events, standings
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.rules import matches
from warlog_engine.tournament.rules.pairing import draws
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Match, Round, Step
from warlog_engine.vocabulary import Refused

_NAMED = 5


def _obstacle(state: Tournament) -> Refused | None:
    """Why the round cannot be closed, or the next begun."""
    latest = state.round
    if latest is not None and latest.phase == "playing":
        waiting = [str(one.table) for one in state.matches_of(latest) if one.result is None]
        if waiting:
            return Refused(
                "round_unfinished",
                f"Round {latest.number} has {counted(len(waiting), 'table')} with no result "
                f"({', '.join(waiting[:_NAMED])}{', …' * (len(waiting) > _NAMED)}). "
                "Wait, or enter a result by hand.",
            )
    for number, case in state.cases.items():
        if case.dispute.ruling is None:
            return Refused("dispute_open", f"Dispute {number} needs a ruling first.")
    return None


def next_step(state: Tournament) -> Step | None:
    latest = state.round
    if state.is_closed or _obstacle(state) is not None:
        return None
    if latest is not None and latest.phase != "playing":
        return "begin" if latest.phase == "draft" and not state.summary.is_paused else None
    if draws.can_draw(state):
        return "pair"
    return None if state.summary.status == "open" else "finish"


def carry_on(context: Context) -> None:
    state = context.state
    # A corrected result can be disputed in its turn, so the time starts again.
    is_corrected = any(isinstance(event, events.Decided) for event in context.play.public)
    if state.is_closing and (is_corrected or next_step(state) != "finish"):
        context.emit(events.Closing())
    if state.is_starting and next_step(state) == "begin":
        _begin(context)
    while state.settings.automatic and state.rounds and not state.summary.is_paused:
        if state.is_closing or (step := next_step(state)) is None:
            break
        if step == "pair":
            draws.draw(context)
        else:
            (_begin if step == "begin" else _await_disputes)(context)
    if state.is_closed and not state.unsealed:
        reason, firsts = "finished" if state.rounds else "cancelled", standings.firsts(state)
        context.emit(
            events.Ended(reason, standings.leader(state), bool(state.rounds) and not firsts)
        )


def _await_disputes(context: Context) -> None:
    if seconds := context.state.settings.dispute_window:
        context.emit(events.Closing(Clocks(context.play.now, True, (), (), 1000 * seconds)))
    else:
        context.emit(events.Closed())


def pair(context: Context, _: commands.Pair | commands.Start) -> None:
    state, latest = context.state, context.state.round
    if latest is not None and latest.phase != "playing":
        raise Refused(
            "wrong_phase", f"Round {latest.number} is already drawn: begin it, or unpair it."
        )
    if obstacle := _obstacle(state):
        raise obstacle
    if draws.next_format(state) is None:
        raise Refused("wrong_phase", "Every round has been played: finish the tournament.")
    if not draws.can_draw(state):
        raise Refused(
            "too_few", "Fewer than two are checked in and playing. Check more in, or finish."
        )
    if state.summary.status == "open":
        context.begin()
        for number, listed in state.lists.items():
            context.emit(events.ListLocked(number, listed.name))
    draws.draw(context)


def pair_by_hand(context: Context, command: commands.PairByHand) -> None:
    """Whoever the two were to play then play each other, or get a bye."""
    state, latest = context.state, context.state.round
    if latest is None or latest.phase == "pairing":
        raise Refused("wrong_phase", "Pair the round first, and then change it.")
    chosen = [context.named(one) for one in (command.first, command.second) if one is not None]
    if command.first == command.second:
        raise Refused("illegal_pairing", "Nobody plays themselves.")
    for entrant in chosen:
        if entrant.status != "ready":
            raise Refused("illegal_pairing", f"Not checked in: {entrant.name}.")
    found = [state.match_of(entrant.number) for entrant in chosen]
    broken = list({match.number: match for match in found if match}.values())
    left = [
        n for match in broken for n in match.players if n not in (command.first, command.second)
    ]
    _check_by_hand(state, latest, found, broken, left)
    if latest.format == "swiss":
        left = [number for number in left if state.entrants[number].status == "ready"]
    free = [at for at, match in enumerate((*latest.tables, None), 1) if match is None]
    tables = [*(match.table for match in broken), *free]
    for match in broken:
        context.emit(events.Voided(match.number))
    for entrant in chosen:
        if entrant.sit_out(latest.number):
            context.emit(events.SitOutCancelled(entrant.number, latest.number))
    matches.add_match(context, tables[0], command.first, command.second, is_by_hand=True)
    if left:
        matches.add_match(context, tables[1], left[0], left[1] if left[1:] else None)


def _check_by_hand(
    state: Tournament, round: Round, found: list[Match | None], broken: list[Match], left: list[int]
) -> None:
    for match in broken:
        if match.follows or (match.result is not None and match.result.is_played):
            raise Refused("too_late", f"Table {match.table} has been played; correct its result.")
    if round.format == "round_robin" and (None in found or len(broken) > 1 or left):
        raise Refused(
            "illegal_pairing", "In a round robin, only the seats at a table can be changed."
        )
    if round.is_knockout and (None in found or len(broken) != 1 + bool(left)):
        raise Refused(
            "illegal_pairing", "In a knockout, two who are in the round can change places."
        )
    tables = [match.table for match in broken]
    if (
        len({t.side for t in brackets.ties(state) if t.step == round.step and t.table in tables})
        > 1
    ):
        raise Refused(
            "illegal_pairing", "Nobody can move between the winners' and losers' brackets."
        )


def unpair(context: Context, _: commands.Unpair) -> None:
    latest = context.state.round
    if latest is None or latest.phase == "playing":
        raise Refused("wrong_phase", "Only a round that has not begun can be unpaired.")
    matches.undraw(context, latest)


def begin(context: Context, _: commands.Begin) -> None:
    latest = context.state.round
    if latest is not None and latest.phase == "pairing":
        raise Refused(
            "wrong_phase", f"Round {latest.number} is still being paired: try again shortly."
        )
    if latest is None or latest.phase != "draft":
        raise Refused("wrong_phase", "No round is paired and waiting to begin.")
    if context.state.summary.is_paused:
        raise Refused("paused", "The tournament is paused: resume it first.")
    if obstacle := _obstacle(context.state):
        raise obstacle
    _begin(context)


def _begin(context: Context) -> None:
    state = context.state
    context.emit(events.RoundBegan(len(state.rounds)))
    if limit := state.settings.clock.limit:
        context.emit(events.TimerSet(Clocks(context.play.now, True, (), (), 1000 * limit)))
    for match in state.matches_of(state.round):
        matches.open_match(context, match)


def set_rounds(context: Context, command: commands.SetRounds) -> None:
    state = context.state
    if state.settings.format != "swiss" or (state.round and state.round.format != "swiss"):
        raise Refused("wrong_phase", "Only Swiss rounds, before any cut, can change in number.")
    if command.rounds < len(state.rounds):
        raise Refused("too_late", f"Round {len(state.rounds)} is already drawn.")
    draws.plan(context, command.rounds, is_by_hand=True)


def finish(context: Context, command: commands.Finish) -> None:
    state = context.state
    if obstacle := _obstacle(state):
        raise obstacle
    if next_step(state) != "finish":
        context.need_reason("finishing early")
    if command.winner is not None and command.winner != (leader := standings.leader(state) or 0):
        who = state.name(leader) if leader else "nobody"
        raise Refused(
            "other_winner", f"As the standings are, the tournament would be won by {who}."
        )
    if state.draft:
        matches.undraw(context, state.draft)
    context.emit(events.Closed())
