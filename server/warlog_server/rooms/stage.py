"""A log as its readers get it: followed, signed, downloaded and audited."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator

from msgspec.structs import replace

from warlog_engine.vocabulary import Refused
from warlog_protocol import messages
from warlog_replay import logfile
from warlog_replay.audit import Auditor
from warlog_replay.findings import RecordAudit
from warlog_replay.journal import Journal
from warlog_replay.receipts import Receipt
from warlog_replay.records import BadRecord, Entry
from warlog_server.connections.outbox import Outbox
from warlog_server.node import Node
from warlog_server.rooms import frames
from warlog_server.store.contract import LogInfo

_BATCH = 256


class Stage(ABC):
    """It asks nobody who they are. The lock is fair, and keeps reads behind a pending change."""

    def __init__(self, info: LogInfo, node: Node, followers: frames.Followers) -> None:
        self.info, self.followers, self._node = info, followers, node
        self._lock = asyncio.Lock()

    @property
    @abstractmethod
    def head(self) -> messages.Head:
        """The last record that its followers have been sent."""

    @abstractmethod
    async def _latest(self) -> Journal:
        """With the lock held."""

    async def signed_head(self) -> Receipt:
        async with self._lock:
            return frames.receipt(await self._latest(), self._node.signer)

    async def file(self, head: Receipt) -> AsyncIterator[bytes]:
        """In pieces, so that a slow reader holds little memory."""
        yield logfile.HEADER
        for start in range(0, head.number + 1, _BATCH):
            yield logfile.blocks(
                await self._read(start, min(start + _BATCH, head.number + 1)), head
            )
        yield logfile.signature_block(head)

    async def findings(self, head: Receipt, last: int) -> RecordAudit:
        """From what a download holds, and no more, so that it can betray no secret."""
        if last > head.number:
            raise Refused("unknown_record", f"This log has records 0 to {head.number}.")
        (first,) = await self._read(0, 1)
        auditor = Auditor(first, self.info.secret if head.final else None, only=last)
        for start in range(1, last + 1, _BATCH):
            entries = await self._read(start, min(start + _BATCH, last + 1))
            shown = entries if head.final else [replace(entry, parts=()) for entry in entries]
            await asyncio.to_thread(auditor.add_all, shown)
        return auditor.findings

    async def show(
        self, outbox: Outbox, audience: frames.Audience, origin: messages.Head | int | None
    ) -> int:
        """Bring a follower from `origin` to the head, and keep them there. Gives its number."""
        async with self._lock:
            journal = await self._latest_for(audience)
            if origin is None or origin == journal.number:
                outbox.send(frames.snapshot(journal, audience, self._node.signer))
                return self._attach(outbox, audience)
            if origin == self.head:
                return self._attach(outbox, audience)
            if (origin if isinstance(origin, int) else origin.number) >= journal.number:
                raise Refused(*frames.DIVERGED)
        # The bulk goes at the reader's pace while the room plays on.
        catch_up = frames.CatchUp(origin, audience, self._node.signer)
        while self.head.number - catch_up.next_number >= catch_up.stretch:
            for message in await asyncio.to_thread(catch_up.add, await self._next_batch(catch_up)):
                await outbox.send_paced(message)
        async with self._lock:
            await self._latest_for(audience)
            while catch_up.next_number <= self.head.number:
                for message in catch_up.add(await self._next_batch(catch_up)):
                    outbox.send(message)
            if catch_up.head != self.head:
                raise Refused(*frames.DIVERGED)
            return self._attach(outbox, audience)

    async def _latest_for(self, audience: frames.Audience) -> Journal:
        journal = await self._latest()
        if not audience.is_allowed(journal.summary):
            raise Refused(*frames.SEAT_MOVED)
        return journal

    def _attach(self, outbox: Outbox, audience: frames.Audience) -> int:
        self.followers.add(outbox, audience)
        return self.head.number

    async def _next_batch(self, catch_up: frames.CatchUp) -> list[Entry]:
        return await self._read(catch_up.next_number, min(catch_up.next_stop, self.head.number + 1))

    async def _read(self, start: int, stop: int) -> list[Entry]:
        entries = await self._node.store.read(self.info.id, start, stop)
        if len(entries) != stop - start:
            missing = set(range(start, stop)) - {entry.number for entry in entries}
            raise BadRecord(min(missing, default=start), "it is missing")
        return entries
