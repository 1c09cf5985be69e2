"""Tournaments that warlog 1.0.0 logged, each beside the results that it exported for them."""

import json
from zipfile import ZipFile

import pytest

from tests.engine.tournament.test_standings import round_robin_with_a_forfeit
from tests.support.processes import ROOT
from tests.support.tournaments import BO, LocalTournament
from warlog_engine.tournament.showing import exports
from warlog_replay import logfile, rebuild

SAMPLES = ROOT / "replays/samples/tournaments-1.0.0.zip"
FINISHED = ["round-robin", "final-neither", "withdrawn-leader", "late-check-in", "overturned"]


def opened(name):
    event = LocalTournament()
    with ZipFile(SAMPLES) as samples:
        event.entries = list(logfile.load(samples.read(f"{name}.warlog")).entries)
        results = json.loads(samples.read(f"{name}.json"))
    event.journal = rebuild.fold(event.entries)
    return event, results


@pytest.mark.parametrize("name", [*FINISHED, "round-robin-in-mid-round"])
def test_it_keeps_its_standings(name):
    event, results = opened(name)
    assert exports.standings(event.view) == results["standings"]


@pytest.mark.parametrize("name", FINISHED)
def test_it_keeps_its_winner(name):
    event, results = opened(name)
    view = event.view
    assert (
        view.name(view.outcome.winner) == view.name(view.leader) == results["standings"][0]["name"]
    )


def test_one_in_mid_round_is_played_out_under_the_tie_breaks_that_it_began_with():
    event, _ = opened("round-robin-in-mid-round")
    event.entries.append(event.journal.write_upgrade(event.keys, 0).entry)
    round_robin_with_a_forfeit(event)
    round_robin_with_a_forfeit(event.begin())
    event.do("finish")
    assert event.view.outcome.winner == BO
    assert exports.standings(event.view) == opened("round-robin")[1]["standings"]
