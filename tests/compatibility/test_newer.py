"""What a later warlog wrote is never called forged. Stores are in tests/server."""

from zipfile import ZipFile

import pytest

from tests.support.logs import IN_THE_OPEN, LocalBattle, find, resigned
from tests.support.processes import ROOT, warlog
from warlog_engine.chance import dice
from warlog_replay import logfile
from warlog_replay.records import FORMAT

SAMPLES = ROOT / "replays/samples"


def in_next_format(file):
    return logfile.MAGIC + dice.u32(FORMAT + 1) + file[len(logfile.MAGIC) + 4 :]


@pytest.mark.parametrize("command", ["verify", "audit", "replay"])
def test_a_log_in_a_newer_format(tmp_path, command):
    file = in_next_format((SAMPLES / "damn-timed.warlog").read_bytes())
    (path := tmp_path / "a.warlog").write_bytes(file)
    done = warlog(command, path)
    assert (done.returncode, "needs a newer warlog" in done.stdout + done.stderr) == (2, True)


def test_an_archive_in_a_newer_format(tmp_path):
    with ZipFile(SAMPLES / "tournament.zip") as old, ZipFile(tmp_path / "a.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, in_next_format(old.read(name)))
    done = warlog("verify", tmp_path / "a.zip")
    assert (done.returncode, "needs a newer warlog" in done.stdout) == (2, True)


@pytest.mark.parametrize("novelty", ["setup", "event"])
def test_a_log_of_newer_rules_with_something_that_these_lack(tmp_path, novelty):
    plain = LocalBattle(options=IN_THE_OPEN).start().play(until=20).records()
    holder = plain[0]["opening"]["setup"] if novelty == "setup" else find(plain, "round_began")[1]
    holder["eclipse"] = True
    (path := tmp_path / "a.warlog").write_bytes(resigned(plain))
    assert [warlog(command, path).returncode for command in ("verify", "replay")] == [1, 1]

    plain[0]["revision"] = {"warlog": "99.0", "rules": {"table": 1, "damn": 99}}
    path.write_bytes(resigned(plain))
    checked = warlog("verify", path)
    assert (checked.returncode, "Install warlog 99.0" in checked.stdout) == (3, True)
    for more in ((), ("--html", tmp_path / "a.html")):
        told = warlog("replay", path, *more)
        assert (told.returncode, "needs warlog 99.0, which is newer" in told.stderr) == (2, True)
