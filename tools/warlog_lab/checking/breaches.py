"""The rules that a ruleset must keep, and the words for a breach of one."""

import reprlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb
from types import FrameType
from typing import Any, Literal

import msgspec

from warlog_engine.vocabulary import Refused
from warlog_replay.journal import Fault, RefusedLate, UndeclaredSecret
from warlog_replay.records import BadRecord

Rule = Literal[
    "names", "same_log", "folding", "patches", "view", "prompts", "legal", "refusal",
    "private", "deal_again", "ending", "crash",
]  # fmt: skip
RULES: dict[Rule, str] = {
    "names": "its names are its own",
    "same_log": "the same seed gives the same log",
    "folding": "folding equals re-running",
    "patches": "patches equal views",
    "view": "a client can draw every view",
    "prompts": "each prompt is one seat's, with an id of its own",
    "legal": "defaults and offered options are legal",
    "refusal": "a refusal changes nothing",
    "private": "nothing private reaches a spectator, or another seat",
    "deal_again": "`deal_again` replaces only what a seat cannot see",
    "ending": "every game ends",
    "crash": "the rules never raise",
}
_NOT_RULES = {*sys.stdlib_module_names, "msgspec", "warlog_replay", "warlog_lab"}
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 120
_BRIEF.maxdict = _BRIEF.maxlist = _BRIEF.maxtuple = 10


class Breach(Exception):
    def __init__(self, rule: Rule, text: str, seed: int | None = None, record: int = 0) -> None:
        super().__init__(text)
        self.rule, self.text, self.seed, self.record = rule, text, seed, record


def package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_in_rules(frame: FrameType) -> bool:
    return package(frame) not in _NOT_RULES


def place(frame: FrameType, line: int) -> str:
    return f"`{frame.f_code.co_name}` ({frame.f_code.co_filename}, line {line})"


def origin(error: BaseException) -> str:
    """Where it was raised, in the ruleset's own code if it passed through that."""
    frames = list(walk_tb(error.__traceback__))
    in_rules = [one for one in frames if is_in_rules(one[0])]
    outside = [one for one in in_rules if package(one[0]) != "warlog_engine"]
    return place(*(outside or in_rules or frames)[-1])


@contextmanager
def blaming(rule: Rule, lead: str, advice: str = "") -> Iterator[None]:
    """Whatever is raised inside becomes a breach, whose text follows `lead`."""
    try:
        yield
    except Breach:
        raise
    except Exception as error:
        cause = (error.__cause__ or error) if isinstance(error, Fault | BadRecord) else error
        if isinstance(cause, RefusedLate):
            text = f"{lead}, `decide` {cause}. It must refuse before its first event or die."
            raise Breach("refusal", text) from error
        if isinstance(cause, UndeclaredSecret):
            text = f"{lead}, something is private, so `has_secrets` must be true beforehand."
            raise Breach("private", text) from error
        if isinstance(cause, BadRecord):
            what = cause.reason
        elif isinstance(error, Refused):
            what = f"it is refused: {error.message}"
        else:
            what = f"{origin(cause)} raises {type(cause).__name__}: {cause}"
        raise Breach(rule, f"{lead}, {what.rstrip('.')}. {advice}".strip()) from error


def brief(value: object) -> str:
    return _BRIEF.repr(value)


def as_sent(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def require_same(rule: Rule, words: str, one: object, other: object) -> None:
    """`words` has blanks for the `path` to the first difference, and `one` and `other` there."""
    if found := _difference(one, other, ""):
        path, ours, theirs = found
        raise Breach(rule, words.format(path=f"`{path.lstrip('.')}`", one=ours, other=theirs))


def _difference(one: object, other: object, path: str) -> tuple[str, str, str] | None:
    if one == other:
        return None
    ours, theirs = _parts(one), _parts(other)
    if ours is None or theirs is None or type(one) is not type(other):
        return path, brief(one), brief(other)
    if isinstance(one, list | tuple) and len(ours) != len(theirs):
        return path, brief(one), brief(other)
    for key in ours | theirs:
        if key not in ours or key not in theirs:
            here, there = (brief(side[key]) if key in side else "absent" for side in (ours, theirs))
            return path + key, here, there
        if found := _difference(ours[key], theirs[key], path + key):
            return found
    return None


def _parts(value: object) -> dict[str, object] | None:
    """An object of a class with no `__eq__` is compared by its attributes too."""
    if isinstance(value, list | tuple):
        return {f"[{index}]": part for index, part in enumerate(value)}
    if isinstance(value, dict):
        return {f".{key}": part for key, part in value.items()}
    if isinstance(value, msgspec.Struct):
        return _parts(msgspec.structs.asdict(value))
    if slots := getattr(value, "__slots__", ()):
        return _parts({name: getattr(value, name, None) for name in slots})
    return _parts(vars(value)) if getattr(value, "__dict__", None) else None
