"""A whole server, or one guest's battles, as running text or as lines of JSON."""

import asyncio
import json
from collections.abc import Callable, Iterable

from msgspec import to_builtins

from warlog_client import Client, WarlogError
from warlog_client.terminal.words import listing

Say = Callable[[Iterable[str]], None]


async def tick(
    client: Client, say: Say, note: Callable[[str], None], *, moves: bool, mine: bool, as_json: bool
) -> None:
    """As JSON, whatever is neither a listing nor a story goes to `note`."""

    async def tell(log: str) -> None:
        try:
            battle = await client.watch(log, start=None, away=True)
            async for update in battle.updates():
                if not as_json:
                    say(f"{log}  {line}" for line in update.lines)
                elif update.lines:
                    say([json.dumps({"log": log, "record": update.number, "lines": update.lines})])
            await client.leave(battle)
        except WarlogError as error:
            aside(f"{log}  Not followed: {error}")

    def aside(line: str) -> None:
        return note(line) if as_json else say([line])

    stories: dict[str, asyncio.Task[None]] = {}
    outages = asyncio.create_task(_tell_outages(client, aside))
    try:
        async for battle in client.feed(mine=mine):
            say([json.dumps(to_builtins(battle)) if as_json else listing(battle, client.now)])
            if moves and battle.summary.outcome is None and battle.log not in stories:
                stories[battle.log] = asyncio.create_task(tell(battle.log))
            for log in [log for log, story in stories.items() if story.done()]:
                stories.pop(log).result()
    finally:
        for task in (outages, *stories.values()):
            task.cancel()


async def _tell_outages(client: Client, tell: Callable[[str], None]) -> None:
    was_connected = True
    while True:
        await asyncio.sleep(1)
        if client.connected != was_connected:
            was_connected = client.connected
            tell("The server is back." if was_connected else "The server is away; reconnecting.")
