"""Public, unlisted and private battles, the live feed, and the server's password."""

import asyncio
import base64
import random
from contextlib import aclosing

import pytest

from tests.support.logs import check
from tests.support.players import LONG_FIGHT
from tests.support.wire import get
from warlog_client import Refused, connect
from warlog_engine.choices import random_bot
from warlog_server.app import running
from warlog_server.settings import Settings


async def test_only_public_battles_are_listed_but_ones_own_are_all_there(server):
    async with connect(server.url, name="Host") as host, connect(server.url) as stranger:
        kinds = ("public", "unlisted", "private")
        public, unlisted, _ = [await host.create("damn", visibility=k, seat=None) for k in kinds]
        assert [one.log for one in await stranger.lobby()] == [public.id]
        assert {one.visibility for one in await host.lobby(mine=True)} == set(kinds)
        assert (await stranger.watch(unlisted.id)).view.status == "open"


async def test_to_a_stranger_a_private_battle_is_like_none_at_all(server, dial):
    host, stranger = await dial(server.url, "Host"), await dial(server.url, "Stranger")
    log = (await host.ask("create", id="1", ruleset="damn", visibility="private"))["log"]
    other = await host.ask("create", id="2", ruleset="damn", visibility="private")
    absent, wrong = "a" * 16, {"invitation": other["watch_code"]}

    async def answers(id):
        replies = [await stranger.ask("list", before=id), await stranger.ask("options", log=id)]
        replies.append(await stranger.ask("command", log=id, id="1", command={"type": "concede"}))
        for kind in ("join", "follow", "receipt", "download"):
            replies += [await stranger.ask(kind, log=id, **code) for code in ({}, wrong)]
        assert {reply["code"] for reply in replies} == {"unknown_log"}
        pages = [await get(server, f"/battles/{id}{end}") for end in ("", ".warlog")]
        return str([replies, pages]).replace(id, "ID")

    assert await answers(log) == await answers(absent)
    assert stranger.pushes == []


async def test_a_private_battles_link_lets_one_watch_and_download_but_not_sit(server):
    async with (
        connect(server.url, name="Red") as red,
        connect(server.url, name="Blue") as blue,
        connect(server.url, name="Friend") as friend,
    ):
        battle = await red.create("damn", options=LONG_FIGHT, visibility="private")
        watched = await friend.watch(str(battle.link))
        with pytest.raises(Refused, match="to watch, not to play"):
            await friend.join(battle.link)
        joined = await blue.join(battle.invitations[0])
        friend._connection._socket.transport.abort()
        await joined.answer(random_bot, random.Random(0))
        await watched.reach(joined.number)
        await watched.receipt()
        await battle.concede()
        data = await friend.download(battle.id)
        assert (check(data).verdict, await blue.download(battle.id)) == (0, data)
        path = f"/battles/{battle.id}.warlog?invitation={battle.link.code}"
        assert await get(server, path) == (200, data)
        with pytest.raises(Refused, match="private battle cannot"):
            await red.create("damn", visibility="private", lobby=True)


async def until(feed, log, status):
    """The battles heard of before this one has this status."""
    heard = set()
    async with asyncio.timeout(30):
        while (listing := await anext(feed)).log != log or listing.summary.status != status:
            heard.add(listing.log)
    return heard - {log}


async def test_the_feed_shows_every_nodes_battles_and_hides_what_is_not_public(node):
    one, two, three = [await node(tick_seconds=60) for _ in range(3)]
    async with (
        connect(one.url, name="Red") as red,
        connect(two.url, name="Blue") as blue,
        connect(three.url) as stranger,
        aclosing(stranger.feed()) as feed,
        aclosing(red.feed()) as own_feed,
    ):
        earlier = await red.create("damn")
        assert await until(feed, earlier.id, "open") == await until(own_feed, earlier.id, "open")
        hidden = [await red.create("damn", visibility=kind) for kind in ("unlisted", "private")]
        battle = await blue.create("penance", lobby=True)
        assert await until(feed, battle.id, "open") <= {earlier.id}
        assert await until(own_feed, battle.id, "open") >= {one.id for one in hidden}
        await red.join(battle.id)
        await until(feed, battle.id, "running")
        await battle.concede()
        await until(feed, battle.id, "ended")
        assert [one.log for one in await stranger.lobby()] == [battle.id, earlier.id]


async def test_the_feed_resumes_from_a_position_and_can_be_turned_off(either_store, dial):
    async with running(either_store()) as server:
        host, reader = await dial(server.url, "Host"), await dial(server.url)
        await host.ask("create", id="before", ruleset="damn")
        position = (await reader.ask("feed"))["position"]
        await reader.ask("feed", on=False)
        missed = [(await host.ask("create", id=id, ruleset="damn"))["log"] for id in "ab"]
        assert (await reader.ask("list", limit=1))["type"] == "battles"
        await reader.send("feed", after=position)
        news = [await reader.receive() for _ in range(3)]
        assert [message["battle"]["log"] for message in news[:2]] == missed
        assert news[2] == {"type": "feeding", "ref": 0, "position": news[1]["position"]}


async def test_a_password_guards_play_downloads_and_metrics_but_not_health(tmp_path, dial):
    def basic(password):
        return {"Authorization": "Basic " + base64.b64encode(f"any:{password}".encode()).decode()}

    async with running(Settings(port=0, data=tmp_path, password="sésame")) as server:
        async with connect(server.url, name="Member", password="sésame") as member:
            log = (await member.create("damn")).id
        wire = await dial(server.url, token=member.token)
        assert wire.welcome["code"] == "password_required"
        assert (await wire.ask("hello", password="sesame"))["code"] == "bad_password"
        assert (await wire.ask("follow", log=log))["code"] == "hello_first"
        for path in ("/metrics", f"/battles/{log}.warlog"):
            tries = ({}, {"Authorization": "Basic é"}, basic("wrong"), basic("sésame"))
            assert [(await get(server, path, **one))[0] for one in tries] == [401, 401, 401, 200]
        assert (await get(server, "/healthz"))[0] == 200


async def test_guessing_at_the_password_soon_has_to_wait(tmp_path, dial):
    settings = Settings(port=0, data=tmp_path, password="right", wrong_passwords_per_minute=0.2)
    async with running(settings) as server:
        codes = []
        for guess in ("one", "two", "three", "right"):
            wire = await dial(server.url, greet=False)
            codes.append((await wire.ask("hello", password=guess))["code"])
        assert codes == ["bad_password", "bad_password", "too_fast", "too_fast"]
