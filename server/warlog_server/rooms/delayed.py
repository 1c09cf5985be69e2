"""A battle as it stood a set time ago, for the spectators who are held behind."""

import asyncio
from collections import deque

from warlog_engine.vocabulary import Json, Refused
from warlog_protocol.messages import Head
from warlog_replay.journal import Journal
from warlog_replay.records import BadRecord, Chain, Entry, Record
from warlog_server import clock
from warlog_server.background import BackgroundTask
from warlog_server.node import Node
from warlog_server.rooms import frames
from warlog_server.rooms.followed import FollowedLog
from warlog_server.rooms.outbox import Outbox
from warlog_server.rooms.replica import Replica


class DelayedLog(FollowedLog):
    """Nothing is held back before play starts, or once it has ended."""

    def __init__(self, replica: Replica, node: Node, seconds: int) -> None:
        super().__init__(replica, node, frames.Followers(replica.info.id, node, is_live=False))
        self._delay, self._lock = 1000 * seconds, asyncio.Lock()
        self._keeping_up = BackgroundTask(node)
        self._start_afresh()
        replica.all_followers.append(self.followers)

    def _start_afresh(self, told: int = 0) -> None:
        """`told` is the last record that its followers have had."""
        self._journal: Journal | None = None
        self._chain, self._edition, self._told = Chain(), self.info.edition, told
        self._held: deque[tuple[Entry, Record[Json]]] = deque()

    async def latest(self) -> Journal:
        async with self._lock:
            if self._edition != self.info.edition:
                self._start_afresh(max(self._told, self._journal.number if self._journal else 0))
            try:
                entries = await self._node.store.read(self.info.id, self._chain.number + 1)
                if entries:
                    await self.followers.signer.load_seal(entries[-1])
                if self.followers.audiences:
                    return self._advance(entries)
                # The first reader may have a long way to come.
                return await self._node.shares.run(lambda: self._advance(entries), "browsing")
            except BadRecord:
                self.followers.dismiss()
                self._start_afresh()
                raise

    def _advance(self, entries: list[Entry]) -> Journal:
        fresh = [(entry, self._chain.add(entry, whole=True)) for entry in entries]
        self._held += fresh
        news = (record for _, record in fresh if record.number > self._told)
        events = (event for record in news for event in record.events)
        seated = [event["guest"] for event in events if event["type"] == "reseated"]
        # Their clock is running, and on resuming they are no longer held.
        self.followers.dismiss(lambda audience: audience.guest in seated)
        if (journal := self._journal) is None:
            journal = self._journal = Journal.open(self._held.popleft()[0])
        cutoff = clock.now() - self._delay
        while self._held and (
            self._held[0][1].time <= cutoff
            or self._held[-1][1].secret is not None
            or journal.summary.status == "open"
        ):
            step = journal.fold(*self._held.popleft())
            if journal.number > self._told:
                self.followers.publish(journal, step)
        return journal

    async def show(
        self, outbox: Outbox, audience: frames.Audience, origin: Head | int | None
    ) -> int:
        # Another node's clock may be ahead. That is no sign of a changed history.
        if isinstance(origin, Head) and origin.number > (await self.signed_head()).number:
            raise Refused("unavailable", "Spectators are held behind that record; try again.")
        number = await super().show(outbox, audience, origin)
        self._keeping_up.request(self._keep_up)
        return number

    async def _keep_up(self) -> None:
        while self.followers.audiences:
            if (await self.latest()).summary.outcome is not None:
                return
            wait = min(self._node.settings.tick_seconds, self._delay / 1000)
            if self._held:
                wait = min(wait, (self._held[0][1].time + self._delay - clock.now()) / 1000)
            await asyncio.sleep(max(0, wait))

    async def close(self) -> None:
        await self._keeping_up.close()
