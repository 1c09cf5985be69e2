"""What can happen. Each event carries its results, so applying it needs no rule."""

from warlog_engine.damn.profiles import Condition, Facing, Profile
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Data, Event


class Recruit(Data, frozen=True):
    id: str
    health: int
    profile: Profile


class Mustered(Event, frozen=True, tag="mustered"):
    seat: int
    army: str
    units: list[Recruit]


class Deployed(Event, frozen=True, tag="deployed"):
    unit: str
    to: Cell
    facing: Facing


class LeftBehind(Event, frozen=True, tag="left_behind"):
    unit: str


class Band(Data, frozen=True):
    notoriety: int
    units: list[str]


class RoundBegan(Event, frozen=True, tag="round_began"):
    round: int
    bands: list[Band]


class BandBegan(Event, frozen=True, tag="band_began"):
    notoriety: int
    order: list[int]
    """The sides, in the order they take turns."""


class Activated(Event, frozen=True, tag="activated"):
    unit: str
    reach: int
    """In half inches, like every distance moved."""


class Moved(Event, frozen=True, tag="moved"):
    unit: str
    to: Cell
    facing: Facing
    cost: int


class Attacked(Event, frozen=True, tag="attacked"):
    unit: str
    facing: Facing
    target: str | None = None
    at: Cell | None = None


class Damaged(Event, frozen=True, tag="damaged"):
    unit: str
    amount: int
    health: int
    """What is left. At 0 the unit is slain."""
    rule: str


class ConditionSet(Event, frozen=True, tag="condition"):
    unit: str
    condition: Condition
    turns: int
    """What is left. At 0 the condition is over."""
    rule: str


class TurnEnded(Event, frozen=True, tag="turn_ended"):
    unit: str


class TurnPassed(Event, frozen=True, tag="turn_passed"):
    side: int


class ObjectiveHeld(Event, frozen=True, tag="objective_held"):
    rounds: int
    side: int | None = None


class Decided(Event, frozen=True, tag="decided"):
    reason: str
    winner: int | None = None


EVENTS = (
    Mustered,
    Deployed,
    LeftBehind,
    RoundBegan,
    BandBegan,
    Activated,
    Moved,
    Attacked,
    Damaged,
    ConditionSet,
    TurnEnded,
    TurnPassed,
    ObjectiveHeld,
    Decided,
)
