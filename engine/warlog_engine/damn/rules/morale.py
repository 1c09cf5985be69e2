"""What shakes a unit, the check that it then owes, and what failing does."""

from typing import Literal

from warlog_engine.damn.model import events
from warlog_engine.damn.model.abilities import Gives
from warlog_engine.damn.model.events import Stress
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import bonuses, hiding, marks, movement, predicates, unit_checks
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.predicates import NEARBY, Situation
from warlog_engine.view import NEUTRAL
from warlog_engine.vocabulary import Pool, pool_size

Failure = Literal["panic", "disarray", "hesitation", "resolve"]

NEEDS = {
    "low_cohesion": 1,
    "intimidated": 1,
    "outranked": 1,
    "outnumbered": 1,
    "fear": 1,
    "ambushed": 2,
    "losses": 2,
    "objective_lost": 2,
    "leader_lost": 3,
}
FAILURES: tuple[Failure, ...] = ("panic", *("disarray",) * 2, *("hesitation",) * 2, "resolve")
_OUTRANKS_BY = 3
_FLIGHT = 6
_PENALTIES: dict[str, Gives] = {
    "disarray": {"no_attack": 1, "only_to_cover": 1},
    "hesitation": {"damage": -1, "armor": -1, "movement": -1},
    "resolve": {"damage": 1},
    "wavered": {"no_action": 1},
}


def _worse(had: Stress | None, rule: str) -> Stress:
    if had is not None and had.need >= NEEDS[rule]:
        return Stress(had.rule, had.need, had.fear or rule == "fear")
    return Stress(rule, NEEDS[rule], rule == "fear" or bool(had and had.fear))


def _has_nerves(unit: Unit) -> bool:
    return unit.side != NEUTRAL and not unit.is_inert


def shake(context: Context, units: list[Unit], rule: str, by: Unit | None = None) -> None:
    """They check at the start of their next turn, once, at the worst of their triggers."""
    if "morale" not in context.battle.setup.rules:
        return
    changes: dict[Stress, list[str]] = {}
    for unit in (one for one in units if _has_nerves(one)):
        if context.battle.is_present(unit) and (by or _worse(unit.stress, rule) != unit.stress):
            changes.setdefault(_worse(unit.stress, rule), []).append(unit.id)
    for stress, ids in changes.items():
        context.emit(events.Stressed(ids, stress, by.id if by else None))


def shake_force(context: Context, seat: int, rule: str) -> None:
    if "morale" in context.battle.setup.rules:
        shake(context, [context.battle.units[id] for id in context.battle.forces[seat].units], rule)


def note_attack(context: Context, attack: Situation, victim: Unit) -> None:
    battle, attacker = context.battle, attack.unit
    if "morale" not in battle.setup.rules or victim.side == attacker.side:
        return
    gap = predicates.notoriety(battle, attacker) - predicates.notoriety(battle, victim)
    if gap >= _OUTRANKS_BY and attacker.id not in victim.outranked_by:
        shake(context, [victim], "outranked", attacker)
    if "fearsome" in attacker.profile.tags:
        shake(context, [victim], "fear")
    if attack.hidden:
        shake(context, [victim], "ambushed")


def owed(battle: Battle, unit: Unit) -> Stress | None:
    """The check that its turn would open with."""
    stress = unit.stress
    if not _has_nerves(unit):
        return None
    if stress is None and "morale" in battle.setup.rules:
        near = battle.near(battle.places.rects.get(unit.id), NEARBY)
        about = [other for other in near if not other.is_inert]
        sides = (unit.side, *battle.scenario.allies(unit.side))
        friends = sum(other.side in sides for other in about)
        if about and len(about) - friends >= 2 * friends:
            stress = _worse(None, "outnumbered")
    is_asked = stress is None and "cohesion" in battle.setup.rules
    if is_asked and predicates.holds(("disorganised",), Situation.of(battle, unit)):
        stress = _worse(None, "low_cohesion")
    return stress


def _pool(battle: Battle, unit: Unit, stress: Stress) -> Pool:
    modifiers = {
        "leader": predicates.holds((f"by {NEARBY} leader",), Situation.of(battle, unit)),
        "zeal": stress.need > 1 and "zealous" in unit.profile.tags,
        "lost_hq": -bool(battle.forces[unit.owner].lost_hqs),
        "fear": -2 * stress.fear,
    }
    pool = [("notoriety", predicates.notoriety(battle, unit))]
    pool += [(rule, int(amount)) for rule, amount in modifiers.items() if amount]
    if not pool_size(pool):
        pool.append(("one_die", 1 - sum(amount for _, amount in pool)))
    return pool


def check(context: Context, unit: Unit, stress: Stress) -> str:
    """Roll it, apply the result, and name it."""
    battle, pool = context.battle, _pool(context.battle, unit, stress)
    result: Failure | Literal["passed", "steadfast", "wavered"]
    successes = unit_checks.successes(context, unit, pool, "morale", battle.setup.difficulty)
    if successes >= min(stress.need, pool_size(pool)):
        result = "passed"
    elif not battle.forces[unit.owner].was_steadfast and bonuses.has(battle, unit, "steadfast"):
        result = "steadfast"
    elif stress.rule == "low_cohesion":
        result = "wavered"
    else:
        result = FAILURES[context.roll(unit, [("failure", 1)], "failure", need=0).result - 1]
    context.emit(events.MoraleChecked(unit.id, stress.rule, result))
    if result in _PENALTIES:
        acting, context.acting = context.acting, set()
        marks.give(context, [unit], result, _PENALTIES[result])
        context.acting = acting
    elif result == "panic":
        _flee(context, unit)
    return result


def _flee(context: Context, unit: Unit) -> None:
    can = movement.mobility(context.battle, unit)
    if can.reach == 0:
        return
    way = context.roll_direction(unit, "panic")
    inches = 3 * pool_size(can.pool) if can.reach is None else can.reach // 2
    hiding.shove(context, unit, way, _FLIGHT + inches, "panic")


def dares(context: Context, attacker: Unit, victim: Unit) -> bool:
    """Whether an attack on an intimidating army goes ahead."""
    if attacker.checked_in == context.battle.round or "intimidating" not in victim.kit.own:
        return True
    result = check(context, attacker, _worse(None, "intimidated"))
    return result in ("passed", "steadfast", "resolve")
