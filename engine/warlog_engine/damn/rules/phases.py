"""The start and the end phase of a turn, however the unit came to take it."""

from warlog_engine.damn.abilities import HARMFUL
from warlog_engine.damn.rules import (
    cohesion,
    combat,
    hiding,
    marks,
    moments,
    morale,
    terrain,
    walking,
)
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.state import Battle, Unit

COLLAPSE_DICE = 2
_GAS_TURNS = 3


def clouds_over(battle: Battle, unit: Unit) -> dict[str, int]:
    """The dice of each that harms it."""
    zones = moments.zones_over(battle, battle.places.rects.get(unit.id)) if battle.zones else ()
    return {zone.rule: zone.dice for zone in zones if zone.dice and zone.side != unit.side}


def open_turn(fray: Fray, unit: Unit) -> bool:
    """False if that is the end of it."""
    battle = fray.battle
    marks.douse(fray, unit)
    for condition, dice in HARMFUL.items() if unit.conditions else ():
        if condition in unit.conditions:
            combat.suffer(fray, unit, condition, dice)
    for rule, dice in clouds_over(battle, unit).items():
        combat.suffer(fray, unit, rule, dice)
    if unit.health:
        fray.react("turn_start", moments.moment(battle, unit))
    if unit.health:
        fray.reach("turn_start", unit)
    if not battle.is_present(unit) or unit.seat != battle.to_act or battle.result is not None:
        return False
    stress = morale.owed(battle, unit) if battle.setup.rules else None
    return stress is None or morale.check(fray, unit, stress) != "panic"


def close_turn(fray: Fray, unit: Unit) -> None:
    battle = fray.battle
    fray.acting.add(unit.id)
    if battle.plot.snares and battle.is_present(unit):
        walking.tread(fray, unit)
    fray.unfold()
    if battle.is_present(unit):
        marks.douse(fray, unit)
        if "hazards" in battle.setup.rules and not unit.airborne:
            _face_hazards(fray, unit)
        at = moments.moment(battle, unit)
        if "scorched" in unit.conditions and moments.holds(("covered",), at):
            marks.relieve(fray, unit, ("scorched",), "cover")
        if unit.health:
            fray.react("turn_end", at)
        if unit.health:
            fray.reach("turn_end", unit)
        cohesion.check_isolation(fray, unit)
    fray.acting.remove(unit.id)
    marks.end_turn(fray, unit)


def _face_hazards(fray: Fray, unit: Unit) -> None:
    for ground in terrain.grounds_of(fray.battle.rows, fray.battle.rect(unit)):
        if ground.id in ("gas", "ruins") and unit.health:
            hiding.reveal(fray, [unit])
            if ground.id == "gas":
                marks.afflict(fray, unit, "poisoned", _GAS_TURNS, ground.id)
            elif fray.roll(unit, [(ground.id, 1)], "collapse", need=0).result == 1:
                combat.suffer(fray, unit, ground.id, COLLAPSE_DICE)
