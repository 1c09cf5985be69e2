"""The round's timer, and every clock at once. Each battle keeps its own copy of the limit."""

from msgspec.structs import replace

from warlog_engine.decider.contract import Alarm
from warlog_engine.table.clocks import run_down, with_more
from warlog_engine.terms import TimeControl
from warlog_engine.tournament import commands, events
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.state import Tournament
from warlog_engine.vocabulary import Credited, Refused, Resumed


def alarm(state: Tournament) -> Alarm | None:
    timer = state.timer
    if timer is None or not timer.is_running or timer.limit is None:
        return None
    return Alarm(timer.at + timer.limit, commands.CallTime())


def call_time(context: Context, _: commands.CallTime) -> None:
    if (due := alarm(context.state)) is None or due.at > context.play.now:
        raise Refused("not_due", "The round's time has not run out.")
    context.emit(events.Closed() if context.state.is_closing else events.TimeCalled())


def credit(context: Context, command: Resumed) -> None:
    if context.state.summary.starts_at is not None:
        # A set start is a time of day, which an earlier outage does not move.
        return
    if (timer := context.state.timer) is None:
        raise Refused("no_clock", "No timer is running.")
    context.emit(Credited(min(command.milliseconds, context.play.now - timer.at)))


def set_pause(context: Context, command: commands.Pause | commands.Resume) -> None:
    state, on = context.state, isinstance(command, commands.Pause)
    if on == state.summary.is_paused:
        raise Refused("wrong_phase", f"The tournament is {'already' if on else 'not'} paused.")
    context.emit(events.PauseSet(on))
    if state.timer is not None:
        context.emit(
            events.TimerSet(replace(run_down(state.timer, context.play.now), is_running=not on))
        )


def give_time(context: Context, command: commands.GiveTime) -> None:
    state, settings = context.state, context.state.settings
    if not command.seconds:
        raise Refused("incomplete", "Say how much time to give.")
    if settings.clock == TimeControl() and not settings.no_show:
        raise Refused("no_clock", "This tournament has no clocks.")
    if command.match is not None and context.match(command.match).number not in state.unsealed:
        raise Refused("wrong_phase", f"Match {command.match} has no battle under way.")
    if not state.unsealed and (state.timer is None or state.timer.limit is None):
        raise Refused("wrong_phase", "No clock is running.")
    context.emit(events.TimeGiven(command.seconds, command.match))
    if command.match is None and state.timer is not None:
        context.emit(events.TimerSet(with_more(state.timer, 1000 * command.seconds, None)))
