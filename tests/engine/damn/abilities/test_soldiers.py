from tests.support.abilities import shows


@shows("command-aura", (21, 20), without=(20, 20))
def test_command_aura_strengthens_a_friend_for_a_turn(t):
    t.hero("hq-officer").friend().foe().do()
    return t.deals("R2"), t.deals("R2")


@shows("tank-driver", (4, 6), without=(5, None))
def test_a_tank_driver_repairs_a_tank_and_crews_it_alone(t):
    t.set("crews").hero("tank-crew").friend(1, "tank", damage=6).foe(9).wound("R2", 5)
    t.quick(target="R2").do(using="embark", target="R2")
    return t.lost("R2"), t.deals("R2")


@shows("bombard", 8, without=3)
def test_bombard_ignores_armor(t):
    return t.hero("artillery-specialist").foe(20, armor=5).deals(at=(30, 10))


@shows("fortified-defense", (4, 7), without=(4, 5))
def test_fortified_defense_needs_cover(t):
    t.hero("heavy-infantry").foe(3)
    return t.armor(), t.ground("+").armor()


@shows("rapid-fire", (2, 1), without=(0, 0))
def test_rapid_fire_splits_its_dice_between_two_targets(t):
    t.hero("light-infantry", damage=3).foe().foe(2)
    return t.use(target="B1", others=["B2"]).lost("B1", "B2")


@shows("tactical-advantage", (3, 0), without=(0, 0))
def test_tactical_advantage_rerolls_one_failed_attack(t):
    t.hero("veteran-soldier").foe()
    again = [6, 6, 6] * (t.without is None)
    return t.deals(dice=[1, 1, 1, *again]), t.deals(dice=[1, 1, 1])


@shows("stealth", (None, 17), without=(17, 17))
def test_stealth_hides_again_until_it_strikes(t):
    t.hero("special-forces").foe(7).use()
    return t.deals("B1", "R1"), t.do(target="B1").deals("B1", "R1")


@shows("long-range-strike", (5, 6), without=(5, 5))
def test_long_range_strike_is_beyond_eight_inches(t):
    t.hero("sniper").foe(8).foe(9)
    return t.deals(), t.deals(target="B2")


@shows("assault-charge", (None, 5), without=(None, None))
def test_the_troopers_charge_doubles_only_a_move_into_melee(t):
    t.hero("assault-trooper").foe(25)
    return t.deals(to=(34, 10)), t.deals(to=(34, 10), using="assault-charge")


@shows("healing-touch", (3, {}), without=(5, {"poisoned": 3}))
def test_healing_touch_heals_and_cures(t):
    t.hero("medic").friend().foe(9).wound("R2", 5).afflict("R2", "poisoned", 3)
    return t.use(target="R2").lost("R2"), t.unit("R2").conditions


@shows("revival", (4, {"stunned": 1}, 0), without=(0, {}, 6))
def test_a_medic_revives_a_friend_and_is_stunned(t):
    t.hero("medic").friend(health=8).foe(9).do("B1", target="R2").use(target="R2")
    return t.unit("R2").health, t.unit("R1").conditions, t.battle.scores[1]


@shows("construction", (2, 0), without=(0, 0))
def test_a_barricade_stays_and_shelters_friends_alone(t):
    t.hero("engineer").friend().foe().use().do(to=(5, 5))
    return t.armor("R2"), t.armor("B1", "R2")


@shows("recon", (False, True), without=(True, True))
def test_recon_reveals_within_eight_inches(t):
    t.hero("scout").foe(8).foe(9).hide("B1").hide("B2").do()
    return t.unit("B1").hidden, t.unit("B2").hidden


@shows("explosive-ordinance", (5, 5, 0), without=(0, 0, 0))
def test_explosive_ordinance_hits_around_its_target(t):
    return (
        t.hero("heavy-weapons-expert")
        .foe(18)
        .foe(20)
        .foe(21)
        .use(target="B1")
        .lost("B1", "B2", "B3")
    )


@shows("lance-charge", 4, without=None)
def test_the_lancers_charge_is_longer_and_harder(t):
    return t.hero("lancer").foe(19).deals(to=(28, 10))


@shows("aerial-attack", 4, without=None)
def test_aerial_attack_crosses_a_wall_and_ignores_cover(t):
    t.ground("#", 12, 0, 1, 24).ground("^", 18, 10).hero("air-assault-soldier").foe(8)
    return t.deals(to=(14, 10))


@shows("beast-companion", (4, {"poisoned": 3}), without=(None, {}))
def test_a_beast_riders_mount_bites(t):
    return t.hero("beast-rider").foe().deals(using="beast-companion"), t.unit("B1").conditions


@shows("tend-beast", (3, {}), without=(5, {"poisoned": 3}))
def test_a_beast_rider_heals_and_cures_a_beast(t):
    t.hero("beast-rider").friend(kind="beast").foe(9).wound("R2", 5).afflict("R2", "poisoned", 3)
    return t.use(target="R2").lost("R2"), t.unit("R2").conditions


@shows("ride-beast", "R2", without=None)
def test_a_beast_rider_mounts_a_beast(t):
    return t.hero("beast-rider").friend(kind="beast").foe(9).use(target="R2").unit("R1").aboard


@shows("suppressive-fire", (3, 6), without=(6, 6))
def test_suppressive_fire_slows_enemies_within_six_inches(t):
    t.hero("marine").foe(6).foe(7)
    return t.inches("B1"), t.inches("B2")


@shows("alien-resistance", (3, 2), without=(2, 2))
def test_alien_resistance_is_against_creatures(t):
    t.hero("xeno-hunter").foe(1, "beast").foe(2)
    return t.armor(), t.armor(attacker="B2")


@shows("righteous-fury", (6, 5), without=(5, 5))
def test_righteous_fury_is_against_the_mighty(t):
    t.hero("zealot").foe(notoriety=5).foe((10, 11))
    return t.deals(), t.deals(target="B2")


@shows("issued-grenades", (8, 8), without=(0, 0))
def test_issued_grenades_use_the_soldiers_own_dice_twice(t):
    t.hero("heavy-infantry").foe(10).foe(12)
    return t.use(target="B1").use(target="B1").use(target="B1").lost("B1", "B2")


@shows("fury", (5, 21, 1), without=(3, 20, 0))
def test_fury_stirs_friends_and_speeds_its_bearer(t):
    t.hero("infantry", abilities=["fury"]).friend().foe().quick()
    return t.inches(), t.do().deals("R2"), t.armor("R2")


@shows("poison-strike", ({"poisoned": 3}, 17, 17, 18), without=({}, 18, 18, 18))
def test_poison_strike_poisons_and_weakens_for_two_turns(t):
    t.hero("infantry", abilities=["poison-strike"]).foe().do(target="B1")
    return dict(t.unit("B1").conditions), *(t.deals("B1", "R1") for _ in range(3))


@shows("stoneform", (4, 4, 2), without=(2, 2, 2))
def test_stoneform_lasts_two_rounds(t):
    t.hero("infantry", abilities=["stoneform"]).foe().quick().do()
    return t.armor(), t.next_round().armor(), t.next_round().next_round().armor()


@shows("stone-roots", 6, without=4)
def test_stoneform_always_helps_on_a_mountain(t):
    return t.ground("^").hero("infantry", abilities=["stoneform"]).foe().armor()


def afflicts(t):
    return t.hero("infantry", abilities=[t.rule]).foe().do(target="B1").unit("B1").conditions


test_venom_poisons = shows("venom", {"poisoned": 3}, without={})(afflicts)
test_incendiary_burns = shows("incendiary", {"burning": 2}, without={})(afflicts)
test_concussion_stuns = shows("concussion", {"stunned": 1}, without={})(afflicts)
