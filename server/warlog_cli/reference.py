"""`odds` and `catalog`: questions put to a ruleset."""

from typing import Annotated, Any

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput

odds = typer.Typer(help="Exact odds.", no_args_is_help=True)


def _query(ruleset: str, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    from warlog_engine.registry import BATTLE, find_decider
    from warlog_engine.vocabulary import Refusal

    decider = find_decider(BATTLE, ruleset)
    answer = decider if isinstance(decider, Refusal) else decider.query(name, arguments)
    if isinstance(answer, Refusal):
        raise BadInput(answer.message)
    return answer


@odds.command("damn")
def damn_odds(
    damage: Annotated[int, typer.Option(min=0, max=100, help="Attack dice.")],
    armor: Annotated[int, typer.Option(min=0, max=100, help="Armor dice.")],
    as_json: AsJson = False,
) -> None:
    """The damage of one attack, by the base rules."""
    _show_odds(_query("damn", "odds", {"damage": damage, "armor": armor}), as_json)


@odds.command("penance")
def penance_odds(
    advantage: Annotated[int, typer.Option(min=-2, max=2, help="Net Advantage.")] = 0,
    as_json: AsJson = False,
) -> None:
    """The total of the two Attack Dice that are kept."""
    _show_odds(_query("penance", "odds", {"advantage": advantage}), as_json)


def _show_odds(answer: dict[str, Any], as_json: bool) -> None:
    from fractions import Fraction

    from warlog_engine.odds import percent

    if as_json:
        console.say_json(answer)
        return
    for name, chances in answer.items():
        console.say([f"{name.capitalize():>6}  {'Chance':>10}  {'Or more':>10}  Exactly"])
        or_more = Fraction(1)
        for result, chance in chances.items():
            console.say(
                [f"{result:>6}  {percent(Fraction(chance)):>10}  {percent(or_more):>10}  {chance}"]
            )
            or_more -= Fraction(chance)


def catalog(
    ruleset: Annotated[str, typer.Argument(metavar="RULESET")], as_json: AsJson = False
) -> None:
    """List a game's units or cards, maps and scenarios."""
    from rich.console import Console
    from rich.table import Table

    answer = _query(ruleset, "catalog", {})
    if as_json:
        console.say_json(answer)
        return
    for section, entries in answer.items():
        if not entries:
            continue
        columns = [name for name, value in entries[0].items() if isinstance(value, str | int)]
        table = Table(title=section.capitalize(), box=None, title_justify="left", pad_edge=False)
        for name in columns:
            table.add_column(name)
        for entry in entries:
            table.add_row(*(str(entry[name]) for name in columns))
        # Long lines read better than names broken across a narrow terminal's rows.
        Console(markup=False, width=200).print(table, "")
