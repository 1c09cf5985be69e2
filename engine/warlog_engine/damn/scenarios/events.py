"""What can happen to a scenario's own parts."""

from typing import Literal

from msgspec import field

from warlog_engine.view import Cell
from warlog_engine.vocabulary import Event


class StageSet(Event, frozen=True, tag="stage_set"):
    placers: list[int] = field(default_factory=list)
    traps: list[tuple[int, str]] = field(default_factory=list)
    """Those that players are to lay: the seat, and the kind."""


class PlacingDone(Event, frozen=True, tag="placing_done"):
    seat: int
    what: Literal["terrain", "beast", "nothing"]


class RuleUsed(Event, frozen=True, tag="rule_used"):
    rule: str
    side: int
    zone: str = ""
    is_order: bool = False
    story: str = ""


class Told(Event, frozen=True, tag="told"):
    rule: str
    text: str


class Counted(Event, frozen=True, tag="counted"):
    counter: str
    side: int
    change: int
    value: int
    rule: str


class ZoneOwned(Event, frozen=True, tag="zone_owned"):
    zone: str
    side: int


class ZoneClosed(Event, frozen=True, tag="zone_closed"):
    zone: str
    until: int | None = None
    """The last round for which it is closed. None opens it."""


class ItemMoved(Event, frozen=True, tag="item_moved"):
    item: str
    unit: str
    how: Literal["taken", "dropped"]
    cell: Cell


class ItemDestroyed(Event, frozen=True, tag="item_destroyed"):
    item: str
    carrier: str | None = None


class TrapLaid(Event, frozen=True, tag="trap_laid"):
    kind: str
    seat: int | None = None
    """If it is one that this seat had to lay."""


class TrapHidden(Event, frozen=True, tag="trap_hidden"):
    """Private: where a trap is."""

    id: str
    kind: str
    cell: Cell


class TrapFound(Event, frozen=True, tag="trap_found"):
    id: str
    kind: str
    cell: Cell
    by: str | None = None
    """The unit that springs it. With none it is made safe."""


class SecretDealt(Event, frozen=True, tag="secret_dealt"):
    """Private."""

    side: int
    rule: str


class SecretShown(Event, frozen=True, tag="secret_shown"):
    side: int
    rule: str
    is_met: bool


class PactOffered(Event, frozen=True, tag="pact_offered"):
    side: int
    to: int


class PactMade(Event, frozen=True, tag="pact_made"):
    sides: tuple[int, int]
    until: int


class PactEnded(Event, frozen=True, tag="pact_ended"):
    sides: tuple[int, int]
    why: Literal["lapsed", "dissolved", "betrayed"]
    """In a betrayal, the traitor is the first of the two."""


class Overrun(Event, frozen=True, tag="overrun"):
    """The scenario's rules have done all that one command allows, and the rest is left out."""


EVENTS = tuple(
    kind
    for kind in list(globals().values())
    if isinstance(kind, type) and issubclass(kind, Event) and kind is not Event
)
