"""Players who meet through the queue."""

import asyncio

from tests.support import eventually


async def paired(one, other, ruleset="damn", pace="rapid"):
    battles = await asyncio.gather(one.queue(ruleset, pace), other.queue(ruleset, pace))
    for battle in battles:
        await battle.until(lambda battle=battle: battle.view.status == "running")
    return battles


async def counted(client, battles, ruleset="damn"):
    """The ladder, once it has that many."""

    async def page():
        found = await client.ladder(ruleset)
        return found.battles >= battles and found

    return await eventually(page)


async def beats(winner, loser, ruleset="damn"):
    before = (await winner.ladder(ruleset)).battles
    won, lost = await paired(winner, loser, ruleset)
    await lost.concede()
    await won.result()
    await counted(winner, before + 1, ruleset)
    return won


async def waiting(client, ruleset="damn", pace="rapid"):
    """Joins the queue, and gives the task that waits once the server has the ticket."""
    before = client._news.search
    task = asyncio.create_task(client.queue(ruleset, pace))
    await eventually(lambda: task.done() or client._news.search not in (None, before))
    return task


async def looked(*servers):
    """Each has been through the queue once more."""
    for server in servers:
        await server._matchmaker._look()
