"""Working through the agenda until someone must be asked something.

A rule that may need an answer is a task, so a pause is plain data, and survives a restart.
"""

from collections.abc import Callable

from warlog_engine.penance import events
from warlog_engine.penance.events import Task
from warlog_engine.penance.rules import attacks, harm, taint, turns
from warlog_engine.penance.rules.run import Run
from warlog_engine.penance.state import Battle, Casket

_MOST_STEPS = 10_000

_STEPS: dict[str, Callable[[Run, Casket, Task], None]] = {
    "refresh": turns.refresh,
    "strain": turns.strain,
    "end_turn": turns.end_turn,
    "strike": attacks.strike,
    "react": attacks.react,
    "reroll": attacks.reroll,
    "resolve": attacks.resolve,
    "harm": harm.harm,
    "lose": harm.lose,
    "resurrect": harm.resurrect,
    "nova": taint.nova,
    "end_nova": taint.end_nova,
}

# Each looks only at what is public. Unasked, the task's step runs with its default answer.
_QUESTIONS: dict[str, Callable[[Battle, Casket, Task], bool]] = {
    "act": lambda battle, casket, task: True,
    "react": attacks.may_react,
    "reroll": attacks.may_reroll,
    "lose": harm.has_choice_of_losses,
    "resurrect": harm.can_rise,
}


def _asks(battle: Battle, casket: Casket, task: Task) -> bool:
    wanted = _QUESTIONS.get(task.do)
    standing = any(seat == casket.controller and kind == task.do for seat, kind in battle.unasked)
    return wanted is not None and not standing and wanted(battle, casket, task)


def carry_on(run: Run) -> None:
    battle = run.battle
    for _ in range(_MOST_STEPS):
        taint.settle_novas(run)
        task = run.agenda[0]
        # Victory waits for the end of a chain, in which both sides may yet fall.
        if task.do in ("round", "refresh", "act") and (decided := turns.elimination(battle)):
            run.play.emit(decided)
            return
        casket = battle.caskets.get(task.casket)
        if casket is not None and not casket.destroyed and _asks(battle, casket, task):
            run.play.emit(events.Paused(run.agenda))
            return
        del run.agenda[0]
        if task.do == "round":
            turns.begin_round(run)
        elif task.do == "end_attack":
            run.play.emit(events.AttackEnded())
        elif casket is not None and not casket.destroyed:
            _STEPS[task.do](run, casket, task)
        if battle.result is not None:
            return
    raise RuntimeError("the agenda does not come to rest")
