"""The commands that run the day: rounds, results, clocks and disputes."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console, durations, hosting
from warlog_cli.console import BadInput, Name, Password, Server
from warlog_cli.links import Entrant, Link, Reason, number_of, tell
from warlog_cli.tournament.common import Round, send, visit

if TYPE_CHECKING:
    from warlog_client import Tournament
    from warlog_engine.tournament.view import TournamentView

Table = Annotated[int, typer.Argument(metavar="TABLE", help="Its number, from `pairings`.")]
OneTable = Annotated[int | None, typer.Option(help="[default: every table]")]

_WINNER = "A player's name, or first, second, draw or neither."


def _plain(type: str, help: str) -> Callable[..., None]:
    def command(
        link: Link, reason: Reason = "", server: Server = "", password: Password = None
    ) -> None:
        send(link, server, password, type, lambda _: {"reason": reason})

    command.__name__, command.__doc__ = type, help
    return command


begin = _plain("begin", "Begin the round that is paired, and open its battles.")
unpair = _plain("unpair", "Take back a round that has not begun.")


def _holding(type: str, help: str) -> Callable[..., None]:
    def command(
        link: Link,
        table: OneTable = None,
        reason: Reason = "",
        name: Name = None,
        server: Server = "",
        password: Password = None,
    ) -> None:
        from warlog_client import lookup

        async def at_table(tournament: "Tournament") -> None:
            battle = await tournament.battle(lookup.match(tournament.view, table or 0, None).number)
            await battle.send({"type": "hold", "on": type == "pause", "reason": reason})
            console.say(battle.history[-1].lines)

        if table is None:
            send(link, server, password, type, lambda _: {"reason": reason})
        else:
            visit(link, server, password, at_table, console.user(name))

    command.__name__, command.__doc__ = type, help
    return command


pause = _holding("pause", "Stop the clocks, and all play.")
resume = _holding("resume", "Start them again.")


def pair(link: Link, reason: Reason = "", server: Server = "", password: Password = None) -> None:
    """Start the tournament or close the round, and pair the next."""
    from warlog_client.terminal import sheets

    async def act(tournament: "Tournament") -> None:
        await tournament.pair(reason)
        if (round := tournament.view.round) is not None:
            console.say(sheets.pairings(tournament.view, round))
            console.say(sheets.next_step(tournament.view))

    visit(link, server, password, act)


def finish(
    link: Link,
    reason: Reason = "",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    server: Server = "",
    password: Password = None,
) -> None:
    """Say who will win, then make the standings final and seal the log."""
    from warlog_client.terminal import sheets

    async def look(tournament: "Tournament") -> "TournamentView":
        return tournament.view

    view = visit(link, server, password, look)
    # Otherwise the server will refuse, and say why.
    if view.next or (view.round and view.round.phase != "playing") or view.status == "open":
        console.say([sheets.forecast(view)])
        if not yes:
            _confirm(view)

    async def act(tournament: "Tournament") -> None:
        outcome = await tournament.finish(reason, winner=view.leader or 0)
        console.say([outcome.text, *sheets.standings(tournament.view)])

    visit(link, server, password, act)


def _confirm(view: "TournamentView") -> None:
    if console.is_interactive():
        typer.confirm("Nothing can be changed afterwards. Finish?", abort=True, err=True)
    elif view.leader and view.entrants[str(view.leader)].status == "withdrawn":
        raise BadInput("Whoever withdraws keeps their rank. Use `disqualify` first, or give --yes.")


def pair_by_hand(
    link: Link,
    first: Entrant,
    second: Annotated[str | None, typer.Argument(metavar="OPPONENT", help="Or a bye.")] = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Put two players together. Whoever they were to play then play each other."""

    def fields(event: "Tournament") -> dict[str, object]:
        return {
            "first": number_of(event, first),
            "second": number_of(event, second),
            "reason": reason,
        }

    send(link, server, password, "pair_by_hand", fields)


def rounds(
    link: Link,
    count: Annotated[int, typer.Argument(metavar="COUNT")],
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Change the number of Swiss rounds."""
    send(link, server, password, "rounds", lambda _: {"rounds": count, "reason": reason})


def _by_hand(type: str, help: str) -> Callable[..., None]:
    def command(
        link: Link,
        table: Table,
        winner: Annotated[str, typer.Argument(metavar="WINNER", help=_WINNER)],
        scores: Annotated[
            str | None, typer.Option(metavar="A-B", help="The winner's first; if none, by seat.")
        ] = None,
        no_show: Annotated[bool, typer.Option("--no-show", help="The loser did not come.")] = False,
        despite_scores: Annotated[
            bool, typer.Option("--despite-scores", help="The result stands against the scores.")
        ] = False,
        round: Round = None,
        reason: Reason = "",
        server: Server = "",
        password: Password = None,
    ) -> None:
        from warlog_client import lookup

        numbers = re.fullmatch(r"\s*(\d{1,6})\s*[-:,/\u2013]\s*(\d{1,6})\s*", scores or "0-0")
        if numbers is None:
            raise BadInput("Give the scores as two whole numbers, such as 40-25.")

        def fields(tournament: "Tournament") -> dict[str, object]:
            match = lookup.match(tournament.view, table, round)
            won = lookup.winner(tournament.view, match, winner)
            by_seat = (int(numbers[1]), int(numbers[2]))[:: -1 if won == "second" else 1]
            before = match.result if scores is None and not no_show else None
            return {
                "match": match.number,
                "winner": won,
                "scores": before.scores if before else by_seat,
                "despite_scores": despite_scores,
                "no_show": no_show,
                "reason": reason,
            }

        send(link, server, password, type, fields)

    command.__name__, command.__doc__ = type, help
    return command


result = _by_hand("result", "Enter a result by hand. Any battle at that table is closed.")
correct = _by_hand("correct", "Correct a result. The log keeps both.")


def adjust(
    link: Link,
    entrant: Entrant,
    points: Annotated[float, typer.Option(help="With a minus, a penalty.")],
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Add to an entrant's points, or take some away."""
    given = {"points": points, "reason": reason}
    send(link, server, password, "adjust", lambda t: {"entrant": number_of(t, entrant), **given})


def give_time(
    link: Link,
    time: Annotated[str, typer.Argument(metavar="TIME", help="Such as 5m.")],
    table: OneTable = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Add time to the players' clocks and to the round's."""
    from warlog_client import lookup

    def fields(tournament: "Tournament") -> dict[str, object]:
        match = None if table is None else lookup.match(tournament.view, table, None).number
        return {"seconds": durations.seconds(time), "match": match, "reason": reason}

    send(link, server, password, "give_time", fields)


def dispute(
    link: Link,
    reason: Reason,
    roll: Annotated[int | None, typer.Option(metavar="N", help="As the story numbers it.")] = None,
    record: Annotated[int | None, typer.Option(metavar="N", help="As `replay` numbers it.")] = None,
    round: Round = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """Dispute a roll or a record of your finished battle. In a running one, use /dispute."""
    from warlog_client import lookup

    async def act(tournament: "Tournament") -> None:
        matches = tournament.view.matches_of(lookup.round(tournament.view, round))
        if (own := next((m for m in matches if tournament.entrant in m.players), None)) is None:
            raise BadInput("Give the personal link of a player in that round.")
        tell(tournament, await tournament.dispute(own.number, reason, roll=roll, record=record))

    visit(link, server, password, act)


def rule(
    link: Link,
    case: Annotated[int, typer.Argument(metavar="DISPUTE", help="Its number, from `show`.")],
    verdict: hosting.Verdict = None,
    reason: Reason = "",
    winner: Annotated[str | None, typer.Option(help=f"If awarded. {_WINNER}")] = None,
    piece: hosting.Piece = "",
    health: hosting.Health = 0,
    time: hosting.Gift = None,
    points: Annotated[
        float, typer.Option(help="If adjusted after play: for whoever raised it.")
    ] = 0,
    name: Name = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """See the audit of a dispute, or rule on it."""
    from warlog_client import lookup
    from warlog_client.terminal import sheets

    async def act(tournament: "Tournament") -> None:
        view = tournament.view
        disputed = lookup.case(view, case)
        match = view.matches[str(disputed.match)]
        if verdict is None:
            console.say(
                sheets.evidence(disputed.dispute, await tournament.battle_file(match.number))
            )
            return
        won = None if winner is None else lookup.winner(view, match, winner)
        changes = {"piece": piece, "health": health, "seconds": durations.seconds(time)}
        await tournament.rule(case, verdict, reason, winner=won, points=points, **changes)
        tell(tournament, tournament.number)

    visit(link, server, password, act, console.user(name))
