import pytest

from tests.support.war_stage import WarStage
from warlog_engine.damn.model.scenario_state import FOR_GOOD
from warlog_engine.damn.rules import alliances

PASS, FAIL = {"check": 4, "event": 1}, {"check": 3, "event": 1}
FARM, MINE, LABORATORIES = (5, 9), (25, 5), (25, 14)


@pytest.fixture
def island():
    return WarStage("great-harvest")


def stores(island, role="guild"):
    return tuple(island.count(counter, role) for counter in ("score", "food", "fuel"))


def wild_beast(island, cell):
    island.end_round({"event": 4, "square": 1})
    return island.put(island.one("medium-beast"), cell)


@pytest.mark.parametrize(
    ("cell", "stock", "left", "after"),
    [
        (FARM, "crops", 23, (1, 4 + 3 - 2, 3 - 1)),
        (MINE, "ore", 23, (2, 4 - 2, 3 + 2 - 1)),
        (LABORATORIES, "samples", 7, (3, 4 - 2, 3 - 1)),
    ],
)
def test_a_worker_gathers_by_a_movement_check(island, cell, stock, left, after):
    for x, worker in enumerate(island.ids("worker", "settlers"), 24):
        island.put(worker, (x, 26))  # They deploy on their farm.
    island.put(island.one("prospector", "guild"), cell)
    island.end_round(PASS)
    assert island.dice("check") == [2]
    assert (stores(island), island.count(stock)) == (after, left)


def test_a_failed_check_gathers_nothing(island):
    island.put(island.one("prospector", "guild"), MINE)
    island.end_round(FAIL)
    assert (stores(island), island.count("ore")) == ((0, 2, 2), 24)


def test_two_workers_at_most_gather_at_a_point_and_soldiers_never(island):
    island.put(island.one("leader", "guild"), LABORATORIES)
    for x, worker in enumerate(island.ids("prospector", "guild")):
        island.put(worker, (25 + x, 5))
    island.end_round(PASS)
    assert island.count("score", "guild") == 4


def test_the_islands_stock_runs_out(island):
    island.fund(ore=1)
    for x, worker in enumerate(island.ids("prospector", "guild")):
        island.put(worker, (25 + x, 5))
    island.end_round(PASS)
    assert (island.count("score", "guild"), island.count("ore")) == (2, 0)


def test_a_contested_point_yields_to_its_owner_alone(island):
    island.hand("combine", "north-mine")
    island.put(island.one("prospector", "guild"), MINE)
    island.put(island.one("prospector", "combine"), (26, 5))
    island.end_round(PASS)
    assert (island.count("score", "guild"), island.count("score", "combine")) == (0, 2)


@pytest.mark.parametrize(
    ("face", "scores"), [(2, [1, 2, 3]), (3, [0, 0, 1]), (5, [0, 0, 1]), (6, [0, 0, 0])]
)
def test_sabotage_fails_or_closes_a_point_for_two_rounds_or_for_good(island, face, scores):
    island.put(island.one("farmhand", "guild"), FARM)
    saboteur = island.put(island.one("saboteur", "combine"), (6, 9))
    assert island.use(saboteur, "sabotage", [face]) is None
    after_each = []
    for _ in scores:
        island.end_round(PASS)
        after_each.append(island.count("score", "guild"))
    assert after_each == scores
    assert (island.battle.scenario.closed.get("west-farm") == FOR_GOOD) == (face == 6)


def test_nobody_sabotages_their_own_point_or_one_with_no_owner(island):
    saboteur = island.one("saboteur", "guild")
    for cell in (FARM, MINE):
        assert island.use(island.put(saboteur, cell), "sabotage") == "not_now"


@pytest.mark.parametrize(("face", "beasts"), [(3, []), (4, [6]), (5, [6]), (6, [10])])
def test_beasts_come_out_of_the_dens(island, face, beasts):
    island.end_round({"event": face, "square": 1})
    assert [island.unit(id).health for id in island.ids("beast", "neutral")] == beasts
    assert all(island.cell(id) == (17, 9) for id in island.ids("beast"))


def test_a_wild_beast_makes_for_an_owned_point_and_closes_it_for_the_round(island):
    beast = wild_beast(island, (12, 12))
    island.neutral_turn(beast, 1)
    assert island.battle.scenario.closed == {"west-farm": 2}


@pytest.mark.parametrize(("face", "role"), [(4, "neutral"), (5, "guild")])
def test_a_beast_is_tamed_with_food_and_a_five(island, face, role):
    beast, leader = wild_beast(island, (22, 7)), island.put(island.one("leader", "guild"), (21, 7))
    island.use(leader, "tame", [1, 1, 1, 1, face], target=beast)
    assert (island.unit(beast).side, island.count("food", "guild")) == (island.side(role), 1)


def test_a_slain_beast_is_food(island):
    beast, tank = wild_beast(island, (22, 7)), island.one("tank", "guild")
    island.act(tank, {"attack": 6, "armor": 1}, target=beast)
    assert (island.unit(beast).health, island.count("food", "guild")) == (0, 2 + 2)


@pytest.mark.parametrize(
    ("lacking", "other", "slowed", "spared", "inches"),
    [("food", "fuel", "saboteur", "tank", [9, 6]), ("fuel", "food", "tank", "leader", [3, 1])],
)
def test_a_shortage_costs_a_point_of_movement_each_round_until_it_ends(
    island, lacking, other, slowed, spared, inches
):
    slowed, spared = island.one(slowed, "guild"), island.one(spared, "guild")
    usual = island.inches(slowed)
    island.fund("guild", **{lacking: 0, other: 20})
    for expected in inches:
        island.end_round(FAIL)
        assert (island.inches(slowed), island.inches(spared)) == (expected, 6)
    island.fund("guild", **{lacking: 2})
    island.end_round(FAIL)
    assert island.inches(slowed) == usual


def test_a_lost_worker_is_replaced_for_two_food(island):
    assert island.order("guild", "hire-a-worker") == "not_now"
    island.remove(island.one("farmhand", "guild"))
    assert island.order("guild", "hire-a-worker") is None
    assert (len(island.ids("worker", "guild")), island.count("food", "guild")) == (4, 2)


def test_allies_work_each_others_points_for_three_rounds(island):
    island.ally("guild", "combine")
    island.put(island.one("prospector", "combine"), FARM)
    island.end_round(PASS, number=3)
    assert (island.count("score", "combine"), island.is_allied("guild")) == (1, True)
    island.end_round(PASS)
    assert not island.is_allied("guild")


def test_attacking_an_ally_costs_three_score_and_bots_do_not_forgive_it(island):
    island.ally("guild", "combine")
    island.fund("guild", score=5)
    island.fund("settlers", score=9)
    sides = island.side("combine"), island.side("guild")
    assert alliances.is_advised(island.battle, *sides)
    victim = island.put(island.one("leader", "combine"), (16, 6))
    island.shoot(island.one("leader", "guild"), target=victim)
    assert (island.count("score", "guild"), island.is_allied("guild")) == (2, False)
    assert not alliances.is_advised(island.battle, *sides)


def test_sabotaging_an_ally_is_treachery_too(island):
    island.ally("guild", "combine")
    island.fund("combine", score=5)
    island.use(island.put(island.one("saboteur", "combine"), FARM), "sabotage", [1])
    assert (island.count("score", "combine"), island.is_allied("guild")) == (2, False)


@pytest.mark.parametrize(
    ("guild", "settlers", "number", "winner"),
    [(0, 29, 1, None), (0, 30, 1, "settlers"), (30, 30, 1, None), (2, 1, 12, "guild")],
)
def test_thirty_score_and_the_lead_wins_or_else_the_top_score(
    island, guild, settlers, number, winner
):
    island.fund("guild", score=guild)
    island.fund("settlers", score=settlers)
    island.end_round(FAIL, number=number)
    assert island.winner == winner
