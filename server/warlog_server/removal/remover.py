"""A node's removals. Each is noted first, and done again shortly by whichever node sees the note.

That finishes one that a crash cut short, and catches what another node stored before it had heard.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Literal

import structlog
from msgspec import Struct

from warlog_engine.registry import CAMPAIGN, TOURNAMENT
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refused
from warlog_protocol.removal import Cleaned
from warlog_replay.records import BadRecord
from warlog_server import clock
from warlog_server.moderation import forfeits, mentions
from warlog_server.node import Node
from warlog_server.refusals import is_passing
from warlog_server.removal import rewriting
from warlog_server.removal.cleaning import Cleaner
from warlog_server.rooms.directory import Rooms
from warlog_server.store import accounts, indexes
from warlog_server.store.contract import CannotPurge, NotInArchive, Store, StoreError
from warlog_server.store.tables import TEMPORARY, Table

logger = structlog.get_logger()

SETTLING_TICKS = 5
_PURGE_SECONDS = 10
"""How long a request waits for the store's files. They are seen to later in any case."""
_REST, _REST_IF_EMBEDDED = 10, 50
"""Times as long as a purge took, before one that the operator did not ask for. Redis purges in the
background, but SQLite holds up moves."""


class _Job(Struct, frozen=True):
    kind: Literal["redact", "delete", "erase"]
    subject: str
    """A log or a guest."""
    record: int = 0

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.subject}/{self.record}"


class _Noted(Struct, frozen=True):
    job: _Job
    time: int
    needs_records_purged: bool = False


_JOBS = Table(f"{TEMPORARY}removing", _Noted)


class Remover:
    """Its methods raise Refused, and are safe to repeat."""

    def __init__(self, node: Node, rooms: Rooms) -> None:
        self._node, self._store, self._rooms = node, node.store, rooms
        self._purging, self._rested_at = asyncio.Lock(), 0.0
        self._last_purge: tuple[float, bool] = (0, False)
        """When it began, and whether it took in the records."""

    async def redact(self, log: str, record: int) -> Cleaned:
        return await self._act(_Job("redact", log, record))

    async def hide(self, log: str, is_hidden: bool = True) -> None:
        await rewriting.set_hidden(self._store, log, is_hidden)
        await self._rooms.heed_removals()

    async def hide_unstarted(self, guest: str) -> None:
        """The events that they made. Whoever else has the organiser's link can still run one."""
        for kind in (TOURNAMENT, CAMPAIGN):
            index = indexes.listed(guest, "open", kind)
            for one in await self._store.index(index, indexes.NO_LIMIT, None):
                await self.hide(one.info.id)

    async def delete(self, log: str) -> Cleaned:
        return await self._act(_Job("delete", log))

    async def erase(self, guest: str, *, by_operator: bool = True) -> Cleaned:
        if await accounts.ACCOUNTS.get(self._store, guest) is None:
            raise Refused("unknown_guest", f"No guest has the id {quoted(guest)}.")
        return await self._act(_Job("erase", guest), is_urgent=by_operator)

    async def expire(self, logs: Sequence[str]) -> None:
        """As `delete`, with one purge for them all."""
        needs_records_purged = False
        for log in logs:
            with suppress(Refused):
                cleaner = await self._begin(_Job("delete", log))
                needs_records_purged |= cleaner.deleted_text_in_chain
        # `finish_jobs` tries again, and reports a failure.
        with suppress(StoreError):
            await self._purge(records=needs_records_purged)

    async def _act(self, job: _Job, *, is_urgent: bool = True) -> Cleaned:
        result = (cleaner := await self._begin(job)).result
        try:
            async with asyncio.timeout(_PURGE_SECONDS):
                await self._purge(records=cleaner.deleted_text_in_chain, is_urgent=is_urgent)
        except CannotPurge as error:
            result.notes.append(f"It is still in the store's own files, since {error}.")
        except (StoreError, TimeoutError):
            result.notes.append("It will soon be gone from the store's own files too.")
        return result

    async def _begin(self, job: _Job) -> Cleaner:
        store = self._store
        await _JOBS.update(store, job.key, partial(_noted, job, False))
        try:
            cleaner = await self._do(job)
        except (BadRecord, Refused) as error:
            if not is_passing(error):
                await _JOBS.put(store, job.key, None)
            raise
        await _JOBS.update(store, job.key, partial(_noted, job, cleaner.deleted_text_in_chain))
        return cleaner

    async def _do(self, job: _Job) -> Cleaner:
        cleaner = Cleaner(self._store, partial(self._node.shares.run, purpose="browsing"))
        if job.kind == "redact":
            await cleaner.redact(job.subject, job.record)
        elif job.kind == "delete":
            await cleaner.delete(job.subject)
        else:
            await self._see_out(job.subject)
            await cleaner.erase(job.subject)
        await self._rooms.heed_removals()
        return cleaner

    async def _see_out(self, guest: str) -> None:
        """They cannot come back, so nobody is left waiting for them."""
        await mentions.of_guest(self._store, guest)
        await accounts.forget(self._store, guest)
        await self._node.dismissals.dismiss(guest)
        # The next try sees to any that this node cannot.
        with suppress(BadRecord, Refused):
            await forfeits.forfeit_all(self._rooms, self._store, guest)
            await self.hide_unstarted(guest)

    async def finish_jobs(self) -> None:
        settled = clock.now() - 1000 * SETTLING_TICKS * self._node.settings.tick_seconds
        due = [noted async for _, noted in _JOBS.scan(self._store) if noted.time <= settled]
        for noted in due:
            with suppress(BadRecord, NotInArchive, Refused):
                await self._do(noted.job)
        if due:
            await self._retire(due)

    async def _retire(self, done: Sequence[_Noted]) -> None:
        try:
            await self._purge(records=any(one.needs_records_purged for one in done))
        except CannotPurge as error:
            logger.warning("what was removed is still in the store's files", problem=str(error))
        for one in done:
            await _JOBS.update(self._store, one.job.key, partial(_unless_same, one))

    async def _purge(self, *, records: bool, is_urgent: bool = False) -> None:
        """It takes longer the more a store holds, so no stranger may keep a node at it."""
        time = asyncio.get_running_loop().time
        asked, rest = time(), _REST if self._store.shared else _REST_IF_EMBEDDED
        while True:
            await asyncio.sleep(0 if is_urgent else self._rested_at - time())
            async with self._purging:
                began, had_records = self._last_purge
                if began > asked and had_records >= records:
                    return
                if is_urgent or (time() >= self._rested_at):
                    began = time()
                    try:
                        await self._store.purge(records=records)
                    finally:
                        self._rested_at = time() + rest * (time() - began)
                    self._last_purge = began, records
                    return


async def note_erasure(store: Store, guest: str) -> None:
    """For a tool, which has no rooms. A node then ends their battles and their connections."""
    job = _Job("erase", guest)
    await _JOBS.update(store, job.key, partial(_noted, job, False))


def _noted(job: _Job, needs_records_purged: bool, had: _Noted | None) -> _Noted:
    return _Noted(job, clock.now(), needs_records_purged or bool(had and had.needs_records_purged))


def _unless_same(done: _Noted, now: _Noted | None) -> _Noted | None:
    return None if now == done else now
