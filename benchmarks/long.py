"""A long battle, served: a command, a spectator's joining and verifying at two lengths."""

import asyncio
import time
from functools import partial
from hashlib import sha256

import uvloop

from benchmarks import drivers
from benchmarks.measures import medians, ratio
from benchmarks.skirmish import CONTENDERS, cpu_seconds, on_core, serving
from warlog_client import connect
from warlog_replay import logfile
from warlog_replay.verify import verify

SHORT, LONG, COMMANDS, JOINS, LIMIT_SECONDS = 1000, 10_000, 800, 300, 240
# They cannot reach one another, so that the table is the same at every length.
ARMY = {"units": [{"unit": "infantry", "count": 60}]}
TABLE = {"name": "Apart", "rows": ["." * 30] * 24, "zones": [[0, 0, 30, 2], [0, 22, 30, 2]]}
OPTIONS = {"map": TABLE, "squads": [ARMY] * 2, "budget": 360, "rounds": 100}


class Vigil(drivers.WarlogRoom):
    """Its units wait, one after another."""

    options, units = OPTIONS, 60

    async def begin(self):
        await self.open()
        self.log, view = await self.set_up("long")
        self.number, self.prompts = 6, view["prompts"]
        self.ready, self.files = {0: [], 1: []}, {}
        for socket in self.sockets[2:]:
            socket.transport.abort()

    async def wait_until(self, number):
        while self.number < number:
            seat = self.prompts[0]["seat"]
            self.ready[seat] = self.ready[seat] or [
                f"{'RB'[seat]}{n + 1}" for n in range(self.units)
            ]
            command = {"type": "turn", "unit": self.ready[seat].pop(), "action": "wait"}
            message = {
                "type": "command",
                "log": self.log,
                "id": str(self.number),
                "command": command,
            }
            message["prompt"] = self.prompts[0]["id"]
            frame = await self.exchange(
                self.sockets[seat], self.sockets[1 - seat], drivers.pack(message)
            )
            self.number, self.prompts = frame["number"], frame["patch"]["prompts"]

    async def costs(self, length, server):
        await self.wait_until(length - COMMANDS)
        before = cpu_seconds([server])
        await self.wait_until(length)
        played = cpu_seconds([server])
        socket = await self.dial(subprotocols=["warlog.v1.msgpack"])
        await self.request(socket, {"type": "hello"})
        for _ in range(JOINS):
            await self.request(socket, {"type": "follow", "log": self.log})
        socket.transport.abort()
        joining = (cpu_seconds([server]) - played) / JOINS
        async with connect(self.url) as client:
            self.files[length] = await client.download(self.log)
        return {"µs a command": 1e6 * (played - before) / COMMANDS, "µs to join": 1e6 * joining}


def checking(file, times):
    """A short file is checked more times, so that both lengths meet as much of the noise."""
    start = time.process_time()
    for _ in range(times):
        if (report := verify(logfile.load(file))).verdict != 3:
            raise RuntimeError(f"the log does not verify: {report}")
    checked = time.process_time()
    for _ in range(times):
        for entry in logfile.load(file).entries:
            sha256(entry.public), drivers.unpack(entry.public)
    return {
        "ms to verify": 1000 * (checked - start) / times,
        "ms to decode and hash": 1000 * (time.process_time() - checked) / times,
    }


def measure(files):
    async def lengths(url, server):
        await (room := Vigil(url, 0, drivers.Tally())).begin()
        costs = {length: await room.costs(length, server) for length in (SHORT, LONG)}
        files.update(room.files)
        return {f"{name} at {n}": value for n, own in costs.items() for name, value in own.items()}

    with serving(CONTENDERS["warlog, SQLite"][0]) as (url, (server,)), on_core(slice(1, 2)):
        return uvloop.run(asyncio.wait_for(lengths(url, server), LIMIT_SECONDS))


def run():
    files = {}
    served = medians({"warlog, SQLite": partial(measure, files)})
    costs = {name: value for (_, name), value in served.items()}
    checks = {f"{n} records": partial(checking, file, LONG // n) for n, file in files.items()}
    checked = medians(checks, rounds=15)
    return {
        f"{key}_10000_vs_1000": round(costs[f"{name} at {LONG}"] / costs[f"{name} at {SHORT}"], 2)
        for key, name in {"command": "µs a command", "join": "µs to join"}.items()
    } | {"verify_10000_vs_1000": ratio(checked, "ms to verify", *reversed(checks))}
