"""Units that come into a battle after the armies are mustered, or leave it unslain."""

from collections.abc import Sequence

from warlog_engine.damn.model import events
from warlog_engine.damn.model.abilities import Weapon
from warlog_engine.damn.model.profiles import MAX_UNITS, Army, Line, Profile
from warlog_engine.damn.model.script import Script
from warlog_engine.damn.model.state import Battle, Kit, Unit
from warlog_engine.damn.rules import hiding, mustering
from warlog_engine.damn.rules.context import Context
from warlog_engine.grids.squares import Rect
from warlog_engine.view import NEUTRAL

NEAR = 4
"""How far from its place a unit may be put, if there is no room there."""
MOST_NEUTRALS = 100
Source = Army | Script
"""Where the newcomers' abilities are written out."""


def has_room(battle: Battle, seat: int) -> bool:
    force = battle.forces[seat]
    is_crowded = force.side == NEUTRAL and force.standing >= MOST_NEUTRALS
    return len(battle.units) < MAX_UNITS and not is_crowded


def stand_in(profile: Profile, seat: int, side: int) -> Unit:
    """Of the same shape, to find a place before anything is logged."""
    kit = Kit({}, Weapon(), {}, [], {}, {})
    return Unit("", seat, side, seat, profile, kit, 1, 1, profile.domain == "air", None)


def bring(
    context: Context,
    seats: Sequence[int],
    lines: Sequence[Line],
    here: Sequence[Rect],
    source: Source,
) -> None:
    """The seats get them in turn. Those for which there is no room never come."""
    battle = context.battle
    for index, (line, riders) in enumerate(mustering.with_passengers(lines)):
        seat = seats[(index + battle.round) % len(seats)]
        if not has_room(battle, seat):
            return
        shape = stand_in(line.profile, seat, battle.forces[seat].side)
        centre = shape.rect_at(line.at[0]) if line.at else here[index % len(here)]
        is_free = line.at and hiding.is_free(context, shape, centre)
        if (rect := centre if is_free else hiding.find_place(context, shape, centre, NEAR)) is None:
            continue
        id = _enlist(context, seat, line.profile, source)
        context.emit(events.Placed(id, rect[:2], "north", "arrived"))
        for rider in riders:
            if has_room(battle, seat):
                context.emit(events.Boarded(_enlist(context, seat, rider.profile, source), id))


def _enlist(context: Context, seat: int, profile: Profile, source: Source) -> str:
    battle = context.battle
    known = mustering.in_force(battle, source.abilities)
    force, equipped = battle.forces[seat], mustering.equip(battle, profile, known)
    recruit = mustering.recruit(battle, force.side, equipped, 1)
    summons = {
        name: mustering.equip(battle, one, known)
        for name, one in source.summons.items()
        if name not in force.summons
    }
    used = [rule for one in (recruit.profile, *summons.values()) for rule in one.abilities]
    new = {rule: known[rule] for rule in used if rule not in battle.abilities}
    context.emit(events.Enlisted(seat, recruit, new, summons))
    return recruit.ids[0]


def remove(context: Context, unit: Unit, rule: str) -> None:
    """With its passengers. Nobody scores for it."""
    for id in [*unit.passengers, unit.id]:
        context.emit(events.Removed(id, rule))
