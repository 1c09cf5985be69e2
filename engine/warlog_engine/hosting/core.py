"""What tournaments and campaigns share: an organiser, entrants with links, and battles to open."""

from collections.abc import Mapping
from hashlib import sha256
from typing import ClassVar, Literal, Protocol

from msgspec import json

from warlog_engine.decider.deliveries import ReportLost, SendCommand
from warlog_engine.table.model import CHAT_QUOTA, MAX_CHAT
from warlog_engine.terms import MAX_REASON
from warlog_engine.text.strings import text_fault
from warlog_engine.view import Summary
from warlog_engine.vocabulary import SERVER, Command, Data, Json, Refused, Vocabulary

ORGANISER, REFEREE = 0, 1000
"""Seats. An entrant's is their number."""

Role = Literal["organiser", "referee", "entrant", "server"]
Link = int | Literal["referee", "sign_up"]

_ROLES: dict[int, Role] = {ORGANISER: "organiser", REFEREE: "referee", SERVER: "server"}


class Request(Data, frozen=True):
    log: str
    settings: Json
    chats: int = CHAT_QUOTA
    chat_length: int = MAX_CHAT


class Person(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def guest(self) -> str: ...


class Host(Protocol):
    """As much of the state as a server reads."""

    @property
    def summary(self) -> Summary: ...
    @property
    def entrants(self) -> Mapping[int, Person]: ...
    @property
    def reissues(self) -> Mapping[Link, int]: ...
    @property
    def is_closed(self) -> bool: ...
    @property
    def takes_sign_ups(self) -> bool: ...

    def battles_of(self, entrant: int) -> list[str]:
        """Those that the entrant may now have a seat in."""

    def past(self, round: int | None, sheets: frozenset[int] | None) -> Mapping[int, object]:
        """The part of the view that only grows, in order: of one round, or of some sheets."""


class Act(Command, frozen=True, kw_only=True):
    prompted: ClassVar[bool] = False
    senders: ClassVar[tuple[Role, ...]] = ("organiser",)
    is_routine: ClassVar[bool] = False
    """An official need give no reason for it."""
    reason: str = ""


class GiveEntropy(Act, frozen=True, tag="entropy"):
    senders = ("organiser", "entrant")
    is_routine = True
    value: str


class SignUp(Act, frozen=True, tag="sign_up"):
    senders = ("server",)
    name: str
    club: str
    guest: str


class Claim(Act, frozen=True, tag="claim"):
    senders = ("server",)
    entrant: int
    guest: str


class Reissue(Act, frozen=True, tag="reissue"):
    link: Link


def _senders(kind: type[Command]) -> tuple[Role, ...]:
    return kind.senders if issubclass(kind, Act) else ("server",)


def vocabulary(*commands: type[Command]) -> Vocabulary[Command]:
    servers_own = [kind for kind in commands if _senders(kind) == ("server",)]
    return Vocabulary("command", commands, servers_own)


def check_sender(state: Host, seat: int, command: Command) -> None:
    role = _ROLES.get(seat) or ("entrant" if seat in state.entrants else None)
    senders = _senders(type(command))
    if role not in senders:
        raise Refused("not_allowed", f"That command is for the {' or the '.join(senders)}.")


def check_reason(seat: int, command: Command) -> None:
    if not isinstance(command, Act):
        return
    if command.reason and (fault := text_fault("reason", command.reason, MAX_REASON)):
        raise Refused("bad_text", fault)
    if seat in (ORGANISER, REFEREE) and not (command.reason or command.is_routine):
        raise Refused("reason_required", "Give a `reason` for this: it goes in the log.")


def sitter(entrant: Person) -> str:
    """A seat is never free, so that nobody else can take it."""
    return entrant.guest or f"entrant-{entrant.number}"


def if_lost(host: str, match: int) -> SendCommand:
    return SendCommand(host, f"{match}/lost", ReportLost(match))


def order(host: str, match: int, battle: str, number: int, command: Command) -> SendCommand:
    # After a restore, a battle may hold another order in the place that this one takes.
    digest = sha256(json.encode(command)).hexdigest()[:8]
    return SendCommand(battle, f"order-{number}-{digest}", command, if_lost(host, match))
