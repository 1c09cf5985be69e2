"""The commands about who is in a tournament."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from warlog_cli import console
from warlog_cli.console import DEFAULT_SERVER, AsJson, BadInput, Password, Server
from warlog_cli.tournament.visit import (
    Entrant,
    Link,
    Other,
    Reason,
    dial,
    number_of,
    send,
    tell,
    user,
    visit,
)

if TYPE_CHECKING:
    from warlog_client import Invitation, Tournament

File = Annotated[Path, typer.Argument(metavar="FILE")]
Club = Annotated[str, typer.Option(help="Club-mates are kept apart in round one.")]
Seed = Annotated[int | None, typer.Option(help="For a knockout; 1 is the best.")]
QrCodes = Annotated[bool, typer.Option("--qr", help="With a QR code.")]


def read_roster(file: Path) -> dict[str, Any]:
    from msgspec import to_builtins

    from warlog_client import WarlogError
    from warlog_client.files import read_text
    from warlog_engine.tournament.roster import read
    from warlog_engine.vocabulary import Refusal

    try:
        found = read(read_text(file))
    except WarlogError as error:
        raise BadInput(str(error)) from error
    if isinstance(found, Refusal):
        raise BadInput(found.message)
    if found.ignored:
        console.note(f"Columns not used: {', '.join(found.ignored)}.")
    if found.skipped:
        lines = ", ".join(map(str, found.skipped))
        console.note(f"Lines taken for titles, comments or totals: {lines}.")
    return dict(to_builtins(found))


def check_roster(file: File, as_json: AsJson = False) -> None:
    """Say how a roster would be read. It needs no server."""
    people = read_roster(file)["people"]
    if as_json:
        console.say_json(people)
    else:
        console.say("; ".join(f"{k}: {value}" for k, value in one.items()) for one in people)


def roster(
    link: Link,
    file: File,
    reason: Reason = "",
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Enter everyone in a CSV who is not yet entered."""
    people = read_roster(file)["people"]
    send(link, server, password, "enter", lambda _: {"people": people, "reason": reason})


def _show_link(label: str, link: "Invitation", qr: bool) -> None:
    console.say([f"{label}: {link}"])
    if qr:
        console.show_qr_code(str(link))


def enter(
    link: Link,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    club: Club = "",
    seed: Seed = None,
    reason: Reason = "",
    qr: QrCodes = False,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Enter one player, even late, and print their personal link."""

    async def act(tournament: "Tournament") -> None:
        person = {"name": name.strip(), "club": club.strip(), "seed": seed}
        tell(tournament, await tournament.send("enter", people=[person], reason=reason))
        personal = (await tournament.links()).entrants[number_of(tournament, name) or 0]
        _show_link("Personal link", personal, qr)

    visit(link, server, password, act)


def sign_up(
    link: Link,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    club: Club = "",
    qr: QrCodes = False,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Sign up by the sign-up link, and print your personal link."""

    async def run() -> None:
        async with dial(link, server, password, name) as client:
            _show_link("Personal link", (await client.sign_up(link, name, club)).own_link, qr)

    console.run_online(run())


def links(
    link: Link,
    entrant: Other = None,
    qr: QrCodes = False,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Print the links to hand out, or one entrant's."""

    async def act(tournament: "Tournament") -> None:
        found, only = await tournament.links(), number_of(tournament, entrant)
        shared = {} if only else {"referee": found.referee, "sign_up": found.sign_up}
        personal = {
            one.name: found.entrants[one.number]
            for one in tournament.view.entrants.values()
            if only in (None, one.number) and one.number in found.entrants
        }
        if as_json:
            texts = {name: str(one) for name, one in personal.items()}
            console.say_json({who: str(one) for who, one in shared.items()} | {"entrants": texts})
            return
        for label, one in zip(("Referees", "Sign-up"), shared.values(), strict=False):
            _show_link(label, one, qr)
        for name, one in personal.items():
            _show_link(f"For {name}", one, qr)

    visit(link, server, password, act)


def reissue(
    link: Link,
    whose: Annotated[str, typer.Argument(metavar="WHOSE", help="An entrant, referee or sign-up.")],
    reason: Reason = "",
    qr: QrCodes = False,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Replace a link. The old one stops working, and its device loses the seat."""

    async def act(tournament: "Tournament") -> None:
        shared = {"referee": "referee", "sign-up": "sign_up"}.get(whose)
        number = 0 if shared else number_of(tournament, whose) or 0
        tell(tournament, await tournament.send("reissue", link=shared or number, reason=reason))
        found = await tournament.links()
        _show_link("New link", getattr(found, shared) if shared else found.entrants[number], qr)

    visit(link, server, password, act)


def amend(
    link: Link,
    entrant: Entrant,
    name: Annotated[str | None, typer.Option()] = None,
    club: Annotated[str | None, typer.Option()] = None,
    seed: Seed = None,
    reason: Reason = "",
    server: Server = DEFAULT_SERVER,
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
    server: Server = DEFAULT_SERVER,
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
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Hand in an army list. It is checked now, and locked at the start."""
    from warlog_client.files import read_text

    def fields(tournament: "Tournament") -> dict[str, object]:
        is_file = bool(set(given) & set("./\\")) or Path(given).is_file()
        text = read_text(Path(given)) if is_file else given
        return {"text": text, "entrant": number_of(tournament, entrant), "reason": reason}

    send(link, server, password, "list", fields)


def withdraw(
    link: Link,
    entrant: Other = None,
    reason: Reason = "",
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Leave, or take an entrant out. Any game under way is lost."""

    def fields(tournament: "Tournament") -> dict[str, object]:
        return {"entrant": number_of(tournament, entrant), "reason": reason}

    send(link, server, password, "withdraw", fields)


def play(link: Link, server: Server = DEFAULT_SERVER, password: Password = None) -> None:
    """Wait for your next table, and play there in the terminal."""
    from warlog_cli.playing import need_terminal
    from warlog_client import Battle, Client, Invitation, Refused
    from warlog_client.terminal.app import run_terminal

    async def own_name(tournament: "Tournament") -> str:
        """As a guest's name, it keeps two entrants at one computer apart."""
        return tournament.view.name(tournament.entrant) or user(None)

    async def sit(client: Client) -> Battle:
        tournament = await client.enter(link)
        console.note("Waiting for your table…")
        if (battle := await tournament.next_battle()) is None:
            raise Refused("ended", "You have no more games in this tournament.")
        return battle

    need_terminal()
    url, name = Invitation.parse(link).server or server, visit(link, server, password, own_name)
    played = console.run_online(run_terminal(url, name, sit, password))
    if played is not None and played.view.outcome is not None:
        console.say([played.view.outcome.text, "Give the same command for your next table."])
