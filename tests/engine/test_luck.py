"""Damage against its exact expectation, worked by hand."""

from copy import deepcopy
from fractions import Fraction as F
from itertools import product

import pytest

from tests.support import arena, scripted
from tests.support.arena import CRITICAL, FLESH, HIT, PIERCE, SHIELD, Arena, attack_dice
from tests.support.scripted import ScriptedTable
from warlog_engine.damn.model import events
from warlog_engine.vocabulary import Rolled


def impacts(rules, before, happened):
    found = []
    for event in happened:
        found += rules.impacts(before, event, happened)
        if not isinstance(event, Rolled):
            rules.evolve(before, event)
    return [one for one in found if one.to is not None]


def blows(table, dice, unit="R1", **order):
    table.give_turn(unit)
    before = deepcopy(table.battle)
    assert table.turn(unit, dice, **order) is None
    found = impacts(scripted.RULES, before, table.events)
    return [(one.by, one.to, one.amount, one.expected, one.luck) for one in found]


def duel(health, damage=2, armor=1, **options):
    table = ScriptedTable(**options)
    table.place("R1", "infantry", (5, 5), damage=damage, abilities=())
    table.place("B1", "infantry", (5, 6), armor=armor, health=health)
    table.place("R9", "infantry", (30, 15))
    table.place("B9", "infantry", (35, 15))
    for unit in table.battle.units.values():
        unit.kit.own.clear()
        unit.kit.triggers.clear()
    return table


def test_two_dice_against_one():
    # 2 damage is two hits and no block, 1/8. 1 is two hits and a block, or one and none, 3/8.
    assert blows(duel(5), [6, 6, 1], target="B1") == [(0, 1, 2, F(5, 8), F(11, 8))]
    assert blows(duel(5), [1, 1, 1], target="B1") == [(0, 1, 0, F(5, 8), F(-5, 8))]


def test_damage_beyond_the_victims_health_is_neither_expected_nor_lucky():
    assert blows(duel(1), [6, 6, 1], target="B1") == [(0, 1, 1, F(1, 2), F(1, 2))]


def test_a_critical_is_expected_too():
    # One die: a 4 or 5 deals 1, and a 6 deals 2.
    table = duel(5, damage=1, armor=0, rules=("criticals",))
    assert blows(table, [6], target="B1") == [(0, 1, 2, F(2, 3), F(4, 3))]


def test_each_victim_of_a_blast_counts_and_an_ally_suffers_half():
    table = duel(5, armor=0)
    table.place("R2", "infantry", (5, 12), damage=2, range=12, area=2)
    table.unit("R2").kit.own.clear()
    table.unit("R1").profile = table.unit("B1").profile
    found = blows(table, 6, "R2", at=(5, 5))
    assert sorted(found) == [(0, 0, 1, F(1, 4), F(3, 4)), (0, 1, 2, F(1), F(1))]


def test_poison_is_nobodys_doing():
    table = duel(5)
    table.afflict("R1", "poisoned", 2)
    assert blows(table, [6]) == [(None, 0, 1, F(1, 2), F(1, 2))]


def test_a_second_try_and_the_worse_of_two_rolls():
    def wound(number, amount, **modifiers):
        twists = events.Modifiers(**modifiers)
        return events.Damaged("B1", amount, 5 - amount, "attack", None, twists, (number, 0))

    def roll(number, face, purpose="attack"):
        return Rolled(0, purpose, [("damage", 1)], [face], 6, number, 4, "R1")

    twice = [roll(1, 1), wound(1, 0), roll(2, 6), wound(2, 1)]
    assert [one.luck for one in impacts(scripted.RULES, duel(5).battle, twice)] == [-0.5, 0.5]
    worse = [roll(1, 6), roll(2, 4, "attack reroll"), wound(2, 1, worse_attack=True)]
    (one,) = impacts(scripted.RULES, duel(5).battle, worse)
    assert (one.by, one.expected) == (0, F(1, 4))


def measured(table, act, *arguments, **fields):
    before = deepcopy(table.battle)
    act(*arguments, **fields)
    before.caskets["R1"].hand = []
    return [
        (one.expected, one.luck, one.amount) for one in impacts(arena.RULES, before, table.events)
    ]


# Of 36 throws: 11 hit, 7 hit strongly, 2 are critical and 1 is an execution. Two dice in three
# get through, and an execution meets none.
THREE = F(11 * 3 + 7 * 4 + 2 * 5, 36) * F(2, 3) + F(3, 36)


def test_an_attack_is_measured_roll_by_roll():
    table = Arena()
    found = measured(table, table.play, "hit-3", [*HIT, FLESH, FLESH, FLESH])
    assert found == [(THREE, 2 - THREE, 0), (None, 1, 0), (None, 0, 3)]
    assert measured(table, table.play, "hit-3", attack_dice(1, 1)) == [(THREE, -THREE, 0)]


def test_a_casket_cannot_be_expected_to_lose_more_cards_than_it_has():
    table = Arena(B1={"draw": ["blank"]}, B2={})
    # It loses its one card unless every die blocks.
    expected = (11 * F(26, 27) + 7 * F(80, 81) + 2 * F(242, 243) + 1) / 36
    found = measured(table, table.play, "hit-3", attack_dice(5, 5))
    assert found == [(expected, 1 - expected, 0), (None, 0, 1)]


def test_a_reaction_is_play_and_a_pierce_is_luck():
    card = next(
        id
        for id, one in arena.CARDS.items()
        if one.type == "reactive" and one.power == 2 and not one.effects
    )
    table = Arena(B1={"hand": [card]})
    assert measured(table, table.play, "hit-3", HIT) == [(THREE, 2 - THREE, 0)]
    # One die is left: it blocks, deals 1 three times in six, or pierces for 2.
    found = measured(table, table.do, "react", [PIERCE], cards=[card])
    assert found == [(None, 2 - F(5, 6), 0), (None, 0, 2)]


def test_a_forced_reroll_has_luck_of_its_own():
    table = Arena(B1={"taint": 6})
    table.play("hit-3", HIT)
    assert measured(table, table.do, "react", [SHIELD, SHIELD, FLESH]) == [(None, -1, 0)]
    found = measured(table, table.attempt, "reroll", [CRITICAL, SHIELD], dice=2)
    assert found == [(None, 1 - F(4, 3), 0), (None, 0, 2)]


@pytest.mark.parametrize("numb", [0, 3])
def test_the_luck_of_every_throw_of_an_attack_adds_up_to_nothing(numb):
    total, start = F(), Arena(B1={"draw": ["blank"] * 2, "numb": numb}, B2={})
    for values in product(range(6), repeat=2):
        table = deepcopy(start)
        dice = {5: 4, 6: 4, 7: 5, 8: 5, 9: 6}.get(sum(values), 0)
        table.battle.caskets["B1"].counters["legs"] = -20
        total += measured(table, table.play, "hit-4", attack_dice(*values) + [SHIELD] * dice)[0][1]
    assert total == 0


def test_a_nova_is_three_dice_up_to_what_each_victim_has():
    table = Arena(B1={"draw": ["blank"] * 4})
    roll = Rolled(0, "nova", [("nova", 3)], [1, 1, 1], 6, 1, piece="R1")
    (one,) = arena.RULES.impacts(table.battle, roll, [roll])
    assert (one.to, one.expected, one.luck) == (1, 4 - F(1, 216), F(1, 216) - 1)
