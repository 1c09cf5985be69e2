from tests.support.abilities import shows


@shows("thunderclap", (3, {"stunned": 1}), without=(0, {}))
def test_thunderclap_harms_and_stuns(t):
    return t.hero("thunderbeast").foe(4).use().lost("B1"), t.unit("B1").conditions


@shows("electric-aura", 1, without=0)
def test_electric_aura_shocks_an_enemy_that_starts_near_even_if_it_leaves(t):
    return t.hero("thunderbeast").foe(2).do("B1", to=(18, 10)).lost("B1")


@shows("ravage", 8, without=None)
def test_ravage_is_a_longer_and_harder_charge(t):
    return t.hero("bloodfang").foe(31).quick().deals(to=(40, 10))


@shows("lunar-fury", (6, 7, 6), without=(6, 6, 5))
def test_lunar_fury_comes_at_night(t):
    t.hero("bloodfang").foe()
    return t.deals(), t.set(light="night").deals(), t.armor()


@shows("venomous-strike", (3, {"poisoned": 3}, 3), without=(0, {}, 6))
def test_venomous_strike_harms_poisons_and_slows(t):
    t.ground("=").hero("abyssal-serpent").foe().use(target="B1")
    return t.lost("B1"), t.unit("B1").conditions, t.inches("B1")


@shows("deep-dive", ((10, 13), None, "too_soon"), without=((10, 10), 14, "unknown_ability"))
def test_deep_dive_moves_and_protects_but_not_twice_running(t):
    t.ground("=", height=8).hero("abyssal-serpent").foe(3).use(at=(10, 13))
    return t.cell("R1"), t.deals("B1", "R1"), t.act("R1", using="deep-dive", at=(10, 14))


@shows("fire-breath", 4, without=0)
def test_fire_breath_covers_three_squares(t):
    return t.hero("inferno-hound").foe(3).use(at=(12, 10)).lost("B1")


@shows("hellish-charge", (1, 0), without=(0, 0))
def test_hellish_charge_burns_those_beside_its_path(t):
    return t.hero("inferno-hound").foe((15, 9)).foe((15, 7)).do(to=(20, 10)).lost("B1", "B2")


@shows("chilling-roar", 6, without=12)
def test_chilling_roar_takes_two_movement(t):
    return t.hero("frostbear").foe(3, movement=4).use().inches("B1")


@shows("icy-fur", (9, 8), without=(8, 8))
def test_icy_fur_is_against_fire(t):
    t.hero("frostbear").foe(tags=("fire",)).foe(2)
    return t.armor(), t.armor(attacker="B2")


@shows("seismic-slam", (3, 0, 6), without=(0, 6, 6))
def test_seismic_slam_knocks_prone_for_one_turn(t):
    t.hero("earthshaker").foe(4).use()
    return t.lost("B1"), t.inches("B1"), t.do("B1").inches("B1")


@shows("rockskin", 10, without=8)
def test_rockskin_is_for_rocky_ground(t):
    return t.ground(":").hero("earthshaker").foe().armor()


@shows("phoenix-rebirth", ((7, {"stunned": 1}, 2, 0), 0), without=((0, {}, 0, 38), 0))
def test_the_phoenix_rises_once(t):
    t.hero("vengeful-phoenix", health=14).friend((0, 0)).foe(3).do("B1", target="R1")
    phoenix = t.unit("R1")
    risen = (phoenix.health, dict(phoenix.conditions), t.lost("B1"), t.battle.scores[1])
    return risen, t.do("B1", target="R1").unit("R1").health


@shows("flame-wings", (1, 0), without=(0, 0))
def test_flame_wings_burn_those_flown_over(t):
    return t.hero("vengeful-phoenix").foe(3).foe((15, 9)).do(to=(20, 10)).lost("B1", "B2")


@shows("shadow-strike", (8, None), without=(None, None))
def test_shadow_strike_is_made_once_past_armor(t):
    t.hero("night-stalker").foe(armor=9)
    return t.deals(using="shadow-strike"), t.deals(using="shadow-strike")


@shows("night-vision", (True, False), without=(True, True))
def test_night_vision_finds_hidden_units_in_the_dark(t):
    t.hero("night-stalker").foe(12).hide("B1")
    return t.do().unit("B1").hidden, t.set(light="night").do().unit("B1").hidden


@shows("earthquake-stomp", (2, {"stunned": 1}), without=(0, {}))
def test_earthquake_stomp_harms_and_stuns(t):
    return t.hero("stonehide-mammoth").foe(3).use().lost("B1"), t.unit("B1").conditions


@shows("stoneform-mammoth", (11, 12), without=(9, 9))
def test_the_mammoths_stoneform_counts_rock_up_to_three(t):
    t.ground("^", 9, 10, 1, 2).hero("stonehide-mammoth").foe()
    return t.armor(), t.ground(":", 10, 9, 2, 1).armor()


@shows("solar-roar", (None, 14), without=(14, 14))
def test_solar_roar_takes_one_action(t):
    t.hero("solar-lion", armor=6, damage=7).foe(3).set(light="night").use()
    return t.deals("B1", "R1"), t.do("B1").deals("B1", "R1")


@shows("sunlight-aura", (7, 8, 9, 10, 10, 7), without=(7,) * 6)
def test_sunlight_aura_grows_to_three_and_is_lost_in_the_dark(t):
    t.hero("solar-lion").foe(health=99)
    grown = [t.deals() for _ in range(5)]
    return *grown, t.set(light="night").do().deals()


@shows("lunar-howl", 21, without=20)
def test_lunar_howl_strengthens_friends(t):
    return t.hero("moonfang-wolf").friend().foe().quick().do().deals("R2")


@shows("night-hunter", (33, 6), without=(27, 5))
def test_night_hunter_comes_at_night(t):
    t.set(light="night").hero("moonfang-wolf").foe()
    return t.inches(), t.deals()


@shows("stone-plummet", (4, False), without=(0, True))
def test_stone_plummet_harms_and_lands(t):
    return t.hero("stonewing-gryphon").foe(2).use(at=(12, 10)).lost("B1"), t.unit("R1").airborne


@shows("stone-wings", (8, 6), without=(6, 6))
def test_stone_wings_end_on_landing(t):
    t.hero("stonewing-gryphon").foe()
    return t.armor(), t.do(using="land").armor()
