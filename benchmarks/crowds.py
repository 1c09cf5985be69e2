"""Many connections: one battle's fan-out to 1,000 spectators, and what idle ones cost."""

import asyncio
import re
import resource
import time
from functools import partial
from statistics import median
from urllib.request import ProxyHandler, build_opener

import uvloop

from benchmarks import drivers
from benchmarks.measures import medians, ratio
from benchmarks.skirmish import CONTENDERS, cpu_seconds, on_core, serving

SPECTATORS, COMMANDS, IDLE, LIMIT_SECONDS = 1000, 60, 2000, 120
IDLE_SECONDS = 1
_DIRECT = build_opener(ProxyHandler({}))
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


async def rooms_in_memory(url):
    page = await asyncio.to_thread(lambda: _DIRECT.open(f"http{url[2:]}/metrics").read().decode())
    return float(re.search(r"^warlog_rooms (.+)$", page, re.MULTILINE)[1])


async def come_and_go(url, server):
    """Two crowds of battles, one after the other. The second should fit where the first was."""
    grown, left = [], []
    for crowd in range(2):
        rooms = [drivers.WarlogRoom(url, n, drivers.Tally()) for n in range(IDLE // 4)]
        for room in rooms:
            await room.open()
        before = server.memory_info().rss
        for room in rooms:
            await room.set_up(str(crowd))
        grown.append((server.memory_info().rss - before) / len(rooms) / 1024)
        for room in rooms:
            await asyncio.gather(*(socket.close() for socket in room.sockets))
        await asyncio.sleep(3 * IDLE_SECONDS)
        left.append(await rooms_in_memory(url))
    return {"KiB a battle": grown[0], "KiB a later battle": grown[1], "battles left": max(left)}


def idle_battles():
    command = [*CONTENDERS["warlog, SQLite"][0], f"--limit=idle_seconds={IDLE_SECONDS}"]
    with serving(command) as (url, (server,)), on_core(slice(1, 2)):
        return uvloop.run(asyncio.wait_for(come_and_go(url, server), LIMIT_SECONDS))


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
    connections, battles = against_the_floor(idle), medians({SERVERS[0]: idle_battles})
    return {
        "idle_connection_vs_floor": ratio(connections, "KiB a connection", *SERVERS),
        "idle_battles_in_memory": battles[SERVERS[0], "battles left"],
    }
