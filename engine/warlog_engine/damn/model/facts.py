"""What a view tells programs, besides its pieces and board. All of it is public."""

from msgspec import Struct

from warlog_engine.damn.model.abilities import Condition, Weapon
from warlog_engine.damn.model.profiles import Domain
from warlog_engine.grids.squares import Rect


class UnitFacts(Struct, frozen=True):
    domain: Domain
    """As it moves now: a flier that has landed is of the land."""
    area: int
    """The side of the square that its own attack covers; 0 is a single target."""
    is_inert: bool
    """A structure or a bystander: it takes no turns, and holds nothing."""
    conditions: tuple[tuple[Condition, int], ...]
    """Each with the turns that are left of it."""
    ammo: int | None = None
    carries: str | None = None
    """The id of one of the scenario's objects."""
    capacity: int = 0
    """The passengers that it has room for when empty, if it is a transport."""
    can_board: bool = False
    aboard: str | None = None
    """The id of the unit that carries it."""


class ZoneFacts(Struct, frozen=True):
    area: tuple[Rect, ...]
    owner: int | None = None


class Facts(Struct, frozen=True):
    round: int
    """0 until every army is deployed."""
    last_round: int
    destroyed: tuple[int, ...]
    """By side: the Build Points that it has destroyed."""
    counters: dict[str, tuple[int, ...]]
    """The scenario's, such as `score`, by id and then by side."""
    zones: dict[str, ZoneFacts]
    """The scenario's."""
    units: dict[str, UnitFacts]
    weapons: dict[str, Weapon]
    """By the id of the ability, as in a command's `using`."""
    rounds_held: int
    objective: Rect | None = None
    holder: int | None = None
    """The side that held the objective as the last round ended, for `rounds_held` in a row."""
