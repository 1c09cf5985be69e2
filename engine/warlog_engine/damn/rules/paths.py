"""Path-finding over the ground alone. Distances are in half inches: 2 straight, 3 diagonal."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from heapq import heappop, heappush

from msgspec import Struct

from warlog_engine.damn.model.profiles import Domain
from warlog_engine.damn.model.terrain import GROUNDS, WALL, symbols_under
from warlog_engine.grids.squares import Rect, squares
from warlog_engine.view import Cell

STRAIGHT, DIAGONAL = 2, 3
TOLL = 4
"""What water, and forest for a large unit, each cost once in a move."""
_FOREST, _WATER = 1, 2
_TOLLS = (0, 1, 1, 2)
ORTHOGONAL = ((0, -1), (1, 0), (0, 1), (-1, 0))
STEPS = (*ORTHOGONAL, (1, -1), (1, 1), (-1, 1), (-1, -1))

Entry = tuple[int, int, int]
"""The price of stepping onto a place: straight, diagonally, and which tolls."""
Node = tuple[Cell, int]


class Gait(Struct, frozen=True):
    size: tuple[int, int]
    domain: Domain
    ease: int = 0
    """1 halves what the ground adds, 2 halves the whole of a hard step, and 3 ignores it."""
    flattens: bool = False

    @property
    def toll(self) -> int:
        return (TOLL, TOLL // 2, TOLL // 2, 0)[self.ease]


class Route(Struct, frozen=True):
    cost: int
    wades: bool
    path: tuple[Cell, ...] = ()
    """Without its start. Only a search for one place fills it in."""


@lru_cache(maxsize=128)
def entries(rows: tuple[str, ...], gait: Gait) -> dict[Cell, Entry]:
    """Every place that a footprint may pass through, priced by the worst ground under it."""
    prices: dict[str, Entry | None] = {}
    found, (width, height) = {}, gait.size
    for cell in squares((0, 0, len(rows[0]) - width + 1, len(rows) - height + 1)):
        under = symbols_under(rows, (*cell, width, height))
        if under not in prices:
            prices[under] = _price(under, gait)
        if price := prices[under]:
            found[cell] = price
    return found


def _price(under: str, gait: Gait) -> Entry | None:
    grounds = [GROUNDS[s] for s in under if not (gait.flattens and GROUNDS[s] is WALL)]
    if gait.domain != "air" and any(gait.domain not in ground.admits for ground in grounds):
        return None
    if gait.domain in ("air", "sea"):
        return (STRAIGHT, DIAGONAL, 0)
    doubles = any(ground.doubles for ground in grounds)
    extra = max((ground.extra for ground in grounds), default=0)

    def price(step: int) -> int:
        full = step * (1 + doubles) + extra
        return (full, (full + step + 1) // 2, max(step, full // 2), step)[gait.ease]

    slowed = len(under) > 1 and any(ground.dense for ground in grounds)
    wet = any(ground.water for ground in grounds)
    return (price(STRAIGHT), price(DIAGONAL), _FOREST * slowed | _WATER * wet)


def is_wet(entry: Entry) -> bool:
    return bool(entry[2] & _WATER)


class Search:
    """A place may be worth reaching again with other tolls paid, so tolls are part of a node."""

    def __init__(self, rows: tuple[str, ...], gait: Gait, blocked: set[Cell], reach: int) -> None:
        self.entries, self.blocked = entries(rows, gait), blocked
        self._reach, self._toll = reach, gait.toll
        self._free = _WATER if gait.domain == "amphibious" else 0
        self._best: dict[Node, int] = {}
        self._came: dict[Node, Node] = {}
        self._first: dict[Cell, Node] = {}

    def run(
        self,
        start: Cell,
        priority: Callable[[Cell, int], int],
        is_goal: Callable[[Cell], bool],
        prunes: bool = True,
    ) -> dict[Cell, Route]:
        """Places in order of priority, up to a goal. Of equal routes, it takes the dry one."""
        routes: dict[Cell, Route] = {}
        open_to, blocked, best, reach = self.entries, self.blocked, self._best, self._reach
        best[start, 0], frontier = 0, [(0, 0, 0, start)]
        while frontier:
            _, paid, cost, cell = heappop(frontier)
            cost = -cost
            if cost > best[cell, paid]:
                continue
            if cell not in routes:
                routes[cell], self._first[cell] = Route(cost, bool(paid & _WATER)), (cell, paid)
                if is_goal(cell):
                    break
            x, y = cell
            for across, down in STEPS:
                step = (x + across, y + down)
                entry = open_to.get(step)
                if entry is None or step in blocked:
                    continue
                if diagonal := across and down:
                    one, other = (x + across, y), (x, y + down)
                    if (
                        not (one in open_to and other in open_to)
                        or one in blocked
                        or other in blocked
                    ):
                        continue
                due = self._toll * _TOLLS[entry[2] & ~paid & ~self._free]
                total, node = cost + entry[bool(diagonal)] + due, (step, paid | entry[2])
                if total < best.get(node, reach + 1):
                    rank = priority(step, total)
                    if rank <= reach or not prunes:
                        best[node], self._came[node] = total, (cell, paid)
                        # Of equal ranks the furthest along goes first, which saves much searching.
                        heappush(frontier, (rank, node[1], -total, step))
        return routes

    def path_to(self, cell: Cell) -> tuple[Cell, ...]:
        path, node = [], self._first[cell]
        while node in self._came:
            path.append(node[0])
            node = self._came[node]
        return tuple(reversed(path))


def shortest(one: Cell, other: Cell) -> int:
    across, down = abs(one[0] - other[0]), abs(one[1] - other[1])
    return STRAIGHT * max(across, down) + (DIAGONAL - STRAIGHT) * min(across, down)


def touching(area: Rect, size: tuple[int, int]) -> list[Cell]:
    """Every place at which a footprint overlaps an area."""
    x, y, width, height = area
    return squares((x - size[0] + 1, y - size[1] + 1, width + size[0] - 1, height + size[1] - 1))


@lru_cache(maxsize=64)
def steps_to(rows: tuple[str, ...], gait: Gait, area: Rect) -> dict[Cell, int]:
    """How many straight steps each place is from an area, on an empty table."""
    open_to = entries(rows, gait)
    found = {cell: 0 for cell in touching(area, gait.size) if cell in open_to}
    queue = deque(found)
    while queue:
        x, y = cell = queue.popleft()
        for step in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)):
            if step in open_to and step not in found:
                found[step] = found[cell] + 1
                queue.append(step)
    return found


def inches(halves: int) -> str:
    return f"{halves // 2}{'.5' if halves % 2 else ''}″"
