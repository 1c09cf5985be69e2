"""`warlog campaign`."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from warlog_cli import console, timing
from warlog_cli.console import DEFAULT_SERVER, AsJson, BadInput, Password, Server
from warlog_cli.tournament.visit import Link, Name, Reason, dial, tell, user
from warlog_engine.text import quoted

if TYPE_CHECKING:
    from warlog_client import Battle, Campaign, Client
    from warlog_client.messages import Export

T = TypeVar("T")

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run one, or play in one.")

Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A campaign's rule, such as islands=7."),
]
Sheets = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="SHEET", help="A pilot or unit, once for each."),
]
MatchNumber = Annotated[int | None, typer.Argument(metavar="[MATCH]", help="If there are several.")]
SheetName = Annotated[str | None, typer.Argument(metavar="[SHEET]", help="A name, or an id.")]


def _visit(
    link: str, server: str, password: str | None, act: Callable[["Campaign"], Awaitable[T]]
) -> T:
    async def run() -> T:
        async with dial(link, server, password, None) as client:
            return await act(await client.enter_campaign(link))

    return console.run_online(run())


def _do(link: str, server: str, password: str | None, deed: str, fields: dict[str, object]) -> None:
    async def act(campaign: "Campaign") -> None:
        tell(campaign, await campaign.do(deed, **fields))

    _visit(link, server, password, act)


@app.command()
def create(
    ruleset: console.Ruleset = "damn",
    title: Annotated[str, typer.Option(help="For the lobby.")] = "",
    rule: Rules = None,
    option: console.BattleOptions = None,
    lobby: Annotated[bool, typer.Option("--open", help="Anyone may join, with no link.")] = False,
    unlisted: Annotated[bool, typer.Option("--unlisted", help="Keep it out of the lobby.")] = False,
    bank: timing.Bank = None,
    increment: timing.Increment = None,
    decision: timing.Decision = None,
    limit: timing.Limit = None,
    name: Name = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Start a campaign, and get its links."""
    settings = {
        "title": title,
        "rules": console.battle_options(rule),
        "options": console.battle_options(option),
        "clock": timing.clock(bank, increment, decision, limit),
    }

    async def run() -> dict[str, str]:
        async with dial("", server, password, user(name)) as client:
            visibility: Literal["public", "unlisted"] = "unlisted" if unlisted else "public"
            made = await client.organise_campaign(
                ruleset, lobby=lobby, visibility=visibility, **settings
            )
            sign_up = (await made.links()).sign_up
            return {
                "id": made.id,
                "organiser": str(made.own_link),
                "sign_up": str(sign_up),
                "spectators": str(made.link),
            }

    shown = console.run_online(run())
    if as_json:
        console.say_json(shown)
    else:
        labels = {
            "organiser": "Organiser (keep it safe)",
            "sign_up": "To join",
            "spectators": "Spectators",
        }
        console.say(f"{label}: {shown[who]}" for who, label in labels.items())


@app.command()
def join(
    link: Link,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Join, and get your personal link."""

    async def run() -> str:
        async with dial(link, server, password, name) as client:
            return str((await client.join_campaign(link, name)).own_link)

    console.say([console.run_online(run())])
    console.note("That is your link: keep it. `warlog campaign deeds LINK` lists what you can do.")


@app.command()
def show(
    link: Link,
    sheet: SheetName = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Show every sheet and match, or one sheet."""
    from warlog_client.terminal import ledgers

    async def act(campaign: "Campaign") -> None:
        view, card = campaign.view, campaign.sheet(sheet) if sheet else None
        if as_json:
            console.say_json(card or view)
        else:
            console.say(ledgers.sheet(view, card) if card else ledgers.overview(view))

    _visit(link, server, password, act)


@app.command()
def history(
    link: Link,
    sheet: SheetName = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """List every change, or one sheet's, each with its cause."""
    from warlog_client.terminal import ledgers

    async def act(campaign: "Campaign") -> None:
        entries = campaign.history_of(sheet) if sheet else list(campaign.view.history.values())
        if as_json:
            console.say_json(entries)
        else:
            console.say(ledgers.history(campaign.view, entries) or ["Nothing has changed yet."])

    _visit(link, server, password, act)


@app.command()
def deeds(link: Link, server: Server = DEFAULT_SERVER, password: Password = None) -> None:
    """List what `do` takes in this campaign: enlisting, spending experience and the rest."""
    from warlog_client.terminal import ledgers

    async def act(campaign: "Campaign") -> None:
        console.say(ledgers.deeds(campaign.view))

    _visit(link, server, password, act)


@app.command()
def do(
    link: Link,
    deed: Annotated[str, typer.Argument(metavar="DEED", help="From `warlog campaign deeds`.")],
    pairs: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None,
    reason: Reason = "",
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Do anything between battles, as in: do LINK level unit=Leader stat=armor."""
    fields: dict[str, object] = {"reason": reason}
    for pair in pairs or ():
        name, found, value = pair.partition("=")
        if not found:
            raise BadInput(f"A field is NAME=VALUE, not {quoted(pair)}.")
        is_file = name.strip() == "list" and console.is_a_path(value)
        fields[name.strip()] = Path(value) if is_file else value
    _do(link, server, password, deed, fields)


@app.command()
def challenge(
    link: Link,
    ground: Annotated[str, typer.Argument(metavar="WHERE", help="A map, a boss or an island.")],
    against: Annotated[str | None, typer.Option(metavar="PLAYER")] = None,
    sheets: Sheets = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Propose a battle."""
    _do(
        link,
        server,
        password,
        "challenge",
        {"ground": ground, "against": against, "sheets": sheets},
    )


@app.command()
def accept(
    link: Link,
    match: MatchNumber = None,
    sheets: Sheets = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Accept a challenge. Its battle then opens."""
    _do(link, server, password, "accept", {"match": match, "sheets": sheets})


@app.command()
def decline(
    link: Link,
    match: MatchNumber = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Decline a challenge, or take your own back."""
    _do(link, server, password, "decline", {"match": match})


@app.command()
def play(
    link: Link,
    match: MatchNumber = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Fight your battle in the terminal."""
    from warlog_cli.playing import need_terminal
    from warlog_client import Invitation
    from warlog_client.terminal.app import run_terminal

    async def own_name(campaign: "Campaign") -> str:
        return campaign.view.name(campaign.entrant or 0) or user(None)

    async def sit(client: "Client") -> "Battle":
        console.note("Waiting for your battle…")
        return await (await client.enter_campaign(link)).play(match)

    need_terminal()
    url, name = Invitation.parse(link).server or server, _visit(link, server, password, own_name)
    played = console.run_online(run_terminal(url, name, sit, password))
    if played is not None and played.view.outcome is not None:
        console.say([played.view.outcome.text, "`warlog campaign history` has what came of it."])


@app.command()
def links(
    link: Link,
    reissue: Annotated[
        str | None,
        typer.Option(metavar="WHOSE", help="First replace a player's link, or `sign_up`."),
    ] = None,
    reason: Reason = "",
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """For the organiser: the link to join by, and each player's own."""
    from warlog_client import blanks

    async def act(campaign: "Campaign") -> None:
        if reissue is not None:
            whose = reissue if reissue == "sign_up" else blanks.entrant(campaign.view, reissue)
            await campaign.send("reissue", link=whose, reason=reason)
        found = await campaign.links()
        console.say([f"To join: {found.sign_up}"])
        console.say(
            f"{campaign.view.name(number)}: {own}" for number, own in found.entrants.items()
        )

    _visit(link, server, password, act)


@app.command()
def export(
    link: Link,
    out: Annotated[Path, typer.Option(help="A .zip (the archive), a .csv, or an .html to print.")],
    changes: Annotated[
        bool, typer.Option("--history", help="In a CSV: the history, not the sheets.")
    ] = False,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
) -> None:
    """Save the archive that `warlog verify` checks, or the sheets."""
    kinds: dict[str, Export] = {".zip": "archive.zip", ".html": "sheets.html"}
    kinds[".csv"] = "history.csv" if changes else "sheets.csv"
    if (what := kinds.get(out.suffix.lower())) is None:
        raise BadInput(f"Name a .zip, .csv or .html file, not {out}.")
    console.save(out, _visit(link, server, password, lambda campaign: campaign.export(what)))
    console.note(f"Saved {out}.")


@app.command("list")
def list_campaigns(
    server: Server = DEFAULT_SERVER, password: Password = None, as_json: AsJson = False
) -> None:
    """List a server's public campaigns, newest first."""
    from warlog_client.terminal.words import listing

    async def run() -> None:
        async with dial("", server, password, None) as client:
            found = await client.lobby(kind="campaign")
            if as_json:
                console.say_json(found)
            else:
                console.say([*map(listing, found)] or ["No campaigns."])

    console.run_online(run())


@app.command()
def demo(
    ruleset: console.Ruleset = "damn",
    battles: Annotated[int, typer.Option(min=1, max=200)] = 5,
    players: Annotated[int, typer.Option(min=2, max=6)] = 2,
    out: Annotated[Path, typer.Option(help="Where the archive is saved.")] = Path("campaign.zip"),
    seed: Annotated[int | None, typer.Option(help="Makes the results repeatable.")] = None,
    rule: Rules = None,
    option: console.BattleOptions = None,
    server: Annotated[
        str | None, typer.Option(help="Use this server, not a temporary one.")
    ] = None,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Let bots play a campaign, then save and verify its archive."""
    import logging

    from warlog_cli.checking import report_on
    from warlog_server.campaigndemo import run_campaign
    from warlog_server.diagnostics import configure_logging

    console.check_writable(out)
    configure_logging(logging.ERROR)
    settings = {"rules": console.battle_options(rule), "options": console.battle_options(option)}
    played = console.run_online(
        run_campaign(ruleset, players, battles, settings, seed, server, console.note, password)
    )
    console.save(out, played.file)
    report_on([out], played.key, None, as_json)
