"""A roster of players, as people type it and spreadsheets save it."""

import csv
import io
import re
import unicodedata

from msgspec import Struct

from warlog_engine.names import Index, key
from warlog_engine.text import MAX_NAME, quoted, text_fault
from warlog_engine.tournament.commands import Person
from warlog_engine.tournament.desk import No
from warlog_engine.tournament.settings import MAX_ENTRANTS
from warlog_engine.vocabulary import Json, Refusal, parse

MAX_CHARACTERS = 200_000

_WHO = ("name", "player", "entrant", "participant", "competitor", "attendee")
_COLUMNS = Index(
    "column",
    {
        "name": (
            *_WHO,
            *(f"{who} name" for who in (*_WHO[1:], "full", "your", "display")),
            *("nom", "joueur", "nombre", "jugador", "nome", "spieler", "naam"),
        ),
        "first": ("first name", "first", "given name", "forename", "vorname", "prenom"),
        "last": ("last name", "last", "surname", "family name", "nachname", "apellido"),
        "nickname": ("nickname", "handle", "alias", "username", "gamertag"),
        "club": (
            *("club", "club name", "your club", "gaming club", "home club"),
            *("team", "team name", "club team", "verein", "equipo"),
        ),
        "seed": ("seed", "seeding", "seed no"),
        "mu": ("mu",),
        "sigma": ("sigma",),
    },
)
_NAMING = ("name", "first", "last", "nickname")
_SEPARATORS = ",;\t|"
_NOTHING = ("", "-", "\u2013", "\u2014", "n/a", "na", "none", "null", "#n/a")
_BULLET = re.compile(r"(\d{1,3}[.)]|[-*\u2022]) +")
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|count|sum)( (players|entrants))?( ?:? ?\d*)?")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060]")

Row = tuple[int, list[str]]
"""A line's number and its cells."""


class Read(Struct):
    people: list[Person]
    ignored: list[str]
    """The columns that mean nothing here."""


def read(text: str) -> Read | Refusal:
    try:
        return _read(text)
    except csv.Error as error:
        return _bad(f"It cannot be read as CSV ({error}); check its quotes").refusal
    except No as no:
        return no.refusal


def _bad(why: str, line: int = 0) -> No:
    return No("bad_roster", f"The roster{f', line {line}' * bool(line)}: {why}.")


def _read(text: str) -> Read:
    if len(text) > MAX_CHARACTERS:
        raise _bad(f"It has more than {MAX_CHARACTERS:,} characters")
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    text = io.StringIO(text, newline=None).read()
    tables = [_rows(text, separator) for separator in _SEPARATORS]
    # A title may be the one word "Players"; the header is the row that names the most columns.
    headers = [
        (_known(cells), sum(map(bool, cells)), -index, -which)
        for which, rows in enumerate(tables)
        for index, (_, cells) in enumerate(rows)
        if any(_column(cell) in _NAMING for cell in cells[:64])
    ]
    if not headers:
        found = Read(_bare_names(text), [])
    elif (best := max(headers))[1] == 1 and len(tables[-best[3]][-best[2]][1]) == 1:
        found = _one_column(text)
    else:
        found = _table(tables[-best[3]][-best[2] :])
    if not found.people:
        raise _bad("It names nobody")
    return found


def _column(cell: str) -> str | None:
    return _COLUMNS.get(cell.partition("(")[0]) if 0 < len(cell) <= MAX_NAME else None


def _known(cells: list[str]) -> int:
    return len({_column(cell) for cell in cells[:64]} - {None})


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    for cells in reader:
        cells = [" ".join(cell.split()) for cell in cells]
        is_aside = bool(cells) and re.match(r"# \S|```|sep=", cells[0]) and not any(cells[1:])
        if any(cell.strip("-=:") for cell in cells) and not is_aside:
            rows.append((reader.line_num, cells))
    return rows


def _lines(text: str) -> list[Row]:
    """Each line as one cell, without the empty cells that a spreadsheet pads it with."""
    rows = _rows(re.sub(r"(?m)(?<![,;\t ])[,;\t ]+$|^[,;\t ]+", "", text), "\x1f")
    return [(line, [_BULLET.sub("", c[0], 1) if _BULLET.match(c[0]) else c[0]]) for line, c in rows]


def _one_column(text: str) -> Read:
    rows = _lines(text)
    start = next((n for n, (_, cells) in enumerate(rows) if _column(cells[0]) in _NAMING), 0)
    for line, (name,) in rows[start + 1 :]:
        if re.search(r"[;|]|,\S", name) or "\t" in text:
            raise _bad("It has more cells than its header, which names one column", line)
    return _table(rows[start:])


def _bare_names(text: str) -> list[Person]:
    rows = _lines(text)
    for line, (name,) in rows:
        if set(name) & set(_SEPARATORS) or re.search(r"\S *\t+ *\S", text):
            raise _bad("With several columns it needs a header, one of them called `name`", line)
    lines = [line for line, _ in rows]
    is_set_apart = len(rows) > 2 and lines[1] > lines[0] + 1 and lines[2] == lines[1] + 1
    if is_set_apart or (rows and rows[0][1][0].endswith(":")):
        raise _bad("This may be a title or a player. Put `name` above the first player", lines[0])
    return _table([(0, ["name"]), *rows]).people


def _table(rows: list[Row]) -> Read:
    (top, header), people, lines = rows[0], [], dict[str, int]()
    columns = _columns(top, header)
    for line, cells in rows[1:]:
        if list(map(key, cells)) == list(map(key, header)):
            continue
        if any(cells[len(header) :]):
            raise _bad("It has more cells than the header; put quotes round a comma", line)
        if _TOTAL.fullmatch(next(filter(None, cells))):
            continue
        fields = {name: _text(cells[at]) for name, at in columns.items() if at < len(cells)}
        name = _name(fields)
        if not name and not any(fields.values()):
            continue
        if not name:
            raise _bad("It has no name", line)
        if (earlier := lines.setdefault(name.casefold(), line)) != line:
            raise _bad(f"{quoted(name)} is also on line {earlier}; tell the two apart", line)
        people.append(_person(name, fields, line))
        if len(people) > MAX_ENTRANTS:
            raise _bad(f"It has more than {MAX_ENTRANTS} players")
    return Read(
        people, [cell for at, cell in enumerate(header) if cell and at not in columns.values()]
    )


def _columns(line: int, header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, cell in enumerate(header):
        name = _column(cell)
        if name is not None and columns.setdefault(name, at) != at:
            both = f"{quoted(header[columns[name]])} and {quoted(cell)}"
            raise _bad(f"Either of the columns {both} could be the {name}; rename one", line)
    return columns


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return cell[1:] if re.match("'[=+@-]", cell) else cell


def _name(fields: dict[str, str]) -> str:
    name, first, last = (fields.get(part, "") for part in _NAMING[:3])
    # Beside a first name or a last, "name" is the other half, unless it is the whole.
    if name and not (first and last) and (first or last) not in name.split():
        first, last, name = first or name, last or name, ""
    if first == last or name:
        return name or first or fields.get("nickname", "")
    return f"{first} {last}".strip()


def _person(name: str, fields: dict[str, str], line: int) -> Person:
    given = {part: cell for part, cell in fields.items() if cell.casefold() not in _NOTHING}
    person: Json = {"name": name, "club": given.get("club", "")}
    for part, text in person.items():
        if text and (fault := text_fault(part, text, MAX_NAME)):
            raise _bad(fault.rstrip("."), line)
    if "seed" in given:
        seed = re.fullmatch(r"#?(\d{1,6})(?:[.,]0{0,2}|st|nd|rd|th)?", given["seed"])
        if seed is None:
            raise _bad(f"The seed {quoted(given['seed'])} is not a whole number", line)
        person["seed"] = int(seed[1]) or None
    for part in ("mu", "sigma"):
        if part in given:
            if not re.fullmatch(r"-?\d{1,3}([.,]\d+)?", given[part]):
                raise _bad(f"The {part} {quoted(given[part])} is not a number under 1,000", line)
            person[part] = float(given[part].replace(",", "."))
    if isinstance(parsed := parse(person, Person, f"line {line} of the roster"), Refusal):
        raise No("bad_roster", parsed.message)
    return parsed
