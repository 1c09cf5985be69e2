"""The heartbeat, and the gaps in it, which no clock is charged for."""

from warlog_server.settings import Settings
from warlog_server.store.contract import Store

_MISSED_BEATS = 5
"""After this many from every node, it is an outage."""


class Uptime:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._gap = max(1000, round(1000 * _MISSED_BEATS * settings.tick_seconds))
        self._last_beat = self.last_outage = 0

    async def beat(self, now: int) -> None:
        # The only server of its store knows that it was down until it started, however briefly.
        is_starting_alone = not (self._last_beat or self._store.shared)
        await self._store.beat(now, 0 if is_starting_alone else self._gap)
        for _, stop in await self._store.outages(self.last_outage):
            self.last_outage = max(self.last_outage, stop)
        self._last_beat = max(self._last_beat, now)

    async def downtime(self, since: int, now: int) -> int:
        """In milliseconds. It asks the store only after a gap."""
        # A move can be the first thing that a laptop does on waking.
        if now - self._last_beat > self._gap:
            await self.beat(now)
        if since >= self.last_outage:
            return 0
        outages = await self._store.outages(since)
        return sum(max(0, min(stop, now) - max(start, since)) for start, stop in outages)
