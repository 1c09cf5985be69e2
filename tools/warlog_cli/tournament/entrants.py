"""The commands about who is in a tournament."""

from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput, Password, Server
from warlog_cli.hosting import Entering, QrCodes, show_link
from warlog_cli.links import Entrant, Link, Other, Reason, number_of, tell
from warlog_cli.tournament.common import send, shared, visit

if TYPE_CHECKING:
    from warlog_client import Battle, Tournament

Club = Annotated[str, typer.Option(help="Club-mates are kept apart in round one.")]
Seed = Annotated[int | None, typer.Option(help="For a knockout; 1 is the best.")]
NextRound = Annotated[int | None, typer.Option("--round", help="[default: the next]")]


def enter(
    link: Link,
    name: Entering,
    club: Club = "",
    seed: Seed = None,
    reason: Reason = "",
    qr: QrCodes = False,
    server: Server = "",
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Enter one player, even late, and print their personal link."""

    async def act(tournament: "Tournament") -> None:
        person = {"name": name.strip(), "club": club.strip(), "seed": seed}
        record = await tournament.send("enter", people=[person], reason=reason)
        if not as_json:
            tell(tournament, record)
        personal = (await tournament.links()).entrants[number_of(tournament, name) or 0]
        show_link("Personal link", personal, qr, as_json)

    visit(link, server, password, act)


def sign_up(
    link: Link,
    name: Entering,
    club: Club = "",
    qr: QrCodes = False,
    server: Server = "",
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Sign up by the sign-up link, and print your personal link."""
    own = shared.sign_up(link, name, lambda it: it.sign_up(link, name, club), server, password)
    show_link("Personal link", own, qr, as_json)


def amend(
    link: Link,
    entrant: Entrant,
    name: Annotated[str | None, typer.Option(help="The new one.")] = None,
    club: Annotated[str | None, typer.Option(help="The new one.")] = None,
    seed: Seed = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Put right an entrant's name, club or seed."""
    changes = {"name": name, "club": club, "seed": seed, "reason": reason}
    send(link, server, password, "amend", lambda t: {"entrant": number_of(t, entrant), **changes})


def check_in(
    link: Link,
    entrant: Other = None,
    everyone: Annotated[bool, typer.Option("--all", help="Everyone who is entered.")] = False,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Say that you are here, or that an entrant is."""

    def fields(tournament: "Tournament") -> dict[str, object]:
        return {"entrant": "all" if everyone else number_of(tournament, entrant), "reason": reason}

    send(link, server, password, "check_in", fields)


def army(
    link: Link,
    given: Annotated[str, typer.Argument(metavar="LIST", help="A file, or a ready-made name.")],
    entrant: Other = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Hand in an army list. It is checked now, and locked at the start."""
    text = console.id_or_text(given)

    def fields(tournament: "Tournament") -> dict[str, object]:
        return {"text": text, "entrant": number_of(tournament, entrant), "reason": reason}

    send(link, server, password, "list", fields)


def withdraw(
    link: Link,
    entrant: Other = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Leave, or take an entrant out. Any game under way is lost."""

    def fields(tournament: "Tournament") -> dict[str, object]:
        return {"entrant": number_of(tournament, entrant), "reason": reason}

    send(link, server, password, "withdraw", fields)


def disqualify(
    link: Link,
    entrant: Entrant,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Take an entrant out of the tournament and its ranking. `check-in` takes it back."""

    def fields(tournament: "Tournament") -> dict[str, object]:
        return {"entrant": number_of(tournament, entrant), "reason": reason}

    send(link, server, password, "disqualify", fields)


def sit_out(
    link: Link,
    entrant: Other = None,
    round: NextRound = None,
    as_draw: Annotated[
        bool, typer.Option("--as-draw", help="For a draw's points, if the organiser grants them.")
    ] = False,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Miss one round, and stay in the tournament."""
    given = {"round": round, "as_draw": as_draw, "reason": reason}
    send(link, server, password, "sit_out", lambda t: {"entrant": number_of(t, entrant), **given})


def cancel_sit_out(
    link: Link,
    entrant: Other = None,
    round: NextRound = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Play in that round after all."""

    def fields(tournament: "Tournament") -> dict[str, object]:
        return {"entrant": number_of(tournament, entrant), "round": round, "reason": reason}

    send(link, server, password, "cancel_sit_out", fields)


def play(link: Link, server: Server = "", password: Password = None) -> None:
    """Wait for your next table, and play there in the terminal."""

    async def sit(tournament: "Tournament") -> "Battle":
        console.note("Waiting for your table…")
        if (battle := await tournament.next_battle()) is None:
            raise BadInput("You have no more games in this tournament.")
        return battle

    shared.play(link, sit, "Give the same command for your next table.", server, password)
