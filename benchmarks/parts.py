"""The CPU that each kind of work costs a node and a cluster of three shards, with an archive."""

import asyncio
import json
import sys
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import uvloop

from benchmarks.measures import medians
from benchmarks.random_players import BATTLES, WARM_UP_BATTLES
from benchmarks.real_play import printed
from benchmarks.skirmish import ADDRESS, ROOT, WARLOG, cpu_seconds, on_core, started
from tests.support.redis_server import RedisCluster
from warlog_client import connect
from warlog_client.connection import open_socket
from warlog_protocol import messages
from warlog_protocol.codec import MSGPACK
from warlog_server.store.redis.keys import SITE

QUIET_SECONDS, QUIET_BATTLES, SHORT_BATTLES, READERS, LIMIT_SECONDS = 8, 500, 50, 200, 300
LATE_READERS, BACKLOG_SECONDS = 20, 3


class Meter:
    def __init__(self, cluster, nodes):
        shards = sorted(cluster.servers, key=lambda one: one is not cluster.holding(SITE))
        self._processes = [*nodes, *(psutil.Process(one.process.pid) for one in shards)]

    async def spent(self, work):
        """Microseconds: on the first node, on the second, on Redis, and on its tables."""
        before = [cpu_seconds([one]) for one in self._processes]
        await work
        after = [cpu_seconds([one]) for one in self._processes]
        first, second, tables, *others = (1e6 * (b - a) for a, b in zip(before, after, strict=True))
        return first, second, tables + sum(others), tables - sum(others) / len(others)


async def short_battles(url):
    """Two new guests meet in a public battle, and one concedes: four changes to the lobby."""
    for _ in range(SHORT_BATTLES):
        async with connect(url, name="Red") as red, connect(url, name="Blue") as blue:
            made = await red.create("damn")
            joined = await blue.join(made.invitations[0])
            await joined.next_prompt()
            await joined.concede()


@asynccontextmanager
async def lobby_readers(url, count, after=None):
    """Gives a count of the news that they are sent. Changes that come close together merge."""
    told = Counter()

    async def read(socket):
        async for data in socket:
            told["news"] += isinstance(MSGPACK.read_from_server(data), messages.News)

    async with AsyncExitStack() as stack:
        for _ in range(count):
            socket = await stack.enter_async_context(await open_socket(url, MSGPACK))
            for request in (messages.Hello(), messages.Feed(after=after)):
                await socket.send(MSGPACK.encode(request))
            stack.callback(asyncio.create_task(read(socket)).cancel)
        yield told


async def backlog(url):
    """Each reader has the node read the whole feed for it, in full pages, as on a busy site."""
    async with lobby_readers(url, LATE_READERS, after=0) as told:
        await asyncio.sleep(BACKLOG_SECONDS)
    return told["news"]


async def parts(meter, url, other_url):
    figures = {}
    await short_battles(url)
    node, _, redis, tables = await meter.spent(short_battles(url))
    for name, spent in (("node", node), ("Redis", redis), ("tables", tables)):
        figures[f"a battle's ends, {name}"] = spent / SHORT_BATTLES
    async with lobby_readers(other_url, 1) as few:
        _, one, _, _ = await meter.spent(short_battles(url))
    async with lobby_readers(other_url, 1 + READERS) as crowd:
        _, many, _, _ = await meter.spent(short_battles(url))
    _, node, redis, _ = await meter.spent(changes := asyncio.create_task(backlog(other_url)))
    figures["a change, node"] = node / changes.result()
    figures["a change, Redis"] = redis / changes.result()
    figures["a change, a reader"] = (many - one) / (crowd["news"] - few["news"])

    # Until those are archived.
    await asyncio.sleep(QUIET_SECONDS)
    _, idle, both_idle, _ = await meter.spent(asyncio.sleep(QUIET_SECONDS))
    figures["idle second, node"] = idle / QUIET_SECONDS
    figures["idle second, Redis"] = both_idle / 2 / QUIET_SECONDS
    async with connect(other_url, name="Host") as host:
        for _ in range(QUIET_BATTLES):
            await host.create("damn")
        _, node, redis, _ = await meter.spent(asyncio.sleep(QUIET_SECONDS))
    figures["quiet battle's second, node"] = (node - idle) / QUIET_SECONDS / QUIET_BATTLES
    figures["quiet battle's second, Redis"] = (redis - both_idle) / QUIET_SECONDS / QUIET_BATTLES
    return figures


async def moves(meter, url, server):
    """As in `real-play`, so with each battle's start and end."""
    command = [sys.executable, "-m", "benchmarks.random_players", url, str(server.pid)]
    playing = asyncio.ensure_future(asyncio.to_thread(printed, command))
    node, _, redis, _ = await meter.spent(playing)
    each = json.loads(playing.result())["moves"] / BATTLES
    count = each * (BATTLES + WARM_UP_BATTLES)
    return {"moves a battle": each, "a move, node": node / count, "a move, Redis": redis / count}


async def measure():
    async with AsyncExitStack() as stack, asyncio.timeout(LIMIT_SECONDS):
        folder = stack.enter_context(TemporaryDirectory(dir=ROOT / "benchmarks", prefix="data-"))
        with on_core(slice(0, 1)):
            cluster = await stack.enter_async_context(RedisCluster(Path(folder, "redis")))
        command = [*WARLOG, "--redis", cluster.url, "--archive", f"{folder}/archive"]
        command.append(f"--limit=max_follows={QUIET_BATTLES}")
        (url, node), (other_url, other) = (
            stack.enter_context(started(command, ROOT, ADDRESS)) for _ in range(2)
        )
        meter = Meter(cluster, [node, other])
        with on_core(slice(1, 2)):
            return await parts(meter, url, other_url) | await moves(meter, url, node)


def run():
    medians({"µs of CPU": lambda: uvloop.run(measure())})
    return {}
