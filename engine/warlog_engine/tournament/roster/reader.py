"""A roster of players, as people type it and spreadsheets save it."""

import io
import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from warlog_engine.hosting.commands import Club
from warlog_engine.text import garbling, spreadsheets
from warlog_engine.text.names import INVISIBLE, name_fault, same
from warlog_engine.text.strings import MAX_NAME, quoted
from warlog_engine.tournament.roster import columns, header, non_players
from warlog_engine.tournament.roster.header import Header
from warlog_engine.tournament.roster.layout import NO_LAYOUT, Ambiguous, Layout, Question
from warlog_engine.tournament.roster.rows import (
    BULLET,
    COMMENT,
    SEPARATORS,
    WHOLE_LINES,
    Row,
    bad,
    read_rows,
)
from warlog_engine.tournament.settings import MAX_ENTRANTS
from warlog_engine.vocabulary import Data, Json, Refusal, Refused, TypedName, parse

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
_TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|count|sum)( of)?( players| entrants)? ?:? ?\d*( players| entrants)?"
    r"|\d+ (players|entrants)|\(\d+ rows?\)"
)
_NUMBER = re.compile(r"(?i)[#']?([-+]?(\d{1,7}(\.\d*)?|\.\d+)(e[-+]?\d\d?)?)(st|nd|rd|th)?")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_NO_ROW = Row(0, [""], "", False)
_TITLE_OR_PLAYER = "This may be a title or a player"


class Person(Data, frozen=True):
    name: TypedName
    club: Club = ""
    seed: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    mu: Annotated[float, Meta(ge=-1000, le=1000)] | None = None
    sigma: Annotated[float, Meta(ge=0.01, le=1000)] | None = None
    """With `mu`, a rating brought from earlier tournaments."""


class Read(Struct):
    people: list[Person]
    ignored: list[str]
    """The columns that mean nothing here."""
    skipped: list[int] = field(default_factory=list)
    """The lines taken for titles, comments and totals."""


class Preview(Struct):
    """As much as could be made out, for an organiser who may have to settle the rest."""

    read: Read | None = None
    problem: str = ""
    """Why it is not read."""
    question: Question | None = None
    """What a `Layout` must say to get past the problem, if one could."""
    line: int = 0
    """The one in question."""
    columns: list[str] = field(default_factory=list)
    """The cells of the heading, or of the first row."""
    layout: Layout = Layout()
    """The one given, with whatever else was made out."""
    passed_over: list[str] = field(default_factory=list)
    """The names of those who would not be entered, since someone of that name is."""


def read(text: str, layout: Layout = NO_LAYOUT) -> Read | Refusal:
    seen = preview(text, layout)
    return seen.read or Refusal("bad_roster", seen.problem)


def preview(text: str, layout: Layout = NO_LAYOUT) -> Preview:
    seen = Preview(layout=layout)
    try:
        seen.read = _read(_lines(text, layout), seen)
    except Refused as error:
        seen.problem = error.message
        if isinstance(error, Ambiguous):
            seen.question, seen.line = error.question, error.line
    return seen


def _lines(text: str, layout: Layout) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise bad(f"It has more than {MAX_CHARACTERS:,} characters")
    lines = io.StringIO(INVISIBLE.sub("", text), newline=None).readlines()
    lines = lines[: layout.stop_at and layout.stop_at - 1]
    while lines and not lines[-1].strip(_PADDING):
        lines.pop()
    if len(lines) > _MOST_LINES:
        raise bad(f"It has more than {_MOST_LINES:,} lines")
    # A ruled line is passed over, and the rest keep their numbers.
    skipped = set(layout.skip_lines)
    return ["---\n" if number in skipped else line for number, line in enumerate(lines, 1)]


def _read(lines: list[str], seen: Preview) -> Read:
    layout = seen.layout
    top = None if layout.heading is False else header.find(lines)
    if top is not None and top.may_be_a_player:
        if layout.heading is None and len(top.row.cells) == 1:
            raise Ambiguous("heading", _TITLE_OR_PLAYER, top.above[0].line)
        top = None
    if top is None:
        table = header.first_row(lines)
        top, rows = _unknown_table(lines, table, seen) if table else _bare_names(lines, seen)
    else:
        seen.columns, seen.layout = _labels(top.row), replace(layout, heading=True)
        rows = _rows_below(lines, top, layout)
    found = _people(top, rows, seen)
    if not found.people:
        raise bad("It names nobody")
    return found


def _labels(row: Row) -> list[str]:
    return [cell[:MAX_NAME] for cell in row.cells[: header.WIDEST]]


def _rows_below(lines: list[str], top: Header, layout: Layout) -> list[Row]:
    if len(top.row.cells) > 1:
        return list(read_rows(lines, top.separator, top.row.line))[1:]
    why = "It has more cells than its header, which names one column"
    return list(_single_cells(lines, top.row.line + 1, r"[;|\t]|,\S", why, layout))


def _single_cells(
    lines: list[str], start: int, parting: str, why: str, layout: Layout
) -> Iterator[Row]:
    """Each line as one cell, without its bullet or the empty cells that pad it."""
    trimmed = [line.strip(_PADDING) + "\n" for line in lines]
    for row in read_rows(trimmed, WHOLE_LINES, start):
        cell = BULLET.sub("", " ".join(row.cells))
        is_whole = re.fullmatch(r'"([^"]|"")*"\n', row.typed) or row.line in layout.keep_lines
        if not is_whole and not COMMENT.match(row.typed) and re.search(parting, cell):
            raise Ambiguous("line", why, row.line)
        yield replace(row, cells=[cell])


def _unknown_table(lines: list[str], top: Header, seen: Preview) -> tuple[Header, list[Row]]:
    layout, seen.columns = seen.layout, _labels(top.row)
    if layout.heading is None and (layout.names_a_heading or top.is_plainly_one):
        seen.layout = layout = replace(layout, heading=True)
    if not layout.name_columns:
        raise Ambiguous(
            "columns", "It has several columns, and none is plainly the name", top.row.line
        )
    if layout.heading is None:
        raise Ambiguous("heading", "This may be a heading or a player", top.row.line)
    if layout.heading:
        return top, _rows_below(lines, top, layout)
    rows = list(read_rows(lines, top.separator))
    return Header(Row(0, [""] * len(top.row.cells), "", False), top.separator, []), rows


def _bare_names(lines: list[str], seen: Preview) -> tuple[Header, list[Row]]:
    layout, why = seen.layout, "This may be one name or several columns"
    rows = list(_single_cells(lines, 1, f"[{SEPARATORS}]", why, layout))
    first, *below = [row for row in rows if not COMMENT.match(row.typed)][:20] or [_NO_ROW]
    seen.columns = _labels(first)
    if below and all(_has_address(row.cells[0]) for row in below):
        raise bad("It has e-mail addresses and no names. Everyone can see a name, so add those")
    if layout.heading is not False and len(header.known(re.split(r"\W+", first.cells[0]))) > 1:
        raise bad("Its columns are all in one cell; part them with commas or tabs", first.line)
    has_heading = layout.heading or (layout.heading is None and layout.names_a_heading)
    is_settled = has_heading or layout.heading is False or first.line in layout.keep_lines
    if not is_settled and first.line and non_players.may_be_a_title(first, below, lines):
        raise Ambiguous("heading", _TITLE_OR_PLAYER, first.line)
    seen.layout = replace(layout, heading=has_heading, name_columns=layout.name_columns or (1,))
    if not has_heading:
        return Header(_NO_ROW, "", []), rows
    if below and header.column(below[0].cells[0]) and below[0].line not in layout.keep_lines:
        raise Ambiguous("line", _TITLE_OR_PLAYER, below[0].line)
    above = [row for row in rows if row.line < first.line]
    return Header(first, "", above), rows[len(above) + 1 :]


def _people(top: Header, rows: list[Row], seen: Preview) -> Read:
    labels, kept = top.row.cells, seen.layout.keep_lines
    places = columns.find(top.row, rows, seen.layout)
    naming = [
        at + 1 for part in ("first", "name", "last", "nickname") for at in places.get(part, ())
    ]
    club = next((at + 1 for at in places.get("club", ())), 0)
    seen.layout = replace(seen.layout, name_columns=tuple(naming), club_column=club)
    used = {at for part in places.values() for at in part}
    ignored = [_tidy(cell) for at, cell in enumerate(_labels(top.row)) if cell and at not in used]
    found = Read([], ignored, [row.line for row in top.above])
    players, lines = list[tuple[str, Row]](), dict[str, int]()
    for row in rows:
        fields = {part: " ".join(map(row.cell, at)).strip() for part, at in places.items()}
        if row.line not in kept and (
            row.cells == labels or COMMENT.match(row.typed) or _is_total(row, fields, len(players))
        ):
            found.skipped.append(row.line)
            continue
        if any(row.cells[len(labels) :]):
            raise bad("It has more cells than the header; put quotes round a comma", row.line)
        name = _name(fields, row.line)
        if not name and not any(fields.values()) and all(map(_is_filler, row.filled)):
            continue
        if row.line not in kept or not name:
            non_players.check_is_player(name, row, players)
        found.people.append(_person(name, fields, row.line))
        if row.line not in kept:
            non_players.check_letters(name, found.people[-1].club, row.line)
        players.append((name, row))
        if (earlier := lines.setdefault(same(name), row.line)) != row.line:
            raise bad(f"{quoted(name)} is also on line {earlier}; tell the two apart", row.line)
        if len(players) > MAX_ENTRANTS:
            raise bad(f"It has more than {MAX_ENTRANTS} players")
    if top.separator == "," and len(labels) > 1 and ", " not in top.row.typed:
        non_players.check_commas(players, kept)
    return found


def _has_address(cell: str) -> bool:
    return bool(_ADDRESS.search(cell[:_LONGEST_CELL]))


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
        raise Ambiguous("line", f"{quoted(label)} may be a player or a total", row.line)
    return str(players) in rest


def _tidy(cell: str) -> str:
    """Normalising can take quadratic time, and a long cell is refused anyway."""
    cell = " ".join(spreadsheets.from_text(cell).split())
    return unicodedata.normalize("NFC", cell) if len(cell) <= _LONGEST_CELL else cell


def _name(fields: dict[str, str], line: int) -> str:
    if any("\n" in fields.get(part, "") for part in header.NAMING):
        raise bad("A name runs over two lines; check its quotes", line)
    name, first, last, nickname = (_tidy(fields.get(part, "")) for part in header.NAMING)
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
        if _has_address(text):
            raise bad(f"An e-mail address would be shown to all, as the {part}", line)
        if garbling.garbled(text[:_LONGEST_CELL]):
            why = f"The {part} {quoted(text)} is garbled. Go back to the file that has it right"
            raise bad(f"{why}. {garbling.ADVICE}", line)
        if text and (fault := name_fault(part, text, MAX_NAME)):
            raise bad(fault.rstrip("."), line)
    for part in ("seed", "mu", "sigma"):
        if part in given:
            person[part] = _number(part, given[part], line)
    if isinstance(parsed := parse(person, Person, f"line {line} of the roster"), Refusal):
        raise Refused("bad_roster", parsed.message)
    return parsed
