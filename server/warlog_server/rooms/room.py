"""One log in memory: its queue, its alarms and its errands. Who may do what is left to its kind."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import structlog

from warlog_engine.decider.deliveries import Delivery
from warlog_engine.vocabulary import SERVER, Command, Json, Refused, accepted
from warlog_protocol import messages
from warlog_replay.journal import Journal
from warlog_replay.receipts import Receipt
from warlog_server.chores import Chore
from warlog_server.connections.outbox import Outbox
from warlog_server.node import Node
from warlog_server.rooms import frames, thinking
from warlog_server.rooms.replica import Replica
from warlog_server.rooms.stage import Stage
from warlog_server.store.contract import Conflict, Guest, LogInfo, StoreError

if TYPE_CHECKING:
    from warlog_server.rooms.directory import Rooms

logger = structlog.get_logger()
T = TypeVar("T")

PASSING = (*messages.TRY_AGAIN, "newer_rules")
"""Refusals that another try, or another node, may get past."""
LOST = ("damaged", "unknown_log")

_RACES = 8
_MOST_TICKS_APART = 30


class Room(Stage):
    def __init__(self, info: LogInfo, node: Node, rooms: "Rooms") -> None:
        super().__init__(info, node, frames.Followers(info.id, node))
        self._rooms = rooms
        self._replica = Replica(info, node, self.followers)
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

    def unfollow(self, outbox: Outbox) -> None:
        self.followers.remove(outbox)

    @property
    def head(self) -> messages.Head:
        return self._replica.head

    async def _latest(self) -> Journal:
        await self._replica.catch_up()
        return await self._replica.journal()

    async def _contend(self, act: Callable[[Journal], Awaitable[T]], *, fresh: bool = False) -> T:
        """Act on the replica. If another node turns out to be ahead, catch up and act afresh.

        `fresh` is for an act that may write nothing, and so never find out.
        """
        async with self._lock:
            # With no followers no wake-ups come, and a lost race costs a rebuild.
            if fresh or not self.followers.audiences:
                await self._replica.catch_up()
            for _ in range(_RACES):
                journal = await self._replica.journal()
                try:
                    return await act(journal)
                except Conflict:
                    self._node.metrics.conflicts.inc()
                except Refused as refusal:
                    if refusal.code in ("unknown", "fault") or not await self._replica.catch_up():
                        raise
        raise Refused("unavailable", "This log is too busy; try again.")

    async def _submit(
        self, journal: Journal, seat: int, command_id: str, prompt: str, command: Command | Json
    ) -> int:
        """A repeat gets its first answer. Otherwise any clock that has run out comes first."""
        if (number := journal.accepted.get((seat, command_id))) is not None:
            self._carry_on(journal)
            return number
        return await self._write(await self._ring(journal), seat, command_id, prompt, command)

    async def _write(
        self, journal: Journal, seat: int, command_id: str, prompt: str, command: Command | Json
    ) -> int:
        decider = journal.decider
        read = accepted(decider.commands.read(command)) if isinstance(command, dict) else command
        resolved = accepted(await thinking.resolve(journal, read))
        try:
            number = await self._replica.write(seat, command_id, prompt, resolved)
        except StoreError as error:
            self._node.store_failed(error)
            # If it was stored after all, the followers must hear of it.
            self.wake(None)
            raise Refused(
                "unknown", "The command may or may not be stored; send it again."
            ) from None
        self._carry_on(journal)
        return number

    async def _ring(self, journal: Journal) -> Journal:
        """Log every alarm that is due once downtime is credited."""
        if journal.decider.alarm(journal.state) is None:
            return journal
        now = await self._replica.bring_up_to_date(journal)
        while (alarm := journal.decider.alarm(journal.state)) is not None and alarm.at <= now:
            try:
                await self._write(journal, SERVER, "", "", alarm.command)
            except Refused as refusal:
                if refusal.code in PASSING:
                    raise
                if refusal.code not in ("not_due", "log_full"):
                    logger.error("an alarm was refused", log=self.info.id, code=refusal.code)
                return await self._replica.journal()
        return journal

    async def relay(self, command_id: str, command: Command | Json) -> None:
        """Log, once, what another log wants."""
        await self._contend(lambda journal: self._submit(journal, SERVER, command_id, "", command))

    def _carry_on(self, journal: Journal) -> None:
        """Start whatever the log now waits for the server to do."""
        if self._replica.errands(journal):
            self._delivering.request(self._deliver)

    def repeat_errands(self) -> None:
        self._replica.delivered.clear()
        self._delivering.request(self._deliver)

    async def _deliver(self, only: Callable[[Delivery], bool] = lambda _: True) -> None:
        # Not with the lock held, since the other log may be wanting something of this one.
        async with self._lock:
            journal = await self._latest()
            wants: Sequence[Delivery] = list(filter(only, self._replica.errands(journal)))
        delivered = self._replica.delivered
        await self._rooms.post.deliver(journal.summary.ruleset, wants, delivered)

    def wake(self, number: int | None) -> None:
        """The store is said to have this record, or with None, may have changed in any way."""
        self._rumoured = max(self._rumoured, number or 0)
        self._catching_up.request(self._catch_up)

    async def _catch_up(self) -> None:
        async with self._lock:
            number, self._rumoured = self._rumoured, 0
            await self._replica.catch_up(is_behind=number > self._replica.published)

    async def attend(self, now: int) -> int | None:
        """Do what was due by `now`, and say when to look again."""

        async def act(journal: Journal) -> int | None:
            due = await self._attend(await self._ring(journal), now)
            self._carry_on(await self._replica.journal())
            if due is None or due > now:
                self._vain_looks = 0
                return due
            # What is still due is under way, or cannot be done yet.
            self._vain_looks = min(self._vain_looks + 1, _MOST_TICKS_APART)
            return now + round(1000 * self._node.settings.tick_seconds) * self._vain_looks

        return await self._contend(act, fresh=True)

    def keep_time(self) -> None:
        """Credit any downtime now, so that those who look on see true clocks."""
        self._keeping_time.request(lambda: self._contend(self._ring))

    async def _attend(self, journal: Journal, now: int) -> int | None:
        return self._replica.next_due(journal)

    async def close(self) -> None:
        await self._catching_up.close()
        await self._delivering.close()
        await self._keeping_time.close()
