import pytest

from tests.support.scripted import RULES
from tests.support.staged import Stage
from warlog_engine.damn.model import events
from warlog_engine.damn.model.events import AllianceMade

ROLES = ("expedition", "zealots", "bug-hunters")


@pytest.fixture
def jungle():
    return Stage("capture-the-relic")


@pytest.fixture
def carrier(jungle):
    marine = jungle.put(jungle.one("marine"), (21, 15))
    assert jungle.use(marine, "lift") is None
    return marine


def scores(jungle):
    return [jungle.count("score", role) for role in ROLES]


def test_the_zealots_hit_hard_and_hold_together_and_the_bug_hunters_are_balanced(jungle):
    hunter = jungle.unit(jungle.one("bug-hunter")).profile
    assert jungle.unit(jungle.one("zealot")).profile.damage == 6
    assert [jungle.cohesion(role) for role in ROLES] == [9, 12, 9]
    assert (hunter.damage, hunter.armor, hunter.movement, hunter.notoriety) == (3, 3, 3, 3)
    assert "grenades" in hunter.abilities


def test_the_artifact_is_lifted_only_from_beside_it(jungle):
    marine = jungle.put(jungle.one("marine"), (21, 14))
    assert jungle.use(marine, "lift") == "not_now"
    jungle.use(marine, "lift", to=(21, 15))
    assert jungle.battle.scenario.carried_by(marine) == "artifact/1"


def test_the_artifact_gives_one_damage(jungle, carrier):
    zealot = jungle.put(jungle.one("zealot"), (22, 15))
    jungle.act(carrier, {"attack": 6, "armor": 1}, target=zealot)
    assert jungle.unit(zealot).health == 10 - (5 + 1)


def test_the_artifact_gives_two_notoriety(jungle, carrier):
    jungle.end_round()
    (band,) = [band for band in jungle.battle.bands if carrier in band.units]
    assert band.notoriety == 3 + 2


def test_the_artifact_halves_its_carriers_move(jungle, carrier):
    jungle.put(carrier, (14, 22))
    assert jungle.act(carrier, to=(19, 22)) == "too_far"
    assert jungle.act(carrier, to=(18, 22)) is None


def test_the_artifact_falls_with_its_carrier(jungle, carrier):
    jungle.slay(jungle.put(carrier, (14, 22)))
    (item,) = jungle.battle.scenario.items.values()
    assert (item.cell, item.carrier) == ((14, 22), None)


@pytest.mark.parametrize(("dice", "health"), [([4, 4, 1], 6), ([6, 3, 3], 4)])
def test_a_unit_that_enters_the_bunker_passes_an_armor_check_or_takes_two(jungle, dice, health):
    marine = jungle.put(jungle.one("marine"), (21, 12))
    jungle.act(marine, dice, to=(21, 15))
    assert jungle.unit(marine).health == health
    assert jungle.act(marine, [], to=(20, 15)) is None


def test_a_side_scores_for_each_round_that_it_ends_with_the_artifact(jungle, carrier):
    jungle.end_round()
    jungle.end_round(number=12)
    assert (scores(jungle), jungle.winner) == ([2, 0, 0], "expedition")


def test_carrying_the_artifact_home_wins(jungle, carrier):
    jungle.act(jungle.put(carrier, (21, 7)), to=(21, 5))
    assert jungle.winner is None
    jungle.act(carrier, to=(21, 3))
    assert jungle.winner == "expedition"


def test_three_successes_destroy_the_artifact_and_all_score(jungle, carrier):
    jungle.end_round()
    jungle.use(carrier, "sabotage", [4, 4, 1, 1, 1, 1])
    assert (len(jungle.battle.scenario.items), scores(jungle)) == (1, [1, 0, 0])
    jungle.use(carrier, "sabotage", [4, 4, 4, 1, 1, 1])
    assert (len(jungle.battle.scenario.items), scores(jungle)) == (0, [0, 0, 0])


def ally(jungle):
    for tag, other in (("marine", "zealots"), ("zealot", "expedition")):
        jungle.give_turn(unit := jungle.one(tag))
        jungle.command(jungle.unit(unit).seat, {"type": "ally", "side": jungle.side(other)})


def test_an_alliance_lapses_after_three_more_rounds(jungle):
    ally(jungle)
    jungle.end_round(number=3)
    assert jungle.battle.scenario.allies(0) == [1]
    jungle.end_round()
    assert jungle.battle.scenario.allies(0) == []


def test_attacking_an_ally_costs_two_cohesion(jungle):
    ally(jungle)
    zealot = jungle.put(jungle.one("zealot"), (21, 7))
    jungle.act(jungle.one("marine"), 1, target=zealot)
    assert (jungle.battle.scenario.allies(0), jungle.cohesion("expedition")) == ([], 9 - 2)


def test_an_abandoned_truck_gives_one_armor(jungle):
    zealot = jungle.put(jungle.one("zealot"), (20, 9))
    jungle.act(jungle.put(jungle.one("marine"), (21, 7)), 6, target=zealot)
    assert jungle.unit(zealot).health == 10 - (5 - (1 + 1))


def test_a_unit_that_panics_into_the_bunker_meets_its_mines():
    t = Stage("capture-the-relic", morale=True)
    t.referee("set_terrain", terrain="open", at=(18, 5), width=7, height=14)
    t.remove(*t.ids("abandoned-truck"))
    engineer = t.put(t.one("engineer"), (19, 13))
    t.put(t.one("medic"), (19, 16))
    RULES.evolve(t.battle, events.Stressed([engineer], events.Stress("fear", 1)))
    t.act(engineer, {"morale": 1, "failure": 1, "direction": 3, "check": 1})
    assert (t.cell(engineer), t.unit(engineer).health) == ((19, 15), 4 - 2)


@pytest.mark.parametrize(("is_allied", "checks"), [(False, 1), (True, 0)])
def test_allies_outnumber_nobody(is_allied, checks):
    t = Stage("capture-the-relic", morale=True)
    prophet = t.put(t.one("prophet"), (21, 5))
    if is_allied:
        RULES.evolve(t.battle, AllianceMade((0, 1), 3))
    t.act(prophet, 6)
    assert len(t.rolls("morale")) == checks
