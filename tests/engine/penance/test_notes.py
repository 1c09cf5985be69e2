"""What a choice says of its question, and of the cards that it does not offer."""

import pytest

from tests.support.arena import HIT, Arena


@pytest.mark.parametrize(("card", "note"), [("brace", "A reactive card"), ("blank", "No card")])
def test_a_defender_is_told_whether_their_hand_can_help(card, note):
    arena = Arena(B1={"hand": [card]})
    arena.play("hit-4", HIT)
    assert arena.options().note.startswith(note)


def test_each_card_that_is_not_on_offer_says_why():
    arena = Arena(R1={"hand": ["brace", "halberd"]})
    assert arena.options().unplayable == {"brace": "Only when hit"}
    arena["R1"].facing = "west"
    assert arena.options().unplayable["halberd"] == "Not facing it"
    arena["R1"].cell = (0, 0)
    assert arena.options().unplayable["halberd"] == "Too far"


def test_only_the_choice_of_a_part_explains_aiming():
    arena, play = Arena(R1={"hand": ["halberd"]}), {"type": "play", "card": "halberd"}
    assert arena.options(play).note == ""
    parts = arena.options(play | {"target": "B1"})
    assert "wherever you aim" in parts.note
    assert parts.options[0].note == "3 points will break it. Then: no ranged attacks."
