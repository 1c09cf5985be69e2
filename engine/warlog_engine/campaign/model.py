"""A campaign's commands, events and state."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta, field

from warlog_engine.campaign.view import Entry, Match, Settings
from warlog_engine.decider.deliveries import ReportDispute, ReportLost, ReportOutcome
from warlog_engine.hosting import state as hosting
from warlog_engine.hosting.commands import Claim, GiveEntropy, HostCommand, Reissue, SignUp
from warlog_engine.hosting.roles import Role
from warlog_engine.hosting.state import Claimed, Reissued
from warlog_engine.hosting.view import Entrant
from warlog_engine.terms import Dispute, Terms
from warlog_engine.text.marks import label
from warlog_engine.vocabulary import Command, Data, Event, Json, TypedName

MAX_ENTRANTS = 16
MAX_SHEETS = 3000
CHALLENGE_COUNTS_AS = 10
"""Against a link's quota, so that no one entrant can open battles without end."""

NewName = Annotated[str, label(only_if=("field", "name"))]
Ids = Annotated[tuple[int, ...], Meta(max_length=200)]


class Setup(Data, frozen=True):
    log: str
    settings: Settings
    terms: Terms
    book: Json
    """All that the game needs of its catalogue."""
    chats: int
    chat_length: int


class Sheet(Data, frozen=True, kw_only=True, tag_field="kind"):
    """A game has a subclass for each kind."""

    name: str
    id: int = 0
    owner: int = 0

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Move(HostCommand, frozen=True, kw_only=True):
    """An entrant's. The organiser may make it for them."""

    senders: ClassVar[tuple[Role, ...]] = ("organiser", "entrant")
    entrant: int | None = None


class Enter(HostCommand, frozen=True, tag="enter"):
    is_routine = True
    name: TypedName


class Challenge(Move, frozen=True, tag="challenge"):
    ground: str
    against: int | None = None
    sheets: Ids = ()


class Accept(Move, frozen=True, tag="accept"):
    match: int
    sheets: Ids = ()


class Decline(Move, frozen=True, tag="decline"):
    """From the challenger, it takes the challenge back."""

    match: int


class Cancel(HostCommand, frozen=True, tag="cancel"):
    match: int


class Correct(HostCommand, frozen=True, tag="correct"):
    sheet: int
    field: str
    value: int | bool | NewName | Annotated[list[str], Meta(max_length=100)] | dict[str, int]


class Finish(HostCommand, frozen=True, tag="finish"):
    ending: ClassVar[bool] = True
    winner: int | None = None


COMMANDS: tuple[type[Command], ...] = (
    *(GiveEntropy, SignUp, Claim, Enter, Reissue, Challenge, Accept, Decline),
    *(Cancel, Correct, Finish, ReportDispute, ReportLost, ReportOutcome),
)


class Caused(Event, frozen=True, tag="caused"):
    """The cause of the changes that follow it."""

    record: int
    by: str = ""
    reason: str = ""
    battle: str = ""
    battle_record: int = 0
    is_by_hand: bool = False


class Entered(Event, frozen=True, tag="entered"):
    entrant: int
    name: str


class Enrolled(Event, frozen=True, tag="enrolled"):
    sheet: Json
    text: str


class Changed(Event, frozen=True, tag="changed"):
    sheet: int
    values: Json
    text: str = ""
    """With none it is bookkeeping, and left out of the history."""


class Noted(Event, frozen=True, tag="noted"):
    """Written out from the catalogue, once for all the sheets that name it."""

    key: str
    value: Json


class Challenged(Event, frozen=True, tag="challenged"):
    match: int
    ground: str
    name: str
    players: tuple[int, ...]
    party: tuple[int, ...]
    stakes: tuple[int, ...] = ()
    """Other sheets that can be in no second battle meanwhile."""
    is_ally: bool = False


class Opened(Event, frozen=True, tag="opened"):
    match: int
    battle: str
    parties: tuple[tuple[int, ...], ...]
    setup: Json


class Disputed(Event, frozen=True, tag="disputed"):
    match: int
    dispute: Dispute


class CalledOff(Event, frozen=True, tag="called_off"):
    match: int
    why: str
    is_lost: bool = False


class Sealed(Event, frozen=True, tag="sealed"):
    match: int
    hash: str
    result: str


class Won(Event, frozen=True, tag="won"):
    reason: str
    text: str
    winner: int | None = None


class Ended(Event, frozen=True, tag="ended"):
    pass


EVENTS = (
    *(Caused, Entered, Claimed, Reissued, Enrolled, Changed, Noted),
    *(Challenged, Opened, Disputed, CalledOff, Sealed, Won, Ended),
)


class Fixture(hosting.Fixture, kw_only=True):
    digest: str
    """Of its setup."""
    stamp: str
    setup: Json | None
    """Until the battle is sealed or lost."""
    is_lost: bool = False
    changes: list[tuple[Sheet, Sheet]] = field(default_factory=list)
    """What opening it did to the sheets, as each was before and after, so that it can be undone."""


class Campaign(hosting.HostState[Entrant, Match, Fixture], kw_only=True):
    setup: Setup
    book: Any
    kinds: Mapping[str, type[Sheet]]
    sheets: dict[int, Sheet]
    notes: dict[str, Json] = field(default_factory=dict)
    grounds: dict[int, str] = field(default_factory=dict)
    """By match, the id."""
    engaged: dict[int, int] = field(default_factory=dict)
    """By sheet, the match."""
    history: list[Entry] = field(default_factory=list)
    cause: Caused = Caused(0)
    won: Won | None = None
    opening: int = 0
    """The match that the current cause has opened, if any."""
    sheets_before: dict[int, Sheet] = field(default_factory=dict)
    engaged_before: dict[int, int] = field(default_factory=dict)
    """Both as they were before the latest record, so that its patch holds only what differs."""

    @property
    def takes_sign_ups(self) -> bool:
        return not self.is_closed

    def past(self, round: int | None, sheets: frozenset[int] | None) -> dict[int, Entry]:
        numbered = enumerate(self.history, 1)
        return {number: one for number, one in numbered if sheets is None or one.sheet in sheets}

    def seated_in(self, entrant: int) -> list[int]:
        return [match for match in self.unsealed if entrant in self.matches[match].players]
