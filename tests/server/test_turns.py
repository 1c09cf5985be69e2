"""Listings say whom a battle waits for, and a guest's own feed keeps that current."""

import asyncio
from contextlib import aclosing
from random import Random

from tests.support import eventually
from tests.support.players import LONG_FIGHT, Player
from tests.support.timed import duel
from tests.support.times import HOUR
from warlog_client import TimeControl, connect
from warlog_engine.registry import rulesets
from warlog_protocol.messages import Turn
from warlog_server import backup
from warlog_server.app import running
from warlog_server.settings import Settings


async def turns_for(client, **which):
    (listing,) = await client.lobby(**which)
    return listing.turns


async def until(feed, wanted):
    async with asyncio.timeout(60):
        return await anext(listing async for listing in feed if wanted(listing))


async def test_a_listing_follows_the_turn_and_its_clock(either_store, time, stack):
    server = await stack.enter_async_context(running(either_store(tick_seconds=0.02)))
    onlooker = await stack.enter_async_context(connect(server.url))
    fight = await duel(stack, server.url, bank=10 * 3600, decision=4 * 3600)
    first, second = (battle.seat for battle in fight.in_turn())
    deadline, position = time.now + 4 * HOUR, await server.store.last_change()
    assert await turns_for(onlooker) == (Turn(first, "move", deadline, False),)
    await fight.clients[first].claim("Ada")
    assert (await onlooker.played("Ada")).battles[0].battle.turns == await turns_for(onlooker)
    assert await turns_for(fight.clients[first]) == (Turn(first, "move", deadline, True),)

    feed = await stack.enter_async_context(aclosing(fight.clients[second].feed(mine=True)))
    assert (await anext(feed)).your_turn is None
    await time.pass_while_up(server, hours=1)
    while fight.in_turn()[0].seat == first:
        await fight.move()
    told = await until(feed, lambda listing: listing.your_turn)
    assert told.turns == (Turn(second, "move", deadline + HOUR, True),)
    assert await server.store.last_change() == position, "no other lobby was woken"

    await fight.battles[first].send({"type": "offer", "what": "pause"})
    await fight.battles[second].send({"type": "accept", "what": "pause"})
    assert (await until(feed, lambda listing: not listing.turns)).summary.is_paused
    await fight.battles[first].concede()
    assert (await until(feed, lambda listing: listing.summary.outcome)).turns == ()


async def test_the_turn_passes_on_another_node_and_others_battles_are_left_out(node, stack):
    here, there = await node(tick_seconds=0.02), await node()
    fight = await duel(stack, there.url)
    mover, waiter = fight.in_turn()
    token = fight.clients[waiter.seat].token
    lobby = await stack.enter_async_context(connect(here.url, token=token))
    feed = await stack.enter_async_context(aclosing(lobby.feed(mine=True)))
    assert (await anext(feed)).turns[0].seat == mover.seat
    await fight.clients[mover.seat].create("damn", lobby=True)
    while fight.in_turn()[0] is mover:
        await fight.move()
    told = await anext(feed)
    assert (told.log, told.your_turn.seat) == (waiter.id, waiter.seat)
    assert len(here.rooms) == 0, "it loaded no battle"


async def test_a_delayed_battle_tells_only_its_players_and_its_referee(server, stack):
    host, stranger = [
        await stack.enter_async_context(connect(server.url, name=name)) for name in "HS"
    ]
    feed = await stack.enter_async_context(aclosing(stranger.feed()))
    fight = await duel(stack, server.url, host=host, delay=600)
    assert (await anext(feed)).turns == await turns_for(stranger) == ()
    for client in (host, *fight.clients):
        assert [turn.seat for turn in await turns_for(client)] == [fight.in_turn()[0].seat]


async def test_a_roll_waits_for_the_required_witness_who_has_not_answered(server, time, stack):
    clients = [await stack.enter_async_context(connect(server.url, name=name)) for name in "AB"]
    terms = {"options": LONG_FIGHT, "clock": TimeControl(bank=3600), "witness": "required"}
    red = await clients[0].create("damn", **terms)
    blue = await clients[1].join(red.invitations[0])
    (away := Player(blue, None, None)).may_answer.clear()
    for battle in (red, blue):
        playing = asyncio.create_task(battle.play(rulesets()["damn"].bots["sensible"], Random(1)))
        stack.callback(playing.cancel)
    await eventually(lambda: away.is_holding)
    time.now += 1000
    expected = (Turn(1, "roll", time.now - 1000 + HOUR, True),)

    async def is_listed():
        return await turns_for(clients[1], mine=True) == expected

    await eventually(is_listed)


async def test_a_restored_battle_has_its_turn_and_is_not_charged_for_the_gap(tmp_path, time, stack):
    old, new = (Settings(port=0, data=tmp_path / name) for name in ("old", "new"))
    async with running(old) as server:
        fight = await duel(stack, server.url, bank=3600)
        seat = fight.in_turn()[0].seat
        await stack.aclose()
    await backup.back_up(old, tmp_path / "backup")
    time.now += 5 * HOUR
    await backup.restore(new, tmp_path / "backup")
    time.now += 2 * HOUR
    async with running(new) as server, connect(server.url) as onlooker:
        assert await turns_for(onlooker) == (Turn(seat, "move", time.now + HOUR, False),)
