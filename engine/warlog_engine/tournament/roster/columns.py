"""Which of a roster's columns hold the name, the club and the rest."""

import re

from warlog_engine.text.strings import folded, quoted
from warlog_engine.tournament.roster import header
from warlog_engine.tournament.roster.header import NAMING, WIDEST
from warlog_engine.tournament.roster.layout import Ambiguous, Column, Layout
from warlog_engine.tournament.roster.rows import Row, bad

Columns = dict[str, tuple[int, ...]]
"""Where each thing is, from 0. A name may be spread over several."""

_WORDS = re.compile(r"[^\d@_]*[^\W\d_]\.?")
_ANSWERS = ("yes", "no", "true", "false", "y", "n", "x")


def find(top: Row, rows: list[Row], layout: Layout) -> Columns:
    """A team stands in for a club, and a nickname for a name."""
    picked: Columns = {}
    if layout.name_columns:
        picked["name"] = tuple(_place(top, rows, one) for one in layout.name_columns)
    if layout.club_column is not None:
        picked["club"] = (_place(top, rows, layout.club_column),) if layout.club_column else ()
    named = {
        at: name for at, cell in enumerate(top.cells[:WIDEST]) if (name := header.column(cell))
    }
    filled = {at for row in rows for at in named if row.cell(at)}
    # A form that was filled in anonymously has an empty "Name" beside its own question.
    used = {"naming" if named[at] in NAMING else named[at] for at in filled}
    named = {
        at: name
        for at, name in named.items()
        if (at in filled or ("naming" if name in NAMING else name) not in used)
        and not any(at in places for places in picked.values())
    }
    spare = {*NAMING} if "name" in picked else set()
    spare |= {"club", "team"} if "club" in picked else set()
    spare |= {"team"} if "club" in named.values() else set()
    spare |= {"nickname"} if set(named.values()) & set(NAMING[:3]) else set()
    found: dict[str, int] = {}
    for at, name in named.items():
        if name not in spare and found.setdefault(name, at) != at:
            both = f"{quoted(top.cells[found[name]])} and {quoted(top.cells[at])}"
            why = f"Either of the columns {both} could be the {name}"
            if name in (*NAMING, "club", "team"):
                raise Ambiguous("columns", why, top.line)
            raise bad(f"{why}; rename one", top.line)
    if "name" not in picked:
        _check_is_whole(top, rows, found)
    return {"club" if name == "team" else name: (at,) for name, at in found.items()} | picked


def _place(top: Row, rows: list[Row], column: Column) -> int:
    width = max(len(row.cells) for row in (top, *rows))
    if isinstance(column, int):
        places = [column - 1] * (0 < column <= width)
    else:
        wanted = folded(column[:WIDEST]).split()
        places = [
            at for at, cell in enumerate(top.cells) if folded(cell[:WIDEST]).split() == wanted
        ]
    if len(places) != 1:
        how_many = "more than one" if places else "no"
        raise bad(f"It has {how_many} column {quoted(column)}; give a number from 1 to {width}")
    return places[0]


def _check_is_whole(top: Row, rows: list[Row], found: dict[str, int]) -> None:
    """The other half of a name may be under a heading that means nothing here."""
    naming = {name: at for name, at in found.items() if name in NAMING}
    if len(naming) != 1:
        return
    ((name, at),) = naming.items()
    rows = [row for row in rows if row.cell(at)]
    others = range(min(len(top.cells), WIDEST))
    if name not in ("first", "last"):
        is_one_word = 2 * sum(" " in row.cell(at) for row in rows) < len(rows)
        may_be_half = is_one_word and top.cells[at].lower() in header.WHOLE_OR_HALF
        others = others[max(0, at - 1) : at + 2] if may_be_half else range(0)
    for other in others:
        cells = [row.cell(other)[:WIDEST] for row in rows[:20]]
        words = [one for one in cells if _WORDS.fullmatch(one) and one.lower() not in _ANSWERS]
        if 2 * len(words) > len(cells) and not header.column(top.cells[other]):
            half, rest = quoted(top.cells[at]), quoted(top.cells[other])
            why = f"The column {half} may be half of the name, and {rest} the rest"
            raise Ambiguous("columns", why, top.line)
