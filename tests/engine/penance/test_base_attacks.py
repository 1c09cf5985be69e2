import pytest

from tests.support.arena import (
    ABSORB,
    CRITICAL,
    FLESH,
    HEAT,
    HIT,
    PIERCE,
    SHIELD,
    Arena,
    attack_dice,
)
from warlog_engine.penance.model import events
from warlog_engine.penance.rules import stats
from warlog_engine.vocabulary import MAX_DICE


@pytest.mark.parametrize(
    ("values", "tier", "damage"),
    [
        ((0, 1), "miss", 0),
        ((2, 2), "miss", 0),
        ((0, 5), "hit", 3),
        ((3, 3), "hit", 3),
        ((3, 4), "strong_hit", 4),
        ((4, 4), "strong_hit", 4),
        ((4, 5), "critical", 5),
    ],
)
def test_the_total_decides_the_result(values, tier, damage):
    arena = Arena()
    arena.play("hit-3", attack_dice(*values) + [FLESH] * damage)
    assert (arena.last(events.Struck).tier, arena.lost()) == (tier, damage)


def test_a_jam_discards_primary_cards_adds_two_heat_and_weakens_the_next_attack():
    arena = Arena(R1={"hand": ["longsword", "brace", "cleave"]})
    arena.play("hit-3", attack_dice(0, 0))
    assert (arena["R1"].hand, arena["R1"]["heat"]) == (["brace"], 2)
    arena.play("hit-3", [*HIT, FLESH])
    arena.wound(3)


def test_a_critical_ignores_one_defense():
    arena = Arena(B1={"guard": 2})
    arena.play("hit-3", attack_dice(4, 5) + [FLESH] * (3 + 2 - 1))
    assert arena.last(events.Defended).defense == 1


def test_an_execution_ignores_all_defense_and_destroys_the_named_component():
    arena = Arena(B1={"guard": 2, "hand": ["brace"]})
    arena.play("hit-4", attack_dice(5, 5), component="left_arm")
    assert arena.prompt.kind == "lose"
    arena.do("lose")
    assert (arena.lost(), arena["B1"].broken) == (4, ["left_arm"])


@pytest.mark.parametrize(
    ("facing", "side", "dice", "damage"),
    [
        ("west", 1, 2, 3),
        ("southwest", 2, 2, 4),
        ("southeast", 3, 3, 3),
        ("east", 4, 3, 6),
        ("northeast", 5, 3, 3),
        ("northwest", 6, 2, 2),
    ],
)
def test_sides_are_numbered_clockwise_from_the_front(facing, side, dice, damage):
    arena = Arena(B1={"facing": facing})
    arena.play("hit-3", attack_dice(2, 3, 0)[:dice] + [FLESH] * damage)
    assert (arena.last(events.Declared).side, arena.lost()) == (side, damage)


def test_an_attack_along_a_corner_takes_the_kinder_side():
    arena = Arena(R1={"at": (4, 2), "facing": "southeast"}, B1={"facing": "southwest"})
    arena.play("hit-1", attack_dice(1, 1, 1))
    assert arena.last(events.Declared).side == 3


@pytest.mark.parametrize(
    ("facing", "code"),
    [
        ("northeast", None),
        ("southeast", None),
        ("southwest", "not_in_front"),
        ("west", "not_in_front"),
    ],
)
def test_a_casket_attacks_within_its_front_half(facing, code):
    assert Arena(R1={"facing": facing}).try_card("hit-1", [] if code else attack_dice(1, 1)) == code


@pytest.mark.parametrize(
    ("situation", "code"),
    [
        ({"terrain": {(5, 4): "#"}}, "no_sight"),
        ({"heights": {(5, 4): 1}}, "no_sight"),
        ({"heights": {(5, 4): 1, (6, 4): 1}}, None),
        ({"heights": {(5, 4): 2, (6, 4): 1}}, "no_sight"),
        ({"terrain": {(5, 4): "*"}, "B2": {"at": (4, 4)}}, None),
    ],
)
def test_walls_and_ground_higher_than_both_ends_block_sight(situation, code):
    arena = Arena(B1={"at": (6, 4)}, **situation)
    assert arena.try_card("hit-1", [] if code else attack_dice(1, 1)) == code


def test_a_line_along_an_edge_is_blocked_only_by_both_hexes():
    def shot(*walls):
        arena = Arena(R1={"at": (4, 2), "facing": "southeast"}, terrain=dict.fromkeys(walls, "#"))
        return arena.options({"type": "play", "card": arena._order("hit-1", {})["card"]})

    assert shot((3, 3)).options and shot((4, 3)).options
    assert shot((3, 3), (4, 3)).code == "incomplete"


def test_an_attack_needs_its_card_its_sp_its_range_an_enemy_and_a_component():
    arena = Arena(B1={"at": (5, 4), "broken": ["legs"]}, R2={"at": (4, 4)})
    assert arena.attempt("play", card="hit-1", target="B1", component="head") == "not_in_hand"
    assert arena.try_card("longsword", component="head") == "out_of_range"
    assert arena.try_card("hit-1", target="R2") == "bad_target"
    assert [arena.try_card("hit-1", component=part) for part in ("legs", None)] == [
        "bad_component"
    ] * 2
    assert arena.try_card("brace") == "wrong_timing"
    arena.play("arbalest", attack_dice(1, 1), component="head")
    assert (arena["R1"]["half_sp"], arena["R1"].discard) == (4, ["arbalest"])
    assert arena.try_card("arbalest", component="head") == "no_sp"


def test_with_every_component_destroyed_none_is_named():
    arena = Arena(B1={"broken": list(stats.BREAKS_AT)})
    arena.wound(1, component=None)
    assert arena.lost() == 1


def test_each_face_of_the_defense_die():
    arena = Arena()
    arena.play("hit-6", [*HIT, SHIELD, ABSORB, FLESH, CRITICAL, PIERCE, HEAT])
    assert (arena.lost(), arena["B1"]["legs"], arena["B1"]["heat"]) == (4, 1, 1)


@pytest.mark.parametrize(("pierces", "damage"), [(0, 3), (1, 4), (2, 5), (3, 5)])
def test_a_reactive_card_takes_off_dice_and_pierce_gives_its_points_back(pierces, damage):
    arena = Arena(B1={"hand": ["brace"]})
    arena.play("hit-5", HIT)
    arena.do("react", [PIERCE] * pierces + [FLESH] * (3 - pierces), cards=["brace"])
    assert (arena.lost(), arena["B1"].discard) == (damage, ["brace"])


def test_the_defender_is_asked_whatever_its_hand_holds_and_only_on_a_hit():
    arena = Arena(B1={"hand": ["blank"]})
    arena.play("hit-1", attack_dice(1, 1))
    arena.play("hit-1", HIT)
    reactions = [one.label for one in arena.options().options if one.command["type"] == "react"]
    assert (arena.prompt.kind, arena.prompt.seat, reactions) == ("react", 1, ["Take the hit"])
    assert arena.attempt("react", cards=["brace"]) == "not_in_hand"
    assert arena.attempt("react", cards=["blank"]) == "wrong_timing"
    assert arena.attempt("end_turn") == "wrong_phase"


def test_several_reactive_cards_answer_one_hit():
    arena = Arena(B1={"hand": ["brace", "mortify"]})
    arena.play("hit-4", HIT)
    assert arena.attempt("react", cards=["brace", "brace"]) == "not_in_hand"
    arena.do("react", [], cards=["brace", "mortify"])
    assert (arena.lost(), arena["B1"]["taint"]) == (0, 1)


def test_the_owner_chooses_losses_in_one_prompt_and_lost_weapons_damage_the_component():
    arena = Arena(B1={"hand": ["longsword", "vent"], "draw": ["cleave", "blank", "blank"]})
    arena.play("hit-3", HIT)
    arena.do("react", [FLESH] * 3)
    assert arena.attempt("lose", from_hand=["cleave"]) == "not_in_hand"
    arena.do("lose", from_hand=["longsword"])
    blue = arena["B1"]
    assert (blue.graveyard, blue.hand, blue["legs"]) == (
        ["longsword", "cleave", "blank"],
        ["vent"],
        2,
    )


def test_losses_run_through_the_discard_and_then_the_hand():
    arena = Arena(B1={"hand": ["vent", "scry"], "draw": ["blank"], "discard": ["brace"]})
    arena.play("hit-3", HIT)
    arena.do("react", [FLESH] * 3)
    arena.do("lose")
    assert (arena["B1"].graveyard, arena["B1"].health) == (["blank", "brace", "vent"], 1)


def test_a_casket_with_no_cards_is_destroyed_and_the_last_side_standing_wins():
    arena = Arena(B1={"draw": ["blank"] * 2}, B2={"at": (5, 4), "draw": ["blank"]})
    arena.wound(2)
    assert (arena["B1"].destroyed, arena.battle.result) == (True, None)
    arena.wound(2, target="B2")
    assert arena.battle.result == events.Decided("elimination", 0)


@pytest.mark.parametrize(
    ("component", "breaks_at"),
    [("head", 3), ("right_arm", 4), ("left_arm", 4), ("chassis", 5), ("legs", 6)],
)
def test_a_component_breaks_at_its_limit(component, breaks_at):
    arena = Arena(B1={component: breaks_at - 2})
    arena.play("hit-1", [*HIT, CRITICAL], component=component)
    assert arena["B1"].broken == []
    arena.play("hit-1", [*HIT, CRITICAL], component=component)
    assert arena["B1"].broken == [component]


@pytest.mark.parametrize(
    ("component", "barred", "allowed"),
    [
        ("head", "bolt-thrower", "longsword"),
        ("right_arm", "longsword", "shield-bash"),
        ("left_arm", "shield-bash", "longsword"),
    ],
)
def test_a_broken_component_bars_its_cards(component, barred, allowed):
    arena = Arena(R1={"broken": [component]})
    assert arena.try_card(barred) == "broken"
    arena.play(allowed, attack_dice(1, 1, 1)[: 2 + (component == "right_arm")])


def test_a_broken_left_arm_bars_a_shield_reaction():
    arena = Arena(B1={"broken": ["left_arm"], "hand": ["pavise"]})
    arena.play("hit-1", HIT)
    assert arena.attempt("react", cards=["pavise"]) == "broken"


def test_standing_answers_skip_a_seats_prompts_until_they_are_withdrawn():
    arena = Arena(R1={"hand": ["brace"]})
    for question in ("react", "lose"):
        arena.do("standing", question=question)
    arena.give_turn("B1")
    arena.wound(2)
    assert (arena.lost("R1"), arena.prompt.kind) == (2, "act")
    arena.give_turn("R1")
    arena.do("standing", question="react", ask=True)
    arena.give_turn("B1")
    arena.play("hit-1", HIT)
    assert arena.prompt.kind == "react"


def test_a_weapon_that_reaches_two_hexes_is_still_melee():
    arena = Arena(R1={"broken": ["head"], "mutations": ["clawed_limb"]}, B1={"at": (5, 4)})
    arena.play("halberd", HIT + [FLESH] * 5)
    assert arena.lost() == 5


def test_the_default_loss_says_when_it_must_dip_into_the_hand():
    arena = Arena(B1={"hand": ["blank"] * 4, "draw": ["blank"]})
    arena.play("hit-3", HIT)
    arena.do("react", [FLESH] * 3)
    label = arena.options().options[0].label
    assert label == "Lose 1 card from the draw pile and the next 2 cards in your hand"


def test_a_hoard_of_boosts_can_be_previewed_and_rolls_no_more_dice_than_a_log_holds():
    arena = Arena(R1={"boost": 1100})
    assert [odds.label for odds in arena.preview()] == ["Attack total"]
    arena.play("hit-4", HIT + [FLESH] * MAX_DICE)
    assert arena.roll("defense").pool == [("damage", 1104), ("dice_limit", -104)]
    assert arena["B1"].destroyed
