import pytest

from tests.support.staged import Stage

EAST = 2


@pytest.fixture
def village():
    return Stage("beast-on-the-loose")


def test_the_forces_are_the_books(village):
    beast = village.unit(village.one("rampager")).profile
    assert (beast.damage, beast.armor, beast.movement, beast.notoriety) == (7, 3, 2, 3)
    assert len(village.ids("militia")) == 3


def test_the_beast_goes_as_far_as_its_movement_dice_show_in_a_rolled_direction(village):
    beast = village.put(village.one("rampager"), (21, 6))
    village.neutral_turn(beast, [1, 2, EAST])
    assert village.cell(beast) == (24, 6)


def test_the_beast_stops_at_what_it_meets_and_attacks_it(village):
    beast = village.put(village.one("rampager"), (15, 6))
    looter = village.put(village.one("leader", "looters"), (19, 6))
    village.neutral_turn(beast, {"movement": 6, "direction": EAST, "attack": 6, "armor": 1})
    assert (village.cell(beast), village.unit(looter).health) == ((17, 6), 10 - 7)


def test_a_house_has_five_notoriety_and_crumbles(village):
    house = village.one("house")
    x, y = village.cell(house)
    assert (village.unit(house).profile.notoriety, village.unit(house).health) == (5, 5)
    village.slay(house)
    assert [row[x : x + 2] for row in village.battle.rows[y : y + 2]] == ["%%", "%%"]


def test_morale_collapses_once_when_more_than_half_the_village_is_gone(village):
    after_each = []
    for house in village.ids("house"):
        village.slay(house)
        after_each.append(village.cohesion("protectors"))
    assert after_each == [7, 7, 7, 4, 4, 4]


def test_a_house_is_looted_once_on_a_six(village):
    looter, house = village.put(village.one("leader", "looters"), (13, 7)), village.one("house")
    village.use(looter, "loot", [5, 5], target=house)
    assert village.count("score", "looters") == 0
    village.use(looter, "loot", [1, 6], target=house)
    assert village.count("score", "looters") == 2
    assert village.use(looter, "loot", target=house) == "bad_target"


def test_a_weak_beast_can_be_subdued_and_the_houses_count_at_the_end(village):
    beast, leader = village.one("rampager"), village.one("leader", "protectors")
    village.put(leader, (16, 8))
    assert village.use(leader, "subdue", target=beast) == "bad_target"
    village.unit(beast).health = 3
    village.use(leader, "subdue", [1, 1, 1, 1, 4], target=beast)
    village.end_round(number=10)
    assert (village.count("score", "protectors"), village.winner) == (5 + 2 * 6, "protectors")
