"""If an outcome changes and the rules revision does not, these fail."""

from pathlib import Path

import pytest

from warlog_replay import logfile, rebuild
from warlog_replay.verify import verify
from warlog_replay.verifyfile import verify_path

SAMPLES = Path(__file__).parents[2] / "replays" / "samples"


@pytest.mark.parametrize(
    ("name", "verdict", "status"),
    [
        ("damn-finished", 0, "ended"),
        ("damn-timed", 0, "ended"),
        ("damn-unfinished", 3, "running"),
        ("penance-finished", 0, "ended"),
        ("penance-unfinished", 3, "running"),
    ],
)
def test_a_saved_log_still_verifies_and_replays(name, verdict, status):
    log = logfile.read(SAMPLES / f"{name}.warlog")
    assert (verify(log).verdict, rebuild.replay(log).view.status) == (verdict, status)


def test_a_saved_archive_still_verifies():
    report = verify_path(SAMPLES / "tournament.zip")
    assert (report.verdict, report.tournament.battles) == (0, 3)


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
def test_a_saved_campaign_still_verifies(ruleset):
    report = verify_path(SAMPLES / f"campaign-{ruleset}.zip")
    assert (report.verdict, report.campaign.battles) == (0, 2)
