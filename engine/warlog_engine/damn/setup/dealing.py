"""Dealing again what a seat cannot see. Nothing here may turn on the secret that it replaces."""

from collections.abc import Sequence
from typing import TypeVar

from warlog_engine.damn.catalogue import with_pack
from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.state import Unit
from warlog_engine.damn.rules import movement, traps
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.mustering import forward
from warlog_engine.damn.setup import battle_options
from warlog_engine.grids.squares import Rect, SpatialIndex, grown, squares, within
from warlog_engine.view import OMNISCIENT, Viewer
from warlog_engine.vocabulary import Refused

T = TypeVar("T")


def deal_again(context: Context, viewer: Viewer) -> None:
    if viewer == OMNISCIENT:
        return
    battle, scenario = context.battle, context.battle.scenario
    own = () if viewer is None else (battle.forces[viewer].side,)
    for seat, force in enumerate(battle.players):
        if force.held is not None and seat != viewer:
            ready = battle_options.from_pack(battle.setup, seat, with_pack(battle.setup.pack))
            ready |= battle_options.ready_made(battle.setup, seat)
            if not (lists := list(ready.values())):
                raise Refused("not_allowed", "No ready-made army can stand in for a secret list.")
            context.emit(events.ListHeld(seat, _any(context, lists)), ())
        if force.side not in own:
            context.emit(events.StandingSet(list(force.units)), ())
    for side in scenario.secrets:
        if side not in own and side not in scenario.disclosed:
            context.emit(events.SecretDealt(side, _any(context, scenario.secrets_for(side))), ())
    for id, laid in scenario.laid_traps.items():
        if traps.owner(battle, laid.kind) not in own:
            cells = traps.squares_for(battle, scenario.traps[laid.kind])
            cell = _any(context, cells or squares(terrain.bounds(battle.rows)))
            context.emit(events.TrapHidden(id, laid.kind, cell), ())
    known, hidden = SpatialIndex(), [unit for unit in battle.units.values() if unit.hidden]
    for unit in sorted(hidden, key=lambda unit: unit.side not in own):
        if unit.side not in own:
            _hide_again(context, unit, known)
        known.place(unit.id, battle.rect(unit))


def _any(context: Context, among: Sequence[T]) -> T:
    return context.roll_among(among, "hiding", "hiding", 0, ())


def _hide_again(context: Context, unit: Unit, known: SpatialIndex) -> None:
    """In a free place that it could have reached since it was last seen, or failing that in any."""
    battle, table = context.battle, context.battle.setup.map
    bounds, facing = table.bounds, forward(table, unit.side % len(table.zones))
    seen: Rect = unit.hid_at or table.zones[unit.side % len(table.zones)]
    pace = unit.profile.movement * movement.HALF_INCHES_PER_M[battle.setup.movement] // 2
    place = seen[:2]
    for inches in (pace * (unit.turns - unit.hid_on), bounds[2] + bounds[3]):
        cells = squares(grown(seen, inches, bounds))
        start = _any(context, range(len(cells)))
        rects = (unit.rect_at(cell, facing) for cell in cells[start:] + cells[:start])
        free = (
            rect
            for rect in rects
            if within(rect, seen, inches)
            and movement.seems_free(battle, unit, rect)
            and not known.near(rect)
        )
        if rect := next(free, None):
            place = rect[:2]
            break
    context.emit(events.MovedHidden(unit.id, place, facing), ())
