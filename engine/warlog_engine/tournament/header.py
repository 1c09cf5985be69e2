"""Finding a roster's header, and what its columns mean."""

import re
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from warlog_engine.hosting import No
from warlog_engine.names import Index
from warlog_engine.text import quoted
from warlog_engine.tournament import sheet
from warlog_engine.tournament.sheet import Row, bad

NAMING = ("name", "first", "last", "nickname")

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
_WIDEST = 200
_LONGEST = 80


class Header(Struct, frozen=True):
    row: Row
    separator: str
    above: list[Row]

    @property
    def may_be_a_player(self) -> bool:
        """A lone word such as "Player" or "Alias", straight under a row that is as full."""
        row = self.row
        if not self.above or row.is_after_gap or len(self.above[-1].filled) < len(row.filled):
            return False
        labels = [cell for cell in row.cells[:_WIDEST] if column(cell)]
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
    return {name for cell in cells[:_WIDEST] if (name := column(cell))}


def _likelihood(header: Header) -> tuple[int, ...]:
    """A title may be "Players" or "Players,16", and a player may be called "Alias"."""
    row = header.row
    return (
        len(known(row.cells)),
        len(row.filled) == 1 or not any(c.isdigit() or c.endswith(":") for c in row.filled),
        any(column(cell) in NAMING and "name" in cell.lower() for cell in row.cells[:_WIDEST]),
        len(row.filled),
        len(row.cells),
        -row.line,
    )


def find(lines: list[str]) -> Header | None:
    found = []
    for separator in sheet.SEPARATORS:
        above: list[Row] = []
        # With the wrong separator, sound quotes can seem to be left open.
        with suppress(No):
            for row in islice(sheet.rows(lines, separator), _FURTHEST):
                if known(row.cells) & set(NAMING):
                    found.append(Header(row, separator, above))
                above = [*above, row]
    return max(found, key=_likelihood, default=None)


def columns(row: Row) -> dict[str, int]:
    """Where each thing is. A team stands in for a club, and a nickname for a name."""
    named = [column(cell) for cell in row.cells[:_WIDEST]]
    spare = {"team"} if "club" in named else set()
    spare |= {"nickname"} if set(named) & set(NAMING[:3]) else set()
    found: dict[str, int] = {}
    for at, name in enumerate(named):
        if name is not None and name not in spare and found.setdefault(name, at) != at:
            both = f"{quoted(row.cells[found[name]])} and {quoted(row.cells[at])}"
            raise bad(f"Either of the columns {both} could be the {name}; rename one", row.line)
    return {"club" if name == "team" else name: at for name, at in found.items()}
