"""How much a heavy visitor slows other players, under the default limits, from the same address."""

import asyncio
import os
import random
import time
from contextlib import AsyncExitStack
from functools import partial
from multiprocessing import Process
from shutil import copytree
from statistics import median
from tempfile import TemporaryDirectory

import uvloop

from benchmarks import drivers
from benchmarks.long import LIMIT_SECONDS, OPTIONS, Vigil
from benchmarks.measures import medians, ratio
from benchmarks.skirmish import ADDRESS, ROOT, SERVE, cpu_seconds, on_core, started
from warlog_client import connect
from warlog_engine.damn.bots import sensible_bot

CONNECTIONS, BOT_BATTLES, WARM_UP_SECONDS, MEASURED_SECONDS, PAUSE_SECONDS = 4, 20, 3, 10, 0.05
FIGURES = ("ms, small battle", "ms, 62 units", "ms, bot's reply")
LIST = "unit,count,name,gear\n" + f"Vetrans,1,{'Old Tom ' * 4},{'Pistl + ' * 70}Pistol\n" * 145


def infantry(*counts):
    return [{"units": [{"unit": "infantry", "count": count}]} for count in counts]


async def empire_battle(url):
    """A finished battle of 1, 330 and 330 units, in which two bots fight on."""
    options = {"size": "empire", "sides": 3, "squads": infantry(1, 330, 330)}
    async with connect(url, name="Emperor") as client:
        battle = await client.create("damn", options=options, bots=[None, "sensible", "sensible"])
        await battle.play(sensible_bot)
        return battle.id, battle.number


async def on_each_connection(url, request):
    async def repeat():
        room = drivers.WarlogRoom(url, 0, drivers.Tally())
        socket = await room.dial(subprotocols=["warlog.v1.msgpack"])
        await room.request(socket, {"type": "hello"})
        while True:
            try:
                await room.request(socket, request)
            except RuntimeError as refusal:
                if "Too many requests" not in str(refusal):
                    raise
                await asyncio.sleep(PAUSE_SECONDS)

    await asyncio.gather(*(repeat() for _ in range(CONNECTIONS)))


async def checks_lists(url, empire):
    query = {"type": "query", "ruleset": "damn", "name": "army", "arguments": {"text": LIST}}
    await on_each_connection(url, query)


async def audits(url, empire):
    log, last = empire
    await on_each_connection(url, {"type": "audit", "log": log, "record": last - 1})


async def replays(url, empire):
    await on_each_connection(url, {"type": "follow", "log": empire[0], "start": 0})


async def leaves_bots(url, empire, *, watches=False):
    create = {"options": {"size": "gang", "sides": 4}, "bots": [None, *["searching"] * 3]}
    async with connect(url, name="Visitor") as client:
        for _ in range(BOT_BATTLES):
            battle = await client.create("damn", **create)
            await battle.next_prompt()
            await battle.concede()
            if not watches:
                await client.leave(battle)
        await asyncio.sleep(LIMIT_SECONDS * watches)


VISITORS = {
    "nobody": lambda url, empire: asyncio.sleep(0),
    "lists": checks_lists,
    "audits": audits,
    "replays": replays,
    "bots": leaves_bots,
    "watched_bots": partial(leaves_bots, watches=True),
}


def visit(name, url, empire):
    # It shares a core with the players, whose waits should be for the server alone.
    os.nice(19)
    time.sleep(1)
    uvloop.run(VISITORS[name](url, empire))


async def mover(url, units):
    room = Vigil(url, 0, drivers.Tally())
    room.options, room.units = OPTIONS | {"squads": infantry(units, units)}, units
    await room.begin()

    async def move():
        await room.wait_until(room.number + 1)
        return room.tally.latencies[-1]

    return move


async def bot_player(url, stack):
    client, battle = await stack.enter_async_context(connect(url, name="Player")), None

    async def reply():
        nonlocal battle
        while battle is None or not (prompt := await battle.next_prompt()):
            battle = await client.create("damn", options={"rounds": 30}, bots=[None, "sensible"])
        await battle.answer(sensible_bot, random.Random(0))
        start, number = time.perf_counter(), battle.number
        if prompt.kind != "turn" or battle.view.outcome or not battle.view.owed_by(1):
            return await reply()
        await battle.reach(number + 1)
        return time.perf_counter() - start

    return reply


async def take_turns(players, seconds):
    waits, stop = {figure: [] for figure in FIGURES}, time.time() + seconds
    while time.time() < stop:
        for figure, player in zip(FIGURES, players, strict=True):
            # At random, or they would fall into step with the visitor.
            await asyncio.sleep(random.uniform(0, PAUSE_SECONDS))
            waits[figure].append(await player())
    return {figure: 1000 * median(own) for figure, own in waits.items()}


async def play(url, server):
    async with AsyncExitStack() as stack:
        players = [await mover(url, 5), await mover(url, 31), await bot_player(url, stack)]
        await take_turns(players, WARM_UP_SECONDS)
        before = cpu_seconds([server])
        figures = await take_turns(players, MEASURED_SECONDS)
        return figures | {"share of a core": (cpu_seconds([server]) - before) / MEASURED_SECONDS}


def measure(name, folder, empire):
    with TemporaryDirectory(dir=folder) as data:
        copytree(f"{folder}/first", data, dirs_exist_ok=True)
        with (
            started([*SERVE, "--data", data], ROOT, ADDRESS) as (url, server),
            on_core(slice(1, 2)),
        ):
            visitor = Process(target=visit, args=(name, url, empire))
            visitor.start()
            try:
                figures = uvloop.run(asyncio.wait_for(play(url, server), LIMIT_SECONDS))
                if visitor.exitcode:
                    raise RuntimeError(f"the visitor failed: {name}")
                return figures
            finally:
                visitor.kill()


def run():
    with TemporaryDirectory(dir=ROOT / "benchmarks", prefix="data-") as folder:
        with started([*SERVE, "--data", f"{folder}/first"], ROOT, ADDRESS) as (url, _):
            empire = uvloop.run(asyncio.wait_for(empire_battle(url), LIMIT_SECONDS))
        figures = medians({name: partial(measure, name, folder, empire) for name in VISITORS})
    return {
        f"{name}_vs_nobody": max(ratio(figures, figure, name, "nobody") for figure in FIGURES)
        for name in list(VISITORS)[1:]
    }
