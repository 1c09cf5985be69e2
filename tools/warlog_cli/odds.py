"""`odds`."""

from typing import Annotated, Any

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput
from warlog_cli.queries import query

app = typer.Typer(
    help="Give the exact odds of an attack.", no_args_is_help=True, rich_markup_mode=None
)

Using = Annotated[str | None, typer.Option(help="A weapon, an ability or a card.")]
Distance = Annotated[int, typer.Option(min=1, help="1 is next to it.")]
OfAttacker = Annotated[
    list[str] | None,
    typer.Option("--attacker", metavar="NAME=VALUE", help="How it stands, such as terrain=forest."),
]
OfTarget = Annotated[
    list[str] | None, typer.Option("--target", metavar="NAME=VALUE", help="The same.")
]

_LISTS = ("friends", "broken", "wounds", "mutations")
_BAR = 40


def _party(pairs: list[str] | None) -> dict[str, Any]:
    return {
        name: [part.strip() for part in value.split(",")]
        if name in _LISTS and isinstance(value, str)
        else value
        for name, value in console.battle_options(pairs).items()
    }


@app.command()
def damn(
    attacker: Annotated[
        str | None,
        typer.Argument(metavar="ATTACKER", help='Such as "Veterans + Pistol", or 5D/3A/2M/2N.'),
    ] = None,
    target: Annotated[str | None, typer.Argument(metavar="TARGET")] = None,
    using: Using = None,
    distance: Distance = 1,
    moved: Annotated[bool, typer.Option("--moved", help="It has moved, or charged.")] = False,
    flank: Annotated[bool, typer.Option("--flank", help="It is behind the target.")] = False,
    hidden: Annotated[bool, typer.Option("--hidden", help="It strikes from hiding.")] = False,
    of_attacker: OfAttacker = None,
    of_target: OfTarget = None,
    option: console.BattleOptions = None,
    damage: Annotated[int | None, typer.Option(min=0, max=100, help="Or bare attack dice.")] = None,
    armor: Annotated[int | None, typer.Option(min=0, max=100, help="And bare armor dice.")] = None,
    as_json: AsJson = False,
) -> None:
    """The damage of one attack."""
    if attacker is None and damage is not None and armor is not None:
        _show_pools(query("damn", "odds", {"damage": damage, "armor": armor}), as_json)
        return
    if attacker is None or target is None or (damage, armor) != (None, None):
        raise BadInput("Name an attacker and a target, or else give --damage and --armor.")
    asked = {
        "attacker": _party(of_attacker) | {"unit": attacker},
        "target": _party(of_target) | {"unit": target},
        "options": console.battle_options(option),
    }
    situation = {
        "using": using,
        "distance": distance,
        "moved": moved,
        "flank": flank,
        "hidden": hidden,
    }
    _show_attack(query("damn", "attack_odds", asked | situation), as_json)


@app.command()
def penance(
    attacker: Annotated[
        str | None, typer.Argument(metavar="ATTACKER", help='Such as "church warden".')
    ] = None,
    target: Annotated[str | None, typer.Argument(metavar="TARGET")] = None,
    using: Using = None,
    distance: Distance = 1,
    side: Annotated[
        str, typer.Option(help="The target's: front, weapon, shield, flank or rear.")
    ] = "front",
    spend: Annotated[
        list[str] | None, typer.Option(help="Of Taint, such as exposed_weakness.")
    ] = None,
    of_attacker: OfAttacker = None,
    of_target: OfTarget = None,
    advantage: Annotated[
        int | None, typer.Option(min=-2, max=2, help="Or bare net Advantage.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """The total and damage of one attack. With no Caskets, the total alone."""
    if attacker is None:
        _show_pools(query("penance", "odds", {"advantage": advantage or 0}), as_json)
        return
    if target is None or advantage is not None:
        raise BadInput("Name an attacker and a target, or else give --advantage.")
    asked = {
        "attacker": _party(of_attacker) | {"casket": attacker},
        "target": _party(of_target) | {"casket": target},
    }
    situation = {"using": using, "distance": distance, "side": side, "spends": spend or []}
    _show_attack(query("penance", "attack_odds", asked | situation), as_json)


def _chart(name: str, chances: dict[str, str]) -> list[str]:
    from fractions import Fraction

    from warlog_engine.chance.odds import percent

    lines, or_more = (
        [f"{name:>6}  {'Chance':>10}  {'Or more':>10}  {'':{_BAR}}  Exactly"],
        Fraction(1),
    )
    likeliest = max(map(Fraction, chances.values()))
    for result, ratio in chances.items():
        chance = Fraction(ratio)
        bar = "█" * round(_BAR * chance / likeliest)
        lines.append(
            f"{result:>6}  {percent(chance):>10}  {percent(or_more):>10}  {bar:{_BAR}}  {ratio}"
        )
        or_more -= chance
    return lines


def _show_pools(answer: dict[str, Any], as_json: bool) -> None:
    if as_json:
        console.say_json(answer)
    else:
        console.say(
            line for name, odds in answer.items() for line in _chart(name.capitalize(), odds)
        )


def _show_attack(answer: dict[str, Any], as_json: bool) -> None:
    from fractions import Fraction

    from warlog_engine.chance.odds import percent

    if as_json:
        console.say_json(answer)
        return
    console.say([f"{answer['attack']}."])
    for odds in answer["odds"]:
        console.say(["", f"{odds['label']}: {odds['summary']}"])
        for pool in odds["pools"]:
            sources = ", ".join(f"{amount:+} {name}" for name, amount in pool["sources"])
            console.say([f"{pool['label']} {pool['dice']}: {sources}"])
        console.say(_chart("Result", odds["chances"]))
    kill = f"{percent(Fraction(answer['kill']))} ({answer['kill']})"
    console.say(["", f"The chance to kill it, from {answer['health']} Health, is {kill}."])
