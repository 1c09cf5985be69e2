"""Options that are a day and a time."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from warlog_cli import durations
from warlog_cli.console import BadInput
from warlog_engine.text.strings import quoted

HELP = (
    "Such as 19:30, 'saturday 7pm', '2027-03-06 19:30' or 'in 2h'. It is in this computer's "
    "time zone, unless one follows it: UTC, +01:00 or Europe/Berlin."
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MOMENT = re.compile(
    r"""(?: (?P<day> [2-8]\d{3}-\d\d-\d\d | [a-z]{3,} ) (?: ,?\s+ (?:at\s+)? | T ) )?
    (?P<hour> \d\d? ) (?: [:.] (?P<minute> \d\d ) (?: : (?P<second> \d\d ) (?:\.\d+)? )? )?
    \s* (?P<half> [ap]m\b )? \s* (?P<zone> [a-z+-] \S* )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_OFFSET = re.compile(r"(?:Z|UTC|GMT)?(?:([+-])([01]?\d)(?::?([0-5]\d))?)?")


def moment(text: str, now: datetime) -> datetime:
    """With no date, it is the next such time after `now`, which has a zone."""
    typed = text.strip()
    if typed.lower().startswith("in "):
        return now + timedelta(seconds=durations.seconds(typed[3:]))
    try:
        if (found := _MOMENT.fullmatch(typed)) is None:
            raise ValueError
        zone, clock = _zone(found["zone"]), _clock(found)
        days = _days((found["day"] or "").lower(), now.astimezone(zone).date())
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a time that can be read. {HELP}") from None
    moments = [datetime.combine(day, clock, zone) for day in days]
    chosen = next((one for one in moments if one.timestamp() > now.timestamp()), moments[0])
    if chosen.timestamp() != chosen.replace(fold=1).timestamp():
        raise BadInput(
            f"The clocks change at {quoted(text)}. Give its offset from UTC, such as +01:00."
        )
    return chosen.astimezone(zone)


def _clock(found: re.Match[str]) -> time:
    """A bare 7 could be morning or evening."""
    hour, half = int(found["hour"]), found["half"]
    if not (1 <= hour <= 12 if half else found["minute"]):
        raise ValueError
    if half:
        hour = hour % 12 + 12 * (half.lower() == "pm")
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0))


def _days(typed: str, today: date) -> list[date]:
    """Those that it could mean, in order."""
    coming = [today + timedelta(days) for days in range(8)]
    if typed in ("today", "tomorrow"):
        return [coming[typed == "tomorrow"]]
    named = [day for day in coming if _WEEKDAYS[day.weekday()].startswith(typed)]
    return named or [date.fromisoformat(typed)]


def _zone(typed: str | None) -> tzinfo | None:
    """None is this computer's. An abbreviation such as CST names several, so it is refused."""
    if typed is None:
        return None
    if offset := _OFFSET.fullmatch(typed.upper()):
        size = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    if "/" in typed:
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(typed)
    raise BadInput(f"A time zone is like UTC, +01:00 or Europe/Berlin, not {quoted(typed)}.")
