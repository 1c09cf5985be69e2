"""How the web client bears a battle of 1,000 units, in Chromium with no graphics card."""

import asyncio
import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.support.browsers import CLUB, Person, adopt, bot, chromium
from tests.support.processes import ServerProcess
from warlog_client import connect

HORDE = {"name": "Horde", "units": [{"unit": "infantry", "count": 500}]}
RECORDS = 300
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


async def _milliseconds(page, act, times):
    samples = []
    for step in range(times):
        started = perf_counter()
        await act(step)
        await page.evaluate(PAINTED)
        samples.append(1000 * (perf_counter() - started))
    return round(median(samples))


async def _measure(folder):
    async with ServerProcess(folder / "data") as server, chromium() as browser:
        await server.start()
        async with connect(server.url, name="Bench") as client:
            options = {"size": "empire", "squads": [HORDE, HORDE]}
            battle = await client.create("damn", bots=[None, "sensible"], options=options)
            while await battle.next_prompt() and battle.number < RECORDS:
                await battle.answer(bot("damn"), random.Random(1))
            who = await Person.at(browser)
            await adopt(who, f"http://{CLUB}:{server.port}", battle)
        page, mouse = who.page, who.page.mouse
        await who.choice()

        async def load(_):
            await page.reload()
            await who.choice()

        figures = {"load": await _milliseconds(page, load, 3)}
        figures["point"] = await _milliseconds(page, lambda n: mouse.move(300 + 9 * n, 350), 20)
        figures["zoom"] = await _milliseconds(page, lambda _: mouse.wheel(0, -60), 10)
        await page.wait_for_timeout(1000)
        await mouse.down()
        figures["pan"] = await _milliseconds(page, lambda n: mouse.move(450 - 9 * n, 350), 20)
        await mouse.up()
        figures["step"] = await _milliseconds(page, lambda _: page.keyboard.press("PageUp"), 20)
        print(f"{battle.number} records, {battle.rolls_checked} rolls; median ms: {figures}")


def run():
    with TemporaryDirectory() as folder:
        asyncio.run(_measure(Path(folder)))
    return {}
