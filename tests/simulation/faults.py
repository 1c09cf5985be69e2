"""One node's unreliable way to a real store."""

import asyncio
from contextlib import suppress

from warlog_server.store.contract import Conflict, StoreError

FAILURE_CHANCE, APPEND_FAILURE_CHANCE = 0.04, 0.15


class FaultyStore:
    def __init__(self, run):
        self._run, self._rng, self._tally = run, run.world.rng, run.tally
        self.shared = run.shared
        self.subscriber, self.watched, self.is_cut = None, set(), False

    def __getattr__(self, name):
        return lambda *arguments: self._call(name, *arguments)

    async def _call(self, name, *arguments):
        world, fate = self._run.world, None
        await asyncio.sleep(world.lag())
        if self.is_cut:
            raise StoreError("this node is dead")
        if name == "append":
            self._run.rolls.attempted(arguments[0].id, arguments[2])
        chance = APPEND_FAILURE_CHANCE if name == "append" else FAILURE_CHANCE
        if self._run.is_stormy and self._rng.random() < chance:
            # Only a store across a network can act after it has been given up on.
            fate = self._rng.choice(["before", "after", "long after"][: 2 + self.shared])
            self._tally[
                f"appends that failed {fate}" if name == "append" else "other failures"
            ] += 1
        if fate == "long after":
            self._apply_later(name, arguments)
        elif fate != "before":
            result = await self._apply(name, arguments)
            await asyncio.sleep(world.lag())
        if fate or self.is_cut:
            raise StoreError("the store did not answer")
        return result

    def _apply_later(self, name, arguments):
        straggler = self._straggle(name, arguments)
        try:
            self._run.group.create_task(straggler)
        except RuntimeError:
            # The run has failed, and before Python 3.13 its group leaves what it refuses open.
            straggler.close()
            raise

    async def _straggle(self, name, arguments):
        await asyncio.sleep(self._rng.random() * 2)
        with suppress(Conflict):
            await self._apply(name, arguments)

    async def _apply(self, name, arguments):
        try:
            result = await getattr(self._run.store, name)(*arguments)
        except Conflict:
            self._tally["lost races"] += 1
            raise
        if name == "append":
            self._run.rolls.stored(arguments[0].id, arguments[2])
        for other in self._run.links if name in ("create", "append") else ():
            if other.subscriber is not None:
                if name == "create" or arguments[3]:
                    self._wake(other.subscriber.lobby_changed)
                if name == "append" and other is not self and arguments[0].id in other.watched:
                    self._wake(other.subscriber.log_changed, arguments[0].id, arguments[2].number)
        return result

    def _wake(self, call, *arguments):
        copies = self._rng.choices([0, 1, 2], [1, 8, 1])[0]
        self._tally[["lost wake-ups", "wake-ups", "repeated wake-ups"][copies]] += 1
        for _ in range(copies):
            self._run.world.call_later(self._run.world.lag(), call, *arguments)

    def listen(self, subscriber):
        self.subscriber = subscriber

    def watch(self, log):
        self.watched.add(log)

    def unwatch(self, log):
        self.watched.discard(log)
