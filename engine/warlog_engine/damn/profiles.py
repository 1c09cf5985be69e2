"""Units, armies, maps and battle options, written out in full as the log holds them."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.squares import Rect
from warlog_engine.vocabulary import Data

MAX_UNITS = 500
"""In one army."""

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Stat = Annotated[int, Meta(ge=0, le=30)]
Span = Annotated[int, Meta(ge=1, le=12)]
Facing = Literal["north", "east", "south", "west"]
Domain = Literal["land", "sea", "air"]
Condition = Literal["poisoned", "burning", "stunned"]
Pace = Literal["3in", "6in", "1in", "rolled"]
Budget = Annotated[int, Meta(ge=1, le=3000)]
Rounds = Annotated[int, Meta(ge=1, le=100)]


class Inflict(Data, frozen=True, tag="inflict", tag_field="effect"):
    """A unit that this one wounds gains a condition."""

    condition: Condition
    turns: Span


class Bonus(Data, frozen=True, tag="bonus", tag_field="effect"):
    """A stat is higher while the unit stands in a terrain."""

    stat: Literal["damage", "armor", "notoriety"]
    amount: Annotated[int, Meta(ge=-30, le=30)]
    terrain: str


class Ability(Data, frozen=True):
    id: Name
    name: Name
    text: str
    cost: Stat
    effects: Annotated[tuple[Inflict | Bonus, ...], Meta(max_length=8)]


class Profile(Data, frozen=True):
    id: Name
    name: Name
    damage: Stat
    armor: Stat
    movement: Stat
    notoriety: Annotated[int, Meta(ge=1, le=30)]
    cost: Budget
    size: tuple[Span, Span] = (1, 1)
    """Width and depth, when facing north or south."""
    range: Annotated[int, Meta(ge=0, le=200)] = 0
    """In inches; 0 is melee."""
    area: Annotated[int, Meta(ge=0, le=12)] = 0
    """The side of the square that its attack covers; 0 is a single target."""
    domain: Domain = "land"
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=4)] = ()

    def footprint(self, facing: Facing) -> tuple[int, int]:
        width, depth = self.size
        return (width, depth) if facing in ("north", "south") else (depth, width)


class Army(Data, frozen=True):
    name: Name
    units: Annotated[tuple[Profile, ...], Meta(min_length=1, max_length=MAX_UNITS)]

    @property
    def cost(self) -> int:
        return sum(unit.cost for unit in self.units)


class Map(Data, frozen=True):
    name: Name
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


class Setup(Data, frozen=True):
    map: Map
    budget: Budget
    rounds: Rounds
    movement: Pace
    armies: tuple[Army | None, ...]
    """By seat. A seat without one picks a squad when play starts."""
