"""The rules that are written as abilities."""

from tests.support.abilities import shows
from warlog_engine.damn.model import events
from warlog_engine.damn.model.evolve import evolve


@shows("target-priority", (3, 2), without=(2, 2))
def test_the_notorious_are_easier_to_hit(t):
    t.set("notoriety").hero("infantry").foe(notoriety=5).foe(9, notoriety=4)
    return t.deals(), t.deals(target="B2")


@shows("leadership", (21, 1, 3), without=(20, 0, 3))
def test_leadership_helps_others_and_not_the_leader(t):
    t.set("notoriety").hero("leader").friend((10, 4)).foe()
    return t.deals("R2"), t.armor("R2"), t.deals()


@shows("slip-away", (6, None, 3), without=(3, None, 2))
def test_a_lowly_unit_that_only_moves_is_quicker_and_harder_to_hit(t):
    t.set("notoriety").hero("infantry").foe()
    return t.stride(), t.deals(to=(10, 16)), t.do(to=(10, 12)).armor()


@shows("sneak-attack", (2, 3), without=(2, 2))
def test_a_lowly_unit_strikes_harder_from_forest(t):
    t.set("notoriety").hero("infantry").foe(3)
    return t.deals(), t.ground("*").deals()


@shows("flanking", (2, 3, 3), without=(2, 2, 2))
def test_flanking_is_from_the_side_or_behind(t):
    t.set("flanking").hero("infantry").foe(3).foe(4, facing="north").foe(5, facing="east")
    return tuple(t.deals(target=f"B{number}") for number in (1, 2, 3))


@shows("rally", (4, 5), without=(5, 5))
def test_rally_restores_one_health_to_another(t):
    t.set("commands").hero("leader").friend().foe(9).wound("R2", 5).wound("R1", 5)
    return t.use(target="R2").use(target="R1").lost("R2", "R1")


@shows("coordinate", (2, True), without=(0, False))
def test_coordinate_adds_two_pools_against_one_armor_roll(t):
    t.set("commands").hero("leader").friend(damage=3).friend((10, 11), damage=4).foe(5, armor=5)
    return t.use(target="B1", others=["R2", "R3"]).lost("B1"), t.unit("R3").spent


@shows("push-forward", (9, 6), without=(6, 6))
def test_push_forward_reaches_twelve_inches(t):
    t.set("commands").hero("leader").friend(12).friend(13).foe(30).use()
    return t.inches("R2"), t.inches("R3")


@shows("high-cohesion", (2, 3, 4), without=(2, 2, 3))
def test_high_cohesion_adds_a_die_and_eases_rough_ground(t):
    t.set("cohesion").ground(":", 0, 11, 60, 13).hero("infantry", movement=2).friend().foe()
    middling = t.deals()
    evolve(t.battle, events.CohesionSet(0, 10, ""))
    return middling, t.deals(), t.stride()


@shows("regroup", 7, without=5)
def test_regrouping_restores_cohesion_up_to_its_base(t):
    t.set("cohesion").hero("leader").foe(9)
    evolve(t.battle, events.CohesionSet(0, 5, ""))
    return t.use().battle.forces[0].cohesion


def dry(t):
    t.set("ammo").hero("tank").foe(health=99)
    assert [t.deals() for _ in range(7)] == [6] * 6 + [None]
    return t


@shows("resupply", (0, 6), without=(0, 0))
def test_a_gun_resupplies_beside_a_transport(t):
    alone = dry(t).use().unit("R1").ammo
    return alone, t.friend((8, 10), "armored-transport").use().unit("R1").ammo


@shows("close-combat", 3, without=None)
def test_a_dry_gun_has_only_a_basic_melee_attack(t):
    return dry(t).deals(using="close-combat")


@shows("unsupplied", (6, 3, 6), without=(6, 6, 6))
def test_supplies_run_out_after_six_rounds_and_a_transport_renews_them(t):
    t.set("supplies").hero("leader").foe(30)
    for _ in range(5):
        t.next_round()
    before, after = t.inches(), t.next_round().inches()
    return before, after, t.friend((0, 0), "armored-transport").next_round().inches()


@shows("crew", (None, 0, 6), without=(6, 6, 6))
def test_a_tank_needs_two_soldiers_aboard(t):
    t.set("crews").hero("tank").friend().friend((11, 9)).foe(9)
    t.do("R2", using="embark", target="R1")
    return t.deals(), t.inches(), t.do("R3", using="embark", target="R1").deals()


def loaded(t):
    return (
        t.hero("armored-transport", health=4).friend().foe(9).do("R2", using="embark", target="R1")
    )


@shows("embark", None, without=20)
def test_a_passenger_cannot_be_shot(t):
    return loaded(t).deals("B1", "R2")


@shows("troop-bay", (1, None), without=(0, None))
def test_a_passenger_is_thrown_from_a_wreck(t):
    return loaded(t).do("B1", target="R1").lost("R2"), t.unit("R2").aboard


@shows("unload", ((10, 16), None), without=(None, "R1"))
def test_a_carrier_sets_its_passengers_down_where_it_has_got_to(t):
    loaded(t).use(to=(10, 17))
    rect = t.battle.places.rects.get("R2")
    return rect and rect[:2], t.unit("R2").aboard


@shows("mount", "R2", without=None)
def test_a_beast_has_room_for_a_rider(t):
    t.hero("beast-rider").friend(kind="beast").foe(9)
    return t.do(using="ride-beast", target="R2").unit("R1").aboard


@shows("land", (9, 15), without=(24, None))
def test_a_landed_flier_walks_and_is_within_reach_of_melee(t):
    t.hero("tyrix").foe(range=0).use()
    return t.inches(), t.deals("B1", "R1")


@shows("take-off", 24, without=9)
def test_taking_off_is_quick(t):
    return t.hero("tyrix").foe(9).do(using="land").quick().inches()


@shows("woodcraft", 5, without=3)
def test_a_stealthy_unit_in_forest_acts_earlier(t):
    return t.ground("*").hero("special-forces").foe(20).next_round().battle.band


@shows("trait-iron-will", ("steadfast", "hesitation"), without=("hesitation", "hesitation"))
def test_iron_will_ignores_the_first_failed_check(t):
    t.set("traits", "morale").hero("infantry", trait=t.rule).foe().foe(2)
    results = []
    for _ in range(2):
        t.do(dice={"morale": 1})
        results += [event.result for event in t.events if isinstance(event, events.MoraleChecked)]
    return tuple(results)


@shows("swarm-tactics", (3, 9), without=(3, 3))
def test_swarm_tactics_speeds_units_that_keep_together(t):
    t.set("traits").hero("infantry", trait=t.rule).foe(20)
    return t.inches(), t.friend(6).inches()


@shows("intimidating-reputation", 0, without=18)
def test_an_enemy_that_fails_its_check_does_not_attack_an_intimidating_army(t):
    return t.set("traits").hero("infantry", trait=t.rule).foe().deals("B1", "R1", {"morale": 1})
