"""What the tournament's commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli.hosting import Commands
from warlog_cli.links import Visits, tell

if TYPE_CHECKING:
    from warlog_client import Tournament

Round = Annotated[int | None, typer.Option("--round", help="[default: the latest]")]

visit: Visits["Tournament"] = Visits("tournament", lambda client, link: client.enter(link))
shared = Commands(visit)


def send(
    link: str,
    server: str,
    password: str | None,
    type: str,
    fields: Callable[["Tournament"], dict[str, object]],
) -> None:
    """Have one command logged, and print its record's story."""

    async def act(tournament: "Tournament") -> None:
        record = await tournament.send(type, **fields(tournament))
        # A Swiss round that it has drawn again is paired in the record after.
        for number in range(record, tournament.number + 1):
            tell(tournament, number)

    visit(link, server, password, act)
