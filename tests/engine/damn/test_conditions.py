import pytest

from tests.support.abilities import Stage
from tests.support.scripted import ScriptedTable
from warlog_engine.vocabulary import pool_size


def duel(drawing=None, ability=None):
    table = ScriptedTable(drawing)
    table.place("R1", "infantry", (0, 0), abilities=[ability] if ability else [])
    table.place("B1", "leader", (1, 0), armor=1)
    return table


@pytest.mark.parametrize(
    ("ability", "condition"),
    [("venom", {"poisoned": 3}), ("incendiary", {"burning": 2}), ("concussion", {"stunned": 1})],
)
def test_an_ability_afflicts_only_a_unit_that_is_wounded(ability, condition):
    table = duel(ability=ability)
    table.act("R1", target="B1", dice=[6, 1, 6])
    assert table.unit("B1").conditions == {}
    table.act("R1", target="B1", dice=[6, 6, 6])
    assert table.unit("B1").conditions == condition


def test_poison_rolls_one_die_past_armor_at_the_start_of_three_turns():
    table = duel()
    table.afflict("B1", "poisoned", 3)
    for face, health in ((4, 9), (3, 9), (6, 8)):
        table.act("B1", dice=[face])
        assert table.unit("B1").health == health
    table.act("B1", dice=[])
    assert table.unit("B1").conditions == {}


def test_fire_rolls_two_dice_for_two_turns():
    table = duel()
    table.afflict("B1", "burning", 2)
    table.act("B1", dice=[4, 5])
    table.act("B1", dice=[1, 6])
    table.act("B1", dice=[])
    assert table.unit("B1").health == 7


def test_poison_is_rolled_before_fire_and_both_before_the_attack():
    table = duel()
    table.afflict("B1", "burning", 2)
    table.afflict("B1", "poisoned", 3)
    table.act("B1", target="R1", dice=[1] * 8)
    assert [pool[0][0] for pool in table.pools()] == ["poisoned", "burning", "damage", "armor"]


def test_a_condition_refreshes_and_never_stacks():
    table = duel(ability="venom")
    table.afflict("B1", "poisoned", 1)
    for _ in range(2):
        table.act("R1", target="B1", dice=[6, 1, 1])
    assert table.unit("B1").conditions == {"poisoned": 3}
    table.act("B1", dice=[1])


def test_only_the_longest_stun_applies():
    table = duel(ability="concussion")
    table.afflict("B1", "stunned", 2)
    table.act("R1", target="B1", dice=[6, 1, 1])
    assert table.unit("B1").conditions == {"stunned": 2}


def test_a_stunned_unit_loses_its_move_and_action_for_a_turn():
    table = duel()
    table.afflict("B1", "stunned", 1)
    assert table.act("B1", to=(2, 0)) == "stunned"
    assert table.act("B1", target="R1") == "stunned"
    (only,) = table.options({"type": "turn", "unit": "B1"}).options
    table.command(1, only.command)
    assert table.act("B1", to=(2, 0)) is None


@pytest.mark.parametrize("to", [(2, 0), (3, 0)], ids=["stopping in it", "wading through"])
def test_entering_water_puts_out_fire_after_that_turns_roll(to):
    table = duel("..~.")
    table.afflict("B1", "burning", 2)
    table.act("B1", to=to, dice=[6, 1])
    assert (table.unit("B1").health, table.unit("B1").conditions) == (9, {})


def test_water_puts_out_a_unit_that_is_pushed_into_it_before_its_fire_is_rolled():
    t = Stage("tidal-wrath").ground("~", 14, 10).hero("azura").foe()
    t.afflict("B1", "burning", 2)
    wave = t.use().lost("B1")
    assert (t.do("B1").lost("B1"), t.unit("B1").conditions) == (wave, {})


@pytest.mark.parametrize(
    ("kind", "order", "left"),
    [
        ("air-assault-soldier", {}, {}),
        ("tyrix", {"using": "land"}, {}),
        ("tyrix", {}, {"burning": 1}),
    ],
    ids=["dropping into it", "landing in it", "flying over it"],
)
def test_water_puts_out_whatever_ends_its_turn_in_it(kind, order, left):
    t = Stage().ground("~", 14, 10).hero(kind).foe(20)
    t.afflict("R1", "burning", 2)
    assert t.do(to=(14, 10), **order).unit("R1").conditions == left


@pytest.mark.parametrize(("perks", "dice"), [([], 1), (["heavy-plating"], 3)])
def test_bonuses_to_armor_help_to_resist(perks, dice):
    t = Stage("flamethrower").hero("infantry", gear=["flamethrower"]).foe(armor=1, perks=perks)
    assert pool_size(t.use(target="B1").pools()[-1]) == dice


def test_a_unit_in_water_does_not_catch_fire():
    table = duel(".~", "incendiary")
    table.act("R1", target="B1", dice=[6, 6, 1])
    assert (table.unit("B1").health, table.unit("B1").conditions) == (8, {})


def test_a_unit_slain_at_the_start_of_its_turn_carries_out_no_orders():
    table = duel()
    table.place("B2", "infantry", (5, 5), health=1)
    table.afflict("B2", "poisoned", 3)
    table.afflict("B2", "burning", 2)
    table.act("B2", to=(4, 4), target="R1", dice=[5])
    assert (table.unit("B2").health, table.unit("R1").health, table.battle.to_act) == (0, 2, 0)


def test_activating_shows_the_roll_first_and_commits_to_that_unit():
    table = duel()
    table.place("B2", "infantry", (5, 5))
    table.afflict("B1", "poisoned", 3)
    table.give_turn("B1")
    table.command(1, table.options().options[0].command, dice=[6])
    assert table.unit("B1").health == 9
    assert table.turn("B2") == "unit_not_ready"
    assert table.turn("B1", to=(3, 0), dice=[]) is None
    assert table.unit("B1").conditions == {"poisoned": 2}
