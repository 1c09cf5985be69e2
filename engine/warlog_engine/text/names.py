"""Matching what people type to what a catalogue, a file format or another person calls it.

All but `ascii_key` turn on the Unicode tables, so `decide` and `evolve` may not use them.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

import regex

from warlog_engine.text.strings import folded, quoted, text_fault

T = TypeVar("T")

_LONGEST = 80
_CLOSE = 80
"""Percent alike."""


def key(text: str) -> str:
    """Blind to case, spacing, punctuation, accents, a leading "the", plurals and "armour"."""
    return _stem(_words(text))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", folded(text[:_LONGEST]).replace("&", " and ")))


def ascii_key(text: str) -> str:
    """As `key`, from the ASCII letters and digits alone."""
    return _stem([word.lower() for word in re.findall("[A-Za-z0-9]+", text)])


def _stem(words: Sequence[str]) -> str:
    joined = "".join(words[1:] if words[1:] and words[0] == "the" else words)
    return re.sub("(?<=...)(ies|y|s)$", "", joined.replace("armour", "armor"))


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", folded(text[:_LONGEST])))


class Index(Generic[T]):
    def __init__(
        self, what: str, names: Mapping[T, Iterable[str]], source: str = "catalogue"
    ) -> None:
        """The first of each thing's names is the one to suggest."""
        self._what, self._source = what, source
        self._as_spelt = {_words(name): thing for thing, known in names.items() for name in known}
        self._things = {_stem(words): thing for words, thing in self._as_spelt.items()}
        self._shown = {thing: next(iter(known)) for thing, known in names.items()}

    def get(self, typed: str) -> T | None:
        """A name's own spelling comes first, since "all" and "allies" have one `key`."""
        words = _words(typed)
        return self._as_spelt.get(words, self._things.get(_stem(words)))

    def spelling(self, typed: str) -> str | None:
        thing = self.get(typed)
        return None if thing is None else self._shown[thing]

    def nearest(self, typed: str, cutoff: float = 0.6) -> str | None:
        """A close spelling, or else a name that contains it, or else a distant spelling."""
        from rapidfuzz import fuzz, process  # slow to import, and seldom needed

        wanted, known = key(typed), list(self._things)
        best = process.extractOne(wanted, known, scorer=fuzz.ratio, score_cutoff=100 * cutoff)
        near = best[0] if best else None
        if len(wanted) > 3 and (best is None or best[1] < _CLOSE):
            near = next((one for one in known if wanted in one), near)
        return None if near is None else self._shown[self._things[near]]

    def complaint(self, typed: str) -> str:
        problem = f"There is no {self._what} {quoted(typed)}."
        is_short = len(self._shown) <= 12  # then the whole list is better than a far guess
        if (near := self.nearest(typed, 0.65 if is_short else 0.6)) is not None:
            return f"{problem} Did you mean {near}?"
        if not self._shown:
            return problem
        if is_short:
            return f"{problem} Try {', '.join(self._shown.values())}."
        return f"{problem} The {self._source} lists them."


INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
"""What comes along with pasted text. The joiners, which some scripts need, are not among them."""


_UNSEEN = regex.compile(
    r"(\U0001F3F4[\U000E0061-\U000E007A]+\U000E007F)|[\p{Default_Ignorable_Code_Point}\p{Format}]"
)
"""The group is a flag such as Scotland's, which only its tags tell from England's."""
_BLANK = regex.compile(r"[\p{White_Space}\N{BRAILLE PATTERN BLANK}]+")
_ONLY_MARKS = regex.compile(r"[\p{Mark} ]*")


def composed(name: str) -> str:
    """With accents joined to their letters. That can take quadratic time, so not if it is long."""
    return name if len(name) > 4 * _LONGEST else unicodedata.normalize("NFC", name)


def _as_seen(name: str) -> str:
    return _BLANK.sub(" ", composed(_UNSEEN.sub(r"\1", name))).strip(" ")


def same(name: str) -> str:
    """For people's names: blind to case, spacing, invisible characters and compatibility forms."""
    return _as_seen(unicodedata.normalize("NFKC", _as_seen(name)).casefold())


_NO_LETTER = regex.compile(r"[^\p{Letter}\p{Number}\p{Mark}]|[\u0300-\u036f]")
_ALIKE = str.maketrans({"i": "l", "1": "l", "0": "o", "m": "rn", "w": "vv"})


def skeletons(name: str) -> tuple[str, ...]:
    """Names that share one could pass for each other. None, if it has no letter or digit.

    They are blind to case, spacing, punctuation, accents and look-alikes (Unicode's UTS 39).
    There are several, since a letter and its capital may look like different ones.
    """
    from disarm import normalize_confusables  # seldom needed

    seen = unicodedata.normalize("NFKD", _as_seen(name))
    forms = (seen, normalize_confusables(seen), normalize_confusables(seen.upper()))
    found = (_NO_LETTER.sub("", form.casefold()).translate(_ALIKE) for form in forms)
    return tuple(dict.fromkeys(filter(None, found)))


def name_fault(what: str, name: str, limit: int) -> str | None:
    """As `text_fault`, and a name must also show something."""
    if fault := text_fault(what, name, limit):
        return fault
    return f"The {what} has no visible character." if _ONLY_MARKS.fullmatch(same(name)) else None


def lookalike_fault(names: Iterable[str], taken: Iterable[str] = ()) -> str | None:
    """Where names may be repeated, one that differs from another must be seen to differ."""
    held = set(taken)
    looks = {_as_seen(name): name for name in sorted(held)}
    for name in names:
        if name not in held and (other := looks.setdefault(_as_seen(name), name)) != name:
            return f"The name {quoted(name)} looks the same as {quoted(other)}; tell the two apart."
    return None
