import asyncio
import json
import subprocess

from tests.support.processes import WARLOG
from tests.support.timed import duel


async def test_my_feed_is_json_that_follows_the_turn_in_my_battles_alone(server, stack):
    await duel(stack, server.url)
    fight = await duel(stack, server.url, decision=3600)
    mover, waiter = fight.in_turn()
    link = await fight.clients[waiter.seat].identity_link()
    feed = await asyncio.create_subprocess_exec(
        *WARLOG, "feed", "--mine", "--json", link, stdout=subprocess.PIPE
    )
    stack.push_async_callback(feed.wait)
    stack.callback(feed.kill)

    async def turn():
        listing = json.loads(await asyncio.wait_for(feed.stdout.readline(), 60))
        (turn,) = listing["turns"]
        return listing["log"], turn["seat"], turn["is_yours"]

    assert await turn() == (mover.id, mover.seat, False)
    await fight.move()
    assert await turn() == (mover.id, waiter.seat, True)
