"""The tests of a scenario or a pack, from how people write them to how the log holds them."""

import re
from collections.abc import Callable

from warlog_engine.text.names import Index
from warlog_engine.text.strings import quoted

# What follows each word. "1" is a number that may be left out; "+" is one or more, "*" any.
OF_A_SIDE = {
    "round": "number",
    "role": "actor+",
    "has": "1 counter actor?",
    **dict.fromkeys(("owns", "holds", "owned", "ally-owns", "closed"), "1 area+"),
    **dict.fromkeys(("alive", "keeps"), "1 tag+"),
    "exists": "object+",
    **dict.fromkeys(("final", "led", "allied", "leading"), ""),
}
OF_A_UNIT = {
    **dict.fromkeys(("is", "foe"), "kind+"),
    "in": "terrain+",
    "near": "inches terrain+",
    "by": "inches kind*",
    "enemy-within": "inches",
    "zone": "area+",
    "carrying": "object*",
    "beside": "object+",
    "marked": "rule+",
    "foe-role": "actor+",
    **dict.fromkeys(("melee", "ranged", "covered", "outranks", "foe-allied"), ""),
    **dict.fromkeys(("disorganised", "cohesive"), ""),
}
_MOST = {"number": 999, "1": 999, "inches": 12}
_MOST_WORDS = 10
_MOST_NAMES = 12

Finder = Callable[[str, str], str | None]
"""Given a kind of thing and a name, its id."""


class Unclear(Exception):
    """With a kind of thing and a name that is none of them, or else a sentence."""


class Words(Index[str]):
    """Those that a test may begin with."""

    def __init__(self, forms: dict[str, str]) -> None:
        names = {word: (word, word.replace("ised", "ized")) for word in forms}
        super().__init__("test", names, "manual")
        self.forms = forms


_OF_SCENARIOS = Words(OF_A_SIDE | OF_A_UNIT)


def test(text: str, find: Finder, known: Words = _OF_SCENARIOS) -> str:
    words, alternatives = re.findall(r"[,|]|[^\s,|]+", text), list[str]()
    while words:
        if len(alternatives) == _MOST_NAMES:
            raise Unclear(f"A test has at most {_MOST_NAMES} alternatives.")
        alternatives.append(_alternative(words, find, known))
        if words and not _eat(words, "or", "|"):
            extra = quoted(" ".join(words))
            raise Unclear(f"{extra} is left over. Tests that must all hold go in a list.")
    return " | ".join(alternatives)


def _eat(words: list[str], *wanted: str) -> bool:
    is_there = bool(words) and words[0].lower() in wanted
    del words[: int(is_there)]
    return is_there


def _longest(
    words: list[str], find: Callable[[str], str | None], most: int = _MOST_WORDS
) -> str | None:
    """Takes the longest run of words that is a name."""
    for count in range(min(most, len(words)), 0, -1):
        run = words[:count]
        if not {",", "|"} & set(run) and (found := find(" ".join(run))):
            del words[:count]
            return found
    return None


def _opens_a_test(words: list[str], known: Words) -> bool:
    return _eat(words[:1], "not") or _longest(words[:2], known.get, 2) is not None


def _alternative(words: list[str], find: Finder, known: Words) -> str:
    is_denied = _eat(words, "not")
    if (word := _longest(words, known.get, 2)) is None:
        raise Unclear(known.complaint(words[0]) if words else "A test is missing.")
    is_denied ^= word in ("is", "foe") and _eat(words, "not")
    said = ["not"] * is_denied + [word]
    for form in known.forms[word].split():
        if form in _MOST:
            said.append(_number(words, word, form))
        else:
            said += _names(words, word, form, find, known)
    return " ".join(said)


def _number(words: list[str], word: str, form: str) -> str:
    match = re.fullmatch(r'(?a)(\d{1,6})[″"]?', words[0]) if words else None
    if match is None and form == "1":
        return "1"
    if match is None or int(match[1]) > _MOST[form]:
        raise Unclear(f"`{word}` is followed by a number up to {_MOST[form]}.")
    if form == "1" and not int(match[1]):
        raise Unclear(f"`{word} 0` means at least none, and always holds. Write `not {word}`.")
    del words[0]
    return str(int(match[1]))


def _ends_the_names(words: list[str], known: Words, *, is_optional: bool) -> bool:
    is_or = words[0].lower() in ("or", "|")
    return words[0].lower() == "and" or (is_or and (is_optional or _opens_a_test(words[1:], known)))


def _names(words: list[str], word: str, form: str, find: Finder, known: Words) -> list[str]:
    kind, found = form.rstrip("+*?"), list[str]()
    while words and (not found or form[-1] in "+*"):
        if name := _longest(words, lambda text: find(kind, text)):
            found.append(name)
        elif _ends_the_names(words, known, is_optional=form[-1] == "?"):
            break
        elif not (found and _eat(words, ",", "or", "|")):
            raise Unclear(kind, re.split(r" (?:[,|]|or\b)", " ".join(words))[0])
    if (not found and form[-1] not in "*?") or len(found) > _MOST_NAMES:
        raise Unclear(f"`{word}` names from 1 to {_MOST_NAMES} things.")
    return found
