import random

import pytest
from msgspec.structs import asdict

from tests.support import bulk
from tests.support.logs import MAPS, LocalBattle, as_sent
from tests.support.scripted import RULES, ScriptedTable
from warlog_engine.damn.model import events
from warlog_engine.damn.scenarios import library
from warlog_engine.grids.squares import within
from warlog_engine.view import PublicPrompt, Seat, View
from warlog_replay.game import Game

OBJECTIVE = (18, 8, 4, 4)
SQUADS = ("sky-raiders", "squad", "line-company", "siege-battery", "wild-hunt")
SHAPES = (
    {"preset": "full", "squads": ["squad", "sky-raiders"]},
    {"sides": 3, "movement": "rolled", "groups": True},
    {"placing": 2, "movement": "1in", "squads": ["siege-battery", "wild-hunt"]},
    {"scenario": "siege-of-steelcliff"},
    {"sides": 4, "preset": "full", "weather": "storm"},
    {"team": 2, "movement": "6in", "light": "night"},
    {"size": "gang", "preset": "full"},
)


def order(table, bot):
    table.give_turn("R1")
    return answer(table, bot)


def answer(table, bot):
    (prompt,) = RULES.waiting(table.battle)
    owed = PublicPrompt(prompt.id, 0, prompt.kind, prompt.label)
    scene = asdict(RULES.scene(table.battle, 0))
    view = View(
        title="Test",
        ruleset="damn",
        status="running",
        seats=(Seat(0), Seat(1)),
        prompts=[owed],
        seat=0,
        **scene,
    )
    return as_sent(RULES.bots[bot](view, table.options, random.Random(0)))


def test_it_shoots_from_beyond_the_reach_of_a_beast():
    table = ScriptedTable()
    table.place("R1", "leader", (12, 10))
    table.place("B1", "large-beast", (17, 10))
    chosen = order(table, "searching")
    assert chosen["target"] == "B1"
    assert not within((*chosen["to"], 1, 1), (17, 10, 2, 2), 7)


@pytest.mark.parametrize(("held", "contests"), [(0, False), (2, True)])
def test_it_braves_the_objective_only_when_the_enemy_is_about_to_win_by_it(held, contests):
    table = ScriptedTable(objective=OBJECTIVE)
    table.place("R1", "leader", (13, 9), armor=2, health=4)
    table.place("B1", "large-beast", (20, 9))
    RULES.evolve(table.battle, events.ObjectiveHeld(held, 1 if held else None))
    assert within((*order(table, "searching")["to"], 1, 1), OBJECTIVE, 0) == contests
    assert within((*order(table, "sensible")["to"], 1, 1), OBJECTIVE, 0)


def test_in_the_last_round_it_prefers_a_kill_to_a_deeper_wound():
    table = ScriptedTable(rounds=1)
    table.place("R1", "tank", (5, 10), movement=0)
    table.place("B1", "veterans", (15, 8), armor=6)
    table.place("B2", "leader", (15, 12), armor=0)
    table.unit("B1").health = 1
    assert order(table, "searching")["target"] == "B1"
    assert order(table, "sensible")["target"] == "B2"


@pytest.mark.parametrize("seed", range(bulk(5, soak=70)))
def test_it_answers_every_prompt_legally(seed):
    options = SHAPES[seed % len(SHAPES)] | {"rounds": bulk(2, soak=10)}
    battle = LocalBattle(seed, options=options).start()
    battle.play(("searching", "searching", "random") if seed % 2 else ("searching", "random"))
    assert battle.journal.summary.outcome is not None


@pytest.mark.parametrize("options", [{"scenario": "gangland-showdown"}, {"size": "gang"}])
def test_it_orders_each_unit_itself_where_the_sensible_bot_orders_groups(options):
    game = Game("damn", options, 0)
    while (order := game.choose("sensible"))["type"] != "group":
        game.step(order)
    assert game.choose("searching")["type"] in ("turn", "quick", "activate")


def test_the_same_seed_gives_the_same_battle():
    one, other = (LocalBattle(1).start().play(("searching",), until=25) for _ in range(2))
    assert one.entries == other.entries


def test_it_beats_the_sensible_bot_in_65_of_100():
    """A sample can only catch a gross fault. `make soak` plays enough to tell."""
    games, wins = bulk(4, soak=100), 0
    for seed in range(games):
        side = seed % 2
        options = {"map": MAPS[seed // 5 % 5], "squads": [SQUADS[seed % 5]] * 2}
        bots = ("sensible", "searching") if side else ("searching", "sensible")
        battle = LocalBattle(seed, options=options).start().play(bots)
        wins += battle.journal.summary.outcome.winner == side
    print(f"The searching bot won {wins} of {games}.")
    assert wins >= bulk(0.5, soak=0.65) * games


def test_it_beats_the_sensible_bot_in_scenarios_more_often_than_its_share():
    """It takes each role in turn, so an equal bot would win one game for each turn of them."""
    turns, wins = bulk(1, soak=4), 0
    scenarios = list(library.texts())[: bulk(1, soak=None)]
    for scenario in scenarios:
        roles = len(library.shipped(scenario).roles)
        for seed in range(turns * roles):
            bots = ["searching" if side == seed % roles else "sensible" for side in range(roles)]
            wins += Game("damn", {"scenario": scenario}, seed).play(*bots).winner == seed % roles
    print(f"The searching bot won {wins}, where its share is {turns * len(scenarios)}.")
    assert wins >= turns * len(scenarios)
