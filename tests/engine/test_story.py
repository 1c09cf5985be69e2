"""The story and the result, as a player reads them."""

import re

import pytest

from tests.support.logs import LocalBattle

DRAW = {"type": "offer", "what": "draw"}
RELIC = {"scenario": "capture-the-relic"}


def told(seed, ruleset, options, bot="sensible", **request):
    lines = []

    def note(battle, step):
        lines.extend(battle.journal.present(step, -1).lines)

    battle = LocalBattle(seed, ruleset, options, note, **request).start()
    return battle.play((bot,)), lines


@pytest.mark.parametrize(
    ("ruleset", "options", "why"),
    [
        ("damn", {"squads": ["sky-raiders"] * 2}, r"\d+ Build Points (to \d+|each)"),
        ("penance", {}, r"share of their cards left: \d+ of \d+, against"),
    ],
)
def test_the_story_has_no_plumbing_and_ends_with_why(ruleset, options, why):
    battle, lines = told(1, ruleset, options | {"rounds": 1})
    assert not re.search("entropy|fixed|hiding place|`|_", " ".join(lines))
    assert lines[-1] == battle.journal.summary.outcome.text
    assert re.search(why, lines[-1])


def test_accepting_never_makes_an_offer():
    battle, accept = LocalBattle().start(), {"type": "accept", "what": "draw"}
    battle.do(0, DRAW)
    assert battle.attempt(1, accept | {"what": "pause"}).code == "no_offer"
    assert battle.attempt(0, accept).code == "wrong_phase"
    battle.do(0, {"type": "decline"})
    assert battle.attempt(1, accept).code == "no_offer"
    battle.do(0, DRAW)
    battle.do(1, accept)
    assert battle.journal.summary.outcome.reason == "agreement"


def test_the_artifact_is_followed_from_hand_to_ground_to_the_landing_place():
    battle = LocalBattle(options=RELIC, terms={"referee": "Ref"}).start()
    for seat in range(3):
        battle.do(seat, {"type": "deploy_rest"})
    journal = battle.journal

    def act(type, unit, **fields):
        step = battle.do(-1, {"type": type, "unit": unit, "by": "Ref", "reason": "So"} | fields)
        return journal.present(step, None).lines

    def turn(unit, **order):
        while True:
            (owed,) = journal.decider.waiting(journal.state)
            if unit in journal.state.game.forces[owed.seat].ready:
                return battle.do(owed.seat, {"type": "turn", "unit": unit} | order)
            battle.do(owed.seat, owed.default)

    def whereabouts():
        return journal.view(None).panels["object-artifact"].text

    assert whereabouts() == "on the ground at (21, 16)"
    act("adjust_unit", "R1", to=[21, 15])
    turn("R1", action="use", using="scenario:lift")
    assert whereabouts() == "carried by Leader R1"
    assert journal.view(None).pieces["R1"].carries == "Artifact"
    act("adjust_unit", "R1", to=[21, 6])
    assert "Leader R1 has dropped Artifact at (21, 6)." in act("remove_unit", "R1")
    assert whereabouts() == "on the ground at (21, 6)"
    assert journal.view(None).pieces["R1"].absence == "removed"
    act("adjust_unit", "R2", to=[21, 5])
    turn("R2", action="use", using="scenario:lift")
    home = next(area for area in journal.view(0).board.areas if area.name == "Landing place")
    act("adjust_unit", "R2", to=list(home.cell))
    turn("R2", action="wait")
    assert journal.summary.outcome.text == (
        "Victory for Player 0, playing Expedition (Red). "
        "They carried the Artifact back to their landing place."
    )
