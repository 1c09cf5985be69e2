"""What backing up and restoring share: opening a store, reading a log whole, and the counts."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from warlog_engine.view import Kind
from warlog_protocol.messages import Head
from warlog_replay.records import BadRecord, Entry
from warlog_server.backup.file import CannotCopy
from warlog_server.moderation import acts, link
from warlog_server.removal import personal
from warlog_server.settings import Settings
from warlog_server.store import accounts, removals
from warlog_server.store.contract import (
    Conflict,
    Store,
    StoredListing,
    StoreError,
)
from warlog_server.store.opening import Purpose, cannot_use, open_store
from warlog_server.store.tables import TEMPORARY, Table, scan_rows

TABLES: tuple[Table[Any], ...] = (
    *(accounts.ACCOUNTS, acts.ACTS, link.CODES, removals.DELETED, removals.TEXTS),
    *(one.table for one in personal.PERSONAL),
)
"""Their rows are checked as they are copied."""


class Deleted(BadRecord):
    """Nothing is left of the log but its id in an index."""


class Copied(Struct):
    key: str
    store: str
    guests: int = 0
    battles: int = 0
    tournaments: int = 0
    campaigns: int = 0
    records: int = 0
    marked: int = 0
    """Unfinished logs that a restore has marked."""
    kept: int = 0
    """Logs that a restore left as they were, because the store has them."""
    deleted: int = 0
    """Logs that a restore left out or took out, because they have been deleted."""
    earlier: str | None = None
    """Where the backup before this one was moved, because it has logs that have been deleted."""
    problems: list[str] = field(default_factory=list)

    def count(self, kind: Kind, records: int) -> None:
        self.battles += kind == "battle"
        self.tournaments += kind == "tournament"
        self.campaigns += kind == "campaign"
        self.records += records


@asynccontextmanager
async def opened(settings: Settings, purpose: Purpose) -> AsyncIterator[Store]:
    try:
        async with open_store(settings, purpose) as store:
            yield store
    except StoreError as error:
        raise CannotCopy(cannot_use(settings, error)) from error


async def host_ids(source: Store) -> set[str]:
    found = set()
    for log in await source.log_ids():
        with suppress(BadRecord):
            if (stored := await source.find(log)) and stored.summary.kind != "battle":
                found.add(log)
    return found


async def read_log(store: Store, log: str) -> tuple[StoredListing, list[Entry], Head | None]:
    (head,) = await store.heads([log])
    entries = await store.read(log)
    # After the records, so that if they end the battle, the summary says so.
    stored = await store.find(log)
    if stored is None or stored.info.id != log or not entries:
        is_partly_there = (stored or entries or head) and not await removals.is_deleted(store, log)
        raise (BadRecord if is_partly_there else Deleted)(0, "it is missing")
    # There are so few addresses that with the key, each could be found from its digest.
    return replace(stored, info=replace(stored.info, network="")), entries, head


async def copy_rows(
    source: Store, target: Store, copied: Copied, erased: Collection[str] = ()
) -> None:
    """Those that the target lacks, unless they are about an erased guest."""
    async for key, data in scan_rows(source):
        if key.startswith(TEMPORARY) or personal.owner_of(key) in erased:
            continue
        if any(table.key_of(key) is not None and table.decode(data) is None for table in TABLES):
            copied.problems.append(f"Row {key} is damaged. It was left out.")
            continue
        with suppress(Conflict):
            await target.swap_rows({key: (None, data)})


def left_out(log: str, error: BadRecord) -> str:
    return f"Log {log} is damaged at {error}. It was left out."
