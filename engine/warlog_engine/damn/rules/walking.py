"""Making a move that has been allowed, and what it may meet on the way."""

from warlog_engine.damn import events
from warlog_engine.damn.abilities import FIERY
from warlog_engine.damn.rules import hiding, marks, moments, movement, paths, terrain
from warlog_engine.damn.rules.fray import Fray, Happening
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.rules.movement import Move
from warlog_engine.damn.scenarios.events import TrapFound
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.grids.squares import Rect, within
from warlog_engine.view import Cell


def walk(fray: Fray, unit: Unit, move: Move) -> tuple[bool, bool]:
    """Whether it moved, and whether anything happened that its order did not foresee."""
    battle, start = fray.battle, fray.battle.rect(unit)
    if move.rect == start and move.facing == unit.facing:
        return False, False
    path, met = hiding.walk(fray, unit, move.route.path, move.rect, flattens=move.flattens)
    trap = None
    if battle.plot.snares:
        path, met, trap = _up_to_a_trap(fray, unit, path, met, move.flattens)
    to, facing, cost, wades = move.rect[:2], move.facing, move.route.cost, move.route.wades
    if met or trap:
        fray.is_cut_short = True
        hiding.reveal(fray, met)
        to, facing = path[-1] if path else start[:2], unit.facing
        cost = paths.shortest(start[:2], to)
        wades = any(terrain.is_wet(battle.rows, unit.rect_at(cell)) for cell in path)
    rects = [unit.rect_at(cell) for cell in path]
    walls = movement.walls_along(battle, unit, path) if move.flattens else []
    if unit.hidden:
        hiding.creep(fray, unit, to, facing)
        hiding.reveal(fray, [unit] if met or walls else [])
    elif (to, facing) != (start[:2], unit.facing):
        fray.emit(events.Moved(unit.id, to, facing, cost))
    if walls:
        fray.emit(events.Flattened(walls, ":"))
    before = fray.logged
    if trap:
        _spring(fray, unit, trap)
    if path:
        fray.note(Happening("enter", unit, path=(start, *rects)))
    if path and not unit.hidden:
        if wades and unit.conditions:
            marks.relieve(fray, unit, FIERY, "water")
        fray.react("moved", moments.moment(battle, unit), rects)
    fray.unfold()
    return bool(path), bool(met) or fray.logged != before


def _trap_at(battle: Battle, unit: Unit, rect: Rect) -> str | None:
    plot = battle.plot
    for id, snare in plot.snares.items() if not unit.airborne else ():
        trap = plot.traps[snare.kind]
        if (
            within(rect, (*snare.cell, 1, 1), trap.radius)
            and not (trap.role and plot.sides[trap.role] == unit.side)
            and moments.holds(trap.when, Moment(battle, unit, rect))
        ):
            return id
    return None


def _up_to_a_trap(
    fray: Fray, unit: Unit, path: tuple[Cell, ...], met: list[Unit], flattens: bool
) -> tuple[tuple[Cell, ...], list[Unit], str | None]:
    for index, cell in enumerate(path):
        if trap := _trap_at(fray.battle, unit, unit.rect_at(cell)):
            return *hiding.back_up(fray, unit, path[: index + 1], [], flattens), trap
    return path, met, None


def _spring(fray: Fray, unit: Unit, id: str) -> None:
    plot = fray.battle.plot
    snare = plot.snares[id]
    hiding.reveal(fray, [unit])
    fray.emit(TrapFound(id, snare.kind, snare.cell, unit.id))
    fray.note(Happening("trap", unit, path=((*snare.cell, 1, 1),), rule=plot.traps[snare.kind].key))


def tread(fray: Fray, unit: Unit) -> None:
    """For a unit that has come to a trap other than by walking."""
    if trap := _trap_at(fray.battle, unit, fray.battle.rect(unit)):
        _spring(fray, unit, trap)
