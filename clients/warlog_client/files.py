"""Files that people type."""

from pathlib import Path

from warlog_client.errors import Refused

MAX_BYTES = 200_000


def read_text(path: Path) -> str:
    from bs4 import UnicodeDammit  # slow to import, and seldom needed

    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(getattr(error, "strerror", error)).lower()
        raise Refused("unreadable", f"Cannot read {path}: {cause}.") from error
    if len(data) > MAX_BYTES:
        raise Refused("too_large", f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise Refused("unreadable", f"{path} is not text. Save a spreadsheet as CSV.")
    return text
