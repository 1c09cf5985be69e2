"""Setting armies on the table."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from warlog_engine.damn.model import events
from warlog_engine.damn.model.commands import Deploy, DeployRest
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import hiding, movement, rounds, traps
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.mustering import forward, zone_places
from warlog_engine.damn.rules.turns import own_unit
from warlog_engine.grids.bitboards import stride_of
from warlog_engine.grids.squares import Facing, Rect, contains, distance_squared
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Refused

CREW = 2
_HIDING_PLACES = 60


def _require_phase(battle: Battle, seat: int) -> None:
    if not battle.is_mustered:
        raise Refused("wrong_phase", "Deployment starts once every army is chosen.")
    if battle.scenario.placers:
        raise Refused("wrong_phase", "Deployment starts once the table is set up.")
    if not (battle.forces[seat].reserve or battle.forces[seat].traps):
        raise Refused("wrong_phase", "You have nothing left to deploy.")


def require_reserve(battle: Battle, seat: int, unit_id: str) -> Unit:
    _require_phase(battle, seat)
    unit = own_unit(battle, seat, unit_id)
    if unit.id not in (battle.forces[seat].reserve or ()):
        raise Refused("unit_not_ready", f"{unit.name} is already deployed.")
    return unit


def require_place(battle: Battle, unit: Unit, order: Deploy) -> tuple[Cell, Facing]:
    if order.to is None:
        raise Refused("incomplete", "Say where the unit deploys, with `to`.")
    table = battle.setup.map
    facing = order.facing or forward(table, unit.side)
    rect = unit.rect_at(order.to, facing)
    if not contains(table.zones[unit.side], rect):
        raise Refused("outside_zone", "A unit deploys wholly inside its side's zone.")
    if not movement.can_stop(battle, unit, rect):
        raise Refused("impassable", f"{unit.name} cannot stand on the ground at {order.to}.")
    if not movement.is_vacant(battle, unit, rect):
        raise Refused("occupied", f"Another unit is in the way at {order.to}.")
    return order.to, facing


@lru_cache(maxsize=32)
def _nearest_first(zone: Rect, size: Cell, focus: Rect) -> tuple[Rect, ...]:
    return tuple(sorted(zone_places(zone, size), key=lambda rect: distance_squared(rect, focus)))


def _places(battle: Battle, unit: Unit, facing: Facing | None) -> tuple[Rect, ...]:
    table = battle.setup.map
    size = unit.profile.footprint(facing or forward(table, unit.side))
    return _nearest_first(table.zones[unit.side], size, table.middle)


def free_places(
    battle: Battle, unit: Unit, facing: Facing | None = None, *, openly: bool = False
) -> Iterator[Rect]:
    """Where a unit could deploy, nearest the action first. Room is judged as each is asked for."""
    # Others of its shape may go on with this scan, once it is itself in the way.
    newcomer = replace(unit, id="")
    is_free = movement.seems_free if openly else movement.has_room
    return (rect for rect in _places(battle, unit, facing) if is_free(battle, newcomer, rect))


def every_free_place(battle: Battle, unit: Unit, facing: Facing | None) -> list[Rect]:
    """All of its `free_places` at once."""
    if not (places := _places(battle, unit, facing)):
        return []
    zone, stride = battle.setup.map.zones[unit.side], stride_of(battle.rows)
    room = movement.room(battle, unit, zone, 0, places[0][2:])
    return [rect for rect in places if room >> rect[0] * stride + rect[1] & 1]


def lurks(unit: Unit) -> bool:
    return "lurks" in unit.kit.own


def _put(context: Context, unit: Unit, to: Cell, facing: Facing) -> None:
    rect = unit.rect_at(to, facing)
    # A referee may have hidden another side's unit in this zone.
    for other in hiding.hidden_near(context, rect, 0):
        hiding.make_way(context, other, context.battle.rows, rect)
    if not movement.is_vacant(context.battle, unit, rect):
        context.emit(events.LeftBehind(unit.id))
        return
    if lurks(unit):
        hiding.hide(context, unit)
        hiding.move_hidden(context, unit, to, facing)
    else:
        context.emit(events.Deployed(unit.id, to, facing))
    if "crewed" in unit.profile.tags and "crews" in context.battle.setup.rules:
        _man(context, unit)


def _man(context: Context, tank: Unit) -> None:
    """With the cheapest soldiers still in reserve. A Tank Crew can do it alone."""
    battle = context.battle
    reserve = [battle.units[id] for id in battle.forces[tank.seat].reserve or ()]
    reserve.sort(key=lambda unit: unit.profile.cost)
    soldiers = [unit for unit in reserve if "soldier" in unit.profile.tags]
    plain = [unit for unit in soldiers if "crew" not in unit.kit.own]
    drivers = [unit for unit in soldiers if "crew" in unit.kit.own]
    for unit in plain[:CREW] if len(plain) >= CREW or not drivers else drivers[:1]:
        context.emit(events.Boarded(unit.id, tank.id))


def deploy(context: Context, seat: int, order: Deploy) -> None:
    unit = require_reserve(context.battle, seat, order.unit)
    place = require_place(context.battle, unit, order)
    context.play.is_secret = lurks(unit)
    _put(context, unit, *place)
    begin_if_ready(context)


def deploy_rest(context: Context, seat: int, _: DeployRest) -> None:
    battle = context.battle
    _require_phase(battle, seat)
    reserve = battle.forces[seat].reserve or []
    facing = forward(battle.setup.map, battle.forces[seat].side)
    # The hardest to fit go first, and hidden units last, but a tank before those who may crew it.
    units = sorted(
        (battle.units[unit] for unit in reserve),
        key=lambda u: (
            lurks(u) and "crewed" not in u.profile.tags,
            u.domain != "sea",
            -u.profile.size[0] * u.profile.size[1],
        ),
    )
    # Units of one shape share a scan, since a full place stays full.
    scans: dict[tuple[Cell, str], Iterator[Rect]] = {}
    for unit in units:
        if unit.aboard is not None:
            continue
        shape = (unit.profile.size, unit.domain)
        if lurks(unit):
            rect = _secret_place(context, unit)
        else:
            if shape not in scans:
                scans[shape] = free_places(battle, unit, openly=True)
            rect = next((rect for rect in scans[shape] if _is_cleared(context, unit, rect)), None)
        if rect is None:
            context.emit(events.LeftBehind(unit.id))
        else:
            _put(context, unit, rect[:2], facing)
    for kind in list(battle.forces[seat].traps):
        traps.lay_by_die(context, battle.scenario.traps[kind], seat)
    begin_if_ready(context)


def _is_cleared(context: Context, unit: Unit, rect: Rect) -> bool:
    """Hidden friends make way in secret, since a gap in the ranks would betray them."""
    for friend in [one for one in hiding.hidden_near(context, rect, 0) if one.side == unit.side]:
        if (elsewhere := _secret_place(context, friend, rect)) is None:
            return False
        facing = forward(context.battle.setup.map, friend.side)
        hiding.move_hidden(context, friend, elsewhere[:2], facing)
    return True


def _secret_place(context: Context, unit: Unit, avoiding: Rect | None = None) -> Rect | None:
    """By a secret die, or anyone could work it out."""
    free, team = free_places(context.battle, unit), context.battle.team(unit.side)
    clear = (rect for rect in free if not avoiding or distance_squared(rect, avoiding))
    if not (places := list(islice(clear, _HIDING_PLACES))):
        return None
    return context.roll_among(places, "hiding", "hiding", unit.seat, team, unit.id)


def begin_if_ready(context: Context) -> None:
    battle = context.battle
    is_set = battle.setup.script is None or battle.scenario.is_staged
    is_deployed = all(force.reserve == [] and not force.traps for force in battle.forces)
    if is_set and is_deployed and not battle.scenario.placers:
        rounds.advance(context)
