"""What one log owes another. A delivery has an id, so that a repeat changes nothing."""

from base64 import b32encode
from collections.abc import Callable
from hashlib import sha256
from typing import ClassVar

from msgspec import Struct

from warlog_engine.terms import Dispute
from warlog_engine.vocabulary import Command, Json, Refusal


def log_id(origin: str) -> str:
    return b32encode(sha256(origin.encode()).digest()[:10]).decode().lower()


class SendCommand(Struct, frozen=True):
    log: str
    id: str
    command: Command
    if_lost: "SendCommand | None" = None
    """What to do instead, if that log is damaged."""


class OpenBattle(Struct, frozen=True):
    log: str
    setup: Callable[[], Json | Refusal]
    seating: tuple[Command, ...]
    """By seat, the commands that are stored with record 0."""
    if_lost: SendCommand
    id: str = "open"


class Solve(Struct, frozen=True):
    """A log's own next command, where working it out is too slow for the event loop."""

    log: str
    id: str
    solver: Callable[[bytes], bytes]
    """A module's function, so that another process can import it. It gives the command as JSON."""
    problem: bytes
    is_large: bool


class OpenRematch(Struct, frozen=True):
    """The server opens it from the battle's log, and reports back to the postgame, `log`."""

    log: str
    id: str
    battle: str


class CountResult(Struct, frozen=True):
    """This rated battle has ended. The server reads its result for the ladder."""

    log: str = ""
    id: str = "count"


Delivery = SendCommand | OpenBattle | OpenRematch | CountResult | Solve


class Report(Command, frozen=True):
    """From a battle to its tournament or campaign."""

    prompted: ClassVar[bool] = False
    ending: ClassVar[bool] = True
    match: int


class ReportArrival(Report, frozen=True, tag="report_arrival"):
    seat: int


class ReportDispute(Report, frozen=True, tag="report_dispute"):
    """Once when it is raised, and again with its ruling."""

    index: int
    dispute: Dispute


class ReportLost(Report, frozen=True, tag="report_lost"):
    """From the server, on behalf of a battle that is damaged or cannot be opened."""


class ReportEnd(Report, frozen=True, tag="report_end"):
    hash: str
    reason: str
    winner: int | None
    scores: tuple[int, int]
    is_played: bool
    """False if it ended before its dice were fixed."""


class ReportOutcome(Report, frozen=True, tag="report_outcome"):
    """To a campaign."""

    hash: str
    record: int
    text: str
    winner: int | None = None
    facts: Json | None = None
    """The game's own. None if it ended before it began."""
    stamp: str = ""
    """That of the battle's terms."""
