"""Typed values into the shapes that a file's structs ask for, noting each fault and going on."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct, ValidationError, convert, inspect

from warlog_engine.text.names import Index, composed, name_fault
from warlog_engine.text.strings import counted, quoted
from warlog_engine.vocabulary import Fault

S = TypeVar("S", bound=Struct)

MOST_VALUES = 20_000
MOST_DEPTH = 8
MOST_FAULTS = 50
_ALIASES = {
    "text": ("description",),
    "name": ("title",),
    "map": ("rows",),
    "otherwise": ("else",),
    "frame": ("class",),
}
_ENTRIES = {
    **dict.fromkeys(("then", "otherwise", "blocked"), "step"),
    "table": "result",
    "abilities": "ability",
    "bonuses": "bonus",
}
_TRUTH = Index("answer", {True: ("true", "yes", "on"), False: ("false", "no", "off")})
_NUMBER = re.compile(r"(?ai)([+-]?) *(\d{1,6})(?:\.0)? *(?:[damn″\"+]|d6|in)?")
_FACES = re.compile(r"(?a) *([1-6]) *(?:\+|(?:[-\u2013]|to) *([1-6])) *")
_IN_DICE = ("dice", "extra", "damage", "armor", "movement", "notoriety", "gives")


class Reference(Struct, frozen=True):
    """A name or a test, to be looked up once the whole file has been read."""

    kind: str
    text: str
    place: str


class TooMuch(Exception):
    pass


class EnoughFaults(Exception):
    pass


def whole(value: object) -> int | None:
    """As the book writes them: 8D, +2, 4″."""
    text = str(value).strip().replace("\u2212", "-").replace("\u2013", "-")
    match = None if isinstance(value, dict | list) else _NUMBER.fullmatch(text)
    return int(match[1] + match[2]) if match else None


@cache
def _index(what: str, names: tuple[str, ...]) -> Index[str]:
    return Index(what, {name: (name, *_ALIASES.get(name, ())) for name in names}, "manual")


@cache
def layout(kind: Any) -> inspect.Type:
    return inspect.type_info(kind)


Reader = Callable[["Parser", Any, str], object]


class Parser:
    def __init__(self, readers: Mapping[object, Reader], unread: tuple[str, ...] = ()) -> None:
        """A reader reads the values of one class, or of one `is`. No file has an `unread` field."""
        self._readers, self._unread, self._seen, self._depth = readers, unread, 0, 0
        self._lines: dict[str, int] = {}
        self._faulty = set[str]()
        self.faults: list[Fault] = []

    def note(self, place: str, at: object) -> None:
        """If `at` knows its line (located.py), so does the place."""
        if line := getattr(at, "line", 0):
            self._lines[place] = line

    def fault(self, place: str, problem: str, at: object = None) -> None:
        self._faulty.add(above := place)
        while above and above not in self._lines:
            above = above.rpartition(", ")[0]
        if line := getattr(at, "line", 0) or self._lines.get(above):
            place = f"line {line}, {place}" if place else f"line {line}"
        self.faults.append(Fault(place or "the file", problem))
        if len(self.faults) >= MOST_FAULTS:
            raise EnoughFaults

    def add(self, faults: Iterable[Fault]) -> None:
        """Those that are found after reading. A value that was misread has its fault already."""
        misread = set(self._faulty)
        for fault in faults:
            if fault.place not in misread:
                self.fault(fault.place, fault.problem)

    def read(self, value: Any, kind: type[S], place: str) -> S | None:
        """With stand-ins for the values that have faults, or None if those do not make one."""
        self.note(place, value)
        before, shaped = len(self.faults), self.shape(value, layout(kind), place)
        try:
            return convert(shaped, kind)
        except ValidationError as error:
            if len(self.faults) == before:
                self.fault(place, f"{error}.")
            return None

    def shape(self, value: Any, kind: inspect.Type, place: str) -> Any:
        self._seen += 1
        if self._seen > MOST_VALUES:
            raise TooMuch(f"it has more than {MOST_VALUES:,} values")
        match kind:
            case inspect.Metadata(extra={"is": str(meaning)}):
                return self._meant(value, kind.type, meaning, place)
            case inspect.Metadata():
                return self.shape(value, kind.type, place)
            case inspect.StrType():
                return self._meant(value, kind, "id", place)
            case inspect.UnionType():
                kinds = [one for one in kind.types if not isinstance(one, inspect.NoneType)]
                if len(kinds) == 1:
                    return self.shape(value, kinds[0], place)
                if all(isinstance(one, inspect.StructType) for one in kinds):
                    return self._step(value, kinds, place)
                # A number or a table, or else a word.
                is_word = isinstance(value, str) and whole(value) is None
                return self.shape(value, kinds[-1 if is_word else 0], place)
            case inspect.StructType() if kind.cls in self._readers:
                return self._readers[kind.cls](self, value, place)
            case inspect.StructType():
                return self.table(value, kind, place)
            case inspect.VarTupleType():
                return self._several(value, kind, place)
            case inspect.TupleType():
                return self._numbers(value, kind, place)
            case inspect.DictType():
                return self._amounts(value, kind, place)
            case inspect.IntType():
                return self._number(value, kind, place)
            case inspect.LiteralType():
                return self.among(value, _index("choice", tuple(map(str, kind.values))), place)
        return self.among(value, _TRUTH, place)

    def among(self, value: object, index: Index[Any], place: str) -> Any:
        found = None if isinstance(value, dict | list) else index.get(str(value))
        if found is None:
            self.fault(place, index.complaint(str(value)))
        return found

    def _meant(self, value: Any, kind: inspect.Type, meaning: str, place: str) -> object:
        if meaning in self._readers:
            return self._readers[meaning](self, value, place)
        if meaning == "faces":
            return self.shape(_faces(_listed(value, kind)), kind, place)
        if not isinstance(value, str | int) or isinstance(value, bool):
            self.fault(place, f"It should be text in quotes, not {quoted(value)}.")
            return ""
        text = composed(" ".join(str(value).split()))
        limit = getattr(kind, "max_length", None) or 200
        is_optional = meaning == "text" and not getattr(kind, "min_length", None)
        if (text or not is_optional) and (problem := name_fault("text", text, limit)):
            self.fault(place, problem)
            return ""
        return text if meaning in ("text", "id") else Reference(meaning, text, place)

    def _number(self, value: object, kind: inspect.IntType, place: str) -> int:
        least, most = kind.ge or 0, 999 if kind.le is None else kind.le
        if (number := whole(value)) is None or not least <= number <= most:
            problem = f"It is {quoted(value)}; it must be a whole number from {least} to {most}."
            self.fault(place, problem)
            return least
        if str(value).strip().lower().endswith("d6") and not place.endswith(_IN_DICE):
            self.fault(place, f"It is {quoted(value)}, but is not rolled. Use a `roll` step.")
        return number

    def _numbers(self, value: Any, kind: inspect.TupleType, place: str) -> list[int]:
        items = (
            re.split(r" *[,;x×] *| +", value.strip("[]() ")) if isinstance(value, str) else value
        )
        if not isinstance(items, list) or len(items) != len(kind.item_types):
            form = (
                "[x, y, width, height]" if len(kind.item_types) == 4 else "two numbers, as [3, 4]"
            )
            self.fault(place, f"It should be {form}, not {quoted(value)}.")
            return [1] * len(kind.item_types)
        return [self.shape(*pair, place) for pair in zip(items, kind.item_types, strict=True)]

    def _amounts(self, value: Any, kind: inspect.DictType, place: str) -> dict[str, int]:
        if not isinstance(value, dict):
            self.fault(place, f"It should be a table such as {{ armor = 2 }}, not {quoted(value)}.")
            return {}
        amounts = {
            self.shape(name, kind.key_type, place): self.shape(
                int(amount) if isinstance(amount, bool) else amount, kind.value_type, place
            )
            for name, amount in value.items()
        }
        if len(amounts) < len(value) and None not in amounts:
            self.fault(place, "It gives one thing twice.")
        return amounts

    def _several(self, value: Any, kind: inspect.VarTupleType, place: str) -> list[Any]:
        items = _listed(value, kind.item_type)
        least, most = kind.min_length or 0, kind.max_length or MOST_VALUES
        if not least <= len(items) <= most:
            count = counted(len(items), "entry", "entries")
            self.fault(place, f"It has {count}; it may have {least} to {most}.")
        are_tables = isinstance(kind.item_type, inspect.StructType | inspect.UnionType)
        above, _, field = place.rpartition(", ")
        shaped = []
        for number, item in enumerate(items[:most], 1):
            own = within(above, entry(field, number, item)) if are_tables else place
            self.note(own, item)
            shaped.append(self.shape(item, kind.item_type, own))
        return shaped

    def _step(self, value: Any, kinds: list[inspect.Type], place: str) -> object:
        steps = {str(one.tag): one for one in kinds if isinstance(one, inspect.StructType)}
        fields = dict(value) if isinstance(value, dict) else {"do": value}
        verb = next((fields.pop(name) for name in list(fields) if name.lower() == "do"), None)
        if verb is None:
            self.fault(place, 'A step needs a `do`, as in { do = "harm", dice = 3 }.')
            return None
        if not (tag := self.among(verb, _index("step", tuple(steps)), place)):
            return None
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise TooMuch(f"its steps are nested more than {MOST_DEPTH} deep")
        shaped = {"do": tag, **self.table(fields, steps[tag], place)}
        self._depth -= 1
        return shaped

    def table(self, value: Any, kind: inspect.StructType, place: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            self.fault(place, f"It should be a table, not {quoted(value)}.")
            return {}
        fields = {one.name: one for one in kind.fields if one.name not in self._unread}
        index, shaped = _index("field", tuple(fields)), {}
        for typed, given in value.items():
            self._seen += 1
            if (name := str(typed) if typed in fields else index.get(typed)) is None:
                self.fault(place, index.complaint(typed), typed)
            elif name in shaped:
                self.fault(place, f"`{name}` is spelled in two ways. Use one throughout.", typed)
            else:
                self.note(within(place, name), typed)
                shaped[name] = self.shape(given, fields[name].type, within(place, name))
        for name, one in fields.items():
            if one.required and name not in shaped:
                self.fault(place, f"It needs `{name}`.")
        return shaped


def _faces(typed: list[Any]) -> list[Any]:
    """With "4+" and "1-3" written out."""
    faces: list[Any] = []
    for one in typed:
        span = _FACES.fullmatch(str(one))
        faces += (span and range(int(span[1]), int(span[2] or 6) + 1)) or [one]
    return faces


def _listed(value: Any, kind: inspect.Type) -> list[Any]:
    """One thing stands for a list of it, `[zones.mine]` for `[[zones]]`, and commas part names."""
    if isinstance(kind, inspect.TupleType) and isinstance(value, list):
        return [value] if value and all(whole(one) is not None for one in value) else value
    is_by_name = isinstance(value, dict) and value and "gives" not in value
    if is_by_name and all(isinstance(one, dict) for one in value.values()):
        return [
            one if {"name", "title"} & set(map(str.lower, one)) else {"name": name, **one}
            for name, one in value.items()
        ]
    is_test = isinstance(kind, inspect.Metadata) and kind.extra == {"is": "test"}
    if isinstance(value, str) and not (is_test or isinstance(kind, inspect.TupleType)):
        return [part for part in re.split("[,;]", value) if part.strip()]
    return value if isinstance(value, list) else [value]


def within(place: str, part: str) -> str:
    return f"{place}, {part}" if place else part


def entry(field: str, number: int, item: object = None) -> str:
    """How a message points to one of a list."""
    name = item.get("name") if isinstance(item, dict) else getattr(item, "name", None)
    what = _ENTRIES.get(field, field.removesuffix("s"))
    label = quoted(name).replace(", ", " ") if isinstance(name, str) else number
    return f"{what} {label}" + f" of `{field}`" * (field in ("otherwise", "blocked"))
