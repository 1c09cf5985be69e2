"""Files that people type."""

from pathlib import Path

from charset_normalizer import from_bytes

from warlog_client.errors import Refused

MAX_BYTES = 200_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(getattr(error, "strerror", error)).lower()
        raise Refused("unreadable", f"Cannot read {path}: {cause}.") from error
    if len(data) > MAX_BYTES:
        raise Refused("too_large", f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    if (text := from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()) is None:
        raise Refused("unreadable", f"{path} is not text. Save a spreadsheet as CSV.")
    return str(text)
