"""What going back in a log costs at two lengths, and what opening a large finished battle costs."""

import asyncio
import random
import time
from tempfile import TemporaryDirectory

import uvloop

from benchmarks import drivers
from benchmarks.long import LIMIT_SECONDS, LONG, SHORT, Vigil
from benchmarks.measures import medians
from benchmarks.neighbours import empire_battle
from benchmarks.skirmish import (
    ADDRESS,
    CONTENDERS,
    ROOT,
    WARLOG,
    cpu_seconds,
    on_core,
    serving,
    started,
)
from warlog_client import connect
from warlog_replay import logfile
from warlog_replay.records import chained
from warlog_replay.verify import verify

TIMES, STEP = 200, 4
"""Each cost is taken so often, so many records apart, to meet every distance from a checkpoint."""


class Split(Vigil):
    """Each player is on a node of their own."""

    def address(self):
        return self.url[len(self.sockets) % 2]

    async def race(self, number):
        """Both chat at once, so that one node's append is lost and decided again."""
        chat = {"type": "command", "log": self.log, "id": f"chat-{number}"}
        for socket in self.sockets[:2]:
            await socket.send(drivers.pack(chat | {"command": {"type": "chat", "text": "Hi"}}))
        for socket in self.sockets[:2]:
            # Two frames and an acknowledgement.
            for _ in range(3):
                await socket.recv()
        self.number += 2

    async def costs(self, length):
        await self.wait_until(length - TIMES * STEP)
        socket = await self.dial(subprotocols=["warlog.v1.msgpack"])
        await self.request(socket, {"type": "hello"})
        waits = dict.fromkeys(("resume", "audit", "race"), 0)

        async def timed(name, request):
            start = time.perf_counter()
            await request
            waits[name] += time.perf_counter() - start

        while self.number < length:
            follow = {"type": "follow", "log": self.log}
            _, head = await self.request(socket, follow)
            await self.request(socket, {"type": "unfollow", "log": self.log})
            await self.wait_until(self.number + 1)
            after = {"number": head["number"], "hash": head["hash"]}
            await timed("resume", self.request(socket, follow | {"after": after}))
            await self.request(socket, {"type": "unfollow", "log": self.log})
            audit = {"type": "audit", "log": self.log, "record": random.randint(1, self.number)}
            await timed("audit", self.request(socket, audit))
            await timed("race", self.race(self.number))
            await self.wait_until(self.number + 1)
        return {f"ms to {name} at {length}": 1000 * wait / TIMES for name, wait in waits.items()}


def going_back():
    async def lengths(urls):
        await (room := Split(urls, 0, drivers.Tally())).begin()
        return await room.costs(SHORT) | await room.costs(LONG)

    with (
        serving(CONTENDERS["warlog, Redis"][0]) as (url, (node, _)),
        started(node.cmdline(), ROOT, ADDRESS) as (other_url, _),
        on_core(slice(1, 2)),
    ):
        return uvloop.run(asyncio.wait_for(lengths([url, other_url]), LIMIT_SECONDS))


async def opening(url, server, log):
    async with connect(url) as client:
        before = cpu_seconds([server])
        await client.watch(log, start=None)
        opened = cpu_seconds([server]) - before
        file = await client.download(log)
    start = time.process_time()
    list(chained(logfile.load(file).entries))
    read = time.process_time()
    verify(logfile.load(file))
    seconds = {"open": opened, "read": read - start, "verify": time.process_time() - read}
    return {f"ms of CPU to {name}": 1000 * value for name, value in seconds.items()}


def run():
    with TemporaryDirectory(dir=ROOT / "benchmarks", prefix="data-") as folder:
        serve = ([*WARLOG, "--data", folder], ROOT, ADDRESS)
        with started(*serve) as (url, _):
            log, _ = uvloop.run(asyncio.wait_for(empire_battle(url), LIMIT_SECONDS))

        def restart():
            with started(*serve) as (url, server):
                return uvloop.run(opening(url, server, log))

        figures = medians({"two nodes, Redis": going_back, "Empire, SQLite": restart})
    costs = {name: value for (_, name), value in figures.items()}
    return {
        f"{name}_10000_vs_1000": round(
            costs[f"ms to {name} at {LONG}"] / costs[f"ms to {name} at {SHORT}"], 2
        )
        for name in ("resume", "audit", "race")
    } | {"open_vs_verify": round(costs["ms of CPU to open"] / costs["ms of CPU to verify"], 3)}
