"""Random events, secret objectives, narrative tokens, and setting up in turn."""

import pytest

from tests.support.logs import LocalBattle
from tests.support.staged import Stage
from warlog_engine.damn.model import events
from warlog_engine.damn.model.evolve import evolve
from warlog_engine.vocabulary import Refusal

ARMY = {"name": "Band", "units": ["leader", {"unit": "infantry", "count": 2}]}
TABLE = {"map": "open-field", "squads": [ARMY, ARMY]}
VIP, TECHNOLOGY, RAID, HEAD = 1, 2, 3, 4


def test_no_event_is_rolled_in_round_one_and_on_a_four_nothing_happens():
    table = Stage(events=True, **TABLE, opening={})
    assert table.rolls("event") == []
    table.end_round({"event": 4})
    assert (len(table.rolls("event")), table.battle.scenario.news) == (1, [])


def test_on_a_one_a_large_beast_appears_and_attacks_whoever_is_nearest():
    table = Stage(events=True, **TABLE, opening={})
    table.end_round({"event": 1, "square": 1 + 12 * 36 + 2})
    assert (table.unit("N1").profile.name, table.cell("N1")) == ("Large Beast", (2, 12))
    table.put("B1", (7, 12))
    table.neutral_turn("N1", {"attack": 6, "armor": 1})
    assert table.unit("B1").health == 10 - 7


def test_on_a_two_the_island_shifts():
    table = Stage(events=True, **TABLE | {"map": "crossroads"}, opening={})
    before = table.battle.rows
    table.end_round({"event": 2, "block": 1})
    assert table.battle.rows != before
    assert sorted("".join(table.battle.rows)) == sorted("".join(before))


def test_on_a_three_units_of_low_cohesion_that_fail_a_check_refuse_their_next_orders():
    table = Stage(events=True, **TABLE, opening={})
    table.battle.forces[0].cohesion = 4
    table.end_round({"event": 3, "check": 1})
    assert [roll.piece for roll in table.rolls("check")] == ["R1", "R2", "R3"]
    assert table.reachable("R1") - {table.cell("R1")} == set()
    table.put("B2", (table.cell("R1")[0], 10))
    assert table.act("R1", target="B2") is not None
    table.act("R1", 6)
    assert table.act("R1", 6, target="B2") is None


def with_objective(face):
    return Stage(secrets=True, **TABLE, opening={"secret": face})


def test_the_vip_scores_as_round_five_ends_if_it_lives():
    table = with_objective(VIP)
    table.slay("B1")
    table.end_round({}, number=4)
    assert table.count("score", "red") == 0
    table.end_round({})
    assert (table.count("score", "red"), table.count("score", "blue")) == (3, 0)
    assert "Red achieves its secret objective: Protect the VIP." in table.story()
    table.end_round({})
    assert table.count("score", "red") == 3


def test_the_technology_is_in_the_middle_from_round_three():
    table = with_objective(TECHNOLOGY)
    table.put("R2", (18, 12))
    table.end_round({}, number=2)
    assert table.count("score", "red") == 0
    table.end_round({})
    assert table.count("score", "red") == 3


@pytest.mark.parametrize(("face", "score"), [(RAID, 3), (HEAD, 0)])
def test_only_the_objective_that_was_dealt_counts(face, score):
    table = with_objective(face)
    table.put("R1", (1, 15))
    table.act("R1", to=[1, 18])
    assert table.count("score", "red") == score


def test_killing_a_leader_meets_its_objective_and_score_decides_the_round_limit():
    table = with_objective(HEAD)
    table.put("B1", (1, 10)), table.put("R1", (1, 11))
    table.unit("B1").health = 1
    table.act("R1", {"attack": 6, "armor": 1}, target="B1")
    table.battle.scores[1] = 99
    table.end_round({}, number=10)
    assert (table.count("score", "red"), table.battle.result.winner) == (3, 0)


def test_a_token_buys_an_item_with_its_story():
    table = Stage(tokens=True, **TABLE, opening={})
    table.order("red", "flashback-an-item", unit="R2", story="My mother's rifle")
    assert table.story()[0] == "Red uses Flashback: an item. The story: My mother's rifle"
    table.put("R2", (1, 10)), table.put("B1", (1, 12))
    table.act("R2", 1, target="B1")
    assert (len(table.rolls("attack")[0].faces), table.count("narrative-tokens", "red")) == (4, 1)


def test_tokens_run_out_and_an_ally_comes_once():
    table = Stage(tokens=True, **TABLE, opening={})
    assert table.order("red", "flashback-an-ally") is None
    assert (table.unit("R4").profile.name, table.unit("R4").seat) == ("Old Ally", 0)
    table.end_round({})
    assert table.order("red", "flashback-an-ally") == "used_up"
    assert table.order("red", "flashback-an-item", unit="R1") is None
    assert table.order("red", "flashback-intel", unit="R1") == "not_now"


def test_intel_finds_hidden_enemies_within_twelve_inches():
    lurkers = {"name": "Lurkers", "units": [{"unit": "special-forces", "count": 2}]}
    table = Stage(tokens=True, map="open-field", squads=[ARMY, lurkers], opening={})
    for id, cell in (("B1", (1, 12)), ("B2", (30, 20))):
        evolve(table.battle, events.Hid(id))
        evolve(table.battle, events.MovedHidden(id, cell, "north"))
    table.order("red", "flashback-intel", unit=table.put("R1", (1, 1)))
    assert [table.unit(id).hidden for id in ("B1", "B2")] == [False, True]


def test_with_no_game_master_the_players_place_terrain_and_beasts_in_turn():
    battle = LocalBattle(options=TABLE | {"placing": 2}).start()
    journal = battle.journal
    first = journal.view(None).prompts[0].seat

    def place(seat, what, to):
        result = battle.attempt(seat, {"type": "place", "what": what, "to": to})
        return result.code if isinstance(result, Refusal) else None

    assert place(1 - first, "forest", [3, 9]) is not None
    assert place(first, "forest", [3, 2]) == "outside_zone"
    assert place(first, "forest", [3, 9]) is None
    assert place(1 - first, "ruins", [4, 10]) == "occupied"
    assert place(1 - first, "large-beast", [10, 7]) == "outside_zone"
    assert place(1 - first, "large-beast", [10, 11]) is None
    assert isinstance(battle.attempt(first, {"type": "deploy_rest"}), Refusal)
    assert place(first, "wall-across", [26, 9]) is place(1 - first, "nothing", None) is None
    view = journal.view(None)
    assert (view.board.rows[9][3:6], view.board.rows[9][26:29]) == ("***", "###")
    assert (view.pieces["N1"].cell, view.pieces["N1"].side) == ((10, 11), 4)
    assert [prompt.kind for prompt in view.prompts] == ["deploy", "deploy"]
