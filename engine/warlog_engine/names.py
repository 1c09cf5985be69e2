"""Matching what people type to what a catalogue or a file format calls it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Generic, TypeVar

from warlog_engine.text import folded, quoted

T = TypeVar("T")

_LONGEST = 80


def key(text: str) -> str:
    """Blind to case, spacing, punctuation, accents, a leading "the", plurals and "armour"."""
    words = re.findall(r"[^\W_]+", folded(text[:_LONGEST]).replace("&", " and "))
    joined = "".join(words[1:] if words[:1] == ["the"] and words[1:] else words)
    return re.sub("(?<=...)(ies|y|s)$", "", joined.replace("armour", "armor"))


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", folded(text[:_LONGEST])))


class Index(Generic[T]):
    def __init__(
        self, what: str, names: Mapping[T, Iterable[str]], source: str = "catalogue"
    ) -> None:
        """The first of each thing's names is the one to suggest."""
        self._what, self._source = what, source
        self._things = {key(name): thing for thing, known in names.items() for name in known}
        self._shown = {thing: next(iter(known)) for thing, known in names.items()}

    def get(self, typed: str) -> T | None:
        return self._things.get(key(typed))

    def spelling(self, typed: str) -> str | None:
        thing = self.get(typed)
        return None if thing is None else self._shown[thing]

    def nearest(self, typed: str, cutoff: float = 0.6) -> str | None:
        wanted = key(typed)
        near = get_close_matches(wanted, self._things, 1, max(cutoff, 0.8))
        near += [known for known in self._things if len(wanted) > 3 and wanted in known]
        near += get_close_matches(wanted, self._things, 1, cutoff)
        return self._shown[self._things[near[0]]] if near else None

    def complaint(self, typed: str) -> str:
        problem = f"There is no {self._what} {quoted(typed)}."
        if (near := self.nearest(typed)) is not None:
            return f"{problem} Did you mean {near}?"
        if not self._shown:
            return problem
        if len(self._shown) <= 12:
            return f"{problem} Try {', '.join(self._shown.values())}."
        return f"{problem} The {self._source} lists them."


INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
"""What comes along with pasted text. The joiners, which some scripts need, are not among them."""


def same(name: str) -> str:
    """For people's names: blind only to case, spacing, and how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFKC", INVISIBLE.sub("", name)).casefold().split())
