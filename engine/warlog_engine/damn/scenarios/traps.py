"""Laying traps. `walking` is where they are sprung."""

from warlog_engine.damn.commands import LayTrap
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios import events, facts
from warlog_engine.damn.scenarios.scope import land_in, roll_among
from warlog_engine.damn.scenarios.script import Trap
from warlog_engine.damn.state import Battle
from warlog_engine.view import NEUTRAL, Cell
from warlog_engine.vocabulary import Refusal

MOST_TRAPS = 200


def owner(battle: Battle, kind: str) -> int | None:
    role = battle.plot.traps[kind].role
    return None if role is None else battle.plot.sides[role]


def _audience(battle: Battle, kind: str) -> tuple[int, ...]:
    side = owner(battle, kind)
    return () if side is None or side == NEUTRAL else battle.team(side)


def squares_for(battle: Battle, trap: Trap) -> list[Cell]:
    side = owner(battle, trap.id)
    return land_in(battle, facts.rects_of(battle, trap.zone, NEUTRAL if side is None else side))


def _lay(fray: Fray, kind: str, cell: Cell, seat: int | None) -> None:
    fray.emit(events.TrapLaid(kind, seat))
    hidden = events.TrapHidden(f"T{fray.battle.plot.laid}", kind, cell)
    fray.emit(hidden, _audience(fray.battle, kind))


def lay_by_die(fray: Fray, trap: Trap, seat: int | None = None) -> None:
    battle, audience = fray.battle, _audience(fray.battle, trap.id)
    if (cells := squares_for(battle, trap)) and battle.plot.laid < MOST_TRAPS:
        roller = audience[0] if audience else len(battle.setup.sides)
        _lay(fray, trap.id, roll_among(fray, cells, trap.key, "trap", roller, audience), seat)
    elif seat is not None:
        fray.emit(events.TrapLaid(trap.id, seat))


def check(battle: Battle, seat: int, order: LayTrap) -> Trap | Refusal:
    if order.trap not in battle.forces[seat].traps or battle.plot.placers:
        return Refusal("wrong_phase", "You have no such trap to lay now.")
    trap = battle.plot.traps[order.trap]
    if order.to is not None and order.to not in squares_for(battle, trap):
        where = facts.zone_name(battle, trap.zone)
        return Refusal("outside_zone", f"{trap.name}: lay it on passable ground in {where}.")
    return trap


def lay(fray: Fray, seat: int, order: LayTrap) -> Refusal | None:
    if isinstance(trap := check(fray.battle, seat, order), Refusal):
        return trap
    if order.to is None:
        return Refusal("incomplete", "Say where the trap goes, with `to`.")
    _lay(fray, trap.id, order.to, seat)
    return None
