"""The optional rules that are not written as abilities, and the odds under them."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from tests.support.abilities import Stage
from tests.support.logs import IN_THE_OPEN, LocalBattle
from warlog_engine.damn.model.profiles import RULES


def with_and_without(rule, scene):
    return [scene(Stage().set(*rules)) for rules in ([rule], [])]


def test_all_sixes_deal_one_more_a_die_past_armor():
    def scene(t):
        t.hero("infantry").foe(armor=3)
        return t.deals(dice=[6, 6, 5, 5, 5]), t.deals(dice=[6, 5, 1, 1, 1])

    assert with_and_without("criticals", scene) == [(2, 2), (0, 2)]


def test_overkill_spills_once_to_the_nearest_enemy_within_two_inches():
    def scene(t):
        t.hero("tank").foe(5, health=1).foe(7).foe(6, health=2, armor=9).friend(4)
        return t.do(target="B1").lost("B2", "B3", "R2")

    assert with_and_without("overkill", scene) == [(0, 2, 0), (0, 0, 0)]


def test_a_heavy_blow_suppresses_but_never_two_turns_running():
    def scene(t):
        t.hero("tank").foe(5, health=11)
        acted = []
        for _ in range(3):
            t.unit("B1").health = 11
            acted.append(t.do(target="B1").deals("B1", "R1", 1) is not None)
            if not acted[-1]:
                t.do("B1", to=(16, 11))
        return acted

    assert with_and_without("suppression", scene) == [[False, True, False], [True] * 3]
    t = Stage().set("suppression").hero("tank").foe(5, health=12)
    assert t.do(target="B1").unit("B1").conditions == {}


def test_gas_poisons_and_ruins_collapse_on_a_one():
    def scene(t):
        t.ground("!").ground("%", 20, 10).hero("infantry").foe(10)
        held = t.do().do("B1").lost("B1")
        return t.unit("R1").conditions, held, t.do("B1", {"collapse": 1}).lost("B1")

    assert with_and_without("hazards", scene) == [({"poisoned": 3}, 0, 2), ({}, 0, 0)]


def test_a_storm_cuts_every_range_to_eight_inches():
    t = Stage().set(weather="storm").hero("tank").foe(8).foe(9)
    assert (t.deals(), t.deals(target="B2")) == (6, None)


def test_an_amphibious_unit_crosses_deep_water_and_may_be_faster_in_it():
    t = Stage().ground("=", 0, 11, 60, 13).hero("thorne").foe((0, 10))
    assert (t.stride(), t.stride("B1"), t.do(to=(10, 11)).inches()) == (9, 0, 15)


def test_a_flier_lands_only_on_fit_ground_and_then_holds_the_objective():
    t = Stage(objective=(10, 10, 2, 2)).ground("*").hero("tyrix").foe(20)
    assert t.act("R1", using="land") == "not_now"
    assert t.ground(".").do(using="land").next_round().battle.objective.side == 0


def test_passengers_drown_with_a_ship_that_sinks_far_from_land():
    t = Stage().ground("=", 10, 0, 20, 24).hero("armored-transport", domain="sea", health=4)
    t.friend((9, 10)).foe((9, 12)).do("R2", using="embark", target="R1").do(to=(17, 10))
    assert t.do("B1", target="R1").unit("R2").health == 0


def test_with_crews_a_tank_deploys_with_the_cheapest_soldiers_aboard():
    battle = LocalBattle(options={"crews": True} | IN_THE_OPEN).start()
    battle.do(0, {"type": "deploy_rest"})
    assert battle.journal.state.game.units["R2"].passengers == ["R7", "R8"]


@pytest.mark.parametrize("rule", RULES)
def test_each_option_can_be_set_over_either_preset(rule):
    def rules(**options):
        return LocalBattle(options=options).journal.state.game.setup.rules

    needed = ("cohesion",) * (rule == "events")
    assert (rules(), rules(**{rule: True})) == ((), (*needed, rule))
    assert set(RULES) - set(rules(preset="full", **{rule: False})) == {rule}


@pytest.mark.parametrize(
    ("kind", "order", "rolls"),
    [
        ("infantry", {}, 3),
        ("veteran-soldier", {}, 5),
        ("infantry", {"using": "rifle"}, 4),
        ("vito", {}, 5),
    ],
    ids=["criticals", "a second try", "an extra hit", "the worse of two"],
)
def test_the_odds_shown_are_those_of_every_way_that_the_dice_can_fall(kind, order, rolls):
    def staged():
        t = Stage("iron-grip").set("criticals")
        if kind == "vito":
            return t.hero("vito", armor=1).foe(3, damage=2).use(), "B1", "R1"
        damage = 1 if kind == "veteran-soldier" else 2
        return t.hero(kind, damage=damage, gear=["rifle"]).foe(8, armor=1), "R1", "B1"

    t, attacker, target = staged()
    t.give_turn(attacker)
    command = {"type": "turn", "unit": attacker, "action": "attack", "target": target, **order}
    (odds,) = t.options(command).options[0].odds
    found = Counter()
    # A 1 stands for the three faces that fail, and a 4 for the two that merely succeed.
    for faces in itertools.product((1, 4, 6), repeat=rolls):
        t, *_ = staged()
        t.spare_dice = True
        chance = Fraction(3 ** faces.count(1) * 2 ** faces.count(4), 6**rolls)
        found[str(t.deals(attacker, target, faces, **order))] += chance
    assert {damage: Fraction(chance) for damage, chance in odds.chances.items()} == found


def test_notoriety_is_judged_where_a_unit_will_stand():
    t = Stage().set("notoriety").ground("*", 10, 11).hero("infantry", abilities=["stealth"]).foe(5)
    t.give_turn("R1")
    command = {"type": "turn", "unit": "R1", "to": (10, 11), "action": "attack", "target": "B1"}
    assert t.options(command).options[0].odds[0].pools[0].dice == t.deals(to=(10, 11)) == 2


@pytest.mark.parametrize(("aboard", "lost"), [("tank-crew", 4), ("infantry", 5)])
def test_a_tank_crew_repairs_the_tank_that_it_is_in(aboard, lost):
    t = Stage().set("crews").hero("tank").friend(kind=aboard).foe(9).wound("R1", 5)
    assert t.do("R2", using="embark", target="R1").do().lost("R1") == lost


def test_a_hidden_tank_is_crewed_too():
    army = {"units": [{"unit": "tank", "abilities": "stealth"}, {"unit": "infantry", "count": 2}]}
    battle = LocalBattle(options={"squads": [army, "solo"], "crews": True}).start()
    battle.do(0, {"type": "deploy_rest"})
    assert battle.journal.state.game.units["R1"].passengers == ["R2", "R3"]


def test_coordinate_needs_a_leader_that_stays_and_helpers_with_no_dice_to_roll():
    t = Stage().set("commands").hero("leader").friend().friend((10, 11)).foe(5)
    order = {"using": "coordinate", "target": "B1", "others": ["R2", "R3"]}
    assert t.act("R1", to=(9, 10), **order) == "not_now"
    t.afflict("R2", "burning", 2)
    assert t.act("R1", **order) == "bad_aim"


@pytest.mark.parametrize(("health", "dealt"), [(3, 20), (2, 0)])
def test_a_pistol_answers_rapid_fire_in_melee(health, dealt):
    t = Stage().hero("infantry", gear=["pistol"], armor=0)
    t.foe(range=0, abilities=["rapid-fire"], health=health)
    assert (t.deals("B1", "R1", using="rapid-fire"), t.lost("B1")) == (dealt, 2)


@pytest.mark.parametrize(("health", "dealt"), [(3, 4 + 3), (2, 3)])
def test_a_pistol_answers_a_combined_attack_in_melee(health, dealt):
    t = Stage().set("commands").hero("leader").foe(3, gear=["pistol"])
    t.friend(2, range=0, damage=4, health=health).friend(4, range=0, damage=3)
    assert t.deals(using="coordinate", others=["R2", "R3"]) == dealt
    assert t.lost("R2", "R3") == (2, 0)


def test_rapid_fire_needs_two_shots():
    t = Stage().set("ammo").hero("tank", abilities=["rapid-fire"]).foe(health=99).do(target="B1")
    assert [t.act("R1", 5, using="rapid-fire", target="B1") for _ in range(3)] == [
        None,
        None,
        "no_ammo",
    ]


def test_a_revived_unit_has_no_turn_in_that_round():
    t = Stage("revival").hero("medic").friend(health=8).foe(9).do("B1", target="R2")
    assert t.use(target="R2").unit("R2").spent
