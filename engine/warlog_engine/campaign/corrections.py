"""The fields of a sheet that an organiser may set, and reading what they type for each."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import Struct

from warlog_engine.text.names import Index, key, name_fault
from warlog_engine.text.placeholders import LENGTH
from warlog_engine.text.strings import quoted, text_fault
from warlog_engine.vocabulary import Refused

_TRUTH = Index("answer", {True: ("yes", "true"), False: ("no", "false")})
_MOST_ITEMS = 100


class Editable(Struct, frozen=True):
    label: str
    read: Callable[[object], object]
    """From what was typed to what is logged, when the command is admitted."""
    check: Callable[[object], object] = lambda _: None
    """Of what is logged, beyond the field's type. It is re-run, so it uses no Unicode tables."""


def whole(label: str, value: object, least: int, most: int) -> int:
    text = str(value)
    if not re.fullmatch(r"(?a)\+?\d{1,6}", text) or not least <= int(text) <= most:
        problem = f"{label} is a whole number from {least} to {most}, not {quoted(value)}."
        raise Refused("out_of_range", problem)
    return int(text)


def line(label: str, value: object, limit: int) -> str:
    text = str(value).strip(" ")
    if fault := text_fault(label.lower(), text, limit):
        raise Refused("bad_text", fault)
    return text


def name(label: str, value: object, limit: int) -> str:
    if fault := name_fault(label.lower(), text := line(label, value, limit), limit):
        raise Refused("bad_text", fault)
    return text


def one_of(index: Index[str], typed: str) -> str:
    if (found := index.get(typed)) is None:
        raise Refused("unknown_name", index.complaint(typed))
    return found


def items(value: object) -> list[str]:
    """A list, or text with commas. "none" is an empty one."""
    parts = value if isinstance(value, list | tuple) else re.split("[,;]", str(value))
    found = [text for part in parts if (text := str(part).strip()) and key(text) != "none"]
    if len(found) > _MOST_ITEMS:
        raise Refused("out_of_range", f"Name at most {_MOST_ITEMS}.")
    return found


def number(label: str, least: int, most: int) -> Editable:
    check = partial(whole, label, least=least, most=most)
    return Editable(label, lambda value: check(str(value).strip()), check)


def text(label: str, limit: int) -> Editable:
    check = partial(line, label, limit=max(limit, LENGTH))
    return Editable(label, partial(name, label, limit=limit), check)


def flag(label: str) -> Editable:
    def read(value: object) -> bool:
        if (found := _TRUTH.get(str(value))) is None:
            raise Refused("unknown_name", f"{label} is yes or no, not {quoted(value)}.")
        return found

    return Editable(label, read)


def several(label: str, index: Index[str]) -> Editable:
    return Editable(
        label, lambda value: list(dict.fromkeys(one_of(index, t) for t in items(value)))
    )


def texts(label: str, limit: int) -> Editable:
    return Editable(
        label,
        lambda value: list(dict.fromkeys(name(label, t, limit) for t in items(value))),
        lambda value: [line(label, t, limit) for t in value] if isinstance(value, list) else None,
    )


def read(editables: Mapping[str, Editable], field: str, value: object) -> tuple[str, object]:
    id = one_of(
        Index("field", {id: (one.label, id) for id, one in editables.items()}, "manual"), field
    )
    return id, editables[id].read(value)


def shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        value = [f"{id} {count}" for id, count in value.items()]
    if isinstance(value, Sequence) and not isinstance(value, str):
        return ", ".join(map(str, value)).replace("_", " ") or "none"
    return str(value)
