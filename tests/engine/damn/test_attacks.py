import pytest

from tests.support.scripted import ScriptedTable


@pytest.mark.parametrize(
    ("attack", "armor", "damage"),
    [
        pytest.param([4, 3, 6], [5, 1], 1, id="cavalry charges infantry"),
        pytest.param([4, 2], [6, 3, 5, 1, 4], 0, id="infantry answers"),
        pytest.param(
            [5, 3, 6], [6, 2, 1], 1, id="veterans on the serpent, where the book counts a 3"
        ),
        pytest.param([6, 5, 3, 1, 4, 6, 2], [3, 2, 4], 3, id="serpent on the veterans"),
        pytest.param([4, 6, 2, 3, 1, 5], [6, 5, 4, 2, 3], 0, id="fire breath on the captain"),
        pytest.param([5, 6, 2, 4, 3, 1, 6], [4, 2, 3], 3, id="serpent at the lost village"),
    ],
)
def test_the_books_six_example_attacks(attack, armor, damage):
    table = ScriptedTable()
    table.place("R1", "beast", (0, 0), damage=len(attack))
    table.place("B1", "veterans", (1, 0), armor=len(armor), health=10)
    table.act("R1", target="B1", dice=attack + armor)
    assert table.unit("B1").health == 10 - damage


def test_a_unit_with_no_health_leaves_the_table_and_counts_as_lost():
    table = ScriptedTable()
    table.place("R1", "tank", (0, 0))
    table.place("B1", "infantry", (5, 0))
    table.place("B2", "infantry", (9, 9))
    table.act("R1", target="B1", dice=[6] * 6 + [1, 1])
    assert (table.unit("B1").health, table.battle.forces[1].lost) == (0, 6)
    assert table.act("B1") == "unit_not_ready"
    assert table.act("R1", target="B1") == "unknown_unit"
    assert table.act("R1", to=(5, 0)) is None


@pytest.mark.parametrize(
    ("kind", "reach"),
    [("infantry", 12), ("veterans", 12), ("leader", 12), ("hq", 12), ("tank", 18), ("beast", 1)],
)
def test_range_is_measured_from_the_nearest_square(kind, reach):
    table = ScriptedTable()
    table.place("R1", kind, (0, 0))
    edge = table.unit("R1").profile.size[0] - 1
    table.place("B1", "leader", (edge + reach, 0))
    table.place("B2", "leader", (0, edge + reach + 1))
    assert table.act("R1", target="B2") == "out_of_range"
    assert table.act("R1", target="B1", dice=[1] * (table.unit("R1").profile.damage + 5)) is None


def test_range_is_a_straight_line():
    table = ScriptedTable()
    table.place("R1", "infantry", (0, 0))
    table.place("B1", "infantry", (8, 8))  # 11.3″
    table.place("B2", "infantry", (9, 8))  # 12.04″
    assert table.act("R1", target="B2") == "out_of_range"
    assert table.act("R1", target="B1", dice=[1] * 4) is None


def test_melee_reaches_diagonally_but_not_into_the_air():
    table = ScriptedTable()
    table.place("R1", "beast", (3, 3))
    table.place("B1", "infantry", (2, 2))
    table.place("B2", "air-assault", (4, 3))
    assert table.act("R1", target="B2") == "bad_target"
    assert table.act("R1", target="B1", dice=[1] * 4) is None


def test_a_move_and_an_attack_are_one_command_judged_from_the_new_square():
    table = ScriptedTable()
    table.place("R1", "beast", (0, 0))
    table.place("B1", "veterans", (7, 0))
    assert table.act("R1", to=(5, 0), target="B1") == "out_of_range"
    table.act("R1", to=(6, 0), target="B1", dice=[6, 6, 4, 1, 1])
    assert (table.cell("R1"), table.unit("B1").health) == ((6, 0), 3)


def test_who_may_not_attack_or_be_attacked():
    table = ScriptedTable()
    table.place("R1", "armored-transport", (0, 0))
    table.place("R2", "infantry", (2, 1))
    table.place("B1", "infantry", (2, 0))
    assert table.act("R1", target="B1") == "unarmed"
    assert table.act("R2", target="R1") == "bad_target"
    assert table.act("R2", at=(2, 0)) == "bad_aim"
    assert table.act("R2", target="B1", action="wait") == "bad_aim"
    assert table.act("R2", action=None) == "incomplete"


@pytest.mark.parametrize(
    ("ground", "attacker", "cover"),
    [
        ("*", "infantry", [("forest", 1)]),
        ("*", "beast", []),
        ("+", "infantry", [("urban", 1)]),
        ("+", "beast", [("urban", 1)]),
        ("^", "beast", [("mountain", 2)]),
        (":", "infantry", []),
    ],
)
def test_terrain_adds_armor_dice_and_the_pool_names_it(ground, attacker, cover):
    table = ScriptedTable("." + ground)
    table.place("R1", attacker, (0, 0))
    table.place("B1", "infantry", (1, 0))
    extra = sum(amount for _, amount in cover)
    table.act("R1", target="B1", dice=[6, 6] + [1, 1] + [6] * extra)
    assert table.pools() == [[("damage", 2)], [("armor", 2), *cover]]
    assert table.unit("B1").health == extra


@pytest.mark.parametrize(
    ("drawing", "cover"),
    [("..+. ....", []), ("..+. ..+.", [("urban", 1)]), ("..+^ ..+^", [("mountain", 2)])],
)
def test_a_large_unit_has_the_best_cover_under_half_of_it(drawing, cover):
    table = ScriptedTable(drawing)
    table.place("R1", "infantry", (1, 0))
    table.place("B1", "tank", (2, 0))
    table.act("R1", target="B1", dice=[1] * (7 + sum(amount for _, amount in cover)))
    assert table.pools()[1] == [("armor", 5), *cover]


def test_a_flier_has_no_cover():
    table = ScriptedTable(".^^ .^^ .^^")
    table.place("R1", "infantry", (0, 0))
    table.place("B1", "air-assault", (1, 0))
    table.act("R1", target="B1", dice=[1] * 5)
    assert table.pools()[1] == [("armor", 3)]


def test_a_pool_never_falls_below_no_dice():
    table = ScriptedTable()
    table.place("R1", "infantry", (0, 0))
    table.place("B1", "leader", (1, 0), armor=-1)
    table.act("R1", target="B1", dice=[4, 4])
    assert table.unit("B1").health == 8


def shelling():
    table = ScriptedTable()
    table.place("R1", "artillery", (0, 0), abilities=["venom"])
    table.place("R2", "leader", (21, 1), armor=1)
    table.place("B1", "leader", (20, 0), armor=2)
    table.place("B2", "hq", (21, 2))
    table.place("B3", "leader", (21, 0), armor=1)
    return table


def test_an_area_is_one_attack_roll_and_an_armor_roll_each_and_allies_take_half():
    table = shelling()
    attack, armor = [6, 6, 6, 6, 6, 1, 1, 1], [6, 6, 6, 1]  # 2 dice for B1, then B3 and R2
    table.act("R1", at=(20, 0), dice=attack + armor)
    healths = {unit: table.unit(unit).health for unit in ("B1", "B3", "R2", "B2")}
    assert healths == {"B1": 10 - 3, "B3": 10 - 4, "R2": 10 - 5 // 2, "B2": 10}
    assert table.unit("B1").conditions == {"poisoned": 3}
    assert table.unit("R2").conditions == {"poisoned": 3 // 2}


def test_an_area_catches_any_unit_it_touches():
    table = shelling()
    table.act("R1", at=(23, 4), dice=[6] * 8 + [1] * 5)
    assert table.unit("B2").health == 2


@pytest.mark.parametrize(
    ("aim", "code"),
    [
        ({"target": "B1"}, "bad_aim"),
        ({"at": (20, -1)}, "bad_aim"),
        ({"at": (1, 1)}, "bad_aim"),
        ({"at": (10, 10)}, "bad_target"),
    ],
)
def test_an_area_must_lie_on_the_table_and_cover_an_enemy(aim, code):
    assert shelling().act("R1", **aim) == code


@pytest.mark.parametrize(("kind", "edge", "reach"), [("artillery", 1, 30), ("air-assault", 1, 6)])
def test_an_area_needs_one_square_in_range(kind, edge, reach):
    table = ScriptedTable()
    table.place("R1", kind, (0, 0))
    table.place("B1", "leader", (edge + reach + 1, 0))
    assert table.act("R1", at=(edge + reach + 1, 0)) == "out_of_range"
    dice = [1] * (table.unit("R1").profile.damage + 5)
    assert table.act("R1", at=(edge + reach, 0), dice=dice) is None


def test_the_odds_offered_are_those_of_the_pools_then_rolled():
    table = ScriptedTable("..*")
    table.place("R1", "infantry", (0, 0))
    table.place("B1", "infantry", (2, 0))
    table.give_turn("R1")
    attack = table.options({"type": "turn", "unit": "R1", "to": (0, 0)}).options[0]
    (odds,) = attack.odds
    assert [pool.sources for pool in odds.pools] == [[("Damage", 2)], [("Armor", 2), ("Forest", 1)]]
    assert odds.chances == {"0": "13/16", "1": "5/32", "2": "1/32"}
    assert table.options(attack.command).options == [attack]
    assert table.command(0, attack.command, dice=[1] * 5) is None
