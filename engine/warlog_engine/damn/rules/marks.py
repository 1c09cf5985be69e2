"""Giving units conditions and marks, and taking them away when their time is up."""

from warlog_engine.damn import events
from warlog_engine.damn.abilities import (
    DEFENSIVE,
    FIERY,
    LASTING,
    MOST_GROWTH,
    Condition,
    Gives,
    When,
)
from warlog_engine.damn.events import Mark
from warlog_engine.damn.rules import hiding, terrain
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.state import TICKS_PER_ROUND, Battle, Unit


def _is_in_water(battle: Battle, unit: Unit) -> bool:
    rect = battle.places.rects.get(unit.id)
    return rect is not None and not unit.airborne and terrain.is_wet(battle.rows, rect)


def douse(fray: Fray, unit: Unit) -> None:
    """For a unit that has come into water other than by wading."""
    if unit.conditions and _is_in_water(fray.battle, unit):
        relieve(fray, unit, FIERY, "water")


def afflict(fray: Fray, unit: Unit, condition: Condition, turns: int, rule: str) -> None:
    if condition in FIERY and _is_in_water(fray.battle, unit):
        return
    mid_turn = turns > 0 and unit.id in fray.acting and condition not in LASTING
    if turns + mid_turn > unit.conditions.get(condition, 0):
        fray.emit(events.ConditionSet(unit.id, condition, turns + mid_turn, rule, mid_turn))


def relieve(fray: Fray, unit: Unit, conditions: tuple[Condition, ...], rule: str) -> None:
    for condition in conditions:
        if condition in unit.conditions:
            fray.emit(events.ConditionSet(unit.id, condition, 0, rule))


def give(
    fray: Fray,
    units: list[Unit],
    rule: str,
    gives: Gives,
    turns: int = 1,
    when: When = (),
    key: str = "",
) -> None:
    """Defence matters in others' turns, so it lasts by rounds; the rest, by the bearer's turns.

    A `key` tells apart the marks of a rule that has several.
    """
    key = key or rule
    if turns == 0:
        for unit in units:
            stacks = unit.marks[key].stacks + 1 if key in unit.marks else 1
            if stacks <= MOST_GROWTH:
                fray.emit(events.Marked([unit.id], key, Mark(rule, gives, when, stacks=stacks)))
        return
    until = fray.battle.clock + turns * TICKS_PER_ROUND
    guard = {stat: amount for stat, amount in gives.items() if stat in DEFENSIVE}
    if guard or not gives:
        part = f"{key}/guard" if guard else f"{key}/target"
        _mark(fray, units, part, Mark(rule, guard, when, until=until))
    if rest := {stat: amount for stat, amount in gives.items() if stat not in DEFENSIVE}:
        for extra in (0, 1):
            bearers = [unit for unit in units if (unit.id in fray.acting) == extra]
            _mark(fray, bearers, key, Mark(rule, rest, when, turns + extra))


def _mark(fray: Fray, units: list[Unit], key: str, mark: Mark) -> None:
    if units:
        fray.emit(events.Marked([unit.id for unit in units], key, mark))


def expire(fray: Fray) -> None:
    battle = fray.battle
    ended: dict[str, list[str]] = {}
    unveiled = []
    for unit_id in battle.timed:
        for key, mark in battle.units[unit_id].marks.items():
            if 0 < mark.until <= battle.clock:
                ended.setdefault(key, []).append(unit_id)
                unveiled += [battle.units[unit_id]] * ("veiled" in mark.gives)
    for key, units in ended.items():
        fray.emit(events.Marked(units, key))
    hiding.reveal(fray, unveiled)
    for name, zone in list(battle.zones.items()):
        if 0 < zone.until <= battle.clock:
            fray.emit(events.ZoneSet(name))


def end_turn(fray: Fray, unit: Unit) -> None:
    """The end phase: conditions and marks count down, and a borrowed unit goes back."""
    for condition, turns in list(unit.conditions.items()):
        if condition not in LASTING:
            fray.emit(events.ConditionSet(unit.id, condition, turns - 1, "end_phase"))
    fray.emit(events.TurnEnded(unit.id))
    if unit.seat != unit.owner:
        fray.emit(events.Controlled(unit.id, unit.owner))
