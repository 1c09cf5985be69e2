"""Each limit, and clients that ignore them."""

import asyncio
import json
import math
from datetime import UTC, datetime
from ipaddress import ip_network

import pytest
from msgspec.msgpack import Ext
from websockets.exceptions import InvalidStatus

from tests.support import eventually
from tests.support.processes import warlog
from tests.support.wire import CLOSE_QUARTERS, deployed, get, metric, seated
from warlog_client import Disconnected, Refused, connect
from warlog_server.app import running
from warlog_server.ratelimits import client_address
from warlog_server.settings import Limits, Settings, read_limits

LOOPBACK = (ip_network("127.0.0.1"),)


@pytest.fixture
def limited(tmp_path):
    return lambda **limits: running(Settings(port=0, data=tmp_path, **limits))


async def test_commands_past_the_rate_are_refused_and_change_nothing(limited, dial):
    async with limited(commands_per_second=0.1) as server:
        wire = await dial(server.url, "Player")
        log = (await wire.ask("create", id="1", ruleset="damn"))["log"]
        chat = {"log": log, "command": {"type": "chat", "text": "Hi"}}
        first, second = [await wire.ask("command", id=id, **chat) for id in "ab"]
        assert (first["type"], second["code"]) == ("ack", "too_fast")
        assert "0.1 a second" in second["message"]
        assert await wire.head(log) == first["number"]


async def test_more_connections_buy_an_address_no_more_requests(limited, dial):
    async with limited(requests_per_second_per_address=5) as server:
        wires = [await dial(server.url) for _ in range(2)]
        replies = [await wire.ask("list") for wire in wires * 3]
        assert "requests from your address" in replies[-1]["message"]


async def test_the_sdk_waits_out_a_rate_limit(limited):
    async with limited(commands_per_second=4) as server, connect(server.url, name="A") as client:
        battle = await client.create("damn")
        numbers = await asyncio.gather(*(battle.chat("Hi") for _ in range(42)))
        assert sorted(numbers) == list(range(3, 45))


async def test_connections_are_limited_for_each_address_and_in_all(limited, dial):
    def at(address):
        return dial(server.url, additional_headers={"X-Forwarded-For": address})

    async with limited(
        max_connections_per_address=2, max_connections=3, proxies=LOOPBACK
    ) as server:
        first, _ = await at("192.0.2.1"), await at("192.0.2.1")
        with pytest.raises(InvalidStatus, match="429"):
            await at("198.51.100.7, 192.0.2.1")
        await at("192.0.2.2")
        with pytest.raises(Disconnected, match="all the connections it can take"):
            async with connect(server.url, patience=0):
                pass
        assert (await get(server, "/healthz"))[0] == 200
        await first.socket.close()
        await eventually(lambda: server._listener._websockets == 2)
        await at("192.0.2.1")


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.7", "10.0.0.2"], "198.51.100.7"),
        ("::ffff:10.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["198.51.100.7, nonsense"], "10.0.0.1"),
        ("2001:db8::1:2", [], "2001:db8::/64"),
    ],
)
def test_only_a_named_proxy_is_believed_about_the_clients_address(peer, forwarded, address):
    assert client_address(peer, forwarded, (ip_network("10.0.0.0/8"),)) == address


async def test_unfinished_battles_are_limited_for_a_guest_and_an_address(either_store, dial):
    async def create(wire, id):
        return (await wire.ask("create", id=id, ruleset="damn")).get("code")

    async with running(either_store(max_battles_per_guest=2, max_battles_per_address=3)) as server:
        one, two = await dial(server.url, "One"), await dial(server.url, "Two")
        assert [await create(one, id) for id in "abcb"] == [None, None, "too_many_battles", None]
        assert [await create(two, id) for id in "ab"] == [None, "too_many_battles"]
        log = (await one.ask("list", mine=True))["battles"][0]["log"]
        await one.ask("command", log=log, id="1", command={"type": "concede"})
        assert await create(one, "c") is None


async def test_asking_all_at_once_opens_no_more_battles(either_store, dial):
    async with running(either_store(max_battles_per_address=3)) as server:
        wires = [await dial(server.url, "Eager") for _ in range(10)]
        replies = await asyncio.gather(*(w.ask("create", id="1", ruleset="damn") for w in wires))
        assert [reply["type"] for reply in replies].count("joined") == 3


async def test_new_guests_and_new_battles_come_only_so_fast(limited, dial):
    async with limited(guests_per_minute=0.1, battles_per_minute=0.1) as server:
        wire = await dial(server.url, "First")
        assert (await dial(server.url, "Second")).welcome["code"] == "too_fast"
        assert (await dial(server.url, token=wire.token)).welcome["name"] == "First"
        replies = [await wire.ask("create", id=id, ruleset="damn") for id in "aab"]
        assert [reply.get("code") for reply in replies] == [None, None, "too_fast"]


async def test_names_and_chat_have_their_set_limits(limited, dial):
    async with limited(max_name=11, max_chats=1, max_chat_length=3) as server:
        assert "limit is 11" in (await dial(server.url, "x" * 12)).welcome["message"]
        match = await seated(dial, server.url)
        red = match.players[0]
        replies = [
            await red.command(match.log, {"type": "chat", "text": t}) for t in ("Four", *"ab")
        ]
        assert [reply.get("code") for reply in replies] == ["bad_text", None, "chat_quota"]


async def test_units_are_limited_whether_they_come_at_the_start_or_are_picked(limited, dial):
    async with limited(max_units=2) as server:
        wire = await dial(server.url, "Player")
        refusal = await wire.ask("create", id="1", ruleset="damn", options=CLOSE_QUARTERS)
        assert (refusal["code"], "10 units" in refusal["message"]) == ("too_many_units", True)
        match = await seated(dial, server.url, options={})
        red = match.players[0]
        pick = (await red.ask("options", log=match.log))["choice"]["options"][0]["command"]
        assert (await red.command(match.log, pick))["code"] == "too_many_units"


async def test_a_log_is_limited_in_bytes_too(limited, dial):
    async with limited(max_log_bytes=100) as server:
        wire = await dial(server.url, "Player")
        log = (await wire.ask("create", id="1", ruleset="damn"))["log"]
        chat = await wire.ask("command", log=log, id="1", command={"type": "chat", "text": "Hi"})
        assert chat["code"] == "log_full"


async def test_nesting_has_its_set_limit(limited, dial):
    async with limited(max_nesting=8) as server:
        wire, said = await dial(server.url), []
        for depth in (8, 9):
            arguments = json.loads('{"a":' + "[" * (depth - 1) + "]" * (depth - 1) + "}")
            reply = await wire.ask("query", ruleset="damn", name="odds", arguments=arguments)
            said.append("nested more than 8 deep" in reply["message"])
        assert said == [False, True]


async def test_values_that_only_one_encoding_holds_never_reach_the_rules(server, stack):
    only_msgpack = [b"a", Ext(5, b"a"), datetime.now(UTC), math.nan, {1: 2}, {(0,): 0}, 1 << 63]
    for is_json, values in ((False, only_msgpack), (True, [10**30, -(10**30)])):
        client = await stack.enter_async_context(connect(server.url, name="Host", json=is_json))
        for value in values:
            squads = [{"name": value, "units": [{"unit": "leader"}]}] * 2
            with pytest.raises(Refused, match=r"^Bad message: (a map|a number|it holds)"):
                await client.organise("damn", options={"squads": squads})


async def test_http_downloads_share_one_allowance_and_give_it_back(limited, dial):
    async with limited(max_download_bytes=12_000) as server:
        match = await deployed(dial, server.url)
        path = f"/battles/{match.log}.warlog"

        async def is_served():
            return (await get(server, path))[0] == 200

        for _ in range(5):
            await eventually(is_served)
        await match.attack(30)
        assert (await get(server, path))[0] == 503
        assert len(await match.players[0].download(match.log)) > 12_000


def test_limits_come_from_pairs_before_variables():
    variables = {"WARLOG_MAX_UNITS": "30", "WARLOG_MAX_NAME": "9", "WARLOG_MAX_CHATS": ""}
    read = read_limits([" Max-Units = 40", "tick_seconds=0.5"], variables)
    assert read == Limits(max_units=40, max_name=9, tick_seconds=0.5)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--limit", "max_unit=3"], "no limit 'max_unit'"),
        (["--limit", "max_units=lots"], "max_units cannot be 'lots'. Expected a whole number."),
        (["--limit", "max_records=9999999"], "<= 200000"),
        (["--limit", "idle_seconds=nan"], "idle_seconds cannot be"),
        (["--data", "here", "--redis", "redis://127.0.0.1:1"], "not both"),
        (["--redis", "redis://127.0.0.1:1/site2"], "its URL is not like"),
        (["--redis", "redis://127.0.0.1:1/0?socket_timout=5"], "its URL is not like"),
        (["--origin", "club.test"], "An origin is like"),
        (["--abandon-after", "7"], "A time is like"),
        (["--proxy", "balancer"], "'balancer' does not appear to be an IPv4 or IPv6 network"),
    ],
)
def test_a_bad_setting_gets_one_sentence(options, words, tmp_path):
    done = warlog("serve", *options, cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert words in done.stderr


async def test_sockets_that_never_speak_are_limited_and_dropped(limited, dial):
    async with limited(hello_seconds=2, max_connections_per_address=3) as server:
        match, port = await deployed(dial, server.url), int(server.url.rpartition(":")[2])
        mutes = [await asyncio.open_connection("127.0.0.1", port) for _ in range(80)]
        await match.attack(2)
        for reader, writer in mutes:
            assert await asyncio.wait_for(reader.read(), 20) == b""
            writer.close()
        closed = "warlog_connections_closed_total"
        assert await metric(server, closed, why="too_many_connections") > 0
        assert await metric(server, closed, why="silent") in range(1, 68)
        await match.attack()


async def test_addresses_that_have_gone_are_forgotten(limited, dial):
    async with limited(proxies=LOOPBACK, idle_seconds=0.01) as server:
        stays = await dial(server.url)
        for host in range(5):
            await get(server, "/", **{"X-Forwarded-For": f"192.0.2.{host}"})
        await eventually(lambda: list(server._listener._addresses) == ["127.0.0.1"])
        assert (await stays.ask("list"))["type"] == "battles"


async def test_metrics_count_what_happens(server, dial):
    match = await deployed(dial, server.url)
    red = match.players[0]
    await red.command(match.log, {"type": "win"})
    await red.command(match.log, {"type": "concede"})
    assert [
        await metric(server, "warlog_connections"),
        await metric(server, "warlog_rooms"),
        await metric(server, "warlog_store_up"),
        await metric(server, "warlog_append_seconds_count"),
        await metric(server, "warlog_battles_created_total"),
        await metric(server, "warlog_battles_ended_total", reason="concession"),
        await metric(server, "warlog_refusals_total", code="unknown_command"),
    ] == [2, 1, 1, 6, 1, 1, 1]
    assert match.log.encode() not in (await get(server, "/metrics"))[1]
