"""Where two rules meet: a second way to an act obeys what the first one does."""

import pytest

from tests.support.abilities import Stage
from warlog_engine.damn.model import events
from warlog_engine.damn.model.evolve import evolve
from warlog_engine.vocabulary import Rolled, pool_size

HOUSE = {"tags": ("inert", "structure"), "notoriety": 5}


def happened(t, kind):
    return [event for event in t.events if isinstance(event, kind)]


def dice(t, purpose):
    return [pool_size(roll.pool) for roll in happened(t, Rolled) if roll.purpose == purpose]


def group(t, *units, order="attack", **more):
    t.give_turn(units[0])
    assert t.command(0, {"type": "group", "units": units, "order": order, **more}, 5) is None
    return t


def smoke(t, x, y=10):
    zone = events.Zone("smoke-grenade", 0, (x, y, 1, 1), 3, 999, "allies", {}, smoke=True)
    evolve(t.battle, events.ZoneSet("R1/smoke-grenade/1", zone))
    return t


def offered(t, partial):
    """Every whole command that the options lead to."""
    for option in t.options(partial).options:
        yield from [option.command] if option.done else offered(t, option.command)


def orders_using(t, rule):
    t.give_turn("R1")
    found = offered(t, {"type": "turn", "unit": "R1", "to": t.cell("R1"), "facing": "east"})
    return [command for command in found if command.get("using") == rule]


def test_a_group_attack_charges_as_far_as_a_single_order_may():
    t = Stage("unstoppable-charge", groups=True).hero("heavy-cavalry").foe(25)
    t.place("R2", "gorm", (10, 20))
    group(t.quick("R2").do("R2"), "R1")
    assert (t.cell("R1"), dice(t, "attack")) == ((34, 10), [4 + 2 + 1])


def test_a_group_with_nothing_to_attack_runs():
    t = Stage(groups=True).set("notoriety").hero("infantry").foe(40)
    assert group(t, "R1").cell("R1") == (10 + 3 + 3, 10)


@pytest.mark.parametrize(
    ("hero", "nearest"),
    [("vengeful-phoenix", {"domain": "air"}), ("heavy-cavalry", {"domain": "sea"})],
)
def test_a_group_passes_by_an_enemy_that_it_cannot_hit(hero, nearest):
    t = Stage(groups=True).ground("=", 9, 3, 5, 5).hero(hero).foe((11, 5), **nearest).foe(40)
    assert group(t, "R1").cell("R1")[0] >= 10 + 12


def test_a_group_finds_the_one_enemy_on_the_ground_in_a_crowd_of_fliers():
    t = Stage(groups=True).hero("stonewing-gryphon")
    for cell in [(9, 10), (9, 11), (10, 9), (11, 9), (12, 10), (12, 11)]:
        t.foe(cell, domain="air")
    assert group(t.foe((12, 12)), "R1", order="hold").lost("B7") == 7


def test_a_group_lays_its_area_clear_of_its_friends():
    t = Stage(groups=True).hero("artillery").foe((20, 10)).friend((21, 10))
    assert group(t, "R1", order="hold").lost("B1", "R2") == (8, 0)


def test_a_building_neither_leads_nor_is_led():
    t = Stage().set("notoriety").hero("infantry").friend(**HOUSE).foe(5)
    assert t.deals() == 2
    assert t.friend((9, 9), notoriety=5).deals() == 3
    t.do("B1", target="R2")
    assert dice(t, "armor") == [0]


@pytest.mark.parametrize(("hero", "rule"), [("leader", "rally"), ("medic", "healing-touch")])
def test_a_building_is_not_rallied_or_healed(hero, rule):
    t = Stage().set("commands").hero(hero).friend(**HOUSE).foe(9).wound("R2", 3)
    assert t.act("R1", using=rule, target="R2") == "bad_target"


def test_what_strengthens_friends_passes_a_building_by():
    t = Stage("cloak-of-shadows").hero("vex").friend(**HOUSE).foe(9).quick()
    assert (t.unit("R1").hidden, t.unit("R2").hidden, t.unit("R2").marks) == (True, False, {})


@pytest.mark.parametrize(
    ("hero", "rule"), [("marine", "issued-grenades"), ("craghammer", "earth-shatter")]
)
def test_a_blast_reaches_nobody_in_smoke(hero, rule):
    t = Stage().hero(hero).foe((19, 10)).foe((21, 10)).foe((20, 11)).hide("B3")
    smoke(t, 23, 11).do(using=rule, target="B1")
    assert (t.lost("B1") > 0, t.lost("B2", "B3"), t.unit("B3").hidden) == (True, (0, 0), True)


def test_a_smoke_grenade_is_not_thrown_through_smoke():
    t = smoke(Stage().hero("infantry", gear=["smoke-grenade"]).friend(10).foe(30), 15)
    assert t.act("R1", using="smoke-grenade", target="R2") == "no_sight"


def test_a_pistol_does_not_answer_through_smoke_and_is_not_spent():
    t = smoke(Stage().hero("infantry", gear=["pistol"]).foe(range=0), 10).do("B1", target="R1")
    assert (t.lost("B1"), t.lost("R1") > 0, t.unit("R1").used) == (0, True, {})


@pytest.mark.parametrize(("ammo", "lost", "left"), [(6, 2, 5), (0, 0, 0)])
def test_a_guns_pistol_answers_with_a_shot(ammo, lost, left):
    t = Stage().set("ammo").hero("tank-crew", gear=["pistol"]).foe(range=0)
    evolve(t.battle, events.AmmoSet("R1", ammo))
    assert (t.do("B1", target="R1").lost("B1"), t.unit("R1").ammo) == (lost, left)


def test_a_free_attack_does_not_pass_through_a_wall():
    t = Stage().ground("#", 8, 12, 20, 1).hero("stormrider").foe((14, 13))
    assert t.do(to=(18, 10)).lost("B1") == 0


def coordinating(kind, **changes):
    t = Stage().set("commands").hero("leader").foe(5)
    return t.friend((10, 8), kind, damage=3, **changes).friend((10, 12), damage=2)


def coordinate(t):
    return t.do(using="coordinate", target="B1", others=["R3", "R2"])


def test_coordinate_fires_a_helpers_start_of_turn_aura():
    t = coordinate(coordinating("hq-officer"))
    assert (dice(t, "attack"), "command-aura" in t.unit("R1").marks) == ([3 + 2 + 1], True)


def test_coordinate_fires_what_ends_a_helpers_turn():
    t = coordinate(coordinating("scout").foe((10, 2)).hide("B2").foe((7, 12), "vile-serpent"))
    assert (t.unit("B2").hidden, t.lost("R3")) == (False, 1)


def test_a_helper_that_its_turns_start_slays_adds_nothing():
    t = coordinate(coordinating("infantry", health=1).foe((10, 5), "thunderbeast"))
    assert (t.unit("R2").health, dice(t, "attack")) == (0, [2])


def test_coordinate_uses_a_helpers_bought_weapon():
    assert dice(coordinate(coordinating("infantry", gear=["rifle"])), "attack") == [4 + 2]


def phoenix():
    return Stage().hero("vengeful-phoenix", health=2, armor=0)


def test_a_phoenix_slain_before_its_turn_loses_that_turn_alone():
    t = phoenix().foe(9).foe((13, 14)).do("B1", target="R1")
    assert t.turn("R1", target="B2") == "stunned"
    assert t.turn("R1", 5) is None
    assert t.unit("R1").conditions == {}


def test_a_phoenix_slain_after_its_turn_has_no_second_one():
    t = phoenix().foe(9).foe(12).do()
    t.turn("B1", 5, target="R1")
    assert (t.unit("R1").conditions, t.battle.forces[0].ready) == ({"stunned": 1}, {})


def test_a_phoenix_shot_down_on_its_way_in_does_not_strike():
    t = phoenix().foe(gear=["pistol"]).do(target="B1")
    assert (dice(t, "attack"), t.unit("R1").conditions) == ([2], {"stunned": 1})


@pytest.mark.parametrize("aim", [{"target": "B1"}, {"at": (15, 10)}])
@pytest.mark.parametrize(
    ("hero", "half"), [("artillery", 4), ("air-assault", 2), ("artillery-specialist", 4)]
)
def test_rapid_fire_shells_an_area_twice(hero, half, aim):
    t = Stage("rapid-fire").hero(hero, abilities=["rapid-fire"]).foe((15, 10)).foe((16, 11))
    assert orders_using(t, "rapid-fire")
    assert (dice(t.use(**aim), "attack"), t.lost("B1", "B2")) == ([half] * 2, (2 * half,) * 2)


@pytest.mark.parametrize(
    ("gear", "weapon", "attack", "armor"),
    [("rifle", None, 2, 1), ("rifle", "own", 1, 3), ("grenades", "grenades", 3, 1)],
)
def test_rapid_fire_uses_the_strongest_weapon_or_the_one_named(gear, weapon, attack, armor):
    t = Stage("rapid-fire").hero("light-infantry", gear=[gear]).foe(5, armor=3)
    assert {order["weapon"] for order in orders_using(t, "rapid-fire")} == {"own", gear}
    t.use(target="B1", weapon=weapon)
    assert (dice(t, "attack")[0], dice(t, "armor")) == (attack, [armor] * 2)


def test_rapid_fire_needs_two_uses_of_its_weapon():
    t = Stage().hero("light-infantry", gear=["grenades"]).foe(5).do(using="grenades", target="B1")
    assert t.act("R1", using="rapid-fire", target="B1", weapon="grenades") == "unknown_ability"


def test_rapid_fire_in_melee_may_be_a_charge():
    t = Stage().hero("lancer", abilities=["rapid-fire"]).foe(19)
    assert t.act("R1", 5, to=(28, 10), using="rapid-fire", target="B1") is None


def test_an_area_spills_once_and_by_its_largest_excess():
    t = Stage().set("overkill").hero("artillery").foe(9, health=3).foe(10, health=1).foe(11)
    t.do(at=(20, 10))
    assert [e.amount for e in happened(t, events.Damaged) if e.rule == "overkill"] == [8 - 1]


def test_a_medic_revives_no_fourth_summon():
    t = Stage("voidspawn").hero("seraphis").friend((9, 9), "medic").foe(30).use().use().use()
    t.wound("R3", 4).use()
    assert t.act("R2", using="revival", target="R3") == "not_now"
    assert t.wound("R4", 4).act("R2", 5, using="revival", target="R3") is None


def test_a_revived_hq_lifts_its_armys_penalty():
    def morale_dice(t):
        evolve(t.battle, events.Stressed(["R3"], events.Stress("fear", 1)))
        return dice(t.do("R3"), "morale")

    t = Stage("revival").set("morale").hero("medic").friend((11, 10), "hq").friend((30, 2))
    assert morale_dice(t.foe(40).wound("R2", 60)) == [3 - 1]
    assert morale_dice(t.use(target="R2")) == [3]


def in_the_shadows():
    return Stage().hero("vex").friend((10, 5), "sky-tyrant", notoriety=7).foe((14, 5))


def quickly(t, unit, rule):
    t.give_turn(unit)
    refusal = t.command(0, {"type": "quick", "unit": unit, "using": rule}, 5)
    return refusal or t.turn(unit, 5)


def test_cloak_passes_over_a_unit_that_has_just_been_hidden():
    t = in_the_shadows()
    quickly(t, "R2", "stealth-mode")
    t.next_round().do("R2", target="B1")
    quickly(t, "R1", "cloak-of-shadows")
    assert (t.unit("R1").hidden, t.unit("R2").hidden) == (True, False)
    assert t.act("B1", 5, target="R2") is None


def test_a_unit_hides_again_only_after_a_round_without_cloak():
    t = in_the_shadows()
    quickly(t, "R1", "cloak-of-shadows")
    assert quickly(t.next_round().do("R2", target="B1"), "R2", "stealth-mode") == "too_soon"
    assert quickly(t.next_round(), "R2", "stealth-mode") is None


@pytest.mark.parametrize("count", [2, 7], ids=["listed", "in steps"])
def test_every_second_target_is_offered(count):
    t = Stage().hero("light-infantry")
    for cell in [(20, 10), (0, 10), (10, 0), (10, 20), (15, 15), (5, 5), (5, 15)][:count]:
        t.foe(cell)
    orders = orders_using(t, "rapid-fire")
    assert len({(order["target"], *order.get("others", ())) for order in orders}) == count**2


@pytest.mark.parametrize(("count", "pairs"), [(4, 6), (8, 28)], ids=["listed", "in steps"])
def test_every_pair_is_offered_to_coordinate(count, pairs):
    t = Stage().set("commands").hero("leader").foe(5)
    for x in range(count):
        t.friend((7 + x, 12))
    assert len({frozenset(order["others"]) for order in orders_using(t, "coordinate")}) == pairs


@pytest.mark.parametrize("end", [(35, 10), (40, 10), (40, 9), (37, 16)])
def test_a_group_wastes_none_of_a_long_charge(end):
    t = Stage("unstoppable-charge", groups=True).hero("heavy-cavalry")
    t.foe((end[0] + 2, end[1] + 1)).place("R2", "gorm", (10, 20))
    assert dice(group(t.quick("R2").do("R2"), "R1"), "attack") == [7]


def test_an_area_spills_from_a_victim_that_has_an_enemy_near():
    t = Stage().set("overkill").hero("artillery").foe(9, health=1).foe(10, health=3).foe(12)
    assert t.do(at=(20, 10)).lost("B3") == 8 - 3


def test_a_barricade_does_not_strengthen_a_building():
    t = Stage("construction").hero("engineer").friend(**HOUSE).foe(5).use()
    assert (t.armor("R1"), t.armor("R2")) == (3 + 2, 0)
