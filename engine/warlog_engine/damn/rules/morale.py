"""What shakes a unit, the check that it then owes, and what failing does."""

from typing import Literal

from warlog_engine.damn import events
from warlog_engine.damn.abilities import Gives
from warlog_engine.damn.events import Stress
from warlog_engine.damn.rules import bonuses, checks, hiding, marks, moments, movement, paths
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.moments import NEARBY, Moment
from warlog_engine.damn.state import Battle, Unit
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


def shake(fray: Fray, units: list[Unit], rule: str, by: Unit | None = None) -> None:
    """They check at the start of their next turn, once, at the worst of their triggers."""
    if "morale" not in fray.battle.setup.rules:
        return
    changes: dict[Stress, list[str]] = {}
    for unit in (one for one in units if _has_nerves(one)):
        if fray.battle.is_present(unit) and (by or _worse(unit.stress, rule) != unit.stress):
            changes.setdefault(_worse(unit.stress, rule), []).append(unit.id)
    for stress, ids in changes.items():
        fray.emit(events.Stressed(ids, stress, by.id if by else None))


def shake_force(fray: Fray, seat: int, rule: str) -> None:
    if "morale" in fray.battle.setup.rules:
        shake(fray, [fray.battle.units[id] for id in fray.battle.forces[seat].units], rule)


def note_attack(fray: Fray, attack: Moment, victim: Unit) -> None:
    battle, attacker = fray.battle, attack.unit
    if "morale" not in battle.setup.rules or victim.side == attacker.side:
        return
    gap = moments.notoriety(battle, attacker) - moments.notoriety(battle, victim)
    if gap >= _OUTRANKS_BY and attacker.id not in victim.outranked_by:
        shake(fray, [victim], "outranked", attacker)
    if "fearsome" in attacker.profile.tags:
        shake(fray, [victim], "fear")
    if attack.hidden:
        shake(fray, [victim], "ambushed")


def owed(battle: Battle, unit: Unit) -> Stress | None:
    """The check that its turn would open with."""
    stress = unit.stress
    if not _has_nerves(unit):
        return None
    if stress is None and "morale" in battle.setup.rules:
        near = moments.near(battle, battle.places.rects.get(unit.id), NEARBY)
        about = [other for other in near if not other.is_inert]
        sides = (unit.side, *battle.plot.allies(unit.side))
        friends = sum(other.side in sides for other in about)
        if about and len(about) - friends >= 2 * friends:
            stress = _worse(None, "outnumbered")
    is_asked = stress is None and "cohesion" in battle.setup.rules
    if is_asked and moments.holds(("disorganised",), moments.moment(battle, unit)):
        stress = _worse(None, "low_cohesion")
    return stress


def _pool(battle: Battle, unit: Unit, stress: Stress) -> Pool:
    modifiers = {
        "leader": moments.holds((f"by {NEARBY} leader",), moments.moment(battle, unit)),
        "zeal": stress.need > 1 and "zealous" in unit.profile.tags,
        "lost_hq": -bool(battle.forces[unit.owner].lost_hqs),
        "fear": -2 * stress.fear,
    }
    pool = [("notoriety", moments.notoriety(battle, unit))]
    pool += [(rule, int(amount)) for rule, amount in modifiers.items() if amount]
    if not pool_size(pool):
        pool.append(("one_die", 1 - sum(amount for _, amount in pool)))
    return pool


def check(fray: Fray, unit: Unit, stress: Stress) -> str:
    """Roll it, apply the result, and name it."""
    battle, pool = fray.battle, _pool(fray.battle, unit, stress)
    result: Failure | Literal["passed", "steadfast", "wavered"]
    successes = checks.successes(fray, unit, pool, "morale", battle.setup.difficulty)
    if successes >= min(stress.need, pool_size(pool)):
        result = "passed"
    elif not battle.forces[unit.owner].was_steadfast and bonuses.has(battle, unit, "steadfast"):
        result = "steadfast"
    elif stress.rule == "low_cohesion":
        result = "wavered"
    else:
        result = FAILURES[fray.roll(unit, [("failure", 1)], "failure", need=0).result - 1]
    fray.emit(events.MoraleChecked(unit.id, stress.rule, result))
    if result in _PENALTIES:
        acting, fray.acting = fray.acting, set()
        marks.give(fray, [unit], result, _PENALTIES[result])
        fray.acting = acting
    elif result == "panic":
        _flee(fray, unit)
    return result


def _flee(fray: Fray, unit: Unit) -> None:
    can = movement.mobility(fray.battle, unit)
    if can.reach == 0:
        return
    way = fray.play.roll([("panic", 1)], "direction", unit.seat, piece=unit.id, sides=8).result
    inches = 3 * pool_size(can.pool) if can.reach is None else can.reach // 2
    hiding.shove(fray, unit, paths.STEPS[way - 1], _FLIGHT + inches, "panic")


def dares(fray: Fray, attacker: Unit, victim: Unit) -> bool:
    """Whether an attack on an intimidating army goes ahead."""
    if attacker.checked_in == fray.battle.round or "intimidating" not in victim.kit.own:
        return True
    return check(fray, attacker, _worse(None, "intimidated")) in ("passed", "steadfast", "resolve")
