"""Giving units conditions and marks, and taking them away when their time is up."""

from warlog_engine.damn.model import abilities, events, terrain
from warlog_engine.damn.model.events import Mark
from warlog_engine.damn.model.state import TICKS_PER_ROUND, Battle, Unit
from warlog_engine.damn.rules import hiding
from warlog_engine.damn.rules.context import Context


def _is_in_water(battle: Battle, unit: Unit) -> bool:
    rect = battle.places.rects.get(unit.id)
    return rect is not None and not unit.airborne and terrain.is_wet(battle.rows, rect)


def douse(context: Context, unit: Unit) -> None:
    """For a unit that has come into water other than by wading."""
    if unit.conditions and _is_in_water(context.battle, unit):
        relieve(context, unit, abilities.FIERY, "water")


def afflict(
    context: Context, unit: Unit, condition: abilities.Condition, turns: int, rule: str
) -> None:
    if condition in abilities.FIERY and _is_in_water(context.battle, unit):
        return
    mid_turn = turns > 0 and unit.id in context.acting and condition not in abilities.LASTING
    if turns + mid_turn > unit.conditions.get(condition, 0):
        context.emit(events.ConditionSet(unit.id, condition, turns + mid_turn, rule, mid_turn))


def relieve(
    context: Context, unit: Unit, conditions: tuple[abilities.Condition, ...], rule: str
) -> None:
    for condition in conditions:
        if condition in unit.conditions:
            context.emit(events.ConditionSet(unit.id, condition, 0, rule))


def give(
    context: Context,
    units: list[Unit],
    rule: str,
    gives: abilities.Gives,
    turns: int = 1,
    when: abilities.When = (),
    key: str = "",
) -> None:
    """Defence matters in others' turns, so it lasts by rounds; the rest, by the bearer's turns.

    A `key` tells apart the marks of a rule that has several.
    """
    key = key or rule
    if turns == 0:
        for unit in units:
            stacks = unit.marks[key].stacks + 1 if key in unit.marks else 1
            if stacks <= abilities.MOST_GROWTH:
                context.emit(events.Marked([unit.id], key, Mark(rule, gives, when, stacks=stacks)))
        return
    until = context.battle.clock + turns * TICKS_PER_ROUND
    guard = {stat: amount for stat, amount in gives.items() if stat in abilities.DEFENSIVE}
    if guard or not gives:
        part = f"{key}/guard" if guard else f"{key}/target"
        _mark(context, units, part, Mark(rule, guard, when, until=until))
    if rest := {stat: amount for stat, amount in gives.items() if stat not in abilities.DEFENSIVE}:
        for extra in (0, 1):
            bearers = [unit for unit in units if (unit.id in context.acting) == extra]
            _mark(context, bearers, key, Mark(rule, rest, when, turns + extra))


def _mark(context: Context, units: list[Unit], key: str, mark: Mark) -> None:
    if units:
        context.emit(events.Marked([unit.id for unit in units], key, mark))


def remove(context: Context, units: list[Unit], rule: str) -> None:
    bearers: dict[str, list[str]] = {}
    for unit in units:
        for key in (key for key, mark in unit.marks.items() if mark.rule == rule):
            bearers.setdefault(key, []).append(unit.id)
    for key, ids in bearers.items():
        context.emit(events.Marked(ids, key))


def expire(context: Context) -> None:
    battle = context.battle
    ended: dict[str, list[str]] = {}
    unveiled = []
    for unit_id in battle.timed:
        for key, mark in battle.units[unit_id].marks.items():
            if 0 < mark.until <= battle.clock:
                ended.setdefault(key, []).append(unit_id)
                unveiled += [battle.units[unit_id]] * ("veiled" in mark.gives)
    for key, units in ended.items():
        context.emit(events.Marked(units, key))
    hiding.reveal(context, unveiled)
    for name, zone in list(battle.zones.items()):
        if 0 < zone.until <= battle.clock:
            context.emit(events.ZoneSet(name))


def end_turn(context: Context, unit: Unit) -> None:
    """The end phase: conditions and marks count down, and a borrowed unit goes back."""
    for condition, turns in list(unit.conditions.items()) if unit.conditions else ():
        if condition not in abilities.LASTING:
            context.emit(events.ConditionSet(unit.id, condition, turns - 1, "end_phase"))
    context.emit(events.TurnEnded(unit.id))
    if unit.seat != unit.owner:
        context.emit(events.Controlled(unit.id, unit.owner))
