"""Moves that the dice make: a convoy's, and a wandering beast's."""

from collections.abc import Callable, Sequence

from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import hiding, movement, paths, walking
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.movement import Move
from warlog_engine.damn.rules.paths import Route
from warlog_engine.grids.squares import Rect, distance_squared
from warlog_engine.view import Cell


def march(context: Context, unit: Unit, goals: Sequence[Rect]) -> bool:
    """By the shortest way, and true if an enemy on the ground stands in it."""
    battle = context.battle
    if not (inches := _roll_inches(context, unit)):
        return False
    goal = min(goals, key=lambda rect: distance_squared(battle.rect(unit), rect))
    return _go(context, unit, goal, inches, lambda rect: bool(_enemies(battle, unit, rect, 0)), 0)


def wander(context: Context, unit: Unit, areas: Sequence[Rect]) -> None:
    """It keeps to the nearest of them."""
    battle = context.battle
    if not (inches := _roll_inches(context, unit)):
        return
    way, start = context.roll_direction(unit, "wandering"), battle.rect(unit)
    inside = min(areas, key=lambda area: distance_squared(start, area))
    last = [inside[axis] + inside[axis + 2] - start[axis + 2] for axis in (0, 1)]
    x, y = (max(inside[axis], min(last[axis], start[axis] + inches * way[axis])) for axis in (0, 1))
    known = _enemies(battle, unit, start, 1)

    def meets(rect: Rect) -> bool:
        is_new = any(id not in known for id in _enemies(battle, unit, rect, 1))
        return is_new or bool(_enemies(battle, unit, rect, 0))

    _go(context, unit, (x, y, 1, 1), inches, meets, 1, to_corner=True)


def _roll_inches(context: Context, unit: Unit) -> int:
    # A scenario's own `no_move` is how it keeps a player from steering the unit.
    is_prone = any(
        mark.gives.get("no_move") and mark.rule not in context.battle.scenario.by_key
        for mark in unit.marks.values()
    )
    if not context.battle.is_present(unit) or "stunned" in unit.conditions or is_prone:
        return 0
    hiding.reveal(context, [unit])
    pool = movement.mobility(context.battle, unit).pool
    return context.roll(unit, pool, "movement", need=0).result


def _enemies(battle: Battle, unit: Unit, rect: Rect, inches: int) -> list[str]:
    about = battle.near(rect, inches)
    return [o.id for o in about if o.side != unit.side and not (o.airborne or unit.airborne)]


def _go(
    context: Context,
    unit: Unit,
    goal: Rect,
    inches: int,
    halts: Callable[[Rect], bool],
    last_step: int,
    *,
    to_corner: bool = False,
) -> bool:
    battle, start = context.battle, context.battle.rect(unit)
    gait = paths.Gait(start[2:], unit.domain)
    field = {} if to_corner else paths.steps_to(battle.rows, gait, goal)

    def distance(cell: Cell, _cost: int = 0) -> int:
        size = (1, 1) if to_corner else gait.size
        return (field.get(cell, 0) << 16) + distance_squared((*cell, *size), goal)

    search = paths.Search(battle.rows, gait, (), paths.STRAIGHT * inches)
    found = search.run(start[:2], lambda _, cost: cost, lambda _: False)
    path = search.path_to(min(found, key=lambda cell: (distance(cell), found[cell].cost)))
    halt = next((n for n, cell in enumerate(path) if halts(unit.rect_at(cell))), None)
    path = path if halt is None else path[: halt + last_step]
    while path and not movement.seems_free(battle, unit, unit.rect_at(path[-1])):
        path = path[:-1]
    if path:
        end, reached = unit.rect_at(path[-1]), found[path[-1]]
        route = Route(reached.cost, reached.wades, path)
        walking.walk(context, unit, Move(end, movement.natural_facing(unit, start, end), route))
    return halt is not None
