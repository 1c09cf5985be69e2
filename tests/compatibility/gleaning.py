"""A pytest plugin that keeps the logs which the rules' own tests write, as samples of outcomes.

Bots seldom correct a result or lend a unit. The tests of those rules do, and unlike a test, a kept
log cannot be edited to suit a change.
"""

from collections import defaultdict

import pytest

from tests.compatibility import outcomes
from tests.engine.campaign.test_sheets import walk
from tests.support.campaigns import HostedBattle, LocalCampaign
from tests.support.logs import SIGNER, LocalBattle
from tests.support.tournaments import LocalTournament
from warlog_engine.registry import BATTLE, CAMPAIGN, TOURNAMENT
from warlog_engine.vocabulary import SERVER
from warlog_replay import logfile
from warlog_replay.journal import read_opening
from warlog_replay.records import read_record

_MOST_RECORDS = {BATTLE: 70, TOURNAMENT: 100, CAMPAIGN: 500}
"""Bots play the long battles."""
_MOST_A_TEST = 3
_written = defaultdict(list)


@pytest.fixture(autouse=True)
def _note_every_log(request, monkeypatch):
    def noting(start):
        def noted(log, *arguments, **options):
            start(log, *arguments, **options)
            if len(own := _written[request.node.nodeid]) < _MOST_A_TEST:
                own.append(log)

        return noted

    for kind in (LocalBattle, HostedBattle, LocalTournament, LocalCampaign):
        monkeypatch.setattr(kind, "__init__", noting(kind.__init__))


def _file(log):
    if isinstance(log, LocalBattle) and log.journal.summary.outcome is None:
        # Only its end reveals the secret, without which no private part is re-run.
        log.attempt(SERVER, {"type": "abandon", "seconds": 0})
    journal, last = log.journal, log.entries[-1]
    is_final = journal.summary.outcome is not None
    return logfile.dump(
        log.entries, SIGNER.sign(journal.dice.log, last.number, last.hash, final=is_final)
    )


def pytest_sessionfinish(exitstatus):
    if exitstatus:
        return
    # The tests of a campaign's rolls load the dice, so these stand in for them.
    _written["walk"] = [walk("damn", seed, 400) for seed in range(8)]
    found = defaultdict(dict)
    for test, logs in _written.items():
        for number, log in enumerate(logs):
            opening, _ = read_opening(read_record(log.entries[0].public, 0))
            kind = opening.decider, opening.ruleset
            if kind in outcomes.LOGS and len(log.entries) <= _MOST_RECORDS[opening.decider]:
                found[kind].setdefault(_file(log), f"{test.rpartition('/')[2]} {number}")
    for kind, names in found.items():
        if not (path := outcomes.path_now(*kind, outcomes.GLEANED)).exists():
            # Some tests load the dice, or change the state by hand.
            sound = {
                name: file
                for file, name in names.items()
                if not outcomes.change_in(logfile.load(file))
            }
            outcomes.bundle(path, sound)
