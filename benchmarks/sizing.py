"""What a connection, a battle in memory and a stored battle cost, for planning a server."""

import asyncio
import random
from contextlib import AsyncExitStack

import uvloop
from redis import Redis

from benchmarks.skirmish import WARLOG, serving
from warlog_client import connect
from warlog_engine.registry import rulesets

CONNECTIONS, OPEN_BATTLES, WHOLE_BATTLES, LIMIT_SECONDS = 900, 200, 10, 240


async def memory(url, server):
    """Resident KiB for each idle connection, and for each battle that has just begun."""
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(connect(url, name="Host"))
        await host.create("damn", bots=[None, "sensible"])
        start = server.memory_info().rss
        for _ in range(CONNECTIONS):
            await stack.enter_async_context(connect(url))
        connected = server.memory_info().rss
        for _ in range(OPEN_BATTLES):
            battle = await host.create("damn", bots=[None, "sensible"])
            await battle.answer(rulesets()["damn"].bots["sensible"], random.Random(0))
        return {
            "connection_kib": (connected - start) / CONNECTIONS / 1024,
            "open_battle_kib": (server.memory_info().rss - connected) / OPEN_BATTLES / 1024,
        }


async def storage(url, redis):
    """KiB of Redis's memory for each whole battle between sensible bots."""
    figures = {}
    async with connect(url, name="Host") as host:
        for name, ruleset in rulesets().items():
            before = redis.info("memory")["used_memory"]
            for seed in range(WHOLE_BATTLES):
                battle = await host.create(name, bots=[None, "sensible"])
                await battle.play(ruleset.bots["sensible"], random.Random(seed))
            grown = redis.info("memory")["used_memory"] - before
            figures[f"stored_{name}_kib"] = grown / WHOLE_BATTLES / 1024
    return figures


async def measure():
    async with asyncio.timeout(LIMIT_SECONDS):
        with (
            serving([*WARLOG, "--redis", "{redis}"]) as (url, (server, _)),
            Redis.from_url(server.cmdline()[-1], protocol=2) as redis,
        ):
            return await memory(url, server) | await storage(url, redis)


def run():
    figures = {name: round(value) for name, value in uvloop.run(measure()).items()}
    for name, value in figures.items():
        print(f"{name:<24}{value:>8}")
    return figures
