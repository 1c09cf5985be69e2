import pytest

from tests.support.war_stage import WarStage
from warlog_engine.damn.model.events import Zone

CALM = {"event": 1}
WAVE = {"event": 1, "damage": 6, "armor": 1}


@pytest.fixture
def coast():
    return WarStage("war-of-the-tides", opening=1)


def landed(coast):
    barge = coast.put(coast.one("assault-barge"), (18, 14))
    troops = list(coast.unit(barge).passengers)
    assert coast.use(barge, "land-the-troops") is None
    return barge, troops


def test_a_transport_lands_infantry_and_heavy_cavalry_only_by_the_shore(coast):
    assert coast.use(coast.one("assault-barge"), "land-the-troops") == "not_now"
    _, troops = landed(coast)
    ashore = [coast.unit(id).profile.name for id in troops if id in coast.battle.places.rects]
    assert ashore == ["Veterans", "Veterans", "Infantry", "Heavy Cavalry"]


@pytest.mark.parametrize(("x", "face", "lost"), [(5, 4, 6), (5, 3, 0), (4, 4, 0)])
def test_each_round_a_coastal_gun_hits_a_transport_within_24_inches_on_a_four(coast, x, face, lost):
    coast.remove(coast.ids("coastal-gun")[1])
    barge = coast.put(coast.one("assault-barge"), (x, 2))
    coast.end_round({"event": face, "damage": 6, "armor": 1})
    assert coast.lost(barge) == lost


def test_troops_sunk_far_from_land_are_lost(coast):
    barge = coast.one("assault-barge")
    troops = list(coast.unit(barge).passengers)
    coast.slay(barge)
    assert [coast.unit(id).health for id in troops] == [0] * 4


def test_a_flier_has_a_die_more_of_each_against_the_ground(coast):
    flier, tank = coast.put(coast.one("air-assault"), (40, 5)), coast.ids("tank", "defenders")[-1]
    coast.put(tank, (44, 6))
    assert coast.shoot(flier, at=(44, 6)) == (4 + 1, 5)
    assert coast.shoot(tank, target=flier) == (6, 3 + 1)


def test_anti_air_fire_has_four_more_dice_and_a_flier_no_advantage_over_it(coast):
    flier, gun = coast.put(coast.one("air-assault"), (39, 5)), coast.one("flak")
    assert coast.shoot(gun, target=flier) == (2 + 4, 3)
    assert coast.shoot(flier, at=(35, 9))[0] == 4


def test_the_tide_counts_up_to_a_wave_every_third_round(coast):
    seen = []
    for _ in range(4):
        tide = coast.count("tide")
        coast.end_round({"event": 1, "damage": 1})
        seen.append((tide, coast.dice("damage")))
    assert seen == [(1, []), (2, []), (3, [8]), (1, [])]


def test_the_wave_sweeps_both_sides_and_structures_off_the_beach(coast):
    barge, troops = landed(coast)
    swept = [coast.put(troops[0], (23, 16)), coast.one("beach-guard"), coast.one("pillbox")]
    coast.end_round(WAVE, number=3)
    assert [coast.unit(id).health for id in swept] == [0, 0, 0]
    assert coast.lost(barge) == 0


def test_high_ground_and_the_air_are_safe_from_the_wave(coast):
    guard = coast.put(coast.one("beach-guard"), (25, 10))
    flier = coast.put(coast.one("air-assault"), (23, 5))
    coast.end_round(WAVE, number=3)
    assert (coast.lost(guard), coast.lost(flier)) == (0, 0)


def test_a_pillbox_gives_two_armor_while_it_stands(coast):
    _, troops = landed(coast)
    coast.end_round(CALM)
    veterans, guard = coast.put(troops[0], (26, 7)), coast.one("beach-guard")
    assert coast.shoot(veterans, target=guard)[1] == 2 + 2
    coast.slay(coast.one("pillbox"))
    assert coast.shoot(veterans, target=guard)[1] == 2


def test_the_harbor_lands_two_units_a_round_once_it_is_taken(coast):
    _, troops = landed(coast)
    coast.put(troops[0], (29, 30))
    coast.end_round(CALM)
    assert coast.ids("marine") == []
    coast.remove(*coast.ids("harbor-guard"))
    infantry = len(coast.ids("infantry", "invaders"))
    coast.end_round(CALM)
    coast.end_round(CALM, number=4)
    assert (len(coast.ids("marine")), len(coast.ids("infantry", "invaders"))) == (2, infantry + 2)


def test_two_vital_structures_take_the_city(coast):
    _, troops = landed(coast)
    for unit, cell, winner in ((troops[0], (40, 3), None), (troops[1], (45, 14), "invaders")):
        coast.put(unit, cell)
        coast.end_round(CALM)
        assert coast.winner == winner


def test_the_defenders_win_by_lasting_thirteen_rounds_whatever_their_losses(coast):
    coast.slay(coast.ids("tank", "defenders")[-1])
    coast.end_round({"damage": 1}, number=13)
    assert coast.winner == "defenders"


@pytest.mark.parametrize(("x", "face", "shots"), [(5, 4, 5), (5, 3, 5), (4, 4, 6)])
def test_a_coastal_gun_spends_a_shot_if_it_has_a_target(x, face, shots):
    coast = WarStage("war-of-the-tides", opening=1, ammo=True)
    gun = coast.unit(coast.one("coastal-gun"))
    gun.ammo = 6
    coast.put(coast.one("assault-barge"), (x, 2))
    coast.end_round({"event": face, "damage": 1})
    assert gun.ammo == shots


def test_a_coastal_gun_does_not_fire_into_smoke():
    coast = WarStage("war-of-the-tides", opening=1, ammo=True)
    gun, barge = coast.unit(coast.one("coastal-gun")), coast.one("assault-barge")
    gun.ammo = 6
    coast.put(barge, (5, 2))
    coast.battle.zones["smoke"] = Zone(
        "smoke-grenade", 0, (5, 2, 1, 1), 3, 0, "allies", {}, 0, True
    )
    coast.end_round({"event": 6, "damage": 6, "armor": 1})
    assert (coast.lost(barge), gun.ammo) == (0, 6)
