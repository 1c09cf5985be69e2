"""`catalog`, `army` and `scenario`: questions put to a ruleset."""

from pathlib import Path
from typing import Annotated, Any

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput

army = typer.Typer(help="Check an army list, or print one to start from.", no_args_is_help=True)
scenario = typer.Typer(
    help="Check a scenario or map, or print one to start from.", no_args_is_help=True
)


def query(ruleset: str, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    from warlog_engine.registry import BATTLE, find_decider
    from warlog_engine.vocabulary import Refusal

    decider = find_decider(BATTLE, ruleset)
    answer = decider if isinstance(decider, Refusal) else decider.query(name, arguments)
    if isinstance(answer, Refusal):
        raise BadInput(answer.message)
    return answer


def check_army(file: Path, ruleset: str) -> dict[str, Any]:
    return query(ruleset, "army", {"text": console.read_text(file)})


def _report(report: dict[str, Any], verdict: str, as_json: bool) -> None:
    lines = report.pop("lines")
    console.report(report, lines, as_json)
    raise typer.Exit(0 if report[verdict] else 1)


@army.command("check")
def army_check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="TOML, or a CSV roster.")],
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
    as_json: AsJson = False,
) -> None:
    """Give a list's cost and every fault. Exit 1 if it is not legal."""
    _report(check_army(file, ruleset), "legal", as_json)


@army.command("example")
def army_example(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A size, a faction or a squad; or gang.csv.")
    ],
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
) -> None:
    """Print a list to start from."""
    console.say(query(ruleset, "example", {"name": name})["text"].splitlines())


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
    as_json: AsJson = False,
) -> None:
    """Browse or search a game's units, cards, gear and maps."""
    from warlog_client.terminal import catalog as browsing

    wanted = " ".join(words or ()).split()
    found = browsing.search(whole := query(ruleset, "catalog", {}), wanted)
    if as_json:
        console.say_json(found)
    elif any(found.values()):
        console.say(browsing.tables(found, in_full=bool(wanted)))
    else:
        console.say([browsing.nothing_for(whole, wanted)])
