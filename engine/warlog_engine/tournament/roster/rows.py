"""Text as a spreadsheet's rows."""

import csv
import re
from collections.abc import Iterator

from msgspec import Struct

from warlog_engine.vocabulary import Refused

SEPARATORS = ",;\t|\uff0c"
WHOLE_LINES = "\x1f"
"""As a separator, it makes each line one cell."""
BULLET = re.compile(r"^(\d{1,3}[.)]|[-*\u2022])\s+")
COMMENT = re.compile(r"#+ +[^\d\s,;|]")


class Row(Struct, frozen=True):
    line: int
    cells: list[str]
    typed: str
    is_after_gap: bool

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


def bad(why: str, line: int = 0) -> Refused:
    return Refused("bad_roster", f"The roster{f', line {line}' * bool(line)}: {why}.")


def read_rows(lines: list[str], separator: str, start: int = 1) -> Iterator[Row]:
    """From the line numbered `start`, without empty rows and ruled lines."""
    # A quote left open on the last line then spans two, like any other.
    lines = [*lines, "\n"]
    reader = csv.reader(lines[start - 1 :], delimiter=separator, skipinitialspace=True)
    line, is_after_gap = start, False
    try:
        for cells in reader:
            typed = lines[line - 1 : start - 1 + reader.line_num]
            if len(typed) > 1:
                list(csv.reader(typed, delimiter=separator, skipinitialspace=True, strict=True))
            elif '"' in typed[0]:
                cells = _with_inner_quotes(cells, typed[0].split(separator))
            cells = [cell.strip() for cell in cells]
            if any(cell.strip("-=:+| ") for cell in cells) and not re.match("```|sep=", typed[0]):
                yield Row(line, cells, "".join(typed), is_after_gap)
                is_after_gap = False
            elif not any(cells):
                is_after_gap = True
            line += len(typed)
    except csv.Error:
        raise bad("A quote is never closed, or a cell is far too long", line) from None


def _with_inner_quotes(cells: list[str], pieces: list[str]) -> list[str]:
    """In `"Ace" Rimmer`, the quotes are part of the name."""
    if len(cells) != len(pieces):
        return cells
    return [
        cell if piece.rstrip().endswith('"') else piece
        for cell, piece in zip(cells, pieces, strict=True)
    ]
