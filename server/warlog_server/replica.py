"""A room's copy of its log: never ahead of the store, except while one append is under way."""

import asyncio
import time
from collections.abc import Callable

import structlog

from warlog_engine.vocabulary import Command
from warlog_replay import rebuild
from warlog_replay.dealer import Keys
from warlog_replay.journal import Fault, Journal, NotInstalled, Step
from warlog_replay.logfile import stored_size
from warlog_replay.records import BadRecord, Chain, Entry
from warlog_server.refusals import Refuse, accepted
from warlog_server.settings import MAX_LOG_BYTES
from warlog_server.store.contract import LogInfo, Store

logger = structlog.get_logger()


def now() -> int:
    return time.time_ns() // 1_000_000


class Replica:
    """Not safe for concurrent use: the room lets one caller in at a time."""

    def __init__(
        self,
        info: LogInfo,
        store: Store,
        max_records: int,
        publish: Callable[[Journal, Step], None],
    ) -> None:
        self.published = -1
        """The last record that is both durable and told."""
        self._id, self._store, self._max_records, self._publish = (
            info.id,
            store,
            max_records,
            publish,
        )
        self._keys = Keys(info.secret)
        self._journal: Journal | None = None
        self._size = 0
        self._halted: tuple[str, str] | None = None

    @property
    def is_stale(self) -> bool:
        return self._journal is None and self._halted is None

    async def journal(self) -> Journal:
        """The committed state, rebuilt from the store if need be."""
        if self._journal is not None:
            return self._journal
        if self._halted is None:
            try:
                return await self._load()
            except BadRecord as error:
                logger.error("stored log is damaged", log=self._id, problem=str(error))
                self._halted = ("damaged", f"The stored log of this battle is damaged at {error}.")
            except NotInstalled as error:
                self._halted = ("unknown_ruleset", str(error))
        raise Refuse(*self._halted)

    async def _load(self) -> Journal:
        entries = await self._store.read(self._id)
        if len(entries) <= max(self.published, 0):
            raise BadRecord(len(entries), "it is missing")
        if self.published < 0:
            journal, disagreement = await asyncio.to_thread(rebuild.rerun, entries, self._keys)
            if disagreement is not None:
                logger.error(
                    "the rules disagree with the stored log; its events stand",
                    log=self._id,
                    record=disagreement.number,
                )
        else:
            journal = await asyncio.to_thread(rebuild.fold, entries[: self.published + 1])
            self._tell_missed(journal, entries[self.published + 1 :])
        self._size = sum(map(stored_size, entries))
        self._journal, self.published = journal, journal.number
        return journal

    def _tell_missed(self, journal: Journal, entries: list[Entry]) -> None:
        chain = Chain(journal.number, journal.hash)
        for entry in entries:
            self._publish(journal, journal.fold(entry, chain.add(entry)))

    async def write(self, seat: int, command_id: str, prompt: str, command: Command) -> int:
        """Decide, store, then tell. Raises Conflict or StoreError if storing fails."""
        journal = await self.journal()
        summary = journal.summary
        if summary.outcome is None:
            full = journal.number >= self._max_records or self._size >= MAX_LOG_BYTES
            if full and not command.ending:
                raise Refuse("log_full", "This battle's log is full: it can only be conceded.")
            if not journal.is_current:
                await self._upgrade(journal)
        try:
            step = accepted(journal.write(self._keys, seat, command_id, prompt, command, now()))
        except Fault as fault:
            logger.exception("the rules failed", log=self._id, record=self.published + 1)
            await self._recover(fault, seat)
            raise Refuse(
                "fault", "The rules failed on this command, so it was not applied."
            ) from None
        await self._commit(journal, step, relist=summary is not journal.summary)
        return step.entry.number

    async def _upgrade(self, journal: Journal) -> None:
        ours = journal.decider.revisions
        if any(number > ours.get(name, 0) for name, number in journal.revision.rules.items()):
            raise Refuse(
                "newer_rules",
                f"This battle runs on the rules of warlog {journal.revision.warlog}, "
                "which is newer than this server: resume it on an upgraded one.",
            )
        await self._commit(journal, journal.write_upgrade(self._keys, now()))

    async def _recover(self, fault: Fault, seat: int) -> None:
        self._journal = None
        journal = await self.journal()
        if fault.drew_open or fault.drew_hidden:
            await self._commit(journal, journal.write_fault(self._keys, fault, seat, now()))

    async def _commit(self, journal: Journal, step: Step, *, relist: bool = False) -> None:
        # If the append fails or is cancelled, the journal stays dropped and is rebuilt on next use.
        self._journal = None
        summary = journal.summary if relist else None
        await self._store.append(self._id, journal.previous_hash, step.entry, summary)
        self._journal, self.published = journal, step.entry.number
        self._size += stored_size(step.entry)
        self._publish(journal, step)
        if summary is not None and summary.outcome is not None:
            logger.info("battle ended", log=self._id, reason=summary.outcome.reason)
