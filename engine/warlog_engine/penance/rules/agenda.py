"""Working through the agenda until someone must be asked something.

A rule that may need an answer is a task, so a pause is plain data, and survives a restart.
"""

from collections.abc import Callable

from warlog_engine.penance.model import events
from warlog_engine.penance.model.events import Task
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import attacks, damage, standing, taint, turns
from warlog_engine.penance.rules.context import Context

_MOST_STEPS = 10_000

_STEPS: dict[str, Callable[[Context, Casket, Task], None]] = {
    "refresh": turns.refresh,
    "strain": turns.strain,
    "end_turn": turns.end_turn,
    "strike": attacks.strike,
    "react": attacks.react,
    "reroll": attacks.reroll,
    "resolve": attacks.resolve,
    "harm": damage.harm,
    "lose": damage.lose,
    "resurrect": damage.resurrect,
    "nova": taint.nova,
    "end_nova": taint.end_nova,
}

# Each looks only at what is public. Unasked, the task's step runs with its default answer.
_QUESTIONS: dict[str, Callable[[Battle, Casket, Task], bool]] = {
    "act": lambda battle, casket, task: True,
    "react": attacks.may_react,
    "reroll": attacks.may_reroll,
    "lose": damage.has_choice_of_losses,
    "resurrect": damage.can_rise,
}


def _asks(battle: Battle, casket: Casket, task: Task) -> bool:
    wanted = _QUESTIONS.get(task.do)
    return (
        wanted is not None
        and not standing.is_answered(battle, task)
        and wanted(battle, casket, task)
    )


def work_through(context: Context) -> None:
    battle = context.battle
    for _ in range(_MOST_STEPS):
        taint.settle_novas(context)
        task = context.agenda[0]
        # Victory waits for the end of a chain, in which both sides may yet fall.
        if task.do in ("round", "refresh", "act") and (decided := turns.elimination(battle)):
            context.emit(decided)
            return
        casket = battle.caskets.get(task.casket)
        if casket is not None and not casket.destroyed and _asks(battle, casket, task):
            context.emit(events.Paused(context.agenda))
            return
        del context.agenda[0]
        if task.do == "round":
            turns.begin_round(context)
        elif task.do == "end_attack":
            context.emit(events.AttackEnded())
        elif casket is not None and not casket.destroyed:
            _STEPS[task.do](context, casket, task)
        if battle.result is not None:
            return
    raise RuntimeError("the agenda does not come to rest")
