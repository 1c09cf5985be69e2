"""The commands that run the day: rounds, results, clocks and disputes."""

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console, durations, hosting, moments
from warlog_cli.console import BadInput, Name
from warlog_cli.links import Entrant, Reason, Remote, number_of, tell
from warlog_cli.tournament.common import Round, send

if TYPE_CHECKING:
    from warlog_client import Tournament
    from warlog_engine.tournament.view import TournamentView

Table = Annotated[int, typer.Argument(metavar="TABLE", help="Its number, from `pairings`.")]
OneTable = Annotated[int | None, typer.Option(help="[default: every table]")]
Game = Annotated[int | None, typer.Option(help="Of a best-of-three. [default: the latest]")]

_WINNER = "A player's name, or first, second, draw or neither."


async def schedule(
    host: "Tournament",
    when: Annotated[str | None, typer.Argument(metavar="WHEN", help=moments.HELP)] = None,
    cancel: Annotated[bool, typer.Option("--cancel", help="Start it by hand after all.")] = False,
    reason: Reason = "",
) -> None:
    """Set or move the time at which it starts by itself."""
    from warlog_client.terminal import tournaments

    if cancel == (when is not None):
        raise BadInput("Give either the time of the start, or --cancel.")
    start = None if when is None else moments.moment(when, datetime.now(UTC))
    tell(host, await host.schedule(start, reason))
    console.say(tournaments.start(host.view, host.now))


async def begin(host: "Tournament", reason: Reason = "") -> None:
    """Begin the round that is paired, and open its battles."""
    await send(host, "begin", reason=reason)


async def unpair(host: "Tournament", reason: Reason = "") -> None:
    """Take back a round that has not begun."""
    await send(host, "unpair", reason=reason)


def pause(
    remote: Remote["Tournament"], table: OneTable = None, reason: Reason = "", name: Name = None
) -> None:
    """Stop the clocks, and all play."""
    remote.run(partial(_hold, True, table, reason), None if table is None else console.user(name))


def resume(
    remote: Remote["Tournament"], table: OneTable = None, reason: Reason = "", name: Name = None
) -> None:
    """Start them again."""
    remote.run(partial(_hold, False, table, reason), None if table is None else console.user(name))


async def _hold(on: bool, table: int | None, reason: str, host: "Tournament") -> None:
    if table is None:
        await send(host, "pause" if on else "resume", reason=reason)
    else:
        battle = await host.battle(_match_at(host, table))
        await battle.send({"type": "hold", "on": on, "reason": reason})
        console.say(battle.history[-1].lines)


def _match_at(host: "Tournament", table: int) -> int:
    from warlog_client import lookup

    return lookup.match(host.view, table, None).number


async def pair(host: "Tournament", reason: Reason = "") -> None:
    """Start the tournament or close the round, and pair the next."""
    from warlog_client.terminal import tournaments

    await host.pair(reason)
    if (round := host.view.round) is not None:
        console.say(tournaments.pairings(host.view, round))
        console.say(tournaments.next_step(host.view))


def finish(
    remote: Remote["Tournament"],
    reason: Reason = "",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Say who will win, then make the standings final and seal the log."""
    from warlog_client.terminal import tournaments

    async def look(tournament: "Tournament") -> "TournamentView":
        return tournament.view

    view = remote.run(look)
    # Otherwise the server will refuse, and say why.
    if view.next or (view.round and view.round.phase != "playing") or view.status == "open":
        console.say([tournaments.forecast(view)])
        if not yes:
            _confirm(view)

    async def act(tournament: "Tournament") -> None:
        outcome = await tournament.finish(reason, winner=view.leader or 0)
        console.say([outcome.text, *tournaments.standings(tournament.view)])

    remote.run(act)


def _confirm(view: "TournamentView") -> None:
    if console.is_interactive():
        typer.confirm("Nothing can be changed afterwards. Finish?", abort=True, err=True)
    elif view.leader and view.entrants[str(view.leader)].status == "withdrawn":
        raise BadInput("Whoever withdraws keeps their rank. Use `disqualify` first, or give --yes.")


async def pair_by_hand(
    host: "Tournament",
    first: Entrant,
    second: Annotated[str | None, typer.Argument(metavar="OPPONENT", help="Or a bye.")] = None,
    reason: Reason = "",
) -> None:
    """Put two players together. Whoever they were to play then play each other."""
    one, other = number_of(host, first), number_of(host, second)
    await send(host, "pair_by_hand", first=one, second=other, reason=reason)


async def rounds(
    host: "Tournament", count: Annotated[int, typer.Argument(metavar="COUNT")], reason: Reason = ""
) -> None:
    """Change the number of Swiss rounds."""
    await send(host, "rounds", rounds=count, reason=reason)


def _by_seat(text: str, winner: str, complaint: str) -> tuple[int, ...]:
    """From two numbers, of which the winner's comes first."""
    numbers = re.fullmatch(r"\s*(\d{1,6})\s*[-:,/\u2013]\s*(\d{1,6})\s*", text)
    if numbers is None:
        raise BadInput(complaint)
    return (int(numbers[1]), int(numbers[2]))[:: -1 if winner == "second" else 1]


def _by_hand(type: str, help: str) -> Callable[..., Awaitable[None]]:
    async def command(
        host: "Tournament",
        table: Table,
        winner: Annotated[str, typer.Argument(metavar="WINNER", help=_WINNER)],
        scores: Annotated[
            str | None, typer.Option(metavar="A-B", help="The winner's first; if none, by seat.")
        ] = None,
        no_show: Annotated[bool, typer.Option("--no-show", help="The loser did not come.")] = False,
        despite_scores: Annotated[
            bool, typer.Option("--despite-scores", help="The result stands against the scores.")
        ] = False,
        games: Annotated[
            str | None,
            typer.Option(metavar="A-B", help="For a whole best-of-three: games won, such as 2-1."),
        ] = None,
        round: Round = None,
        game: Game = None,
        reason: Reason = "",
    ) -> None:
        from warlog_client import lookup

        match = lookup.match(host.view, table, round, game)
        if type == "correct" and game is None and match.follows and match.result is None:
            match = host.view.matches[str(match.follows)]
        won = lookup.winner(host.view, match, winner)
        by_seat = _by_seat(
            scores or "0-0", won, "Give the scores as two whole numbers, such as 40-25."
        )
        if match.games_entered and games is None and not no_show:
            raise BadInput("That result is for the whole match, so give --games too.")
        wins = games and _by_seat(games, won, "Give the games as two whole numbers, such as 2-1.")
        before = match.result if scores is None and not no_show else None
        how = {"despite_scores": despite_scores, "no_show": no_show, "reason": reason}
        given = before.scores if before else by_seat
        await send(
            host, type, match=match.number, winner=won, scores=given, games=wins or None, **how
        )

    command.__name__, command.__doc__ = type, help
    return command


result = _by_hand("result", "Enter a result by hand. Any battle at that table is closed.")
correct = _by_hand("correct", "Correct a result. The log keeps both.")


async def adjust(
    host: "Tournament",
    entrant: Entrant,
    points: Annotated[float, typer.Option(help="With a minus, a penalty.")],
    reason: Reason = "",
) -> None:
    """Add to an entrant's points, or take some away."""
    await send(host, "adjust", entrant=number_of(host, entrant), points=points, reason=reason)


async def give_time(
    host: "Tournament",
    time: Annotated[str, typer.Argument(metavar="TIME", help="Such as 5m.")],
    table: OneTable = None,
    reason: Reason = "",
) -> None:
    """Add time to the players' clocks and to the round's."""
    match = None if table is None else _match_at(host, table)
    await send(host, "give_time", seconds=durations.seconds(time), match=match, reason=reason)


async def dispute(
    host: "Tournament",
    reason: Reason,
    roll: Annotated[int | None, typer.Option(metavar="N", help="As the story numbers it.")] = None,
    record: Annotated[int | None, typer.Option(metavar="N", help="As `replay` numbers it.")] = None,
    round: Round = None,
    game: Annotated[
        int | None, typer.Option(help="Of a best-of-three. [default: the last to finish]")
    ] = None,
) -> None:
    """Dispute a roll or a record of your finished battle. In a running one, use /dispute."""
    from warlog_client import lookup

    matches = host.view.matches_of(lookup.round(host.view, round))
    if (own := next((m for m in matches if host.entrant in m.players), None)) is None:
        raise BadInput("Give the personal link of a player in that round.")
    if game is None:
        own = next((one for one in reversed(host.view.games_to(own)) if one.hash), own)
    else:
        own = lookup.match(host.view, own.table, round, game)
    tell(host, await host.dispute(own.number, reason, roll=roll, record=record))


def rule(
    remote: Remote["Tournament"],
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
) -> None:
    """See the audit of a dispute, or rule on it."""
    from warlog_client import lookup
    from warlog_client.terminal.disputes import evidence

    async def act(tournament: "Tournament") -> None:
        view = tournament.view
        disputed = lookup.case(view, case)
        match = view.matches[str(disputed.match)]
        if verdict is None:
            console.say(evidence(disputed.dispute, await tournament.battle_file(match.number)))
            return
        won = None if winner is None else lookup.winner(view, match, winner)
        changes = {"piece": piece, "health": health, "seconds": durations.seconds(time)}
        await tournament.rule(case, verdict, reason, winner=won, points=points, **changes)
        tell(tournament, tournament.number)

    remote.run(act, console.user(name))
