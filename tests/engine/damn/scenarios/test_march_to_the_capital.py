import pytest

from tests.support.war_stage import WarStage

DISTRICTS = ("commercial-district", "residential-district", "industrial-district")


@pytest.fixture
def city():
    return WarStage("march-to-the-capital")


def notoriety(city):
    return city.count("notoriety", "defenders")


def test_a_city_block_gives_cover_and_each_step_into_it_costs_double(city):
    guard = city.put(city.one("infantry", "defenders"), (33, 12))
    assert city.shoot(city.put(city.one("warlord"), (33, 9)), target=guard)[1] == 2 + 1
    squares = city.reachable(city.put(guard, (32, 13)))
    assert ((33, 13) in squares, (34, 13) in squares, (32, 16) in squares) == (True, False, True)


def test_a_gate_bars_the_invaders_until_it_is_rubble(city):
    warlord = city.put(city.one("warlord"), (23, 9))
    assert (25, 9) not in city.reachable(warlord)
    city.slay(city.one("gate"))
    assert (25, 9) in city.reachable(warlord)
    assert [row[24] for row in city.battle.rows[8:11]] == [":"] * 3


@pytest.mark.parametrize(("role", "capital"), [("defenders", 11), ("invaders", 10)])
def test_protecting_civilians_earns_notoriety(city, role, capital):
    civilians, guard = city.one("civilian"), city.put(city.one("infantry", role), (33, 7))
    assert city.use(guard, "protect-civilians", target=civilians) is None
    assert (len(city.ids("civilian")), notoriety(city)) == (7, capital)
    assert [mark.gives for mark in city.unit(guard).marks.values()] == [{"notoriety": 1}]


@pytest.mark.parametrize("role", ["defenders", "invaders"])
def test_attacking_civilians_costs_either_side_two_cohesion(city, role):
    guard = city.put(city.ids("infantry", role)[0], (33, 7))
    city.put(city.ids("infantry", role)[1], (34, 7))
    city.shoot(guard, target=city.one("civilian"))
    assert city.cohesion(role) == 9 - 2


def test_dead_civilians_cost_the_capital_notoriety(city):
    city.slay(city.one("civilian"))
    assert notoriety(city) == 9


def test_a_cut_supply_line_costs_a_point_of_movement_each_round_until_it_is_retaken(city):
    beast, raiders = city.one("medium-beast"), city.one("raiders")
    city.put(city.one("rearguard"), (6, 2))
    city.put(raiders, (2, 5))
    for inches in (6, 3):
        city.end_round()
        assert (city.inches(beast), city.inches(raiders)) == (inches, 15)
    city.remove(raiders)
    city.put(city.one("rearguard"), (4, 7))
    city.end_round()
    assert city.inches(beast) == 9


@pytest.mark.parametrize(
    ("number", "is_cut", "troopers"), [(2, False, 0), (3, False, 2), (3, True, 0)]
)
def test_a_wave_comes_every_third_round_by_open_routes(city, number, is_cut, troopers):
    if is_cut:
        city.remove(*city.ids("rearguard"))
        city.hand("defenders", "south-supply-route")
    city.end_round(number=number)
    assert len(city.ids("assault-trooper")) == troopers


def test_the_invaders_are_slowed_in_the_city_until_the_last_gun_is_silenced(city):
    warlord = city.put(city.one("warlord"), (37, 9))
    *guns, last = city.ids("battery")
    city.remove(*guns)
    assert (len(guns), city.inches(warlord)) == (3, 3)
    city.remove(last)
    assert city.inches(warlord) == 6


def test_the_guns_shield_the_key_buildings(city):
    warlord, works = city.put(city.one("warlord"), (42, 16)), city.one("waterworks")
    assert city.shoot(warlord, target=works)[1] == 3 + 3
    city.remove(*city.ids("battery"))
    assert city.shoot(warlord, target=works)[1] == 3


def test_an_anti_air_gun_has_four_more_dice_against_fliers(city):
    gun, flier = city.one("flak"), city.put(city.one("air-assault"), (36, 8))
    assert city.shoot(gun, target=flier)[0] == 2 + 4
    assert city.shoot(gun, target=city.put(city.one("warlord"), (34, 11)))[0] == 2


def test_a_sniper_in_a_tower_ignores_cover(city):
    warlord = city.put(city.one("warlord"), (28, 6))
    assert city.shoot(city.one("sniper"), target=warlord)[1] == 5
    assert city.shoot(city.put(city.one("sniper"), (27, 6)), target=warlord)[1] == 5 + 1


def test_barricades_give_the_defenders_two_armor(city):
    guard = city.put(city.one("infantry", "defenders"), (28, 8))
    warlord = city.put(city.one("warlord"), (28, 10))
    assert city.shoot(warlord, target=guard)[1] == 2 + 2
    assert city.shoot(guard, target=warlord)[1] == 5


def test_a_mine_stops_an_invader_with_five_dice(city):
    city.lay("street-mine", (29, 24))
    warlord = city.put(city.one("warlord"), (26, 24))
    city.act(warlord, {"damage": 6, "armor": 1}, to=(30, 24))
    assert (city.cell(warlord)[0], city.lost(warlord)) == (28, 5)


def test_the_engineer_clears_mines_within_six_inches(city):
    engineer = city.put(city.one("engineer"), (26, 24))
    for x, left in ((33, 1), (32, 0)):
        city.lay("street-mine", (x, 24))
        city.use(engineer, "clear-mines", 6)
        assert len(city.battle.scenario.laid_traps) == left


def test_each_lost_district_drains_the_capital_until_it_gives_in(city):
    city.remove(*(id for tag in ("veterans", "infantry", "battery") for id in city.ids(tag)))
    city.hand("invaders", *DISTRICTS[:2])
    city.fund("defenders", notoriety=3)
    city.end_round()
    assert (notoriety(city), city.winner) == (1, None)
    city.end_round()
    assert city.winner == "invaders"


def test_a_key_building_costs_three_notoriety_and_the_second_the_battle(city):
    city.slay(city.one("exchange"))
    assert (notoriety(city), city.winner, city.battle.rows[4][35:37]) == (7, None, "%%")
    city.slay(city.one("power-station"))
    assert city.winner == "invaders"


def test_killing_the_governor_wins(city):
    city.slay(city.one("governor"))
    assert city.winner == "invaders"


def test_the_defenders_win_by_lasting_twelve_rounds_whatever_their_losses(city):
    city.slay(city.one("sniper"))
    city.end_round(number=12)
    assert city.winner == "defenders"
