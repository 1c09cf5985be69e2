"""`play`, `watch`, `list`, `feed` and `export`: they talk to a server."""

import getpass
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from warlog_cli import console, reference, timing
from warlog_cli.console import DEFAULT_SERVER, AsJson, BadInput, Password, Server

if TYPE_CHECKING:
    from warlog_client import Battle, Client, Invitation

BattleArgument = Annotated[
    str | None, typer.Argument(metavar="[BATTLE]", help="A link or an id. Without one: the lobby.")
]


def _locate(battle: str, server: str) -> tuple[str, "Invitation"]:
    from warlog_client import Invitation

    invitation = Invitation.parse(battle)
    if invitation.kind != "battle":
        raise BadInput(
            f"That is a {invitation.kind}'s link: see `warlog {invitation.kind} --help`."
        )
    return invitation.server or server, invitation


def _has_terminal() -> bool:
    is_utf8 = sys.stdout.encoding.lower() == "utf-8"
    return is_utf8 and sys.stdin.isatty() and sys.stdout.isatty()


def need_terminal() -> None:
    if not _has_terminal():
        raise BadInput("Playing needs a terminal set to UTF-8; a script can use the Python SDK.")


async def _tell_of_referee(client: "Client", invitation: "Invitation") -> None:
    """Before a seat is taken."""
    seen = await client.watch(invitation, start=None)
    await client.leave(seen)
    terms = seen.view.terms
    if terms.referee and not terms.host and seen.seat is None:
        console.note(
            f"{terms.referee} is this battle's referee, sees all, and can change the table."
        )
        typer.confirm("Take a seat?", default=True, abort=True)


def play(
    battle: BattleArgument = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    name: Annotated[
        str | None, typer.Option(envvar="WARLOG_NAME", help="Each name is a guest of its own.")
    ] = None,
    bot: Annotated[
        str | None, typer.Option(help="Start a battle, with this bot in every other seat.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Start a battle, and get a link.")] = False,
    lobby: Annotated[bool, typer.Option("--open", help="Start one that anyone may join.")] = False,
    ruleset: console.Ruleset = "damn",
    scenario: console.Scenario = None,
    role: Annotated[str | None, typer.Option(help="Yours, in a new scenario.")] = None,
    table: console.Map = None,
    option: console.BattleOptions = None,
    title: Annotated[str, typer.Option(help="For the lobby.")] = "",
    army: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Bring this list (TOML or CSV).")
    ] = None,
    visibility: Annotated[
        Literal["public", "unlisted", "private"] | None,
        typer.Option(help="Who may find and watch a new battle. [default: public]"),
    ] = None,
    bank: timing.Bank = None,
    increment: timing.Increment = None,
    decision: timing.Decision = None,
    limit: timing.Limit = None,
    delay: timing.Delay = None,
) -> None:
    """Play in the terminal."""
    from warlog_client import TimeControl
    from warlog_client.terminal.app import run_terminal

    options = console.battle_options(option, map=table, scenario=scenario)
    clock, behind = timing.clock(bank, increment, decision, limit), timing.seconds(delay)
    creating = bool(
        bot or role or new or lobby or options or title or visibility or clock or behind
    )
    if creating and battle:
        raise BadInput("Give a battle to join, or the options for a new one, but not both.")
    if army is not None and not (creating or battle):
        raise BadInput("With --army, give a battle to join, or --bot, --new or --open.")
    if army is not None and not (checked := reference.check_army(army, ruleset))["legal"]:
        console.say(checked["lines"])
        raise typer.Exit(1)
    need_terminal()
    server, invitation = _locate(battle or "", server)
    if army is not None and not options.keys() & {"size", "budget"}:
        options["size"] = checked["size"]

    async def enter(client: "Client") -> "Battle":
        if battle:
            await _tell_of_referee(client, invitation)
            return await client.join(invitation)
        return await client.create(
            ruleset,
            title=title,
            options=options,
            role=role,
            fill=bot,
            lobby=lobby,
            visibility=visibility or "public",
            clock=TimeControl(**clock),
            delay=behind,
        )

    name = getpass.getuser() if name is None else name
    way_in = enter if creating or battle else None
    played = console.run_online(run_terminal(server, name, way_in, password, army))
    if played is None:
        return
    if outcome := played.view.outcome:
        console.say([outcome.text, f"For the log: warlog export {shlex.quote(str(played.link))}"])
    elif played.seat is not None:
        again = ["warlog", "play", played.id, "--server", server, "--name", name]
        console.say([f"To resume: {shlex.join(again)}"])
        if played.view.status == "open":
            console.say(f"Invite with: {link}" for link in played.invitations)
        console.say([f"To watch: warlog watch {shlex.quote(str(played.link))}"])


def watch(
    battle: BattleArgument = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    plain: Annotated[bool, typer.Option("--plain", help="Print the story as text.")] = False,
) -> None:
    """Watch a battle, checking its dice as they fall."""
    from warlog_client import connect
    from warlog_client.terminal.app import run_terminal

    server, invitation = _locate(battle or "", server)

    async def enter(client: "Client") -> "Battle":
        return await client.watch(invitation)

    async def print_story() -> None:
        async with connect(server, password=password) as client:
            async for update in (await enter(client)).updates():
                console.say(update.lines)

    if _has_terminal() and not plain:
        console.run_online(run_terminal(server, None, enter if battle else None, password))
    elif battle:
        console.run_online(print_story())
    else:
        raise BadInput("Name a battle to watch as text; `warlog list` shows them.")


def list_battles(
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    status: Annotated[Literal["open", "running", "ended"] | None, typer.Option()] = None,
    limit: Annotated[int, typer.Option(min=1, max=500)] = 100,
    before: Annotated[str | None, typer.Option(metavar="ID", help="Older than this one.")] = None,
    as_json: AsJson = False,
) -> None:
    """List a server's battles, newest first."""
    from warlog_client import connect
    from warlog_client.messages import Listing
    from warlog_client.terminal.words import listing

    async def fetch() -> list[Listing]:
        async with connect(server, password=password) as client:
            return await client.lobby(status, limit=limit, before=before)

    battles = console.run_online(fetch())
    if as_json:
        console.say_json(battles)
    else:
        console.say([listing(battle) for battle in battles] or ["No battles."])


def feed(
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    moves: Annotated[bool, typer.Option("--moves", help="Tell each battle's story too.")] = False,
) -> None:
    """Print every public battle as it opens, starts and ends."""
    from warlog_client.terminal.ticker import tick

    console.run_online(tick(server, password, console.say, moves=moves))


def export(
    battle: Annotated[str, typer.Argument(metavar="ID", help="A battle's id or link.")],
    out: Annotated[Path | None, typer.Option(help="[default: ID.warlog]")] = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Save a battle's log, finished or not."""
    from warlog_client import connect

    server, invitation = _locate(battle, server)
    if not invitation.log:
        raise BadInput("Name a battle; `warlog list` shows them.")

    async def fetch() -> bytes:
        async with connect(server, password=password) as client:
            return await client.download(invitation)

    out = out or Path("".join(filter(str.isalnum, invitation.log)) + ".warlog")
    console.save(out, console.run_online(fetch()))
    console.note(f"Saved {out}.")
