"""What the tournament's commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli.links import tell

if TYPE_CHECKING:
    from warlog_client import Tournament

Round = Annotated[int | None, typer.Option("--round", help="[default: the latest]")]


async def send(host: "Tournament", type: str, **fields: object) -> None:
    """Have one command logged, and print its record's story."""
    record = await host.send(type, **fields)
    # A Swiss round that it has drawn again is paired in the record after.
    for number in range(record, host.number + 1):
        tell(host, number)
