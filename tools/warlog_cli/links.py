"""Going to a tournament or campaign by its link, for the length of one command."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Generic, Literal, TypeVar

import typer

from warlog_cli import console
from warlog_cli.console import BadInput

if TYPE_CHECKING:
    from warlog_client import Campaign, Client, Tournament

T = TypeVar("T")
H = TypeVar("H", "Tournament", "Campaign")

Link = Annotated[
    str, typer.Argument(metavar="LINK", help="Your link to it. A bare id only looks on.")
]
Reason = Annotated[str, typer.Option(help="Why. It goes in the log.")]
Entrant = Annotated[str, typer.Argument(metavar="ENTRANT", help="A name or a number.")]
Other = Annotated[
    str | None, typer.Argument(metavar="ENTRANT", help="For the organiser: a name or a number.")
]


def address(link: str, server: str) -> str:
    from warlog_client import Invitation

    return Invitation.parse(link).server or server


def dial(
    url: str, password: str | None, name: str | None = None
) -> AbstractAsyncContextManager["Client"]:
    """With no name, as nobody."""
    from warlog_client.terminal.profiles import connect_as

    return connect_as(url, name, password=password)


@dataclass(frozen=True)
class Visits(Generic[H]):
    kind: Literal["tournament", "campaign"]
    enter: Callable[["Client", str], Awaitable[H]]

    def __call__(
        self,
        link: str,
        server: str,
        password: str | None,
        act: Callable[[H], Awaitable[T]],
        name: str | None = None,
    ) -> T:
        async def run() -> T:
            async with dial(address(link, server), password, name) as client:
                return await act(await self.enter(client, link))

        if not link.strip():
            raise BadInput(f"The link is empty. `warlog {self.kind} create` prints it.")
        return console.run_online(run())


def tell(host: "Tournament | Campaign", record: int) -> None:
    console.say(line for one in host.history if one.number == record for line in one.lines)


def number_of(host: "Tournament | Campaign", entrant: str | None) -> int | None:
    from warlog_client import lookup

    return None if entrant is None else lookup.entrant(host.view, entrant)
