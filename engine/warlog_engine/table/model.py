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


class Setup(Data, frozen=True):
    title: str
    seats: list[SeatPlan]
    game: Json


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


class Seated(Event, frozen=True, tag="seated"):
    seat: int
    guest: str
    name: str


class Said(Event, frozen=True, tag="said"):
    seat: int
    text: str


class Conceded(Event, frozen=True, tag="conceded"):
    seat: int


class Ended(Event, frozen=True, tag="ended"):
    reason: str
    winner: int | None = None


COMMANDS = (Sit, GiveEntropy, Chat, Concede)
EVENTS = (Seated, Said, Conceded, Ended)


class TableState(Struct):
    summary: Summary
    entropy: list[str | None]
    chats: list[int]
    game: Any
