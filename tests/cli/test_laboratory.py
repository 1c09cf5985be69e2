import csv
import json
import subprocess
import time
from collections import Counter

import psutil
import pytest

from tests.support.logs import check
from tests.support.processes import WARLOG, warlog
from warlog_lab.simulation import findings, games, pages, parallel, spreadsheets
from warlog_replay import logfile
from warlog_replay.rebuild import replay

LONE = 'name = "{}"\nunits = [{}]\n'
QUICK = {
    "rounds": 6,
    "map": {"name": "Pit", "rows": ["." * 6] * 6, "zones": [[0, 0, 6, 2], [0, 4, 6, 2]]},
}


def experiment(first="Tank <b>", second="=Rabble"):
    lists = (
        LONE.format(first, '"Large Beast"'),
        LONE.format(second, '{ unit = "Infantry", count = 2 }'),
    )
    return games.design("damn", lists, QUICK, ("sensible", "sensible"), 7)


@pytest.mark.parametrize(
    ("won", "of", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_wilsons_interval_matches_published_examples(won, of, low, high):
    found = findings.wilson(won, of)
    assert (round(found.low, 4), round(found.high, 4)) == (low, high)


def test_the_interval_of_a_mean():
    found = findings.mean_of(Counter({2: 2, 4: 2}))
    assert (found.value, round(found.high, 3)) == (3, 4.132)


def test_one_seed_gives_one_result_whatever_the_workers():
    alone, shared = (list(parallel.games([experiment()], 6, workers)) for workers in (1, 2))
    assert alone == shared
    assert len({(game.rounds, game.pieces[0].damage, game.pieces[1].damage) for game in alone}) > 1


def test_a_saved_game_is_the_one_that_was_counted_whichever_seat_each_army_had():
    for number in (1, 2):
        game = games.play(experiment(), number, keeps_log=True)
        assert check(game.log).verdict == 0
        view = replay(logfile.load(game.log), None).view
        (beast,) = (piece for piece in view.pieces.values() if "Beast" in piece.name)
        lost = {
            side: sum(p.max_health - p.health for p in view.pieces.values() if p.side == side)
            for side in (0, 1)
        }
        assert (beast.side, game.winner) == (number - 1, view.outcome.winner ^ beast.side)
        dealt = [sum(one.damage for one in game.pieces if one.seat == seat) for seat in (0, 1)]
        assert dealt == [lost[1 - beast.side], lost[beast.side]]


def test_names_stay_text_in_the_spreadsheet_and_the_page():
    found = findings.findings(experiment(), parallel.games([experiment()], 2, 1))
    rows = list(csv.DictReader(spreadsheets.as_spreadsheet(found).decode("utf-8-sig").splitlines()))
    assert [(row["contender"], row["fielded"]) for row in rows] == [
        ("Tank <b>", "2"),
        ("'=Rabble", "4"),
    ]
    assert float(rows[0]["damage_per_bp"]) == pytest.approx(float(rows[0]["damage"]) / 15, abs=1e-4)
    page = pages.as_page(found).decode()
    assert ("<b>" in page, page.count("<h2>"), page.count("<line")) == (False, 3, 3)


def test_two_factions_of_penance_meet_class_against_class(tmp_path):
    arguments = ("church", "elves", "--ruleset", "penance", "--option", "rounds=3", "--seed", 3)
    done = warlog(
        "simulate", *arguments, "--games", 4, "--workers", 1, "--save", 2, "--json", cwd=tmp_path
    )
    found = json.loads(done.stdout)
    assert [unit["name"] for unit in found["units"]] == [
        "Church Scout",
        "Church Warden",
        "Elven Scout",
        "Elven Warden",
    ]
    assert sum(one["games"] for one in found["results"]) == len(found["winners"]) == 4
    assert check((tmp_path / "game-3-2.warlog").read_bytes()).verdict == 0


def test_odds_has_a_chart_and_the_chance_to_kill():
    shown = warlog("odds", "damn", "Veterans", "Infantry", "--target", "terrain=urban").stdout
    assert "Armor 3: +2 Armor, +1 Urban" in shown
    assert ("█" * 40 in shown, shown.splitlines()[-1]) == (
        True,
        "The chance to kill it, from 2 Health, is 10.9% (7/64).",
    )


def test_a_worker_that_dies_ends_the_simulation_with_one_sentence():
    command = [*WARLOG, "simulate", "line-company", "line-company", "--games=9999", "--workers=2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        workers = []
        while len(workers) < 2 and parent.poll() is None:
            time.sleep(0.05)
            workers = [one for one in parent.children() if "spawn_main" in "".join(one.cmdline())]
        workers[0].kill()
        assert (parent.wait(60), parent.stderr.read()[:13]) == (2, "A worker died")
    assert not workers[1].is_running()
