from fractions import Fraction

import pytest

from tests.support.abilities import Stage
from tests.support.scripted import RULES
from warlog_engine.vocabulary import Rolled


@pytest.mark.parametrize(
    ("health", "hits", "outcome", "chance"),
    [
        (2, 3, "was slain: it had 2 Health, and took 2 damage (hits 3, blocks 1)", Fraction(1, 2)),
        (2, 6, "was slain: it had 2 Health, and took 5 damage (hits 6, blocks 1)", Fraction(1, 2)),
        (3, 3, "took 2 damage (hits 3, blocks 1)", Fraction(126, 512)),
    ],
)
def test_the_chance_is_that_of_the_outcome_that_is_named(health, hits, outcome, chance):
    """Six dice against three."""
    table = Stage().add("R1", (10, 10), damage=6, facing="east").foe(armor=3, health=5).foe(9)
    table.wound("B1", 5 - health).do(target="B1", dice=[5] * hits + [1] * (6 - hits) + [5, 1, 1])
    rolls = [event for event in table.events if isinstance(event, Rolled)][:2]
    assert [RULES.explain(table.battle, table.events, roll).consequences for roll in rolls] == [
        [(f"{table.unit('B1').name} {outcome}", chance)]
    ] * 2
