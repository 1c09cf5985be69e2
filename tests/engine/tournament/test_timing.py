"""The round's timer."""

from tests.support.tournaments import LocalTournament
from warlog_engine.hosting.roles import HOST_REFEREE
from warlog_engine.vocabulary import SERVER

MINUTE = 60_000


def an_hour_from_minute_5():
    event = LocalTournament(4, clock={"limit": 3600})
    event.do("pair")
    assert event.alarm is None
    event.now = 5 * MINUTE
    event.do("begin")
    return event


def test_time_is_called_once_and_not_before_the_limit():
    event = an_hour_from_minute_5()
    assert event.alarm.at == 65 * MINUTE
    event.now = 65 * MINUTE - 1
    assert event.refusal("call_time", SERVER) == "not_due"
    event.now += 1
    event.do("call_time", SERVER)
    assert event.refusal("call_time", SERVER) == "not_due"
    event.do("give_time", seconds=600)
    assert (event.alarm, event.view.timer.limit) == (None, None)


def test_a_pause_is_not_charged():
    event = an_hour_from_minute_5()
    assert event.refusal("resume") == "wrong_phase"
    event.now = 25 * MINUTE
    event.do("pause")
    assert (event.alarm, event.view.timer.limit) == (None, 40 * MINUTE)
    assert event.refusal("pause") == "wrong_phase"
    event.now = 100 * MINUTE
    event.do("resume")
    assert event.alarm.at == 140 * MINUTE


def test_no_round_begins_during_a_pause():
    event = LocalTournament(2)
    event.do("pause")
    event.do("pair")
    assert (event.refusal("begin"), event.view.next) == ("paused", None)


def test_time_given_to_all_moves_the_limit_and_time_given_to_one_table_does_not():
    event = an_hour_from_minute_5()
    event.now = 30 * MINUTE
    event.do("give_time", HOST_REFEREE, seconds=600)
    event.do("give_time", HOST_REFEREE, seconds=600, match=1)
    assert event.alarm.at == 75 * MINUTE


def test_time_is_given_only_to_a_clock_that_is_running():
    assert LocalTournament(2).begin().refusal("give_time", seconds=60) == "no_clock"
    assert LocalTournament(2, clock={"bank": 60}).refusal("give_time", seconds=60) == "wrong_phase"
    event = an_hour_from_minute_5()
    assert event.refusal("give_time", seconds=0) == "incomplete"
    assert event.play().refusal("give_time", seconds=60, match=1) == "wrong_phase"


def test_downtime_is_given_back_but_no_more_than_has_gone_by():
    event = an_hour_from_minute_5()
    event.now = 35 * MINUTE
    event.do("resumed", SERVER, milliseconds=10 * MINUTE)
    assert event.alarm.at == 75 * MINUTE
    event.do("resumed", SERVER, milliseconds=999 * MINUTE)
    assert event.alarm.at == 95 * MINUTE


def test_each_round_has_the_whole_limit():
    event = an_hour_from_minute_5()
    event.now = 50 * MINUTE
    event.play().do("pair")
    assert event.view.timer is None
    assert event.refusal("resumed", SERVER, milliseconds=1) == "no_clock"
    event.do("begin")
    assert event.alarm.at == 110 * MINUTE
