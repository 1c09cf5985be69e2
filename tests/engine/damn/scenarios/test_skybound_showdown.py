import pytest

from tests.support.staged import Stage
from warlog_engine.vocabulary import pool_size


@pytest.fixture
def canyon():
    return Stage("skybound-showdown")


def stats(canyon, tag):
    profiles = [canyon.unit(id).profile for id in canyon.ids(tag)]
    return [(p.damage, p.armor, p.movement, p.notoriety) for p in profiles]


def test_the_forces_are_the_books(canyon):
    assert stats(canyon, "transport") == [(0, 5, 3, 2)]
    assert stats(canyon, "air-assault") == [(4, 3, 5, 3)] * 2
    assert canyon.unit(canyon.one("air-assault")).profile.area == 2
    assert len(canyon.ids("light-cavalry", "raiders")) == 1


def test_only_a_ranged_weapon_can_attack_an_air_unit(canyon):
    gunship = canyon.put(canyon.one("air-assault"), (28, 10))
    assert canyon.act(canyon.put(canyon.one("lancer"), (27, 10)), target=gunship) == "bad_target"
    assert canyon.act(canyon.put(canyon.one("scout"), (27, 11)), 1, target=gunship) is None


@pytest.mark.parametrize(("cell", "dice"), [((28, 7), 3), ((28, 6), 3 + 1)])
def test_the_ridge_gives_one_damage_against_an_air_unit(canyon, cell, dice):
    gunship = canyon.put(canyon.one("air-assault"), (28, 10))
    canyon.act(canyon.put(canyon.one("scout"), cell), 1, target=gunship)
    assert pool_size(canyon.rolls("attack")[0].pool) == dice


def test_the_transport_must_drive_as_far_as_its_movement_dice_show(canyon):
    transport = canyon.put(canyon.one("transport"), (26, 9))
    canyon.act(transport, [1, 2, 4])
    assert canyon.cell(transport) == (33, 9)


def test_the_transport_makes_no_move_of_its_own(canyon):
    transport = canyon.put(canyon.one("transport"), (26, 9))
    assert canyon.act(transport, to=(25, 9)) == "too_far"


def test_a_blocked_transport_stops_and_loses_one_notoriety_and_one_health(canyon):
    transport = canyon.put(canyon.one("transport"), (26, 9))
    canyon.put(canyon.one("light-cavalry"), (31, 9))
    canyon.act(transport, [6, 6, 6])
    assert (canyon.cell(transport)[0], canyon.unit(transport).health) == (29, 4 - 1)
    canyon.end_round()
    assert [band.notoriety for band in canyon.battle.bands if transport in band.units] == [2 - 1]


def test_an_airborne_unit_does_not_block_the_transport(canyon):
    transport = canyon.put(canyon.one("transport"), (26, 9))
    canyon.put(canyon.one("air-assault"), (29, 9))
    canyon.act(transport, [3, 3, 3])
    assert (canyon.cell(transport)[0], canyon.unit(transport).health) == (35, 4)


def test_the_raiders_are_reinforced_once_after_six_rounds(canyon):
    fielded = []
    for number in (5, 6, 7):
        canyon.end_round(number=number)
        fielded.append((len(canyon.ids("air-assault")), len(canyon.ids("light-cavalry"))))
    assert fielded == [(2, 1), (3, 2), (3, 2)]


def test_the_convoy_wins_at_the_end_of_the_canyon(canyon):
    canyon.remove(canyon.one("light-cavalry"))
    for gunship, x in zip(canyon.ids("air-assault"), (28, 32), strict=True):
        canyon.put(gunship, (x, 9))
    transport = canyon.put(canyon.one("transport"), (51, 9))
    canyon.act(transport, [1, 1, 1])
    assert canyon.winner is None
    canyon.act(transport, [1, 1, 1])
    assert canyon.winner == "convoy"


def test_the_convoy_wins_by_destroying_both_air_units(canyon):
    winners = []
    for gunship in canyon.ids("air-assault"):
        canyon.slay(gunship)
        winners.append(canyon.winner)
    assert winners == [None, "convoy"]


def test_the_raiders_win_by_destroying_the_transport(canyon):
    canyon.slay(canyon.one("transport"))
    assert canyon.winner == "raiders"


def test_the_raiders_win_if_the_transport_is_still_in_the_canyon_after_round_eight(canyon):
    canyon.end_round(number=8)
    assert canyon.winner == "raiders"
