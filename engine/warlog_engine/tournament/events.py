"""What happens in a tournament."""

from warlog_engine.contract import Listed
from warlog_engine.decider.deliveries import ReportEnd
from warlog_engine.terms import Clocks, Dispute, Ruling
from warlog_engine.tournament.roster.reader import Person
from warlog_engine.tournament.settings import Format
from warlog_engine.tournament.view import Leave, Miss, Overall, Presence, Result
from warlog_engine.vocabulary import Event, tagged


class Acted(Event, frozen=True, tag="acted"):
    """The events after it in this record are an official's doing."""

    seat: int
    reason: str


class Entered(Event, frozen=True, tag="entered"):
    entrant: int
    person: Person
    status: Presence


class Amended(Event, frozen=True, tag="amended"):
    entrant: int
    name: str
    club: str
    seed: int | None


class StatusSet(Event, frozen=True, tag="status"):
    entrant: int
    status: Presence


class Reinstated(Event, frozen=True, tag="reinstated"):
    """A disqualification is lifted."""

    entrant: int


class SitOutSet(Event, frozen=True, tag="sit_out"):
    entrant: int
    leave: Leave


class SitOutCancelled(Event, frozen=True, tag="sit_out_cancelled"):
    entrant: int
    round: int


class ListHeld(Event, frozen=True, tag="list_held"):
    """Private until the tournament ends, though each battle shows the lists in it."""

    entrant: int
    list: Listed


class ListAccepted(Event, frozen=True, tag="list_accepted"):
    entrant: int


class ListLocked(Event, frozen=True, tag="list_locked"):
    entrant: int
    name: str


class StartSet(Event, frozen=True, tag="start_set"):
    at: int | None = None
    minutes: int = 0
    """How far ahead that is, which reads the same in every time zone."""
    is_put_off: bool = False
    """By the server, which could not start it on time."""


class StartMissed(Event, frozen=True, tag="start_missed"):
    why: Miss


class Started(Event, frozen=True, tag="started"):
    """At the set time. The first round begins as soon as it is paired."""


class Planned(Event, frozen=True, tag="planned"):
    rounds: int
    is_by_hand: bool = False


class Seeded(Event, frozen=True, tag="seeded"):
    order: tuple[int, ...]


class RoundDrawn(Event, frozen=True, tag="round_drawn"):
    round: int
    format: Format
    field: tuple[int | None, ...]
    step: int = 0


class Paired(Event, frozen=True, tag="paired"):
    match: int
    table: int
    first: int
    second: int | None = None
    is_by_hand: bool = False
    follows: int | None = None
    is_replay: bool = False


class Voided(Event, frozen=True, tag="voided"):
    match: int


class Drafted(Event, frozen=True, tag="drafted"):
    round: int


class Undrawn(Event, frozen=True, tag="undrawn"):
    round: int
    is_outdated: bool = False
    """What it was drawn from has changed."""


class RoundBegan(Event, frozen=True, tag="round_began"):
    round: int


class Opened(Event, frozen=True, tag="opened"):
    match: int
    battle: str
    limit: int = 0
    """Its seconds, if it does not have the round's whole limit."""


class Arrived(Event, frozen=True, tag="arrived"):
    match: int
    entrant: int


class Sealed(Event, frozen=True, tag="sealed"):
    report: ReportEnd


class Lost(Event, frozen=True, tag="lost"):
    match: int


class Decided(Event, frozen=True, tag="decided"):
    match: int
    result: Result
    games: tuple[int, int] | None = None
    """It is entered for a whole best-of-three."""


class Settled(Event, frozen=True, tag="settled"):
    """A best-of-three is decided, and this match is its last game."""

    match: int
    overall: Overall


class Adjusted(Event, frozen=True, tag="adjusted"):
    entrant: int
    points: float


class PauseSet(Event, frozen=True, tag="pause"):
    on: bool


class TimeGiven(Event, frozen=True, tag="time_given"):
    seconds: int
    match: int | None = None


class TimerSet(Event, frozen=True, tag="timer"):
    timer: Clocks | None = None


class TimeCalled(Event, frozen=True, tag="time_called"):
    pass


class Disputed(Event, frozen=True, tag="disputed"):
    case: int
    match: int
    dispute: Dispute


class Judged(Event, frozen=True, tag="judged"):
    case: int
    ruling: Ruling


class Closing(Event, frozen=True, tag="closing"):
    """An automatic tournament's time for disputes starts, or with no timer is called off."""

    timer: Clocks | None = None


class Closed(Event, frozen=True, tag="closed"):
    """The standings are final. The log ends once every battle is sealed."""


class Ended(Event, frozen=True, tag="ended"):
    reason: str
    winner: int | None = None
    is_vacant: bool = False
    """Nobody is ranked first."""


EVENTS = tagged(globals(), Event)
