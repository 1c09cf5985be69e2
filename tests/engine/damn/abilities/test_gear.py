from tests.support.abilities import shows


def armed(t, kind="infantry", **changes):
    return t.hero(kind, gear=[t.rule], **changes)


@shows("pistol", (1, 2, 2), without=(None, 0, 0))
def test_a_pistol_shoots_and_answers_one_melee_attack_first(t):
    armed(t).foe(6, armor=2).foe(range=0)
    shot = t.deals(using="pistol")
    return shot, t.do("B2", target="R1").lost("B2"), t.do("B2", target="R1").lost("B2")


@shows("rifle", (3, 4), without=(None, None))
def test_a_rifle_pierces_and_scores_one_more_from_eight_inches(t):
    armed(t).foe(7, armor=3).foe(8, armor=3)
    return t.deals(using="rifle"), t.deals(target="B2", using="rifle")


@shows("shotgun", (6, 6, 0), without=(0, 0, 0))
def test_a_shotgun_hits_those_beside_its_target(t):
    return armed(t).foe(4, armor=1).foe(5).foe(6).use(target="B1").lost("B1", "B2", "B3")


@shows("grenades", (10, 4), without=(0, 0))
def test_there_are_two_grenades_and_they_catch_friends_by_half(t):
    armed(t).foe(10, armor=2).friend(12)
    return t.use(target="B1").use(target="B1").use(target="B1").lost("B1", "R2")


@shows("flamethrower", (7, 11, {}), without=(0, 0, {}))
def test_a_flamethrower_scorches_until_its_victim_takes_cover(t):
    armed(t).ground("+", 16, 10).foe(5, armor=1).use(dice={"resistance": 1}, target="B1")
    hit = t.lost("B1")
    t.do("B1").do("B1").do("B1").do("B1", to=(16, 10))
    return hit, t.lost("B1"), t.unit("B1").conditions


@shows("rocket-launcher", (10, 60, 10), without=(0, 0, 0))
def test_a_rocket_may_destroy_the_vehicle_that_it_is_aimed_at(t):
    armed(t).foe(16, "artillery", armor=3).foe((26, 8), "artillery")
    missed = t.use(target="B1").lost("B1")
    t.use(dice={"chance": 6}, target="B1")
    return missed, t.lost("B1"), t.lost("B2") // 2


@shows("light-armor", (3, 3), without=(2, 3))
def test_light_armor(t):
    return armed(t).foe().armor(), t.inches()


@shows("heavy-armor", (5, 2), without=(2, 3))
def test_heavy_armor_slows(t):
    return armed(t).foe().armor(), t.inches()


@shows("power-armor", (7, 6, 8), without=(2, 3, 7))
def test_power_armor_speeds_and_helps_heavy_weapons(t):
    t.hero("infantry", gear=["power-armor", "flamethrower"]).foe()
    return t.armor(), t.inches(), t.deals(using="flamethrower")


@shows("medkit", (3, {"poisoned": 3}), without=(5, {"poisoned": 3}))
def test_a_medkit_heals_once_and_cures_nothing(t):
    armed(t).friend().foe(9).wound("R2", 5).afflict("R2", "poisoned", 3)
    return t.use(target="R2").use(target="R2").lost("R2"), t.unit("R2").conditions


@shows("smoke-grenade", (None, None, 18), without=(18, 20, 18))
def test_smoke_stops_shots_into_it_and_through_it_and_clears(t):
    armed(t).friend((5, 10)).foe(6).use(target="R1")
    blocked = t.deals("B1", "R1"), t.deals("B1", "R2")
    return *blocked, t.next_round().next_round().next_round().deals("B1", "R1")


@shows("combat-knife", (3, True, 1), without=(0, True, 0))
def test_a_knife_kills_the_weak_in_silence_and_is_swift(t):
    armed(t).foe(health=3).foe((10, 11)).hide("R1").use(dice=[], target="B1")
    return t.lost("B1"), t.unit("R1").hidden, t.quick(target="B2").lost("B2")


@shows("jetpack", ((10, 10), (14, 10)), without=((10, 10), (10, 10)))
def test_a_jetpack_jumps_to_high_ground_alone(t):
    armed(t).ground("#", 12, 0, 1, 24).ground("^", 14, 10).foe(20)
    return t.quick(at=(13, 10)).cell("R1"), t.quick(at=(14, 10)).cell("R1")


@shows("energy-shield", (6, 2), without=(2, 2))
def test_an_energy_shield_must_recharge(t):
    armed(t).foe().quick().do()
    return t.armor(), t.quick().do().next_round().next_round().armor()


@shows("venomous-bite", 10, without=0)
def test_a_venomous_bite_goes_on_until_it_is_cured(t):
    armed(t, "beast").foe().use(target="B1")
    return t.do("B1").do("B1").do("B1").do("B1").do("B1").lost("B1")


@shows("claws", 3, without=None)
def test_claws_lengthen_a_charge(t):
    return armed(t, "beast").foe(10).deals(to=(19, 10), using="claws")


@shows("tough-hide", (5, 5), without=(2, 6))
def test_tough_hide_slows(t):
    return armed(t, "beast").foe().armor(), t.inches()


@shows("light-carrier", (4, 4), without=(3, 0))
def test_the_light_transport_moves_four_inches_and_carries_four(t):
    t.hero("light-armored-transport").foe(20)
    for number, cell in enumerate([(9, 9), (10, 9), (11, 9), (12, 9), (9, 10)], 2):
        t.friend(cell).do(f"R{number}", using="embark", target="R1")
    return t.inches(), len(t.unit("R1").passengers)


@shows("treads", ((12, 10), "::"), without=((10, 10), "##"))
def test_the_plain_tank_flattens_walls(t):
    t.ground("#", 12, 0, 2, 24).hero("plain-tank").foe(20).do(to=(12, 10))
    return t.cell("R1"), t.battle.rows[10][12:14]


@shows("limber", (1, None, 8), without=(3, 8, 8))
def test_the_plain_artillery_cannot_move_and_fire(t):
    t.hero("plain-artillery").foe(20)
    return t.inches(), t.deals(at=(31, 10), to=(10, 11)), t.deals(at=(31, 10))


@shows("sharpshooter", (2, 3), without=(2, 2))
def test_sharpshooter_is_from_eight_inches(t):
    t.hero("infantry", perks=[t.rule]).foe(7).foe(8)
    return t.deals(), t.deals(target="B2")


@shows("heavy-plating", (7, 3), without=(5, 6))
def test_heavy_plating_trades_speed_for_armor(t):
    return t.hero("leader", perks=[t.rule]).foe().armor(), t.inches()


@shows("scout", 6, without=3)
def test_a_scout_goes_twice_as_far_through_rough_ground(t):
    return t.ground(":", 0, 0, 60, 24).hero("leader", perks=[t.rule]).foe(20).stride()
