"""What the benchmarks share: alternating rounds, and how their figures are shown."""

import sys
from statistics import median

ROUNDS = 3


def medians(contenders, rounds=ROUNDS):
    """Each contender gives figures by name. They take turns, so that noise falls on all."""
    taken = {}
    for number in range(1, rounds + 1):
        for name, measure in contenders.items():
            print(f"round {number}: {name}", file=sys.stderr)
            for figure, value in measure().items():
                taken.setdefault((name, figure), []).append(value)
    for (name, figure), values in taken.items():
        spread = f"({min(values):.4g} to {max(values):.4g})"
        print(f"{name:<24}{figure:<28}{median(values):>10.4g} {spread}")
    return {key: median(values) for key, values in taken.items()}


def ratio(figures, figure, one, other):
    return round(figures[one, figure] / figures[other, figure], 2)
