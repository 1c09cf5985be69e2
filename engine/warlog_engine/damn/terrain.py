"""What each kind of ground does."""

from msgspec import Struct

from warlog_engine.damn.profiles import Domain, Map
from warlog_engine.squares import Rect, contains


class Ground(Struct, frozen=True):
    id: str
    name: str
    text: str
    colour: str
    admits: tuple[Domain, ...] = ("land", "air")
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
    ".": Ground("open", "Open ground", "No effect.", "#4b5a3a"),
    ":": Ground("rough", "Rough ground", "Each step costs 1″ more.", "#6b5836", extra=2),
    "~": Ground(
        "shallows",
        "Shallow water",
        "Costs a land unit 2″ once a move. Puts out fire.",
        "#35708f",
        admits=("land", "sea", "air"),
        water=True,
    ),
    "=": Ground(
        "deep",
        "Deep water",
        "Sea units and fliers only.",
        "#1c3f6b",
        admits=("sea", "air"),
        water=True,
    ),
    "*": Ground(
        "forest",
        "Forest",
        "+1 Armor against ranged attacks. Costs a large unit 2″ once a move. Screens sight.",
        "#1f4a26",
        dense=True,
        armor=1,
        ranged_only=True,
        screens=True,
    ),
    "^": Ground(
        "mountain",
        "Mountain",
        "+2 Armor. Each step costs 1″ more. Blocks sight between units below it.",
        "#6e6862",
        extra=2,
        armor=2,
    ),
    "+": Ground(
        "urban",
        "Urban",
        "+1 Armor. Each step costs double. Screens sight.",
        "#7a5450",
        doubles=True,
        armor=1,
        screens=True,
    ),
    "#": Ground("wall", "Wall", "Blocks movement and sight.", "#26262b", admits=()),
}
OPEN, MOUNTAIN, WALL = GROUNDS["."], GROUNDS["^"], GROUNDS["#"]


def symbols_under(rows: tuple[str, ...], rect: Rect) -> str:
    x, y, width, height = rect
    return "".join([row[x : x + width] for row in rows[y : y + height]])


def can_stand(table: Map, rect: Rect, domain: Domain) -> bool:
    return contains(table.bounds, rect) and all(
        domain in GROUNDS[symbol].admits for symbol in symbols_under(table.rows, rect)
    )


def grounds_of(rows: tuple[str, ...], rect: Rect) -> list[Ground]:
    """The terrain a unit is in: each kind under at least half of its footprint."""
    under = symbols_under(rows, rect)
    return [
        GROUNDS[symbol] for symbol in dict.fromkeys(under) if 2 * under.count(symbol) >= len(under)
    ]


def is_wet(rows: tuple[str, ...], rect: Rect) -> bool:
    return any(GROUNDS[symbol].water for symbol in symbols_under(rows, rect))
