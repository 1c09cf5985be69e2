import pytest

from tests.support.staged import Stage
from warlog_engine.damn.showing.scene import scene
from warlog_engine.view import NEUTRAL

ARMY = {"name": "Band", "units": ["leader", {"unit": "veterans", "count": 2}]}


@pytest.fixture
def table():
    return Stage(map="open-field", squads=[ARMY, ARMY], opening={})


def test_a_placed_unit_is_neutral_unless_it_is_given_to_a_seat(table):
    assert table.referee("place_unit", unit="large beast", to=[2, 10]) is None
    assert table.referee("place_unit", unit="Tank", to=[3, 11], seat=1) == "occupied"
    assert table.referee("place_unit", unit="Tank", to=[35, 11], seat=1) == "impassable"
    assert table.referee("place_unit", unit="Dragon", to=[8, 11]) == "unknown_unit"
    assert (
        table.referee("place_unit", unit={"unit": "Tank", "armor": 9}, to=[8, 11], seat=1) is None
    )
    assert (table.unit("N1").side, table.unit("B4").profile.armor) == (NEUTRAL, 9)
    table.end_round({})
    assert {"N1", "B4"} < {unit for band in table.battle.bands for unit in band.units}


def test_nobody_scores_for_a_removed_unit_and_the_last_one_ends_the_battle(table):
    for unit in ("B1", "B2"):
        table.referee("remove_unit", {}, unit=unit)
    assert (table.battle.scores, table.battle.result) == ([0, 0], None)
    assert table.referee("remove_unit", unit="B1") == "unknown_unit"
    table.referee("remove_unit", {}, unit="B3")
    assert (table.battle.result.reason, table.battle.result.winner) == ("elimination", 0)


def test_an_adjusted_stat_is_what_the_unit_rolls(table):
    table.referee("adjust_unit", unit="R2", damage=6, to=[1, 10])
    table.referee("adjust_unit", unit="B2", armor=0, health=9, to=[1, 12])
    table.act("R2", [4, 4, 4, 4, 4, 1], target="B2")
    assert table.unit("B2").health == 9 - 5


@pytest.mark.parametrize(
    ("difficulty", "successes", "word"), [(5, 1, "passes"), (6, 1, "fails"), (4, 3, "fails")]
)
def test_a_check_is_at_the_chosen_difficulty(table, difficulty, successes, word):
    asked = {"stat": "armor", "difficulty": difficulty, "successes": successes}
    table.referee("call_check", [5, 4, 1], unit="R2", **asked)
    assert word in table.story()[-1]


def test_terrain_is_placed_and_cleared_but_never_walls_a_unit_in(table):
    table.put("R1", (3, 10))
    table.referee("set_terrain", terrain="wall", at=[2, 10], width=3)
    assert table.battle.rows[10][:6] == "..#.#."
    table.referee("set_terrain", terrain="open", at=[0, 10], width=3)
    assert table.battle.rows[10][:6] == "....#."
    assert table.referee("set_terrain", terrain="forest", at=[35, 0], width=2) == "bad_aim"


def test_the_score_keeps_its_measure_when_a_neutral_arrives(table):
    table.slay("R1")
    before = scene(table.battle, None).panels["losses"]
    table.referee("place_unit", unit="beast", to=[2, 10])
    assert scene(table.battle, None).panels["losses"] == before
    assert (before.label, before.text) == ("Build Points destroyed by", "Red 0, Blue 15")


def test_only_a_unit_on_the_table_is_hidden_and_only_a_hidden_one_revealed(table):
    acts = ["reveal_unit", "hide_unit", "hide_unit", "reveal_unit"]
    assert [table.referee(act, unit="R2") for act in acts] == ["not_now", None, "not_now", None]
    assert table.referee("hide_unit", unit="R9") == "unknown_unit"
