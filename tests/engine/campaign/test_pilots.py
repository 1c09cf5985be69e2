"""Penance pilots. Each mission is a real battle, whose counters are set before it is conceded."""

import pytest

from tests.support.campaigns import ADA, BRAM, LocalCampaign
from tests.support.scripted import ScriptedDice
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.penance.model.evolve import evolve
from warlog_engine.penance.rules import damage, pilots, stats
from warlog_engine.penance.rules.context import Context
from warlog_engine.play import Play


@pytest.fixture
def saga():
    saga = LocalCampaign("penance")
    saga.do(ADA, "enlist", name="Vesper", faction="church", frame="warden")
    saga.do(BRAM, "enlist", name="Korr", faction="dwarves", frame="scout")
    return saga


def begin(saga, ground="cloister"):
    """Vesper's Casket, in round 1."""
    saga.do(ADA, "challenge", ground=ground, against=None if ground == "last-bell" else BRAM)
    if ground != "last-bell":
        saga.do(BRAM, "accept")
    return saga.battle().deploy().game.caskets["R1"]


def end(saga):
    saga.battle().do(0, {"type": "concede"})
    saga.report()


def mission(saga, wounds=(), **counters):
    casket = begin(saga)
    casket.counters |= counters
    casket.wounds += wounds
    end(saga)
    return saga.cells("Vesper", "Grit")


def run(saga, *faces):
    game = saga.battle().game
    return Context(game, Play(evolve, game, ScriptedDice(faces)))


def test_a_pilot_starts_green_and_a_quiet_mission_changes_only_the_count(saga):
    labels = ("Grit", "Mental state", "Maximum Grit", "Missions survived")
    assert saga.cells("Vesper", *labels) == (3, "Green", 10, 0)
    mission(saga)
    assert saga.cells("Vesper", *labels) == (3, "Green", 10, 1)


@pytest.mark.parametrize(
    ("counter", "least", "change"),
    [
        ("damage_taken", 15, 1),
        ("checks_passed", 5, 1),
        ("checks_failed", 3, -1),
        ("allies_lost", 2, -1),
        ("corruption_saves", 1, -1),
    ],
)
def test_a_gain_or_loss_comes_at_its_threshold_and_once_a_mission(saga, counter, least, change):
    assert mission(saga, **{counter: least - 1}) == 3
    assert mission(saga, **{counter: least}) == 3 + change
    assert mission(saga, **{counter: 3 * least}) == 3 + 2 * change


def test_defeating_a_boss_gains_one_and_it_is_no_shock_to_meet_again(saga):
    def checks_on_meeting():
        vesper = begin(saga, "last-bell")
        return vesper["checks_passed"] + vesper["checks_failed"]

    assert checks_on_meeting() == 1
    end(saga)
    assert saga.cells("Vesper", "Grit", "Bosses met", "Bosses beaten") == (3, "Bellwright", "")
    assert checks_on_meeting() == 0
    saga.battle().game.caskets["B1"].destroyed = True
    end(saga)
    assert saga.cells("Vesper", "Grit", "Bosses met", "Bosses beaten") == (4, *["Bellwright"] * 2)


def test_a_severe_injury_is_carried_hurts_and_gains_one_at_its_third_mission(saga):
    assert [mission(saga, ["crushed_spine", "bleeding"]), *(mission(saga) for _ in range(4))] == [
        3,
        3,
        3,
        4,
        4,
    ]
    assert saga.cells("Vesper", "Severe Injuries") == "Crushed Spine (4 missions)"
    vesper = begin(saga)
    assert vesper.wounds == ["crushed_spine"]
    assert stats.max_sp(saga.battle().game, vesper) == vesper.loadout.frame.sp - 2


def test_trauma_loses_one_once_and_each_lowers_the_maximum(saga):
    saga.correct("Vesper", grit=10)
    assert mission(saga, ["dread", "dissociation"]) == 8
    assert mission(saga, damage_taken=20) == 8
    assert saga.cells("Vesper", "Trauma", "Maximum Grit") == ("Dread, Dissociation", 8)
    saga.correct("Vesper", traumas="none", grit=5)
    assert mission(saga, ["dread"]) == 4


@pytest.mark.parametrize("grit", [0, 10])
def test_gains_and_losses_are_added_up_before_grit_is_held_to_its_range(saga, grit):
    saga.correct("Vesper", grit=grit)
    assert mission(saga, damage_taken=15, checks_failed=3) == grit
    assert mission(saga, **{"damage_taken" if grit else "checks_failed": 15}) == grit


def test_from_green_to_hardened_and_then_the_first_breach_does_nothing(saga):
    states = []
    for _ in range(4):
        mission(saga, damage_taken=15)
        states.append(saga.cells("Vesper", "Mental state"))
    assert states == ["Green", "Veteran", "Veteran", "Hardened"]
    vesper, korr = begin(saga), saga.battle().game.caskets["B1"]
    damage._breach(run(saga), vesper)
    damage._breach(run(saga, 6, 6, 6), korr)
    assert (vesper["checks_failed"], len(vesper.wounds)) == (0, 0)
    assert korr["checks_failed"] >= 1 == len(korr.wounds)


def test_down_to_shell_shocked_and_then_one_less_sp_and_the_worse_of_two_dice(saga):
    assert mission(saga, checks_failed=4) == 2
    assert saga.cells("Vesper", "Mental state", "Failed checks, last mission") == (
        "Shell-Shocked",
        4,
    )
    vesper = begin(saga)
    assert stats.max_sp(saga.battle().game, vesper) == vesper.loadout.frame.sp - 1
    pilots.check_grit(run(saga, 1, 2), vesper, "ally_lost")
    assert vesper["checks_failed"] == 1
    end(saga)
    assert saga.cells("Vesper", "Failed checks, last mission", "Failed checks, in all") == (1, 5)


def test_a_mutation_is_kept_and_taint_is_not(saga):
    vesper = begin(saga)
    vesper.mutations.append("clawed_limb")
    vesper.counters["taint"] = 7
    end(saga)
    vesper = begin(saga)
    assert (saga.cells("Vesper", "Mutations"), vesper["taint"]) == ("Clawed Limb", 0)
    assert stats.max_sp(saga.battle().game, vesper) == vesper.loadout.frame.sp - 1


def test_a_pilot_whose_casket_is_destroyed_lives_but_earns_nothing_for_the_damage(saga):
    vesper = begin(saga)
    vesper.destroyed, vesper.counters["damage_taken"] = True, 34
    end(saga)
    assert saga.cells("Vesper", "Grit", "Mental state", "Missions survived") == (3, "Green", 1)


def test_a_dead_pilot_gains_nothing_and_fights_no_more(saga):
    vesper = begin(saga)
    vesper.pilot_killed, vesper.counters["damage_taken"] = True, 30
    end(saga)
    assert saga.cells("Vesper", "Grit", "Mental state", "Missions survived") == (3, "Dead", 0)
    assert (
        saga.attempt(ADA, "challenge", ground="cloister", against=BRAM, sheets="Vesper") == "absent"
    )


def test_a_pilot_is_in_one_match_at_a_time_and_only_for_their_own_player(saga):
    saga.do(ADA, "challenge", ground="cloister", against=BRAM)
    assert saga.attempt(ADA, "challenge", ground="last-bell", sheets="Vesper") == "engaged"
    assert saga.attempt(ADA, "challenge", ground="last-bell", sheets="Korr") == "not_allowed"
    assert (
        saga.attempt(ORGANISER, "correct", sheet="Vesper", field="grit", value=9, reason="x")
        == "engaged"
    )
    assert saga.attempt(ADA, "accept") == "not_allowed"
    saga.do(BRAM, "decline")
    assert saga.attempt(ADA, "challenge", ground="last-bell", sheets="Vesper") is None


def test_a_duel_is_between_equal_numbers_and_a_boss_is_fought_together(saga):
    saga.do(ADA, "enlist", name="Wren", faction="elves", frame="scout")
    saga.do(ADA, "challenge", ground="slag hills", against=BRAM, sheets="Vesper, Wren")
    assert not saga.match.is_ally
    assert saga.attempt(BRAM, "accept", sheets="Korr") == "incomplete"
    saga.do(ADA, "decline")
    saga.do(ADA, "challenge", ground="The Last Bell", against=BRAM, sheets="Vesper, Wren")
    assert saga.match.is_ally
    saga.do(BRAM, "accept")
    seats = saga.battle().journal.summary.seats
    assert [(seat.side, seat.bot) for seat in seats] == [(0, ""), (0, ""), (1, "sensible")]
    saga.battle().deploy().game.caskets["R3"].counters["damage_taken"] = 15
    end(saga)
    assert [saga.cells(name, "Grit") for name in ("Vesper", "Wren", "Korr")] == [3, 3, 4]


def test_a_veteran_comes_with_a_past_that_counts(saga):
    past = {
        "grit": "7",
        "missions": 9,
        "injuries": "ruined lungs (2); Shattered leg",
        "traumas": "Dread",
    }
    casket = {"faction": "elves", "frame": "scout"}
    assert saga.attempt(BRAM, "veteran", name="Old", **casket, **past) == "not_allowed"
    assert (
        saga.attempt(ORGANISER, "veteran", entrant=ADA, name="Old", **casket) == "reason_required"
    )
    saga.order("veteran", entrant=ADA, name="Old", bosses_beaten="Bellwright", **casket, **past)
    assert saga.cells("Old", "Severe Injuries", "Maximum Grit", "Bosses met") == (
        "Ruined Lungs (2 missions), Shattered Leg (0 missions)",
        9,
        "Bellwright",
    )
    saga.do(ADA, "challenge", ground="last-bell", sheets="Old")
    saga.battle().deploy()
    end(saga)
    assert saga.cells("Old", "Grit", "Missions survived") == (8, 10)


def test_a_refit_changes_the_casket_of_the_next_battle(saga):
    saga.do(ADA, "refit", pilot="Vesper", faction="church", frame="colossus")
    assert begin(saga).loadout.frame.id == "colossus"


def test_a_boss_that_the_organiser_typed_in_is_met_however_it_was_spelled(saga):
    saga.correct("Vesper", bosses_met="the bellwright")
    assert begin(saga, "last-bell").pilot.bosses_met == ("Bellwright",)
    end(saga)
    assert saga.cells("Vesper", "Bosses met") == "the bellwright"


def test_injuries_are_read_whole_or_refused(saga):
    saga.correct("Vesper", injuries="Crushed Spine (2 missions); ruined lungs")
    shown = "Crushed Spine (2 missions), Ruined Lungs (0 missions)"
    assert saga.cells("Vesper", "Severe Injuries") == shown
    run_on = {"field": "injuries", "value": "Crushed Spine 1 Ruined Lungs", "reason": "x"}
    assert saga.attempt(ORGANISER, "correct", sheet="Vesper", **run_on) == "malformed"


def test_the_demos_bots_fight_with_one_pilot_each_if_that_is_the_rule():
    saga = LocalCampaign("penance", rules={"pilots": 1})
    for seat in (ADA, BRAM, ADA, BRAM):
        assert saga.send(seat, saga.journal.decider.rules.suggest(saga.view, seat)) is None
    assert saga.match.status == "fighting"


def test_a_patch_holds_only_the_pilot_that_changed(saga):
    saga.do(ADA, "enlist", name="Oriel", faction="church", frame="scout")
    saga.correct("Vesper", grit=5)
    assert {id: list(card) for id, card in saga.patch["sheets"].items()} == {"1": ["cells"]}


def test_cancelling_a_match_in_mid_battle_leaves_every_sheet_as_it_was(saga):
    before = saga.view.sheets
    begin(saga).counters["damage_taken"] = 20
    saga.order("cancel", match=1)
    saga.report()
    assert saga.view.sheets == before
