"""Campaigns through a real server, on both stores, and across crashes."""

import asyncio
import sys
from contextlib import AsyncExitStack, suppress

import pytest

from tests.support import bulk, eventually
from tests.support.processes import ServerProcess
from tests.support.served_tournaments import unzipped
from tests.support.wire import get
from warlog_client import Disconnected, Refused, connect
from warlog_engine.penance.bots import sensible_bot
from warlog_replay import logfile
from warlog_replay.records import read_record
from warlog_replay.verifyfile import verify_path
from warlog_server.app import running


async def vigil(stack, url, players_at=None):
    """The organiser's campaign, and Ada's and Bram's, who have a pilot each."""
    host = await stack.enter_async_context(connect(url, name="Host"))
    saga = await host.organise_campaign("penance", options={"rounds": 1})
    everyone = [saga]
    for name, pilot in (("Ada", "Vesper"), ("Bram", "Korr")):
        client = await stack.enter_async_context(
            connect(players_at or url, name=name, json=name == "Ada")
        )
        everyone.append(await client.join_campaign((await saga.links()).sign_up, name))
        await everyone[-1].do("enlist", name=pilot, faction="Church", frame="Warden")
    return everyone


async def duel(ada, bram):
    await ada.reach(bram.number)
    await ada.challenge("Cloister", against="bram")
    await bram.reach(ada.number)
    await bram.do("accept")
    return [await ada.next_battle(), await bram.next_battle()]


async def fight(battles):
    await asyncio.gather(*(battle.play(sensible_bot) for battle in battles))


def missions(saga):
    return [dict(saga.sheet(name).cells)["Missions survived"] for name in ("Vesper", "Korr")]


MOMENTS = [
    ("before", "report_outcome"),
    ("after", "report_outcome"),
    ("before", "create:2"),
    ("after", "accept"),
]


@pytest.mark.parametrize(("when", "at"), MOMENTS[: bulk(2, soak=None)])
async def test_an_outcome_is_applied_exactly_once(either_store, tmp_path, when, at):
    settings, had_ended = either_store(tick_seconds=0.05), at == "report_outcome"
    place = ("--redis", settings.redis) if settings.redis else ()
    async with ServerProcess(settings.data, *place) as doomed, AsyncExitStack() as stack:
        doomed.log = tmp_path / "server.log"
        await doomed.start([sys.executable, "-m", "tests.support.doomed_server", when, "--at", at])
        saga, ada, bram = await vigil(stack, doomed.url)

        async def play():
            await fight(await duel(ada, bram))

        playing = asyncio.create_task(play())
        async with asyncio.timeout(60):
            assert await doomed.process.wait() == -9
        playing.cancel()
        with suppress(asyncio.CancelledError, Disconnected):
            await playing

    # No client asks for anything until the server has healed by itself.
    async with running(settings) as server, connect(server.url) as client:

        async def is_healed():
            is_reported = any(
                b"report_outcome" in one.public for one in await server.store.read(saga.id)
            )
            return is_reported == had_ended and len(await server.store.log_ids()) == 2

        await eventually(is_healed)
    # A new server remembers nothing of what was delivered, and the battle offers it again.
    async with running(settings) as server, connect(server.url) as client:
        saga = await client.enter_campaign(saga.own_link)
        await (await server.rooms.find(saga.view.matches["1"].battle))._deliver()
        await saga.do("finish", reason="Done")
        await saga.result()
        assert missions(saga) == [had_ended] * 2
        (tmp_path / "c.zip").write_bytes(data := await saga.export())
    records = logfile.load(unzipped(data)["campaign.warlog"]).entries
    kinds = [e["type"] for one in records for e in read_record(one.public, one.number).events]
    assert (kinds.count("opened"), kinds.count("sealed")) == (1, 1)
    assert verify_path(tmp_path / "c.zip").verdict == 0


async def test_two_battles_on_two_nodes_both_count(node, stack):
    one, other = await node(), await node()
    saga, ada, bram = await vigil(stack, one.url, other.url)
    for match in (1, 2):
        await fight(await duel(ada, bram))
        for follower in (saga, ada, bram):
            await follower.reach(bram.number)
            await follower.settled(match)
    assert missions(saga) == [2, 2]
    assert saga.history_of("Vesper")[-1].battle == saga.view.matches["2"].battle


async def test_the_house_plays_the_boss(server, stack):
    _, ada, _ = await vigil(stack, server.url)
    match = await ada.challenge("The Last Bell")
    await (await ada.next_battle()).play(sensible_bot)
    await ada.settled(match.number)
    assert dict(ada.sheet("Vesper").cells)["Bosses met"] == "Bellwright"


async def test_the_organiser_hears_of_a_dispute_and_rules_but_sees_no_hand(server, stack):
    saga, ada, bram = await vigil(stack, server.url)
    red, _ = await duel(ada, bram)
    await red.dispute("That cannot be", record=1)
    await saga.until(lambda: saga.view.matches and saga.view.matches["1"].dispute)
    table = await saga.battle(1)
    assert (table.is_referee, table.seat) == (True, None)
    await table.rule("stands", "It can")
    await saga.until(lambda: not saga.view.matches["1"].dispute)
    with pytest.raises(Refused):
        await table.narrate("I am no game master")


async def test_a_replaced_link_loses_its_sheets_and_its_seat(server, stack):
    saga, ada, bram = await vigil(stack, server.url)
    await duel(ada, bram)
    await saga.send("reissue", link=1, reason="A lost phone")
    with pytest.raises(Refused) as refusal:
        await ada.do("enlist", name="Thief", faction="elves", frame="scout")
    assert refusal.value.code == "bad_invitation"
    async with connect(server.url, name="Ada again") as client:
        again = await client.enter_campaign((await saga.links()).entrants[1])
        assert (await again.next_battle()).seat == 0


async def test_kinds_are_kept_apart_and_exports_come_by_http(server, stack):
    saga, _, _ = await vigil(stack, server.url)
    async with connect(server.url, name="Cleo") as client:
        assert [one.log for one in await client.lobby(kind="campaign")] == [saga.id]
        assert await client.lobby() == await client.lobby(kind="tournament") == []
        with pytest.raises(Refused, match="a campaign, not a tournament"):
            await client.sign_up((await saga.links()).sign_up, "Cleo")
        with pytest.raises(Refused, match="sign-up link"):
            await client.join_campaign(saga.link, "Cleo")
    assert b"<td>Vesper</td>" in (await get(server, f"/campaigns/{saga.id}/sheets.html"))[1]
    assert (await get(server, f"/campaigns/{saga.id}/standings.csv"))[0] == 404
