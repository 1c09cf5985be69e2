"""Folders, files and ports that a server cannot have: each is named, and left as it was."""

import os
import shutil
import socket
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from structlog.testing import capture_logs

from tests.support.processes import warlog
from warlog_client import connect
from warlog_server.app import CannotStart, running
from warlog_server.backup import CannotCopy, back_up, restore
from warlog_server.settings import Settings


@pytest.fixture
async def used(tmp_path):
    """The settings of a stopped server with one battle. Its backup is beside its folder."""
    settings = Settings(port=0, data=tmp_path / "data")
    async with running(settings) as server, connect(server.url, name="Red") as red:
        await red.create("damn")
    await back_up(settings, tmp_path / "club.backup")
    return settings


async def serve(settings):
    async with running(settings):
        pass


def contents(folder):
    """SQLite's `-shm` is an index that any reader rebuilds."""
    files = (file for file in folder.iterdir() if not file.name.endswith("-shm"))
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


@pytest.mark.parametrize("left", ["stopped", "crashed", "with another journal"])
async def test_a_newer_warlogs_folder_is_named_and_left_untouched(used, tmp_path, left):
    newer = Settings(port=0, data=tmp_path / "newer")
    with closing(sqlite3.connect(used.data / "warlog.db")) as db:
        if left == "with another journal":
            db.execute("PRAGMA journal_mode = DELETE")
        db.execute("PRAGMA user_version = 99")
        if left != "crashed":
            db.close()
        shutil.copytree(used.data, newer.data, ignore=shutil.ignore_patterns("lock"))
    before = contents(newer.data)
    for attempt in (
        serve(newer),
        back_up(newer, tmp_path / "other.backup"),
        restore(newer, tmp_path / "club.backup"),
    ):
        with pytest.raises((CannotStart, CannotCopy), match=r"newer warlog .* Upgrade\.$"):
            await attempt
    assert contents(newer.data) == before


async def test_a_newer_warlogs_backup_is_neither_restored_nor_replaced(used, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "club.backup")) as db:
        db.executescript("DROP TABLE backup; PRAGMA user_version = 99")
    before = file.read_bytes()
    for attempt in (restore(used, file), back_up(used, file)):
        with pytest.raises(CannotCopy, match=r"club\.backup was written by a newer warlog"):
            await attempt
    assert file.read_bytes() == before


@pytest.mark.parametrize("words", ["`warlog restore`", "other program's", "is not warlog's"])
async def test_a_file_that_is_no_store_is_not_served(used, tmp_path, words):
    (database := used.data / "warlog.db").unlink()
    if words == "other program's":
        sqlite3.connect(database).execute("CREATE TABLE recipes (name)").connection.close()
    else:
        backup = (tmp_path / "club.backup").read_bytes()
        database.write_bytes(backup if "restore" in words else b"Dear diary" * 100)
    before = database.read_bytes()
    with pytest.raises(CannotStart, match=words):
        await serve(used)
    assert database.read_bytes() == before


async def test_a_store_that_has_lost_its_key_says_so_once(used):
    (used.data / "signing.key").unlink()
    with capture_logs() as logs:
        await serve(used)
        await serve(used)
    assert ["had no signing key" in entry["event"] for entry in logs] == [True]


@contextmanager
def unwritable(folder):
    """Root may write anywhere, so it is somebody else meanwhile."""
    is_root = os.geteuid() == 0
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    try:
        if is_root:
            os.seteuid(65534)
        yield
    finally:
        if is_root:
            os.seteuid(0)
        folder.chmod(0o700)


async def test_a_folder_that_takes_no_writes_is_not_served_but_is_backed_up(used):
    with TemporaryDirectory() as name:
        (shared := Path(name)).chmod(0o777)
        stuck = Settings(port=0, data=shutil.copytree(used.data, shared / "data"))
        with unwritable(stuck.data):
            with pytest.raises(CannotStart, match="permission denied"):
                await serve(stuck)
            assert (await back_up(stuck, shared / "rescued.backup")).battles == 1


def test_an_address_that_cannot_be_had_says_what_to_give_instead(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = warlog("serve", "--port", taken.getsockname()[1], cwd=tmp_path)
    assert (done.returncode, "Give another --port" in done.stderr) == (2, True)
