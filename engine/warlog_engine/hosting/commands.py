"""The commands about entrants, their links and their battles, and who may send each."""

from typing import Annotated, ClassVar

from msgspec import Meta

from warlog_engine.hosting.roles import Link, Role
from warlog_engine.text.marks import typed
from warlog_engine.text.strings import MAX_NAME
from warlog_engine.vocabulary import Command, Reason, TypedName

Club = Annotated[str, typed("club", MAX_NAME)]


class HostCommand(Command, frozen=True, kw_only=True):
    prompted: ClassVar[bool] = False
    senders: ClassVar[tuple[Role, ...]] = ("organiser",)
    is_routine: ClassVar[bool] = False
    """An official need give no reason for it."""
    reason: Reason = ""


class GiveEntropy(HostCommand, frozen=True, tag="entropy"):
    senders = ("organiser", "entrant")
    is_routine = True
    value: str


class SignUp(HostCommand, frozen=True, tag="sign_up"):
    senders = ("server",)
    name: TypedName
    club: Club
    guest: str


class Claim(HostCommand, frozen=True, tag="claim"):
    """An entrant's seat moves to the guest who has opened their link."""

    senders = ("server",)
    entrant: int
    guest: str


class Reissue(HostCommand, frozen=True, tag="reissue"):
    link: Link


class RaiseDispute(HostCommand, frozen=True, tag="dispute"):
    """About a battle that is sealed. One that is running takes the dispute itself."""

    senders = ("entrant",)
    match: int
    record: Annotated[int, Meta(ge=0)] | None = None
    roll: Annotated[int, Meta(ge=1)] | None = None


def senders_of(kind: type[Command]) -> tuple[Role, ...]:
    return kind.senders if issubclass(kind, HostCommand) else ("server",)
