"""What the tournament commands share: the link, and one visit to the server with it."""

import getpass
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from warlog_cli import console

if TYPE_CHECKING:
    from warlog_client import Campaign, Client, Tournament

T = TypeVar("T")

Link = Annotated[
    str, typer.Argument(metavar="LINK", help="Your link to it. A bare id only looks on.")
]
Reason = Annotated[str, typer.Option(help="Why. It goes in the log.")]
Name = Annotated[str | None, typer.Option(envvar="WARLOG_NAME", help="Each name is a guest.")]
Entrant = Annotated[str, typer.Argument(metavar="ENTRANT", help="A name or a number.")]
Other = Annotated[
    str | None, typer.Argument(metavar="[ENTRANT]", help="For the organiser: a name or a number.")
]
Round = Annotated[int | None, typer.Option("--round", help="[default: the latest]")]
Table = Annotated[int, typer.Argument(metavar="TABLE")]

_PATIENCE = 60


def user(name: str | None) -> str:
    return getpass.getuser() if name is None else name


def dial(
    link: str, server: str, password: str | None, name: str | None
) -> AbstractAsyncContextManager["Client"]:
    from warlog_client import Invitation, connect
    from warlog_client.terminal.profiles import connect_as

    url = Invitation.parse(link).server or server
    if name is None:
        return connect(url, password=password)
    return connect_as(url, name, _PATIENCE, password)


def visit(
    link: str,
    server: str,
    password: str | None,
    act: Callable[["Tournament"], Awaitable[T]],
    name: str | None = None,
) -> T:
    async def run() -> T:
        async with dial(link, server, password, name) as client:
            return await act(await client.enter(link))

    return console.run_online(run())


def send(
    link: str,
    server: str,
    password: str | None,
    type: str,
    fields: Callable[["Tournament"], dict[str, object]],
) -> None:
    """Have one command logged, and print its record's story."""

    async def act(tournament: "Tournament") -> None:
        tell(tournament, await tournament.send(type, **fields(tournament)))

    visit(link, server, password, act)


def tell(host: "Tournament | Campaign", record: int) -> None:
    console.say(line for one in host.history if one.number == record for line in one.lines)


def number_of(tournament: "Tournament", entrant: str | None) -> int | None:
    from warlog_client import lookup

    return None if entrant is None else lookup.entrant(tournament.view, entrant)
