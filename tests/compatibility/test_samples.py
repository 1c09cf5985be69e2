"""Files as people keep them. None is ever replaced."""

import json
from zipfile import ZipFile

import pytest

from tests.support.processes import ROOT, warlog
from warlog_client import connect
from warlog_replay import logfile, rebuild
from warlog_replay.audit import audit
from warlog_replay.receipts import read_receipt
from warlog_replay.verify import Verdict, verify
from warlog_replay.verifyfile import verify_path

SAMPLES = ROOT / "replays" / "samples"


def doubts(report):
    """Apart from that of rules which have since been revised."""
    assert report.verdict in (Verdict.VERIFIED, Verdict.PARTIAL), report.problem
    return [why for why in report.unchecked if "another rules revision" not in why]


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("damn-finished", "ended"),
        ("damn-timed", "ended"),
        ("damn-unfinished", "running"),
        ("penance-finished", "ended"),
        ("penance-unfinished", "running"),
    ],
)
def test_a_saved_log_still_verifies_replays_and_explains_its_rolls(name, status):
    log = logfile.read(SAMPLES / f"{name}.warlog")
    report, told = verify(log), rebuild.replay(log)
    assert bool(doubts(report)) == (status == "running")
    assert (told.view.status, told.record) == (status, len(log.entries) - 1)
    assert [roll.faces == roll.recomputed for roll in audit(log).rolls] == [True] * report.rolls


def test_each_field_of_each_event_that_a_release_wrote_is_still_read_and_told():
    with ZipFile(SAMPLES / "events-1.0.0.zip") as samples:
        logs = [logfile.load(samples.read(name)) for name in samples.namelist()]
    assert logs
    for log in logs:
        report = verify(log)
        assert (report.verdict, report.problem) == (Verdict.PARTIAL, None)
        assert any("Install warlog 1.0.0" in why for why in report.unchecked)
        assert rebuild.replay(log).record == len(log.entries) - 1


@pytest.mark.parametrize(
    ("name", "battles"), [("tournament", 3), ("campaign-damn", 2), ("campaign-penance", 2)]
)
def test_a_saved_archive_still_verifies(name, battles):
    report = verify_path(SAMPLES / f"{name}.zip")
    assert (doubts(report), report.hosted.battles) == ([], battles)


def test_a_saved_receipt_still_matches():
    receipt = read_receipt(SAMPLES / "damn-finished.receipt.json")
    assert verify_path(SAMPLES / "damn-finished.warlog", None, receipt).receipt_checked


@pytest.mark.parametrize(("name", "cost"), [("gang.toml", 345), ("gang.csv", 345)])
def test_a_typed_list_is_still_legal(name, cost):
    done = warlog("army", "check", SAMPLES / "typed" / name, "--json")
    assert (done.returncode, json.loads(done.stdout)["cost"]) == (0, cost)


def test_a_typed_scenario_is_still_playable():
    assert warlog("scenario", "check", SAMPLES / "typed/lost-village.toml").returncode == 0


async def test_a_typed_roster_still_enters_everyone(server):
    async with connect(server.url, name="Host") as client:
        event = await client.organise("damn")
        await event.add_roster(SAMPLES / "typed/roster.csv")
        names = [entrant.name for entrant in event.view.entrants.values()]
    assert names == ["Ada", "Bjørn", "Cy, the Younger", "Chidi", "María", "玩家"]
