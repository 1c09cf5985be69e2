"""The answers to the `odds` and `attack_odds` queries, as text with charts."""

from collections.abc import Iterator
from fractions import Fraction

from warlog_engine.chance.odds import percent
from warlog_engine.vocabulary import Json

_BAR = 40


def _chart(name: str, chances: dict[str, str]) -> Iterator[str]:
    yield f"{name:>6}  {'Chance':>10}  {'Or more':>10}  {'':{_BAR}}  Exactly"
    likeliest, or_more = max(map(Fraction, chances.values())), Fraction(1)
    for result, ratio in chances.items():
        chance = Fraction(ratio)
        bar = "█" * round(_BAR * chance / likeliest)
        yield f"{result:>6}  {percent(chance):>10}  {percent(or_more):>10}  {bar:{_BAR}}  {ratio}"
        or_more -= chance


def pools_as_text(answer: Json) -> list[str]:
    return [line for name, odds in answer.items() for line in _chart(name.capitalize(), odds)]


def attack_as_text(answer: Json) -> list[str]:
    lines = [f"{answer['attack']}."]
    for odds in answer["odds"]:
        lines += ["", f"{odds['label']}: {odds['summary']}"]
        for pool in odds["pools"]:
            sources = ", ".join(f"{amount:+} {name}" for name, amount in pool["sources"])
            lines.append(f"{pool['label']} {pool['dice']}: {sources}")
        lines += _chart("Result", odds["chances"])
    kill = f"{percent(Fraction(answer['kill']))} ({answer['kill']})"
    return [*lines, "", f"The chance to kill it, from {answer['health']} Health, is {kill}."]
