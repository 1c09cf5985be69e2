"""If an outcome changes and the rules revision does not, these fail."""

from zipfile import ZipFile

import pytest

from tests.compatibility import outcomes
from warlog_engine import __version__
from warlog_engine.registry import BATTLE
from warlog_replay import archive, logfile, rebuild
from warlog_replay.verify import Verdict, verify
from warlog_replay.verifyfile import verify_path

CURRENT = {outcomes.path_now(*log): log[0] for log in outcomes.LOGS}
EARLIER = sorted(
    path
    for path in outcomes.FOLDER.glob("*.zip")
    if path not in CURRENT and not path.stem.endswith(outcomes.GLEANED)
)
NEEDS_FREEZING = "A revision has risen. Raise warlog's version, and run `make freeze`."
CHANGED = "An outcome has changed. If that is meant, raise the revision."


def logs_in(path):
    with ZipFile(path) as bundle:
        return {name: logfile.load(bundle.read(name)) for name in bundle.namelist()}


@pytest.mark.parametrize("path", CURRENT, ids=lambda path: path.stem)
def test_the_rules_still_give_every_record_of_their_revision(path):
    assert path.exists(), NEEDS_FREEZING
    if CURRENT[path] == BATTLE:
        reports = {name: verify(log) for name, log in logs_in(path).items()}
    else:
        reports = {path.name: verify_path(path)}
    assert reports
    changed = {
        name: (report.bad_record, report.problem, report.unchecked)
        for name, report in reports.items()
        if report.verdict is not Verdict.VERIFIED
    }
    assert changed == {}, CHANGED


@pytest.mark.parametrize(("kind", "game"), outcomes.LOGS)
def test_and_every_record_that_their_own_tests_once_wrote(kind, game):
    path = outcomes.path_now(kind, game, outcomes.GLEANED)
    assert path.exists(), NEEDS_FREEZING
    changes = {name: outcomes.change_in(log) for name, log in logs_in(path).items()}
    assert changes
    assert {name: change for name, change in changes.items() if change} == {}, CHANGED


@pytest.mark.parametrize("path", EARLIER, ids=lambda path: path.stem)
def test_logs_of_an_earlier_revision_replay_and_name_another_version(path):
    logs = logs_in(path)
    assert {rebuild.replay(log).view.status for log in logs.values()} == {"ended"}
    is_archive = any(f"{host}.warlog" in logs for host in archive.HOSTS)
    for report in [verify_path(path)] if is_archive else map(verify, logs.values()):
        assert report.verdict is Verdict.PARTIAL, report.problem
        assert "Install warlog" in report.unchecked[0]
        assert f"warlog {__version__} " not in report.unchecked[0], "Raise warlog's version too."
