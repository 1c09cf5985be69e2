"""A day and a time, as people type them."""

import time
from datetime import datetime

import pytest

from warlog_cli.console import BadInput
from warlog_cli.moments import moment
from warlog_client.terminal.clocks import day_and_time

NOW = datetime.fromisoformat("2027-03-24T18:00+01:00")
"""A Wednesday. Berlin's clocks go forward on the Sunday."""


@pytest.fixture(autouse=True)
def in_berlin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("19:30", "03-24T19:30+01"),
        ("9:30", "03-25T09:30+01"),
        ("7.30 PM", "03-24T19:30+01"),
        ("12am", "03-25T00:00+01"),
        ("tomorrow at 7pm", "03-25T19:00+01"),
        ("today 9:00", "03-24T09:00+01"),
        ("Sun 10:00", "03-28T10:00+02"),
        ("wednesday 17:00", "03-31T17:00+02"),
        ("in 1h30m", "03-24T19:30+01"),
        ("2027-07-01 19:30", "07-01T19:30+02"),
        ("2027-07-01T19:30:15.5Z", "07-01T19:30:15+00"),
        ("2027-07-01T19:30-05:00", "07-01T19:30-05"),
        ("17:30 utc", "03-24T17:30+00"),
        ("19:30 UTC+2", "03-24T19:30+02"),
        ("2:00 America/New_York", "03-25T02:00-04"),
        ("9:00 Pacific/Auckland", "03-25T09:00+13"),
        ("2027-10-31 02:30 +01:00", "10-31T02:30+01"),
    ],
)
def test_it_is_read_in_this_computers_zone_unless_it_names_one(typed, meant):
    assert moment(typed, NOW).timestamp() == datetime.fromisoformat(f"2027-{meant}").timestamp()


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        *((typed, "Such as") for typed in ("", "7", "2027-07-01", "25:00", "13pm", "soon 9:00")),
        *((typed, "Such as") for typed in ("03/06/2027 9:00", "2027-02-30 9:00")),
        *((f"9:00 {zone}", "time zone is like") for zone in ("CST", "Mars/Base", "a/../../b")),
        *((f"2027-{day} 02:30", "clocks change") for day in ("03-28", "10-31")),
    ],
)
def test_what_is_in_doubt_is_refused(typed, said):
    with pytest.raises(BadInput, match=said):
        moment(typed, NOW)


def test_it_is_shown_with_its_zone():
    assert day_and_time(1000 * int(NOW.timestamp())) == "Wed 2027-03-24 18:00 CET (UTC+01:00)"
