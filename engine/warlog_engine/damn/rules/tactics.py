"""The turn that a unit chooses for itself, under a group order or as a neutral."""

from collections.abc import Iterator
from itertools import count, islice

from msgspec.structs import replace

from warlog_engine.damn.model.abilities import Weapon
from warlog_engine.damn.model.commands import Turn
from warlog_engine.damn.model.events import Order
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import (
    aiming,
    candidates,
    combat,
    legality,
    movement,
    objective_advice,
    paths,
)
from warlog_engine.damn.rules.aiming import Action, Aim
from warlog_engine.damn.rules.movement import Mobility
from warlog_engine.grids.squares import Rect, distance_squared, grown, within
from warlog_engine.view import Cell

_TARGETS_TRIED = 6
_GOALS_TRIED = 3
_AIMS_TRIED = 60
_PLACES_TRIED = 150

Goal = tuple[Rect, int]
"""Where to go, and within how many inches of it."""


def turn_for(battle: Battle, unit: Unit, order: Order) -> Turn:
    return as_turn(unit, *_choose(battle, unit, order))


def as_turn(unit: Unit, rect: Rect, action: Action | None) -> Turn:
    if action is None:
        return Turn(unit.id, rect[:2], action="wait")
    aim = action.order
    return Turn(
        unit.id,
        rect[:2],
        action="use" if action.spec else "attack",
        using=aim.using,
        target=aim.target,
        at=aim.at,
        others=aim.others,
        weapon=aim.weapon,
    )


def _choose(battle: Battle, unit: Unit, order: Order) -> tuple[Rect, Action | None]:
    here = battle.rect(unit)
    if order.kind != "advance" and (action := _best_attack(battle, unit, here)):
        return here, action
    if order.kind == "hold":
        return here, _resupply(battle, unit, here)
    usual, running, charging = (movement.mobility(battle, unit, one) for one in movement.INTENTS)
    goals, ends = _goals(battle, unit, order, charging) or [(here, 0)], []
    for goal, gap in goals:
        ends.append(end := _approach(battle, unit, usual, goal, gap))
        advised = _scenario_action(battle, unit, end) if order.kind == "advance" else None
        if action := advised or _best_attack(battle, unit, end):
            return end, action
        if charging.reach != usual.reach:
            end = _approach(battle, unit, charging, goal, min(gap, 1))
            if action := _best_attack(battle, unit, end, in_melee=True):
                return end, action
    if (action := _resupply(battle, unit, ends[0])) or running.reach == usual.reach:
        return ends[0], action
    return _approach(battle, unit, running, *goals[0]), None


def _resupply(battle: Battle, unit: Unit, rect: Rect) -> Action | None:
    if unit.ammo != 0:
        return None
    action = legality.check_action(battle, unit, rect, rect != battle.rect(unit), Aim("resupply"))
    return action if isinstance(action, Action) else None


def _scenario_action(battle: Battle, unit: Unit, rect: Rect) -> Action | None:
    """The scenario's action that is most advised, if any is."""
    moved = rect != battle.rect(unit)
    actions = (
        action
        for rule in sorted(battle.scenario.rules_on.get("action", ()), key=lambda one: -one.worth)
        for action in candidates.actions(battle, unit, rect, moved, rule.key, _AIMS_TRIED)
    )
    return next((action for action in actions if objective_advice.on_action(action) > 0), None)


def _goals(battle: Battle, unit: Unit, order: Order, can: Mobility) -> list[Goal]:
    """For an attack: the nearest enemy that it could hit, and others within this move."""
    if order.kind == "advance" and (
        goal := (*order.to, 1, 1) if order.to else objective_advice.goal(battle, unit)
    ):
        return [(goal, 0)]
    here, stride = battle.rect(unit), (can.reach or 0) // paths.STRAIGHT
    goals: list[Goal] = []
    for rect, gap in islice(_targets(battle, unit), _GOALS_TRIED):
        if not goals or within(here, rect, stride + gap + 1):
            # If it is in range and still has no shot, something is in the way.
            goals.append((rect, 1 if within(here, rect, gap) else gap))
    return goals


def _targets(battle: Battle, unit: Unit) -> Iterator[Goal]:
    """Nearest first, with the range of its best weapon for each. The immune come last."""
    here, rects = battle.rect(unit), battle.places.rects
    weapons = [one for _, one in aiming.weapons(unit) if not (one.range and unit.ammo == 0)]
    enemies = [other for id in rects if _is_target(battle, unit, other := battle.units[id])]
    enemies.sort(key=lambda one: (combat.is_immune(one), distance_squared(here, rects[one.id])))
    for enemy in enemies:
        for weapon in weapons or [Weapon()]:
            if weapon.range or (not enemy.airborne and _can_touch(battle, unit, rects[enemy.id])):
                yield rects[enemy.id], aiming.range_of(battle, weapon.range)
                break


def _can_touch(battle: Battle, unit: Unit, rect: Rect) -> bool:
    """Whether there is ground beside it that the unit could stand on."""
    size, around = battle.rect(unit)[2:], grown(rect, 1, battle.setup.map.bounds)
    beside = ((*cell, *size) for cell in paths.touching(around, size))
    return any(movement.can_stop(battle, unit, one) and not within(one, rect, 0) for one in beside)


def _is_target(battle: Battle, unit: Unit, other: Unit) -> bool:
    is_plain = battle.setup.script is None
    return other.side != unit.side and (
        is_plain or objective_advice.on_enemy(battle, unit.side, other) >= 0
    )


def _approach(battle: Battle, unit: Unit, can: Mobility, goal: Rect, gap: int) -> Rect:
    """Greedy, and cut short, since hundreds of units may do this in a round."""
    here = battle.rect(unit)
    if not can.reach or within(here, goal, gap):
        return here
    size, flattens, tried = here[2:], can.gait.flattens, count()
    # For a goal that stays put, the way round obstacles is worked out once and kept.
    field = paths.steps_to(battle.rows, replace(can.gait, ease=0), goal) if gap == 0 else {}

    def distance(cell: Cell) -> int:
        return (field.get(cell, 0) << 16) + distance_squared((*cell, *size), goal)

    def is_fit(cell: Cell) -> bool:
        rect = (*cell, *size)
        is_free = movement.has_room if unit.hidden else movement.seems_free
        return is_free(battle, unit, rect, flattens=flattens) and (
            not can.only_to_cover or movement.is_cover(battle, unit, rect)
        )

    def is_done(cell: Cell) -> bool:
        return next(tried) > _PLACES_TRIED or (within((*cell, *size), goal, gap) and is_fit(cell))

    search = paths.Search(
        battle.rows, can.gait, movement.foes(battle, unit, can.gait, can.reach), can.reach
    )
    # Of equally near places the cheapest goes first, or it would zigzag its move away.
    found = search.run(here[:2], lambda at, cost: (distance(at) << 16) + cost, is_done, False)
    found = paths.one_step(search, here[:2], can.reach) | found
    ranked = sorted(found, key=lambda cell: (distance(cell), found[cell].cost))
    return (*next(cell for cell in ranked if cell == here[:2] or is_fit(cell)), *size)


def _best_attack(
    battle: Battle, unit: Unit, rect: Rect, *, in_melee: bool = False
) -> Action | None:
    moved = rect != battle.rect(unit)
    for rule, weapon in aiming.weapons(unit):
        if in_melee and weapon.range:
            continue
        reach = aiming.range_of(battle, weapon.range) + weapon.area
        enemies = [
            other
            for other in aiming.harmable(battle.near(rect, reach))
            if _is_target(battle, unit, other) and (weapon.range or not other.airborne)
        ]
        enemies.sort(key=lambda other: distance_squared(rect, battle.rect(other)))
        enemies = sorted(enemies[:_TARGETS_TRIED], key=lambda e: e.profile.armor + e.health)
        for enemy in sorted(
            enemies, key=lambda e: -objective_advice.on_enemy(battle, unit.side, e)
        ):
            for action in aiming.attacks_on(battle, unit, rect, moved, rule, enemy):
                if isinstance(action, Action) and all(
                    _is_target(battle, unit, o) for o in action.units
                ):
                    return action
    return None
