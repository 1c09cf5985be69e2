"""`play`, `practice`, `watch`, `witness`, `feed`, `export` and `trust`: they are about a server."""

import shlex
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from warlog_cli import console, durations, queries
from warlog_cli.console import DEFAULT_RULESET, BadInput, Name, Password, Server
from warlog_cli.links import dial
from warlog_engine.text.strings import counted

if TYPE_CHECKING:
    from warlog_client import Battle, Client, Invitation

BattleArgument = Annotated[
    str | None, typer.Argument(metavar="BATTLE", help="A link or an id. Without one: the lobby.")
]


def _locate(battle: str, server: str, command: str) -> tuple[str, "Invitation"]:
    from warlog_client import Invitation

    invitation = Invitation.parse(battle)
    if (kind := invitation.kind) != "battle":
        raise BadInput(f"That is a {kind}'s link: try `warlog {kind} {command}`.")
    return invitation.server or server, invitation


def _has_terminal() -> bool:
    is_utf8 = sys.stdout.encoding.lower() == "utf-8"
    return is_utf8 and sys.stdin.isatty() and sys.stdout.isatty()


def need_terminal() -> None:
    if not _has_terminal():
        raise BadInput("Playing needs a terminal set to UTF-8; a script can use the Python SDK.")


async def _look_first(client: "Client", invitation: "Invitation", army: Path | None) -> None:
    """Before a seat is taken."""
    seen = await client.watch(invitation, start=None)
    await client.leave(seen)
    terms, pack = seen.view.terms, seen.view.pack
    if army is not None:
        queries.legal_army(army, seen.view.ruleset, pack)
    if pack and seen.seat is None:
        console.note(f"This battle has a homebrew pack, {pack['name']}, and is not rated.")
    if terms.referee and not terms.host and seen.seat is None:
        console.note(
            f"{terms.referee} is this battle's referee, sees all, and can change the table."
        )
        typer.confirm("Take a seat?", default=True, abort=True)


def play(
    battle: BattleArgument = None,
    server: Server = "",
    password: Password = None,
    name: Name = None,
    bot: Annotated[
        str | None,
        typer.Option(
            help="Start a battle against a house bot, such as sensible, "
            "or your own as module:function."
        ),
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Start a battle, and get a link.")] = False,
    lobby: Annotated[bool, typer.Option("--open", help="Start one that anyone may join.")] = False,
    referee: Annotated[
        bool, typer.Option("--referee", help="Start one as its referee, with no seat.")
    ] = False,
    ruleset: Annotated[
        str | None, typer.Option(help=f"The game. [default: {DEFAULT_RULESET}]")
    ] = None,
    scenario: console.Scenario = None,
    role: Annotated[str | None, typer.Option(help="Yours, in a new scenario.")] = None,
    table: console.Map = None,
    pack: console.Pack = None,
    option: console.BattleOptions = None,
    title: console.Title = "",
    army: Annotated[
        Path | None,
        typer.Option("--army", "--deck", metavar="FILE", help="Bring this list or deck."),
    ] = None,
    visibility: Annotated[
        Literal["public", "unlisted", "private"] | None,
        typer.Option(help="Who may find and watch a new battle. [default: public]"),
    ] = None,
    bank: durations.Bank = None,
    increment: durations.Increment = None,
    decision: durations.Decision = None,
    time_limit: durations.TimeLimit = None,
    delay: durations.Delay = None,
    witness: console.Witness = None,
) -> None:
    """Play in the terminal: start a battle, join one, or see the lobby."""
    from warlog_client import TimeControl
    from warlog_client.terminal.app import run_terminal

    options = console.battle_options(option, pack, map=table, scenario=scenario)
    clock, behind = durations.clock(bank, increment, decision, time_limit), durations.seconds(delay)
    creating = any(
        (
            bot,
            new,
            lobby,
            referee,
            ruleset,
            role,
            options,
            title,
            visibility,
            clock,
            behind,
            witness,
        )
    )
    game = ruleset or DEFAULT_RULESET
    if creating and battle:
        raise BadInput("Give a battle to join, or the options for a new one, but not both.")
    if referee and (role or army):
        raise BadInput("A referee takes no seat, and so no --role or --army.")
    if army is not None and not (creating or battle):
        raise BadInput("With --army, give a battle to join, or --bot, --new or --open.")
    if army is not None and not battle:
        options = queries.legal_army(army, game, options.get("pack")).get("options", {}) | options
    need_terminal()
    server, invitation = _locate(battle or "", server, "play")

    async def enter(client: "Client") -> "Battle":
        if battle:
            await _look_first(client, invitation, army)
            return await client.join(invitation)
        return await client.create(
            game,
            seat=None if referee else 0,
            referee=referee,
            title=title,
            options=options,
            role=role,
            fill=bot,
            lobby=lobby,
            visibility=visibility or "public",
            clock=TimeControl(**clock),
            delay=behind,
            witness=witness or "present",
        )

    name = console.user(name)
    if bot and ":" in bot:
        _spar(game, bot, name, enter, army)
        return
    way_in = enter if creating or battle else None
    played = console.run_online(run_terminal(server, name, way_in, password, army))
    sum_up(played, server, name)


def _spar(
    ruleset: str,
    bot: str,
    name: str,
    enter: Callable[["Client"], Awaitable["Battle"]],
    army: Path | None,
) -> None:
    from warlog_lab.sparring import spar

    battle, file, problems = console.run_online(spar(ruleset, bot, name, enter, army))
    if outcome := battle.view.outcome:
        console.say([outcome.text])
    if problems:
        times = counted(len(problems), "time")
        console.note(f"The default answer was given for {bot} {times}. The first: {problems[0]}")
    console.save(path := Path(f"{battle.id}.warlog"), file)
    console.say([f"Your own bot plays on a temporary server, so the log is saved as {path}."])


def practice(
    battle: Annotated[str, typer.Argument(metavar="BATTLE", help="A finished one's link or id.")],
    record: Annotated[int, typer.Argument(min=0, metavar="RECORD", help="Play on from here.")],
    seat: Annotated[int, typer.Option(min=0, help="Yours, numbered from 0.")] = 0,
    bot: Annotated[str | None, typer.Option(help="The house bot in every other seat.")] = None,
    server: Server = "",
    password: Password = None,
    name: Name = None,
) -> None:
    """Try a finished battle from one of its records, against a bot."""
    from warlog_client.terminal.app import run_terminal

    need_terminal()
    server, invitation = _locate(battle, server, "play")

    async def enter(client: "Client") -> "Battle":
        return await client.practice(invitation, record, seat=seat, bot=bot)

    name = console.user(name)
    sum_up(console.run_online(run_terminal(server, name, enter, password)), server, name)


def sum_up(played: "Battle | None", server: str, name: str) -> None:
    from warlog_client.terminal.words import invitations

    if played is None:
        return
    for warning in played.warnings:
        console.note(f"WARNING: {warning.text}")
    if outcome := played.view.outcome:
        console.say([outcome.text, *played.player_lines])
        console.say([f"For the log: warlog export {shlex.quote(str(played.link))}"])
    elif played.seat is not None:
        again = ["warlog", "play", played.id, "--server", server, "--name", name]
        console.say([f"To resume: {shlex.join(again)}"])
        if played.view.status == "open":
            console.say(invitations(played.view, played.invitations))
        console.say([f"To watch: warlog watch {shlex.quote(str(played.link))}"])


def watch(
    battle: BattleArgument = None,
    server: Server = "",
    password: Password = None,
    plain: Annotated[bool, typer.Option("--plain", help="Print the story as text.")] = False,
) -> None:
    """Watch a battle, checking its dice as they fall."""
    from warlog_client.terminal.app import run_terminal
    from warlog_client.terminal.words import story

    server, invitation = _locate(battle or "", server, "watch")

    async def enter(client: "Client") -> "Battle":
        return await client.watch(invitation)

    async def print_story() -> None:
        async with dial(server, password) as client:
            watched = await enter(client)
            async for update in watched.updates():
                console.say(line.text for line in story(watched, update))

    if _has_terminal() and not plain:
        console.run_online(run_terminal(server, None, enter if battle else None, password))
    elif battle:
        console.run_online(print_story())
    else:
        raise BadInput("Name a battle to watch as text; `warlog list` shows them.")


def _need_guest(server: str, name: str) -> None:
    from warlog_client.terminal import profiles

    if not profiles.has_played(server, name):
        raise BadInput(
            f"{name} has not played at {server} from here. Give the --name that you play under, "
            "or your own link from the browser."
        )


def witness(
    links: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="LINK",
            help="Battles, tournaments or campaigns; with none, all of yours. "
            "A browser's player adds their own link, in place of --name.",
        ),
    ] = None,
    server: Server = "",
    password: Password = None,
    name: Name = None,
) -> None:
    """Answer for your rolls while you are away. It never moves."""
    import logging
    import math

    from warlog_client.terminal import profiles
    from warlog_client.terminal.witness import witness as attend
    from warlog_protocol.links import Identity, Invitation, server_of

    given, name = links or [], console.user(name)
    server = server_of(given) or server
    identities = [found for link in given if (found := Identity.parse(link))]
    named = [Invitation.parse(link) for link in given if not Identity.parse(link)]
    if len(identities) > 1 or any(server_of([link]) not in (None, server) for link in given):
        raise BadInput("Run one `warlog witness` for each player, and for each server.")
    if not identities:
        _need_guest(server, name)

    async def run() -> None:
        async with (
            profiles.connect_by_link(identities[0], password)
            if identities
            else profiles.connect_as(server, name, math.inf, password)
        ) as client:
            await attend(client, named, lambda line: console.say([line]))

    # It prints the SDK's warnings itself.
    logging.getLogger("warlog").addHandler(logging.NullHandler())
    console.run_online(run())


def feed(
    link: Annotated[
        str | None,
        typer.Argument(
            metavar="LINK", help="With --mine: a browser's own link, in place of --name."
        ),
    ] = None,
    server: Server = "",
    password: Password = None,
    moves: Annotated[bool, typer.Option("--moves", help="Tell each battle's story too.")] = False,
    mine: Annotated[
        bool, typer.Option("--mine", help="Only your own, and each time that the turn passes.")
    ] = False,
    name: Name = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value a line.")] = False,
) -> None:
    """Print every public battle as it opens, starts and ends."""
    import math

    from warlog_client.terminal import profiles
    from warlog_client.terminal.ticker import tick
    from warlog_protocol.links import Identity

    identity, player = Identity.parse(link or ""), console.user(name) if mine else None
    if link and not (mine and identity):
        raise BadInput("The one link that `warlog feed` takes is a player's own, with --mine.")
    if player is not None and not identity:
        _need_guest(server, player)

    async def run() -> None:
        async with (
            profiles.connect_by_link(identity, password)
            if identity
            else profiles.connect_as(server, player, math.inf, password)
        ) as client:
            await tick(client, console.say, console.note, moves=moves, mine=mine, as_json=as_json)

    console.run_online(run())


def export(
    battle: Annotated[str, typer.Argument(metavar="ID", help="A battle's id or link.")],
    out: Annotated[Path | None, typer.Option(help="[default: ID.warlog]")] = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """Save a battle's log, finished or not."""

    server, invitation = _locate(battle, server, "export")
    if not invitation.log:
        raise BadInput("Name a battle; `warlog list` shows them.")

    async def fetch() -> bytes:
        async with dial(server, password) as client:
            return await client.download(invitation)

    out = out or console.file_for(battle, ".warlog")
    console.save(out, console.run_online(fetch()))
    console.note(f"Saved {out}.")


def trust(
    key: Annotated[str, typer.Argument(metavar="KEY", help="As the server prints it.")],
    server: Server = "",
) -> None:
    """Accept another signing key at an address. Each key keeps its own guests."""
    from warlog_client.terminal import profiles

    profiles.trust(server, console.signing_key(key))
    console.say([f"That key is trusted at {server}."])
