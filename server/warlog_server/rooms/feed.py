"""The live feed: every battle on every node, as it opens, fills, starts and ends."""

import asyncio

from warlog_protocol import messages
from warlog_protocol.codec import Codec
from warlog_server.background import BackgroundTask
from warlog_server.node import Node
from warlog_server.rooms.outbox import Outbox, packet
from warlog_server.store.contract import Guest, StoredListing

_PAGE = 100


class _Reader:
    def __init__(self, guest: Guest | None, position: int, tournaments: bool) -> None:
        self.guest, self.position, self.tournaments = guest, position, tournaments

    def take(self, position: int, stored: StoredListing | None) -> messages.News | None:
        """Move on to a change, and give it if it is both new and this reader's to see."""
        is_new, self.position = position > self.position, max(position, self.position)
        if (
            stored is None
            or not is_new
            or stored.summary.kind == "postgame"
            or (stored.summary.kind != "battle" and not self.tournaments)
        ):
            return None
        if stored.place != "none" or (self.guest and self.guest.id in stored.guests):
            return messages.News(position, stored.listing)
        return None


class Feed:
    def __init__(self, node: Node) -> None:
        self._store = node.store
        self._readers: dict[Outbox, _Reader] = {}
        self._spreading = BackgroundTask(node)
        self._lock = asyncio.Lock()

    async def add(self, outbox: Outbox, guest: Guest | None, request: messages.Feed) -> int:
        self.remove(outbox)
        last, after = await self._store.last_change(), request.after
        reader = _Reader(guest, last if after is None else min(after, last), request.tournaments)
        # The backlog goes at this reader's own pace.
        while reader.position < last and (
            page := await self._store.changes(reader.position, _PAGE)
        ):
            for change in page:
                if news := reader.take(*change):
                    await outbox.send_paced(news)
        # Not in the middle of a page, which may have begun beyond this reader's position.
        async with self._lock:
            self._readers[outbox] = reader
        self.wake()
        return reader.position

    def remove(self, outbox: Outbox) -> None:
        self._readers.pop(outbox, None)

    def wake(self) -> None:
        if self._readers:
            self._spreading.request(self._spread)

    async def _spread(self) -> None:
        async with self._lock:
            if not self._readers:
                return
            oldest = min(reader.position for reader in self._readers.values())
            page = await self._store.changes(oldest, _PAGE)
            for change in page:
                self._tell(*change)
        if len(page) == _PAGE:
            self.wake()

    def _tell(self, position: int, stored: StoredListing | None) -> None:
        packets: dict[Codec, bytes] = {}
        for outbox, reader in self._readers.items():
            if news := reader.take(position, stored):
                if outbox.codec not in packets:
                    packets[outbox.codec] = packet(outbox.codec, news)
                outbox.push(packets[outbox.codec])

    async def close(self) -> None:
        await self._spreading.close()
