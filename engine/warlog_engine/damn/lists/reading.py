"""TOML, CSV or plain data into fields with places. Nothing here knows what is legal."""

import csv
import io
import re
import tomllib
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct, field

from warlog_engine.damn.model.profiles import MAX_LINES
from warlog_engine.files import typed
from warlog_engine.text.names import Index, key
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Fault, Json, Refusal

MAX_CHARACTERS = 100_000
MAX_ROWS, MAX_COLUMNS = 1000, 100
"""That are not empty."""
WHOLE_LIST = "the list"

_ARMY = {
    "army": ("army", "army name", "list", "list name", "title"),
    "size": ("size", "team size", "army size", "budget"),
    "faction": ("faction",),
    "themes": ("themes",),
    "trait": ("trait",),
}
UNIT_FIELDS = {
    "unit": ("unit", "unit type", "type"),
    "count": ("count", "quantity", "qty", "number", "models", "amount", "how many"),
    "name": ("name", "unit name", "nickname"),
    "gear": ("gear", "equipment", "weapons", "wargear", "loadout", "kit", "items"),
    "perks": ("perks",),
    "abilities": ("abilities",),
    "domain": ("domain",),
    "kind": ("kind",),
    "damage": ("damage", "d"),
    "armor": ("armor", "a"),
    "movement": ("movement", "move", "m"),
    "notoriety": ("notoriety", "n"),
}
_NOTES = {"notes": ("notes", "comment", "cost", "bp", "points", "total")}
_TOP = Index("field", _ARMY | _NOTES | {"army": ("name", *_ARMY["army"]), "units": ("units",)})
_FIELDS = Index("field", UNIT_FIELDS | _NOTES)
_COLUMNS = Index("column", _ARMY | UNIT_FIELDS | _NOTES)
SEVERAL = ("themes", "gear", "perks", "abilities")
_PLAINLY_TOML = re.compile(r"""(?m)^[ \t]*(\[\[|\w+[ \t]*=\s*["'\[])""")
_UNIT_HEADER = re.compile(r"""\s*\[\[\s*["']?units?["']?\s*\]\]""", re.IGNORECASE)


class Row(Struct):
    place: str
    fields: Json = field(default_factory=dict)


class Sheet(Struct):
    army: Row = field(default_factory=lambda: Row(WHOLE_LIST))
    rows: list[Row] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    ignored: dict[str, list[str]] = field(default_factory=dict)
    """The cells of each column that has no meaning here."""

    def put(self, row: Row, name: str, value: object, place: str) -> None:
        if isinstance(value, str) and value.strip() in ("", "-"):
            return
        if name == "armor" and isinstance(value, str) and re.search("[A-Za-z]{3}", value):
            name = "gear"
        had = row.fields.setdefault(name, value)
        if had is value:
            return
        if name in SEVERAL and isinstance(had, list):
            row.fields[name] = [*had[:MAX_COLUMNS], value]
        elif key(str(had)) == key(str(value)):
            return
        elif name in SEVERAL:
            row.fields[name] = [had, value]
        else:
            problem = f"The {name} is given as both {quoted(had)} and {quoted(value)}."
            self.faults.append(Fault(place, problem))


def _unreadable(why: str) -> Refusal:
    return Refusal("unreadable_list", f"That is not a list that can be read: {why}.")


def read(given: str | Json) -> Sheet | Refusal:
    """From a file's text, or from its fields."""
    return read_text(given) if isinstance(given, str) else read_data(given)


def read_text(text: str) -> Sheet | Refusal:
    if len(text) > MAX_CHARACTERS:
        return _unreadable(f"it has more than {MAX_CHARACTERS:,} characters")
    if not (text := typed.cleaned(text)).strip():
        return _unreadable("it is empty")
    try:
        for separator in "" if _PLAINLY_TOML.search(text) else ",;\t|":
            if (sheet := _from_csv(text, separator)) is not None:
                return _bounded(sheet)
    except csv.Error as error:
        return _unreadable(str(error))
    try:
        data = typed.toml(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        if "=" not in text:
            return _unreadable("a CSV roster needs a header row with a column called `unit`")
        is_repeated = "overwrite" in str(error)
        hint = (
            ". Each unit needs its own [[units]]"
            if is_repeated
            else '. Text goes in quotes: "Tank"'
        )
        return _unreadable(f"it is not TOML ({str(error)[:200]}){hint}")
    headers = [n for n, line in enumerate(text.split("\n"), 1) if _UNIT_HEADER.match(line)]
    return read_data(data, headers)


def read_data(data: Json, lines: list[int] | None = None) -> Sheet | Refusal:
    if len(data) > MAX_COLUMNS:
        return _unreadable(f"it has more than {MAX_COLUMNS} fields")
    sheet = Sheet()
    for spelled, value in data.items():
        name = _TOP.get(spelled)
        if name is None:
            sheet.faults.append(Fault(WHOLE_LIST, _TOP.complaint(spelled)))
        elif name == "units":
            units = value if isinstance(value, list) else [value]
            if len(units) > MAX_LINES:
                return _unreadable(f"it has more than {MAX_LINES} lines of units")
            is_placed = lines and len(lines) == len(units)
            for number, unit in enumerate(units):
                place = f"line {lines[number]}" if lines and is_placed else f"unit {number + 1}"
                _add_unit(sheet, Row(place), unit if isinstance(unit, dict) else {"unit": unit})
        elif name != "notes":
            sheet.put(sheet.army, name, value, WHOLE_LIST)
    return _bounded(sheet)


def _add_unit(sheet: Sheet, row: Row, unit: Json) -> None:
    sheet.rows.append(row)
    for spelled, value in list(unit.items())[: 2 * len(UNIT_FIELDS)]:
        if (name := _FIELDS.get(spelled)) is None:
            is_misplaced = _TOP.get(spelled) is not None
            problem = f"{quoted(spelled)} belongs above the first [[units]]."
            sheet.faults.append(
                Fault(row.place, problem if is_misplaced else _FIELDS.complaint(spelled))
            )
        elif name != "notes":
            sheet.put(row, name, value, row.place)


def _bounded(sheet: Sheet) -> Sheet | Refusal:
    if len(sheet.rows) > MAX_LINES:
        return _unreadable(f"it has more than {MAX_LINES} lines of units")
    return sheet


def _rows(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        cells = [cell.strip() for cell in cells]
        if len(cells) - cells.count("") > MAX_COLUMNS:
            raise csv.Error(f"line {reader.line_num} has more than {MAX_COLUMNS} columns")
        if any(cells) and (cells[0] == "#" or not cells[0].startswith("#")):
            yield f"line {reader.line_num}", cells


def _is_header(cells: list[str]) -> bool:
    return any(_COLUMNS.get(cell) == "unit" and not set(cell) & set("[]=") for cell in set(cells))


def _from_csv(text: str, separator: str) -> Sheet | None:
    """None unless a row of it, split this way, has a column called `unit`."""
    rows = list(islice(_rows(text, separator), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise csv.Error(f"it has more than {MAX_ROWS:,} rows")
    headers = [n for n, (_, cells) in enumerate(rows) if _is_header(cells)]
    if not headers:
        return None
    # A title may be the one word "Units"; the header is the row that names the most columns.
    start = max(headers, key=lambda n: sum(_COLUMNS.get(cell) is not None for cell in rows[n][1]))
    sheet, (where, header) = Sheet(), rows[start]
    if len(header) == 1 and separator != "|" and any(set(";\t|") & set(r[0]) for _, r in rows):
        return None
    headings = iter(rows[:start])
    for place, cells in headings:
        labels = [_TOP.get(cell) for cell in cells]
        if sum(label in _ARMY for label in labels) > 1:
            # A small table of the army's own fields.
            place, cells = next(headings, (place, []))
            _read_row(sheet, Row(place), labels, cells)
        else:
            _read_heading(sheet, place, [cell for cell in cells if cell])
    columns = [_column(sheet, where, cell) for cell in header]
    for place, cells in rows[start + 1 :]:
        label = key(next(filter(None, cells)))
        if cells == header or re.match("(sub|grand)?total|sum$", label):
            continue
        if _TOP.get(cells[0].partition(":")[0]) in _ARMY and columns[0] not in ("army", "name"):
            _read_heading(sheet, place, [cell for cell in cells if cell])
            continue
        _read_row(sheet, Row(place), columns, cells)
        for name, title, cell in zip(columns, header, cells, strict=False):
            if name is None and cell:
                sheet.ignored.setdefault(title, []).append(cell)
    return sheet


def _read_heading(sheet: Sheet, place: str, cells: list[str]) -> None:
    """Above the header: `Size,Gang` or `Size: Gang`. Anything else is a title."""
    label, _, rest = cells[0].partition(":")
    name, values = _TOP.get(label), [value for value in (rest, *cells[1:]) if value.strip()]
    if name in _ARMY:
        for value in values:
            sheet.put(sheet.army, name, value, place)
    elif name is None and values and _TOP.nearest(label, 0.8):
        sheet.faults.append(Fault(place, _TOP.complaint(label)))


def _column(sheet: Sheet, place: str, cell: str) -> str | None:
    if not cell:
        return None
    name, unnumbered = _COLUMNS.get(cell), _COLUMNS.get(cell.rstrip("0123456789"))
    if name is None and unnumbered in SEVERAL:
        return unnumbered
    if name is None and _COLUMNS.nearest(cell, 0.75):
        sheet.faults.append(Fault(place, _COLUMNS.complaint(cell)))
        return "notes"
    return name


def _read_row(sheet: Sheet, row: Row, columns: list[str | None], cells: list[str]) -> None:
    if any(cells[len(columns) :]):
        problem = (
            "It has more cells than the header. Put quotes round a cell with a separator in it."
        )
        sheet.faults.append(Fault(row.place, problem))
    for name, cell in zip(columns, cells, strict=False):
        if name in _ARMY or name in UNIT_FIELDS:
            sheet.put(sheet.army if name in _ARMY else row, name, cell, row.place)
    if row.fields:
        sheet.rows.append(row)
