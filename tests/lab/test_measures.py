"""Distances, sight and odds."""

from fractions import Fraction

import pytest
from msgspec import convert
from msgspec.structs import replace

from tests.support.logs import as_sent
from warlog_engine.choices import random_bot
from warlog_engine.view import View
from warlog_lab import Game, Refused, at_least, attack_odds, damage_odds, distance, mean, sees


def deployed(ruleset, options):
    game = Game(ruleset, options, 1)
    while not game.view(0).facts.round:
        game.step(game.prompts[0].default)
    return convert(as_sent(game.view(0)), View)


def test_squares_are_measured_between_the_nearest_and_a_flier_sees_over_walls():
    view = deployed("damn", {"squads": ["sky-raiders", "line-company"]})
    flier = next(id for id, unit in view.facts["units"].items() if unit["domain"] == "air")
    objective = view.board.areas[2]
    assert (objective.cell, objective.size) == ((16, 10), (4, 4))
    assert (distance(view, (0, 0), (3, 4)), distance(view, objective, (25, 11))) == (5, 6)
    rows = tuple("#" * 36 if y == 12 else "." * 36 for y in range(24))
    view = replace(view, board=replace(view.board, rows=rows))
    assert sees(view, flier, "B1") and sees(view, flier, (0, 11))
    assert not sees(view, view.pieces[flier].cell, "B1")


def test_hexes_are_counted_and_a_hill_hides_what_is_behind_it():
    view = deployed("penance", {})
    assert (distance(view, (0, 0), (2, 4)), distance(view, "R1", "R1")) == (4, 0)
    board = replace(view.board, rows=("....",), heights=("0102",))
    view = replace(view, board=board)
    assert [sees(view, (0, 0), (x, 0)) for x in (1, 2, 3)] == [True, False, True]


@pytest.mark.parametrize(
    ("place", "cause"), [("Z9", "Z9"), ((-1, 0), "no cell"), (None, "A place"), ("R1", "not on")]
)
def test_a_place_that_is_not_on_the_board_is_refused(place, cause):
    view = Game("damn", {"squads": ["squad", "squad"]}).view(0)
    with pytest.raises(Refused, match=cause):
        distance(view, place, (0, 0))


def test_a_supposed_attack_has_exact_odds():
    odds = attack_odds("damn", {"unit": "1D/1A/1M/1N"}, {"unit": "1D/1A/1M/1N"})
    assert odds == {0: Fraction(3, 4), 1: Fraction(1, 4)}
    assert mean(odds) == at_least(odds, 1) == Fraction(1, 4)


def test_an_options_damage_leaves_out_the_total_of_its_roll():
    game, offered = Game("penance", seed=1), []

    def looking(view, ask, rng):
        return random_bot(view, lambda partial: keep(ask(partial)), rng)

    def keep(choice):
        offered.extend(option for option in choice.options if option.odds)
        return choice

    game.play(looking, "sensible")
    _, damage = offered[0].odds
    chances = {int(amount): Fraction(chance) for amount, chance in damage.chances.items()}
    assert damage_odds(offered[0]) == {damage.piece: chances}
