"""One log's transaction: load, decide, append, publish. Who may do what is left to its kind."""

from abc import abstractmethod
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Protocol, TypeVar

import structlog
from msgspec import Struct, msgpack

from warlog_engine.decider.contract import Alarm
from warlog_engine.decider.deliveries import Delivery
from warlog_engine.registry import BATTLE, find_decider
from warlog_engine.vocabulary import SERVER, Command, Json, Refusal, Refused, Resumed, accepted
from warlog_protocol import messages
from warlog_replay.journal import Fault, Journal
from warlog_replay.receipts import Receipt
from warlog_server import clock
from warlog_server.chores import Chore
from warlog_server.node import Node
from warlog_server.refusals import check_units, newer_rules
from warlog_server.rooms.followed import FollowedLog
from warlog_server.rooms.outbox import Outbox
from warlog_server.rooms.replica import Replica
from warlog_server.store.contract import Conflict, Guest, StoredListing, StoreError

logger = structlog.get_logger()
T = TypeVar("T")

PASSING = (*messages.TRY_AGAIN, "newer_rules")
"""Refusals that another try, or another node, may get past."""
LOST = ("damaged", "unknown_log")
LARGE_BATTLE = 60
"""Units. With more, one order may move hundreds; with fewer, a thread costs more than it saves."""
_LONG_REQUEST = 1000
"""Bytes. A longer one may hold a list or a roster, which has to be parsed and spell-checked."""
_TRIES = 16
_MOST_TICKS_APART = 30


class Proposal(Struct, frozen=True):
    seat: int
    command: Command | Refusal
    """One that could not be read is refused only once it is known to be no repeat."""
    id: str = ""
    prompt: str = ""


Propose = Callable[[Journal], Proposal | None]


class Directory(Protocol):
    """What a room needs of other logs."""

    async def find(self, log: str) -> "Room": ...

    async def deliver(
        self, ruleset: str, deliveries: Sequence[Delivery], done: set[tuple[str, str]]
    ) -> None: ...


def is_long(request: object) -> bool:
    return len(msgpack.encode(request)) > _LONG_REQUEST


class Room(FollowedLog):
    def __init__(self, stored: StoredListing, node: Node, directory: Directory) -> None:
        replica = Replica(stored, node)
        super().__init__(replica, node, replica.followers)
        self._directory = directory
        self._decider = find_decider(stored.summary.kind, stored.summary.ruleset)
        self._failed_alarm: Alarm | None = None
        self._catching_up, self._delivering = Chore(node), Chore(node)
        self._keeping_time = Chore(node)
        self._rumoured = self._vain_looks = 0

    @abstractmethod
    async def command(self, guest: Guest | None, request: messages.Submit) -> int: ...

    @abstractmethod
    async def follow(
        self, outbox: Outbox, guest: Guest | None, request: messages.Follow
    ) -> messages.Following: ...

    @abstractmethod
    async def receipt(self, guest: Guest | None, code: str | None) -> Receipt:
        """For as much of the log as this reader may have."""

    async def is_official(self, guest: Guest | None, code: str | None) -> bool:
        """Whether they may referee the battles that this log has opened."""
        return False

    def unfollow(self, outbox: Outbox) -> None:
        self.followers.remove(outbox)

    @property
    def head(self) -> messages.Head:
        return self._replica.history.head

    @asynccontextmanager
    async def _holding(self) -> AsyncIterator[Journal]:
        while True:
            await self._replica.catch_up()
            async with self._replica.lock:
                if self._replica.journal is not None:
                    yield self._replica.journal
                    return

    async def latest(self) -> Journal:
        async with self._holding() as journal:
            return journal

    async def transact(self, propose: Propose, *, fresh: bool = False) -> tuple[Journal, int]:
        """Log what `propose` makes of the state. Gives the journal, and the record's number.

        It is called again if another node turns out to be ahead. `fresh` asks the store first,
        for a proposal that may write nothing, and so never find that out.
        """
        replica = self._replica
        # With no followers, no wake-ups come.
        if fresh or not self.followers.audiences:
            await replica.catch_up()
        await self._node.shares.wait("play", self.info.id)
        for _ in range(_TRIES):
            try:
                async with replica.lock:
                    if (journal := replica.journal) is not None and self._knows_downtime(journal):
                        return journal, await self._decide_and_append(journal, propose)
            except Conflict:
                self._node.metrics.conflicts.inc()
            except StoreError as error:
                self._node.store_failed(error)
                # If it was stored after all, the followers must hear of it.
                self.wake(None)
                why = "The command may or may not be stored; send it again."
                raise Refused("unknown", why) from None
            except Refused as refusal:
                if not await replica.catch_up() or refusal.code == "fault":
                    raise
            await (replica.catch_up() if replica.journal is None else self._node.uptime.catch_up())
        raise Refused("unavailable", "This log is too busy; try again.")

    async def _decide_and_append(self, journal: Journal, propose: Propose) -> int:
        now = clock.now()
        if journal.decider.alarm(journal.state) is not None:
            await self._credit_downtime(journal, now)
            await self._ring_alarms(journal, now)
        number = journal.number
        if (proposal := propose(journal)) is not None:
            first_time = self._replica.history.accepted.get((proposal.seat, proposal.id))
            number = first_time or await self._write(journal, proposal, now)
        self._carry_on(journal)
        return number

    async def _write(self, journal: Journal, proposal: Proposal, now: int) -> int:
        replica, seat, command = self._replica, proposal.seat, accepted(proposal.command)
        if (summary := journal.summary).outcome is None:
            self._check_limits(journal, command)
            await self._log_upgrade(journal)
        write = partial(
            journal.write, replica.keys, seat, proposal.id, proposal.prompt, command, now
        )
        try:
            written = await self._consult(journal, write)
        except Fault as fault:
            logger.exception("the rules failed", log=self.info.id, record=self.head.number + 1)
            replica.unload(fault, seat)
            why = "The rules failed on this command, so it was not applied."
            raise Refused("fault", why) from None
        except BaseException:
            replica.unload()
            raise
        changed = None if journal.summary is summary else journal.summary
        await replica.append(journal, accepted(written), changed)
        return journal.number

    async def _consult(self, journal: Journal, rules: Callable[[], T]) -> T:
        """With the lock held."""
        if journal.summary.kind == BATTLE and journal.decider.units(journal.state) > LARGE_BATTLE:
            return await self._node.shares.run_now(rules)
        return self._node.shares.run_here(rules, "play")

    async def _resolve(self, command: Command | Json) -> Command | Refusal:
        """Read a command, and write out what it names. That needs no state, and so no lock."""
        if isinstance(decider := self._decider, Refusal):
            return decider

        def resolve() -> Command | Refusal:
            read = decider.commands.read(command) if isinstance(command, dict) else command
            return read if isinstance(read, Refusal) else decider.resolve(read)

        if is_long(command):
            return await self._node.shares.run(resolve, "play", self.info.id)
        return resolve()

    def _is_full(self, journal: Journal) -> bool:
        settings = self._node.settings
        return journal.number >= settings.max_records or journal.size >= settings.max_log_bytes

    def _check_limits(self, journal: Journal, command: Command) -> None:
        if self._is_full(journal) and not command.ending:
            raise Refused("log_full", "This log is full: it can only be conceded or finished.")
        if command.recruits:
            # By shares, since what the other seats have brought may be a secret.
            share = self._node.settings.max_units // max(2, len(journal.summary.seats))
            check_units(command.recruits, share, "in one army here")

    async def _log_upgrade(self, journal: Journal) -> None:
        if not journal.is_current:
            if journal.is_newer:
                raise newer_rules(journal.revision.warlog)
            # At the old time, so that the downtime for the upgrade is still to be credited.
            step = journal.write_upgrade(self._replica.keys, journal.time)
            await self._replica.append(journal, step)

    def _knows_downtime(self, journal: Journal) -> bool:
        """A move can be the first thing that follows an outage."""
        return journal.decider.alarm(journal.state) is None or not self._node.uptime.is_behind

    async def _credit_downtime(self, journal: Journal, now: int) -> None:
        await self._log_upgrade(journal)
        if (down := journal.lost_time + self._node.uptime.downtime(journal.time, now)) > 0:
            await self._write(journal, Proposal(SERVER, Resumed(down)), now)

    async def _ring_alarms(self, journal: Journal, now: int) -> None:
        decider = journal.decider
        while (alarm := decider.alarm(journal.state)) is not None and alarm.at <= now:
            if alarm == self._failed_alarm:
                return
            try:
                await self._write(journal, Proposal(SERVER, decider.resolve(alarm.command)), now)
            except Refused as refusal:
                if refusal.code not in ("not_due", "log_full"):
                    logger.error("an alarm was refused", log=self.info.id, code=refusal.code)
                if refusal.code != "fault":
                    return
                # The journal is spoilt, but the battle must still be able to end.
                self._failed_alarm = alarm
                raise Conflict(self.info.id) from None

    async def relay(self, command_id: str, command: Command | Json) -> None:
        """Log, once, what another log delivers."""
        await self._offer(SERVER, command, command_id)

    async def _offer(
        self, seat: int, command: Command | Json, id: str = "", prompt: str = ""
    ) -> None:
        proposal = Proposal(seat, await self._resolve(command), id, prompt)
        await self.transact(lambda _: proposal)

    def _carry_on(self, journal: Journal) -> None:
        """Start whatever the log now waits for the server to do."""
        if self._replica.undelivered(journal):
            self._delivering.request(self._deliver)

    def deliver_again(self) -> None:
        self._replica.delivered.clear()
        self._delivering.request(self._deliver)

    async def _deliver(self, only: Callable[[Delivery], bool] = lambda _: True) -> None:
        journal = await self.latest()
        owed = list(filter(only, self._replica.undelivered(journal)))
        await self._directory.deliver(journal.summary.ruleset, owed, self._replica.delivered)

    def wake(self, number: int | None) -> None:
        """The store is said to have this record, or with None, may have changed in any way."""
        self._rumoured = max(self._rumoured, number or 0)
        self._catching_up.request(self._catch_up)

    async def _catch_up(self) -> None:
        number, self._rumoured = self._rumoured, 0
        await self._replica.catch_up(is_behind=number > self.head.number)

    async def attend(self, now: int) -> int | None:
        """Do what was due by `now`, and say when to look again."""
        due = await self._attend(now)
        if due is None or due > now:
            self._vain_looks = 0
            return due
        # What is still due is under way, or cannot be done yet.
        self._vain_looks = min(self._vain_looks + 1, _MOST_TICKS_APART)
        return now + round(1000 * self._node.settings.tick_seconds) * self._vain_looks

    async def _attend(self, now: int) -> int | None:
        journal, _ = await self.transact(lambda _: None, fresh=True)
        return self._replica.next_due(journal)

    def keep_time(self) -> None:
        """Credit any downtime now, so that those who look on see true clocks."""
        self._keeping_time.request(lambda: self.transact(lambda _: None))

    async def close(self) -> None:
        await self._catching_up.close()
        await self._delivering.close()
        await self._keeping_time.close()
