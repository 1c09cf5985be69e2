"""Clocks. They are read and set again by every record that could change what is owed."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from warlog_engine.contract import Competitive, Prompt
from warlog_engine.decider.contract import Alarm
from warlog_engine.table import model
from warlog_engine.table.context import Context
from warlog_engine.table.model import TableState
from warlog_engine.terms import Clocks, Owing
from warlog_engine.view import REFEREE
from warlog_engine.vocabulary import Refusal


def run_down(clocks: Clocks, now: int) -> Clocks:
    spent = max(0, now - clocks.at) if clocks.is_running else 0
    thinking = [one.seat for one in clocks.owing]

    def less(left: int | None) -> int | None:
        return None if left is None else max(0, left - spent)

    return Clocks(
        now,
        clocks.is_running,
        tuple(max(0, bank - spent * (seat in thinking)) for seat, bank in enumerate(clocks.banks)),
        tuple(replace(one, left=less(one.left)) for one in clocks.owing),
        less(clocks.limit),
    )


def with_more(clocks: Clocks, milliseconds: int, only: int | None) -> Clocks:
    """The limit grows too, or the time given might never be used."""

    def more(seat: int, left: int) -> int:
        return left + milliseconds * (only in (None, seat))

    return replace(
        clocks,
        banks=tuple(more(seat, bank) for seat, bank in enumerate(clocks.banks)),
        owing=tuple(
            one if one.left is None else replace(one, left=more(one.seat, one.left))
            for one in clocks.owing
        ),
        limit=None if clocks.limit is None else clocks.limit + milliseconds,
    )


def restart(context: Context, prompts: Sequence[Prompt], answered: int | None) -> None:
    """Charge those who were thinking, and start the clocks of those who now must."""
    state, now, summary = context.state, context.play.now, context.state.summary
    control, is_started = summary.terms.clock, summary.status == "running"
    is_awaited = summary.terms.tournament or summary.terms.rated
    if not (is_started or (summary.status == "open" and is_awaited)):
        return
    before = run_down(state.clocks or Clocks(now, False, (), (), 1000 * control.limit or None), now)
    banks = list(before.banks) or [1000 * control.bank] * len(summary.seats)
    owing = tuple(
        _owing(state, before, prompt, is_idle=context.play.is_idle)
        for prompt in prompts
        if prompt.seat != REFEREE and not summary.seats[prompt.seat].bot
    )
    if answered is not None and answered != REFEREE and before.banks and not context.play.is_idle:
        banks[answered] += 1000 * control.increment
    if (wait := context.play.wait) is not None:
        now += wait.milliseconds
        banks = [max(0, bank - wait.charged.get(seat, 0)) for seat, bank in enumerate(banks)]
    kept = tuple(banks) if is_started and control.bank else ()
    context.emit(model.Clocked(Clocks(now, not state.holds, kept, owing, before.limit)))


def _owing(state: TableState, before: Clocks, prompt: Prompt, *, is_idle: bool) -> Owing:
    terms = state.summary.terms
    if state.summary.status == "open":
        seconds = terms.no_show
    elif terms.clock.limit and before.limit is None and not terms.clock.reaction:
        seconds = terms.clock.overtime
    else:
        seconds = terms.clock.reaction if prompt.is_reaction else terms.clock.decision
    for one in before.owing:
        if (
            one.seat == prompt.seat
            and one.left is not None
            and (is_idle or one.prompt == prompt.id)
        ):
            return replace(one, prompt=prompt.id)
    return Owing(prompt.seat, prompt.id, 1000 * seconds or None)


def alarm(state: TableState, prompts: Sequence[Prompt]) -> Alarm | None:
    return min(_alarms(state, prompts), key=lambda one: one.at, default=None)


def _alarms(state: TableState, prompts: Sequence[Prompt]) -> Iterator[Alarm]:
    clocks = state.clocks
    if clocks is None or not clocks.is_running or state.summary.status == "ended":
        return
    defaults = {prompt.id: prompt.default for prompt in prompts}
    for one in clocks.owing:
        flag = model.Flag(one.seat, one.prompt)
        if clocks.banks:
            yield Alarm(clocks.at + clocks.banks[one.seat], flag)
        if one.left is not None:
            timeout = model.Timeout(one.seat, one.prompt, defaults.get(one.prompt, {}))
            yield Alarm(clocks.at + one.left, flag if state.summary.status == "open" else timeout)
    if clocks.limit is not None:
        yield Alarm(clocks.at + clocks.limit, model.CallTime())


def flag(context: Context, clocks: Clocks, seat: int) -> Refusal | None:
    if context.state.summary.status == "open":
        context.end_unplayed()
        return None
    spent = [one.seat for one in clocks.owing if clocks.banks[one.seat] == clocks.banks[seat]]
    if sorted({context.side_of(one) for one in spent}) == context.sides_left:
        context.emit(model.Flagged(spent))
        context.end("abandoned", None)
        return None
    context.emit(model.Flagged([seat]))
    return context.lose(context.side_of(seat), "time")


def call_time(context: Context) -> None:
    context.emit(model.TimeCalled())
    if context.state.summary.status == "open":
        context.end_unplayed()
    elif isinstance(context.ruleset, Competitive):
        context.ruleset.call_time(context.state.game, context.play)
