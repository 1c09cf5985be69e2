"""Path-finding over the ground alone. Distances are in half inches: 2 straight, 3 diagonal."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from heapq import heappop, heappush

from msgspec import Struct

from warlog_engine.damn.model.profiles import Domain
from warlog_engine.damn.model.terrain import GROUNDS, WALL, symbols_under
from warlog_engine.grids.squares import Rect, squares
from warlog_engine.view import Cell

STRAIGHT, DIAGONAL = 2, 3
MOST_EASE = 3
TOLL = 4
"""What water, and forest for a large unit, each cost once in a move."""
_FOREST, _WATER = 1, 2
_FAR = 1 << 20
ORTHOGONAL = ((0, -1), (1, 0), (0, 1), (-1, 0))
STEPS = (*ORTHOGONAL, (1, -1), (1, 1), (-1, 1), (-1, -1))

Entry = tuple[int, int, int]
"""The price of stepping onto a place: straight, diagonally, and which tolls."""
_UNHINDERED = (STRAIGHT, DIAGONAL, 0)
Node = tuple[Cell, int]
Exit = tuple[Cell, int, int, tuple[Cell, ...]]
"""A step: where to, its price, its tolls, and the places that no foe may bar."""


class Gait(Struct, frozen=True):
    size: tuple[int, int]
    domain: Domain
    ease: int = 0
    """1 halves what the ground adds, 2 halves the whole of a hard step, and 3 ignores it."""
    flattens: bool = False

    @property
    def dues(self) -> tuple[int, ...]:
        """What each set of tolls costs it."""
        forest = (TOLL, TOLL // 2, TOLL // 2, 0)[self.ease]
        water = 0 if self.domain == "amphibious" else forest
        return (0, forest, water, forest + water)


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
            prices[under] = price(under, gait)
        if entry := prices[under]:
            found[cell] = entry
    return found


def price(under: str, gait: Gait) -> Entry | None:
    grounds = [GROUNDS[s] for s in under if not (gait.flattens and GROUNDS[s] is WALL)]
    if gait.domain != "air" and any(gait.domain not in ground.admits for ground in grounds):
        return None
    if gait.domain in ("air", "sea"):
        return _UNHINDERED
    doubles = any(ground.doubles for ground in grounds)
    extra = max((ground.extra for ground in grounds), default=0)

    def cost(step: int) -> int:
        full = step * (1 + doubles) + extra
        return (full, (full + step + 1) // 2, max(step, full // 2), step)[gait.ease]

    slowed = gait.size != (1, 1) and any(ground.dense for ground in grounds)
    wet = any(ground.water for ground in grounds)
    return (cost(STRAIGHT), cost(DIAGONAL), _FOREST * slowed | _WATER * wet)


@lru_cache(maxsize=16)
def _exits(rows: tuple[str, ...], gait: Gait) -> Callable[[Cell], list[Exit]]:
    open_to = entries(rows, gait)

    @lru_cache(maxsize=1024)
    def exits(cell: Cell) -> list[Exit]:
        (x, y), found = cell, list[Exit]()
        for across, down in STEPS:
            to, is_diagonal = (x + across, y + down), bool(across and down)
            # A diagonal step needs both of the squares that it passes between.
            needs = (to, (to[0], y), (x, to[1])) if is_diagonal else (to,)
            if all(map(open_to.__contains__, needs)):
                found.append((to, open_to[to][is_diagonal], open_to[to][2], needs))
        return found

    return exits


class Search:
    """A place may be worth reaching again with other tolls paid, so tolls are part of a node."""

    def __init__(self, rows: tuple[str, ...], gait: Gait, foes: Iterable[Rect], reach: int) -> None:
        self.entries, self._exits = entries(rows, gait), _exits(rows, gait)
        self.blocked = _barred(foes, gait)
        self._reach, self._dues = reach, gait.dues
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
        exits, blocked, reach = self._exits, self.blocked, self._reach
        dues, came = self._dues, self._came
        best: list[dict[Cell, int]] = [{start: 0}, {}, {}, {}]  # By the tolls paid.
        frontier = [(0, 0, 0, start)]
        while frontier:
            _, paid, cost, cell = heappop(frontier)
            cost, here = -cost, (cell, paid)
            if cost > best[paid][cell]:
                continue
            if cell not in routes:
                routes[cell], self._first[cell] = Route(cost, bool(paid & _WATER)), here
                if is_goal(cell):
                    break
            for step, price, tolls, needs in exits(cell):
                total, now_paid = cost + price, paid
                if tolls:
                    total, now_paid = total + dues[tolls & ~paid], paid | tolls
                if total <= reach and total < best[now_paid].get(step, _FAR):
                    rank = priority(step, total)
                    if (rank <= reach or not prunes) and blocked.isdisjoint(needs):
                        best[now_paid][step], came[step, now_paid] = total, here
                        # Of equal ranks the furthest along goes first, which saves searching.
                        heappush(frontier, (rank, now_paid, -total, step))
        return routes

    def path_to(self, cell: Cell) -> tuple[Cell, ...]:
        path, node = [], self._first[cell]
        while node in self._came:
            path.append(node[0])
            node = self._came[node]
        return tuple(reversed(path))


def one_step(finder: Search, start: Cell, reach: int) -> dict[Cell, Route]:
    """However hard the ground, a unit that can move at all can take one straight step."""
    steps = [(start[0] + across, start[1] + down) for across, down in ORTHOGONAL]
    return {
        step: Route(reach, bool(finder.entries[step][2] & _WATER), (step,))
        for step in steps
        if reach and step in finder.entries and step not in finder.blocked
    }


@lru_cache(maxsize=256)
def route(
    rows: tuple[str, ...], gait: Gait, foes: tuple[Rect, ...], start: Cell, goal: Cell, reach: int
) -> Route | None:
    """It is kept since one move is checked as it is offered, declared and made."""
    cost, open_to = shortest(start, goal), entries(rows, gait)
    if cost > max(reach, STRAIGHT):
        return None
    if cost <= reach and (path := _direct(open_to, _barred(foes, gait), start, goal)):
        return Route(cost, False, path)
    finder = Search(rows, gait, foes, reach)
    found = finder.run(start, partial(_at_least, *goal), goal.__eq__).get(goal)
    if found is None:
        return one_step(finder, start, reach).get(goal)
    return Route(found.cost, found.wades, finder.path_to(goal))


def _barred(foes: Iterable[Rect], gait: Gait) -> set[Cell]:
    return {cell for foe in foes for cell in touching(foe, gait.size)}


def _at_least(x: int, y: int, at: Cell, cost: int) -> int:
    """The cost so far plus the `shortest` way on to (x, y), written out for a search's sake."""
    across, down = abs(at[0] - x), abs(at[1] - y)
    return cost + (STRAIGHT * across + down if across > down else STRAIGHT * down + across)


def _direct(
    open_to: dict[Cell, Entry], blocked: set[Cell], start: Cell, goal: Cell
) -> tuple[Cell, ...]:
    """Diagonally and then straight, if nothing hinders that. A search would find the same way."""
    (x, y), path = start, []
    while (x, y) != goal:
        step = (x + (goal[0] > x) - (goal[0] < x), y + (goal[1] > y) - (goal[1] < y))
        if open_to.get(step) != _UNHINDERED:
            return ()
        for cell in (step, (x, step[1]), (step[0], y)):
            if cell in blocked or cell not in open_to:
                return ()
        path.append(step)
        x, y = step
    return tuple(path)


def shortest(one: Cell, other: Cell) -> int:
    across, down = abs(one[0] - other[0]), abs(one[1] - other[1])
    return STRAIGHT * across + down if across > down else STRAIGHT * down + across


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


@lru_cache(maxsize=256)
def inches(halves: int) -> str:
    return f"{halves // 2}{'.5' if halves % 2 else ''}″"
