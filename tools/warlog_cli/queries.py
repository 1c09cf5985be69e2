"""`catalog`, `army`, `deck`, `pack` and `scenario`: questions put to a ruleset."""

from pathlib import Path
from typing import Annotated, Any

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput

_CARD_GAME = "penance"

army = typer.Typer(help="Check an army list, or print one to start from.", no_args_is_help=True)
deck = typer.Typer(help="Check a deck, or print one to start from.", no_args_is_help=True)
packs = typer.Typer(help="Check a homebrew pack.", no_args_is_help=True)
scenario = typer.Typer(
    help="Check a scenario or map, or print one to start from.", no_args_is_help=True
)


def query(ruleset: str, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    from msgspec.structs import astuple

    from warlog_engine.registry import BATTLE, find_decider
    from warlog_engine.vocabulary import Refusal, Refused

    decider = find_decider(BATTLE, ruleset)
    answer = decider if isinstance(decider, Refusal) else decider.query(name, arguments)
    if isinstance(answer, Refusal):
        raise console.bad_input(Refused(*astuple(answer)))
    return answer


def _check_army(file: Path, ruleset: str, pack: object) -> dict[str, Any]:
    return query(
        ruleset, "army", {"text": console.read_text(file)} | ({"pack": pack} if pack else {})
    )


def legal_army(file: Path, ruleset: str, pack: object) -> dict[str, Any]:
    if not (checked := _check_army(file, ruleset, pack))["legal"]:
        raise BadInput(*checked["lines"])
    return checked


def _report(report: dict[str, Any], verdict: str, as_json: bool) -> None:
    lines = report.pop("lines")
    console.report(report, lines, as_json)
    raise typer.Exit(0 if report[verdict] else 1)


@army.command("check")
def army_check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="TOML, or a CSV roster.")],
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
    pack: console.Pack = None,
    as_json: AsJson = False,
) -> None:
    """Give a list's cost and every fault. Exit 1 if it is not legal."""
    _report(_check_army(file, ruleset, pack and console.read_text(pack)), "legal", as_json)


@army.command("example")
def army_example(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A size, a faction or a squad; or gang.csv.")
    ],
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
) -> None:
    """Print a list to start from."""
    console.say(query(ruleset, "example", {"name": name})["text"].splitlines())


@deck.command("check")
def deck_check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="In TOML.")],
    ruleset: console.Ruleset = _CARD_GAME,
    pack: console.Pack = None,
    as_json: AsJson = False,
) -> None:
    """Give a deck's cards and every fault. Exit 1 if it is not legal."""
    army_check(file, ruleset, pack, as_json)


@deck.command("example")
def deck_example(
    name: Annotated[str, typer.Argument(metavar="NAME", help='Such as "church warden".')],
    ruleset: console.Ruleset = _CARD_GAME,
) -> None:
    """Print a deck to start from."""
    army_example(name, ruleset)


@packs.command("check")
def pack_check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="In TOML.")],
    ruleset: Annotated[str | None, typer.Option(help="[default: the file's `game`]")] = None,
    as_json: AsJson = False,
) -> None:
    """Give every fault of a pack, with its line. Exit 1 if it is not playable."""
    from warlog_engine.packs import fields_of, game_of
    from warlog_engine.vocabulary import Refused

    text = console.read_text(file)
    try:
        game = ruleset or game_of(fields_of(text)) or console.DEFAULT_RULESET
    except Refused as refusal:
        raise console.bad_input(refusal) from refusal
    _report(query(game, "pack", {"pack": text}), "playable", as_json)


@scenario.command("check")
def scenario_check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A scenario or a map, in TOML.")],
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
    as_json: AsJson = False,
) -> None:
    """Give every fault of a scenario or a map. Exit 1 if it is not playable."""
    _report(query(ruleset, "scenario", {"text": console.read_text(file)}), "playable", as_json)


@scenario.command("example")
def scenario_example(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="From `warlog catalog damn scenarios`.")
    ],
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
) -> None:
    """Print a scenario to start from."""
    console.say(query(ruleset, "scenario_example", {"name": name})["text"].splitlines())


def catalog(
    ruleset: Annotated[str, typer.Argument(metavar="RULESET", help="Such as damn or penance.")],
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORDS", help="A section, such as gear, or words to look for."),
    ] = None,
    pack: console.Pack = None,
    as_json: AsJson = False,
) -> None:
    """Browse or search a game's units, cards, gear and maps."""
    from warlog_client.terminal import catalog as browsing

    wanted = " ".join(words or ()).split()
    found = browsing.search(whole := query(ruleset, "catalog", console.with_pack(pack)), wanted)
    if as_json:
        console.say_json(found)
    elif any(found.values()):
        console.say(browsing.tables(found, in_full=bool(wanted)))
    else:
        console.say([browsing.nothing_for(whole, wanted)])
