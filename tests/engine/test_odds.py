from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from warlog_engine.odds import opposed_successes, percent, pool_results


@pytest.mark.parametrize(("ours", "theirs"), [(0, 0), (0, 2), (2, 0), (1, 1), (3, 2), (2, 4)])
def test_opposed_odds_equal_a_count_of_every_possible_roll(ours, theirs):
    counts = Counter(
        max(0, sum(f >= 4 for f in faces[:ours]) - sum(f >= 4 for f in faces[ours:]))
        for faces in product(range(1, 7), repeat=ours + theirs)
    )
    expected = {result: Fraction(ways, counts.total()) for result, ways in counts.items()}
    assert opposed_successes(ours, theirs, 6, 4) == expected


def test_a_pool_with_no_threshold_is_added_up():
    assert pool_results(2, 6, 0)[7] == Fraction(1, 6)


def test_rounding_never_invents_a_certainty():
    chances = (Fraction(0), Fraction(1, 10**6), Fraction(1, 2), 1 - Fraction(1, 10**6), Fraction(1))
    assert [percent(c) for c in chances] == ["0.0%", "under 0.1%", "50.0%", "over 99.9%", "100.0%"]
