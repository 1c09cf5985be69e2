"""The operator's commands that only look."""

from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console
from warlog_cli.admin import words
from warlog_cli.console import AsJson

if TYPE_CHECKING:
    from warlog_client import Operator

Limit = Annotated[int, typer.Option(min=1, max=500, help="The most to list.")]
Before = Annotated[str | None, typer.Option(metavar="ID", help="Older than this.")]
Log = Annotated[
    str, typer.Argument(metavar="LOG", help="The id or link of a battle, or of another log.")
]


async def reports(operator: "Operator", limit: Limit = 20, as_json: AsJson = False) -> None:
    """List the open reports, each with the lines around it."""
    found = await operator.reports(limit)
    lines = [line for one in found.reports for line in words.report(one, found.names)]
    console.report(found.reports, lines or ["No open reports."], as_json)
    if found.total > limit:
        console.note(f"These are the newest of {found.total}.")


async def battles(
    operator: "Operator",
    guest: Annotated[str | None, typer.Option(help="Only this guest's.")] = None,
    limit: Limit = 50,
    before: Before = None,
    as_json: AsJson = False,
) -> None:
    """List recent battles, tournaments and campaigns, with the private ones."""
    from warlog_client.terminal.words import listing

    found = await operator.battles(limit, before=before, guest=guest)
    lines = [
        listing(one, operator.now) + " (hidden)" * (one.log in found.hidden) for one in found.logs
    ]
    console.report({"logs": found.logs, "hidden": found.hidden}, lines or ["None."], as_json)


async def guests(
    operator: "Operator",
    search: Annotated[str, typer.Option(help="Part of a name, or an id.")] = "",
    sanctioned: Annotated[
        bool, typer.Option("--sanctioned", help="Only those who are muted or banned.")
    ] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List guests, with the latest first."""
    found = await operator.guests(limit, search=search, sanctioned=sanctioned)
    console.report(
        found, [line for one in found for line in words.guest(one)] or ["None."], as_json
    )


async def texts(operator: "Operator", log: Log, as_json: AsJson = False) -> None:
    """List what people typed in a log and after it, with the LOG and RECORD to redact."""
    found = await operator.texts(log)
    console.report(found, [*map(words.text, found)] or ["Nobody has typed anything."], as_json)


async def log(
    operator: "Operator", limit: Limit = 50, before: Before = None, as_json: AsJson = False
) -> None:
    """Print the operator's log, newest first."""
    found = await operator.acts(limit, before=before)
    lines = [line for one in found.acts for line in words.act(one, found.names)]
    console.report(found.acts, lines or ["No acts."], as_json)
    if len(found.acts) == limit:
        console.note(f"For older ones, add --before {found.acts[-1].id}")
