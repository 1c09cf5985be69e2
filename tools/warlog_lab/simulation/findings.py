"""What many games add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

from msgspec import Struct

from warlog_lab.simulation.games import DRAWS, Experiment, Played

Z = NormalDist().inv_cdf(0.975)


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
    """Each contender's wins, and then the draws."""
    rounds: Estimate | None
    """None in a game that does not count them."""
    decisions: Estimate
    lengths: dict[int, int]
    """In rounds, or else in decisions."""
    endings: dict[str, int]
    units: list[Unit]
    winners: str
    """A character a game: the contender's number from 1, or = for a draw."""
    first_game: int

    @property
    def marks(self) -> str:
        """The character that stands for each of the results."""
        return "1234"[: len(self.results) - 1] + "="


def wilson(successes: float, trials: int) -> Estimate:
    """Unlike the usual interval, it holds near 0 and 1, and for few trials."""
    share, weight = successes / trials, Z**2 / trials
    middle = (share + weight / 2) / (1 + weight)
    spread = sqrt(share * (1 - share) * weight + weight**2 / 4) / (1 + weight)
    return Estimate(share, max(0.0, middle - spread), min(1.0, middle + spread))


def mean_of(counts: Counter[int], least: float = 0) -> Estimate:
    total = counts.total()
    mean = sum(value * count for value, count in counts.items()) / total
    squares = sum((value - mean) ** 2 * count for value, count in sorted(counts.items()))
    spread = Z * sqrt(squares / max(1, total - 1) / total)
    return Estimate(mean, max(least, mean - spread), mean + spread)


def findings(experiment: Experiment, games: Iterable[Played]) -> Findings:
    lengths, endings, winners = Counter[int](), Counter[str](), []
    tallies: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    decisions, has_rounds = Counter[int](), False
    for game in games:
        winners.append("=" if game.winner is None else str(game.winner + 1))
        lengths[game.length] += 1
        decisions[game.decisions] += 1
        has_rounds = game.rounds is not None
        endings[game.reason] += 1
        for one in game.pieces:
            tallies[one.seat, one.name].update(
                fielded=1, cost=one.cost, damage=one.damage, left=one.survived
            )
    wins = map(winners.count, [*"1234"[: len(experiment.names)], "="])
    rows = zip((*experiment.names, DRAWS), (*experiment.bots, ""), wins, strict=True)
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
    means = (mean_of(lengths) if has_rounds else None, mean_of(decisions))
    return Findings(*about, results, *means, *counts, units, "".join(winners), experiment.first)
