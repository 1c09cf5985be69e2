"""`--bot module:function`, with the module in the current folder."""

import json

import pytest

from tests.cli.terminals import terminal
from tests.support.logs import check
from tests.support.processes import warlog

BOTS = """
from warlog_engine.choices import random_bot

print("Importing")
number = 3

def looking(view, ask, rng, game):
    print("Thinking aloud")
    assert game.view(view.seat) == view
    return random_bot(view, ask, rng)

def raising(view, ask, rng):
    return {}["plan"]

def illegal(view, ask, rng):
    return {"type": "dance"}

def narrow(view):
    pass
"""
SHORT = ("--option", "size=solo", "--option", "rounds=2")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)
    (tmp_path / "typo.py").write_text("import no_such_library\n")
    return tmp_path


def test_an_arena_rates_bots_on_several_cores(folder):
    bots, files = ("mine:looking", "random", "sensible"), ("--out", "a.csv", "--out", "a.html")
    done = warlog(
        "arena",
        *bots,
        *SHORT,
        *files,
        "--games=2",
        "--workers=2",
        "--seed=1",
        "--save=6",
        "--json",
        cwd=folder,
    )
    standings = json.loads(done.stdout)["standings"]
    assert sorted(one["name"] for one in standings) == sorted(bots)
    assert sum(one["rating"]["value"] for one in standings) == pytest.approx(4500)
    assert "rating_low" in (folder / "a.csv").read_text()
    assert "<h2>Rating" in (folder / "a.html").read_text()
    assert check((folder / "game-1-6.warlog").read_bytes()).verdict == 0


def test_a_demo_gives_every_seat_its_copy(folder):
    done = warlog("demo", "--bot", "mine.py:looking", *SHORT, "--json", cwd=folder)
    assert (done.returncode, "Thinking aloud" in done.stderr) == (0, True)
    assert json.loads(done.stdout)


@pytest.mark.parametrize(
    ("command", "bot", "why"),
    [
        ("simulate", "mine", "or your own as module:function"),
        ("simulate", "absent:choose", "There is no module absent, in this folder or installed."),
        ("simulate", "typo:choose", "No module named 'no_such_library' ("),
        ("simulate", "mine:choose", "mine.py has no function choose."),
        ("simulate", "mine:number", "mine:number is not a bot"),
        ("simulate", "mine:narrow", "a function of (view, ask, rng)"),
        ("demo", "mine:raising", "The bot mine:raising raised KeyError: 'plan' ("),
        ("demo", "mine:illegal", "The bot mine:illegal was refused"),
    ],
)
def test_a_bot_that_cannot_play_is_told_why(folder, command, bot, why):
    done = warlog(command, "--bot", bot, *SHORT, cwd=folder)
    assert (done.returncode, done.stdout) == (2, "")
    assert why in done.stderr.splitlines()[-1]


async def test_play_seats_a_bot_of_ones_own_and_says_when_it_failed(folder, monkeypatch):
    monkeypatch.chdir(folder)
    async with terminal(
        "play", "--bot", "mine:raising", "--ruleset", "penance", home=folder
    ) as screen:
        await screen.shows("Blue fields")
        screen.type("q")
        await screen.shows("The bot mine:raising raised KeyError")
    (log,) = folder.glob("*.warlog")
    assert check(log.read_bytes()).verdict == 3
