"""Bugs in the rules, a failing store, damaged logs and upgrades."""

import msgspec
import pytest

from tests.support import second_verifier
from tests.support.logs import check
from tests.support.wire import deployed, record_of, seated
from warlog_engine.damn.rules import pools
from warlog_engine.damn.ruleset import Damn
from warlog_engine.damn.showing import patches
from warlog_replay import logfile, wording
from warlog_replay.audit import audit
from warlog_server.app import CannotStart, running
from warlog_server.settings import Settings
from warlog_server.store.contract import StoreError


async def test_a_bug_in_the_rules_refuses_the_command_and_uses_up_its_key(server, dial, cards):
    match = await seated(dial, server.url, "cards", {})
    log, (red, blue) = match.log, match.players
    assert (await red.command(log, {"type": "toss", "crash": "early"}))["code"] == "fault"
    assert await red.head(log) == 4
    assert (await red.command(log, {"type": "toss", "crash": "late"}, id="same"))["code"] == "fault"
    assert (await red.command(log, {"type": "toss"}, id="same"))["number"] == 6
    fault, toss = (record_of(frame) for frame in red.frames[-2:])
    assert (fault["fault"], fault["dice"]["index"], toss["dice"]["index"]) == (True, 0, 1)
    for player in (red, blue):
        assert (await player.command(log, {"type": "bid", "amount": 1}))["type"] == "ack"
    data = await red.download(log)
    assert (check(data).verdict, check(data).faults) == (0, [5])
    assert second_verifier.check(data)["finished"]
    assert "Record 5 is a fault" in "".join(wording.audit_in_words(audit(logfile.load(data))))


async def test_a_bug_in_telling_the_story_still_delivers_the_record(server, dial, monkeypatch):
    match = await deployed(dial, server.url)
    monkeypatch.setattr(patches, "present", lambda *_: 1 / 0)
    await match.attack(2)
    await match.to_act()
    assert sum(piece["spent"] for piece in match.players[0].view["pieces"].values()) == 2


@pytest.mark.parametrize("took_effect", [False, True])
async def test_an_append_of_unknown_fate_is_settled_by_resending(
    server, dial, monkeypatch, took_effect
):
    match = await deployed(dial, server.url)
    actor, other, attack = await match.to_act()
    append, attempted = server.store.append, []

    async def fail_once(info, follows, entry, *rest):
        monkeypatch.undo()
        attempted.append(entry.public)
        if took_effect:
            await append(info, follows, entry, *rest)
        raise StoreError("the disk did not answer")

    monkeypatch.setattr(server.store, "append", fail_once)
    envelope = actor.envelope(match.log, attack)
    assert (await actor.ask("command", **envelope))["code"] == "unknown"
    assert await other.head(match.log) == 6 + took_effect
    assert (await actor.ask("command", **envelope))["number"] == 7
    await other.head(match.log)
    assert [frame["number"] for frame in other.frames] == list(range(1, 8))
    first = msgspec.msgpack.decode(attempted[0])
    assert record_of(other.frames[-1])["events"] == first["events"]


async def rejoin(dial, server, match):
    match.players = [await dial(server.url, token=player.token) for player in match.players]
    replies = [await player.ask("follow", log=match.log) for player in match.players]
    return replies[0]


@pytest.fixture
async def stored(tmp_path, dial):
    """Settings, and two battles left behind by a server that has stopped."""
    settings = Settings(port=0, data=tmp_path)
    async with running(settings) as server:
        matches = [await deployed(dial, server.url) for _ in range(2)]
        for match in matches:
            await match.attack(12)
            await match.to_act()
    return settings, *matches


async def test_where_the_rules_now_disagree_the_stored_events_stand(stored, dial, monkeypatch):
    settings, match, _ = stored
    pieces = match.players[0].view["pieces"]
    monkeypatch.setattr(pools, "SUCCESS", 1)
    async with running(settings) as server:
        await rejoin(dial, server, match)
    assert match.players[0].view["pieces"] == pieces


async def test_an_upgrade_is_logged_and_an_older_server_then_appends_nothing(
    stored, dial, monkeypatch
):
    settings, match, _ = stored
    monkeypatch.setattr(Damn, "revision", Damn.revision + 1)
    async with running(settings) as server:
        await rejoin(dial, server, match)
        await match.attack(2)
        data = await match.players[0].download(match.log)
        assert record_of(match.players[0].frames[0])["revision"]["rules"]["damn"] == Damn.revision
        assert (check(data).verdict, len(check(data).unchecked)) == (3, 2)
    monkeypatch.undo()
    async with running(settings) as server:
        await rejoin(dial, server, match)
        actor, _, attack = await match.to_act()
        assert (await actor.command(match.log, attack))["code"] == "newer_rules"
        assert await actor.download(match.log) == data


async def test_a_second_server_on_the_same_folder_is_refused(server):
    with pytest.raises(CannotStart, match="already using"):
        async with running(server.settings):
            pass
