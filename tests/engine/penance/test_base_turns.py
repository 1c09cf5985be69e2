import pytest

from tests.support.arena import FLESH, HIT, Arena, attack_dice
from tests.support.logs import LocalBattle
from warlog_engine.penance.model import events

FAR = {"at": (13, 0)}


@pytest.mark.parametrize(
    ("frame", "sp", "hexes"),
    [("scout", 6, 12), ("warden", 5, 5), ("vanguard", 4, 2), ("colossus", 3, 1)],
)
def test_each_class_has_its_sp_and_its_cost_a_hex(frame, sp, hexes):
    arena = Arena(R1={"frame": frame, "at": (0, 4)}, B1=FAR)
    assert arena.refresh("R1") == sp
    assert arena.attempt("move", to=(hexes + 1, 4)) == "too_far"
    arena.do("move", to=(hexes, 4))


@pytest.mark.parametrize(
    ("ground", "cost"), [(".", 1), ("*", 2), ("+", 2), ("~", 2), (":", 1), ("%", 1)]
)
def test_forest_ruins_and_water_cost_one_more(ground, cost):
    arena = Arena(terrain={(2, 4): ground})
    arena.do("move", to=(2, 4))
    assert arena["R1"]["half_sp"] == 10 - 2 * cost


def test_walls_and_caskets_must_be_walked_round():
    arena = Arena(terrain={(2, 4): "#"})
    assert [arena.attempt("move", to=cell) for cell in ((2, 4), (4, 4), (-1, 4))] == ["too_far"] * 3
    arena.do("move", to=(5, 4))
    assert arena.last(events.Moved).hexes == 3


@pytest.mark.parametrize("lame", [{"broken": ["legs"]}, {"wounds": ["shattered_leg"]}])
def test_broken_legs_or_a_shattered_leg_cost_one_more_a_hex(lame):
    arena = Arena(R1=lame)
    arena.do("move", to=(1, 4))
    assert arena["R1"]["half_sp"] == 2


def test_turning_is_free_with_a_move_and_otherwise_one_sp():
    arena = Arena()
    arena.do("move", to=(2, 4), facing="northeast")
    arena.do("move", to=(2, 4), facing="west")
    assert (arena["R1"].facing, arena["R1"]["half_sp"]) == ("west", 6)


def test_an_immobilised_casket_cannot_move_by_any_means_through_its_next_turn():
    arena = Arena(B1={"taint": 1})
    arena.play("snare", HIT + [FLESH] * 2)
    arena.do("end_turn")
    assert arena.attempt("move", to=(5, 4)) == "immobilised"
    assert arena.try_card("stride", to=(5, 4)) == "immobilised"
    assert arena.attempt("spend", spend="void_step", to=(5, 4)) == "immobilised"
    arena.do("end_turn", [1, 6])
    arena.do("move", to=(5, 4))


def test_a_stunned_casket_has_two_less_sp_next_turn():
    arena = Arena()
    arena.play("shield-bash", HIT + [FLESH] * 3)
    arena.do("end_turn")
    assert arena["B1"]["half_sp"] == 6
    arena.do("end_turn", [1, 6])
    assert arena["B1"]["half_sp"] == 10


def test_a_broken_chassis_costs_one_sp_and_a_crushed_spine_two():
    assert Arena(R1={"broken": ["chassis"]}).refresh("R1") == 4
    assert Arena(R1={"wounds": ["crushed_spine"]}).refresh("R1") == 3


def test_a_turn_ends_by_drawing_to_six_and_the_discard_is_reshuffled_when_needed():
    arena = Arena(R1={"hand": ["vent"] * 3, "draw": ["scry"], "discard": ["brace"] * 4})
    arena.do("end_turn")
    red = arena["R1"]
    assert (red.hand, red.draw, red.discard) == (
        ["vent"] * 3 + ["scry", "brace", "brace"],
        ["brace"] * 2,
        [],
    )


def test_initiative_is_rolled_each_round_with_the_class_added_and_ties_roll_off():
    arena = Arena(R1={"frame": "scout"}, R2={"frame": "vanguard"}, B1={}, B2={"frame": "colossus"})
    arena.battle.agenda[1:] = [events.Task("round")]
    arena.do("end_turn", [1, 6, 4, 5, 2, 3])  # 4, 5, 4 and 3; then R1 and B1 roll off
    assert arena.battle.order == ["R2", "B1", "R1", "B2"]


@pytest.mark.parametrize(("red_lost", "winner"), [(9, 0), (10, None), (11, 1)])
def test_after_the_last_round_the_larger_share_of_cards_wins(red_lost, winner):
    red = {"draw": ["blank"] * (40 - red_lost), "graveyard": ["blank"] * red_lost}
    arena = Arena(rounds=1, R1=red, B1={"draw": ["blank"] * 15, "graveyard": ["blank"] * 5})
    arena.battle.agenda[1:] = [events.Task("round")]
    arena.do("end_turn")
    assert arena.battle.result == events.Decided("round_limit", winner)


@pytest.mark.parametrize(
    ("heat", "dice", "sp", "lost", "arm"),
    [
        (4, [], 5, 0, 0),
        (5, [1], 4, 0, 0),
        (5, [3], 4, 0, 0),
        (5, [4], 5, 2, 0),
        (5, [6], 5, 2, 0),
        (6, [6, 2], 5, 0, 1),
        (12, [1, 2], 5, 0, 1),
    ],
)
def test_strain_is_a_die_plus_heat_from_five_heat_up(heat, dice, sp, lost, arm):
    arena = Arena(R1={"heat": heat})
    assert (arena.refresh("R1", dice), arena.lost("R1"), arena["R1"]["right_arm"]) == (
        sp,
        lost,
        arm,
    )


def test_water_sheds_two_heat_before_strain():
    arena = Arena(R1={"heat": 6}, terrain={(3, 4): "~"})
    arena.refresh("R1", [])
    assert arena["R1"]["heat"] == 4


def wounded(wound, *dice):
    arena = Arena(B1={"taint": 5, "wound_deck": [wound, "ruined_lungs"]})
    arena.do("spend", dice, spend="taint_overload", target="B1")
    return arena


def test_concussion_costs_one_sp_next_turn():
    arena = wounded("concussion")
    assert (arena.refresh("B1"), arena.refresh("B1")) == (4, 5)


@pytest.mark.parametrize(("face", "card"), [(3, "hit-1"), (4, "stride"), (6, "vent")])
def test_dislocation_locks_one_type_of_card_for_a_turn(face, card):
    arena = wounded("dislocation", face)
    arena.do("end_turn")
    assert arena.try_card(card) == "locked"
    arena.do("end_turn", [1, 6])
    assert arena.try_card(card, to=(99, 99), component="head", target="nobody") != "locked"


def test_a_reactive_lock_lasts_through_the_enemys_next_turn():
    arena = wounded("dislocation", 5)
    arena["B1"].draw[0] = "brace"
    arena.do("end_turn")
    arena.do("end_turn", [6, 1])
    # With Taint for Ignore Pain, it is still asked.
    arena["B1"].counters["taint"] = 3
    arena.play("hit-1", attack_dice(2, 3, 0))
    assert arena.attempt("react", cards=["brace"]) == "locked"


def test_bleeding_loses_a_card_each_round():
    arena = wounded("bleeding")
    arena.refresh("B1")
    arena.refresh("B1")
    assert arena.lost() == 2


def test_a_broken_hand_deals_two_less_and_burns_add_one_to_heat():
    arena = Arena(R1={"wounds": ["broken_hand", "burns"]})
    arena.play("cleave", HIT + [FLESH] * 4)
    assert (arena.lost(), arena["R1"]["heat"]) == (4, 2)


def test_dread_bars_rear_attacks():
    arena = Arena(R1={"wounds": ["dread"]}, B1={"facing": "east"})
    assert arena.try_card("hit-1") == "trauma"
    arena["B1"].facing = "southeast"
    arena.play("hit-1", attack_dice(1, 1, 1))


def test_dissociation_loses_one_sp_on_a_one_or_two():
    arena = Arena(R1={"wounds": ["dissociation"]})
    assert [arena.refresh("R1", [face]) for face in (2, 3)] == [4, 5]


def test_flipping_the_last_wound_kills_the_pilot():
    arena = Arena(B1={"taint": 5, "wound_deck": ["burns"]})
    arena.do("spend", spend="taint_overload", target="B1")
    assert (arena["B1"].pilot_killed, arena.battle.result.winner) == (True, 0)


def started(**pilot):
    scout = {"faction": "elves", "frame": "scout"}
    battle = LocalBattle(0, "penance", {"caskets": [scout | {"pilot": pilot}, scout]}).start()
    return battle, battle.journal.state.game.caskets


def test_a_lasting_wound_is_carried_in_and_ruined_lungs_start_five_cards_short():
    _, caskets = started(wounds=["ruined_lungs"])
    red, blue = caskets.values()
    assert (red.health, len(red.wound_deck), blue.health, len(blue.wound_deck)) == (20, 9, 25, 10)


def test_both_seats_set_up_at_once_in_their_zones_with_one_mulligan():
    battle, caskets = started()
    assert battle.attempt(1, {"type": "deploy", "to": [0, 4]}).code == "outside_zone"
    battle.do(1, {"type": "deploy", "to": [10, 4]})
    first = list(caskets["B1"].hand)
    battle.do(1, {"type": "mulligan", "redraw": True})
    assert (len(caskets["B1"].hand), len(caskets["B1"].draw)) == (6, 19)
    assert caskets["B1"].hand != first
    assert battle.attempt(1, {"type": "mulligan", "redraw": True}).code == "not_your_turn"
    battle.do(0, {"type": "deploy", "to": [0, 4]})
    battle.do(0, {"type": "mulligan", "redraw": False})
    assert battle.journal.state.game.round == 1
