"""Lines of a roster that may not be players."""

import re

from warlog_engine.text import garbling
from warlog_engine.text.strings import MAX_NAME, quoted
from warlog_engine.tournament.roster import header
from warlog_engine.tournament.roster.layout import Ambiguous
from warlog_engine.tournament.roster.rows import BULLET, Row

_TITLE = re.compile(
    r"(?i)\b(players|entrants|participants|attendees|attendance|roster|list|sign.?ups?|tournament"
    r"|tourney|open|cup|league|ladder|championships?|invitational|qualifier|trophy|gt|swiss"
    r"|knockout|event|night|(mon|tues|wednes|thurs|fri|satur|sun)day|penance|20\d\d)\b"
    r"|damn!|\d[/.-]\d|:$"
)
_SECTION = re.compile(
    r"(?i)\W*((wait(ing)?|reserves?|stand.?by)(.?list(ed)?)?|substitutes|maybes?|cancell?ed"
    r"|withdrawn|dropped( out)?|not (coming|paid|confirmed)|unconfirmed)\W*(\(.*\))?"
)
_UNDERLINE = re.compile(r"\s*[-=]{3,}\s*")
_MUCH_LONGER = 4


def _marks(text: str) -> set[str]:
    """What sets a heading apart from names, in any language."""
    words = text.split() or [""]
    marks = {
        "small letters": words[-1].islower(),
        "capitals": text.isupper() and len(text) > 3,
        "a column's name": bool(header.known(words)),
    }
    return {mark for mark, has_it in marks.items() if has_it}


def _is_unlike(text: str, names: list[str]) -> bool:
    if not names:
        return False
    is_one_among_full_names = 4 * sum(" " in name for name in names) >= 3 * len(names)
    is_long = len(names) > 1 and len(text) >= max(map(len, names)) + _MUCH_LONGER
    if " " not in text and (is_one_among_full_names or is_long):
        return True
    return bool(_marks(text).difference(*map(_marks, names)))


def may_be_a_title(row: Row, below: list[Row], lines: list[str]) -> bool:
    """By its words, or by being written or laid out unlike the names below it."""
    if _TITLE.search(row.cells[0]) or _UNDERLINE.fullmatch("".join(lines[row.line :][:1])):
        return True
    heads_a_list = not BULLET.match(row.typed) and all(BULLET.match(one.typed) for one in below)
    is_set_apart = [one.is_after_gap for one in below[:2]] == [True, False]
    is_unlike = _is_unlike(row.cells[0], [one.cells[0] for one in below])
    return bool(below) and (heads_a_list or is_set_apart or is_unlike)


def check_is_player(name: str, row: Row, above: list[tuple[str, Row]]) -> None:
    """`above` are the players so far."""
    if not name:
        raise Ambiguous("line", "It has no name", row.line)
    if len(row.filled) > 1 or len(name) > MAX_NAME:
        return
    is_note = bool(name.endswith(":") or _SECTION.fullmatch(name))
    if row.is_after_gap and above and not is_note:
        names = [name for name, _ in above[-20:]]
        is_note = len(above[-1][1].filled) > 1 or _is_unlike(name, names)
        is_note = is_note or bool(_TITLE.search(name))
    if is_note:
        raise Ambiguous("line", f"{quoted(name)} may be a note or a player", row.line)


def check_letters(name: str, club: str, line: int) -> None:
    """A spreadsheet saves Paweł as `Pawe?` in an encoding with no such letter."""
    for text in (name, club * (club != "?")):
        if "?" in text:
            why = f"{quoted(text)} may have lost letters. If so, go back to the file that has them"
            raise Ambiguous("line", f"{why}. {garbling.ADVICE}", line)


def check_commas(players: list[tuple[str, Row]], kept: tuple[int, ...]) -> None:
    """Where few commas have a space after them, `Smith, John` is hardly Smith of the club John."""
    spaced = [(name, row) for name, row in players if ", " in row.typed and row.line not in kept]
    for name, row in spaced if 2 * len(spaced) < len(players) else ():
        if " " not in name and re.search(rf"(^|,){re.escape(name)}, \w(?![^,]* ,)", row.typed):
            why = "may be a whole name or half of one. If it is half, put quotes round the whole"
            raise Ambiguous("line", f"{quoted(name)} {why}", row.line)
