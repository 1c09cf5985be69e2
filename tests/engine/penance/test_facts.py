"""What programs read of a battle, in place of its sentences."""

from tests.support.arena import FLESH, HIT, RULES, Arena
from warlog_engine.penance.model.facts import CasketFacts
from warlog_engine.view import Presentation


def facts(arena):
    return RULES.scene(arena.battle, None).facts


def story(arena, viewer=None):
    out = Presentation()
    seen = [one.event for one in arena.private if viewer in one.audience]
    for event in arena.events + seen:
        RULES.present(arena.battle, event, viewer, out)
    return [(line.kind, line.seat, line.pieces, line.roll) for line in out.story]


def test_a_caskets_facts_add_up_its_counters_wounds_and_mutations():
    counters = {"heat": 3, "taint": 8, "boost": 1, "fury": 2, "guard": 2, "head": 1, "legs": 6}
    counters |= {"stunned": 1, "held_still": 1, "no_attack": 1, "no_move": 2}
    marks = {"broken": ["legs"], "wounds": ["dread"], "mutations": ["third_eye"]}
    arena = Arena(grit=True, B1=counters | marks)
    assert facts(arena).caskets["B1"] == CasketFacts(
        heat=3,
        taint=8,
        next_half_sp=2 * (5 - 1 - 2),
        boost=3,
        defense=1,
        components={"head": 2, "right_arm": 4, "left_arm": 4, "chassis": 5, "legs": 0},
        conditions=["aiming", "stunned"],
        locked=["attack"],
        wounds=["dread"],
        mutations=["third_eye"],
        grit=3,
    )
    assert facts(Arena()).caskets["B1"].grit is None


def test_damage_is_that_of_the_question_being_asked():
    arena = Arena(B1={"hand": ["brace"]})
    asked = [(arena.prompt.kind, facts(arena).damage)]
    arena.play("hit-4", HIT)
    asked.append((arena.prompt.kind, facts(arena).damage))
    arena.do("react", [1, FLESH, FLESH, FLESH])
    asked.append((arena.prompt.kind, facts(arena).damage))
    assert asked == [("act", 0), ("react", 4), ("lose", 3)]


def test_each_line_says_what_it_is_about():
    arena = Arena(B1={"taint": 5, "hand": ["brace"]})
    arena.play("hit-4", [3, 4, 1], spends=["exposed_weakness"])
    assert story(arena) == [
        ("discarded", 0, ("R1",), 0),
        ("declared", 0, ("R1", "B1"), 0),
        ("spent", 0, ("R1", "B1"), 0),
        ("counted", 1, ("B1",), 0),
        ("roll", 0, ("R1",), 1),
        ("struck", None, (), 0),
    ]


def test_a_line_about_hidden_cards_is_marked_secret_for_the_seat_that_gets_it():
    arena = Arena()
    arena.do("end_turn")
    assert [kind for kind, *_ in story(arena, 0)] == ["drew", "turn_began", "secret"]
    assert [kind for kind, *_ in story(arena, 1)] == ["drew", "turn_began"]


def test_a_list_with_several_faults_lists_them():
    refusal = RULES.read_list("church wardn, elves scout, dwarfs colosus")
    assert [fault.place for fault in refusal.faults] == ["Casket 1", "Casket 3"]
    assert refusal.faults[0].problem == RULES.read_list("church wardn").message
