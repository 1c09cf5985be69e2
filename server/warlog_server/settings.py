"""What an operator can set."""

from pathlib import Path

from msgspec import Struct

from warlog_replay.logfile import MAX_FILE_BYTES

MAX_RECORDS = 200_000
MAX_LOG_BYTES = MAX_FILE_BYTES * 3 // 4
"""With MAX_RECORDS, this keeps every log within what a reader accepts."""


class Settings(Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: int = 8765
    data: Path = Path("warlog-data")
    origins: tuple[str, ...] = ()
    """Web origins allowed besides the server's own."""
    max_message_bytes: int = 256 << 10
    max_backlog_bytes: int = 1 << 20
    """Unsent bytes after which a reader is closed and told to resume."""
    stall_seconds: float = 30
    """How long a reader may hold up a catch-up or a download."""
    max_follows: int = 256
    max_records: int = 100_000
    hello_seconds: float = 10
    idle_seconds: float = 60
    """How long a room with nobody in it stays in memory."""
