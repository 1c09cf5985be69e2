import random

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from tests.support import bulk, duels
from tests.support.logs import LocalBattle
from warlog_engine.penance.bots import searching_bot, sensible_bot
from warlog_engine.penance.rules import pools
from warlog_engine.terms import Terms

FIELD = {
    "name": "Field",
    "rows": ["." * 14] * 10,
    "heights": ["0" * 14] * 10,
    "zones": [[0, 0, 2, 10], [12, 0, 2, 10]],
}


class Position:
    """Two of the Church on open ground, where Red is to act and Blue, at (7, 4), faces west."""

    def __init__(self, frame, hand, at=(6, 4), half_sp=None):
        options = {"map": FIELD, "caskets": [{"faction": "church", "frame": frame}] * 2}
        self.battle = LocalBattle(0, "penance", options).start()
        journal = self.battle.journal
        while (prompt := self.prompt).kind != "act" or prompt.seat:
            self.battle.do(prompt.seat, prompt.default)
        self.game = journal.state.game
        self.red, self.blue = self.game.caskets.values()
        self.red.cell, self.red.facing = at, "east"
        self.blue.cell, self.blue.facing = (7, 4), "west"
        self.red.hand, self.red.hand_count = list(hand), len(hand)
        if half_sp is not None:
            self.red.counters["half_sp"] = half_sp

    @property
    def prompt(self):
        journal = self.battle.journal
        return journal.decider.waiting(journal.state)[0]

    def answer(self, bot=searching_bot, **terms):
        journal, prompt = self.battle.journal, self.prompt

        def ask(partial):
            return journal.decider.options(journal.state, prompt, partial)

        view = replace(journal.view(prompt.seat), terms=Terms(**terms))
        return to_builtins(bot(view, ask, random.Random(0)))


def test_a_scout_runs_round_to_the_rear_before_it_strikes():
    position = Position("scout", ["twin-knives", "twin-knives"])
    step = position.answer()
    assert pools.side_struck((7, 4), "west", step["to"]) == pools.REAR
    position.battle.do(0, step)
    assert position.answer()["card"] == "twin-knives"


def test_it_spends_its_last_sp_on_getting_away_where_the_sensible_bot_stands():
    position = Position("scout", [], half_sp=8)
    assert position.answer(sensible_bot) == {"type": "end_turn"}
    assert position.answer()["type"] == "move"


@pytest.mark.parametrize(("damaged", "aim"), [({}, "head"), ({"right_arm": 3}, "right_arm")])
def test_it_aims_at_the_component_that_cripples_soonest(damaged, aim):
    position = Position("colossus", ["mortar"])
    position.blue.counters |= damaged
    assert position.answer()["component"] == aim


def test_it_plays_a_casket_by_its_facts_whatever_it_is_called():
    position = Position("scout", [], half_sp=8)
    usual = position.answer()
    position.blue.loadout = replace(position.blue.loadout, name="Ada (Church Scout)")
    assert position.answer() == usual != position.answer(sensible_bot)


def test_it_plans_a_campaigns_battle_like_any_other():
    position = Position("scout", [], half_sp=8)
    planned = position.answer(campaign="some-campaign")
    assert planned == position.answer() != position.answer(sensible_bot)


@pytest.mark.parametrize("seed", range(bulk(3, soak=60)))
def test_every_answer_is_legal_in_any_battle(seed):
    scenario = ("last-bell", "pairs", "war-band", "duel")[seed % 4]
    options = duels.mixed_options(seed) | {"scenario": scenario, "rounds": bulk(4, soak=20)}
    options["caskets"] = options["caskets"][:2]
    battle = LocalBattle(seed, "penance", options).start()
    battle.play([("searching",), ("searching", "random"), ("sensible", "searching")][seed % 3])
    assert battle.journal.summary.outcome


def test_the_same_seed_gives_the_same_battle():
    one, other = (
        LocalBattle(1, "penance", {"rounds": 4}).start().play(("searching",)) for _ in range(2)
    )
    assert one.journal.hash == other.journal.hash


def test_it_beats_the_sensible_bot_in_65_of_100():
    """A sample can only catch a gross fault. `make soak` plays enough to tell."""
    games, wins = bulk(4, soak=96), 0
    for seed in range(games):
        caskets = [{"faction": duels.FACTIONS[seed % 4], "frame": duels.FRAMES[seed // 4 % 4]}] * 2
        battle = LocalBattle(seed, "penance", {"caskets": caskets, "map": duels.MAPS[seed % 3]})
        side = seed // 16 % 2
        battle.start().play(("sensible", "searching") if side else ("searching", "sensible"))
        wins += battle.journal.summary.outcome.winner == side
    print(f"The searching bot won {wins} of {games}.")
    assert wins >= bulk(0.5, soak=0.65) * games
