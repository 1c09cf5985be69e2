"""`warlog backup` and `warlog restore`, beside running servers."""

import asyncio
import json
import os
import random
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support import bulk, eventually, second_verifier
from tests.support.logs import check
from tests.support.players import LONG_FIGHT
from tests.support.processes import ROOT, WARLOG, warlog
from warlog_client import Refused, connect
from warlog_engine.choices import random_bot
from warlog_replay import logfile, wording
from warlog_replay.audit import audit
from warlog_server.app import running
from warlog_server.backup import CannotCopy, back_up, restore
from warlog_server.backup.copying import TABLES
from warlog_server.settings import Settings
from warlog_server.store.tables import TEMPORARY, Table


def tool(command, file, store, *options):
    place = ("--redis", store.redis) if store.redis else ("--data", store.data)
    return asyncio.to_thread(warlog, command, file, *place, *options)


@pytest.mark.parametrize("into", ["sqlite", "redis"])
async def test_a_live_server_moves_whole_into_another_live_one(either_store, redis, tmp_path, into):
    source, file = either_store(), tmp_path / "club.backup"
    elsewhere = redis.url.removesuffix("0") + "1" if into == "redis" else None
    target = Settings(port=0, data=tmp_path / "new", redis=elsewhere, tick_seconds=0.1)
    async with running(source) as old, connect(old.url, name="Red") as red:
        finished = await red.create("damn", bots=[None, "random"], options=LONG_FIGHT)
        await finished.concede()
        sealed = await red.download(finished.id)
        waiting = await red.create("damn", visibility="private")
        duel = await red.create("penance", bots=[None, "random"], options={"rounds": 3})
        busy = await red.create("damn")
        saving = asyncio.create_task(tool("backup", file, source, "--json"))
        while not saving.done():
            await busy.chat("Still writing")
            await asyncio.sleep(0.03)
        saved = json.loads(saving.result().stdout)
        assert (saved["battles"], saved["guests"], saved["key"]) == (4, 1, red.server.key)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        lobby, chatter = await red.lobby(mine=True), await red.download(busy.id)

    async with running(target) as new:
        done = await tool("restore", file, target)
        assert (done.returncode, "Marked 3 unfinished logs" in done.stdout) == (0, True)
        await eventually(lambda: new.signer.public_key == red.server.key)
        async with (
            connect(new.url, token=red.token, key=red.server.key) as again,
            connect(new.url, name="Blue") as blue,
        ):
            # The time between the backup and the restore is not charged to a turn.
            assert [replace(one, turns=()) for one in await again.lobby(mine=True)] == [
                replace(one, turns=()) for one in lobby
            ]
            assert await again.download(finished.id) == sealed
            *copied, _ = logfile.load(await again.download(busy.id)).entries
            assert copied == logfile.load(chatter).entries[: len(copied)]
            with pytest.raises(Refused, match="private"):
                await blue.watch(waiting.id)
            assert (await blue.join(waiting.invitations[0])).seat == 1

            resumed = await again.join(duel.id)
            assert any("dice may have been seen" in "".join(u.lines) for u in resumed.history)
            await resumed.play(random_bot, random.Random(0))
            data = await again.download(duel.id)
            report, audited = check(data, key=red.server.key), audit(logfile.load(data))
            assert (report.verdict, len(report.restores)) == (0, 1)
            assert second_verifier.check(data)["finished"]
            for lines in (
                wording.details(report),
                wording.audit_in_words(audited),
                wording.roll_in_words(audited, audited.rolls[-1]),
            ):
                assert f"Record {report.restores[0]} marks a restore" in "".join(lines)

            repeated = json.loads((await tool("restore", file, target, "--json")).stdout)
            assert (repeated["battles"], repeated["kept"], repeated["problems"]) == (0, 4, [])
            assert await again.download(duel.id) == data


@pytest.fixture
async def saved(tmp_path):
    """A stopped server's settings, its two battles, and its backup."""
    source = Settings(port=0, data=tmp_path / "old")
    async with running(source) as server, connect(server.url, name="Red") as red:
        logs = [(await red.create("damn")).id for _ in range(2)]
    await back_up(source, tmp_path / "club.backup")
    return source, logs, tmp_path / "club.backup"


async def test_nodes_carry_on_after_an_emptied_redis_is_restored(redis, node, tmp_path):
    server = await node(tick_seconds=0.05)
    async with connect(server.url, name="Red") as red:
        battle = await red.create("damn")
        await back_up(server.settings, tmp_path / "club.backup")
        await red.leave(battle)
        redis.client.flushall()
        await restore(server.settings, tmp_path / "club.backup")
        assert await (await red.join(battle.id)).chat("Back") == 5  # after a fresh pledge
        assert check(await red.download(battle.id), key=red.server.key).restores == [3]


async def test_a_store_with_battles_keeps_its_key_unless_told_otherwise(saved, server):
    *_, file = saved
    async with connect(server.url, name="Other") as other:
        await other.create("damn")
        done = await tool("restore", file, server.settings)
        assert (done.returncode, "--replace-key" in done.stderr) == (2, True)
        assert len(await other.lobby()) == 1
    assert (await restore(server.settings, file, replace_key=True)).battles == 2


@pytest.mark.parametrize("lost", [1, 2], ids=["in the middle", "at the end"])
async def test_a_damaged_log_is_named_and_an_older_backup_mends_it(saved, tmp_path, lost):
    source, logs, older = saved
    with closing(sqlite3.connect(source.data / "warlog.db")) as db, db:
        db.execute("DELETE FROM records WHERE log = ? AND number = ?", (logs[0], lost))
    with pytest.raises(CannotCopy, match=r"has 1 log that .* has damaged"):
        await back_up(source, older)
    done = await tool("backup", tmp_path / "newer.backup", source)
    assert (done.returncode, f"{logs[0]} is damaged at record {lost}" in done.stdout) == (1, True)
    target = Settings(port=0, data=tmp_path / "new")
    first, second = [await restore(target, file) for file in (tmp_path / "newer.backup", older)]
    assert (first.battles, len(first.problems), second.battles, second.problems) == (1, 1, 1, [])
    async with running(target) as server, connect(server.url) as onlooker:
        assert [check(await onlooker.download(log)).restores for log in logs] == [[3], [3]]


async def test_a_flag_beats_a_variable_and_the_store_is_named(saved, tmp_path):
    source, _, file = saved
    done = warlog("backup", file, "--data", source.data, WARLOG_REDIS="redis://127.0.0.1:1")
    assert (done.returncode, f"from the data folder {source.data}" in done.stdout) == (0, True)


async def test_a_backup_is_not_replaced_by_one_that_lacks_its_battles(saved, server):
    before = saved[2].read_bytes()
    with pytest.raises(CannotCopy, match="has 2 logs that"):
        await back_up(server.settings, saved[2])
    assert saved[2].read_bytes() == before


async def test_a_backup_is_replaced_by_a_later_one_and_not_by_an_earlier(saved, tmp_path):
    source, _, file = saved
    # A restore adds a record to each battle, so the first store is then behind.
    await restore(later := Settings(data=tmp_path / "later"), file)
    assert (await back_up(later, file)).records == 8
    with pytest.raises(CannotCopy, match=r"has 2 logs that .* cut short"):
        await back_up(source, file)


async def test_a_log_deleted_by_hand_stops_no_backup_and_stays_in_the_one_before(
    either_store, redis, tmp_path
):
    source, file = either_store(), tmp_path / "club.backup"
    async with running(source) as server, connect(server.url, name="Red") as red:
        log, _ = [(await red.create("damn")).id for _ in range(2)]
    await back_up(source, file)
    before = file.read_bytes()
    if source.redis:
        redis.client.delete(*redis.client.keys(f"*{log}*"))
    else:
        with closing(sqlite3.connect(source.data / "warlog.db")) as db, db:
            db.execute("DELETE FROM logs WHERE id = ?", (log,))
    nights = [await tool("backup", file, source) for _ in range(2)]
    assert [(done.returncode, "Saved 1 battle " in done.stdout) for done in nights] == [
        (0, True)
    ] * 2
    assert ["club.1.backup" in done.stdout for done in nights] == [True, False]
    assert [kept.read_bytes() for kept in tmp_path.glob("club.*.backup")] == [before]


async def test_a_backup_holds_no_digest_of_an_address(saved):
    source, logs, file = saved
    async with running(source) as server:
        digest = (await server.store.find(logs[0])).info.network.encode()
    assert digest in (source.data / "warlog.db").read_bytes()
    assert digest not in file.read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
async def test_a_backup_that_is_stopped_leaves_no_copy_for_good(saved, tmp_path, stop):
    source, _, file = saved
    with closing(sqlite3.connect(source.data / "warlog.db")) as db, db:
        rows = [(f"log{number}",) for number in range(100_000)]
        db.executemany("INSERT INTO logs VALUES (?, '', '', 0)", rows)
    small = Settings(data=tmp_path / "small")
    await restore(small, file)
    command = [*WARLOG, "backup", tmp_path / "big.backup", "--data", source.data]
    with subprocess.Popen(command) as slow:  # noqa: ASYNC220
        (draft,) = await eventually(lambda: list(tmp_path.glob(".warlog-backup-*/warlog.db")))
        await back_up(small, tmp_path / "small.backup")
        assert draft.exists()
        slow.send_signal(stop)
    if stop is signal.SIGKILL:
        await back_up(small, tmp_path / "small.backup")
    assert list(tmp_path.glob(".warlog-backup-*")) == []


async def test_a_restore_by_root_leaves_the_files_to_the_folders_owner(saved, tmp_path):
    (folder := tmp_path / "theirs").mkdir()
    if os.geteuid() == 0:
        os.chown(folder, 65534, 65534)
    await restore(Settings(data=folder), saved[2])
    assert {file.stat().st_uid for file in folder.iterdir()} == {folder.stat().st_uid}


async def test_mistakes_get_one_sentence_and_cost_nothing(saved, tmp_path):
    source, _, file = saved
    database, nowhere = source.data / "warlog.db", Settings(data=tmp_path / "nowhere")
    before = database.read_bytes()
    (cut := tmp_path / "cut.backup").write_bytes(file.read_bytes()[:20_000])
    for attempt, words in [
        (back_up(nowhere, file), "no warlog data"),
        (back_up(source, database), "is not a backup, so it was left alone"),
        (back_up(source, tmp_path / "no" / "folder"), "Cannot write"),
        (restore(nowhere, tmp_path / "absent"), "no file"),
        (restore(nowhere, database), "not a whole warlog backup"),
        (restore(nowhere, cut), "not a whole warlog backup"),
        (back_up(source, tmp_path), "is a folder: name a file"),
    ]:
        with pytest.raises(CannotCopy, match=words):
            await attempt
    assert (database.read_bytes(), nowhere.data.exists()) == (before, False)


@settings(
    max_examples=bulk(40, soak=1000), suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.randoms(use_true_random=False), st.binary(min_size=1, max_size=8))
def test_a_backup_altered_anywhere_is_refused_or_restores_only_sound_battles(
    saved, tmp_path_factory, rng, noise
):
    data, folder = bytearray(saved[2].read_bytes()), tmp_path_factory.mktemp("altered")
    at = rng.choice([place for place, byte in enumerate(data) if byte])
    data[at : at + len(noise)] = noise
    (folder / "file").write_bytes(data)
    target = Settings(port=0, data=folder / "data")

    async def restore_and_look():
        with suppress(CannotCopy):
            await restore(target, folder / "file")
        async with running(target) as server, connect(server.url) as onlooker:
            for listing in await onlooker.lobby():
                try:
                    assert check(await onlooker.download(listing.log)).restores == [3]
                except Refused as refusal:
                    assert refusal.code == "damaged"

    asyncio.run(restore_and_look())


@pytest.mark.parametrize("value", [b"\x01", b"\xc1", 7])
async def test_a_damaged_row_is_named_and_left_out_and_the_rest_is_restored(saved, tmp_path, value):
    _, logs, file = saved
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.execute("INSERT INTO small_rows VALUES ('sanctions:someone', ?)", (value,))
        db.execute("UPDATE small_rows SET value = ? WHERE key LIKE 'accounts:%'", (value,))
    copied = await restore(Settings(data=tmp_path / "new"), file)
    assert (copied.battles, copied.guests) == (len(logs), 0)
    assert [one.split(":")[0] for one in copied.problems] == ["Row accounts", "Row sanctions"]


async def test_a_damaged_account_costs_only_its_guest_and_is_repaired_from_a_backup(
    either_store, tmp_path
):
    settings, good, later = either_store(), tmp_path / "good.backup", tmp_path / "later.backup"
    async with running(settings) as server:
        async with connect(server.url, name="Ada") as ada, connect(server.url, name="Bo") as bo:
            await back_up(settings, good)
        (sound,) = await server.store.rows([row := f"accounts:{ada.server.guest}"])
        await server.store.swap_rows({row: (sound, b"\xc1")})
        with pytest.raises(Refused, match=f"{row} is damaged"):
            await connect(server.url, token=ada.token).__aenter__()
        async with connect(server.url, token=bo.token) as again:
            assert again.server.name == "Bo"
        copied = await back_up(settings, later)
    assert (copied.guests, copied.problems) == (1, [f"Row {row} is damaged. It was left out."])
    repaired = Settings(port=0, data=tmp_path / "repaired")
    assert [(await restore(repaired, file)).guests for file in (later, good)] == [1, 1]
    async with running(repaired) as server, connect(server.url, token=ada.token) as again:
        assert again.server.name == "Ada"


def test_a_backup_checks_every_table_that_it_keeps():
    modules = [one for name, one in sys.modules.items() if name.startswith("warlog_server.")]
    tables = {one for module in modules for one in vars(module).values() if type(one) is Table}
    assert {one for one in tables if not one._prefix.startswith(TEMPORARY)} <= {*TABLES} <= tables


@pytest.mark.parametrize("number", [-128, -1, "six", 1.5])
async def test_a_log_whose_head_is_no_record_number_is_left_out(tmp_path, number):
    sample = ROOT / "replays/samples/store-sqlite2-redis1"
    log = json.loads((sample / "club.json").read_text())["battles"]["damn"]
    (file := tmp_path / "club.backup").write_bytes((sample / "club.backup").read_bytes())
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.execute("UPDATE heads SET number = ? WHERE log = ?", (number, log))
    (problem,) = (await restore(Settings(data=tmp_path / "data"), file)).problems
    assert log in problem
    assert "does not know where the log ends" in problem
