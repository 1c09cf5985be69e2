"""Making an attack that has been allowed."""

from collections.abc import Callable

from msgspec.structs import replace

from warlog_engine.damn import events
from warlog_engine.damn.rules import aiming, combat, hiding, morale, movement, pools
from warlog_engine.damn.rules.aiming import Deed
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.rules.pools import Blow
from warlog_engine.damn.state import Unit
from warlog_engine.vocabulary import Refusal, pool_size


def blow_of(at: Moment, victims: list[Unit]) -> Blow:
    return pools.attack(at, at.weapon or at.unit.kit.weapon, victims)


def half(blows: list[Blow], rule: str, *, first: bool) -> Blow:
    """One of a volley's two attacks. An odd die goes to the first."""
    (blow,) = blows
    dice = pool_size(blow.pool)
    return replace(blow, pool=[*blow.pool, (rule, (dice + first) // 2 - dice)])


def combined(blows: list[Blow], rule: str = "") -> Blow:
    first, *rest = blows
    return replace(first, pool=[*first.pool, *((rule, pool_size(one.pool)) for one in rest)])


def again(deed: Deed) -> Deed | None:
    """The same attack as things now stand, if it is still allowed."""
    at = deed.at
    if not at.battle.is_present(at.unit):
        return None
    fresh = aiming.check_attack(at.battle, at.unit, at.battle.rect(at.unit), at.moved, deed.order)
    if isinstance(fresh, Refusal):
        return None
    fresh.at.hidden = at.hidden
    return replace(fresh, facing=deed.facing)


def attack(fray: Fray, deeds: list[Deed], shape: Callable[[list[Blow]], Blow] = combined) -> bool:
    """Every attack with a weapon: one roll, by one unit or two. False if none dared to make it."""
    at = deeds[0].at
    if at.unit.hidden and at.foe and (blow := blow_of(at, deeds[0].units)).slays_by is not None:
        fray.emit(events.Used(at.unit.id, blow.slays_by, at.foe.id))
        combat.strike(fray, at, blow)
        return True
    begun = [deed for deed in deeds if _begin(fray, deed)]
    caught = _caught(fray, begun[0]) if begun else []
    if left := [deed for deed in begun if _closes_in(fray, deed)]:
        victims = [victim for victim in caught if victim.health]
        combat.strike(fray, left[0].at, shape([blow_of(deed.at, victims) for deed in left]))
    for deed in begun:
        if deed.at.unit.health:
            fray.react("fired", deed.at)
    return bool(begun)


def _begin(fray: Fray, deed: Deed) -> bool:
    unit, foe, weapon, order = deed.at.unit, deed.at.foe, deed.at.weapon, deed.order
    if foe is None or weapon is None:
        raise ValueError("an attack has a weapon and a foe")
    hiding.reveal(fray, [unit])
    if not morale.dares(fray, unit, foe):
        return False
    if deed.free_by:
        fray.emit(events.Used(unit.id, deed.free_by, foe.id))
    else:
        facing = deed.facing or movement.natural_facing(unit, fray.battle.rect(unit), deed.aim)
        fray.emit(events.Attacked(unit.id, facing, order.target, order.at, order.using))
    if weapon.range:
        spend_shot(fray, unit)
    return True


def spend_shot(fray: Fray, unit: Unit) -> None:
    if unit.ammo:
        fray.emit(events.AmmoSet(unit.id, unit.ammo - 1))


def _caught(fray: Fray, deed: Deed) -> list[Unit]:
    weapon = deed.at.weapon
    if weapon is None or not (weapon.area or weapon.radius):
        return deed.units
    found = aiming.exposed(deed.at, hiding.lurking_near(fray, deed.aim, weapon.radius))
    hiding.reveal(fray, found)
    return deed.units + found


def _closes_in(fray: Fray, deed: Deed) -> bool:
    """Whether the blow still falls, once the target of a melee attack has had its answer."""
    at, foe, rects = deed.at, deed.at.foe, fray.battle.places.rects
    if foe and foe.health and foe.kit.triggers and at.weapon and at.weapon.range == 0:
        fray.react("charged", combat.facing_back(at, foe))
    is_able = at.unit.health and "stunned" not in at.unit.conditions
    return bool(is_able and foe and rects.get(foe.id) == at.foe_rect)
