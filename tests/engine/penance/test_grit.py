"""System 3: Pilot Grit, as far as it reaches into a battle."""

import pytest
from msgspec.structs import asdict

from tests.support.arena import CRITICAL, HIT, RULES, Arena, attack_dice, carrying
from tests.support.logs import LocalBattle, find
from warlog_engine.penance.model import events
from warlog_engine.penance.rules import debrief, stats
from warlog_engine.view import Presentation


def break_part(arena, component, *dice):
    blue = arena["B1"]
    blue.counters[component] = stats.BREAKS_AT[component] - 1
    # A Casket with Taint to spend is asked about Ignore Pain, and one at 8 is easier to hit.
    attack = attack_dice(2, 3, 0) if blue["taint"] >= 8 else HIT
    if blue["taint"] >= 3:
        arena.play("hit-1", attack, component=component)
        arena.do("react", [CRITICAL, *dice])
    else:
        arena.play("hit-1", [*attack, CRITICAL, *dice], component=component)


def passes(*dice, **pilot):
    arena = Arena(grit=True, B1=pilot)
    break_part(arena, "legs", *dice)
    assert arena["B1"]["checks_passed"] + arena["B1"]["checks_failed"] == 1
    return arena["B1"]["checks_passed"] == 1


def checks(arena):
    return [
        (e.casket, e.cause, e.result) for e in arena.events if getattr(e, "table", "") == "grit"
    ]


def test_pilots_start_at_grit_three_and_grit_is_off_unless_the_battle_has_it():
    options = {"caskets": [{"faction": "elves", "frame": "scout"}] * 2}
    assert "Grit" not in str(LocalBattle(0, "penance", options).start().journal.view(None).panels)
    view = LocalBattle(0, "penance", options | {"grit": True}).start().journal.view(None)
    assert "Grit 3 (Green pilot)" in view.panels["R1"].text
    arena = Arena()
    break_part(arena, "legs")
    assert checks(arena) == []


@pytest.mark.parametrize("grit", [3, 4, 5, 6])
def test_a_check_passes_under_grit_and_fails_on_it(grit):
    assert (passes(grit - 1, grit=grit), passes(grit, grit=grit)) == (True, False)


def test_a_failed_check_costs_one_sp_next_turn_only():
    arena = Arena(grit=True)
    break_part(arena, "legs", 6)
    assert (arena.refresh("B1"), arena.refresh("B1"), arena["B1"].wounds) == (4, 5, [])


# The six triggers


@pytest.mark.parametrize(("face", "wounds"), [(2, []), (3, ["burns"])])
def test_a_capsule_breach_flips_a_wound_only_on_a_failed_check(face, wounds):
    arena = Arena(grit=True)
    break_part(arena, "head", face)
    blue = arena["B1"]
    assert (checks(arena)[0][1], blue.wounds, blue["taint"], blue["sp_owed"]) == (
        "breach",
        wounds,
        3,
        0,
    )


@pytest.mark.parametrize(
    ("component", "dice"), [("right_arm", [1]), ("legs", [1]), ("left_arm", [])]
)
def test_losing_the_right_arm_or_the_legs_calls_for_a_check(component, dice):
    arena = Arena(grit=True)
    break_part(arena, component, *dice)
    assert checks(arena) == [("B1", "component", "passed")] * len(dice)


def test_an_allys_destruction_calls_for_a_check():
    arena = Arena(grit=True, B1={"draw": ["blank"]}, B2={}, R2={})
    arena.wound(1, then=[6])
    assert checks(arena) == [("B2", "ally_lost", "failed")]


def test_high_taint_calls_for_a_check_once_in_each_band():
    arena, seen = Arena(grit=True, B1={"taint": 3}), []
    for level, dice in ((3, [1]), (5, []), (3, []), (6, [1]), (6, [])):
        arena["B1"].counters["taint"] = level
        arena.give_turn("R1")
        arena.play("taint-pulse", dice)
        seen += checks(arena)
    assert seen == [("B1", "high_taint", "passed"), ("B1", "high_taint", "failed")]


@pytest.mark.parametrize(("met", "dice"), [((), [6]), (("Casket",), [])])
def test_a_named_boss_calls_for_a_check_from_a_pilot_who_has_not_met_it(met, dice):
    arena = Arena(grit=True, R1=carrying(bosses_met=met), B1={"boss": True})
    arena.battle.round, arena.battle.agenda[1:] = 0, [events.Task("round")]
    arena.do("end_turn", [*dice, 6, 1])
    assert checks(arena) == [("R1", "boss", "failed")] * len(dice)
    arena.battle.agenda[1:] = [events.Task("round")]
    arena.do("end_turn", [6, 1])


@pytest.mark.parametrize(
    ("wound", "causes"),
    [("shattered_leg", ["severe_injury"]), ("dread", ["trauma"]), ("burns", [])],
)
def test_a_severe_injury_or_a_trauma_calls_for_a_check(wound, causes):
    arena = Arena(grit=True, B1={"taint": 5, "wound_deck": [wound, "bleeding"]})
    arena.do("spend", [1] * len(causes), spend="taint_overload", target="B1")
    assert [cause for _, cause, _ in checks(arena)] == causes


# The five bands


@pytest.mark.parametrize(("grit", "sp"), [(0, 4), (2, 4), (3, 5)])
def test_shell_shocked_pilots_have_one_less_sp(grit, sp):
    assert Arena(grit=True, R1={"grit": grit}).refresh("R1") == sp


def test_shell_shocked_pilots_count_no_advantage_but_all_disadvantage():
    arena = Arena(grit=True, R1={"grit": 2, "held_still": 1, "heat": 5}, heights={(3, 4): 1})
    arena.play("hit-1", attack_dice(1, 1, 5))
    assert arena.roll("attack").pool == [("attack", 2), ("overheated", 1)]


def test_shell_shocked_pilots_take_the_worse_of_two_dice_on_every_check():
    assert (passes(1, 1, grit=2), passes(1, 2, grit=2), passes(1, 1, grit=0)) == (
        True,
        False,
        False,
    )
    assert (saves(4, 4, grit=2), saves(6, 3, 1, grit=2)) == (True, False)


def test_grit_does_not_touch_attack_dice():
    for grit in (3, 10):
        assert Arena(grit=True, R1={"grit": grit}).preview() == Arena().preview()


def saves(*dice, **pilot):
    arena = Arena(grit=True, B1={"taint": 9} | pilot)
    arena.play("taint-pulse", dice)
    return not arena["B1"]["puppet"]


@pytest.mark.parametrize(("grit", "need"), [(3, 4), (4, 4), (5, 3), (6, 3), (7, 3), (10, 3)])
def test_from_veteran_up_a_corruption_save_has_one_plus_one_that_does_not_stack(grit, need):
    assert (saves(need, grit=grit), saves(need - 1, 1, grit=grit)) == (True, False)


@pytest.mark.parametrize(("faction", "need"), [("church", 2), ("elves", 4)])
def test_a_veterans_plus_one_improves_the_factions_own_save(faction, need):
    def is_puppet(*dice):
        pilot = {"faction": faction, "grit": 5, "taint": 9}
        arena = Arena(grit=True, terrain={(4, 4): "*"}, B1=pilot)
        arena.play("taint-pulse", dice)
        return arena["B1"]["puppet"]

    assert (is_puppet(need), is_puppet(need - 1, 1)) == (0, 1)


def test_hardened_pilots_have_plus_one_to_grit_checks():
    # Critical Taint takes 2 off, so Grit 7 rolls under 6 and Grit 6 under 4.
    assert (passes(5, grit=7, taint=8), passes(6, grit=7, taint=8)) == (True, False)
    assert passes(4, grit=6, taint=8) is False


def test_hardened_pilots_shrug_off_their_first_breach_and_only_that():
    arena = Arena(grit=True, B1={"grit": 7})
    break_part(arena, "head")
    assert (arena["B1"]["taint"], arena["B1"].broken) == (0, ["head"])
    break_part(arena, "chassis", 6)
    assert arena["B1"]["taint"] == 3


def test_unbreakable_pilots_pass_without_rolling_except_for_a_trauma():
    assert passes(grit=9, taint=8)
    for face, result in ((5, "passed"), (6, "failed")):
        arena = Arena(grit=True, B1={"grit": 10, "taint": 5, "wound_deck": ["dread", "burns"]})
        arena.do("spend", [face], spend="taint_overload", target="B1")
        assert checks(arena) == [("B1", "trauma", result)]


# With Taint, and towards a campaign


@pytest.mark.parametrize(("taint", "under"), [(4, 6), (5, 5), (7, 5), (8, 4), (9, 4)])
def test_taint_takes_one_off_grit_checks_and_at_critical_two(taint, under):
    assert (passes(under - 1, grit=6, taint=taint), passes(under, grit=6, taint=taint)) == (
        True,
        False,
    )


def test_each_trauma_lowers_maximum_grit():
    arena = Arena(grit=True, R1=carrying(grit=10, wounds=("dread", "dissociation")))
    assert (stats.grit(arena["R1"]), stats.grit_band(arena.battle, arena["R1"])) == (8, "hardened")


def test_maximum_sp_never_falls_below_one():
    wreck = {"frame": "colossus", "grit": 0, "wounds": ["crushed_spine"], "broken": ["chassis"]}
    assert Arena(grit=True, R1=wreck).refresh("R1") == 1


def test_the_debrief_has_what_a_campaigns_gains_and_losses_need():
    arena = Arena(
        grit=True,
        R1=carrying(wounds=("shattered_leg",))
        | {"wound_deck": ["dread", "burns"], "draw": ["blank"] * 40},
        R2={"at": (3, 5), "facing": "northeast", "draw": ["blank"]},
        B1={"boss": True, "draw": ["blank"] * 2},
    )
    arena.give_turn("B1")
    arena.wound(1, target="R2", then=[1])
    arena.wound(15, then=[6])
    arena.do("spend", [6], spend="taint_overload", target="R1")
    arena["R1"].counters["taint"] = 9
    arena.play("taint-pulse", [6, 6])
    arena.give_turn("R1")
    arena.wound(9)
    assert asdict(debrief.debrief(arena.battle, arena["R1"])) == {
        "casket": "R1",
        "seat": 0,
        "grit": 3,
        "max_grit": 9,
        "survived": True,
        "casket_destroyed": False,
        "damage_taken": 15,
        "checks_passed": 1,
        "checks_failed": 3,
        "allies_lost": 1,
        "reached_ten_taint": True,
        "bosses_met": ["Casket"],
        "bosses_defeated": ["Casket"],
        "severe_injuries": ["shattered_leg"],
        "traumas": ["dread"],
        "new_wounds": ["dread"],
        "mutations": [],
    }


@pytest.mark.parametrize("conceded", [False, True])
def test_the_last_record_debriefs_every_pilot_however_the_battle_ends(conceded):
    battle = LocalBattle(1, "penance", {"scenario": "pairs", "grit": True, "rounds": 2}).start()
    battle.play(until=20).do(1, {"type": "concede"}) if conceded else battle.play()
    for name in ("R1", "R2", "B1", "B2"):
        assert find(battle.records(), "debriefed", casket=name)[0] == battle.journal.number


def test_a_band_is_checked_for_however_it_is_entered():
    arena = Arena(grit=True, B1={"faction": "elves", "taint": 4})
    arena.play("taint-pulse", [1])
    arena.do("spend", [1], spend="heat_spike", target="B1")
    assert (arena["B1"]["taint"], arena["B1"]["checks_passed"]) == (7, 1)
    assert arena["B1"]["checks_failed"] == 1
    arena = Arena(grit=True, B1={"taint": 7, "head": 2})
    break_part(arena, "head", 1, 6, 6)  # the breach, the save at 10, and then the band
    assert [cause for _, cause, _ in checks(arena)] == ["breach", "high_taint"]


# What the players are told


def test_the_panel_counts_this_missions_checks_and_the_story_tells_what_a_failure_costs():
    arena = Arena(grit=True)
    break_part(arena, "right_arm", 1)
    break_part(arena, "legs", 6)
    assert "checks 1 passed and 1 failed" in RULES.scene(arena.battle, None).panels["B1"].text
    told = Presentation()
    for event in arena.events:
        RULES.present(arena.battle, event, None, told)
    assert "Casket B1 is shaken, and has 1 less SP next turn." in told.lines


@pytest.mark.parametrize(
    ("taint", "face", "told"),
    [(0, 2, "on 1 to 2, Casket B1 passed"), (5, 1, "on 1, Casket B1 passed"), (5, 2, "on 2 to 6")],
)
def test_the_audit_says_which_faces_give_the_result_of_a_check(taint, face, told):
    arena = Arena(grit=True, B1={"taint": taint})
    break_part(arena, "legs", face)
    ((text, _),) = RULES.explain(arena.battle, arena.events, arena.roll("grit")).consequences
    assert text.startswith(told)


@pytest.mark.parametrize(("grit", "effect"), [(2, "no Advantage"), (3, "Advantage")])
def test_exposed_weakness_does_not_promise_a_shell_shocked_pilot_advantage(grit, effect):
    arena = Arena(grit=True, R1={"grit": grit, "hand": ["hit-1"]}, B1={"taint": 5})
    choice = arena.options({"type": "play", "card": "hit-1", "target": "B1", "component": "legs"})
    assert choice.options[1].label.startswith(f"Exposed Weakness (1 Taint): {effect}")
