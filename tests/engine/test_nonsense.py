"""With every sentence replaced by nonsense, the house bots play the same games."""

import pytest

from tests.support import duels
from tests.support.logs import LocalBattle
from tests.support.nonsense import garbled, speak_nonsense
from tests.support.wire import CLOSE_QUARTERS
from warlog_engine.choices import random_bot
from warlog_engine.registry import campaign_decider
from warlog_engine.table.decider import Table
from warlog_lab.demos.campaign import run_campaign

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


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
async def test_nor_do_the_campaign_bots(monkeypatch, ruleset):
    rules = campaign_decider(ruleset).rules
    suggest, pairs = rules.suggest, []

    def both_ways(view, entrant):
        pairs.append([suggest(one, entrant) for one in (view, garbled(view))])
        return pairs[-1][0]

    monkeypatch.setattr(rules, "suggest", both_ways)
    await run_campaign(ruleset, 2, 6, {"options": {"rounds": 1}}, 1, None, lambda _: None)
    assert len(pairs) > 6 and [pair for pair in pairs if pair[0] != pair[1]] == []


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
