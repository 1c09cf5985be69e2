"""A room goes back to a checkpoint and not to record 0, and gives the same answers without any."""

import pytest

from tests.server.test_looking import AMBUSH
from tests.support.logs import as_sent, check
from tests.support.wire import deployed, seated
from warlog_engine.damn.ruleset import Damn
from warlog_replay import checkpoints, logfile
from warlog_replay.audit import audit
from warlog_server.app import running
from warlog_server.store.contract import StoreError


@pytest.fixture(params=[True, False], ids=["checkpoints", "none"])
def has_checkpoints(request, monkeypatch):
    monkeypatch.setattr(checkpoints, "_RECORDS_APART", 1 if request.param else 10**9)
    monkeypatch.setattr(checkpoints.Checkpoint, "size", 2000)
    return request.param


def reads_of(monkeypatch, server):
    """The first record of each read from now on."""
    starts, read = [], server.store.read

    def noted(log, start=0, stop=None):
        starts.append(start)
        return read(log, start, stop)

    monkeypatch.setattr(server.store, "read", noted)
    return starts


async def test_resuming_after_one_missed_record(server, dial, monkeypatch, has_checkpoints):
    match = await deployed(dial, server.url)
    await match.attack(20)
    actor, _, _ = await match.to_act()
    *_, had, missed = actor.frames
    wire, starts = await dial(server.url), reads_of(monkeypatch, server)
    await wire.ask("follow", log=match.log, after={"number": had["number"], "hash": had["hash"]})
    assert wire.frames == [missed]
    assert (min(starts) > 15) == has_checkpoints


async def test_a_failed_append(server, dial, monkeypatch, has_checkpoints):
    match = await deployed(dial, server.url)
    await match.attack(20)
    actor, _, attack = await match.to_act()

    async def fail(*_):
        raise StoreError("the disk did not answer")

    starts = reads_of(monkeypatch, server)
    with monkeypatch.context() as failing:
        failing.setattr(server.store, "append", fail)
        assert (await actor.command(match.log, attack))["code"] == "unknown"
    await match.attack()
    assert (min(starts, default=99) > 15) == has_checkpoints
    await actor.command(match.log, {"type": "concede"})
    assert check(await actor.download(match.log)).verdict == 0


async def test_a_lost_race(redis, node, dial, monkeypatch, has_checkpoints):
    redis.client.execute_command("ACL", "SETUSER", "default", "resetchannels")
    one, two = await node(tick_seconds=60), await node(tick_seconds=60)
    match = await deployed(dial, one.url, blue_at=two.url)
    await match.attack(20)
    await match.to_act()
    starts, chat = reads_of(monkeypatch, two), {"type": "chat", "text": "Hello"}
    acks = [await wire.ask("command", **wire.envelope(match.log, chat)) for wire in match.players]
    assert [ack["number"] for ack in acks] == [27, 28]
    assert two.node.metrics.registry.get_sample_value("warlog_conflicts_total") == 1
    assert (min(starts) > 15) == has_checkpoints


@pytest.mark.parametrize("is_over", [False, True])
async def test_an_audit_tells_what_the_download_would(
    server, dial, monkeypatch, has_checkpoints, is_over
):
    """A running battle's checkpoints hold its secrets, and its audit may use none of them."""
    match = await seated(dial, server.url, options=AMBUSH | {"rounds": 9})
    (red, _), log = match.players, match.log
    for player in match.players:
        await player.command(log, {"type": "deploy_rest"})
    while await red.head(log) < 22:
        seat = red.view["prompts"][0]["seat"]
        wait = {"type": "turn", "unit": "RB"[seat] + "1", "action": "wait"}
        assert (await match.players[seat].command(log, wait))["type"] == "ack"
    if is_over:
        await red.command(log, {"type": "concede"})
    last, whole = await red.head(log), audit(logfile.load(await red.download(log)))
    told = [(await red.ask("audit", log=log, record=n))["audit"] for n in range(last + 1)]
    for kind in ("rolls", "secret_rolls"):
        assert [roll for one in told for roll in one[kind]] == as_sent(getattr(whole, kind))
    assert (bool(whole.rolls), bool(whole.secret_rolls)) == (True, is_over)
    starts = reads_of(monkeypatch, server)
    assert (await red.ask("audit", log=log, record=last))["audit"]["luck"] == as_sent(whole.luck)
    assert (min(starts) > 1) == has_checkpoints


async def test_a_restarted_server_opens_a_battle_without_its_rules(either_store, dial, monkeypatch):
    async with running(either_store()) as server:
        match = await deployed(dial, server.url)
        await match.attack(5)
        actor, _, _ = await match.to_act()
    monkeypatch.delattr(Damn, "decide")
    async with running(either_store()) as server:
        again = await dial(server.url, token=actor.token)
        await again.ask("follow", log=match.log)
    assert again.view["pieces"] == actor.view["pieces"]
