"""A unit's checks: of its nerve, to resist, or as a scenario or a referee calls for."""

from warlog_engine.damn.model import events
from warlog_engine.damn.model.commands import CallCheck
from warlog_engine.damn.model.events import SUCCESS
from warlog_engine.damn.model.script import Check, Tested
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import bonuses, movement, predicates
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.vocabulary import Pool


def pool_of(battle: Battle, unit: Unit, stat: Tested) -> Pool:
    if stat == "notoriety":
        return [(stat, predicates.notoriety(battle, unit))]
    if stat == "movement":
        return movement.mobility(battle, unit).pool
    found = bonuses.gather(Situation.of(battle, unit), frozenset((stat,)))
    return [(stat, getattr(unit.profile, stat)), *found.pool(stat)]


def successes(
    context: Context, unit: Unit, pool: Pool, purpose: str, difficulty: int = SUCCESS
) -> int:
    is_easy = bool(bonuses.has(context.battle, unit, "easy_checks"))
    return context.roll(unit, pool, purpose, difficulty - is_easy).result


def passes(
    context: Context, unit: Unit, asked: Check | CallCheck, rule: str, extra: int = 0
) -> bool:
    pool = pool_of(context.battle, unit, asked.stat) + [(rule, extra)] * bool(extra)
    is_passed = successes(context, unit, pool, "check", asked.difficulty) >= asked.successes
    context.emit(events.Checked(unit.id, rule, asked.stat, asked.successes, is_passed))
    return is_passed
