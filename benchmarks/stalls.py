"""How long a bystander waits for the event loop while the server does something heavy."""

import asyncio
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import Manager
from tempfile import TemporaryDirectory

import uvloop

from benchmarks import drivers
from benchmarks.long import LIMIT_SECONDS, LONG, Vigil
from benchmarks.measures import medians
from benchmarks.skirmish import ADDRESS, ROOT, WARLOG, on_core, started
from warlog_client import connect
from warlog_engine.tournament.settings import MAX_ENTRANTS

PING_SECONDS, BOTS, THINKING_SECONDS = 0.002, 8, 5
HORDE = {"units": [{"unit": "infantry", "count": 500}]}


async def ping(url, is_done):
    """When each was sent, and how long it took. The event loop answers them with no store."""
    await (room := drivers.WarlogRoom(url, 0, drivers.Tally())).open()
    waits = []
    while not is_done.is_set():
        for _ in range(100):
            start = time.time()
            await room.request(room.sockets[0], {"type": "ping"})
            waits.append((start, time.time() - start))
            await asyncio.sleep(PING_SECONDS)
    return waits


def bystander(url, is_done):
    return uvloop.run(ping(url, is_done))


async def first_options(battle):
    """A guest who thinks about nothing."""
    while await battle.next_prompt():
        option = (await battle.options()).options[0]
        while not option.done:
            option = (await battle.options(option.command)).options[0]
        await battle.send(option.command)


async def for_a_while(*plays):
    done, pending = await asyncio.wait(map(asyncio.create_task, plays), timeout=THINKING_SECONDS)
    for play in pending:
        play.cancel()
    for play in done:
        play.result()


async def searching_bots(client):
    create = {"options": {"size": "gang"}, "bots": [None, "searching"]}
    battles = [await client.create("damn", **create) for _ in range(BOTS)]
    await for_a_while(*map(first_options, battles))


async def largest_battle(client):
    """Its guest has every unit advance by a standing order, as the bot does."""
    options = {"size": "empire", "squads": [HORDE, HORDE]}
    battle = await client.create("damn", options=options, bots=[None, "sensible"])
    await battle.next_prompt()
    await battle.send({"type": "deploy_rest"})
    await battle.next_prompt()
    await battle.send({"type": "standing", "kind": "*", "order": "advance"})
    await for_a_while(first_options(battle))


async def work(url, log):
    """When each began and ended, on a server that has just started."""
    spans = {}
    async with asyncio.timeout(LIMIT_SECONDS), connect(url, name="Host") as client:
        event = await client.organise("damn", check_in=False)
        await event.send("enter", people=[{"name": f"Player {n}"} for n in range(MAX_ENTRANTS)])
        await asyncio.sleep(1)
        for name, begin in {
            "nothing": lambda: asyncio.sleep(2),
            "rebuilding": lambda: client.watch(log, start=None),
            "exporting": lambda: client.download(log),
            "pairing": event.pair,
            "bots": lambda: searching_bots(client),
            "1,000 units": lambda: largest_battle(client),
        }.items():
            start = time.time()
            await begin()
            spans[name] = (start, time.time())
            await asyncio.sleep(0.5)
    return spans


async def long_battle(url):
    await (room := Vigil(url, 0, drivers.Tally())).begin()
    await room.wait_until(LONG)
    return room.log


def measure(serve, log):
    with (
        started(*serve) as (url, _),
        on_core(slice(1, 2)),
        Manager() as manager,
        ProcessPoolExecutor(1) as pool,
    ):
        pinging = pool.submit(bystander, url, is_done := manager.Event())
        try:
            spans = uvloop.run(work(url, log))
        finally:
            is_done.set()
        waits = pinging.result()
    return {
        f"worst ms, {name}": 1000 * max(wait for at, wait in waits if start - wait <= at <= stop)
        for name, (start, stop) in spans.items()
    }


def run():
    with TemporaryDirectory(dir=ROOT / "benchmarks", prefix="data-") as folder:
        serve = ([*WARLOG, "--data", folder], ROOT, ADDRESS)
        with started(*serve) as (url, _):
            log = uvloop.run(asyncio.wait_for(long_battle(url), LIMIT_SECONDS))
        figures = medians({"warlog, SQLite": lambda: measure(serve, log)})
    return {"worst_stall_ms": round(max(figures.values()))}
