"""A refusal on its way up to the session that will send it."""

from typing import TypeVar

from warlog_engine.vocabulary import Refusal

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
