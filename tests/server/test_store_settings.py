"""What each back end needs in order to be durable, and what it says when that is missing."""

import sqlite3

import pytest
from structlog.testing import capture_logs

from tests.support import eventually
from tests.support.processes import warlog
from tests.support.wire import deployed, get
from warlog_server.app import CannotStart
from warlog_server.store.contract import StoreError
from warlog_server.store.sqlite import SqliteStore


async def test_sqlite_syncs_every_commit(server):
    pragma = server.store._writer.execute
    assert [pragma(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")] == [
        "wal",
        2,
    ]


def test_sqlite_refuses_a_store_from_a_newer_version(tmp_path):
    sqlite3.connect(tmp_path / "store.db").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(StoreError, match="newer warlog"):
        SqliteStore(tmp_path / "store.db")


async def test_redis_refuses_a_store_from_a_newer_version(redis, node):
    redis.client.set("warlog:version", 99)
    with pytest.raises(CannotStart, match="newer warlog"):
        await node()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("appendonly", "no"),
        ("appendfsync", "everysec"),
        ("no-appendfsync-on-rewrite", "yes"),
        ("maxmemory-policy", "allkeys-lru"),
    ],
)
async def test_a_redis_that_may_lose_moves_is_refused_unless_overridden(redis, node, name, value):
    redis.client.config_set(name, value)
    with pytest.raises(CannotStart, match=f"`{name} {value}` should be .*--unsafe-redis"):
        await node()
    with capture_logs() as logs:
        assert (await get(await node(unsafe_redis=True), "/healthz"))[0] == 200
    assert name in logs[0]["settings"]


async def test_a_redis_that_hides_its_settings_is_judged_by_what_it_shows(redis, node):
    await redis.kill()
    await redis.start("--rename-command", "CONFIG", "")
    with capture_logs() as logs:
        await node()
    assert logs[0]["names"] == ["appendfsync", "no-appendfsync-on-rewrite"]
    await redis.kill()
    await redis.start("--rename-command", "CONFIG", "", "--appendonly", "no")
    with pytest.raises(CannotStart, match="appendonly no"):
        await node()


async def test_a_redis_that_turns_unsafe_gets_no_more_moves(redis, node, dial):
    server = await node(tick_seconds=0.05)
    match = await deployed(dial, server.url)
    actor, _, attack = await match.to_act()
    redis.client.config_set("appendfsync", "no")
    await eventually(lambda: server.node.failing_since)
    assert (await actor.command(match.log, attack))["type"] == "refused"
    redis.client.config_set("appendfsync", "always")
    await eventually(lambda: not server.node.failing_since)
    assert (await actor.command(match.log, attack))["number"] == 7


async def test_a_bad_redis_url_gets_one_sentence_without_its_password(redis):
    redis.client.config_set("requirepass", "right")
    address = f"127.0.0.1:{redis.port}"
    for url in (f"redis://:hunter2@{address}", f"http://:hunter2@{address}", "redis://:hunter2/"):
        done = warlog("serve", "--port", 0, "--redis", url)
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
        assert "hunter2" not in done.stderr
    await redis.kill()
    assert f"Cannot use Redis at {address}" in warlog("serve", "--redis", redis.url).stderr
