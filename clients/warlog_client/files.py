"""Files that people type."""

from pathlib import Path

from warlog_engine.files.decoding import MAX_BYTES, decode
from warlog_engine.vocabulary import Refused


def read_text(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(getattr(error, "strerror", error)).lower()
        raise Refused("unreadable", f"Cannot read {path}: {cause}.") from error
    return decode(data, str(path))
