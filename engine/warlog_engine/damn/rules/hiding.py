"""Everything that touches the true place of a hidden unit, and so of anyone who meets one."""

from collections.abc import Iterable
from functools import partial

from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.state import Unit
from warlog_engine.damn.rules import movement, paths
from warlog_engine.damn.rules.context import Context, Occurrence
from warlog_engine.grids.squares import Facing, Rect, grown, squares, within
from warlog_engine.view import Cell

_WAY_OUT = (3, 120)
"""Inches: a near search, and then the whole table."""


def hide(context: Context, unit: Unit) -> None:
    if not unit.hidden:
        context.emit(events.Hid(unit.id))


def move_hidden(context: Context, unit: Unit, to: Cell, facing: Facing) -> None:
    context.emit(events.MovedHidden(unit.id, to, facing), context.battle.team(unit.side))


def reveal(context: Context, units: Iterable[Unit]) -> None:
    for unit in units:
        if unit.hidden:
            context.emit(
                events.Placed(unit.id, context.battle.rect(unit)[:2], unit.facing, "revealed")
            )
            for key in [key for key, mark in unit.marks.items() if "veiled" in mark.gives]:
                context.emit(events.Marked([unit.id], key))


def make_way(
    context: Context, unit: Unit, rows: tuple[str, ...], avoiding: Rect | None = None
) -> None:
    """A hidden unit slips to the nearest free place on that ground. With none it is revealed."""
    battle, here = context.battle, context.battle.rect(unit)
    for inches in _WAY_OUT:
        cells = squares(grown(here, inches, terrain.bounds(rows)))
        for cell in sorted(cells, key=partial(paths.shortest, here[:2])):
            rect = unit.rect_at(cell)
            if (
                terrain.can_stand(rows, rect, unit.domain)
                and not (avoiding and within(rect, avoiding, 0))
                and {*battle.places.near(rect), *battle.hidden_places.near(rect)} <= {unit.id}
            ):
                move_hidden(context, unit, cell, unit.facing)
                return
    reveal(context, [unit])


def hidden_near(context: Context, rect: Rect, inches: int) -> list[Unit]:
    hidden_places = context.battle.hidden_places
    found = hidden_places.near(rect, inches) if hidden_places.rects else ()
    return [
        context.battle.units[id] for id in found if within(rect, hidden_places.rects[id], inches)
    ]


def walk(
    context: Context, unit: Unit, path: tuple[Cell, ...], end: Rect, *, flattens: bool = False
) -> tuple[tuple[Cell, ...], list[Unit]]:
    """How much of a path is really walked, and the hidden units that cut it short."""
    if not context.battle.hidden_places.rects:
        return path, []
    rects = [*(unit.rect_at(cell) for cell in path[:-1]), end]
    for index, rect in enumerate(rects):
        is_last = index == len(rects) - 1
        met = [
            other
            for other in hidden_near(context, rect, 0)
            if other is not unit
            and (is_last or not (other.side == unit.side or unit.airborne or other.airborne))
        ]
        if met:
            return back_up(context, unit, path[:index], met, flattens)
    return path, []


def back_up(
    context: Context, unit: Unit, path: tuple[Cell, ...], met: list[Unit], flattens: bool
) -> tuple[tuple[Cell, ...], list[Unit]]:
    while path:
        rect = unit.rect_at(path[-1])
        if movement.seems_free(context.battle, unit, rect, flattens=flattens):
            if not (others := [one for one in hidden_near(context, rect, 0) if one is not unit]):
                break
            met += others
        path = path[:-1]
    return path, met


def shove(context: Context, unit: Unit, way: Cell, inches: int, rule: str) -> None:
    """Move a unit straight along, whatever the ground costs, until something is in the way."""
    reveal(context, [unit])
    start = last = context.battle.rect(unit)
    longest = max(abs(way[0]), abs(way[1]))
    for step in range(1, inches + 1) if longest else ():
        x, y = (start[axis] + _rounded(step * way[axis], longest) for axis in (0, 1))
        rect = unit.rect_at((x, y))
        if paths.shortest(start[:2], (x, y)) > 2 * inches:
            break
        if movement.can_stop(context.battle, unit, rect):
            reveal(context, hidden_near(context, rect, 0))
        if not movement.has_room(context.battle, unit, rect):
            break
        last = rect
    if last != start:
        carry(context, unit, last, rule)


def carry(context: Context, unit: Unit, to: Rect, rule: str) -> None:
    """A move that is not walked. It still enters whatever zone it ends in."""
    start = context.battle.rect(unit)
    cost = paths.shortest(start[:2], to[:2])
    context.emit(events.Moved(unit.id, to[:2], unit.facing, cost, rule))
    context.note(Occurrence("enter", unit, path=(start, to)))


def _rounded(top: int, bottom: int) -> int:
    return (2 * abs(top) + bottom) // (2 * bottom) * (1 if top > 0 else -1)


def is_free(context: Context, unit: Unit, rect: Rect) -> bool:
    lurkers = [other for other in hidden_near(context, rect, 0) if other is not unit]
    return not lurkers and movement.seems_free(context.battle, unit, rect)


def find_place(context: Context, unit: Unit, centre: Rect, inches: int) -> Rect | None:
    """The nearest free place. A hidden unit in a nearer one is found out."""
    for rect in movement.places_around(context.battle, unit, centre, inches):
        if not (met := hidden_near(context, rect, 0)):
            return rect
        reveal(context, met)
    return None


def put_near(context: Context, passenger: Unit, centre: Rect, inches: int) -> bool:
    if rect := find_place(context, passenger, centre, inches):
        context.emit(events.Placed(passenger.id, rect[:2], passenger.facing, "unloaded"))
    return rect is not None


def unload(context: Context, carrier: Unit, inches: int) -> None:
    for passenger in [context.battle.units[id] for id in carrier.passengers]:
        put_near(context, passenger, context.battle.rect(carrier), inches)
