"""A start at a set time."""

import pytest

from tests.support.tournaments import ADA, BO, LocalTournament, person
from warlog_engine.vocabulary import SERVER

MINUTE = 60_000
START = 600 * MINUTE


def ring(event, late=0):
    event.now = event.alarm.at + late
    event.do("start", SERVER)
    return event


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout", "double_elimination"])
def test_those_who_are_checked_in_are_paired_and_the_first_round_alone_begins(format):
    event = LocalTournament(4, format=format, starts_at=START)
    event.do("enter", people=[person(5)])
    event.now = START - 1
    assert event.refusal("start", SERVER) == "not_due"
    assert all(match.battle for match in ring(event).matches)
    assert sorted(n for pair in event.pairs for n in pair) == [1, 2, 3, 4]
    assert (event.alarm, event.view.starts_at) == (None, None)
    event.play().do("pair")
    assert event.view.next == "begin"


def test_with_too_few_it_stays_open_and_can_be_set_again():
    event = ring(LocalTournament(1, starts_at=START))
    assert (event.view.status, event.view.missed_start, event.alarm) == ("open", "too_few", None)
    event.do("enter", people=[person(BO)])
    event.do("check_in", BO)
    event.do("schedule", at=START + MINUTE, reason="")
    assert event.view.starts_at == START + MINUTE
    assert (event.view.missed_start, ring(event).view.status) == (None, "running")


def test_a_late_start_gives_entrants_time_to_come_back_and_a_very_late_one_is_missed():
    event = ring(LocalTournament(2, starts_at=START), late=10 * MINUTE)
    assert (event.view.status, event.view.starts_at) == ("open", START + 15 * MINUTE)
    assert ring(event).view.status == "running"
    event = ring(LocalTournament(2, starts_at=START), late=61 * MINUTE)
    assert (event.view.status, event.view.missed_start) == ("open", "too_late")


def test_a_pause_holds_it():
    event = LocalTournament(2, starts_at=START)
    event.do("pause")
    assert event.alarm is None
    event.do("resume")
    assert event.alarm.at == START


def test_only_the_organiser_moves_it_with_a_reason_and_to_a_time_in_the_coming_year():
    event = LocalTournament(2, starts_at=START)
    event.now = MINUTE
    assert event.refusal("schedule", ADA, at=2 * START) == "not_allowed"
    assert event.refusal("start") == "not_allowed"
    assert event.refusal("schedule", at=2 * START, reason="") == "reason_required"
    assert {event.refusal("schedule", at=at) for at in (MINUTE, 10**18)} == {"bad_setup"}
    event.do("schedule")
    assert event.alarm is None


@pytest.mark.parametrize("act", ["pair", "finish"])
def test_starting_by_hand_or_calling_it_off_drops_it(act):
    event = LocalTournament(2, starts_at=START)
    event.do(act)
    assert (event.alarm, event.view.starts_at, event.state.begun) == (None, None, [])
    assert event.refusal("schedule", at=2 * START) in ("too_late", "ended")
