"""How long a roll takes to appear with 100 ms between each player and the server."""

import asyncio
from contextlib import suppress
from functools import partial
from statistics import median
from urllib.parse import urlsplit

import uvloop

from benchmarks import drivers
from benchmarks.measures import medians
from benchmarks.skirmish import CONTENDERS, LIMIT_SECONDS, serving

ROUND_TRIP, ROLLS = 0.1, 15


async def delay(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            asyncio.get_running_loop().call_later(ROUND_TRIP / 2, pass_on, writer, data)
    writer.close()


def pass_on(writer, data):
    if not writer.is_closing():
        writer.write(data)


async def rolls(url, room_type):
    async def relay(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        await asyncio.gather(delay(near_reader, far_writer), delay(far_reader, near_writer))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as distant:
        address, tally = f"ws://127.0.0.1:{distant.sockets[0].getsockname()[1]}", drivers.Tally()
        playing = asyncio.create_task(room_type(address, 0, tally).run(lambda: None))
        while len(tally.latencies) < ROLLS and not playing.done():  # noqa: ASYNC110
            await asyncio.sleep(ROUND_TRIP)
        playing.cancel()
        await asyncio.sleep(ROUND_TRIP)
    return {"ms to a roll": 1000 * median(tally.latencies)}


def measure(name):
    command, room_type = CONTENDERS[name]
    with serving(command) as (url, _):
        return uvloop.run(asyncio.wait_for(rolls(url, room_type), LIMIT_SECONDS))


def run():
    names = ("warlog, SQLite", "warlog, witnessed")
    plain, witnessed = medians({name: partial(measure, name) for name in names}).values()
    return {"round_trips_added": round((witnessed - plain) / 1000 / ROUND_TRIP, 2)}
