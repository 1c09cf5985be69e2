"""A long battle, served: a command, a spectator's joining and verifying at two lengths, and how
long another room waits meanwhile."""

import asyncio
import time
from hashlib import sha256
from tempfile import TemporaryDirectory

import uvloop

from benchmarks import drivers
from benchmarks.measures import medians
from benchmarks.skirmish import ROOT, WARLOG, cpu_seconds, on_core, started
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
        self.ready = {0: [], 1: []}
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
            file = await client.download(self.log)
        return {
            "µs a command": 1e6 * (played - before) / COMMANDS,
            "µs to join": 1e6 * joining,
        } | checking(file)


def checking(file):
    start = time.process_time()
    report = verify(logfile.load(file))
    checked = time.process_time()
    for entry in logfile.load(file).entries:
        sha256(entry.public), drivers.unpack(entry.public)
    if report.verdict != 3:
        raise RuntimeError(f"the log does not verify: {report}")
    return {
        "ms to verify": 1000 * (checked - start),
        "ms to decode and hash": 1000 * (time.process_time() - checked),
    }


async def worst_wait(bystander, work):
    """Of pings, which the event loop answers with no store."""
    task, waits = asyncio.ensure_future(work), []
    while not (task.done() and waits):
        start = time.perf_counter()
        await bystander.request(bystander.sockets[0], {"type": "ping"})
        waits.append(time.perf_counter() - start)
        await asyncio.sleep(0.002)
    await task
    return 1000 * max(waits)


async def stalls(url, log):
    """On a server that has just started, and so must rebuild the battle."""
    await (bystander := drivers.WarlogRoom(url, 0, drivers.Tally())).open()
    async with connect(url, name="Reader") as client:
        options = {"size": "gang", "rounds": 2}
        battle = await client.create("damn", options=options, bots=[None, "sensible"])
        works = {
            "nothing": lambda: asyncio.sleep(1),
            "rebuilding": lambda: client.watch(log, start=None),
            "exporting": lambda: client.download(log),
            "a house bot": lambda: defaults(battle),
        }
        return {
            f"worst ms, {name}": await worst_wait(bystander, work()) for name, work in works.items()
        }


async def defaults(battle):
    """The guest takes the first option, so that the driver's own thinking delays no ping."""
    while await battle.next_prompt():
        option = (await battle.options()).options[0]
        while not option.done:
            option = (await battle.options(option.command)).options[0]
        await battle.send(option.command)


def measure():
    async def lengths(url, server):
        await (room := Vigil(url, 0, drivers.Tally())).begin()
        costs = {length: await room.costs(length, server) for length in (SHORT, LONG)}
        return room.log, {
            f"{name} at {n}": value for n, own in costs.items() for name, value in own.items()
        }

    with TemporaryDirectory(dir=ROOT / "benchmarks", prefix="data-") as folder:
        serve = ([*WARLOG, "--data", folder], ROOT, r"ws://127\.0\.0\.1:\d+")
        with started(*serve) as (url, server), on_core(slice(1, 2)):
            log, figures = uvloop.run(asyncio.wait_for(lengths(url, server), LIMIT_SECONDS))
        with started(*serve) as (url, _), on_core(slice(1, 2)):
            return figures | uvloop.run(asyncio.wait_for(stalls(url, log), LIMIT_SECONDS))


def run():
    figures = {name: value for (_, name), value in medians({"warlog, SQLite": measure}).items()}
    names = {"command": "µs a command", "join": "µs to join", "verify": "ms to verify"}
    return {
        f"{key}_10000_vs_1000": round(
            figures[f"{name} at {LONG}"] / figures[f"{name} at {SHORT}"], 2
        )
        for key, name in names.items()
    } | {"worst_stall_ms": round(max(value for name, value in figures.items() if "worst" in name))}
