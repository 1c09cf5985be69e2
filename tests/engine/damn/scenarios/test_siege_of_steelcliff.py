import pytest

from tests.support.staged import Stage
from warlog_engine.vocabulary import pool_size


@pytest.fixture
def siege():
    stage = Stage("siege-of-steelcliff")
    stage.battle.scenario.laid_traps = {}
    return stage


def test_the_forces_are_the_books_and_the_hq_is_in_the_centre(siege):
    hq = siege.unit(siege.one("hq")).profile
    assert (hq.damage, hq.armor, hq.movement, hq.notoriety) == (5, 5, 0, 5)
    x, y = siege.cell(siege.one("hq"))
    assert (2 * x + 3, 2 * y + 3) == (len(siege.battle.rows[0]), len(siege.battle.rows))
    kinds = ("heavy-cavalry", "artillery", "infantry")
    assert [len(siege.ids(kind, "besiegers")) for kind in kinds] == [2, 1, 3]


@pytest.mark.parametrize(
    ("cell", "armor"), [((13, 10), 2), ((14, 10), 2 + 2), ((18, 9), 2 + 2 + 1)]
)
def test_trenches_and_barricades_give_two_armor(siege, cell, armor):
    guard = siege.put(siege.one("infantry", "garrison"), cell)
    siege.act(siege.put(siege.one("infantry", "besiegers"), (12, 10)), 1, target=guard)
    assert pool_size(siege.rolls("armor")[0].pool) == armor


def test_a_unit_in_a_trench_cannot_move(siege):
    assert siege.act(siege.one("infantry", "garrison"), to=(15, 10)) == "too_far"


def test_a_unit_that_climbs_out_is_exposed_and_moves_an_inch_less(siege):
    guard = siege.one("infantry", "garrison")
    siege.use(guard, "climb-out")
    siege.act(siege.put(siege.one("infantry", "besiegers"), (12, 10)), 1, target=guard)
    assert pool_size(siege.rolls("armor")[0].pool) == 2
    assert siege.act(guard, to=(17, 10)) == "too_far"
    assert siege.act(guard, to=(16, 10)) is None


def test_the_artillery_rolls_eight_dice_at_the_hq_and_all_beside_it(siege):
    beside = siege.put(siege.one("heavy-cavalry"), (17, 12))
    apart = siege.put(siege.one("lancer"), (23, 13))
    siege.act(siege.one("artillery"), [6] * 5 + [1] * 3 + [4, 4, 1, 1, 1] + [4, 1, 1, 1])
    healths = [siege.unit(id).health for id in (siege.one("hq"), beside, apart)]
    assert healths == [10 - 3, 6 - 4 // 2, 2]


def test_the_artillery_makes_no_other_attack(siege):
    assert siege.act(siege.one("artillery"), at=(13, 10)) == "cannot_act"


def test_a_mine_stops_a_besieger_and_rolls_five_dice(siege):
    siege.lay("mine", (12, 13))
    rider = siege.put(siege.one("heavy-cavalry"), (6, 13))
    siege.act(rider, {"damage": 6, "armor": 1}, to=(16, 13))
    assert (siege.cell(rider), siege.unit(rider).health) == ((10, 13), 6 - 5)


def test_the_besiegers_win_when_the_hq_falls(siege):
    siege.slay(siege.one("hq"))
    assert siege.winner == "besiegers"


def test_the_garrison_wins_by_outlasting_eight_rounds(siege):
    siege.end_round(number=7)
    assert siege.winner is None
    siege.end_round()
    assert siege.winner == "garrison"


@pytest.mark.parametrize(("ammo", "left", "lost"), [(6, 5, 8), (0, 0, 0)])
def test_the_bombardment_costs_a_shot(ammo, left, lost):
    siege = Stage("siege-of-steelcliff", ammo=True)
    gun, hq = siege.unit(siege.one("artillery")), siege.unit(siege.one("hq"))
    gun.ammo = ammo
    siege.act(gun.id, {"damage": 6, "armor": 1})
    assert (gun.ammo, hq.max_health - hq.health) == (left, lost)


def test_a_stunned_gun_does_not_bombard(siege):
    siege.afflict(gun := siege.one("artillery"), "stunned", 1)
    siege.act(gun, 6)
    assert siege.rolls("damage") == []
