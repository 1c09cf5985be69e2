"""Laying traps. `walking` is where they are sprung."""

from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.commands import LayTrap
from warlog_engine.damn.model.script import Trap
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import objectives
from warlog_engine.damn.rules.context import Context
from warlog_engine.view import NEUTRAL, Cell
from warlog_engine.vocabulary import Refused

MOST_TRAPS = 200


def owner(battle: Battle, kind: str) -> int | None:
    role = battle.scenario.traps[kind].role
    return None if role is None else battle.scenario.sides[role]


def _audience(battle: Battle, kind: str) -> tuple[int, ...]:
    side = owner(battle, kind)
    return () if side is None or side == NEUTRAL else battle.team(side)


def squares_for(battle: Battle, trap: Trap) -> list[Cell]:
    side = owner(battle, trap.id)
    return terrain.land_in(
        battle.rows, objectives.rects_of(battle, trap.zone, NEUTRAL if side is None else side)
    )


def _lay(context: Context, kind: str, cell: Cell, seat: int | None) -> None:
    context.emit(events.TrapLaid(kind, seat))
    hidden = events.TrapHidden(f"T{context.battle.scenario.laid}", kind, cell)
    context.emit(hidden, _audience(context.battle, kind))


def lay_by_die(context: Context, trap: Trap, seat: int | None = None) -> None:
    battle, audience = context.battle, _audience(context.battle, trap.id)
    if (cells := squares_for(battle, trap)) and battle.scenario.laid < MOST_TRAPS:
        roller = audience[0] if audience else battle.neutral_seat
        _lay(context, trap.id, context.roll_among(cells, trap.key, "trap", roller, audience), seat)
    elif seat is not None:
        context.emit(events.TrapLaid(trap.id, seat))


def require_legal(battle: Battle, seat: int, order: LayTrap) -> Trap:
    if order.trap not in battle.forces[seat].traps or battle.scenario.placers:
        raise Refused("wrong_phase", "You have no such trap to lay now.")
    trap = battle.scenario.traps[order.trap]
    if order.to is not None and order.to not in squares_for(battle, trap):
        where = objectives.zone_name(battle, trap.zone)
        raise Refused("outside_zone", f"{trap.name}: lay it on passable ground in {where}.")
    return trap


def lay(context: Context, seat: int, order: LayTrap) -> None:
    trap = require_legal(context.battle, seat, order)
    if order.to is None:
        raise Refused("incomplete", "Say where the trap goes, with `to`.")
    _lay(context, trap.id, order.to, seat)
