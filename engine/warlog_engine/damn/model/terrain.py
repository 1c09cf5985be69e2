"""What each kind of ground does."""

from collections.abc import Iterable, Sequence
from typing import get_args

from msgspec import Struct

from warlog_engine.damn.model.profiles import Domain
from warlog_engine.grids.squares import Rect, contains, grown, squares, within
from warlog_engine.view import Cell


class Ground(Struct, frozen=True):
    id: str
    name: str
    text: str
    colour: str
    admits: tuple[Domain, ...] = ("land", "air", "amphibious")
    """Who may stop here. Fliers may also cross what they cannot stop on."""
    extra: int = 0
    """Half inches added to each step."""
    doubles: bool = False
    water: bool = False
    dense: bool = False
    armor: int = 0
    ranged_only: bool = False
    screens: bool = False


GROUNDS = {
    ".": Ground("open", "Open ground", "It has no effect.", "#4b5a3a"),
    ":": Ground("rough", "Rough ground", "Each step costs 1″ more.", "#6b5836", extra=2),
    "~": Ground(
        "shallows",
        "Shallow water",
        "It costs a land unit 2″ more, once in a move, and puts out fire.",
        "#35708f",
        admits=("land", "sea", "air", "amphibious"),
        water=True,
    ),
    "=": Ground(
        "deep",
        "Deep water",
        "Only sea units, amphibious units and fliers can enter it.",
        "#1c3f6b",
        admits=("sea", "air", "amphibious"),
        water=True,
    ),
    "*": Ground(
        "forest",
        "Forest",
        "It gives +1 Armor against ranged attacks, and screens sight. "
        "It costs a large unit 2″ more, once in a move.",
        "#1f4a26",
        dense=True,
        armor=1,
        ranged_only=True,
        screens=True,
    ),
    "^": Ground(
        "mountain",
        "Mountain",
        "It gives +2 Armor, and blocks sight between units below it. Each step costs 1″ more.",
        "#6e6862",
        extra=2,
        armor=2,
    ),
    "+": Ground(
        "urban",
        "Urban",
        "It gives +1 Armor, and screens sight. Each step costs double.",
        "#7a5450",
        doubles=True,
        armor=1,
        screens=True,
    ),
    ",": Ground("desert", "Desert", "Some cavalry fights better here.", "#9c8750"),
    "$": Ground("depot", "Supply area", "Units on or beside it can resupply.", "#5d4a7a"),
    "!": Ground(
        "gas",
        "Toxic gas",
        "If hazards are in play, it poisons a unit that ends its turn here.",
        "#6f8a1e",
    ),
    "%": Ground(
        "ruins",
        "Ruins",
        "They give +1 Armor, and screen sight. "
        "If hazards are in play, they may collapse on a unit that ends its turn here.",
        "#5c4a48",
        armor=1,
        screens=True,
    ),
    "#": Ground("wall", "Wall", "It blocks movement and sight.", "#26262b", admits=()),
}
SYMBOLS = {ground.id: symbol for symbol, ground in GROUNDS.items()}
ADMITTING = {
    domain: frozenset(symbol for symbol, ground in GROUNDS.items() if domain in ground.admits)
    for domain in get_args(Domain)
}
OPEN, WALL = GROUNDS["."], GROUNDS["#"]


def symbols_under(rows: tuple[str, ...], rect: Rect) -> str:
    x, y, width, height = rect
    if height == 1 and 0 <= y < len(rows):
        return rows[y][x : x + width]
    return "".join([row[x : x + width] for row in rows[y : y + height]])


def changed(rows: tuple[str, ...], changes: Iterable[tuple[Cell, str]]) -> tuple[str, ...]:
    grid = [list(row) for row in rows]
    for (x, y), symbol in changes:
        grid[y][x] = symbol
    return tuple(map("".join, grid))


def bounds(rows: tuple[str, ...]) -> Rect:
    return (0, 0, len(rows[0]), len(rows))


def can_stand(rows: tuple[str, ...], rect: Rect, domain: Domain) -> bool:
    return contains(bounds(rows), rect) and ADMITTING[domain].issuperset(symbols_under(rows, rect))


def can_land(rows: tuple[str, ...], rect: Rect) -> bool:
    return can_stand(rows, rect, "land") and not set(symbols_under(rows, rect)) & set("*^")


def count_near(rows: tuple[str, ...], rect: Rect, inches: int, kinds: tuple[str, ...]) -> int:
    """Squares of these kinds under a footprint or within some inches of it."""
    return sum(
        GROUNDS[rows[row][column]].id in kinds and within(rect, (column, row, 1, 1), inches)
        for column, row in squares(grown(rect, inches, bounds(rows)))
    )


def best_cover(grounds: list[Ground], *, ranged: bool) -> Ground:
    cover = OPEN
    for ground in grounds:
        if ground.armor > cover.armor and (ranged or not ground.ranged_only):
            cover = ground
    return cover


def grounds_of(rows: tuple[str, ...], rect: Rect) -> list[Ground]:
    """The terrain a unit is in: each kind under at least half of its footprint."""
    if len(under := symbols_under(rows, rect)) == 1:
        return [GROUNDS[under]]
    return [
        GROUNDS[symbol] for symbol in dict.fromkeys(under) if 2 * under.count(symbol) >= len(under)
    ]


def is_wet(rows: tuple[str, ...], rect: Rect) -> bool:
    return any(GROUNDS[symbol].water for symbol in symbols_under(rows, rect))


def land_in(rows: tuple[str, ...], rects: Sequence[Rect]) -> list[Cell]:
    cells = dict.fromkeys(cell for rect in rects for cell in squares(rect))
    return [(x, y) for x, y in cells if "land" in GROUNDS[rows[y][x]].admits]
