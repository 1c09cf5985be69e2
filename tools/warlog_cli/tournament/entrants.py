"""The commands about who is in a tournament."""

from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console, hosting
from warlog_cli.console import AsJson, BadInput
from warlog_cli.hosting import Entering, QrCodes, show_link
from warlog_cli.links import Entrant, Other, Reason, Remote, number_of, tell
from warlog_cli.tournament.common import send

if TYPE_CHECKING:
    from warlog_client import Battle, Tournament

Club = Annotated[str, typer.Option(help="Club-mates are kept apart in round one.")]
Seed = Annotated[int | None, typer.Option(help="For a knockout; 1 is the best.")]
NextRound = Annotated[int | None, typer.Option("--round", help="[default: the next]")]


async def enter(
    host: "Tournament",
    name: Entering,
    club: Club = "",
    seed: Seed = None,
    reason: Reason = "",
    qr: QrCodes = False,
    as_json: AsJson = False,
) -> None:
    """Enter one player, even late, and print their personal link."""
    person = {"name": name.strip(), "club": club.strip(), "seed": seed}
    record = await host.send("enter", people=[person], reason=reason)
    if not as_json:
        tell(host, record)
    personal = (await host.links()).entrants[number_of(host, name) or 0]
    show_link("Personal link", personal, qr, as_json)


def sign_up(
    remote: Remote["Tournament"],
    name: Entering,
    club: Club = "",
    qr: QrCodes = False,
    as_json: AsJson = False,
) -> None:
    """Sign up by the sign-up link, and print your personal link."""
    hosting.sign_up(remote, lambda it, link: it.sign_up(link, name, club), name, qr, as_json)


async def amend(
    host: "Tournament",
    entrant: Entrant,
    name: Annotated[str | None, typer.Option(help="The new one.")] = None,
    club: Annotated[str | None, typer.Option(help="The new one.")] = None,
    seed: Seed = None,
    reason: Reason = "",
) -> None:
    """Put right an entrant's name, club or seed."""
    number = number_of(host, entrant)
    await send(host, "amend", entrant=number, name=name, club=club, seed=seed, reason=reason)


async def check_in(
    host: "Tournament",
    entrant: Other = None,
    everyone: Annotated[bool, typer.Option("--all", help="Everyone who is entered.")] = False,
    reason: Reason = "",
) -> None:
    """Say that you are here, or that an entrant is."""
    who = "all" if everyone else number_of(host, entrant)
    await send(host, "check_in", entrant=who, reason=reason)


async def army(
    host: "Tournament",
    given: Annotated[str, typer.Argument(metavar="LIST", help="A file, or a ready-made name.")],
    entrant: Other = None,
    reason: Reason = "",
) -> None:
    """Hand in an army list. It is checked now, and locked at the start."""
    text = console.id_or_text(given)
    await send(host, "list", text=text, entrant=number_of(host, entrant), reason=reason)


async def withdraw(host: "Tournament", entrant: Other = None, reason: Reason = "") -> None:
    """Leave, or take an entrant out. Any game under way is lost."""
    await send(host, "withdraw", entrant=number_of(host, entrant), reason=reason)


async def disqualify(host: "Tournament", entrant: Entrant, reason: Reason = "") -> None:
    """Take an entrant out of the tournament and its ranking. `check-in` takes it back."""
    await send(host, "disqualify", entrant=number_of(host, entrant), reason=reason)


async def sit_out(
    host: "Tournament",
    entrant: Other = None,
    round: NextRound = None,
    as_draw: Annotated[
        bool, typer.Option("--as-draw", help="For a draw's points, if the organiser grants them.")
    ] = False,
    reason: Reason = "",
) -> None:
    """Miss one round, and stay in the tournament."""
    number = number_of(host, entrant)
    await send(host, "sit_out", entrant=number, round=round, as_draw=as_draw, reason=reason)


async def cancel_sit_out(
    host: "Tournament", entrant: Other = None, round: NextRound = None, reason: Reason = ""
) -> None:
    """Play in that round after all."""
    await send(host, "cancel_sit_out", entrant=number_of(host, entrant), round=round, reason=reason)


def play(remote: Remote["Tournament"]) -> None:
    """Wait for your next table, and play there in the terminal."""

    async def sit(tournament: "Tournament") -> "Battle":
        console.note("Waiting for your table…")
        if (battle := await tournament.next_battle()) is None:
            raise BadInput("You have no more games in this tournament.")
        return battle

    hosting.play(remote, sit, "Give the same command for your next table.")
