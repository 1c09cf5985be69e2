"""A room's copy of its log: never ahead of the store, except while one append is under way."""

import asyncio
from time import perf_counter

import structlog

from warlog_engine.chance import dice
from warlog_engine.decider.deliveries import Delivery
from warlog_engine.vocabulary import SERVER, Command, Refused, Resumed, accepted
from warlog_protocol.messages import Head
from warlog_replay import rebuild
from warlog_replay.dealer import Keys
from warlog_replay.journal import Fault, Journal, NotInstalled, Step
from warlog_replay.logfile import stored_size
from warlog_replay.records import GENESIS, BadRecord, Chain, Entry
from warlog_server import clock
from warlog_server.node import Node
from warlog_server.refusals import damaged, unknown_log
from warlog_server.rooms import deadlines, thinking
from warlog_server.rooms.frames import Followers
from warlog_server.store.contract import Conflict, LogInfo, check_whole

logger = structlog.get_logger()


def check_units(units: int, most: int, where: str) -> None:
    if units > most:
        raise Refused(
            "too_many_units", f"That is {units} units; this server allows {most} {where}."
        )


class Replica:
    """Not safe for concurrent use: the room lets one caller in at a time."""

    def __init__(self, info: LogInfo, node: Node, followers: Followers) -> None:
        self.published = -1
        """The last record that is both durable and told."""
        self._hash = GENESIS
        self._info, self._node, self._followers = info, node, followers
        self._keys = Keys(info.secret)
        self._journal: Journal | None = None
        self._size = 0
        self._halted: tuple[str, str] | None = None
        self._rewound = False
        self.delivered: set[tuple[str, str]] = set()
        """The wants that this node has seen done, by log and id. To forget one costs a repeat."""

    def errands(self, journal: Journal) -> list[Delivery]:
        wants = journal.decider.deliveries(journal.state, journal.hash)
        return [want for want in wants if (want.log, want.id) not in self.delivered]

    def next_due(self, journal: Journal) -> int | None:
        has_errands = bool(self.errands(journal))
        return deadlines.next_due(journal, self._node.settings, has_errands=has_errands)

    @property
    def head(self) -> Head:
        return Head(self.published, self._hash)

    async def journal(self) -> Journal:
        """The committed state, rebuilt from the store if need be. Another node may be ahead."""
        while self._journal is None:
            if self._halted is not None:
                raise Refused(*self._halted)
            try:
                await self._load()
            except Conflict:
                continue
            except BadRecord as error:
                self._halt(damaged(error))
            except NotInstalled as error:
                self._halt(Refused("unknown_ruleset", str(error)))
        return self._journal

    async def catch_up(self, *, is_behind: bool = False) -> bool:
        """Take in what other nodes have stored, and say if there was any."""
        before, store, journal = self.published, self._node.store, self._journal
        if journal is not None and store.shared:
            if not is_behind and await store.heads([self._info.id]) == [self.head]:
                return False
            try:
                entries = await store.read(self._info.id, before + 1)
                self._journal = None
                self._tell_missed(journal, entries)
                self._journal = journal if entries else None
            except BadRecord:
                # Only the whole log can show whether it is damaged or has been rewound.
                self._journal = None
        await self.journal()
        return self.published != before

    def _halt(self, refusal: Refused) -> None:
        self._node.battle_halted(self._info.id, refusal)
        self._halted = (refusal.code, refusal.message)
        self._followers.dismiss()

    async def _load(self) -> None:
        log, store = self._info.id, self._node.store
        (head,) = await store.heads([log])
        entries = await store.read(log)
        if head is None and not entries:
            self._followers.dismiss()
            raise unknown_log(log)
        await asyncio.to_thread(check_whole, entries, head)
        if (
            head is not None
            and head.number < entries[-1].number
            and await store.heads([log]) == [head]
        ):
            raise BadRecord(head.number + 1, "the store says that the log ends before it")
        told = self.published
        if told >= 0 and [entry.hash for entry in entries[told : told + 1]] != [self._hash]:
            logger.error("the store has lost records that were shown", log=log, shown=told)
            self._followers.dismiss()
            self.published, self._rewound = -1, True
            self.delivered.clear()
        try:
            journal = await self._rebuild(entries)
        except BadRecord:
            # Newer rules may have events that these cannot fold. That is not damage.
            if (revision := await asyncio.to_thread(rebuild.newer_revision, entries)) is None:
                raise
            return self._halt(_newer_rules(revision.warlog))
        if dice.commitment(self._keys.secret) != journal.dice.commitment:
            raise BadRecord(0, "the stored secret is not the one it committed to")
        self._size = sum(map(stored_size, entries))
        self.published, self._hash = journal.number, journal.hash
        if self._rewound and journal.summary.outcome is None:
            await self._commit(journal, journal.write_restored(self._keys, clock.now()))
        self._journal, self._rewound = journal, False
        return None

    async def _rebuild(self, entries: list[Entry]) -> Journal:
        if self.published >= 0:
            journal = await asyncio.to_thread(rebuild.fold, entries[: self.published + 1])
            self._tell_missed(journal, entries[self.published + 1 :])
            return journal
        journal, disagreement = await asyncio.to_thread(rebuild.rerun, entries, self._keys)
        if disagreement is not None:
            logger.error(
                "the rules disagree with the stored log; its events stand",
                log=self._info.id,
                record=disagreement.number,
            )
        return journal

    def _tell_missed(self, journal: Journal, entries: list[Entry]) -> None:
        chain = Chain(journal.number, journal.hash)
        for entry in entries:
            record = chain.add(entry, whole=True)
            self._tell(journal, journal.fold(entry, record))
            if record.revision is not None and journal.is_newer:
                self._followers.dismiss()

    def _tell(self, journal: Journal, step: Step) -> None:
        self.published, self._hash = step.entry.number, step.entry.hash
        self._size += stored_size(step.entry)
        self._followers.publish(journal, step)

    async def write(self, seat: int, command_id: str, prompt: str, command: Command) -> int:
        """Decide, store, then tell. Raises Conflict or StoreError if storing fails."""
        journal = await self.journal()
        if journal.summary.outcome is None:
            self._check_limits(journal, command)
        now = await self.bring_up_to_date(journal)
        return await self._write(journal, seat, command_id, prompt, command, now)

    async def bring_up_to_date(self, journal: Journal) -> int:
        """Log any upgrade and any downtime, and give the time up to which that is so."""
        now = clock.now()
        if journal.summary.outcome is not None:
            return now
        if not journal.is_current:
            if journal.is_newer:
                raise _newer_rules(journal.revision.warlog)
            # At the old time, so that the downtime for the upgrade is still to be credited.
            await self._commit(journal, journal.write_upgrade(self._keys, journal.time))
        if journal.decider.alarm(journal.state) is not None:
            down = journal.lost_time + await self._node.uptime.downtime(journal.time, now)
            if down > 0:
                await self._write(journal, SERVER, "", "", Resumed(down), now)
        return now

    async def _write(
        self, journal: Journal, seat: int, command_id: str, prompt: str, command: Command, now: int
    ) -> int:
        # Should this be cancelled, the journal may be a record ahead of the store.
        summary, self._journal = journal.summary, None
        try:
            written = await thinking.consult(
                journal, lambda: journal.write(self._keys, seat, command_id, prompt, command, now)
            )
        except Fault as fault:
            logger.exception("the rules failed", log=self._info.id, record=self.published + 1)
            await self._recover(fault, seat, now)
            raise Refused(
                "fault", "The rules failed on this command, so it was not applied."
            ) from None
        self._journal = journal
        step = accepted(written)
        await self._commit(journal, step, relist=summary is not journal.summary)
        return step.entry.number

    @property
    def is_full(self) -> bool:
        settings = self._node.settings
        return self.published >= settings.max_records or self._size >= settings.max_log_bytes

    def _check_limits(self, journal: Journal, command: Command) -> None:
        settings = self._node.settings
        if self.is_full and not command.ending:
            raise Refused("log_full", "This log is full: it can only be conceded or finished.")
        if command.recruits:
            # By shares, since what the other seats have brought may be a secret.
            share = settings.max_units // max(2, len(journal.summary.seats))
            check_units(command.recruits, share, "in one army here")

    async def _recover(self, fault: Fault, seat: int, now: int) -> None:
        failed_at, self._journal = self.head, None
        journal = await self.journal()
        if self.head != failed_at:
            raise Conflict(self._info.id)
        if fault.drew_open or fault.drew_hidden:
            await self._commit(journal, journal.write_fault(self._keys, fault, seat, now))

    async def _commit(self, journal: Journal, step: Step, *, relist: bool = False) -> None:
        # If the append fails or is cancelled, the journal stays dropped and is rebuilt on next use.
        self._journal, node, started = None, self._node, perf_counter()
        summary = journal.summary if relist else None
        due = self.next_due(journal)
        await node.store.append(self._info, journal.previous_hash, step.entry, summary, due)
        node.metrics.appends.observe(perf_counter() - started)
        self._journal = journal
        self._tell(journal, step)
        if summary is not None and summary.outcome is not None:
            if summary.kind == "battle":
                node.metrics.battles_ended.labels(summary.outcome.reason).inc()
            logger.info(f"{summary.kind} ended", log=self._info.id, reason=summary.outcome.reason)


def _newer_rules(version: str) -> Refused:
    return Refused(
        "newer_rules",
        f"This battle runs on the rules of warlog {version}, "
        "which is newer than this server: resume it on an upgraded one.",
    )
