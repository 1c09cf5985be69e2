"""Each seat's faces against what fair dice would give."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import NormalDist

from msgspec import Struct, field

from warlog_engine.vocabulary import Rolled

_FEWEST_EXPECTED = 5


class Luck(Struct, frozen=True):
    seat: int
    sides: int
    dice: int
    counts: list[int]
    """How often each face fell, from 1 up."""
    expected: float
    mean: float
    expected_mean: float
    p_value: float
    """The chance that fair dice give counts at least this uneven (Pearson's chi-squared)."""
    mean_p_value: float
    """The chance that fair dice give a mean at least this far out, either way (normal)."""
    rough: bool
    """Too few dice for either approximation to be trusted."""


class Tally(Struct):
    """The rolls so far."""

    rolls: int = 0
    faces: dict[tuple[int, int], dict[int, int]] = field(default_factory=dict)
    """By seat and sides, how often each face fell."""

    def add(self, roll: Rolled) -> None:
        if roll.faces:
            self.rolls += 1
            counts = self.faces.setdefault((roll.seat, roll.sides), {})
            for face in roll.faces:
                counts[face] = counts.get(face, 0) + 1


def luck(rolls: Iterable[tuple[int, int, Mapping[int, int]]]) -> list[Luck]:
    """From (seat, sides, how often each face fell), one entry for each seat and kind of die."""
    tallies: dict[tuple[int, int], Counter[int]] = {}
    for seat, sides, faces in rolls:
        tallies.setdefault((seat, sides), Counter()).update(faces)
    return [_judge(*key, tally) for key, tally in sorted(tallies.items())]


def _judge(seat: int, sides: int, tally: Counter[int]) -> Luck:
    dice = tally.total()
    counts = [tally[face] for face in range(1, sides + 1)]
    expected, expected_mean = dice / sides, (sides + 1) / 2
    total = sum(face * count for face, count in tally.items())
    spread = math.sqrt(dice * (sides * sides - 1) / 12)
    # Totals are whole numbers, hence the half.
    distance = max(0.0, abs(total - dice * expected_mean) - 0.5) / spread
    unevenness = sum((count - expected) ** 2 for count in counts) / expected
    return Luck(
        seat,
        sides,
        dice,
        counts,
        expected,
        total / dice,
        expected_mean,
        chi_squared_tail(unevenness, sides - 1),
        2 * NormalDist().cdf(-distance),
        expected < _FEWEST_EXPECTED,
    )


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The closed form for whole degrees of freedom, which spares users an install of SciPy."""
    half = statistic / 2
    if half == 0:
        return 1.0
    tail = math.erfc(math.sqrt(half)) if freedom % 2 else math.exp(-half)
    for lower in range(2 - freedom % 2, freedom, 2):
        tail += math.exp(lower / 2 * math.log(half) - half - math.lgamma(lower / 2 + 1))
    return min(1.0, tail)
