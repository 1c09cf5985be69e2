import json
import re

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.wire import deployed
from warlog_engine.registry import find_decider
from warlog_protocol import messages
from warlog_protocol.codec import JSON, MSGPACK
from warlog_server.app import running
from warlog_server.settings import Settings


async def test_bad_commands_get_a_code_and_change_nothing(server, dial):
    match = await deployed(dial, server.url)
    log, (actor, other, attack) = match.log, await match.to_act()
    spectator, guest = await dial(server.url), await dial(server.url, "Onlooker")
    await spectator.ask("follow", log=log)
    before, prompt = await spectator.download(log), actor.view["prompts"][0]["id"]
    reversed_attack = attack | {"unit": attack["target"], "target": attack["unit"]}
    for wire, command, named, code in [
        (other, reversed_attack, prompt, "not_your_turn"),
        (other, reversed_attack, "", "not_your_turn"),
        (actor, reversed_attack, prompt, "not_your_unit"),
        (spectator, attack, prompt, "not_seated"),
        (guest, attack, prompt, "not_seated"),
        (guest, {"type": "chat", "text": "Psst"}, "", "not_seated"),
        (guest, {"type": "sit", "guest": "me", "name": "Me"}, "", "not_seated"),
        (actor, {"type": "sit", "guest": "me", "name": "Me"}, "", "seat_taken"),
        (actor, attack, "", "prompt_required"),
        (actor, attack | {"to": "there"}, prompt, "malformed"),
        (actor, attack | {"dice": [6, 6, 6]}, prompt, "malformed"),
        (actor, attack | {"to": [2**63 - 1, 0]}, prompt, "impassable"),
        (actor, attack | {"to": [2**63, 0]}, prompt, "malformed"),
        (actor, {"type": "win"}, prompt, "unknown_command"),
        (actor, {"type": ["turn"]}, prompt, "unknown_command"),
    ]:
        reply = await wire.command(log, command, named)
        assert (reply["type"], reply["code"]) == ("refused", code), command
        assert reply["message"].endswith(".")
    assert (await spectator.ask("options", log=log))["code"] == "not_seated"
    assert (await other.ask("options", log=log))["code"] == "not_your_turn"
    assert await spectator.download(log) == before
    assert spectator.frames == []
    assert (await actor.command(log, attack))["type"] == "ack"


@pytest.mark.parametrize(
    ("text", "ref", "cause"),
    [
        ("not json", 0, "malformed"),
        ("", 0, "truncated"),
        ("[]", 0, "Expected `object`"),
        (b"\xff\xfe", 0, "malformed"),
        ('{"type": "dance", "ref": 7}', 7, "no type 'dance'"),
        ('{"type": "follow", "ref": 7}', 7, "missing required field `log`"),
        ('{"type": "follow", "ref": 7, "log": 3}', 7, "$.log"),
        ('{"type": "create", "ref": 7, "id": "a", "ruleset": "damn", "seed": 1}', 7, "`seed`"),
        ('{"type": "options", "log": "a", "partial": {"a": ' + "[" * 99_000, 0, "nested"),
    ],
    ids=range(9),
)
async def test_a_malformed_message_is_refused_and_the_connection_lives(
    server, dial, text, ref, cause
):
    wire = await dial(server.url, "Player")
    await wire.socket.send(text)
    reply = await wire.reply()
    assert (reply["code"], reply["ref"]) == ("malformed", ref)
    assert cause in reply["message"]
    assert await wire.ask("list") == {"type": "battles", "ref": 0, "battles": []}


async def test_another_msgpack_library_is_understood_and_garbage_refused(server):
    async with connect(server.url, subprotocols=["warlog.v1.msgpack"], proxy=None) as socket:
        await socket.send(b"\xc1")
        assert msgpack.unpackb(await socket.recv())["code"] == "malformed"
        await socket.send(msgpack.packb({"type": "hello", "name": "Player"}))
        assert msgpack.unpackb(await socket.recv())["name"] == "Player"


values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)
requests = st.fixed_dictionaries(
    {"type": st.sampled_from(["hello", "follow", "command", "create", "list", "feed"]) | values},
    optional=dict.fromkeys(["ref", "log", "id", "command", "after", "name"], values),
)


@given(requests, st.binary(max_size=30))
def test_the_readers_take_anything_and_the_two_encodings_agree(request, noise):
    as_json = JSON.read_request(json.dumps(request).encode())
    as_msgpack = MSGPACK.read_request(msgpack.packb(request))
    assert type(as_json) is type(as_msgpack)
    for codec in (JSON, MSGPACK):
        assert isinstance(codec.read_request(noise), messages.Request | messages.RefusedReply)


async def test_an_oversized_message_closes_the_connection(server, dial):
    wire = await dial(server.url, "Player")
    with pytest.raises(ConnectionClosed) as closed:
        await wire.ask("hello", name="x" * (256 << 10))
    assert closed.value.rcvd.code == 1009


async def test_greetings(server, dial):
    wire = await dial(server.url, greet=False)
    assert (await wire.ask("list"))["code"] == "hello_first"
    assert (await wire.ask("hello", token="guess"))["code"] == "bad_token"
    assert (await wire.ask("hello", name="\x1b[31m"))["code"] == "bad_text"
    assert (await wire.ask("hello"))["guest"] is None
    assert (await wire.ask("hello", name="Player"))["code"] == "already_greeted"
    assert (await wire.ask("create", id="1", ruleset="damn"))["code"] == "guest_required"
    assert (await wire.ask("follow", log="nowhere"))["code"] == "unknown_log"
    assert (await wire.ask("query", ruleset="chess", name="catalog"))["code"] == "unknown_ruleset"


async def test_a_connection_that_never_speaks_is_closed(tmp_path, dial):
    async with running(Settings(port=0, data=tmp_path, hello_seconds=0.01)) as server:
        socket = (await dial(server.url, greet=False)).socket
        await socket.wait_closed()
        assert socket.close_code == 1008


async def test_a_full_log_takes_only_its_ending(tmp_path, dial):
    async with running(Settings(port=0, data=tmp_path, max_records=7)) as server:
        match = await deployed(dial, server.url)
        await match.attack()
        actor, _, attack = await match.to_act()
        assert (await actor.command(match.log, attack))["code"] == "log_full"
        assert (await actor.command(match.log, {"type": "concede"}))["number"] == 8
        assert (await actor.ask("options", log=match.log))["code"] == "ended"
        assert (await actor.command(match.log, attack))["code"] == "ended"


async def test_a_connection_follows_only_so_many_logs(tmp_path, dial):
    async with running(Settings(port=0, data=tmp_path, max_follows=1)) as server:
        wire = await dial(server.url, "Player")
        one, two = [(await wire.ask("create", id=id, ruleset="damn"))["log"] for id in "12"]
        replies = [await wire.ask("follow", log=log) for log in (one, one, two)]
        assert [reply.get("code") for reply in replies] == [None, None, "too_many_follows"]
        await wire.ask("unfollow", log=one)
        assert (await wire.ask("follow", log=two))["type"] == "following"


@pytest.mark.parametrize(
    ("kind", "suggested", "servers_own"),
    [
        ("battle", {"turn", "concede", "narrate"}, {"sit", "timeout", "abandon", "hold_all"}),
        ("tournament", {"pair", "dispute"}, {"claim", "matching", "resumed", "report_end"}),
        ("campaign", {"challenge", "muster"}, {"claim", "sign_up", "report_outcome"}),
    ],
)
def test_an_unknown_command_is_answered_with_those_that_a_client_may_send(
    kind, suggested, servers_own
):
    commands = find_decider(kind, "damn").commands
    named = set(re.findall(r"\w+", commands.read({"type": "win"}).message.partition("try")[2]))
    assert suggested <= named
    assert servers_own <= set(commands.types) - named
