"""Every resolution that any node tried to store, whether or not it got there."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from tests.support.players import check_witnessed
from warlog_replay.records import read_record


def dice_of(record):
    return record.dice, [event for event in record.events if event["type"] == "roll"]


class Rolls:
    def __init__(self, tally):
        self.open = set()
        """The logs that end on a declaration."""
        self._tally, self._attempts, self._declared = tally, defaultdict(list), asyncio.Event()

    def attempted(self, log, entry):
        if (record := read_record(entry.public, entry.number)).resolves is not None:
            self._attempts[log, record.resolves].append(record)

    def stored(self, log, entry):
        if read_record(entry.public, entry.number).witnesses is None:
            self.open.discard(log)
        else:
            self.open.add(log)
            self._declared.set()

    async def await_one(self, seconds):
        self._declared.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._declared.wait()

    def check_against(self, log, entries, players):
        for record in check_witnessed(entries, players, self._tally):
            attempts = self._attempts[log, record.resolves]
            self._tally["resolutions made again"] += len(attempts) - 1
            assert all(dice_of(one) == dice_of(record) for one in attempts), "a die changed"
