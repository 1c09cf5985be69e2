"""Refusals that several parts of the server give."""

from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refused
from warlog_replay.records import BadRecord


def unknown_log(log: str) -> Refused:
    return Refused(
        "unknown_log",
        f"There is no battle {quoted(log)} here, nor a tournament or campaign, or it is private.",
    )


def damaged(error: BadRecord) -> Refused:
    return Refused("damaged", f"The stored log of this battle is damaged at {error}.")
