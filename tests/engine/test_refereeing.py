"""Disputes and rulings at the table."""

import pytest

from tests.support.logs import check
from tests.support.timed import TimedBattle
from warlog_engine.table.model import DISPUTES_A_SEAT

REFEREED = {"referee": "Judge"}
FLAG = {"type": "dispute", "roll": 1, "reason": "Too lucky"}


def disputed(ruleset="damn", **clock):
    battle = TimedBattle(ruleset, terms=REFEREED, **clock).start().play(["sensible"], until=14)
    battle.do(1, FLAG)
    return battle


def test_a_dispute_stops_clock_and_play_until_it_is_ruled_to_stand():
    battle = disputed(bank=60)
    battle.wait(3600)
    assert (battle.view.prompts, battle.banks) == ([], [60, 60])
    assert battle.attempt(0, {"type": "resume"}).code == "not_allowed"
    assert battle.attempt(0, FLAG).code == "wrong_phase"
    step = battle.official("rule", verdict="stands")
    assert battle.journal.present(step, None).lines == [
        "Ruling on roll 1 (it stands) by Judge: Because",
        "Play resumes.",
    ]
    battle.wait(10)
    assert battle.banks[battle.to_act] == 50
    assert battle.view.disputes[0].ruling.verdict == "stands"


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
def test_an_adjustment_changes_a_piece_and_the_battle_plays_on_and_verifies(ruleset):
    battle = disputed(ruleset)
    name, piece = max(battle.view.pieces.items(), key=lambda item: item[1].health)
    for change, health in ((-3, piece.health - 3), (2, piece.health - 1)):
        battle.official("rule", verdict="adjusted", piece=name, health=change)
        assert battle.view.pieces[name].health == health
        battle.do(0, FLAG)
    battle.official("rule", verdict="stands")
    battle.play(["sensible"], until=40).official("award", winner="draw")
    assert check(battle.file()).verdict == 0


def test_an_adjustment_can_give_one_seat_time_and_the_limit_grows_with_it():
    battle = disputed(bank=60, limit=600)
    battle.official("rule", verdict="adjusted", seat=1, seconds=30)
    assert (battle.banks, battle.clocks.limit) == ([60, 90], 630_000)


@pytest.mark.parametrize(
    ("winner", "ending"),
    [(1, ("awarded", 1)), ("draw", ("awarded", None)), ("nobody", ("closed", None))],
)
def test_an_awarded_result_ends_the_battle(winner, ending):
    battle = disputed()
    battle.official("rule", verdict="awarded", winner=winner)
    assert (battle.ending, check(battle.file()).verdict) == (ending, 0)


@pytest.mark.parametrize(
    ("ruling", "code"),
    [
        ({"verdict": "stands", "reason": " "}, "bad_text"),
        ({"verdict": "stands", "winner": 0}, "incomplete"),
        ({"verdict": "stands", "piece": "R1", "health": -1}, "incomplete"),
        ({"verdict": "awarded"}, "incomplete"),
        ({"verdict": "awarded", "winner": 2}, "incomplete"),
        ({"verdict": "adjusted"}, "incomplete"),
        ({"verdict": "adjusted", "seconds": 5}, "no_clock"),
        ({"verdict": "adjusted", "piece": "R9", "health": 1}, "unknown_piece"),
        ({"verdict": "adjusted", "piece": "R5", "health": 99}, "out_of_range"),
        ({"verdict": "adjusted", "piece": "R5", "health": -99}, "out_of_range"),
    ],
)
def test_a_muddled_ruling_is_refused_and_the_dispute_stays_open(ruling, code):
    battle = TimedBattle(terms=REFEREED).deployed()
    battle.do(1, FLAG)
    assert (battle.official("rule", **ruling).code, battle.view.holds) == (code, ("dispute",))


@pytest.mark.parametrize(
    ("subject", "code"),
    [
        ({"roll": 99}, "unknown_roll"),
        ({"record": 7}, "unknown_record"),
        ({}, "incomplete"),
        ({"roll": 1, "record": 1}, "incomplete"),
        ({"record": 6, "reason": "a\nb"}, "bad_text"),
    ],
)
def test_a_dispute_names_one_roll_or_record_that_there_is(subject, code):
    battle = TimedBattle(terms=REFEREED).deployed()
    assert battle.attempt(0, {"type": "dispute", "reason": "Odd", **subject}).code == code


def test_disputes_need_a_referee_and_cannot_stop_the_clock_for_ever():
    assert TimedBattle().deployed().attempt(0, FLAG).code == "no_referee"
    assert TimedBattle().deployed().official("award", winner=0).code == "no_referee"
    battle = TimedBattle(terms=REFEREED).deployed()
    for _ in range(DISPUTES_A_SEAT):
        battle.do(0, FLAG)
        battle.official("rule", verdict="stands")
    assert battle.attempt(0, FLAG).code == "dispute_quota"


def test_play_resumes_only_when_every_pause_is_over():
    battle = disputed(bank=60)
    battle.official("hold_all")
    battle.official("rule", verdict="stands")
    assert (battle.view.prompts, battle.alarm) == ([], None)
    assert battle.official("hold", on=False).code == "wrong_phase"
    battle.official("hold_all", on=False)
    assert battle.view.prompts and battle.alarm
