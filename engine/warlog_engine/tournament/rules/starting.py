"""A start at a set time."""

from warlog_engine.decider.contract import Alarm
from warlog_engine.tournament import commands, events
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.rules import rounds
from warlog_engine.tournament.rules.pairing import draws
from warlog_engine.tournament.state import Tournament
from warlog_engine.vocabulary import Refused

_MINUTE = 60_000
_ON_TIME, _GRACE, _TOO_LATE = 2 * _MINUTE, 5 * _MINUTE, 60 * _MINUTE
_FURTHEST = 366 * 24 * 60 * _MINUTE


def check_start(at: int, now: int) -> None:
    if at <= now:
        raise Refused("bad_setup", "That start has already passed. Choose a later time.")
    if at > now + _FURTHEST:
        raise Refused("bad_setup", "A start may be up to a year ahead.")


def schedule(context: Context, command: commands.Schedule) -> None:
    summary = context.state.summary
    if summary.status != "open":
        raise Refused("too_late", "The tournament has already started.")
    if command.at == summary.starts_at:
        raise Refused(
            "wrong_phase", "That is already its start." if command.at else "No start is set."
        )
    if command.at is not None:
        check_start(command.at, context.play.now)
    if summary.starts_at is not None:
        context.need_reason("moving or cancelling the start")
    minutes = -((context.play.now - command.at) // _MINUTE) if command.at else 0
    context.emit(events.StartSet(command.at, minutes))


def alarm(state: Tournament) -> Alarm | None:
    at = state.summary.starts_at
    return None if at is None or state.summary.is_paused else Alarm(at, commands.Start())


def start(context: Context, command: commands.Start) -> None:
    """If it is late, entrants need time to come back, or they would forfeit."""
    now = context.play.now
    if (due := alarm(context.state)) is None or due.at > now:
        raise Refused("not_due", "The set start has not come.")
    if now - due.at > _TOO_LATE:
        context.emit(events.StartMissed("too_late"))
    elif now - due.at > _ON_TIME:
        context.emit(events.StartSet(now + _GRACE, _GRACE // _MINUTE, is_put_off=True))
    elif not draws.can_draw(context.state):
        context.emit(events.StartMissed("too_few"))
    else:
        context.emit(events.Started())
        rounds.pair(context, command)
