"""A unit's checks: of its nerve, to resist, or as a scenario or a referee calls for."""

from msgspec import Struct

from warlog_engine.damn import events
from warlog_engine.damn.rules import bonuses, moments, movement
from warlog_engine.damn.rules.damage import SUCCESS
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios.script import Tested
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.vocabulary import Pool


class Asked(Struct, frozen=True):
    rule: str
    stat: Tested
    difficulty: int
    successes: int
    extra: int = 0


def pool_of(battle: Battle, unit: Unit, stat: Tested) -> Pool:
    if stat == "notoriety":
        return [(stat, moments.notoriety(battle, unit))]
    if stat == "movement":
        return movement.mobility(battle, unit).pool
    found = bonuses.gather(moments.moment(battle, unit), frozenset((stat,)))
    return [(stat, getattr(unit.profile, stat)), *found.pool(stat)]


def successes(fray: Fray, unit: Unit, pool: Pool, purpose: str, difficulty: int = SUCCESS) -> int:
    is_easy = bool(bonuses.has(fray.battle, unit, "easy_checks"))
    return fray.roll(unit, pool, purpose, difficulty - is_easy).result


def passes(fray: Fray, unit: Unit, asked: Asked) -> bool:
    pool = pool_of(fray.battle, unit, asked.stat) + [(asked.rule, asked.extra)] * bool(asked.extra)
    is_passed = successes(fray, unit, pool, "check", asked.difficulty) >= asked.successes
    fray.emit(events.Checked(unit.id, asked.rule, asked.stat, asked.successes, is_passed))
    return is_passed
