"""A refusal on its way up to the session that will send it."""

from typing import TypeVar

from warlog_engine.text import quoted
from warlog_engine.vocabulary import Refusal
from warlog_replay.records import BadRecord

T = TypeVar("T")


class Refuse(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def accepted(answer: T | Refusal) -> T:
    if isinstance(answer, Refusal):
        raise Refuse(answer.code, answer.message)
    return answer


def unknown_log(log: str) -> Refuse:
    return Refuse(
        "unknown_log",
        f"There is no battle {quoted(log)} here, nor a tournament or campaign, or it is private.",
    )


def damaged(error: BadRecord) -> Refuse:
    return Refuse("damaged", f"The stored log of this battle is damaged at {error}.")
