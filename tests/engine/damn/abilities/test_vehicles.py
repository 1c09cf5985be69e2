from tests.support.abilities import shows


@shows("ground-shaker", (1, 0), without=(0, 1))
def test_ground_shaker_harms_and_weakens(t):
    t.hero("iron-leviathan").friend().foe(4, armor=1).use()
    return t.lost("B1"), t.armor("B1", "R2")


@shows("heavy-hull", (10, 9), without=(9, 9))
def test_heavy_armor_is_against_ranged_attacks(t):
    t.hero("iron-leviathan").foe(5).foe(1, range=0)
    return t.armor(), t.armor(attacker="B2")


@shows("flame-dive", (3, 1, 0), without=(0, 0, 0))
def test_flame_dive_hits_its_square_and_friends_in_it_by_half(t):
    return (
        t.hero("scalding-phoenix").foe(5).friend(6).foe(7).use(at=(16, 10)).lost("B1", "R2", "B2")
    )


@shows("blazing-tail", (1, 0), without=(0, 0))
def test_blazing_tail_burns_an_enemy_that_stops_near(t):
    return t.hero("scalding-phoenix").foe(2).foe(3).do("B1").do("B2").lost("B1", "B2")


@shows("ambush", (8, 6), without=(6, 6))
def test_ambush_submerges_and_strikes_harder_once(t):
    t.ground("=").hero("dreadnought-of-the-deep").foe(5).use()
    return t.deals(), t.deals()


@shows("tsunami-wave", (2, (18, 10)), without=(0, (15, 10)))
def test_the_tsunami_harms_and_pushes(t):
    return t.ground("=").hero("dreadnought-of-the-deep").foe(4).use().lost("B1"), t.cell("B1")


@shows("lightning-speed", 5, without=None)
def test_lightning_speed_crosses_a_wall_and_adds_a_die(t):
    return t.ground("#", 14, 0, 1, 24).hero("stormrider").foe((24, 10)).quick(at=(22, 10)).deals()


@shows("agile-assault", (4, 0), without=(0, 0))
def test_agile_assault_strikes_one_enemy_in_passing(t):
    return t.hero("stormrider").foe((15, 8)).foe((19, 8)).do(to=(25, 10)).lost("B1", "B2")


@shows("explosive-barrage", (4, 4), without=(0, 0))
def test_explosive_barrage_covers_three_squares_far_away(t):
    return t.hero("thunderstrike").foe(28).foe(30).use(at=(39, 10)).lost("B1", "B2")


@shows("long-reach", (10, 9), without=(8, 9))
def test_long_reach_adds_a_die_and_ignores_cover_beyond_six_inches(t):
    t.ground("+", 18, 10, 1, 1).hero("thunderstrike").foe(7).foe(6)
    return t.deals(), t.deals(target="B2")


@shows("stealth-mode", (None, False), without=(15, False))
def test_stealth_mode_hides_for_a_round(t):
    t.hero("sky-tyrant").foe(5).quick().do()
    return t.deals("B1", "R1"), t.next_round().next_round().unit("R1").hidden


@shows("precision-bombing", 3, without=0)
def test_precision_bombing_takes_the_worse_armor_roll(t):
    return (
        t.hero("sky-tyrant").foe(5, armor=3).use(dice={"armor reroll": 1}, at=(16, 10)).lost("B1")
    )


@shows("frost-cannon", (3, 3, 6), without=(6, 6, 6))
def test_frost_cannon_slows_enemies_near_its_target(t):
    t.hero("frostbeast").foe(8).foe(11).foe(12).use(target="B1")
    return t.inches("B1"), t.inches("B2"), t.inches("B3")


@shows("frozen-core", (1, 0), without=(0, 0))
def test_frozen_core_answers_melee_alone(t):
    t.hero("frostbeast").foe(range=0).foe(2).do("B1", target="R1").do("B2", target="R1")
    return t.lost("B1", "B2")


@shows("galloping-charge", (27, 8, 6), without=(21, 6, 6))
def test_galloping_charge_lasts_one_turn(t):
    t.hero("steel-horse").foe().quick()
    return t.inches(), t.deals(), t.deals()


@shows("mounted-resilience", (5, 6), without=(5, 5))
def test_mounted_resilience_needs_other_cavalry(t):
    t.hero("steel-horse").foe()
    return t.armor(), t.friend(kind="lancer").armor()


@shows("aerial-bombardment", (4, 4, 0), without=(0, 0, 0))
def test_aerial_bombardment_covers_four_squares(t):
    return t.hero("warship-of-the-sky").foe(5).foe(8).foe(9).use(at=(16, 10)).lost("B1", "B2", "B3")


@shows("sky-fortress", (2, 0), without=(0, 0))
def test_sky_fortress_shoots_fliers_alone(t):
    return (
        t.hero("warship-of-the-sky").foe(3, domain="air").foe(2).do("B1").do("B2").lost("B1", "B2")
    )


@shows("corpse-wave", (4, 0, 1), without=(1, 1, 1))
def test_corpse_wave_raises_three_and_borrows_enemy_undead(t):
    t.hero("tombcrusher").foe(4, tags=("undead",)).foe(3).use()
    return t.battle.forces[0].standing, t.unit("B1").side, t.unit("B2").side


@shows("rotten-shell", (13, 14), without=(14, 14))
def test_rotten_shell_weakens_ranged_attacks(t):
    t.hero("tombcrusher").foe(5).foe(range=0)
    return t.deals("B1", "R1"), t.deals("B2", "R1")


@shows("flame-breath", (0, 3), without=(0, 0))
def test_flame_breath_must_touch_the_wyrm(t):
    t.hero("scorched-wyrm").foe(3)
    return t.use(at=(13, 10)).lost("B1"), t.use(at=(12, 10)).lost("B1")


@shows("dragons-fury", (1, 0), without=(0, 0))
def test_dragons_fury_answers_a_wound(t):
    return t.hero("scorched-wyrm").foe(2).foe(3).do("B2", target="R1").lost("B1", "B2")


@shows("stealth-strike", 8, without=6)
def test_stealth_strike_adds_two_dice_from_hiding(t):
    return t.hero("sky-reaver").foe(5).quick().deals()


@shows("afterburner", 30, without=27)
def test_afterburner_speeds_the_turn_after_flying_over_an_enemy(t):
    return t.hero("sky-reaver").foe(3).do(to=(20, 10)).inches()


@shows("earth-shatter", ((4, 4), {"stunned": 1}), without=((0, 0), {}))
def test_earth_shatter_harms_and_stuns_around_its_target(t):
    t.hero("craghammer").foe(8).foe(11).use(target="B1")
    return t.lost("B1", "B2"), t.unit("B2").conditions


@shows("mountain-form", (8, 10), without=(8, 8))
def test_mountain_form_needs_terrain_beside_it(t):
    t.hero("craghammer").foe()
    return t.armor(), t.ground("#", 9, 9, 1, 1).armor()


@shows("solar-barrage", (5, 5), without=(0, 0))
def test_solar_barrage_covers_four_squares(t):
    return t.hero("hand-of-god").foe(12).foe(15).use(at=(23, 10)).lost("B1", "B2")


@shows("solar-overload", (1, 1), without=(0, 0))
def test_solar_overload_shocks_those_beside_it_when_it_fires(t):
    return t.hero("hand-of-god").friend().foe().foe(9).do(target="B2").lost("B1", "R2")


@shows("natures-wrath-gaia", (2, 3), without=(0, 6))
def test_the_hammers_roots_harm_and_slow(t):
    return t.hero("hammer-of-gaia").foe(6).use().lost("B1"), t.inches("B1")


@shows("regenerative-core", 4, without=5)
def test_regenerative_core_heals_each_turn(t):
    return t.hero("hammer-of-gaia").foe(9).wound("R1", 5).do().lost("R1")


@shows("haunting-presence", 5, without=None)
def test_haunting_presence_sails_over_land_and_through_armor(t):
    t.ground("=").ground("=", 18, 10).hero("ghost-wave").foe(12, armor=9).quick()
    return t.deals(to=(18, 10))


@shows("phantom-crew", 7, without=5)
def test_phantom_crew_counts_undead_of_either_side(t):
    return (
        t.ground("=").hero("ghost-wave").friend(tags=("undead",)).foe(3, tags=("undead",)).deals()
    )


@shows("bio-cannon", (4, 8), without=(0, 9))
def test_bio_cannon_passes_armor_and_weakens_it(t):
    t.hero("devourer").friend().foe(9, armor=9).use(target="B1")
    return t.lost("B1"), t.armor("B1", "R2")


@shows("flesh-consuming", 4, without=5)
def test_flesh_consuming_heals_on_a_melee_kill(t):
    return t.hero("devourer").foe(health=1).foe(9).wound("R1", 5).do(target="B1").lost("R1")


@shows("lightning-strike", (3, 0), without=(0, 0))
def test_thunderstrike_reaches_three_inches(t):
    return t.hero("storm-surge").foe(3).foe(4).use().lost("B1", "B2")


@shows("static-field", (4, 5), without=(4, 4))
def test_static_field_weakens_from_where_it_ends_its_move(t):
    t.hero("storm-surge").foe(5, armor=3)
    return t.deals(), t.deals(to=(13, 10))


@shows("vortex-strike", (3, (20, 10)), without=(0, (22, 10)))
def test_vortex_strike_harms_and_pulls(t):
    return t.hero("crimson-vortex").foe(8).foe(11).use(target="B1").lost("B2"), t.cell("B2")


@shows("hover-shield", (6, 5), without=(5, 5))
def test_hover_shield_ends_on_landing(t):
    t.hero("crimson-vortex").foe()
    return t.armor(), t.do(using="land").armor()


@shows("toxic-spit", (2, {"poisoned": 3}, 4), without=(0, {}, 6))
def test_toxic_spit_harms_poisons_and_slows(t):
    t.hero("vile-serpent").foe(9).use(target="B1")
    return t.lost("B1"), dict(t.unit("B1").conditions), t.do("B1").inches("B1")


@shows("venomous-aura", (1, 1), without=(0, 0))
def test_venomous_aura_harms_friend_and_foe_alike(t):
    return t.hero("vile-serpent").foe(3).friend().do("B1").do("R2").lost("B1", "R2")
