"""A table for a battle of any size and up to four sides: an island, the same in each quarter."""

from functools import cache
from hashlib import sha256

from warlog_engine.damn.model.profiles import Map, size_for

TABLES = {
    "solo": (36, 24),
    "squad": (36, 24),
    "gang": (60, 36),
    "army": (84, 48),
    "nation": (108, 60),
    "empire": (120, 72),
}
NAMES = {"island": "The Island", "open-field": "Open Field"}
_BLOCK = 6
_COAST = "==~"
_PATCHES = "*+:^,*%.+!,#"


@cache
def island(budget: int, sides: int) -> Map:
    width, height = TABLES[size_for(budget)]
    quarter = [
        [_ground(x, y, width, height) for x in range(width // 2)] for y in range(height // 2)
    ]
    north = ["".join(row + row[::-1]) for row in quarter]
    if sides == 2:
        deep = height // 4 + 1
        zones = [(0, 0, width, deep), (0, height - deep, width, deep)]
    else:
        wide, deep = width * 2 // 5, height * 2 // 5
        corners = [(0, 0), (width - wide, height - deep), (width - wide, 0), (0, height - deep)]
        zones = [(x, y, wide, deep) for x, y in corners[:sides]]
    half = width // 20 + 1
    objective = (width // 2 - half, height // 2 - half, 2 * half, 2 * half)
    return Map(NAMES["island"], tuple(north + north[::-1]), tuple(zones), objective)


def open_field(budget: int, sides: int) -> Map:
    """The same table, bare, for the players or a referee to fill."""
    table = island(budget, sides)
    rows = tuple("." * len(row) for row in table.rows)
    return Map(NAMES["open-field"], rows, table.zones, table.objective)


def _ground(x: int, y: int, width: int, height: int) -> str:
    if min(x, y) < len(_COAST):
        return _COAST[min(x, y)]
    # An inlet from each flank brings ships within reach of the middle.
    if y == height // 2 - 1 and x < width * 2 // 5:
        return "~"
    if (x - width // 4) in (0, 1) and y == height // 4 + 1:
        return "$"
    column, row = x // _BLOCK, y // _BLOCK
    shape = sha256(f"{column},{row}".encode()).digest()
    left, top = 1 + shape[0] % 2, 1 + shape[1] % 2
    ground = _PATCHES[(column + 5 * row) % len(_PATCHES)]
    tall = 1 if ground == "#" else 2 + shape[2] % 2
    is_inside = left <= x % _BLOCK < left + 3 and top <= y % _BLOCK < top + tall
    is_central = x >= width * 2 // 5 and y >= height * 2 // 5
    return ground if is_inside and not is_central else "."
