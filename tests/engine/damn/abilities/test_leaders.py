from tests.support.abilities import shows


@shows("precision-strike", (20, 15), without=(15, 15))
def test_precision_strike_strips_the_armor_of_the_named_enemy_alone(t):
    t.hero("lockhart").friend().foe(5, armor=5).foe((15, 9), armor=5).quick(target="B1").do()
    return t.deals("R2", "B1"), t.deals("R2", "B2")


@shows("iron-colossus", (7, 6, 9), without=(6, 5, 6))
def test_iron_colossus_adds_dice_and_grows_to_three_more_notoriety(t):
    t.hero("lockhart").foe()
    dice = t.deals(), t.armor()
    for _ in range(5):
        t.next_round()
    return *dice, t.battle.band


@shows("natures-wrath-tala", (4, 2), without=None)
def test_talas_beast_is_stronger_for_its_first_turn(t):
    t.hero("tala").foe((9, 8)).use()
    return (t.deals("R2"), t.deals("R2")) if "R2" in t.battle.units else None


@shows("wild-sympathy", 7, without=4)
def test_wild_sympathy_counts_her_beasts_up_to_three(t):
    t.hero("tala").foe()
    for x in range(4):
        t.friend((x, 0), "beast")
    return t.deals()


@shows("cloak-of-shadows", (True, 20, None), without=(False, 15, 20))
def test_the_cloak_hides_the_army_pierces_armor_and_keeps_a_striker_safe(t):
    t.hero("vex").friend().foe(5, armor=5).quick().do()
    return t.unit("R2").hidden, t.deals("R2"), t.deals("B1", "R2")


@shows("master-of-deception", (24, 6), without=(21, 5))
def test_master_of_deception_helps_him_hit_and_run(t):
    t.hero("vex").foe()
    return t.inches(), t.deals(to=(5, 10))


@shows("iron-will", (20, 4), without=(0, 0))
def test_iron_will_makes_threes_succeed_and_adds_armor(t):
    t.hero("magnus").friend(armor=2).foe().quick().do()
    dealt = t.deals("R2", dice=3)
    return dealt, 20 - t.deals("B1", "R2", {"armor": 3})


@shows("unyielding-force", (1, 7), without=(0, 7))
def test_unyielding_force_armors_the_rest_of_his_army_anywhere(t):
    t.hero("magnus").friend((30, 10)).foe(10)
    return t.armor("R2"), t.armor()


@shows("unstoppable-charge", 23, without=None)
def test_unstoppable_charge_doubles_a_charge_and_adds_two_dice(t):
    t.hero("gorm").friend((0, 0), "lancer", movement=1, abilities=[]).foe((17, 0)).quick().do()
    dealt = t.deals("R2", to=(16, 0))
    return dealt and dealt - 1  # less the Lancer's own die


@shows("khans-call", 21, without=None)
def test_the_khans_call_lengthens_and_strengthens_a_charge(t):
    return t.hero("gorm").friend((0, 0), "light-cavalry").foe((11, 0)).deals("R2", to=(9, 0))


@shows("madness-of-the-void", (1, 0, 20, 1), without=(0, 1, None, 1))
def test_madness_hurts_a_unit_and_lends_it_for_one_turn(t):
    t.hero("seraphis").foe(6).foe(7).use(dice={"resistance": 1})
    return t.lost("B1"), t.unit("B1").seat, t.deals("B1", "B2"), t.unit("B1").seat


@shows("voidspawn", (4, 6, 5), without=(1, 5, 4))
def test_voidspawn_summons_at_most_three_and_strengthens_the_army(t):
    t.hero("seraphis").foe(8)
    for _ in range(4):
        t.use()
    return t.battle.forces[0].standing, t.deals(), t.armor()


@shows("iron-grip", 0, without=2)
def test_iron_grip_makes_an_enemy_take_the_worse_of_two_rolls(t):
    t.hero("vito", armor=0).foe(3, damage=2).use()
    return t.deals("B1", "R1", [6, 6] + [1, 1] * bool(t.unit("B1").marks))


@shows("syndicate-power", (21, 20), without=(20, 20))
def test_syndicate_power_is_for_close_quarters(t):
    t.hero("vito").friend().foe((13, 9)).foe((14, 9))
    return t.deals("R2", "B1"), t.deals("R2", "B2")


@shows("sands-of-time", (6, 6), without=(12, 5))
def test_the_sandstorm_slows_every_enemy_and_armors_his_army(t):
    t.hero("qamar").foe().foe((50, 0), movement=4).use()
    return t.inches("B2"), t.armor()


@shows("caravan-resilience", (5, 6), without=(4, 5))
def test_caravan_resilience_is_for_cavalry_in_desert(t):
    t.ground(",").hero("qamar").foe()
    return t.deals(), t.armor()


@shows("earthquake", (5, 3), without=(3, 3))
def test_earthquake_takes_two_armor_within_six_inches(t):
    t.hero("trogax").foe(6, armor=5).foe(7, armor=5).use()
    return t.deals(), t.deals(target="B2")


@shows("rising-fury", (10, 8), without=(8, 8))
def test_rising_fury_lasts_one_turn_after_a_wound(t):
    t.hero("trogax").foe().deals("B1", "R1")
    return t.deals(), t.deals()


@shows("silver-charge", (22, 20), without=(20, 20))
def test_silver_charge_is_for_cavalry(t):
    t.hero("ferris").friend((11, 8), "heavy-cavalry").friend().foe().quick().do()
    return t.deals("R2"), t.deals("R3")


@shows("knightly-honor", (7, 6), without=(6, 6))
def test_knightly_honor_is_against_lesser_foes(t):
    t.hero("ferris").foe().foe(2, notoriety=7)
    return t.armor(), t.armor(attacker="B2")


@shows("tidal-wrath", (2, (19, 10)), without=(0, (16, 10)))
def test_tidal_wrath_harms_and_pushes(t):
    return t.hero("azura").foe(6).use().lost("B1"), t.cell("B1")


@shows("call-of-the-deep", (21, 7), without=(18, 6))
def test_call_of_the_deep_is_for_aquatic_units_near_water(t):
    t.ground("~", 7, 10, 1, 1).hero("azura").foe()
    return t.inches(), t.deals()


@shows("shipwrecked-fury", 9, without=7)
def test_shipwrecked_fury_is_for_aquatic_units_near_water(t):
    return t.ground("~").hero("thorne").foe(3).quick().deals()


@shows("plunder", 4, without=3)
def test_plunder_gives_a_slayer_notoriety(t):
    t.hero("thorne", notoriety=1).friend().foe(health=1).foe(9, notoriety=1).deals("R2")
    return t.next_round().battle.band


@shows("plaguebringer", (1, 1), without=(0, 2))
def test_the_plague_cloud_harms_and_weakens_those_in_it(t):
    t.hero("morthal").friend().foe(3, armor=2).use().do("B1")
    return t.lost("B1"), t.armor("B1", "R2")


@shows("deaths-embrace", (21, 20), without=(20, 20))
def test_deaths_embrace_is_for_undead_near_him(t):
    t.hero("morthal").friend(tags=("undead",)).friend((10, 3), tags=("undead",)).foe()
    return t.deals("R2"), t.deals("R3")


@shows("aerial-dominance", (27, 9), without=(24, 7))
def test_aerial_dominance_is_for_fliers(t):
    t.hero("tyrix").foe().quick()
    return t.inches(), t.deals()


@shows("talons-reach", (7, 6), without=(6, 6))
def test_talons_reach_ends_on_landing(t):
    t.hero("tyrix").foe()
    return t.deals(), t.do(using="land").deals()


@shows("bio-enhancement", (8, 9), without=(6, 7))
def test_bio_enhancement_is_for_cybernetic_units(t):
    t.hero("varek").foe().quick()
    return t.deals(), t.armor()


@shows("fleshforge", (7, 8), without=(6, 7))
def test_fleshforge_rewards_a_kill_for_good(t):
    t.hero("varek").foe(2).foe(health=1).deals(target="B2")
    return t.next_round().deals(), t.armor()


@shows("infernos-wrath", ((3, 0), {"burning": 1}), without=((0, 0), {}))
def test_the_firestorm_burns_enemies_alone(t):
    t.hero("illya").foe(5).friend(6).use(at=(14, 8))
    return t.lost("B1", "R2"), t.unit("B1").conditions


@shows("royal-flame", (21, 20), without=(20, 20))
def test_royal_flame_is_for_fiery_units_near_her(t):
    t.hero("illya").friend(tags=("fire",)).friend((10, 11)).foe()
    return t.deals("R2"), t.deals("R3")
