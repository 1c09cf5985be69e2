"""The commands that change nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, Password, Server
from warlog_cli.links import Link
from warlog_cli.tournament.common import Round, shared, visit

if TYPE_CHECKING:
    from warlog_client import Tournament
    from warlog_engine.tournament.view import TournamentView
    from warlog_protocol.messages import Export


def _look(link: str, server: str, password: str | None) -> tuple["TournamentView", int]:
    async def act(tournament: "Tournament") -> tuple["TournamentView", int]:
        return tournament.view, tournament.now

    return visit(link, server, password, act)


def _print(as_json: bool, data: object, lines: Callable[[], list[str]]) -> None:
    if as_json:
        console.say_json(data)
    else:
        console.say(lines())


def show(
    link: Link, server: Server = "", password: Password = None, as_json: AsJson = False
) -> None:
    """The entrants; or the round, disputes and standings."""
    from warlog_client.terminal import sheets

    view, now = _look(link, server, password)
    _print(as_json, view, lambda: sheets.overview(view, now))


def pairings(
    link: Link,
    round: Round = None,
    server: Server = "",
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Who plays whom at which table, with the results so far."""
    from warlog_client import lookup
    from warlog_client.terminal import sheets
    from warlog_engine.tournament.showing import exports

    async def act(tournament: "Tournament") -> None:
        view = tournament.view
        chosen = lookup.round(view, round)
        rows = [row for row in exports.matches(view) if row["round"] == chosen.number]
        _print(as_json, rows, lambda: sheets.pairings(view, chosen))

    visit(link, server, password, act)


def standings(
    link: Link, server: Server = "", password: Password = None, as_json: AsJson = False
) -> None:
    """Ranks, points, tie-breaks and ratings."""
    from warlog_client.terminal import sheets
    from warlog_engine.tournament.showing import exports

    view, _ = _look(link, server, password)
    _print(as_json, exports.standings(view), lambda: sheets.standings(view))


def bracket(
    link: Link, server: Server = "", password: Password = None, as_json: AsJson = False
) -> None:
    """The knockout's rounds."""
    from warlog_client.terminal import sheets
    from warlog_engine.tournament.showing import exports

    view, _ = _look(link, server, password)
    rounds = [one.number for one in view.rounds.values() if one.format == "knockout"]
    rows = [row for row in exports.matches(view) if row["round"] in rounds]
    _print(as_json, rows, lambda: sheets.bracket(view) or ["No knockout has been drawn."])


def watch(link: Link, server: Server = "", password: Password = None) -> None:
    """Show it as it stands, then tell all that happens."""
    from warlog_client.terminal import sheets

    async def act(tournament: "Tournament") -> None:
        console.say([*sheets.overview(tournament.view, tournament.now), ""])
        async for update in tournament.updates():
            console.say(update.lines)
        if tournament.history:
            console.say(["", *sheets.standings(tournament.view)])

    visit(link, server, password, act)


def export(
    link: Link,
    out: Annotated[
        Path | None, typer.Option(help="A .zip (the archive), a .csv or a .json. [default: ID.zip]")
    ] = None,
    matches: Annotated[
        bool, typer.Option("--matches", help="In a CSV: every match, not the standings.")
    ] = False,
    server: Server = "",
    password: Password = None,
) -> None:
    """Save the results, or the archive for `warlog verify`."""
    table: Export = "matches.csv" if matches else "standings.csv"
    kinds: dict[str, Export] = {".zip": "archive.zip", ".csv": table, ".json": "results.json"}
    shared.export(link, out, kinds, server, password)
