"""The table's setup, commands, events and state."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, field

from warlog_engine.view import Summary
from warlog_engine.vocabulary import Command, Data, Event, Json

MAX_TITLE = 80
MAX_CHAT = 500
CHAT_QUOTA = 500
MAX_ENTROPY_BYTES = 32


class SeatPlan(Data, frozen=True):
    side: Annotated[int, Meta(ge=0, le=3)]
    bot: str = ""


class Request(Data, frozen=True):
    title: str = ""
    bots: list[str | None] = field(default_factory=list)
    """By seat: the house bot that takes it, if any."""
    options: Json = field(default_factory=dict)
    chats: int = CHAT_QUOTA
    chat_length: int = MAX_CHAT


class Setup(Data, frozen=True):
    title: str
    seats: list[SeatPlan]
    game: Json
    chats: int = CHAT_QUOTA
    """How many chat messages each seat may send."""
    chat_length: int = MAX_CHAT


class Sit(Command, frozen=True, tag="sit"):
    prompted: ClassVar[bool] = False
    guest: Annotated[str, Meta(min_length=1, max_length=64)]
    name: str


class GiveEntropy(Command, frozen=True, tag="entropy"):
    value: str


class Chat(Command, frozen=True, tag="chat"):
    prompted: ClassVar[bool] = False
    text: str


class Concede(Command, frozen=True, tag="concede"):
    prompted: ClassVar[bool] = False
    ending: ClassVar[bool] = True


class Abandon(Command, frozen=True, tag="abandon"):
    """The server's own, once nobody has answered a prompt for its set time."""

    prompted: ClassVar[bool] = False
    ending: ClassVar[bool] = True
    seconds: Annotated[int, Meta(ge=0)]


class Seated(Event, frozen=True, tag="seated"):
    seat: int
    guest: str
    name: str


class Said(Event, frozen=True, tag="said"):
    seat: int
    text: str


class Conceded(Event, frozen=True, tag="conceded"):
    seat: int


class Lapsed(Event, frozen=True, tag="lapsed"):
    seconds: Annotated[int, Meta(ge=0)]
    seats: list[int]
    """Those that owed a decision."""


class Ended(Event, frozen=True, tag="ended"):
    reason: str
    winner: int | None = None


COMMANDS = (Sit, GiveEntropy, Chat, Concede, Abandon)
EVENTS = (Seated, Said, Conceded, Lapsed, Ended)


class TableState(Struct):
    summary: Summary
    entropy: list[str | None]
    chats: list[int]
    chat_quota: int
    chat_length: int
    game: Any
