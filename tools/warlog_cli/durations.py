"""Options that are lengths of time."""

import re
from fractions import Fraction
from math import ceil
from typing import Annotated

import typer

from warlog_cli.console import BadInput
from warlog_engine.text.strings import quoted

_UNITS = {"days": 86_400, "hours": 3600, "hrs": 3600, "minutes": 60, "mins": 60}
_UNITS |= {"seconds": 1, "secs": 1}
_PART = re.compile(r"\s*(\d{1,9}(?:\.\d{1,3})?)\s*([a-z]+)\s*")
_YEAR = 366 * 86_400


def seconds(text: str | None, years: int = 1) -> int:
    """From `90s`, `20 min`, `1h30m` or `3 days`. A bare number could be any of them."""
    if text is None or text.strip().lower() in ("0", "never"):
        return 0
    parts = _PART.findall(text.lower())
    lengths = [next((n for name, n in _UNITS.items() if name.startswith(u)), 0) for _, u in parts]
    if not parts or _PART.sub("", text.lower()) or not all(lengths):
        raise BadInput(f"A time is like 45s, 20m, 1h30m, 3d or never, not {quoted(text)}.")
    total = ceil(sum(Fraction(count) * n for (count, _), n in zip(parts, lengths, strict=True)))
    if total > years * _YEAR:
        longest = "a year" if years == 1 else f"{years} years"
        raise BadInput(f"A time may be up to {longest}, which {quoted(text)} is not.")
    return total


def _option(help: str) -> object:
    return typer.Option(metavar="TIME", help=help)


Bank = Annotated[str | None, _option("Each player's, such as 20m. To spend it is to lose.")]
Increment = Annotated[str | None, _option("Added to the bank after each decision.")]
Decision = Annotated[str | None, _option("For one decision, such as 45s or 3d; then a default.")]
TimeLimit = Annotated[str | None, _option("After this, the game round under way is the last.")]
Delay = Annotated[str | None, _option("Hold spectators this far behind.")]


def clock(
    bank: str | None, increment: str | None, decision: str | None, limit: str | None
) -> dict[str, int]:
    given = {"bank": bank, "increment": increment, "decision": decision, "limit": limit}
    return {name: seconds(text) for name, text in given.items() if text is not None}
