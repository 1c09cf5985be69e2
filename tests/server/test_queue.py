"""Who the queue pairs, on one node and across several."""

import asyncio
from collections import Counter

import pytest

from tests.support import eventually
from tests.support.ladders import beats, looked, paired, waiting
from tests.support.operators import operator_of, refusal
from tests.support.processes import ServerProcess
from warlog_client import connect
from warlog_engine.paces import rated_terms
from warlog_server.matchmaking.queue import TICKETS


async def test_a_crowd_on_two_nodes_is_paired_once_each(node, guests, stack):
    nodes = [await node(tick_seconds=0.05) for _ in range(2)]
    crowd = [one for server in nodes for one in await guests(server, *["Bot"] * 5)]
    # One of them asks on both nodes at once.
    twin = connect(nodes[1].url, token=crowd[0].token, seed=crowd[0].seed)
    asking = [*crowd, await stack.enter_async_context(twin)]
    found = await asyncio.gather(*(one.queue("damn") for one in asking), return_exceptions=True)
    (refused,) = [one for one in found if isinstance(one, Exception)]
    assert refused.code in ("replaced", "already_playing")
    battles = [one.summary for one in await crowd[0].lobby()]
    assert Counter(seat.guest for one in battles for seat in one.seats) == Counter(
        one.server.guest for one in crowd
    )
    assert [one.terms for one in battles] == [rated_terms("rapid")] * 5


async def test_nobody_meets_another_game_another_pace_or_a_block(server, guests):
    ada, bo, cy, di, ed = await guests(server, "Ada", "Bo", "Cy", "Di", "Ed")
    await di.block(ada.server.guest)
    await di.block(ed.server.guest)
    tasks = [
        await waiting(ada),
        await waiting(bo, "penance"),
        await waiting(cy, pace="long"),
        await waiting(di),
    ]
    await looked(server)
    assert {(one.ruleset, one.pace): one.players for one in await ed.waiting()} == {
        ("damn", "rapid"): 2,
        ("damn", "long"): 1,
        ("penance", "rapid"): 1,
    }
    assert (await ed.queue("damn")).id == (await tasks[0]).id
    assert len(await ada.lobby()) == 1
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


async def test_the_window_widens_as_both_wait(time, server, guests):
    ada, bo = await guests(server, "Ada", "Bo")
    await beats(ada, bo)
    first = await waiting(ada)
    await time.pass_while_up(server, seconds=60)
    second = await waiting(bo)
    await time.pass_while_up(server, seconds=11)
    await looked(server)
    await eventually(lambda: bo._news.search.window == 210)
    assert (ada._news.search.rating, bo._news.search.rating) == (1138, 927)
    assert bo._news.search.status == "waiting"
    await time.pass_while_up(server, seconds=1)
    await looked(server)
    assert (await first).id == (await second).id


@pytest.mark.parametrize("how", ["cancels", "disconnects", "is banned"])
async def test_someone_who_has_left_is_not_paired(server, guests, how):
    ada, bo, cy = await guests(server, "Ada", "Bo", "Cy")
    task = await waiting(ada)
    if how == "cancels":
        task.cancel()
    elif how == "disconnects":
        await ada._connection.close()
    else:
        async with operator_of(server) as operator:
            await operator.ban(ada.server.guest, "Abuse")
    await asyncio.gather(task, return_exceptions=True)
    battle, _ = await paired(bo, cy)
    assert {seat.name for seat in battle.view.seats} == {"Bo", "Cy"}
    assert await TICKETS.get(server.store, ada.server.guest) is None


async def test_a_dead_node_leaves_no_ghost(redis, node, guests, tmp_path):
    server = await node()
    async with ServerProcess(tmp_path / "doomed", "--redis", redis.url) as doomed:
        await doomed.start()
        (ada,) = await guests(doomed, "Ada")
        task = await waiting(ada)
        ticket = await TICKETS.get(server.store, ada.server.guest)
        await eventually(lambda: server.store.watched([ticket.holder]))
        await doomed.kill()
    bo, cy = await guests(server, "Bo", "Cy")
    first = await waiting(bo)
    await looked(server)
    assert (await cy.queue("damn")).id == (await first).id
    task.cancel()
    await asyncio.wait([task])


async def test_a_search_outlasts_a_dropped_connection(server, guests):
    ada, bo = await guests(server, "Ada", "Bo")
    task = await waiting(ada)
    server._dismiss()
    assert (await bo.queue("damn")).id == (await task).id


async def test_an_opponent_who_never_comes_costs_a_minute_and_no_rating(time, server, guests, dial):
    (ada,) = await guests(server, "Ada")
    wire = await dial(server.url, greet=False)
    await wire.ask("hello", name="Bo", pledges=True)
    await wire.send("queue", id="1", ruleset="damn")
    battle = await ada.queue("damn")
    assert (await refusal(ada.queue("penance"))).code == "already_playing"
    await time.pass_while_up(server, seconds=60)
    assert (await battle.result()).reason == "abandoned"
    await wire.send("queue", id="2", ruleset="damn")
    battle = await ada.queue("damn")
    await wire.send("leave_queue", id="2")
    assert (await battle.result()).reason == "cancelled"
    await time.pass_while_up(server, seconds=60)
    assert (await ada.ladder("damn")).battles == 0


async def test_names_that_look_alike_are_told_apart(server, guests):
    battle, _ = await paired(*await guests(server, "Ada Lee", "Ada  Lee"))
    assert sorted(seat.name.endswith(" (2)") for seat in battle.view.seats) == [False, True]


async def test_bad_requests_are_refused(server, dial, guests):
    nobody, unsigned = await dial(server.url), await dial(server.url, "Bo")
    for wire, request, code in (
        (nobody, {"type": "queue", "ruleset": "damn"}, "guest_required"),
        (unsigned, {"type": "queue", "ruleset": "damn"}, "pledge_required"),
        (unsigned, {"type": "queue", "ruleset": "chess"}, "unknown_ruleset"),
        (unsigned, {"type": "queue", "ruleset": "damn", "pace": "untimed"}, "malformed"),
        (unsigned, {"type": "create", "ruleset": "damn", "rated": True}, "malformed"),
    ):
        assert (await wire.ask(id="1", **request))["code"] == code
