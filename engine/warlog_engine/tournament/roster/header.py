"""Finding a roster's heading."""

import re
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from warlog_engine.text.names import Index
from warlog_engine.tournament.roster.rows import COMMENT, SEPARATORS, Row, read_rows
from warlog_engine.vocabulary import Refused

NAMING = ("name", "first", "last", "nickname")
WHOLE_OR_HALF = ("nom", "nombre", "nome", "naam", "имя", "όνομα", "名前", "이름")
"""Each of these heads a whole name, or one part of it."""
WIDEST = 200
"""Columns beyond this many are used only if they are picked."""

_WHO = ("player", "entrant", "participant", "competitor", "attendee")
_COLUMNS = Index(
    "column",
    {
        "name": (
            *("name", *_WHO, "first and last name", "name and surname"),
            *(f"{who} name" for who in (*_WHO, "players", "full", "real", "display")),
            *("nom", "joueur", "nombre", "jugador", "nome", "spieler", "naam"),
        ),
        "first": (
            "first name",
            "first",
            "name first",
            "given name",
            "forename",
            "vorname",
            "prenom",
        ),
        "last": (
            *("last name", "last", "name last", "surname", "family name"),
            *("nachname", "apellido", "cognome"),
        ),
        "nickname": ("nickname", "handle", "alias", "username", "gamertag"),
        "club": ("club", "club name", "gaming club", "home club", "club team", "verein"),
        "team": ("team", "team name", "equipo"),
        "seed": ("seed", "seeding", "seed no", "seed number"),
        "mu": ("mu",),
        "sigma": ("sigma",),
    },
)
_NOT_LATIN = {
    **dict.fromkeys(("имя", "фио", "игрок", "όνομα", "名前", "氏名", "姓名", "이름"), "name"),
    "фамилия": "last",
    "клуб": "club",
    "μ": "mu",
    "\u03c3": "sigma",
}
_QUESTION = re.compile(r"^(what(['\u2019]s| is) |(please )?enter )?your ")
_WHICH_CLUB = re.compile(r"(which|what) (gaming )?club\b")
_FURTHEST = 40
_LONGEST = 80


class Header(Struct, frozen=True):
    row: Row
    separator: str
    above: list[Row]

    @property
    def is_plainly_one(self) -> bool:
        """It heads some other column, and no player would be called that."""
        return bool(known(self.row.cells) - set(NAMING))

    @property
    def may_be_a_player(self) -> bool:
        """A lone word such as "Player" or "Alias", straight under a row that is as full."""
        row = self.row
        if not self.above or row.is_after_gap or len(self.above[-1].filled) < len(row.filled):
            return False
        labels = [cell for cell in row.cells[:WIDEST] if column(cell)]
        is_plain = column(labels[0]) == "name" and re.search(r"(?i)name|s\b", labels[0])
        return len(labels) == 1 and not is_plain


def column(cell: str) -> str | None:
    if not 0 < len(cell) <= _LONGEST or cell.count("(") != cell.count(")"):
        return None
    words = _QUESTION.sub("", " ".join(cell.lower().split()))
    if _WHICH_CLUB.match(words):
        return "club"
    return _NOT_LATIN.get(words) or _COLUMNS.get(words) or _COLUMNS.get(words.partition("(")[0])


def known(cells: list[str]) -> set[str]:
    return {name for cell in cells[:WIDEST] if (name := column(cell))}


def _likelihood(header: Header) -> tuple[int, ...]:
    """A title may be "Players" or "Players,16", and a player may be called "Alias"."""
    row = header.row
    return (
        len(known(row.cells)),
        len(row.filled) == 1 or not any(c.isdigit() or c.endswith(":") for c in row.filled),
        any(column(cell) in NAMING and "name" in cell.lower() for cell in row.cells[:WIDEST]),
        len(row.filled),
        len(row.cells),
        -row.line,
    )


def find(lines: list[str]) -> Header | None:
    found = []
    for separator in SEPARATORS:
        above: list[Row] = []
        # With the wrong separator, sound quotes can seem to be left open.
        with suppress(Refused):
            for row in islice(read_rows(lines, separator), _FURTHEST):
                if known(row.cells) & set(NAMING):
                    found.append(Header(row, separator, above))
                above = [*above, row]
    return max(found, key=_likelihood, default=None)


def first_row(lines: list[str]) -> Header | None:
    """Of a table with no heading that is known here, below any title. None if it is one column."""
    found = []
    for separator in SEPARATORS:
        with suppress(Refused):
            rows = list(islice(read_rows(lines, separator), _FURTHEST))
            widths = [len(row.filled) * (not COMMENT.match(row.typed)) for row in rows]
            split = [width for width in widths if width > 1]
            if 2 * len(split) >= len(rows) - 1 and len(split) >= min(2, len(rows)) > 0:
                at = next(n for n, width in enumerate(widths) if width > 1)
                found.append((len(split), Header(rows[at], separator, rows[:at])))
    return max(found, key=lambda one: one[0])[1] if found else None
