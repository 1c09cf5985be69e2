"""Mustering an army and setting it on the table."""

from collections.abc import Iterator

from warlog_engine.damn import events, rounds
from warlog_engine.damn.commands import Deploy
from warlog_engine.damn.movement import has_room, heading
from warlog_engine.damn.profiles import Army, Facing, Map, Setup
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.damn.terrain import can_stand
from warlog_engine.damn.turns import own_unit
from warlog_engine.play import Play
from warlog_engine.squares import Rect, contains, distance_squared, squares
from warlog_engine.view import SIDE_NAMES, Cell
from warlog_engine.vocabulary import Refusal

HEALTH_PER_NOTORIETY = 2


def forward(table: Map, side: int) -> Facing:
    return heading(table.zones[side], table.bounds, "north")


def _places(table: Map, side: int, size: tuple[int, int]) -> list[Rect]:
    x, y, width, height = table.zones[side]
    return [(*cell, *size) for cell in squares((x, y, width - size[0] + 1, height - size[1] + 1))]


def check_army(setup: Setup, side: int, army: Army) -> Refusal | None:
    if army.cost > setup.budget:
        return Refusal(
            "over_budget", f"{army.name} costs {army.cost} BP; this battle allows {setup.budget}."
        )
    facing = forward(setup.map, side)
    shapes = {(unit.footprint(facing), unit.domain): unit for unit in army.units}
    for (size, domain), unit in shapes.items():
        if not any(can_stand(setup.map, rect, domain) for rect in _places(setup.map, side, size)):
            return Refusal(
                "no_room",
                f"{army.name} cannot deploy on {setup.map.name}: "
                f"its {unit.name} ({domain}) has nowhere to stand.",
            )
    return None


def muster(battle: Battle, seat: int, army: Army, play: Play) -> Refusal | None:
    if battle.reserves[seat] is not None:
        return Refusal("wrong_phase", "Your army is already chosen.")
    side = battle.side_of[seat]
    if refusal := check_army(battle.setup, side, army):
        return refusal
    recruits = [
        events.Recruit(f"{SIDE_NAMES[side][0]}{n}", HEALTH_PER_NOTORIETY * unit.notoriety, unit)
        for n, unit in enumerate(army.units, 1)
    ]
    play.emit(events.Mustered(seat, army.name, recruits))
    return None


def _check_phase(battle: Battle, seat: int) -> Refusal | None:
    if None in battle.reserves:
        return Refusal("wrong_phase", "Deployment starts once both armies are chosen.")
    if not battle.reserves[seat]:
        return Refusal("wrong_phase", "You have nothing left to deploy.")
    return None


def check_reserve(battle: Battle, seat: int, unit_id: str) -> Unit | Refusal:
    unit = _check_phase(battle, seat) or own_unit(battle, seat, unit_id)
    if isinstance(unit, Unit) and unit.id not in (battle.reserves[seat] or ()):
        return Refusal("unit_not_ready", f"{unit.name} is already deployed.")
    return unit


def check_place(battle: Battle, unit: Unit, order: Deploy) -> events.Deployed | Refusal:
    if order.to is None:
        return Refusal("incomplete", "Say where the unit deploys, with `to`.")
    table = battle.setup.map
    facing = order.facing or forward(table, unit.side)
    rect = unit.rect_at(order.to, facing)
    if not contains(table.zones[unit.side], rect):
        return Refusal("outside_zone", "A unit deploys wholly inside its side's zone.")
    if not can_stand(table, rect, unit.profile.domain):
        return Refusal("impassable", f"{unit.name} cannot stand on the ground at {order.to}.")
    if not has_room(battle, unit, rect):
        return Refusal("occupied", f"Another unit is in the way at {order.to}.")
    return events.Deployed(unit.id, order.to, facing)


def free_places(battle: Battle, unit: Unit) -> Iterator[Rect]:
    """Where a unit could deploy, nearest the action first. Room is judged as each is asked for."""
    table = battle.setup.map
    focus = table.objective or (table.bounds[2] // 2, table.bounds[3] // 2, 1, 1)
    places = _places(table, unit.side, unit.profile.footprint(forward(table, unit.side)))
    places.sort(key=lambda rect: distance_squared(rect, focus))
    return (
        rect
        for rect in places
        if can_stand(table, rect, unit.profile.domain) and not battle.places.near(rect)
    )


def deploy(battle: Battle, seat: int, order: Deploy, play: Play) -> Refusal | None:
    unit = check_reserve(battle, seat, order.unit)
    placed = unit if isinstance(unit, Refusal) else check_place(battle, unit, order)
    if isinstance(placed, Refusal):
        return placed
    play.emit(placed)
    _begin_if_ready(battle, play)
    return None


def deploy_rest(battle: Battle, seat: int, play: Play) -> Refusal | None:
    if refusal := _check_phase(battle, seat):
        return refusal
    facing = forward(battle.setup.map, battle.side_of[seat])
    units = [battle.units[unit] for unit in battle.reserves[seat] or ()]
    # The hardest to fit go first. Units of one shape share a scan, since a full place stays full.
    units.sort(key=lambda u: (u.profile.domain != "sea", -u.profile.size[0] * u.profile.size[1]))
    scans: dict[tuple[Cell, str], Iterator[Rect]] = {}
    for unit in units:
        shape = (unit.profile.size, unit.profile.domain)
        if shape not in scans:
            scans[shape] = free_places(battle, unit)
        rect = next(scans[shape], None)
        play.emit(
            events.Deployed(unit.id, rect[:2], facing) if rect else events.LeftBehind(unit.id)
        )
    _begin_if_ready(battle, play)
    return None


def _begin_if_ready(battle: Battle, play: Play) -> None:
    if not any(battle.reserves):
        rounds.advance(battle, play)
