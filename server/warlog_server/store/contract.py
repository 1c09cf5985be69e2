"""What every store promises. A write returns only once it would survive a power cut."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from warlog_client.messages import Listing
from warlog_engine.view import Status, Summary
from warlog_replay.records import Entry


class Conflict(Exception):
    """The log is not where the writer thought it was. Nothing was written."""


class StoreError(Exception):
    """The store failed. A write may or may not have taken effect."""


class LogInfo(Struct, frozen=True):
    id: str
    secret: bytes
    created: int
    lobby: bool
    """Whether anyone may take a free seat."""


class Guest(Struct, frozen=True):
    id: str
    name: str


class Store(Protocol):
    async def create(self, info: LogInfo, entries: Sequence[Entry], summary: Summary) -> None:
        """Start a log, with all of these entries or none. Conflict if it exists."""

    async def append(
        self, log: str, follows: bytes, entry: Entry, summary: Summary | None = None
    ) -> None:
        """Add an entry with its parts, and a changed summary, as one write.

        Conflict unless the log ends in record `entry.number - 1`, with the hash `follows`.
        """

    async def read(self, log: str, start: int = 0, stop: int | None = None) -> list[Entry]:
        """Entries from `start` up to, but not including, `stop`."""

    async def info(self, log: str) -> LogInfo | None: ...

    async def listings(
        self, status: Status | None, guest: str | None, limit: int, before: str | None
    ) -> list[Listing]:
        """Newest first, starting after the log `before`."""

    async def add_guest(self, token_hash: bytes, guest: Guest) -> None: ...

    async def guest(self, token_hash: bytes) -> Guest | None: ...

    async def check(self) -> None:
        """StoreError unless the store is in working order."""

    async def close(self) -> None:
        """Finish the writes under way, and let go."""
