import pytest

from tests.support.war_stage import WarStage

QUIET = {"event": 1, "movement": 3}
CITIES = {"westhaven": (10, 17), "northgate": (22, 5), "southport": (22, 29), "midholm": (25, 17)}
THREE = ("westhaven", "northgate", "southport")


@pytest.fixture
def empire():
    """With the garrisons gone, so that what is handed over stays so."""
    stage = WarStage("empires-fall")
    stage.remove(*stage.ids("garrison"))
    return stage


def occupy(empire, *cities):
    for partisans, city in zip(empire.ids("partisans"), cities, strict=False):
        empire.put(partisans, CITIES[city])


def cohesions(empire):
    return empire.cohesion("empire"), empire.cohesion("insurgents")


def test_each_city_and_outpost_earns_the_insurgents_a_notoriety_a_round(empire):
    empire.hand("insurgents", "westhaven", "north-outpost")
    for total in (4, 6):
        empire.end_round(QUIET)
        assert empire.count("notoriety", "insurgents") == total


def test_outposts_do_not_count_towards_war(empire):
    empire.hand("insurgents", *THREE[:2], "north-outpost", "south-outpost")
    empire.end_round(QUIET)
    assert empire.count("revolt", "insurgents") == 0


def test_three_cities_for_five_rounds_is_war_once(empire):
    empire.hand("insurgents", *THREE)
    fliers, army = [], len(empire.battle.units)
    for _ in range(6):
        empire.end_round(QUIET)
        fliers.append(len(empire.ids("air-assault", "insurgents")))
    assert fliers == [0, 0, 0, 0, 1, 1]
    joined = [unit.profile.name for unit in empire.battle.units.values()][army:]
    assert joined == ["Tank", "Air Assault", "Veterans", "Veterans"]


@pytest.mark.parametrize(("face", "partisans"), [(3, 9), (4, 10)])
def test_rallying_a_city_costs_four_notoriety_and_a_check(empire, face, partisans):
    firebrand = empire.put(empire.one("firebrand"), CITIES["westhaven"])
    empire.fund("insurgents", notoriety=5)
    assert empire.use(firebrand, "rally-the-people") == "not_now"
    empire.hand("insurgents", "westhaven")
    empire.use(firebrand, "rally-the-people", face)
    assert (len(empire.ids("partisans")), empire.count("notoriety", "insurgents")) == (partisans, 1)


@pytest.mark.parametrize(("number", "face", "risen"), [(1, 5, 4), (1, 4, 0), (2, 6, 0)])
def test_imperial_cities_rise_on_a_five_every_second_round(empire, number, face, risen):
    empire.end_round({"event": face}, number=number)
    assert len(empire.ids("partisans")) == 9 + risen


def test_a_curfew_stops_an_uprising(empire):
    empire.use(empire.put(empire.one("general"), CITIES["midholm"]), "curfew")
    empire.end_round({"event": 6})
    assert (len(empire.ids("partisans")), empire.battle.scenario.closed) == (9 + 3, {"midholm": 3})


def test_guerillas_have_a_die_more_from_forest_and_saboteurs_start_hidden(empire):
    general, partisans = empire.put(empire.one("general"), (12, 12)), empire.one("partisans")
    assert empire.shoot(empire.put(partisans, (8, 13)), target=general)[0] == 3 + 1
    assert empire.shoot(empire.put(partisans, (9, 13)), target=general)[0] == 3
    assert [empire.unit(id).hidden for id in empire.ids("saboteur")] == [True, True]


def test_an_ambush_stops_an_imperial_unit_with_five_dice(empire):
    empire.lay("roadside-ambush", (36, 9))
    general = empire.put(empire.one("general"), (40, 9))
    empire.act(general, {"damage": 6, "armor": 1}, to=(35, 9))
    assert (empire.cell(general)[0], empire.lost(general)) == (37, 5)


@pytest.mark.parametrize(("face", "income", "inches"), [(4, 3, 6), (5, 2, 3)])
def test_a_sabotaged_depot_slows_the_empire_and_pays_nothing(empire, face, income, inches):
    empire.use(empire.put(empire.one("firebrand"), (40, 10)), "sabotage", [1, 1, face])
    empire.end_round(QUIET)
    assert empire.count("notoriety", "empire") == 2 + income
    assert empire.inches(empire.one("general")) == inches
    empire.end_round(QUIET, number=3)
    assert empire.inches(empire.one("general")) == 6


def test_a_reinforcement_wave_costs_six_notoriety(empire):
    empire.fund("empire", notoriety=5)
    assert empire.order("empire", "reinforcement-wave") == "not_now"
    empire.fund("empire", notoriety=7)
    assert empire.order("empire", "reinforcement-wave") is None
    assert [len(empire.ids(tag)) for tag in ("heavy-cavalry", "assault-trooper")] == [2, 1]
    assert empire.count("notoriety", "empire") == 1


def test_conscription_costs_three_notoriety_and_a_cohesion(empire):
    empire.fund("empire", notoriety=3)
    general = empire.put(empire.one("general"), CITIES["midholm"])
    assert empire.order("empire", "conscription", unit=general) is None
    assert (empire.count("notoriety", "empire"), empire.cohesion("empire")) == (0, 8)
    assert [abs(empire.cell(id)[0] - 25) <= 1 for id in empire.ids("conscripts")] == [True, True]


def test_imperial_commands_need_the_hq(empire):
    empire.fund("empire", notoriety=20)
    empire.slay(empire.one("hq"))
    general = empire.put(empire.one("general"), CITIES["midholm"])
    assert empire.order("empire", "reinforcement-wave") == "not_now"
    assert empire.order("empire", "conscription", unit=general) == "not_now"


def test_cohesion_follows_a_city_each_time_that_it_changes_hands(empire):
    occupy(empire, "westhaven")
    for _ in range(2):
        empire.end_round(QUIET)
        assert cohesions(empire) == (8, 9)
    empire.remove(empire.one("partisans"))
    empire.put(empire.one("general"), CITIES["westhaven"])
    empire.end_round(QUIET)
    assert cohesions(empire) == (9, 8)


def test_an_outpost_changing_hands_moves_no_cohesion(empire):
    empire.put(empire.one("partisans"), (31, 7))
    empire.end_round(QUIET)
    assert (empire.battle.scenario.owners["north-outpost"], cohesions(empire)) == (1, (9, 9))


def test_losing_three_cities_is_a_retreat_in_disarray_once(empire):
    general = empire.put(empire.one("general"), (33, 9))
    empire.hand("insurgents", *THREE[1:])
    occupy(empire, "westhaven")
    empire.end_round(QUIET)
    assert empire.cohesion("empire") == 9 - 1 - 3
    assert empire.cell(general)[0] in (38, 39)
    occupy(empire, "midholm")
    empire.end_round(QUIET)
    assert empire.cohesion("empire") == 5 - 1


def test_taking_the_capital_wins_at_once(empire):
    empire.remove(empire.one("hq"))
    empire.put(empire.one("firebrand"), (49, 17))
    empire.end_round(QUIET)
    assert empire.winner == "insurgents"


@pytest.mark.parametrize(("number", "winner"), [(5, None), (6, "empire")])
def test_all_four_cities_restore_order_from_the_sixth_round(empire, number, winner):
    empire.end_round(QUIET, number=number)
    assert empire.winner == winner


@pytest.mark.parametrize(
    ("revolt", "cities", "winner"), [(4, 3, "insurgents"), (3, 3, "empire"), (5, 2, "empire")]
)
def test_the_revolution_needs_war_and_three_cities_at_the_end(empire, revolt, cities, winner):
    empire.fund("insurgents", revolt=revolt)
    empire.hand("insurgents", *THREE[:cities])
    empire.end_round(QUIET, number=12)
    assert empire.winner == winner
