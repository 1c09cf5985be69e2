"""Cancelling a battle that has not begun, and finding out who is connected."""

import pytest

from tests.support import eventually
from tests.support.logs import check
from warlog_client import Refused, connect
from warlog_server.app import running


async def test_only_its_maker_cancels_a_waiting_battle_which_then_is_in_no_list(
    either_store, stack
):
    server = await stack.enter_async_context(running(either_store()))
    ada, bo = [await stack.enter_async_context(connect(server.url, name=n)) for n in ("Ada", "Bo")]
    made = await ada.create("damn", options={"sides": 3})
    joined = await bo.join(made.invitations[0])
    with pytest.raises(Refused, match="Only whoever made"):
        await joined.cancel()
    await made.cancel()
    assert (await joined.result()).reason == "cancelled"
    assert check(await ada.download(made.id)).verdict == 0
    for client in (ada, bo):
        for status in (None, "open", "ended"):
            assert await client.lobby(status) == await client.lobby(status, mine=True) == []
    begun = await ada.create("damn", bots=[None, "random"])
    with pytest.raises(Refused, match="has begun"):
        await begun.cancel()


async def test_every_node_knows_who_is_connected_and_the_log_does_not(node, stack):
    one, other = await node(), await node()
    ada = await (await stack.enter_async_context(connect(one.url, name="Ada"))).create("damn")

    async def absent(*seats):
        return await ada.absent() == [*seats]

    async with connect(other.url, name="Bo") as client:
        bo = await client.join(ada.invitations[0])
        await eventually(absent)
        assert await bo.absent() == []
    await eventually(lambda: absent(1))
    assert (await ada.receipt()).number == bo.number
    async with connect(one.url, token=client.token, seed=client.seed) as back:
        await back.join(ada.id)
        assert await absent()
