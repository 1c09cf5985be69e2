"""How the bots use transports."""

import pytest

from tests.engine.damn.test_searching_bot import answer
from tests.support.abilities import Stage

BOTS = ("sensible", "searching")


def convoy(objective, foe=(58, 22)):
    t = Stage(objective=objective).hero("armored-transport").foe(foe, movement=0)
    return t.friend((5, 10), notoriety=1, movement=1).friend((5, 11), notoriety=1, movement=1)


def play_round(t, bot):
    """Gives whom each of the two soldiers is then aboard."""
    t.give_turn("R1")
    this_round = t.battle.round
    while t.battle.round == this_round:
        if t.battle.to_act:
            t.turn("B1", 1)
        else:
            assert t.command(0, answer(t, bot), 1) is None
    return [t.unit(id).aboard for id in ("R2", "R3")]


@pytest.mark.parametrize("bot", BOTS)
def test_a_transport_fetches_slow_troops_and_sets_them_down_by_the_objective(bot):
    t = convoy((28, 10, 2, 2))
    assert [play_round(t, bot) for _ in range(4)] == [["R1", "R1"]] * 2 + [[None, None]] * 2
    assert min(t.cell(id)[0] for id in ("R2", "R3")) > 5 + 4 * 3 + 6


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("place", [((9, 14, 2, 2),), ((28, 10, 2, 2), (5, 20))])
def test_troops_stay_on_foot_for_a_short_walk_or_a_good_shot(bot, place):
    assert play_round(convoy(*place), bot) == [None, None]


@pytest.mark.parametrize("bot", BOTS)
def test_a_transport_that_can_get_no_nearer_sets_its_troops_down(bot):
    t = convoy((40, 10, 2, 2)).ground("=", 14, 0, 3, 24)
    assert [play_round(t, bot)[0] for _ in range(4)] == ["R1", "R1", None, None]
