"""Adding what a backup holds to a store, whether or not that is being served."""

import asyncio
from contextlib import aclosing
from pathlib import Path

from msgspec.structs import replace

from warlog_replay import rebuild
from warlog_replay.dealer import Keys
from warlog_replay.folding import NotInstalled
from warlog_replay.ladder import Result, result_of
from warlog_replay.receipts import Signer
from warlog_replay.records import BadRecord, Entry
from warlog_server import clock, keys
from warlog_server.backup import file
from warlog_server.backup.copying import Copied, copy_rows, host_ids, left_out, opened, read_log
from warlog_server.backup.file import CannotCopy
from warlog_server.moderation import mentions
from warlog_server.removal import personal, remover, rewriting
from warlog_server.removal.cleaning import Cleaner
from warlog_server.settings import Settings
from warlog_server.store import accounts, removals, results, roles, seals
from warlog_server.store.contract import (
    Conflict,
    NotInArchive,
    Store,
    StoredListing,
    StoreError,
    check_whole,
)
from warlog_server.store.opening import describe
from warlog_server.store.sqlite import SqliteStore
from warlog_server.uptime import Uptime

_BETWEEN_ARCHIVINGS = 100
"""Logs that a restore adds. A backup may hold more than Redis can."""


async def restore(settings: Settings, path: Path, *, replace_key: bool = False) -> Copied:
    """Adds what the store lacks, and removes what was removed. It is safe to repeat."""
    key, needs_password = file.check(path)
    async with (
        aclosing(SqliteStore(path, only_to_read=True)) as source,
        opened(settings, "change") as target,
    ):
        saved = await keys.load(source, key)
        copied = Copied(await _restore_keys(saved, target, replace_key), describe(settings))
        if needs_password:
            await target.set_needs_password(True)
        # So that the time until a server starts on it is known to be downtime.
        await Uptime(settings, target).beat()
        await _copy_in(source, target, saved.signer, copied)
    return copied


async def _restore_keys(saved: keys.ServerKeys, target: Store, replace_key: bool) -> str:
    """Gives the store's public key. A rotation is never undone."""
    successions = [*saved.stored]
    if (secret := await target.signing_key(None)) is not None:
        own = await keys.load(target, secret)
        if saved.signer.public_key in own.signer.own_keys:
            await target.add_successions(successions)
            return own.signer.public_key
        if own.signer.public_key not in saved.signer.own_keys and await target.last_change():
            if not replace_key:
                raise CannotCopy(
                    "That store already has battles, under another signing key. With "
                    "--replace-key it takes the backup's, which its own names as its successor."
                )
            # Or clients would refuse the seals that the store has.
            successions.append(own.hand_over(saved.secret))
    await target.add_successions(successions)
    await target.signing_key(saved.secret, replace=True)
    return saved.signer.public_key


async def _copy_in(source: Store, target: Store, signer: Signer, copied: Copied) -> None:
    copied.guests = await accounts.copy(source, target)
    erased = await personal.erased_guests(target)
    for guest in await personal.erased_guests(source) - erased:
        await remover.note_erasure(target, guest)
        await accounts.forget(target, guest)
        erased.add(guest)
    cleaner = Cleaner(target, asyncio.to_thread)
    await cleaner.repeat(source)
    is_reworded = await mentions.copy(source, target)
    await copy_rows(source, target, copied, erased)
    # Tournaments and campaigns last, or a running server would open their battles afresh.
    hosts = await host_ids(source)
    for count, log in enumerate(sorted(await source.log_ids(), key=hosts.__contains__), 1):
        if count % _BETWEEN_ARCHIVINGS == 0:
            await target.archive_finished()
        try:
            await _put_back(source, target, log, signer, copied)
        except BadRecord as error:
            copied.problems.append(left_out(log, error))
        except NotInstalled as error:
            copied.problems.append(f"Log {log} was left out. {error}")
        except NotInArchive as error:
            copied.problems.append(f"Log {log} was left as the store has it, but {error}.")
    # The store may have lacked some of their logs when they were erased.
    for guest in erased:
        await cleaner.erase(guest)
    copied.deleted += len(cleaner.result.deleted)
    if cleaner.result.texts or cleaner.result.deleted or is_reworded:
        try:
            await target.purge(records=cleaner.deleted_text_in_chain)
        except StoreError as error:
            copied.problems.append(f"What was removed is still in the store's files: {error}.")
    await target.archive_finished()


async def _put_back(source: Store, target: Store, log: str, signer: Signer, copied: Copied) -> None:
    stored, entries, head = await read_log(source, log)
    check_whole(entries, head)
    last, due = entries[-1], None
    if await target.heads([log]) != [None]:
        copied.kept += 1
        if not await _has(target, log, last):
            copied.problems.append(
                f"Log {log} was left as the store has it, without the backup's record "
                f"{last.number}. To get the backup's, restore into an empty store."
            )
        else:
            # An earlier restore may have been cut short just here.
            await _count(target, stored, entries)
        return
    if await removals.is_deleted(target, log):
        copied.deleted += 1
        return
    removed = await removals.TEXTS.get_all(target, [log, stored.summary.terms.host])
    if gone := frozenset[str]().union(*filter(None, removed)):
        entries, had = rewriting.without(entries, gone), entries
        if entries != had:
            stored = StoredListing(stored.info, rebuild.fold(entries).summary)
    await roles.note_all(target, stored, entries)
    seal = await seals.find(source, log, last, signer)
    # A postgame has no dice and gives no receipts, so there is nothing to mark.
    is_postgame = stored.summary.kind == "postgame"
    if seal is None and not is_postgame:
        if revision := rebuild.newer_revision(entries):
            raise NotInstalled(f"It needs warlog {revision.warlog}.")
        journal, due = rebuild.fold(entries), clock.now()
        entries.append(journal.write_restored(Keys(stored.info.secret), due).entry)
        stored = StoredListing(stored.info, journal.summary)
    # Its host's copy may be from before it ended, so a battle reports again.
    # A postgame may still owe its rematch.
    reporting = clock.now() if stored.summary.terms.host or is_postgame else None
    try:
        await target.create(stored, entries, due or reporting, seal)
    except Conflict:
        copied.problems.append(f"Log {log} was left out: the store has part of it.")
        return
    copied.count(stored.summary.kind, last.number + 1)
    copied.marked += due is not None
    await _count(target, stored, entries)


async def _count(target: Store, stored: StoredListing, entries: list[Entry]) -> None:
    if stored.summary.terms.rated and isinstance(result := result_of(entries), Result):
        await results.add(target, result)


async def _has(store: Store, log: str, entry: Entry) -> bool:
    try:
        found = await store.read(log, entry.number, entry.number + 1)
        return [replace(one, texts=entry.texts) for one in found] == [entry]
    except BadRecord:
        return False
