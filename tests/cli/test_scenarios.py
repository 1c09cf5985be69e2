import json
from collections import Counter

import pytest

from tests.cli.terminals import terminal
from tests.support import bulk
from tests.support.processes import ROOT, warlog
from warlog_cli.console import battle_options
from warlog_engine.damn.scenarios import library
from warlog_replay import logfile
from warlog_replay.rebuild import replay

VILLAGE = ROOT / "docs/examples/lost-village.toml"


def winner_of_demo(folder, scenario, seed):
    done = warlog("demo", "--scenario", scenario, "--seed", seed, "--out", folder / "a.warlog")
    assert (done.returncode, "a.warlog: verified" in done.stdout) == (0, True), done.stderr[-500:]
    view = replay(logfile.read(folder / "a.warlog"), None).view
    return None if view.outcome.winner is None else view.mission.roles[view.outcome.winner].name


@pytest.mark.parametrize("scenario", bulk(["beast-on-the-loose"], soak=list(library.texts())))
def test_the_demo_ends_and_verifies_and_every_role_wins_some(tmp_path, scenario):
    seeds = bulk([1], soak=range(1, 21))
    wins = Counter(winner_of_demo(tmp_path, scenario, seed) for seed in seeds)
    print(scenario, dict(wins))
    for role in bulk((), soak=library.shipped(scenario).roles):
        assert wins[role.name]


def test_a_file_is_checked_and_then_played(tmp_path):
    saved = tmp_path / "mine.toml"
    saved.write_bytes(VILLAGE.read_text("utf-8").encode("utf-16"))
    done = warlog("scenario", "check", saved)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Playable.")
    assert winner_of_demo(tmp_path, saved, 1) in ("Defenders", "Beasts")
    shown = warlog("replay", tmp_path / "a.warlog", "--to", 6).stdout
    assert "Beasts: Fires 0\nHold the village square" in shown


async def test_a_role_is_played_against_a_bot(server, tmp_path):
    wanted = ("--scenario", "beast-on-the-loose", "--role", "looters", "--bot", "random")
    async with terminal(
        "play", *wanted, "--name", "Ada", "--server", server.url, home=tmp_path
    ) as screen:
        await screen.shows("(Protectors): House bot (random)")
        await screen.shows("(Looters): Ada (you)")
        screen.type("q")
        await screen.shows("To resume: warlog play")


def test_an_option_may_name_a_file_as_a_tournaments_must():
    options = battle_options([f"scenario={VILLAGE}", "map=crossroads"])
    assert options == {"scenario": VILLAGE.read_text("utf-8") + "\n", "map": "crossroads"}


def test_check_exits_with_one_for_faults_and_two_for_what_it_cannot_read(tmp_path):
    example = warlog("scenario", "example", "Beast on the Loose").stdout
    (file := tmp_path / "mine.toml").write_text(example.replace("= 10", "= 1000"), "utf-8")
    done = warlog("scenario", "check", file, "--json")
    assert (done.returncode, json.loads(done.stdout)["faults"][0]["place"]) == (1, "rounds")
    file.write_text("Once upon a time")
    assert warlog("scenario", "check", file).returncode == 2
    missing = warlog("demo", "--map", tmp_path / "none.toml")
    assert (missing.returncode, "Cannot read" in missing.stderr) == (2, True)
