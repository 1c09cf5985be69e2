"""With every sentence replaced by nonsense, the house bots play the same games."""

import pytest

from tests.support import duels
from tests.support.logs import LocalBattle
from tests.support.nonsense import speak_nonsense
from tests.support.wire import CLOSE_QUARTERS
from warlog_engine.choices import random_bot
from warlog_engine.table.decider import Table

BOTH = ("sensible", "searching")
GAMES = {
    "squads": ("damn", {"rounds": 3}, BOTH),
    "objective": ("damn", {"preset": "full", "rounds": 3}, BOTH),
    "relic": ("damn", {"scenario": "capture-the-relic"}, ("sensible",)),
    "harvest": ("damn", {"scenario": "great-harvest"}, ("sensible",)),
    **{f"caskets-{seed}": ("penance", duels.mixed_options(seed), BOTH) for seed in range(4)},
}


def plays_alike(monkeypatch, ruleset, options, bots):
    def log():
        return LocalBattle(1, ruleset, options).start().play(bots, until=70).entries

    plain = log()
    speak_nonsense(monkeypatch)
    return log() == plain


@pytest.mark.parametrize("game", GAMES)
def test_the_house_bots_read_no_sentence(monkeypatch, game):
    assert plays_alike(monkeypatch, *GAMES[game])


@pytest.mark.parametrize(
    "reads",
    [
        lambda view, ask: any("Round" in panel.label for panel in view.panels.values()),
        lambda view, ask: any("Leader" in piece.name for piece in view.pieces.values()),
        lambda view, ask: any("Leader" in option.label for option in ask({}).options),
    ],
)
def test_a_bot_that_reads_one_is_found_out(monkeypatch, reads):
    def reader(view, ask, rng):
        rng.randbytes(4 * reads(view, ask))
        return random_bot(view, ask, rng)

    monkeypatch.setattr(Table, "bots", {"reader": reader})
    assert not plays_alike(monkeypatch, "damn", CLOSE_QUARTERS, ("reader",))
