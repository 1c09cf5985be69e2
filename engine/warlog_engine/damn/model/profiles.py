"""Units, armies, maps and battle options, written out in full as the log holds them."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from warlog_engine.damn.model.abilities import Ability
from warlog_engine.grids.squares import Facing, Rect
from warlog_engine.text.marks import label
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Data

MAX_UNITS = 1000
"""In a battle, shared evenly among its seats."""
MAX_LINES = 150
MAX_SEATS = 8
SHOTS = 6
STATS = ("damage", "armor", "movement", "notoriety")
SUPPLY_ROUNDS = 6
SIZES = {"solo": 8, "squad": 80, "gang": 350, "army": 1000, "nation": 2000, "empire": 3000}

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Label = Annotated[Name, label()]
Rating = Annotated[int, Meta(ge=0, le=30)]
Span = Annotated[int, Meta(ge=1, le=12)]
Domain = Literal["land", "sea", "air", "amphibious"]
Pace = Literal["3in", "6in", "1in", "rolled"]
Budget = Annotated[int, Meta(ge=1, le=3000)]
Rounds = Annotated[int, Meta(ge=1, le=100)]
Difficulty = Annotated[int, Meta(ge=3, le=6)]
Rule = Literal[
    "notoriety",
    "criticals",
    "overkill",
    "flanking",
    "suppression",
    "commands",
    "morale",
    "cohesion",
    "traits",
    "ammo",
    "supplies",
    "crews",
    "hazards",
    "events",
    "secrets",
    "tokens",
]
RULES: tuple[Rule, ...] = get_args(Rule)


class Profile(Data, frozen=True):
    id: Name
    name: Label
    damage: Rating
    armor: Rating
    movement: Rating
    notoriety: Annotated[int, Meta(ge=1, le=30)]
    cost: Annotated[int, Meta(ge=0, le=3000)]
    size: tuple[Span, Span] = (1, 1)
    """Width and depth, when facing north or south."""
    range: Annotated[int, Meta(ge=0, le=60)] = 0
    """In inches; 0 is melee."""
    area: Annotated[int, Meta(ge=0, le=12)] = 0
    """The side of the square that its attack covers; 0 is a single target."""
    domain: Domain = "land"
    land_movement: Rating | None = None
    """Its M on dry ground, if it is at home in the air or the water."""
    tags: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    health: Annotated[int, Meta(ge=0, le=60)] = 0
    """If it is not twice its Notoriety."""

    @property
    def is_inert(self) -> bool:
        return "inert" in self.tags

    @property
    def is_structure(self) -> bool:
        return "structure" in self.tags

    def footprint(self, facing: Facing) -> tuple[int, int]:
        width, depth = self.size
        return (width, depth) if facing in ("north", "south") else (depth, width)


class Theme(Data, frozen=True):
    name: Name
    damage: int = 0
    armor: int = 0
    movement: int = 0
    notoriety: int = 0
    tag: str = ""
    clashes: tuple[str, ...] = ()


class Line(Data, frozen=True):
    profile: Profile
    count: Annotated[int, Meta(ge=1, le=MAX_UNITS)] = 1
    at: tuple[Cell, ...] = ()
    """In a scenario: where each stands, if it is not deployed."""
    aboard: bool = False
    """In a scenario: they are shared among the carriers of the line before."""
    player: Annotated[int, Meta(ge=0, le=4)] = 0
    """In a scenario: which of a side's players commands them, from 1."""


class Army(Data, frozen=True):
    name: Label
    lines: Annotated[tuple[Line, ...], Meta(min_length=1, max_length=MAX_LINES)]
    abilities: dict[str, Ability] = field(default_factory=dict)
    summons: dict[str, Profile] = field(default_factory=dict)
    themes: Annotated[tuple[Theme, ...], Meta(max_length=2)] = ()
    rolled_themes: Annotated[int, Meta(ge=0, le=2)] = 0
    theme_table: tuple[Theme, ...] = ()
    """What a rolled theme is looked up in."""
    bond: Annotated[int, Meta(ge=0, le=10)] = 0
    """In a campaign: cohesion that it has earned."""
    cohesion_lost: Annotated[int, Meta(ge=0, le=999)] = 0
    faction: str = ""

    @property
    def cost(self) -> int:
        return sum(line.profile.cost * line.count for line in self.lines)

    @property
    def count(self) -> int:
        return sum(line.count for line in self.lines)


class Map(Data, frozen=True):
    name: Label
    rows: Annotated[
        tuple[Annotated[str, Meta(min_length=1, max_length=120)], ...],
        Meta(min_length=1, max_length=72),
    ]
    zones: Annotated[tuple[Rect, ...], Meta(max_length=4)]
    """Where each side deploys."""
    objective: Rect | None = None

    @property
    def bounds(self) -> Rect:
        return (0, 0, len(self.rows[0]), len(self.rows))

    @property
    def middle(self) -> Rect:
        return self.objective or (len(self.rows[0]) // 2, len(self.rows) // 2, 1, 1)


def size_for(cost: int) -> str:
    """The smallest size that allows it, or else the largest."""
    return next((size for size, budget in SIZES.items() if cost <= budget), "empire")
