"""A whole server as running text."""

import asyncio
import math
from collections.abc import Callable, Iterable

from warlog_client import Client, WarlogError
from warlog_client.terminal.profiles import connect_as
from warlog_client.terminal.words import listing

Say = Callable[[Iterable[str]], None]


async def tick(url: str, password: str | None, say: Say, *, moves: bool) -> None:
    stories: dict[str, asyncio.Task[None]] = {}
    async with connect_as(url, None, math.inf, password) as client:
        outages = asyncio.create_task(_tell_outages(client, say))
        try:
            async for battle in client.feed():
                say([listing(battle)])
                if moves and battle.summary.outcome is None and battle.log not in stories:
                    stories[battle.log] = asyncio.create_task(_tell(client, battle.log, say))
                for log in [log for log, story in stories.items() if story.done()]:
                    stories.pop(log).result()
        finally:
            for task in (outages, *stories.values()):
                task.cancel()


async def _tell_outages(client: Client, say: Say) -> None:
    was_connected = True
    while True:
        await asyncio.sleep(1)
        if client.connected != was_connected:
            was_connected = client.connected
            say(["The server is back." if was_connected else "The server is away; reconnecting."])


async def _tell(client: Client, log: str, say: Say) -> None:
    try:
        battle = await client.watch(log, start=None)
        async for update in battle.updates():
            say(f"{log}  {line}" for line in update.lines)
        await client.leave(battle)
    except WarlogError as error:
        say([f"{log}  Not followed: {error}"])
