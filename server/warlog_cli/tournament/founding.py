"""`create` and `demo`."""

from pathlib import Path
from typing import Annotated, Any, Literal, cast

import typer

from warlog_cli import console, timing
from warlog_cli.console import DEFAULT_SERVER, AsJson, BadInput, Password, Server
from warlog_cli.tournament.visit import Name, dial, user

Format = Annotated[Literal["swiss", "round-robin", "knockout"], typer.Option()]
Rounds = Annotated[int | None, typer.Option(help="Of Swiss. [default: enough for one winner]")]
Cut = Annotated[int, typer.Option(help="How many go on to a knockout.")]
Drawn = Annotated[
    Literal["seed", "scores", "dice", "replay"],
    typer.Option(help="What decides a drawn knockout game."),
]


def _shape(format: str, rounds: int | None, cut: int, drawn: str) -> dict[str, object]:
    format = format.replace("-", "_")
    return {"format": format, "rounds": rounds, "cut": cut, "drawn_knockout": drawn}


def create(
    title: Annotated[str, typer.Option()] = "",
    ruleset: console.Ruleset = "damn",
    format: Format = "swiss",
    rounds: Rounds = None,
    cut: Cut = 0,
    drawn: Drawn = "seed",
    win: Annotated[float, typer.Option(help="Points.")] = 3,
    draw: Annotated[float, typer.Option(help="Points.")] = 1,
    loss: Annotated[float, typer.Option(help="Points.")] = 0,
    bye: Annotated[float | None, typer.Option(help="Points. [default: as a win]")] = None,
    tiebreaks: Annotated[
        str, typer.Option(help="In order, with commas.")
    ] = "buchholz,sonneborn-berger,head-to-head,margin",
    bank: timing.Bank = None,
    increment: timing.Increment = None,
    decision: timing.Decision = None,
    limit: timing.Limit = None,
    no_show: Annotated[
        str | None, typer.Option(metavar="TIME", help="Not to be at the table by then is to lose.")
    ] = None,
    delay: timing.Delay = None,
    lists: Annotated[bool, typer.Option("--lists", help="Each hands in one army list.")] = False,
    check_in: Annotated[bool, typer.Option(help="Pair only those who check in.")] = True,
    real_tables: Annotated[
        bool, typer.Option("--real-tables", help="Open no battles: enter every result.")
    ] = False,
    automatic: Annotated[
        bool, typer.Option("--automatic", help="Once started, go on from round to round.")
    ] = False,
    capacity: Annotated[int, typer.Option(help="The most entrants.")] = 512,
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV of players.")] = None,
    lobby: Annotated[bool, typer.Option("--open", help="Anyone may sign up.")] = False,
    unlisted: Annotated[bool, typer.Option("--unlisted", help="Keep it off the lists.")] = False,
    option: console.BattleOptions = None,
    name: Name = None,
    server: Server = DEFAULT_SERVER,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Create a tournament, and print its links."""
    from warlog_cli.tournament.entrants import read_roster
    from warlog_engine.tournament.settings import Settings

    people = read_roster(roster)["people"] if roster else []
    room = Settings(format=cast(Any, format.replace("-", "_")), capacity=capacity).room
    if len(people) > room:
        raise BadInput(f"The roster has {len(people)} players, and there is room for {room}.")
    order = ["_".join(one.lower().replace("-", " ").split()) for one in tiebreaks.split(",")]
    settings = _shape(format, rounds, cut, drawn) | {
        "title": title,
        "points": {"win": win, "draw": draw, "loss": loss, "bye": bye},
        "tiebreaks": [one for one in order if one],
        "clock": timing.clock(bank, increment, decision, limit),
        "no_show": timing.seconds(no_show),
        "delay": timing.seconds(delay),
        "lists": lists,
        "check_in": check_in,
        "online": not real_tables,
        "automatic": automatic,
        "capacity": capacity,
        "options": console.battle_options(option),
    }

    async def run() -> None:
        async with dial("", server, password, user(name)) as client:
            visibility: Literal["public", "unlisted"] = "unlisted" if unlisted else "public"
            made = await client.organise(ruleset, lobby=lobby, visibility=visibility, **settings)
            links = await made.links()
            shown = {
                "organiser": made.own_link,
                "referee": links.referee,
                "sign_up": links.sign_up,
                "spectators": made.link,
            }
            if as_json:
                console.say_json({"id": made.id} | {who: str(one) for who, one in shown.items()})
            else:
                labels = ("Organiser (keep it safe)", "Referees", "Sign-up", "Spectators")
                console.say(f"{a}: {b}" for a, b in zip(labels, shown.values(), strict=True))
            if people:
                await made.send("enter", people=people)
                console.note(f"{len(people)} entered. `warlog tournament links` has their links.")

    console.run_online(run())


def demo(
    players: Annotated[int, typer.Option(min=2, max=256)] = 16,
    out: Annotated[Path, typer.Option(help="Where the archive is saved.")] = Path("event.zip"),
    ruleset: console.Ruleset = "damn",
    format: Format = "swiss",
    rounds: Rounds = None,
    cut: Cut = 0,
    drawn: Drawn = "seed",
    seed: Annotated[int | None, typer.Option(help="Makes the results repeatable.")] = None,
    bot: Annotated[str, typer.Option(help="Every entrant's.")] = "sensible",
    option: console.BattleOptions = None,
    server: Annotated[
        str | None, typer.Option(help="Use this server, not a temporary one.")
    ] = None,
    password: Password = None,
    as_json: AsJson = False,
) -> None:
    """Let bots play a whole tournament, then save and verify its archive."""
    import logging

    from warlog_cli.checking import report_on
    from warlog_server.diagnostics import configure_logging
    from warlog_server.tournamentdemo import run_tournament

    console.check_writable(out)
    configure_logging(logging.ERROR)
    settings = _shape(format, rounds, cut, drawn) | {"options": console.battle_options(option)}
    played = console.run_online(
        run_tournament(ruleset, players, settings, bot, seed, server, console.note, password)
    )
    console.save(out, played.file)
    report_on([out], played.key, None, as_json)
