"""A refusal, laid out for reading."""

import re

from warlog_engine.vocabulary import Refused

_OF_FILES = ("illegal_list", "bad_scenario")
_BEFORE_A_FAULT = re.compile(r"(?<=[.?]) (?=[A-Z][^.:?]{0,80}: |And \d+ more\.$)")


def in_lines(refusal: Refused) -> list[str]:
    """Each of a file's faults begins with its place, and gets a line of its own."""
    text = str(refusal)
    return _BEFORE_A_FAULT.split(text) if refusal.code in _OF_FILES else [text]
