"""Path-finding. Distances are in half inches: 2 a straight step, 3 a diagonal one."""

from functools import lru_cache
from heapq import heappop, heappush

from msgspec import Struct

from warlog_engine.damn.profiles import Domain, Facing
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.damn.terrain import GROUNDS, can_stand, symbols_under
from warlog_engine.squares import Rect, squares
from warlog_engine.view import Cell

STRAIGHT, DIAGONAL = 2, 3
TOLL = 4
"""What water, and forest for a large unit, each cost once in a move."""
_FOREST, _WATER = 1, 2
_TOLLS_DUE = (0, TOLL, TOLL, 2 * TOLL)
_ORTHOGONAL = ((0, -1), (1, 0), (0, 1), (-1, 0))
_STEPS = (*_ORTHOGONAL, (1, -1), (1, 1), (-1, 1), (-1, -1))

Entry = tuple[int, int, int]
"""The price of stepping onto a place: multiplier, extra, tolls."""


class Route(Struct, frozen=True):
    cost: int
    wades: bool


@lru_cache(maxsize=128)
def _entries(rows: tuple[str, ...], size: tuple[int, int], domain: Domain) -> dict[Cell, Entry]:
    """Every place that a footprint may pass through, priced by the worst ground under it."""
    prices: dict[str, Entry | None] = {}
    entries = {}
    for cell in squares((0, 0, len(rows[0]) - size[0] + 1, len(rows) - size[1] + 1)):
        under = symbols_under(rows, (*cell, *size))
        if under not in prices:
            prices[under] = _price(under, domain)
        if price := prices[under]:
            entries[cell] = price
    return entries


def _price(under: str, domain: Domain) -> Entry | None:
    grounds = [GROUNDS[symbol] for symbol in under]
    if domain != "air" and any(domain not in ground.admits for ground in grounds):
        return None
    if domain != "land":
        return (1, 0, 0)
    slowed = len(grounds) > 1 and any(ground.dense for ground in grounds)
    return (
        2 if any(ground.doubles for ground in grounds) else 1,
        max(ground.extra for ground in grounds),
        _FOREST * slowed | _WATER * any(ground.water for ground in grounds),
    )


def _search(
    entries: dict[Cell, Entry],
    blocked: set[Cell],
    starts: list[Cell],
    reach: int,
    goal: Cell | None = None,
) -> dict[Cell, Route]:
    """The cheapest route to each place within reach; of equal routes, the dry one.

    A place may be worth reaching again with other tolls paid, so tolls are part of a node.
    With a goal this is A*, and stops there.
    """
    routes: dict[Cell, Route] = {}
    best = {(start, 0): 0 for start in starts}
    frontier = sorted((0, 0, 0, start) for start in starts)
    while frontier:
        _, paid, cost, cell = heappop(frontier)
        if cost > best[cell, paid]:
            continue
        if cell not in routes:
            routes[cell] = Route(cost, bool(paid & _WATER))
            if cell == goal:
                break
        x, y = cell
        for across, down in _STEPS:
            step = (x + across, y + down)
            entry = entries.get(step)
            if entry is None or step in blocked:
                continue
            length = STRAIGHT
            if across and down:
                one, other = (x + across, y), (x, y + down)
                if one not in entries or other not in entries or one in blocked or other in blocked:
                    continue
                length = DIAGONAL
            multiplier, extra, tolls = entry
            total = cost + length * multiplier + extra + _TOLLS_DUE[tolls & ~paid]
            estimate = total + _shortest(step, goal) if goal else total
            if estimate <= reach and total < best.get((step, paid | tolls), reach + 1):
                best[step, paid | tolls] = total
                heappush(frontier, (estimate, paid | tolls, total, step))
    return routes


def _shortest(one: Cell, other: Cell) -> int:
    across, down = abs(one[0] - other[0]), abs(one[1] - other[1])
    return STRAIGHT * max(across, down) + (DIAGONAL - STRAIGHT) * min(across, down)


def routes(battle: Battle, unit: Unit, reach: int, goal: Cell | None = None) -> dict[Cell, Route]:
    """Where a unit can get to, whether or not there is room to stop."""
    rect = x, y, width, height = battle.rect(unit)
    entries = _entries(battle.setup.map.rows, (width, height), unit.profile.domain)
    blocked: set[Cell] = set()
    if not unit.airborne:
        for other_id in battle.places.near(rect, reach // STRAIGHT):
            other = battle.units[other_id]
            if other.side != unit.side and not other.airborne:
                left, top, wide, tall = battle.rect(other)
                touching = (left - width + 1, top - height + 1, wide + width - 1, tall + height - 1)
                blocked.update(squares(touching))
    found = _search(entries, blocked, [(x, y)], reach, goal)
    if reach:
        # However hard the ground, a unit that can move at all can take one straight step.
        for across, down in _ORTHOGONAL:
            step = (x + across, y + down)
            if step in entries and step not in blocked and step not in found:
                found[step] = Route(reach, bool(entries[step][2] & _WATER))
    return found


@lru_cache(maxsize=64)
def distances_to(
    rows: tuple[str, ...], size: tuple[int, int], domain: Domain, area: Rect
) -> dict[Cell, int]:
    """Roughly how far each place is from an area, on an empty table."""
    entries = _entries(rows, size, domain)
    x, y, width, height = area
    touching = (x - size[0] + 1, y - size[1] + 1, width + size[0] - 1, height + size[1] - 1)
    starts = [cell for cell in squares(touching) if cell in entries]
    return {cell: route.cost for cell, route in _search(entries, set(), starts, 1 << 30).items()}


def has_room(battle: Battle, unit: Unit, rect: Rect) -> bool:
    return can_stand(battle.setup.map, rect, unit.profile.domain) and all(
        other == unit.id for other in battle.places.near(rect)
    )


def heading(start: Rect, end: Rect, otherwise: Facing) -> Facing:
    """The way from the centre of one to the centre of the other."""
    across = 2 * (end[0] - start[0]) + end[2] - start[2]
    down = 2 * (end[1] - start[1]) + end[3] - start[3]
    if abs(across) > abs(down):
        return "east" if across > 0 else "west"
    if down:
        return "south" if down > 0 else "north"
    return otherwise


def inches(halves: int) -> str:
    return f"{halves // 2}{'.5' if halves % 2 else ''}″"
