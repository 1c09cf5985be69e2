"""The heartbeat, and the outages that it shows, which no clock is charged for."""

import asyncio

from warlog_server import clock
from warlog_server.settings import Settings
from warlog_server.store.contract import Store, StoreError

_MISSED_BEATS = 5
"""After this many from every node, it is an outage. A shorter one, a node must notice itself."""
WATCH_SECONDS = 0.1
_STALL = 700
"""Milliseconds for which a node may stand still, or wait for a beat, and not be down."""


class Uptime:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._gap = max(1000, round(1000 * _MISSED_BEATS * settings.tick_seconds))
        self._last_beat = self.last_outage = 0
        self._outages: set[tuple[int, int]] = set()
        self._beating = asyncio.Lock()
        self._seen_up, self._idle = clock.now(), clock.idle()
        self._down_since: int | None = None
        self.is_in_doubt = False
        """A request has failed, so the next beat should not wait for its tick."""

    def needs_beat(self) -> bool:
        """Ask every `WATCH_SECONDS`: a longer silence shows that this process stood still."""
        idle, is_waiting = clock.idle(), self._beating.locked()
        if idle - self._idle > _STALL and self._down_since is None:
            self._down_since = self._last_beat if is_waiting else self._seen_up
        if not is_waiting:
            self._seen_up, self._idle = clock.now(), idle
        return self.is_in_doubt or self._down_since is not None

    async def beat(self) -> None:
        async with self._beating:
            await self._beat()

    async def _beat(self) -> None:
        self.is_in_doubt = False
        try:
            await self._report(clock.now())
        except StoreError:
            self._down_since = self._down_since or self._last_beat or None
            raise

    async def _report(self, now: int) -> None:
        # The first node of a store knows that it was down until now, however briefly.
        is_first = not self._last_beat and await self._store.is_alone()
        await self._store.beat(now, 0 if is_first else self._gap)
        if (since := self._down_since) is not None:
            # The store judges a long gap, since other nodes may have served meanwhile.
            start, stop = since if now - since <= self._gap else now, clock.now()
            if _STALL < stop - start <= 2 * self._gap:
                await self._store.add_outage(start, stop)
            self._down_since, self._seen_up, self._idle = None, clock.now(), clock.idle()
        # Another node may be late to report one that ended before the last.
        for start, stop in await self._store.outages(self.last_outage - 10 * self._gap):
            self._outages.add((start, stop))
            self.last_outage = max(self.last_outage, stop)
        self._last_beat = max(self._last_beat, now)

    @property
    def is_behind(self) -> bool:
        """Whether there may have been an outage that only `catch_up` can show."""
        return self.needs_beat() or clock.now() - self._last_beat > self._gap

    async def catch_up(self) -> None:
        if self.is_behind:
            async with self._beating:
                if self.is_behind:
                    await self._beat()

    def downtime(self, since: int, now: int) -> int:
        """In milliseconds."""
        if since >= self.last_outage:
            return 0
        total = 0
        # Several nodes may each have reported the same one.
        for start, stop in sorted(self._outages):
            total += max(0, min(stop, now) - max(start, since))
            since = max(since, stop)
        return total
