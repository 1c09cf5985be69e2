"""System 2: Taint Exploitation."""

import pytest

from tests.support.arena import ABSORB, CRITICAL, FLESH, HIT, SHIELD, Arena, attack_dice
from warlog_engine.penance.model import events
from warlog_engine.penance.rules import stats
from warlog_engine.penance.showing.scene import scene
from warlog_engine.view import OMNISCIENT

PUPPET, NOVA, MUTATION = 2, 3, 5


def taint(arena, name="B1"):
    return arena[name]["taint"]


# Gaining Taint


@pytest.mark.parametrize(("damage", "gained"), [(2, 0), (3, 1), (5, 1), (6, 2)])
def test_one_taint_for_every_three_damage_rounded_down_each_time(damage, gained):
    arena = Arena()
    arena.wound(damage)
    arena.wound(2)
    assert taint(arena) == gained


def test_taint_pulse_gives_two_to_every_enemy_within_three_hexes():
    arena = Arena(B1={"at": (6, 4)}, B2={"at": (7, 4)}, R2={"at": (2, 4)})
    arena.play("taint-pulse")
    assert [taint(arena, name) for name in ("B1", "B2", "R1", "R2")] == [2, 0, 0, 0]


def test_tainted_ground_gives_one_a_turn():
    arena = Arena(terrain={(4, 4): "%"})
    arena.refresh("B1")
    arena.refresh("R1")
    assert (taint(arena), taint(arena, "R1")) == (1, 0)


@pytest.mark.parametrize(("component", "damage"), [("head", 2), ("chassis", 4)])
def test_a_capsule_breach_gives_three_and_without_grit_flips_a_wound(component, damage):
    arena = Arena(B1={component: damage})
    arena.play("hit-1", [*HIT, CRITICAL], component=component)
    assert (taint(arena), arena["B1"].wounds) == (3, ["burns"])


def test_blood_offering_is_one_taint_for_three_damage():
    arena = Arena(R1={"faction": "church"})
    arena.play("blood-offering")
    arena.play("hit-1", HIT + [FLESH] * 4)
    arena.wound(1)
    assert (taint(arena, "R1"), arena.lost()) == (1, 5)


# The bands


@pytest.mark.parametrize(("level", "healed"), [(4, 2), (5, 0), (8, 0)])
def test_from_the_danger_zone_up_a_casket_cannot_heal(level, healed):
    arena = Arena(R1={"taint": level, "graveyard": ["blank"] * 3})
    arena.play("field-repair")
    assert arena.lost("R1") == 3 - healed


def test_enemies_can_exploit_from_five_or_by_option_from_one():
    assert (
        Arena(B1={"taint": 4}).attempt("spend", spend="heat_spike", target="B1")
        == "not_exploitable"
    )
    Arena(B1={"taint": 5}).do("spend", spend="heat_spike", target="B1")
    Arena(B1={"taint": 1}, exploit_any=True).do("spend", spend="heat_spike", target="B1")


@pytest.mark.parametrize(("level", "sp", "heat"), [(7, 5, 1), (8, 4, 2), (9, 4, 2)])
def test_critical_taint_costs_one_sp_and_adds_one_to_heat(level, sp, heat):
    arena = Arena(R1={"taint": level})
    assert arena.refresh("R1") == sp
    arena.play("cleave", attack_dice(1, 1))
    assert arena["R1"]["heat"] == heat


def corrupt(*dice, **situation):
    """B1 is pushed from 9 to 10 Taint."""
    arena = Arena(**situation | {"B1": {"taint": 9} | situation.get("B1", {})})
    arena.play("taint-pulse", dice)
    return arena


def test_reaching_ten_forces_a_save_that_passes_on_four():
    assert (taint(corrupt(4)), corrupt(4)["B1"]["puppet"], corrupt(3, PUPPET)["B1"]["puppet"]) == (
        10,
        0,
        1,
    )


def test_a_pass_holds_at_ten_with_no_new_save_until_it_drops_and_rises():
    arena = corrupt(6)
    arena.play("taint-pulse", dice=[])
    arena.do("spend", spend="heat_spike", target="B1")
    arena.play("taint-pulse", dice=[6])
    assert taint(arena) == 10


# Offensive spends


def test_spends_before_rolling_are_paid_together_from_the_targets_taint():
    every = ["exposed_weakness", "component_vulnerability", "neural_disruption"]
    assert Arena(B1={"taint": 7}).try_card("hit-1", spends=every) == "no_taint"
    assert Arena(B1={"taint": 4}).try_card("hit-1", spends=every[:1]) == "not_exploitable"
    assert Arena(B1={"taint": 7}).try_card("hit-1", spends=every[:1] * 2) == "already_used"
    arena = Arena(B1={"taint": 9})
    arena.play("hit-1", attack_dice(1, 1, 1, 1), spends=every)
    assert taint(arena) == 1


@pytest.mark.parametrize(
    "spend",
    [
        "exposed_weakness",
        "component_vulnerability",
        "neural_disruption",
        "force_reroll",
        "resurrection",
    ],
)
def test_a_spend_with_a_printed_timing_is_refused_at_any_other(spend):
    arena = Arena(R1={"taint": 7}, B1={"taint": 7})
    assert arena.attempt("spend", spend=spend, target="B1") == "wrong_timing"
    assert arena.try_card("hit-1", spends=["force_reroll"]) == "wrong_timing"


def reroll(arena, count, faces=()):
    return arena.attempt("reroll", faces, dice=count)


def test_force_reroll_rerolls_up_to_two_blocks_after_the_defense_dice():
    arena = Arena(B1={"taint": 5})
    arena.play("hit-4", HIT)
    arena.do("react", [SHIELD, FLESH, ABSORB, SHIELD])
    assert (arena.prompt.kind, arena.prompt.seat) == ("reroll", 0)
    reroll(arena, 2, [CRITICAL, SHIELD])
    assert (arena.lost(), arena["B1"]["legs"], taint(arena), arena.prompt.kind) == (2, 1, 3, "act")


def test_force_reroll_is_offered_only_with_a_block_to_reroll_and_taint_to_pay():
    arena = Arena(B1={"taint": 5})
    arena.play("hit-2", HIT)
    arena.do("react", [FLESH, FLESH])
    arena.play("hit-2", HIT)
    arena.do("react", [SHIELD, FLESH])
    assert reroll(arena, 2) == "too_many_dice"
    assert (reroll(arena, 0), taint(arena), arena.lost()) == (None, 5, 3)
    arena.play("hit-1", [*HIT, SHIELD], spends=["neural_disruption"])
    assert arena.prompt.kind == "act"


def test_exploitation_is_judged_when_the_attack_is_declared():
    arena = Arena(B1={"taint": 5})
    arena.play("hit-1", [*HIT, SHIELD], spends=["component_vulnerability"])
    assert (taint(arena), arena.prompt.kind) == (2, "reroll")
    reroll(arena, 1, [FLESH])
    assert (taint(arena), arena.lost()) == (0, 1)


def test_heat_spike_gives_one_heat_once_a_turn():
    arena = Arena(B1={"taint": 7})
    arena.do("spend", spend="heat_spike", target="B1")
    assert (taint(arena), arena["B1"]["heat"]) == (6, 1)
    assert arena.attempt("spend", spend="heat_spike", target="B1") == "already_used"
    arena.refresh("R1")
    arena.do("spend", spend="heat_spike", target="B1")


def test_any_time_includes_a_prompt_in_the_enemys_turn():
    arena = Arena(R1={"taint": 6}, B1={"hand": ["blank"]})
    arena.play("hit-1", HIT)
    assert arena.attempt("spend", seat=0, spend="tainted_fury") == "not_your_turn"
    arena.do("spend", spend="heat_spike", target="R1")
    assert (arena["R1"]["heat"], arena.prompt.kind, arena.prompt.seat) == (1, "react", 1)


def test_component_vulnerability_adds_one_component_damage():
    arena = Arena(B1={"taint": 5})
    arena.wound(1, spends=["component_vulnerability"])
    assert (arena["B1"]["legs"], taint(arena)) == (1, 2)


def test_neural_disruption_bars_reactive_cards():
    arena = Arena(B1={"taint": 7, "hand": ["brace"]})
    arena.play("hit-2", HIT, spends=["neural_disruption"])
    assert (taint(arena), arena.attempt("react", cards=["brace"])) == (3, "no_reaction")


def test_taint_overload_flips_a_pilot_wound():
    arena = Arena(B1={"taint": 5})
    arena.do("spend", spend="taint_overload", target="B1")
    assert (taint(arena), arena["B1"].wounds) == (0, ["burns"])


def test_killing_the_pilot_in_the_middle_of_an_attack_ends_it():
    arena = Arena(B1={"taint": 5, "wound_deck": ["burns"]})
    arena.play("hit-2", HIT)
    arena.do("react", [SHIELD, FLESH])
    arena.do("spend", spend="taint_overload", target="B1")
    assert (arena.battle.result.winner, arena.lost(), arena.prompt) == (0, 0, None)


# Defensive spends


def test_tainted_fury_adds_two_to_the_next_attack_for_one_heat():
    arena = Arena(R1={"taint": 4})
    arena.do("spend", spend="tainted_fury")
    arena.play("hit-1", HIT + [FLESH] * 3)
    arena.wound(1)
    assert (taint(arena, "R1"), arena["R1"]["heat"], arena.lost()) == (2, 1, 4)


def test_ignore_pain_takes_three_off_the_next_damage_for_one_heat():
    arena = Arena(B1={"taint": 3})
    arena.play("hit-5", HIT)
    arena.do("react", [FLESH] * 5, ignore_pain=True)
    assert (taint(arena), arena["B1"]["heat"], arena.lost()) == (0, 1, 2)
    arena.wound(2)
    assert arena.lost() == 4


def test_ignore_pain_can_be_readied_early_and_works_against_an_execution():
    arena = Arena(R1={"taint": 4})
    arena.do("spend", spend="ignore_pain")
    arena.give_turn("B1")
    arena.play("hit-4", attack_dice(5, 5))
    assert arena.lost("R1") == 1


def test_void_step_moves_two_hexes_for_no_sp_and_one_heat():
    arena = Arena(R1={"taint": 1}, terrain={(2, 4): "*", (1, 4): "~"})
    assert arena.attempt("spend", spend="void_step", to=(0, 4)) == "too_far"
    arena.do("spend", spend="void_step", to=(1, 4))
    red = arena["R1"]
    assert (red.cell, red["half_sp"], red["heat"], red["taint"]) == ((1, 4), 10, 1, 0)


def test_thermal_purge_clears_heat_skips_a_strain_and_costs_one_sp_for_the_mission():
    arena = Arena(R1={"taint": 4, "heat": 9})
    arena.do("spend", spend="thermal_purge")
    assert (arena["R1"]["heat"], taint(arena, "R1")) == (0, 0)
    arena["R1"].counters["heat"] = 5
    assert arena.refresh("R1", dice=[]) == 4
    assert arena.refresh("R1", dice=[1]) == 3


def dying(level):
    arena = Arena(B1={"taint": level, "draw": ["blank"] * 2, "graveyard": ["brace"] * 20})
    arena.play("hit-2", HIT)
    arena.do("react", [FLESH] * 2)
    return arena


def test_resurrection_returns_with_ten_cards_and_a_hand_and_flips_two_wounds_once_a_battle():
    arena = dying(7)
    arena.do("resurrect", rise=True)
    blue = arena["B1"]
    assert (blue.health, len(blue.hand), len(blue.wounds), taint(arena)) == (10, 6, 2, 2)
    blue.counters["taint"] = 7
    arena.play("hit-10", HIT)
    arena.do("react", [FLESH] * 10)
    assert blue.destroyed


def test_resurrection_needs_five_taint_and_may_be_declined():
    assert dying(4)["B1"].destroyed
    arena = dying(5)
    arena.do("resurrect", rise=False)
    assert arena.battle.result.winner == 0


# The corruption table


@pytest.mark.parametrize("face", [1, 2])
def test_a_puppet_is_played_by_the_enemy_for_one_turn_and_then_has_five_taint(face):
    arena = corrupt(1, face, B1={"hand": ["brace"]}, B2={"at": (4, 5)})

    def hand_seen_by(viewer):
        return scene(arena.battle, viewer).zones["B1-hand"].cards

    assert hand_seen_by(0) == []
    arena.do("end_turn")
    assert (arena.prompt.seat, arena.prompt.piece) == (0, "B1")
    assert [hand_seen_by(viewer) for viewer in (0, 1, OMNISCIENT, None)] == [["brace"]] * 3 + [[]]
    assert arena.attempt("end_turn", seat=1) == "not_your_turn"
    assert arena.try_card("hit-1", target="R1") == "bad_target"
    arena.do("move", to=(4, 4), facing="southeast")
    arena.play("hit-1", [*attack_dice(3, 3), FLESH, FLESH], target="B2")
    assert arena.lost("B2") == 2
    arena.do("end_turn", dice=[3, 2, 1])
    assert (taint(arena), arena["B1"].controller, hand_seen_by(0)) == (5, 1, [])
    assert [item.audience for item in arena.private] == [(1,)]


@pytest.mark.parametrize("face", [3, 4])
def test_a_nova_deals_3d6_to_all_within_three_hexes_and_six_to_itself_and_clears_its_taint(face):
    arena = corrupt(1, face, 1, 2, 4, B2={"at": (7, 4)}, R2={"at": (8, 4)})
    assert [arena.lost(name) for name in ("R1", "B2", "R2", "B1")] == [7, 7, 0, 6]
    assert [taint(arena, name) for name in ("R1", "B2", "B1")] == [2, 2, 0]


def test_novas_queue_and_a_casket_bursts_once_in_a_chain():
    first, second = [1, NOVA, 1, 1, 1], [1, NOVA, 5, 5, 5]
    # R1's blast takes B1, an elf, from 0 straight back to 10, where it has no save.
    arena = corrupt(*first[1:], *second, NOVA, R1={"taint": 9}, B1={"faction": "elves"})
    assert [event.casket for event in arena.events if isinstance(event, events.Erupted)] == [
        "B1",
        "R1",
    ]
    assert (arena.lost("B1"), arena.lost("R1")) == (6 + 15, 3 + 6)
    assert (taint(arena), taint(arena, "R1")) == (0, 0)


def test_a_nova_that_destroys_both_sides_is_a_draw():
    arena = corrupt(1, NOVA, 1, 1, 1, R1={"draw": ["blank"]}, B1={"draw": ["blank"] * 6})
    arena.do("resurrect", rise=False)
    assert (arena.battle.result.reason, arena.battle.result.winner) == ("elimination", None)


@pytest.mark.parametrize(
    ("table", "face", "mutation"),
    [
        (5, 1, "clawed_limb"),
        (6, 2, "clawed_limb"),
        (5, 3, "third_eye"),
        (5, 4, "third_eye"),
        (5, 5, "void_touched"),
        (5, 6, "void_touched"),
    ],
)
def test_a_mutation_flips_a_severe_injury_and_leaves_five_taint(table, face, mutation):
    blue = corrupt(1, table, face)["B1"]
    assert (blue.mutations, blue.wounds, blue["taint"]) == ([mutation], ["crushed_spine"], 5)


def test_a_mutation_already_held_is_rerolled_and_with_all_three_none_is_gained():
    held = ["clawed_limb", "third_eye"]
    assert (
        corrupt(1, MUTATION, 1, 3, 5, B1={"mutations": held})["B1"].mutations[-1] == "void_touched"
    )
    assert len(corrupt(1, MUTATION, B1={"mutations": [*held, "void_touched"]})["B1"].mutations) == 3


def test_clawed_limb_adds_one_in_melee_and_costs_one_sp():
    arena = Arena(R1={"mutations": ["clawed_limb"]})
    assert arena.refresh("R1") == 4
    arena.play("longsword", HIT + [SHIELD] * 5)
    arena.play("bolt-thrower", HIT + [SHIELD] * 2)


def test_third_eye_ignores_cover_but_not_smoke_and_costs_one_defense():
    eyed = {"mutations": ["third_eye"]}
    assert Arena(R1=eyed, terrain={(4, 4): "*"}).preview()[0].pools[0].dice == 2
    assert Arena(R1=eyed, terrain={(4, 4): ":"}).preview()[0].pools[0].dice == 3
    arena = Arena(B1=eyed)
    arena.play("hit-1", HIT + [FLESH] * 2)
    assert arena.lost() == 2


def test_void_touched_spends_at_one_less_but_never_under_one_and_gains_one_a_turn():
    arena = Arena(R1={"mutations": ["void_touched"], "taint": 2}, B1={"taint": 6})
    arena.refresh("R1")
    arena.do("spend", spend="tainted_fury")
    assert taint(arena, "R1") == 2
    arena.do("spend", spend="heat_spike", target="B1")
    arena.do("spend", spend="taint_overload", target="B1")
    assert taint(arena) == 1


# Factions


def test_the_church_saves_on_three():
    church = {"faction": "church"}
    assert [corrupt(*dice, B1=church)["B1"]["puppet"] for dice in ([3], [2, PUPPET])] == [0, 1]


def test_dwarves_gain_half_and_carry_the_remainder():
    arena, levels = Arena(B1={"faction": "dwarves"}), []
    for _ in range(4):
        arena.wound(3)
        levels.append(taint(arena))
    assert levels == [0, 1, 1, 2]


@pytest.mark.parametrize("exploit_any", [False, True])
def test_dwarves_cannot_be_exploited_until_eight(exploit_any):
    def spike(level):
        arena = Arena(B1={"faction": "dwarves", "taint": level}, exploit_any=exploit_any)
        return arena.attempt("spend", spend="heat_spike", target="B1")

    assert (spike(7), spike(8)) == ("not_exploitable", None)


def test_dwarves_cannot_spend_their_own_taint_but_can_exploit_an_enemys():
    arena = Arena(R1={"faction": "dwarves", "taint": 7}, B1={"taint": 5})
    assert arena.attempt("spend", spend="tainted_fury") == "warded"
    arena.do("spend", spend="heat_spike", target="B1")


@pytest.mark.parametrize(
    ("level", "band", "refusal"), [(5, "safe", "not_exploitable"), (6, "danger", None)]
)
def test_the_ossuariums_penalties_start_at_six(level, band, refusal):
    arena = Arena(B1={"faction": "ossuarium", "taint": level})
    assert stats.taint_band(arena["B1"]) == band
    assert arena.attempt("spend", spend="heat_spike", target="B1") == refusal


@pytest.mark.parametrize(("at", "gained"), [((6, 4), 1), ((7, 4), 0)])
def test_the_decay_aura_gives_enemies_within_three_hexes_one_a_turn(at, gained):
    bones = {"faction": "ossuarium"}
    arena = Arena(R1=bones, R2=bones | {"at": (3, 3)}, B1={"at": at})
    arena.refresh("B1")
    arena.refresh("R1")
    assert (taint(arena), taint(arena, "R1")) == (gained, 0)


def test_two_decay_auras_give_no_more_than_one():
    bones = {"faction": "ossuarium"}
    arena = Arena(R1=bones, R2=bones | {"at": (3, 3)})
    arena.refresh("B1")
    assert taint(arena) == 1


def test_elves_gain_double():
    arena = Arena(B1={"faction": "elves"})
    arena.wound(3)
    assert taint(arena) == 2


def test_regeneration_removes_one_taint_before_it_heals():
    arena = Arena(R1={"faction": "elves", "taint": 5, "graveyard": ["blank"] * 3})
    arena.play("regeneration")
    assert (taint(arena, "R1"), arena.lost("R1")) == (4, 1)


def test_elves_save_on_five_in_forest_and_not_at_all_elsewhere():
    wood = {"B1": {"faction": "elves"}, "terrain": {(4, 4): "*"}}
    assert [corrupt(*dice, **wood)["B1"]["puppet"] for dice in ([5], [4, PUPPET])] == [0, 1]
    assert corrupt(PUPPET, B1={"faction": "elves"})["B1"]["puppet"] == 1


# Where spends and corruption meet other prompts


def test_ignore_pain_while_choosing_losses_reduces_those_losses():
    arena = Arena(B1={"taint": 3, "hand": ["blank"]})
    arena.play("hit-4", HIT)
    arena.do("react", [FLESH] * 4)
    arena.do("spend", spend="ignore_pain")
    assert "loses 1 card:" in arena.prompt.label
    arena.do("lose")
    assert (arena.lost(), arena["B1"]["numb"]) == (1, 0)


def test_a_dying_casket_may_still_exploit_its_killer():
    arena = dying(5)
    arena["R1"].counters["taint"] = 5
    overload = next(o for o in arena.options().options if "Overload" in o.label)
    arena.do(**overload.command)
    assert (arena["R1"].wounds, arena.prompt.kind) == (["burns"], "resurrect")


def test_a_nova_after_a_chain_has_ended_bursts_again():
    arena = Arena(R1={"boost": 12}, B1={"faction": "elves", "taint": 9, "draw": ["blank"] * 40})
    arena.play("wither", attack_dice(2, 3, 0))
    arena.do("react", [FLESH] * 15 + [NOVA, 1, 1, 1] * 2)
    assert sum(isinstance(event, events.Erupted) for event in arena.events) == 2


def test_a_reactive_card_can_set_off_a_nova_and_the_attack_still_lands():
    arena = Arena(B1={"taint": 9, "hand": ["mortify"]})
    arena.play("hit-4", attack_dice(2, 3, 0))
    arena.do("react", [FLESH, 1, NOVA, 1, 1, 1], cards=["mortify"])
    assert (arena.lost(), arena.lost("R1"), arena.prompt.kind) == (6 + 1, 3, "act")


def test_strain_that_breaks_the_head_is_a_capsule_breach():
    arena = Arena(R1={"heat": 11, "head": 2})
    arena.refresh("R1", [1, 1])
    assert (arena["R1"].broken, taint(arena, "R1"), arena["R1"].wounds) == (["head"], 3, ["burns"])
