"""The operator's acts. Each needs a reason, and goes in the operator's log."""

from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console, durations
from warlog_cli.admin import words
from warlog_cli.admin.reading import Log
from warlog_cli.console import AsJson, BadInput

if TYPE_CHECKING:
    from warlog_client import Operator
    from warlog_protocol.admin import Act

Reason = Annotated[str, typer.Option(help="Why. It goes in the operator's log.")]
ToldReason = Annotated[str, typer.Option(help="Why. They are told it, and it goes in the log.")]
Guest = Annotated[
    str, typer.Argument(metavar="GUEST", help="An id, or a name that is one guest's alone.")
]
Term = Annotated[
    str | None, typer.Option("--for", metavar="TIME", help="Such as 2h or 7d. [default: for good]")
]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]


def _tell(act: "Act", as_json: bool) -> None:
    console.report(act, words.act(act, {}), as_json)


def _seconds(term: str | None) -> int:
    seconds = durations.seconds(term)
    if term is not None and not seconds:
        raise BadInput("Give --for a time such as 2h, or leave it out to mean for good.")
    return seconds


async def close(
    operator: "Operator",
    report: Annotated[str, typer.Argument(metavar="REPORT", help="Its id.")],
    reason: Reason,
    as_json: AsJson = False,
) -> None:
    """Close a report."""
    _tell(await operator.close(report, reason), as_json)


async def redact(
    operator: "Operator",
    log: Log,
    record: Annotated[int, typer.Argument(metavar="RECORD", min=0, help="Its number.")],
    reason: Reason,
    as_json: AsJson = False,
) -> None:
    """Remove a record's typed text, for good."""
    _tell(await operator.redact(log, record, reason), as_json)


async def mute(
    operator: "Operator",
    guest: Guest,
    reason: ToldReason,
    term: Term = None,
    undo: Undo = False,
    as_json: AsJson = False,
) -> None:
    """Stop a guest's chat and other words. They can still play."""
    _tell(await operator.mute(guest, reason, seconds=_seconds(term), undo=undo), as_json)


async def ban(
    operator: "Operator",
    guest: Guest,
    reason: ToldReason,
    term: Term = None,
    address: Annotated[
        bool, typer.Option("--address", help="Also the address that they last came from.")
    ] = False,
    undo: Undo = False,
    as_json: AsJson = False,
) -> None:
    """Shut a guest out. They forfeit their unfinished battles."""
    act = await operator.ban(guest, reason, seconds=_seconds(term), address=address, undo=undo)
    _tell(act, as_json)


async def hide(
    operator: "Operator", log: Log, reason: Reason, undo: Undo = False, as_json: AsJson = False
) -> None:
    """Take a log out of the lobby."""
    _tell(await operator.hide(log, reason, undo=undo), as_json)


async def delete(operator: "Operator", log: Log, reason: Reason, as_json: AsJson = False) -> None:
    """Delete a log, for good."""
    _tell(await operator.delete(log, reason), as_json)


async def erase(
    operator: "Operator", guest: Guest, reason: Reason, as_json: AsJson = False
) -> None:
    """Remove a person, for good: their token, profile, name and chat."""
    _tell(await operator.erase(guest, reason), as_json)
