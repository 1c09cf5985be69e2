import pytest

from tests.support.staged import Stage
from warlog_engine.vocabulary import pool_size


@pytest.fixture
def siege():
    return Stage("battle-for-the-iron-fortress")


def armor_of(siege, defender, cell):
    x, y = cell
    siege.put(defender, cell)
    siege.act(siege.put(siege.one("marine"), (x + 1, y)), 1, target=defender)
    return pool_size(siege.rolls("armor")[0].pool)


def fielded(siege, role):
    return [
        unit.profile.id for unit in siege.battle.units.values() if unit.side == siege.side(role)
    ]


def test_the_forces_are_the_books(siege):
    assert {"tank", "artillery", "heavy-cavalry"} <= set(fielded(siege, "attackers"))
    assert {"leader", "artillery", "sniper"} <= set(fielded(siege, "defenders"))


@pytest.mark.parametrize(("cell", "armor"), [((33, 24), 5 + 2), ((16, 15), 5)])
def test_defenders_have_two_more_armor_in_the_fortress(siege, cell, armor):
    assert armor_of(siege, siege.one("castellan"), cell) == armor


def test_attackers_get_no_armor_from_the_fortress(siege):
    marine = siege.put(siege.one("marine"), (36, 12))
    siege.act(siege.one("castellan"), 1, target=marine)
    assert pool_size(siege.rolls("armor")[0].pool) == 3


def test_there_is_no_way_in_until_a_weak_point_falls_and_takes_the_wall_beside_it(siege):
    siege.remove(*siege.ids("infantry"))
    rider = siege.put(siege.one("heavy-cavalry"), (27, 14))
    assert max(x for x, _ in siege.reachable(rider)) == 28
    siege.slay(siege.one("gate"))
    assert "".join(row[30] for row in siege.battle.rows[12:18]) == "#:..:#"
    assert siege.count("breaches") == 1
    assert siege.act(rider, to=(33, 14)) is None


@pytest.mark.parametrize(("face", "damage"), [(1, 0), (2, 0), (3, 2), (4, 2), (5, 4), (6, 4)])
def test_a_siege_weapons_damage_is_by_the_die(siege, face, damage):
    gate = siege.one("gate")
    siege.use(siege.one("artillery", "attackers"), "siege-weapons", [face], target=gate)
    assert siege.unit(gate).health == 12 - damage


def test_only_siege_weapons_batter_and_only_weak_points(siege):
    gate, tank = siege.one("gate"), siege.put(siege.one("tank"), (24, 14))
    marine, castellan = siege.put(siege.one("marine"), (26, 14)), siege.one("castellan")
    assert siege.use(marine, "siege-weapons", target=gate) == "not_now"
    assert siege.use(tank, "siege-weapons", target=siege.put(castellan, (28, 15))) == "bad_target"
    assert siege.use(tank, "siege-weapons", [6], target=gate) is None


def test_plunging_fire_rolls_eight_dice_at_all_within_two_inches_of_a_rolled_square(siege):
    siege.remove(*siege.ids("infantry"))
    near, far = siege.put(siege.one("castellan"), (33, 8)), siege.one("keep-guard")
    siege.put(far, (34, 8))
    gun = siege.one("artillery", "attackers")
    siege.use(gun, "plunging-fire", {"square": 1, "damage": 6, "armor": 1})
    assert (siege.unit(near).health, siege.unit(far).health) == (10 - 8, 6)


@pytest.mark.parametrize(("number", "face"), [(2, 6), (3, 3), (4, 6)])
def test_no_reinforcements_come_but_on_a_four_in_every_third_round(siege, number, face):
    before = len(siege.battle.units)
    siege.end_round({"event": face}, number=number)
    assert len(siege.battle.units) == before


@pytest.mark.parametrize("number", [3, 6])
def test_each_side_rolls_for_its_reinforcements(siege, number):
    before = len(siege.battle.units)
    siege.end_round({"event": 4}, number=number)
    assert (len(siege.rolls("event")), len(siege.battle.units)) == (2, before + 4)
    assert fielded(siege, "attackers")[-2:] == ["heavy-cavalry", "marine"]
    assert fielded(siege, "defenders")[-2:] == ["veterans", "infantry"]


def test_without_their_leader_the_defenders_have_one_less_armor(siege):
    siege.slay(siege.one("castellan"))
    assert armor_of(siege, siege.one("sniper"), (33, 24)) == 2 + 2 - 1


def test_without_their_leader_the_defenders_lose_one_notoriety_and_health_a_turn(siege):
    guard, standing = siege.one("keep-guard"), []
    siege.act(guard)
    siege.slay(siege.one("castellan"))
    for _ in range(2):
        siege.act(guard)
        siege.end_round()
        (rank,) = [band.notoriety for band in siege.battle.bands if guard in band.units]
        standing.append((rank, siege.unit(guard).health))
    assert standing == [(2, 5), (1, 4)]


def test_the_attackers_win_by_holding_the_keep(siege):
    siege.put(siege.one("marine"), (39, 14))
    siege.end_round()
    assert siege.winner is None
    siege.remove(*siege.ids("keep-guard"))
    siege.end_round()
    assert siege.winner == "attackers"


def test_the_attackers_win_by_holding_the_courtyard_with_the_leader_dead(siege):
    siege.remove(*siege.ids("infantry"))
    castellan = siege.put(siege.one("castellan"), (39, 14))
    siege.put(siege.one("marine"), (33, 14))
    siege.end_round()
    assert siege.winner is None
    siege.slay(castellan)
    siege.end_round()
    assert siege.winner == "attackers"


@pytest.mark.parametrize(
    ("number", "face", "winner"), [(9, 3, None), (9, 4, "defenders"), (12, 1, "defenders")]
)
def test_the_defenders_win_when_the_siege_is_lifted(siege, number, face, winner):
    siege.end_round({"event": face}, number=number)
    assert siege.winner == winner


def test_plunging_fire_deals_friends_half(siege):
    siege.remove(*siege.ids("infantry"))
    friend = siege.put(siege.one("marine"), (33, 8))
    gun = siege.one("artillery", "attackers")
    siege.use(gun, "plunging-fire", {"square": 1, "damage": 6, "armor": 1})
    assert siege.unit(friend).health == 6 - 8 // 2


@pytest.mark.parametrize("face", [1, 6])
@pytest.mark.parametrize("rule", ["siege-weapons", "plunging-fire"])
def test_a_siege_weapon_spends_a_shot_even_on_a_miss_and_needs_one(rule, face):
    siege = Stage("battle-for-the-iron-fortress", ammo=True)
    gun = siege.unit(siege.one("artillery", "attackers"))
    gun.ammo, aim = 1, {"target": siege.one("gate")} if rule == "siege-weapons" else {}
    assert [siege.use(gun.id, rule, face, **aim) for _ in range(2)] == [None, "no_ammo"]
