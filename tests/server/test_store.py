"""The store contract. Every back end runs all of it."""

import asyncio
import sqlite3
from hashlib import sha256

import pytest

from warlog_engine.view import Seat, Summary
from warlog_replay.records import Entry
from warlog_server.store.contract import Conflict, Guest, LogInfo, StoreError
from warlog_server.store.sqlite import SqliteStore


@pytest.fixture(params=["sqlite"])
async def reopen(request, tmp_path):
    """Opens the same store again, closing the last."""
    opened = []

    async def reopen():
        if opened:
            await opened.pop().close()
        opened.append(SqliteStore(tmp_path / "store.db"))
        return opened[0]

    yield reopen
    await opened[0].close()


@pytest.fixture
async def store(reopen):
    return await reopen()


def entry(number, text="", parts=()):
    public = f"{number}{text}".encode()
    return Entry(number, sha256(public).digest(), public, parts)


def summary(status="open", guest=""):
    return Summary("'; DROP TABLE logs; --", "damn", status, (Seat(0, "Name", guest),))


async def create(store, log, entries=1, **listing):
    info = LogInfo(log, b"secret", 5, True)
    await store.create(info, [entry(number) for number in range(entries)], summary(**listing))


async def test_what_is_written_is_there_after_reopening(reopen):
    store, last = await reopen(), entry(2, parts=(b"", b"private"))
    await create(store, "a", entries=2)
    await store.append("a", entry(1).hash, last)
    await store.add_guest(b"hash", Guest("g", "Name"))
    store = await reopen()
    assert await store.read("a") == [entry(0), entry(1), last]
    assert await store.read("a", 1, 2) == [entry(1)]
    assert await store.info("a") == LogInfo("a", b"secret", 5, True)
    assert await store.guest(b"hash") == Guest("g", "Name")


async def test_what_was_never_written_is_absent(store):
    assert (await store.info("a"), await store.read("a"), await store.guest(b"")) == (
        None,
        [],
        None,
    )


@pytest.mark.parametrize(
    ("log", "follows", "number"),
    [("a", 0, 1), ("a", 0, 2), ("a", 1, 3), ("missing", 1, 2)],
    ids=["behind", "wrong hash", "a gap", "no log"],
)
async def test_a_stale_writer_is_refused_and_leaves_no_trace(store, log, follows, number):
    await create(store, "a", entries=2)
    with pytest.raises(Conflict):
        await store.append(log, entry(follows).hash, entry(number, "rival"), summary("ended", "g"))
    assert await store.read("a") == [entry(0), entry(1)]
    assert (
        await store.listings("ended", None, 9, None)
        == await store.listings(None, "g", 9, None)
        == []
    )


async def test_a_log_is_created_once(store):
    await create(store, "a")
    with pytest.raises(Conflict):
        await create(store, "a", entries=2)
    assert await store.read("a") == [entry(0)]


async def test_of_racing_appends_one_wins_and_other_logs_are_unharmed(store):
    logs = [f"log-{number}" for number in range(200)]
    await asyncio.gather(*(create(store, log) for log in logs))
    appends = [store.append(log, entry(0).hash, entry(1, log)) for log in (*logs, "log-7")]
    results = await asyncio.gather(*appends, return_exceptions=True)
    assert [type(result) for result in results if result is not None] == [Conflict]
    assert [(await store.read(log))[1:] for log in logs] == [[entry(1, log)] for log in logs]


async def test_listings_are_newest_first_filtered_and_paged(store):
    for log in "abc":
        await create(store, log)
    await store.append("b", entry(0).hash, entry(1), summary("running", "g"))

    async def listed(status=None, guest=None, limit=9, before=None):
        return "".join(one.log for one in await store.listings(status, guest, limit, before))

    assert [await listed(), await listed("open"), await listed(guest="g")] == ["cba", "ca", "b"]
    assert [await listed(limit=2), await listed(before="b")] == ["cb", "a"]
    assert (await store.listings("running", "g", 9, None))[0].summary == summary("running", "g")


async def test_closing_finishes_the_writes_under_way(reopen):
    store = await reopen()
    await create(store, "a")
    pending = asyncio.create_task(store.append("a", entry(0).hash, entry(1)))
    await asyncio.sleep(0)
    store = await reopen()
    await pending
    assert len(await store.read("a")) == 2


async def test_sqlite_syncs_every_commit_and_survives_a_full_disk(tmp_path):
    store = SqliteStore(tmp_path / "store.db")
    await create(store, "a")
    pragma = store._writer.execute
    assert (pragma("PRAGMA journal_mode").fetchone(), pragma("PRAGMA synchronous").fetchone()) == (
        ("wal",),
        (2,),
    )
    pragma("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        await store.append("a", entry(0).hash, entry(1, "x" * 100_000), summary("ended"))
    pragma("PRAGMA max_page_count = 100000")
    await store.append("a", entry(0).hash, entry(1))
    assert await store.read("a") == [entry(0), entry(1)]
    await store.close()


def test_sqlite_refuses_a_store_from_a_newer_version(tmp_path):
    sqlite3.connect(tmp_path / "store.db").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(StoreError, match="newer warlog"):
        SqliteStore(tmp_path / "store.db")
