"""The ready-made choices are fair. It takes too many battles to tell for any run but the soak."""

from collections import Counter

import pytest

from benchmarks import balance

pytestmark = pytest.mark.soak


@pytest.mark.parametrize("field", balance.FIELDS)
def test_every_choice_scores_35_to_65_and_few_squad_battles_reach_the_round_limit(field):
    found = balance.tallies(field)
    assert len(found) >= 4 and min(one["games"] for one in found.values()) >= 96
    scores = {name: one["points"] / one["games"] for name, one in found.items()}
    assert all(0.35 <= score <= 0.65 for score in scores.values()), scores
    total = sum(found.values(), Counter())
    assert field != "Squad list" or total["limit"] < total["games"] / 4


@pytest.mark.parametrize("scenario", balance.SCENARIOS)
def test_every_role_of_a_scenario_wins_one_game_in_five(scenario):
    count, won = balance.wins(scenario)
    assert len(won) >= 2 and 5 * min(won.values()) >= count >= 40, won
