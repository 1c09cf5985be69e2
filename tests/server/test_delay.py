"""Spectators who are held behind."""

import pytest

from tests.support.logs import check
from tests.support.timed import duel
from tests.support.wire import get
from warlog_client import connect
from warlog_server.app import running

DEPLOYED, STARTED = 7, 4


@pytest.fixture
async def server(either_store, time):
    async with running(either_store(tick_seconds=0.02)) as server:
        yield server


async def test_a_spectator_gets_each_record_only_once_it_is_old_enough(server, stack, time):
    fight = await duel(stack, server.url, delay=300)
    await time.pass_while_up(server, seconds=100)
    await fight.move()
    fan = await stack.enter_async_context(connect(server.url))
    watched = await fan.watch(fight.battles[0].id)
    assert watched.number == STARTED
    await time.pass_while_up(server, seconds=200)
    await watched.reach(DEPLOYED)
    await time.pass_while_up(server, seconds=99.999)
    assert (await watched.receipt()).number == DEPLOYED
    await time.pass_while_up(server, seconds=0.001)
    await watched.reach(DEPLOYED + 1)
    await fight.move()
    await fight.battles[0].concede()
    assert (await watched.result()).reason == "concession"
    assert check(await fan.download(watched.id)).verdict == 0


async def test_no_request_gets_a_spectator_ahead(server, stack, dial, time):
    fight = await duel(stack, server.url, delay=300)
    log, fan = fight.battles[0].id, await dial(server.url, "Fan")
    for file in (await fan.download(log), (await get(server, f"/battles/{log}.warlog"))[1]):
        assert (check(file).verdict, check(file).records) == (3, STARTED + 1)
    assert await fan.head(log) == STARTED
    assert (await fan.ask("audit", log=log, record=DEPLOYED))["code"] == "unknown_record"
    assert (await fan.ask("follow", log=log, start=DEPLOYED))["code"] == "diverged"
    assert (await fan.ask("follow", log=log, viewer=0))["code"] == "not_ended"
    for asked in ({}, {"start": 0}, {"views": True}, {"invitation": "organiser-0"}):
        following = await fan.ask("follow", log=log, **asked)
        assert (following["number"], following["delay"]) == (STARTED, 300)
    assert max(push.get("number", 0) for push in fan.pushes) == STARTED


async def test_players_and_the_referee_are_not_held(server, stack):
    judge = await stack.enter_async_context(connect(server.url, name="Judge"))
    fight = await duel(stack, server.url, host=judge, delay=300)
    await fight.refereed.reach(DEPLOYED)
    for client in (judge, *fight.clients):
        assert check(await client.download(fight.refereed.id)).records == DEPLOYED + 1


async def test_a_held_spectator_resumes_on_another_node_without_a_gap(node, stack, dial, time):
    one, two = await node(tick_seconds=0.02), await node(tick_seconds=0.02)
    fight = await duel(stack, one.url, delay=60)
    log, fan = fight.battles[0].id, await dial(one.url)
    await fan.ask("follow", log=log, start=0)
    after = {key: fan.frames[-1][key] for key in ("number", "hash")}
    await time.pass_while_up(one, seconds=60)
    await fight.move()
    again = await dial(two.url)
    await again.ask("follow", log=log, after=after)
    assert [frame["number"] for frame in again.frames] == [*range(STARTED + 1, DEPLOYED + 1)]
    time.now -= 1000
    behind = await dial((await node()).url)
    after = {key: again.frames[-1][key] for key in ("number", "hash")}
    assert (await behind.ask("follow", log=log, after=after))["code"] == "unavailable"
