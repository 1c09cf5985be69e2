"""What several experiments add up to: a round robin, or the same games under other values."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import inf, sqrt
from statistics import fmean, pvariance

from msgspec import Struct

from warlog_lab.simulation.findings import Estimate, Findings, Z, findings, mean_of, wilson
from warlog_lab.simulation.games import DRAWS, Played
from warlog_lab.simulation.plans import Plan
from warlog_lab.simulation.ratings import ratings


class Score(Struct, frozen=True):
    wins: int
    draws: int
    losses: int
    score: Estimate
    """A draw is half a win."""


class Standing(Struct, frozen=True):
    name: str
    bot: str
    overall: Score
    rating: Estimate | None
    against: list[Score | None]
    """In the order of the standings."""


class Matrix(Struct, frozen=True):
    ruleset: str
    seed: int
    games: int
    """Of each pair."""
    standings: list[Standing]
    pairs: list[Findings]


class Change(Struct, frozen=True):
    name: str
    games: int
    rate: Estimate
    difference: Estimate | None
    """From the first value's rate, game by game."""


class Variant(Struct, frozen=True):
    value: str
    results: list[Change]
    length: Estimate
    length_difference: Estimate | None
    findings: Findings | Matrix


class Sweep(Struct, frozen=True):
    ruleset: str
    seed: int
    games: int
    """Of each pair, for each value."""
    name: str
    length_in: str
    variants: list[Variant]


Report = Findings | Matrix | Sweep


def _score(wins: int, draws: int, losses: int) -> Score:
    return Score(wins, draws, losses, wilson(wins + draws / 2, wins + draws + losses))


def matrix(pairs: list[Findings], *, is_rated: bool = False) -> Matrix:
    bots, scores = {}, {}
    for pair in pairs:
        one, other, draws = pair.results
        for a, b in ((one, other), (other, one)):
            bots[a.name], scores[a.name, b.name] = a.bot, _score(a.games, draws.games, b.games)

    def overall(name: str) -> Score:
        own = [(s.wins, s.draws, s.losses) for (a, _), s in scores.items() if a == name]
        return _score(*map(sum, zip(*own, strict=True)))

    names = sorted(bots, key=lambda name: -overall(name).score.value)
    rows = [[scores.get((a, b)) for b in names] for a in names]
    points = [[one.wins + one.draws / 2 if one else 0 for one in row] for row in rows]
    rated = dict(zip(names, ratings(points), strict=True)) if is_rated else {}
    standings = [
        Standing(name, bots[name], overall(name), rated.get(name), row)
        for name, row in zip(names, rows, strict=True)
    ]
    return Matrix(pairs[0].ruleset, pairs[0].seed, pairs[0].games, standings, pairs)


def paired(before: list[bool], after: list[bool]) -> Estimate:
    """Bonett and Price's interval, which adds a pair that differs each way, so is never empty."""
    changes = [new - old for old, new in zip(before, after, strict=True)]
    padded = [*changes, 1, -1]
    middle, spread = fmean(padded), Z * sqrt(pvariance(padded) / len(padded))
    return Estimate(fmean(changes), max(-1.0, middle - spread), min(1.0, middle + spread))


def gather(plan: Plan, each: int, played: Iterator[Played]) -> list[Findings]:
    return [findings(experiment, islice(played, each)) for experiment in plan]


def together(pairs: list[Findings]) -> Findings | Matrix:
    return pairs[0] if len(pairs) == 1 else matrix(pairs)


def _outcomes(pairs: list[Findings]) -> dict[str, list[bool]]:
    """By contender, whether it won each of its games. The draws come last."""
    found: dict[str, list[bool]] = {}
    for pair in pairs:
        for result, mark in zip(pair.results, pair.marks, strict=True):
            found.setdefault(result.name, []).extend(one == mark for one in pair.winners)
    found[DRAWS] = found.pop(DRAWS)
    return found


def sweep(name: str, plans: dict[str, Plan], each: int, played: Iterator[Played]) -> Sweep:
    def timed(lengths: list[int]) -> Iterator[Played]:
        for game in played:
            lengths.append(game.length)
            yield game

    variants: list[Variant] = []
    first: dict[str, list[bool]] = {}
    first_lengths: list[int] = []
    for value, plan in plans.items():
        pairs = gather(plan, each, timed(lengths := list[int]()))
        outcomes, results = _outcomes(pairs), []
        for who, won in outcomes.items():
            difference = paired(first[who], won) if who in first else None
            results.append(Change(who, sum(won), wilson(sum(won), len(won)), difference))
        gaps = Counter(new - old for old, new in zip(first_lengths, lengths, strict=False))
        length = (mean_of(Counter(lengths)), mean_of(gaps, -inf) if gaps else None)
        variants.append(Variant(value, results, *length, together(pairs)))
        first, first_lengths = first or outcomes, first_lengths or lengths
    unit = "decisions" if pairs[0].rounds is None else "rounds"
    return Sweep(pairs[0].ruleset, pairs[0].seed, each, name, unit, variants)
