"""Exact distributions of dice pools."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

Distribution = dict[int, Fraction]


def _pool(count: int, sides: int, need: int) -> Any:
    import icepool  # slow to import, and most commands never need it

    return (
        count
        @ icepool.Die(
            [int(face >= need) if need else face for face in range(1, sides + 1)]
        ).simplify()
    )


def _distribution(die: Any) -> Distribution:
    return {result: Fraction(ways, die.denominator()) for result, ways in die.items() if ways}


@lru_cache(maxsize=1024)
def pool_results(count: int, sides: int, need: int) -> Distribution:
    """Successes on `need` or more, or the total where `need` is 0."""
    return _distribution(_pool(count, sides, need))


@lru_cache(maxsize=1024)
def opposed_successes(ours: int, theirs: int, sides: int, need: int) -> Distribution:
    """Our successes less theirs, never below 0."""
    margin = _pool(ours, sides, need) - _pool(theirs, sides, need)
    return _distribution(margin.map(lambda result: max(0, result)))


def ratio(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def percent(chance: Fraction) -> str:
    """Rounded, but never to a certainty that is not one."""
    if 0 < chance < Fraction(1, 1000):
        return "under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "over 99.9%"
    return f"{float(chance):.1%}"


def at_least(distribution: Distribution, result: int) -> Fraction:
    return sum((chance for value, chance in distribution.items() if value >= result), Fraction())
