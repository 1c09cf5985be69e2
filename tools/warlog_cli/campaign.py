"""`warlog campaign`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console, demos, durations, hosting
from warlog_cli.console import AsJson, BadInput, Name, Password, Server
from warlog_cli.links import Link, Reason, Visits, dial, tell
from warlog_engine.text.strings import quoted

if TYPE_CHECKING:
    from warlog_client import Battle, Campaign
    from warlog_protocol.messages import Export

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Run, play in or watch a campaign."
)

Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A campaign's rule, such as islands=7."),
]
Sheets = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="SHEET", help="A pilot or unit, once for each."),
]
OnBehalf = Annotated[
    str | None,
    typer.Option("--for", metavar="ENTRANT", help="For the organiser: whose deed it is."),
]
MatchNumber = Annotated[int | None, typer.Argument(metavar="MATCH", help="If there are several.")]
SheetName = Annotated[str | None, typer.Argument(metavar="SHEET", help="A name, or an id.")]

_visit: Visits["Campaign"] = Visits("campaign", lambda client, link: client.enter_campaign(link))
_shared = hosting.Commands(_visit)


def _do(
    link: str, server: str, password: str | None, deed: str, fields: Mapping[str, object]
) -> None:
    async def act(campaign: "Campaign") -> None:
        tell(campaign, await campaign.do(deed, **fields))

    _visit(link, server, password, act)


@app.command()
def create(
    ruleset: console.Ruleset = "damn",
    title: console.Title = "",
    rule: Rules = None,
    option: console.BattleOptions = None,
    lobby: hosting.Lobby = False,
    visibility: hosting.Visibility = "public",
    bank: durations.Bank = None,
    increment: durations.Increment = None,
    decision: durations.Decision = None,
    time_limit: durations.TimeLimit = None,
    delay: durations.Delay = None,
    name: Name = None,
    server: Server = "",
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Create a campaign, and print its links."""
    settings = {
        "title": title,
        "rules": console.battle_options(rule),
        "options": console.battle_options(option),
        "clock": durations.clock(bank, increment, decision, time_limit),
        "delay": durations.seconds(delay),
    }

    async def run() -> None:
        async with dial(server, password, console.user(name)) as client:
            made = await client.organise_campaign(
                ruleset, lobby=lobby, visibility=visibility, **settings
            )
            await hosting.announce(made, as_json)

    console.run_online(run())


@app.command()
def sign_up(
    link: Link,
    name: hosting.Entering,
    qr: hosting.QrCodes = False,
    server: Server = "",
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Sign up by the sign-up link, and print your personal link."""
    own = _shared.sign_up(link, name, lambda it: it.join_campaign(link, name), server, password)
    hosting.show_link("Personal link", own, qr, as_json)
    console.note("Keep it. `warlog campaign deeds LINK` lists what you can do with it.")


@app.command()
def show(
    link: Link,
    sheet: SheetName = None,
    server: Server = "",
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
    server: Server = "",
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
def deeds(
    link: Link, server: Server = "", password: Password = None, as_json: AsJson = False
) -> None:
    """List the deeds that `do` takes here, with their fields."""
    from warlog_client.terminal import ledgers

    async def act(campaign: "Campaign") -> None:
        if as_json:
            console.say_json(campaign.view.deeds)
        else:
            console.say(ledgers.deeds(campaign.view))

    _visit(link, server, password, act)


@app.command()
def do(
    link: Link,
    deed: Annotated[str, typer.Argument(metavar="DEED", help="From `warlog campaign deeds`.")],
    pairs: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE")] = None,
    entrant: OnBehalf = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Do anything between battles. Such as: do LINK level unit=Leader stat=armor"""
    fields: dict[str, object] = {"entrant": entrant, "reason": reason}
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
    against: Annotated[
        str | None, typer.Option(metavar="ENTRANT", help="A name or a number.")
    ] = None,
    sheets: Sheets = None,
    entrant: OnBehalf = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Propose a battle."""
    fields = {"ground": ground, "against": against, "sheets": sheets}
    _do(link, server, password, "challenge", fields | {"entrant": entrant, "reason": reason})


@app.command()
def accept(
    link: Link,
    match: MatchNumber = None,
    sheets: Sheets = None,
    entrant: OnBehalf = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Accept a challenge. Its battle then opens."""
    fields = {"match": match, "sheets": sheets, "entrant": entrant, "reason": reason}
    _do(link, server, password, "accept", fields)


@app.command()
def decline(
    link: Link,
    match: MatchNumber = None,
    entrant: OnBehalf = None,
    reason: Reason = "",
    server: Server = "",
    password: Password = None,
) -> None:
    """Decline a challenge, or take your own back."""
    _do(link, server, password, "decline", {"match": match, "entrant": entrant, "reason": reason})


@app.command()
def play(
    link: Link,
    match: MatchNumber = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """Fight your battle in the terminal."""

    async def sit(campaign: "Campaign") -> "Battle":
        console.note("Waiting for your battle…")
        return await campaign.next_battle(match)

    _shared.play(link, sit, "`warlog campaign history` has what came of it.", server, password)


@app.command()
def rule(
    link: Link,
    match: Annotated[int, typer.Argument(metavar="MATCH", help="Its number, from `show`.")],
    verdict: hosting.Verdict = None,
    reason: Reason = "",
    winner: Annotated[
        str | None, typer.Option(help="If awarded: a player's name, draw or neither.")
    ] = None,
    piece: hosting.Piece = "",
    health: hosting.Health = 0,
    time: hosting.Gift = None,
    name: Name = None,
    server: Server = "",
    password: Password = None,
) -> None:
    """See the audit of a match's dispute, or rule on it."""
    from warlog_client.terminal import sheets

    async def act(campaign: "Campaign") -> None:
        if verdict is None:
            dispute = await campaign.open_dispute(match)
            console.say(sheets.evidence(dispute, await campaign.battle_file(match)))
        else:
            changes = {"piece": piece, "health": health, "seconds": durations.seconds(time)}
            before = campaign.number
            await campaign.rule(match, verdict, reason, winner=winner, **changes)
            tell(campaign, before + 1)

    _visit(link, server, password, act, console.user(name))


@app.command()
def watch(link: Link, server: Server = "", password: Password = None) -> None:
    """Show it as it stands, then tell all that happens."""
    from warlog_client.terminal import ledgers

    async def act(campaign: "Campaign") -> None:
        console.say([*ledgers.overview(campaign.view), ""])
        async for update in campaign.updates():
            console.say(update.lines)

    _visit(link, server, password, act)


@app.command()
def export(
    link: Link,
    out: Annotated[
        Path | None,
        typer.Option(help="A .zip (the archive), a .csv or an .html. [default: ID.zip]"),
    ] = None,
    changes: Annotated[
        bool, typer.Option("--history", help="In a CSV: the history, not the sheets.")
    ] = False,
    server: Server = "",
    password: Password = None,
) -> None:
    """Save the archive that `warlog verify` checks, or the sheets."""
    table: Export = "history.csv" if changes else "sheets.csv"
    kinds: dict[str, Export] = {".zip": "archive.zip", ".csv": table, ".html": "sheets.html"}
    _shared.export(link, out, kinds, server, password)


@app.command()
def demo(
    ruleset: console.Ruleset = "damn",
    battles: Annotated[int, typer.Option(min=1, max=200)] = 5,
    players: Annotated[int, typer.Option(min=2, max=6)] = 2,
    out: Annotated[Path, typer.Option(help="Where the archive is saved.")] = Path("campaign.zip"),
    seed: demos.Seed = None,
    rule: Rules = None,
    option: console.BattleOptions = None,
    server: demos.OwnServer = None,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Let bots play a campaign, then save and verify its archive."""
    from warlog_lab.demos.campaign import run_campaign

    settings = {"rules": console.battle_options(rule), "options": console.battle_options(option)}
    demos.show_off(
        lambda: run_campaign(
            ruleset, players, battles, settings, seed, server, console.note, password
        ),
        out,
        is_seeded_elsewhere=server is not None and seed is not None,
        as_json=as_json,
    )


_shared.add_to(app)
