"""The largest tournament beside a running battle: how long its steps take, and who waits."""

import asyncio
import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import Manager
from statistics import median
from time import time

import uvloop

from benchmarks.skirmish import WARLOG, serving
from warlog_client import connect
from warlog_engine.tournament.settings import MAX_ENTRANTS

ROUNDS, LIMIT_SECONDS, CHAT_SECONDS = 9, 420, 0.01


async def chat(url, is_done):
    """A player in another battle. Gives when each command was sent, and how long it waited."""
    waits = []
    async with connect(url, name="Bystander") as client:
        while not is_done.is_set():
            battle = await client.create("damn")
            for _ in range(200):
                start = time()
                await battle.chat("Still here")
                waits.append((start, time() - start))
                await asyncio.sleep(CHAT_SECONDS)
            await client.leave(battle)
    return waits


def bystander(url, is_done):
    return uvloop.run(chat(url, is_done))


async def timed(work):
    start = time()
    await work
    return start, time()


async def opened(event):
    await event.begin()
    await event.links()  # It is answered once every battle is there.


async def organise(url):
    """When each step began and ended."""
    rng, steps = random.Random(1), {"pairing": [], "opening": [], "results": []}

    async def enter_results():
        for match in event.view.matches_of(event.view.round):
            winner = rng.choice(["first", "second"] * 4 + ["draw"])
            await event.enter_result(match.number, winner, "A benchmark")

    async with asyncio.timeout(LIMIT_SECONDS), connect(url, name="Organiser") as host:
        event = await host.organise("damn", check_in=False, rounds=ROUNDS)
        people = [{"name": f"Player {n}", "club": f"Club {n % 40}"} for n in range(MAX_ENTRANTS)]
        await event.send("enter", people=people)
        steps["idle"] = [await timed(asyncio.sleep(3))]
        for _ in range(ROUNDS):
            steps["pairing"].append(await timed(event.pair()))
            steps["opening"].append(await timed(opened(event)))
            steps["results"].append(await timed(enter_results()))
    return steps


def run():
    with (
        serving([*WARLOG, "--data", "{}"]) as (url, _),
        Manager() as manager,
        ProcessPoolExecutor(1) as pool,
    ):
        chatting = pool.submit(bystander, url, is_done := manager.Event())
        try:
            steps = uvloop.run(organise(url))
        finally:
            is_done.set()
        waits = chatting.result()
    figures = {}
    for name, spans in steps.items():
        during = [wait for at, wait in waits if any(a - wait <= at <= b for a, b in spans)]
        figures[f"{name}_slowest_ms"] = round(1000 * max(stop - start for start, stop in spans))
        figures[f"{name}_median_wait_ms"] = round(1000 * median(during))
        figures[f"{name}_worst_wait_ms"] = round(1000 * max(during))
    for name, value in figures.items():
        print(f"{name:<24}{value:>8}")
    return figures
