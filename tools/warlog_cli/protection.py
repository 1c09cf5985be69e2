"""`report`, `mute`, `block` and `blocked`: how a player protects themselves."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput, Name, Password, Server
from warlog_cli.links import address, with_client

if TYPE_CHECKING:
    from warlog_client import Client

T = TypeVar("T")

Player = Annotated[
    str,
    typer.Argument(metavar="PLAYER", help="A claimed name or a guest's id; with --in, any name."),
]
Battle = Annotated[
    str | None, typer.Option("--in", metavar="BATTLE", help="A battle in which they have a seat.")
]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]


def add_to(app: typer.Typer) -> None:
    for command in (report, mute, block, blocked):
        app.command()(command)


def _run(
    act: Callable[["Client"], Awaitable[T]],
    battle: str | None,
    name: str | None,
    server: str,
    password: str | None,
) -> T:
    return with_client(act, address(battle or "", server), password, console.user(name))


async def _guest(client: "Client", player: str, battle: str | None) -> str:
    from warlog_client.terminal.protection import guest_at

    return guest_at(await client.watch(battle, start=None), player) if battle else player


def report(
    reason: Annotated[str, typer.Option(help="What is wrong. Only the operator reads it.")],
    battle: Annotated[
        str | None, typer.Argument(metavar="[LOG]", help="The link or id of where it happened.")
    ] = None,
    record: Annotated[int | None, typer.Option(min=0, help="The record of a line.")] = None,
    player: Annotated[
        str | None, typer.Option(help="A name in that battle, or else a claimed name or an id.")
    ] = None,
    name: Name = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """Report a line or a player to the server's operator."""
    if (record is None) == (player is None) or not (battle or player):
        raise BadInput("Give a battle and --record for a line, or --player for a player.")

    async def act(client: "Client") -> None:
        guest = await _guest(client, player, battle) if player else None
        await client.report(reason, battle, record=record, player=guest)

    _run(act, battle, name, server, password)
    console.say(["Reported."])


def mute(
    player: Player,
    battle: Battle = None,
    undo: Undo = False,
    name: Name = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """Stop seeing a player's chat."""

    async def act(client: "Client") -> None:
        await (client.unblock if undo else client.mute)(await _guest(client, player, battle))

    _run(act, battle, name, server, password)
    console.say([f"{player} is {'no longer muted or blocked' if undo else 'muted'}."])


def block(
    player: Player,
    battle: Battle = None,
    undo: Undo = False,
    name: Name = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """Mute a player, and keep them from your battles, rematches and pairings."""

    async def act(client: "Client") -> None:
        await (client.unblock if undo else client.block)(await _guest(client, player, battle))

    _run(act, battle, name, server, password)
    console.say([f"{player} is {'no longer muted or blocked' if undo else 'blocked'}."])


def blocked(
    name: Name = None, server: Server = "", password: Password = None, as_json: AsJson = False
) -> None:
    """List the players that you have muted or blocked."""
    found = _run(lambda client: client.ignored(), None, name, server, password)
    lines = [f"{one.guest}  {one.how:<5}  {one.name or '(erased)'}" for one in found]
    console.report(found, lines or ["You have muted and blocked nobody."], as_json)
