"""Writing cells that a spreadsheet will not take for formulas."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable


def _looks_like_formula(text: str) -> bool:
    sign = re.sub(r"^['\s]+", "", text)[:1]
    return unicodedata.normalize("NFKC", sign)[:1] in ("=", "+", "-", "@")


def as_text(text: str) -> str:
    return f"'{text}" if _looks_like_formula(text) else text


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _looks_like_formula(cell) else cell


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8, and all text quoted, whatever it splits on."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in (header, *rows))
    return text.getvalue().encode("utf-8-sig")
