"""Many connections: one battle's fan-out to 1,000 spectators, and what idle ones cost."""

import asyncio
import resource
import time
from functools import partial
from statistics import median

import uvloop

from benchmarks import drivers
from benchmarks.measures import medians, ratio
from benchmarks.skirmish import CONTENDERS, cpu_seconds, on_core, serving

SPECTATORS, COMMANDS, IDLE, LIMIT_SECONDS = 1000, 60, 2000, 120
SERVERS = ("warlog, SQLite", "the floor, SQLite")


class Enough(Exception):
    pass


async def onlooker(room, log=None):
    """A connection that the server has taken in, and that follows `log` if there is one."""
    if isinstance(room, drivers.FloorRoom):
        await (socket := await room.dial(f"/{room.number}")).recv()
        return socket
    socket = await room.dial(subprotocols=["warlog.v1.msgpack"])
    await room.request(socket, {"type": "hello"})
    if log:
        await room.request(socket, {"type": "follow", "log": log})
    return socket


async def fan_out(url, servers, room_type):
    room, waits = room_type(url, 0, drivers.Tally()), []
    await room.open()
    log, view = await room.set_up("0") if room_type is drivers.WarlogRoom else (None, None)
    crowd, exchange = [await onlooker(room, log) for _ in range(SPECTATORS)], room.exchange

    async def told_to_all(*arguments):
        start = time.perf_counter()
        told = await exchange(*arguments)
        for socket in crowd:
            await socket.recv()
        waits.append(time.perf_counter() - start)
        if len(waits) == COMMANDS:
            raise Enough
        return told

    room.exchange, before = told_to_all, cpu_seconds(servers)
    try:
        await (room.fight(log, view) if log else room.play())
    except Enough:
        cpu = cpu_seconds(servers) - before
    for socket in room.sockets:
        socket.transport.abort()
    return {"ms until the last has it": 1000 * median(waits), "ms of CPU": 1000 * cpu / COMMANDS}


async def idle(url, servers, room_type):
    room = room_type(url, 0, drivers.Tally())
    await onlooker(room)
    before = servers[0].memory_info().rss
    for _ in range(IDLE):
        await onlooker(room)
    grown = servers[0].memory_info().rss - before
    for socket in room.sockets:
        socket.transport.abort()
    return {"KiB a connection": grown / IDLE / 1024}


def against_the_floor(work):
    def measure(name):
        command, room_type = CONTENDERS[name]
        with serving(command) as (url, servers), on_core(slice(1, 2)):
            return uvloop.run(asyncio.wait_for(work(url, servers, room_type), LIMIT_SECONDS))

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 2 * IDLE)), hard))
    return medians({name: partial(measure, name) for name in SERVERS})


def run_fan_out():
    return {
        "fan_out_vs_floor": ratio(against_the_floor(fan_out), "ms until the last has it", *SERVERS)
    }


def run_idle():
    return {
        "idle_connection_vs_floor": ratio(against_the_floor(idle), "KiB a connection", *SERVERS)
    }
