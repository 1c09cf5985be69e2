"""Copying a whole store to a backup, whether or not it is being served."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from pathlib import Path

from warlog_replay.receipts import Signer
from warlog_replay.records import GENESIS, BadRecord, Entry
from warlog_server import keys
from warlog_server.backup import file
from warlog_server.backup.copying import (
    Copied,
    Deleted,
    copy_rows,
    host_ids,
    left_out,
    opened,
    read_log,
)
from warlog_server.backup.file import CannotCopy
from warlog_server.settings import Settings
from warlog_server.store import accounts, seals, sqlite_file
from warlog_server.store.contract import (
    NotInArchive,
    Store,
    StoreError,
    check_whole,
)
from warlog_server.store.opening import DATABASE, describe
from warlog_server.store.sqlite import SqliteStore


async def back_up(settings: Settings, out: Path) -> Copied:
    """Each log is copied as it stood at one moment, and `out` appears whole or not at all."""
    if settings.redis is None and not (settings.data / DATABASE).is_file():
        raise CannotCopy(f"There is no warlog data in {settings.data}: give --data or --redis.")
    if out.is_dir():
        raise CannotCopy(f"{out} is a folder: name a file, such as {out / 'club.backup'}.")
    if out.exists() and not file.is_backup(out):
        raise CannotCopy(f"{out} exists and is not a backup, so it was left alone.")
    try:
        with file.draft_beside(out) as draft:
            async with opened(settings, "read") as source:
                signer = (await keys.current(source)).signer
                copied = Copied(signer.public_key, describe(settings))
                with _writing():
                    target = SqliteStore(draft)
                async with aclosing(target):
                    await _copy_out(source, target, signer, copied)
                    await source.check()
                    # Again, since a key that was rotated meanwhile may have sealed some of it.
                    own = await keys.current(source)
                    copied.key = own.signer.public_key
                    with _writing():
                        await target.add_successions([*own.stored])
                file.finish(draft, own.secret, await source.needs_password())
            copied.earlier = file.put_in_place(draft, out, copied.store)
    except (OSError, StoreError, sqlite3.Error) as error:
        raise CannotCopy(f"Cannot write {out}: {sqlite_file.explain(error, out)}.") from error
    return copied


async def _copy_out(source: Store, target: Store, signer: Signer, copied: Copied) -> None:
    async for log in _in_copying_order(source):
        try:
            stored, entries, head = await read_log(source, log)
        except Deleted:
            continue
        except BadRecord as error:
            copied.problems.append(left_out(log, error))
            continue
        except NotInArchive as error:
            copied.problems.append(f"Log {log} was left out: {error}.")
            continue
        try:
            check_whole(entries, head)
            seal = await seals.find(source, log, entries[-1], signer)
        except BadRecord as error:
            seal = None
            copied.problems.append(f"Log {log} is damaged at {error}. It was saved as it is.")
            # Or a log that has lost its end would pass for a whole one that is still running.
            entries.append(Entry(entries[-1].number + 1, GENESIS, b""))
        with _writing():
            await target.create(stored, entries, None, seal)
        copied.count(stored.summary.kind, len(entries))
    # Last, so that everyone seated in those battles is among them.
    with _writing():
        copied.guests = await accounts.copy(source, target)
        await copy_rows(source, target, copied)


async def _in_copying_order(source: Store) -> AsyncIterator[str]:
    """Battles are listed only once their hosts are copied, so that none lacks one that it names."""
    hosts = await host_ids(source)
    for log in sorted(hosts):
        yield log
    for log in await source.log_ids():
        if log not in hosts:
            yield log


@contextmanager
def _writing() -> Iterator[None]:
    """So that a failure of the backup's own disk is not blamed on the store."""
    try:
        yield
    except StoreError as error:
        raise OSError(0, str(error.__cause__ or error)) from error
