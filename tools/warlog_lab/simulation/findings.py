"""What many games add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

from msgspec import Struct

from warlog_lab.simulation.games import Experiment, Played

_Z = NormalDist().inv_cdf(0.975)


class Estimate(Struct, frozen=True):
    """With its 95% confidence interval."""

    value: float
    low: float
    high: float


class Result(Struct, frozen=True):
    name: str
    bot: str
    games: int
    rate: Estimate


class Unit(Struct, frozen=True):
    """Its figures are for one such unit in one battle."""

    contender: str
    name: str
    fielded: int
    cost: float
    damage: float
    damage_per_bp: float | None
    survival: float


class Findings(Struct, frozen=True):
    ruleset: str
    seed: int
    games: int
    results: list[Result]
    """The first contender's wins, the second's, and the draws."""
    rounds: Estimate
    lengths: dict[int, int]
    endings: dict[str, int]
    units: list[Unit]
    winners: str
    """A character a game: 1, 2, or = for a draw."""


def wilson(successes: int, trials: int) -> Estimate:
    """Unlike the usual interval, it holds near 0 and 1, and for few trials."""
    share, weight = successes / trials, _Z**2 / trials
    middle = (share + weight / 2) / (1 + weight)
    spread = sqrt(share * (1 - share) * weight + weight**2 / 4) / (1 + weight)
    return Estimate(share, max(0.0, middle - spread), min(1.0, middle + spread))


def mean_of(counts: Counter[int]) -> Estimate:
    total = counts.total()
    mean = sum(value * count for value, count in counts.items()) / total
    squares = sum((value - mean) ** 2 * count for value, count in sorted(counts.items()))
    spread = _Z * sqrt(squares / max(1, total - 1) / total)
    return Estimate(mean, mean - spread, mean + spread)


def findings(experiment: Experiment, games: Iterable[Played]) -> Findings:
    lengths, endings, winners = Counter[int](), Counter[str](), []
    tallies: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for game in games:
        winners.append("=" if game.winner is None else str(game.winner + 1))
        lengths[game.rounds] += 1
        endings[game.reason] += 1
        for one in game.pieces:
            tallies[one.seat, one.name].update(
                fielded=1, cost=one.cost, damage=one.damage, left=one.survived
            )
    rows = zip(
        (*experiment.names, "Draws"), (*experiment.bots, ""), map(winners.count, "12="), strict=True
    )
    results = [Result(name, bot, won, wilson(won, len(winners))) for name, bot, won in rows]
    units = [
        Unit(
            experiment.names[seat],
            name,
            sums["fielded"],
            sums["cost"] / sums["fielded"],
            sums["damage"] / sums["fielded"],
            sums["damage"] / sums["cost"] if sums["cost"] else None,
            sums["left"] / sums["fielded"],
        )
        for (seat, name), sums in sorted(tallies.items())
    ]
    about = (experiment.ruleset, experiment.seed, len(winners))
    counts = (dict(sorted(lengths.items())), dict(endings.most_common()))
    return Findings(*about, results, mean_of(lengths), *counts, units, "".join(winners))
