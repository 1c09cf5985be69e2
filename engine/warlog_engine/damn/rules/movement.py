"""How far a unit may move and where, as far as its side can know."""

from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct

from warlog_engine.damn.model import terrain
from warlog_engine.damn.model.abilities import MoveBar, PaceStat
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import bonuses, paths, predicates
from warlog_engine.damn.rules.paths import STRAIGHT, Gait, Route
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.damn.rules.reach import footholds
from warlog_engine.grids import bitboards
from warlog_engine.grids.squares import Facing, Rect, contains, distance_squared, heading, squares
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Pool, Refusal, pool_size

Intent = Literal["", "charge", "run"]
"""Some bonuses are only for a move that ends in melee, or in no action at all."""

INTENTS: tuple[Intent, ...] = ("", "run", "charge")
HALF_INCHES_PER_M = {"3in": 6, "6in": 12, "1in": 2, "rolled": 6}
_RESTRAINTS = frozenset(get_args(MoveBar))
_MOBILITY = _RESTRAINTS.union(get_args(PaceStat))
_STAY = Route(0, wades=False)


class Mobility(Struct, frozen=True):
    pool: Pool
    reach: int | None
    """In half inches, or None while its Movement has yet to be rolled."""
    gait: Gait
    only_to_cover: bool


class Move(Struct, frozen=True):
    rect: Rect
    facing: Facing
    route: Route = _STAY
    flattens: bool = False


def mobility(battle: Battle, unit: Unit, intent: Intent = "") -> Mobility:
    at = Situation.of(battle, unit)
    at.intent = intent
    found, profile = bonuses.gather(at, _MOBILITY), unit.profile
    base = profile.movement
    if profile.land_movement is not None and not unit.airborne:
        afloat = profile.domain != "air" and at.rect and terrain.is_wet(battle.rows, at.rect)
        base = base if afloat else profile.land_movement
    pool, size = [("movement", base)], profile.footprint(unit.facing)
    if found:
        pool += found.pool("movement")
    active = battle.active if battle.active and battle.active.unit == unit.id else None
    reach: int | None = None
    if base == 0 or "stunned" in unit.conditions or (found and found.total("no_move")):
        reach = 0
    elif active is not None or battle.setup.movement != "rolled":
        # M gained or lost after the roll is worth its usual 3″.
        rolled, dice = (active.rolled, active.dice) if active else (0, 0)
        gained = (pool_size(pool) if found else base) - dice
        reach = 2 * rolled + gained * HALF_INCHES_PER_M[battle.setup.movement]
        if found:
            reach = (reach + 2 * found.total("inches")) * (2 if found.total("double_move") else 1)
            reach = reach // 2 if found.total("half_move") else reach
        reach = reach if reach > STRAIGHT else STRAIGHT
    if not found:
        return Mobility(pool, reach, Gait(size, unit.domain), False)
    domain = "air" if found.total("phase") else unit.domain
    # Marks stack, and a bonus may count several times.
    ease = min(found.most("ease"), paths.MOST_EASE)
    gait = Gait(size, domain, ease, bool(found.total("flatten")))
    return Mobility(pool, reach, gait, bool(found.total("only_to_cover")))


def foes(battle: Battle, unit: Unit, gait: Gait, reach: int) -> tuple[Rect, ...]:
    """Those that could bar its way."""
    if gait.domain == "air":
        return ()
    found = []
    for id, rect in battle.places.around(battle.rect(unit), reach // STRAIGHT).items():
        if (other := battle.units[id]).side != unit.side and not other.airborne:
            found.append(rect)
    return tuple(found)


def can_stop(battle: Battle, unit: Unit, rect: Rect, *, flattens: bool = False) -> bool:
    if flattens and contains(terrain.bounds(battle.rows), rect):
        return "=" not in terrain.symbols_under(battle.rows, rect)
    return terrain.can_stand(battle.rows, rect, unit.domain)


def is_vacant(battle: Battle, unit: Unit, rect: Rect, *, openly: bool = False) -> bool:
    """As far as its side knows, or `openly`, as far as everyone does."""
    for other in battle.places.around(rect):
        if other != unit.id:
            return False
    if openly or not battle.hidden_places.rects:
        return True
    lurkers = battle.hidden_places.around(rect)
    return all(other == unit.id or battle.units[other].side != unit.side for other in lurkers)


def room(
    battle: Battle, unit: Unit, rect: Rect, inches: int, size: Cell, *, flattens: bool = False
) -> int:
    """A bitboard of the places at which it `has_room`. It is right for those near `rect`."""
    taken, stride = battle.places.around(rect, inches), bitboards.stride_of(battle.rows)
    if battle.hidden_places.rects:
        for id, place in battle.hidden_places.around(rect, inches).items():
            if battle.units[id].side == unit.side:
                taken[id] = place
    taken.pop(unit.id, None)
    barred = bitboards.touching(bitboards.covered(taken.values(), stride), size, stride)
    return footholds(battle.rows, size, unit.domain, flattens) & ~barred


def seems_free(battle: Battle, unit: Unit, rect: Rect, *, flattens: bool = False) -> bool:
    """As far as everyone knows. What the engine places must not step round a hidden friend."""
    is_clear = is_vacant(battle, unit, rect, openly=True)
    return is_clear and can_stop(battle, unit, rect, flattens=flattens)


def has_room(battle: Battle, unit: Unit, rect: Rect, *, flattens: bool = False) -> bool:
    return can_stop(battle, unit, rect, flattens=flattens) and is_vacant(battle, unit, rect)


def is_cover(battle: Battle, unit: Unit, rect: Rect) -> bool:
    return predicates.holds(("covered",), Situation(battle, unit, rect))


def _check_disarray(battle: Battle, unit: Unit, rect: Rect) -> Refusal | None:
    if not is_cover(battle, unit, rect):
        return Refusal("in_disarray", f"{unit.name} is in disarray: it may move only into cover.")
    return None


def check_jump(battle: Battle, unit: Unit, rect: Rect) -> Refusal | None:
    """What forbids a move forbids a jump too."""
    found = bonuses.gather(Situation.of(battle, unit), _RESTRAINTS)
    if held := found.pool("no_move"):
        why = bonuses.rule_name(battle, held[0][0])
        return Refusal("cannot_act", f"{unit.name} cannot move this turn, because of {why}.")
    return _check_disarray(battle, unit, rect) if found.total("only_to_cover") else None


def check_move(
    battle: Battle,
    unit: Unit,
    to: Cell | None,
    facing: Facing | None,
    intent: Intent,
    *,
    openly: bool = False,
) -> Move | Refusal:
    here = battle.rect(unit)
    if to is None and facing is None:
        return Move(here, unit.facing)
    to = to or here[:2]
    moving, turning = to != here[:2], facing not in (None, unit.facing)
    if not (moving or turning):
        return Move(here, unit.facing)
    if "stunned" in unit.conditions:
        return Refusal("stunned", f"{unit.name} is stunned: it can only wait this turn.")
    facing = facing or natural_facing(unit, here, unit.rect_at(to))
    rect, can = unit.rect_at(to, facing), mobility(battle, unit, intent)
    if not can_stop(battle, unit, rect, flattens=can.gait.flattens):
        return Refusal("impassable", f"{unit.name} cannot stand at {to}: check ground and edges.")
    if not is_vacant(battle, unit, rect, openly=openly):
        return Refusal("occupied", f"Another unit is in the way at {to}.")
    if not moving:
        return Move(rect, facing)
    if can.reach is None:
        return Refusal("roll_first", f"Movement is rolled: activate {unit.name} before moving it.")
    if can.only_to_cover and (refusal := _check_disarray(battle, unit, rect)):
        return refusal
    in_the_way = foes(battle, unit, can.gait, can.reach)
    route = paths.route(battle.rows, can.gait, in_the_way, here[:2], to, can.reach)
    if route is None:
        return Refusal(
            "too_far", f"{unit.name} has no route to {to} within {paths.inches(can.reach)}."
        )
    return Move(rect, facing, route, can.gait.flattens)


def natural_facing(unit: Unit, start: Rect, towards: Rect) -> Facing:
    """Units turn by themselves, unless turning would change the squares they cover."""
    width, depth = unit.profile.size
    return heading(start, towards, unit.facing) if width == depth else unit.facing


def places_around(battle: Battle, unit: Unit, centre: Rect, inches: int) -> Iterator[Rect]:
    """Where a unit could be put, nearest first. Room is judged as each is asked for."""
    width, height = size = unit.profile.footprint(unit.facing)
    grown = (centre[0] - inches, centre[1] - inches, centre[2] + 2 * inches, centre[3] + 2 * inches)
    rects = [(x, y, width, height) for x, y in paths.touching(grown, size)]
    rects.sort(
        key=lambda rect: (distance_squared(rect, centre), paths.shortest(rect[:2], centre[:2]))
    )
    return (rect for rect in rects if seems_free(battle, unit, rect))


def walls_along(battle: Battle, unit: Unit, path: tuple[Cell, ...]) -> list[Cell]:
    under = {cell: None for step in path for cell in squares(unit.rect_at(step))}
    return [(x, y) for x, y in under if terrain.GROUNDS[battle.rows[y][x]] is terrain.WALL]
