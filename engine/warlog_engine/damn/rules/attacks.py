"""Making an attack that has been allowed."""

from msgspec.structs import replace

from warlog_engine.damn import events
from warlog_engine.damn.rules import aiming, combat, hiding, morale, movement, pools
from warlog_engine.damn.rules.aiming import Deed
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.rules.pools import Blow
from warlog_engine.damn.state import Unit
from warlog_engine.squares import Facing
from warlog_engine.vocabulary import pool_size


def blow_of(at: Moment, victims: list[Unit]) -> Blow:
    return pools.attack(at, at.weapon or at.unit.kit.weapon, victims)


def half_of(deed: Deed, rule: str, *, first: bool) -> Blow:
    """One of a volley's two attacks. An odd die goes to the first."""
    blow = blow_of(deed.at, deed.units)
    dice = pool_size(blow.pool)
    return replace(blow, pool=[*blow.pool, (rule, (dice + first) // 2 - dice)])


def combined(parts: list[Deed], rule: str) -> Blow:
    first, *rest = (blow_of(deed.at, deed.units) for deed in parts)
    return replace(first, pool=[*first.pool, *((rule, pool_size(one.pool)) for one in rest)])


def announce(fray: Fray, deed: Deed, facing: Facing | None = None) -> None:
    unit, weapon, order = deed.at.unit, deed.at.weapon, deed.order
    standing = fray.battle.rect(unit)
    facing = facing or movement.natural_facing(unit, standing, deed.aim)
    fray.emit(events.Attacked(unit.id, facing, order.target, order.at, order.using))
    if unit.ammo and weapon and weapon.range:
        fray.emit(events.AmmoSet(unit.id, unit.ammo - 1))


def close_in(fray: Fray, deed: Deed) -> bool:
    """Whether both still stand, once the target of a melee attack has had its answer."""
    at, foe = deed.at, deed.at.foe
    if foe and foe.health and foe.kit.triggers and at.weapon and at.weapon.range == 0:
        fray.react("charged", combat.facing_back(at, foe))
    return bool(at.unit.health and foe and foe.health)


def attack(fray: Fray, deed: Deed, facing: Facing | None = None) -> None:
    at, victims = deed.at, deed.units
    unit, foe, weapon = at.unit, at.foe, at.weapon
    if foe is None or weapon is None:
        raise ValueError("an attack has a weapon and a foe")
    if unit.hidden:
        if (blow := blow_of(at, victims)).slays_by is not None:
            fray.emit(events.Used(unit.id, blow.slays_by, foe.id))
            combat.strike(fray, at, blow)
            return
        hiding.reveal(fray, [unit])
    if not morale.dares(fray, unit, foe):
        return
    announce(fray, deed, facing)
    if weapon.area or weapon.radius:
        found = aiming.harmable(hiding.lurking_near(fray, deed.aim, weapon.radius))
        hiding.reveal(fray, found)
        victims = victims + found
    if close_in(fray, deed):
        combat.strike(fray, at, blow_of(at, [victim for victim in victims if victim.health]))
    if unit.health:
        fray.react("fired", at)
