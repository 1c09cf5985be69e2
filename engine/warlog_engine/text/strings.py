"""Keeping people's text as text."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable

# Controls, line separators and direction overrides. The ranges are spelled out because Unicode
# categories change between Python versions, and a log must verify under all of them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_BRIEF = reprlib.Repr()
_BRIEF.maxstring, _BRIEF.maxlevel, _BRIEF.maxdict = 70, 3, 9

MAX_NAME = 40
MAX_REASON = 200


def printable(text: str) -> str:
    """The text with anything that could steer a terminal replaced."""
    return _UNPRINTABLE.sub("\ufffd", text)


def text_fault(what: str, text: str, limit: int) -> str | None:
    """Why this text cannot be accepted, if it cannot."""
    if not text.strip(" "):
        return f"The {what} is empty."
    if len(text) > limit:
        return f"The {what} has {len(text)} characters; the limit is {limit}."
    if _UNPRINTABLE.search(text):
        return f"The {what} contains a line break or another control character."
    return None


def folded(text: str) -> str:
    """For matching: without case, accents or apostrophes."""
    return re.sub("['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())


def quoted(value: object) -> str:
    """A caller's value, short enough to repeat in a message."""
    return _BRIEF.repr(str(value) if isinstance(value, str) else value)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def listed(names: Iterable[str]) -> str:
    *others, last = list(names) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def duration(seconds: int) -> str:
    parts = []
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, seconds = divmod(seconds, length)
        parts += [counted(count, unit)] * (count > 0)
    return " ".join(parts) or "0 seconds"
