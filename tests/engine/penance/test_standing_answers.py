import pytest

from tests.support.arena import CARDS, FLESH, HIT, RULES, Arena
from tests.support.logs import LocalBattle
from warlog_engine.penance.model.facts import StandingAnswer

REACTIVES = [card.id for card in CARDS.values() if card.type == "reactive"]


def hit(damage, **defender):
    arena = Arena(B1={"hand": ["blank"]} | defender)
    arena.play(f"hit-{damage}", HIT)
    return arena


def offered(arena, partial=None):
    return {option.label: option for option in arena.options(partial).options}


def take(arena, option, dice=()):
    fields = dict(option.command)
    arena.do(fields.pop("type"), dice, **fields)


def test_the_offer_at_a_question_answers_it_and_every_later_one_up_to_its_threshold():
    arena = hit(2)
    take(arena, offered(arena)["Take the hit, and from now on react only above 3 damage"], [3, 3])
    label = "Lose from the draw pile, and from now on choose the cards to lose only above 3 damage"
    take(arena, offered(arena)[label])
    arena.wound(3)
    assert (arena.lost(), arena.prompt.kind) == (5, "act")
    arena.play("hit-4", HIT)
    assert arena.prompt.kind == "react"
    arena.do("react", [FLESH] * 4)
    assert arena.prompt.kind == "lose"


@pytest.mark.parametrize(
    ("damage", "cards", "answer"),
    [(6, 30, "react only above 6 damage"), (9, 30, "never react"), (2, 1, "never react")],
)
def test_the_offer_always_covers_the_hit_that_it_is_made_at(damage, cards, answer):
    arena = hit(damage, draw=["blank"] * cards)
    take(arena, offered(arena)[f"Take the hit, and from now on {answer}"], [1] * damage)
    assert arena.prompt.kind == "act"


def test_a_threshold_below_the_hit_leaves_its_question_open():
    arena = hit(5)
    others = offered(arena, offered(arena)["Standing answers"].command)
    take(arena, others["React only above 3 damage"])
    assert arena.prompt.kind == "react"
    assert offered(arena)["Standing answers"].note == "Now: react only above 3 damage."


def test_a_threshold_never_answers_for_a_hit_that_could_destroy_the_casket():
    arena = hit(3, draw=["blank"] * 5)
    arena.do("standing", [FLESH] * 3, question="react", above=3)
    arena.do("lose")
    arena.play("hit-3", HIT)
    assert arena.prompt.kind == "react"


def test_a_player_sees_it_and_undoes_it_on_their_turn():
    arena = hit(1)
    arena.do("standing", [1], question="react", above=3)
    scene = RULES.scene(arena.battle, 1)
    assert scene.panels["B1"].text.endswith("Standing answers: react only above 3 damage")
    assert scene.facts.standing == (StandingAnswer(1, "react", 3),)
    arena.give_turn("B1")
    step = offered(arena, offered(arena)["Standing answers"].command)["Reacting to a hit"]
    take(arena, offered(arena, step.command)["Always ask whether to react"])
    assert RULES.scene(arena.battle, 1).facts.standing == ()
    arena.give_turn("R1")
    arena.play("hit-1", HIT)
    assert arena.prompt.kind == "react"


def test_what_is_asked_and_offered_is_the_same_whatever_the_hand():
    def standing_options(hand):
        options = hit(4, hand=[hand]).options().options
        return [one for one in options if one.command["type"] == "standing"]

    assert standing_options("brace") == standing_options("blank") != []


@pytest.mark.parametrize(
    "defender",
    [
        {"discard": REACTIVES[:2], "graveyard": REACTIVES[2:]},
        {"graveyard": [id for id in REACTIVES if not CARDS[id].slot], "broken": ["left_arm"]},
        {"no_reactive": 1},
    ],
)
def test_nobody_is_asked_when_all_can_see_that_they_have_no_card_to_play(defender):
    arena = Arena(B1={"hand": ["blank"]} | defender)
    arena.wound(2)
    assert arena.prompt.kind == "lose"


def test_one_reactive_card_unaccounted_for_is_enough_to_be_asked():
    assert hit(2, discard=REACTIVES[1:]).prompt.kind == "react"


def test_standing_answers_that_make_no_sense_are_refused():
    assert Arena().attempt("standing", question="reroll", above=3) == "not_allowed"
    assert Arena().attempt("standing", question="react", ask=True) == "incomplete"
    assert hit(2).attempt("standing", question="lose") == "wrong_timing"


def test_the_sensible_bot_leaves_slight_damage_to_standing_answers():
    battle = LocalBattle(0, "penance", {}).start().play(("sensible",))
    assert StandingAnswer(0, "lose", 3) in battle.journal.view(0).facts.standing
