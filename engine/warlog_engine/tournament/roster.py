"""A roster of players, as people type it and spreadsheets save it."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from msgspec import Struct, field
from msgspec.structs import replace

from warlog_engine import spreadsheets
from warlog_engine.hosting import No
from warlog_engine.names import INVISIBLE, same
from warlog_engine.text import MAX_NAME, quoted, text_fault
from warlog_engine.tournament import header, sheet
from warlog_engine.tournament.commands import Person
from warlog_engine.tournament.header import Header
from warlog_engine.tournament.settings import MAX_ENTRANTS
from warlog_engine.tournament.sheet import Row, bad
from warlog_engine.vocabulary import Json, Refusal, parse

MAX_CHARACTERS = 200_000

_MOST_LINES = 5000
_LONGEST_CELL = 200
_NOTHING = (
    "",
    "-",
    "--",
    "\u2013",
    "\u2014",
    "n/a",
    "na",
    "none",
    "null",
    "nan",
    "#n/a",
    "no club",
)
_PADDING = ",;\t| \n"
_BULLET = re.compile(r"^(\d{1,3}[.)]|[-*\u2022])\s+")
_COMMENT = re.compile(r"#+ +[^\d\s,;|]")
_TITLE = re.compile(
    r"(?i)\b(players|entrants|participants|attendees|attendance|roster|list|sign.?ups?|tournament"
    r"|tourney|open|cup|league|ladder|championships?|invitational|qualifier|trophy|gt|swiss"
    r"|knockout|event|night|(mon|tues|wednes|thurs|fri|satur|sun)day|penance|20\d\d)\b"
    r"|damn!|\d[/.-]\d|:$"
)
_UNDERLINE = re.compile(r"\s*[-=]{3,}\s*")
_TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|count|sum)( of)?( players| entrants)? ?:? ?\d*( players| entrants)?"
    r"|\d+ (players|entrants)|\(\d+ rows?\)"
)
_NUMBER = re.compile(r"(?i)[#']?([-+]?(\d{1,7}(\.\d*)?|\.\d+)(e[-+]?\d\d?)?)(st|nd|rd|th)?")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_PUT_NAME_ABOVE = "This may be a title or a player. Put `name` above the first player"


class Read(Struct):
    people: list[Person]
    ignored: list[str]
    """The columns that mean nothing here."""
    skipped: list[int] = field(default_factory=list)
    """The lines taken for titles, comments and totals."""


def read(text: str) -> Read | Refusal:
    try:
        return _read(text)
    except No as no:
        return no.refusal


def _read(text: str) -> Read:
    if len(text) > MAX_CHARACTERS:
        raise bad(f"It has more than {MAX_CHARACTERS:,} characters")
    lines = io.StringIO(INVISIBLE.sub("", text), newline=None).readlines()
    while lines and not lines[-1].strip(_PADDING):
        lines.pop()
    if len(lines) > _MOST_LINES:
        raise bad(f"It has more than {_MOST_LINES:,} lines")
    top = header.find(lines)
    if top is None:
        found = _bare_names(lines)
    elif top.may_be_a_player:
        raise bad(_PUT_NAME_ABOVE, top.above[0].line)
    elif len(top.row.cells) == 1:
        found = _one_column(lines, top)
    else:
        found = _table(top, islice(sheet.rows(lines, top.separator, top.row.line), 1, None))
    if not found.people:
        raise bad("It names nobody")
    return found


def _single_cells(lines: list[str], start: int, parting: str, why: str) -> Iterator[Row]:
    """Each line as one cell, without its bullet or the empty cells that pad it."""
    for row in sheet.rows(
        [line.strip(_PADDING) + "\n" for line in lines], sheet.WHOLE_LINES, start
    ):
        cell = _BULLET.sub("", " ".join(row.cells))
        is_quoted = re.fullmatch(r'"([^"]|"")*"\n', row.typed)
        if not is_quoted and not _COMMENT.match(row.typed) and re.search(parting, cell):
            raise bad(why, row.line)
        yield replace(row, cells=[cell])


def _one_column(lines: list[str], top: Header) -> Read:
    why = "It has more cells than its header, which names one column"
    return _table(top, _single_cells(lines, top.row.line + 1, r"[;|\t]|,\S", why))


def _bare_names(lines: list[str]) -> Read:
    why = (
        "This may be one name or several columns. "
        "Put a header above the first player, and call one column `name`"
    )
    rows = _single_cells(lines, 1, f"[{sheet.SEPARATORS}]", why)
    first = list(islice((row for row in rows if not _COMMENT.match(row.typed)), 3))
    if first and len(header.known(re.split(r"\W+", first[0].cells[0]))) > 1:
        raise bad("Its columns are all in one cell; part them with commas or tabs", first[0].line)
    if first and _may_be_a_title(first[0], first[1:], lines):
        raise bad(_PUT_NAME_ABOVE, first[0].line)
    return _table(Header(Row(0, ["name"], "", False), "", []), chain(first, rows))


def _may_be_a_title(row: Row, below: list[Row], lines: list[str]) -> bool:
    """By its words, or by being laid out unlike the names below it."""
    if _TITLE.search(row.cells[0]) or _UNDERLINE.fullmatch("".join(lines[row.line :][:1])):
        return True
    heads_a_list = not _BULLET.match(row.typed) and all(_BULLET.match(one.typed) for one in below)
    is_set_apart = [one.is_after_gap for one in below] == [True, False]
    return bool(below) and (heads_a_list or is_set_apart)


def _table(top: Header, rows: Iterable[Row]) -> Read:
    labels, columns = top.row.cells, header.columns(top.row)
    ignored = [_tidy(cell) for at, cell in enumerate(labels) if cell and at not in columns.values()]
    found, entered = Read([], ignored, [row.line for row in top.above]), dict[str, Row]()
    for row in rows:
        fields = {name: row.cells[at] for name, at in columns.items() if at < len(row.cells)}
        if row.cells == labels or _COMMENT.match(row.typed) or _is_total(row, fields, len(entered)):
            found.skipped.append(row.line)
            continue
        if any(row.cells[len(labels) :]):
            raise bad("It has more cells than the header; put quotes round a comma", row.line)
        name = _name(fields, row.line)
        if not name and not any(fields.values()) and all(map(_is_filler, row.filled)):
            continue
        _check_is_player(name, row, next(reversed(entered.values()), None))
        found.people.append(_person(name, fields, row.line))
        if (earlier := entered.setdefault(same(name), row)) is not row:
            raise bad(
                f"{quoted(name)} is also on line {earlier.line}; tell the two apart", row.line
            )
        if len(entered) > MAX_ENTRANTS:
            raise bad(f"It has more than {MAX_ENTRANTS} players")
    if top.separator == "," and len(labels) > 1 and ", " not in top.row.typed:
        _check_commas(found.people, list(entered.values()))
    return found


def _is_filler(cell: str) -> bool:
    """What a sheet has in the rows that are yet to be filled in."""
    return cell.lower() in (*_NOTHING, "false", "no") or cell.rstrip(".").isdigit()


def _is_total(row: Row, fields: dict[str, str], players: int) -> bool:
    """Count and Sum are names too, so only a figure makes those a total."""
    label, *rest = row.filled or [""]
    if not players or not _TOTAL.fullmatch(label):
        return False
    if any(cell.isalpha() and not _is_filler(cell) for cell in " ".join(rest).split()):
        return False
    if label.lower() not in ("count", "sum") or label not in fields.values():
        return True
    if str(players) in rest and str(players) == fields.get("seed"):
        raise bad(f"{quoted(label)} may be a player or a total; remove it if a total", row.line)
    return str(players) in rest


def _check_is_player(name: str, row: Row, before: Row | None) -> None:
    if not name:
        raise bad("It has no name", row.line)
    is_alone = before is not None and len(row.filled) == 1 < len(before.filled)
    if (name.endswith(":") and len(row.filled) == 1) or (is_alone and row.is_after_gap):
        why = "may be a note or a player. Remove it, or any empty line above it"
        raise bad(f"{quoted(name)} {why}", row.line)


def _check_commas(people: list[Person], rows: list[Row]) -> None:
    """Where few commas have a space after them, `Smith, John` is hardly Smith of the club John."""
    spaced = [(one, row) for one, row in zip(people, rows, strict=True) if ", " in row.typed]
    for person, row in spaced if 2 * len(spaced) < len(rows) else ():
        if " " not in person.name and re.search(rf"(^|,){re.escape(person.name)}, \w", row.typed):
            why = "may be a whole name or half of one. Put quotes round the name"
            raise bad(f"{quoted(person.name)} {why}", row.line)


def _tidy(cell: str) -> str:
    """Normalising can take quadratic time, and a long cell is refused anyway."""
    cell = " ".join(spreadsheets.from_text(cell).split())
    return unicodedata.normalize("NFC", cell) if len(cell) <= _LONGEST_CELL else cell


def _name(fields: dict[str, str], line: int) -> str:
    if any("\n" in fields.get(part, "") for part in header.NAMING):
        raise bad("A name runs over two lines; check its quotes", line)
    name, first, last, nickname = (_tidy(fields.get(part, "")) for part in header.NAMING)
    if len(nickname) <= MAX_NAME and _ADDRESS.search(nickname):
        raise bad("An e-mail address would be shown to all; call a column `name`", line)
    if not name:
        return f"{first} {last}".strip() or nickname
    # Beside a first name or a last, "name" is the other half, unless it is the whole.
    half = first or last
    if not half or (first and last) or (name != half and f" {half} " in f" {name} "):
        return name
    return f"{first or name} {last or name}"


def _number(part: str, cell: str, line: int) -> float | None:
    text = unicodedata.normalize("NFKC", cell[:_LONGEST_CELL]).replace("−", "-").replace(",", ".")
    if (found := _NUMBER.fullmatch(text)) is None:
        raise bad(f"The {part} {quoted(cell)} is not a number", line)
    value = float(found[1])
    if part != "seed":
        return value
    # 1.000 may be one or a thousand.
    if not value.is_integer() or re.search(r"\.\d{3}$", text):
        raise bad(f"The seed {quoted(cell)} is not plainly a whole number", line)
    return int(value) or None


def _person(name: str, fields: dict[str, str], line: int) -> Person:
    given = {part: _tidy(cell) for part, cell in fields.items() if cell.lower() not in _NOTHING}
    person: Json = {"name": name, "club": given.get("club", "")}
    for part, text in person.items():
        if text and (fault := text_fault(part, text, MAX_NAME)):
            raise bad(fault.rstrip("."), line)
    for part in ("seed", "mu", "sigma"):
        if part in given:
            person[part] = _number(part, given[part], line)
    if isinstance(parsed := parse(person, Person, f"line {line} of the roster"), Refusal):
        raise No("bad_roster", parsed.message)
    return parsed
