"""A postgame's setup, commands, events, state and view."""

from typing import Annotated, ClassVar

from msgspec import Struct

from warlog_engine.table.model import Chat, Said
from warlog_engine.text.marks import typed
from warlog_engine.view import Summary
from warlog_engine.vocabulary import Data, Event, TypedName, Unprompted

OFFERS_A_SEAT = 10


class Member(Data, frozen=True):
    """Whoever had a seat in the battle. Its own referee comes last, and has no side."""

    name: TypedName
    guest: str = ""
    side: int | None = None
    chats: int = 0
    """How much of the chat quota they used in the battle."""


class Setup(Data, frozen=True):
    battle: str
    members: tuple[Member, ...]
    chats: int
    chat_length: int
    no_rematch: str = ""
    """Why there can be none, if there cannot."""


class OfferRematch(Unprompted, frozen=True, tag="offer_rematch"):
    """Make the offer, or agree to the one that stands."""


class AcceptRematch(Unprompted, frozen=True, tag="accept_rematch"):
    """Agree to the offer that stands. If that has gone, it makes no new one."""


class DeclineRematch(Unprompted, frozen=True, tag="decline_rematch"):
    """From one who has agreed, it takes back their own word alone."""


class Rematch(Data, frozen=True):
    log: str
    watch_code: str | None = None


class Problem(Data, frozen=True):
    code: str
    message: Annotated[str, typed("reason")]
    """It may quote a name."""


class ReportRematch(Unprompted, frozen=True, tag="report_rematch"):
    """The server's own: the battle that it has opened, or why it could not."""

    ending: ClassVar[bool] = True
    rematch: Rematch | None = None
    problem: Problem | None = None


class Agreed(Event, frozen=True, tag="rematch_agreed"):
    seat: int


class Withdrew(Event, frozen=True, tag="rematch_withdrawn"):
    seat: int


class Declined(Event, frozen=True, tag="rematch_declined"):
    seat: int


class Opened(Event, frozen=True, tag="rematch_opened"):
    rematch: Rematch


class Failed(Event, frozen=True, tag="rematch_failed"):
    problem: Problem


COMMANDS = (Chat, OfferRematch, AcceptRematch, DeclineRematch, ReportRematch)
EVENTS = (Said, Agreed, Withdrew, Declined, Opened, Failed)


class Message(Struct, frozen=True):
    seat: int
    text: str


class PostgameState(Struct):
    setup: Setup
    summary: Summary
    chats: list[int]
    offers: list[int]
    chat: list[Message]
    agreed: tuple[int, ...] = ()
    declined_by: int | None = None
    problem: Problem | None = None
    rematch: Rematch | None = None

    @property
    def awaited(self) -> tuple[int, ...]:
        """Everyone must agree, since everyone is given a seat. House bots always do."""
        members = enumerate(self.setup.members)
        return tuple(seat for seat, one in members if one.guest and seat not in self.agreed)

    @property
    def is_agreed(self) -> bool:
        return bool(self.agreed) and not self.awaited


class PostgameView(Struct, frozen=True, tag_field="kind", tag="postgame"):
    battle: str
    members: tuple[Member, ...]
    chat: dict[str, Message]
    """Numbered from 0."""
    no_rematch: str
    agreed: tuple[int, ...]
    awaited: tuple[int, ...]
    declined_by: int | None = None
    problem: Problem | None = None
    rematch: Rematch | None = None
    outcome: None = None
    """It never ends."""
