"""Taking what people typed out of a command or a setup, and finding it again beside a log."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct, msgpack

from warlog_engine.decider.marked import Replacer
from warlog_engine.registry import rulesets
from warlog_engine.text.placeholders import SALT_BYTES, Texts, placeholder, placeholders_in
from warlog_engine.vocabulary import Json
from warlog_replay.records import Entry, read_record

Salts = Callable[[str], bytes]
"""Gives a text its salt."""


def random_salt(text: str) -> bytes:
    """Not from the log's secret, which comes out, nor from anything else that outlasts the text."""
    return secrets.token_bytes(SALT_BYTES)


def taken_out(
    data: object,
    kind: type[Struct],
    ruleset: str,
    salts: Salts,
    known: Texts,
    given: Sequence[bytes] = (),
) -> tuple[Json, tuple[bytes, ...]]:
    """With placeholders, and their texts. Those `given` keep their salts. Raises Refused."""
    chosen = {one[SALT_BYTES:]: one for one in given}

    def salted(text: str, is_label: bool) -> bytes:
        earlier = chosen.get(text.encode()) or (known.public(text) if is_label else None)
        return earlier or salts(text) + text.encode()

    replacer = Replacer(rulesets().get(ruleset), salted)
    replaced = replacer.replace(msgpack.decode(msgpack.encode(data)), kind)
    return replaced, tuple(replacer.texts.values())


def opening_texts(first: Entry) -> Texts:
    """A log keeps its texts beside the chain if its setup does."""
    opening = read_record(first.public, 0).opening if placeholders_in(first.public) else None
    texts = Texts(is_used=opening is not None and opening.format >= 2)
    texts.add(first.texts, first.public)
    return texts


def removed(entries: Sequence[Entry]) -> list[int]:
    """The records that are the first to hold a placeholder with no text."""
    return list(_lacking(entries)) if opening_texts(entries[0]).is_used else []


def _lacking(entries: Iterable[Entry]) -> Iterator[int]:
    met: set[str] = set()
    for entry in entries:
        met.update(map(placeholder, entry.texts))
        if not met.issuperset(held := placeholders_in(entry.public, *entry.parts)):
            met.update(held)
            yield entry.number
