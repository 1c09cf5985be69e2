"""Matches of several games."""

import pytest

from tests.support.tournaments import ADA, BO, CY, DI, LocalTournament
from warlog_engine.vocabulary import SERVER


def duel(*winners, **settings):
    """Ada has the first seat of game 1, which is match 1. None is a drawn game."""
    event = LocalTournament(2, best_of=3, **{"rounds": 2} | settings).begin((ADA, BO))
    event.seal()
    for winner in winners:
        event.report(event.matches[0], winner)
    return event


def games(event):
    return event.state.games_of(event.matches[0])


def overall(event):
    """The winner, Ada's games and Bo's, and how it ended."""
    last = event.matches[0]
    if (result := last.overall) is None:
        return None
    won = dict(zip(last.players, result.games, strict=True))
    return last.entrant_for(result.winner) or result.winner, won[ADA], won[BO], result.ended_by


def correct(event, game, winner, **more):
    match = games(event)[game - 1]
    seat = ("first", "second")[match.players.index(winner)]
    return event.refusal("correct", match=match.number, winner=seat, **more)


@pytest.mark.parametrize(
    ("winners", "result", "points"),
    [
        ((ADA, ADA), (ADA, 2, 0), (3, 0)),
        ((ADA, BO, BO), (BO, 1, 2), (0, 3)),
        ((None, ADA, ADA), (ADA, 2, 0), (3, 0)),
        ((ADA, None, None), (ADA, 1, 0), (3, 0)),
        ((ADA, BO, None), ("draw", 1, 1), (1, 1)),
        ((None, None, None), ("draw", 0, 0), (1, 1)),
    ],
)
def test_it_goes_to_two_wins_or_three_games_with_the_seats_alternating(winners, result, points):
    event = duel(*winners[:-1])
    assert (event.refusal("pair"), event.points) == ("round_unfinished", {ADA: 0, BO: 0})
    event.report(event.matches[0], winners[-1])
    assert [game.first for game in games(event)] == [ADA, BO, ADA][: len(winners)]
    assert len({game.battle for game in games(event)}) == len(winners)
    assert overall(event) == (*result, "games")
    assert (event.points[ADA], event.points[BO]) == points


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout", "double_elimination"])
def test_every_format_has_it_and_a_bye_is_no_game(format):
    event = LocalTournament(3, format=format, best_of=3)
    while event.refusal("pair") is None:
        event.do("begin")
        assert all(m.game == (2 if m.second else None) for m in event.play_matches().matches)
    assert event.view.leader == ADA


def test_games_won_break_a_tie():
    event = LocalTournament(4, rounds=1, best_of=3).begin((ADA, BO), (CY, DI))
    for winner in (ADA, BO, ADA, CY, CY):
        event.win(winner)
    assert event.ranks == {CY: 1, ADA: 2, BO: 3, DI: 4}


def test_a_correction_closes_a_game_that_is_no_longer_needed():
    event = duel(ADA, BO)
    third = event.matches[0]
    assert correct(event, 2, ADA) is None
    assert overall(event) == (ADA, 2, 0, "games")
    assert event.state.matches[third.number].is_void
    assert event.orders(third)[-1]["winner"] == "nobody"


def test_a_correction_brings_a_game_that_is_now_needed_and_the_next_draw_waits():
    event = duel(ADA, ADA)
    first = games(event)[0]
    event.do("pair")
    event.do("correct", match=first.number, winner="second")
    assert (len(event.state.rounds), event.matches[0].game, event.view.next) == (1, 3, None)
    assert event.points == {ADA: 0, BO: 0}
    event.win(BO)
    assert overall(event) == (BO, 1, 2, "games")


def test_once_the_next_round_has_begun_a_corrected_match_stands_on_the_games_played():
    event = duel(ADA, ADA)
    first = games(event)[0]
    event.begin().do("correct", match=first.number, winner="second")
    assert event.points == {ADA: 1, BO: 1}
    event = LocalTournament(4, format="knockout", best_of=3).begin().play_matches().begin()
    assert event.refusal("correct", match=1, winner="second", games=(0, 2)) == "too_late"
    assert event.refusal("correct", match=1, winner="first", scores=(5, 0)) is None


def test_a_ruling_on_the_first_game_counts_while_the_second_is_played():
    event = duel(ADA)
    event.do("dispute", BO, match=games(event)[0].number, record=2)
    event.do("rule", case=1, verdict="awarded", winner="second")
    assert (overall(event), event.matches[0].game) == (None, 2)
    event.win(BO)
    assert overall(event) == (BO, 0, 2, "games")


def test_a_no_show_forfeits_the_match_until_that_is_corrected():
    event = duel(ADA)
    event.do("report_arrival", SERVER, match=event.matches[0].number, seat=0)
    event.report(event.matches[0], BO, reason="no_show", is_played=False)
    assert (overall(event), event.status(ADA)) == ((BO, 1, 2, "forfeit"), "absent")
    assert correct(event, 2, BO) is None
    assert (event.matches[0].game, event.status(ADA)) == (3, "ready")


@pytest.mark.parametrize("reason", ["concession", "awarded"])
def test_a_game_that_is_lost_before_its_dice_are_fixed_is_only_one_game(reason):
    event = duel()
    event.report(event.matches[0], BO, reason=reason, is_played=False)
    assert (overall(event), event.matches[0].game) == (None, 2)


def test_withdrawing_forfeits_the_match():
    event = duel(ADA)
    event.do("withdraw", ADA)
    assert overall(event) == (BO, 1, 2, "forfeit")


def test_the_rounds_limit_is_for_the_whole_match():
    event = duel(clock={"limit": 1000})
    event.do("give_time", seconds=50, match=event.matches[0].number)
    event.now = 400_000
    event.win(ADA)
    (opening,) = (one for one in event.deliveries if hasattr(one, "setup"))
    assert opening.setup()["terms"]["clock"]["limit"] == 650
    event.now = 960_000
    event.win(BO)
    assert overall(event) == ("draw", 1, 1, "time")


def test_once_time_is_called_whoever_is_ahead_wins():
    event = duel(clock={"limit": 1000})
    event.now = 1_000_000
    event.do("call_time", SERVER)
    event.win(BO)
    assert overall(event) == (BO, 0, 1, "time")


@pytest.mark.parametrize(("rule", "through"), [("seed", ADA), ("scores", BO), ("replay", None)])
def test_in_a_knockout_only_a_drawn_match_is_broken(rule, through):
    event = duel(None, ADA, format="knockout", rounds=None, drawn_knockout=rule)
    event.win(BO, 30, 10)
    assert (event.matches[0].through, event.matches[0].game) == (through, 3 + (not through))
    if not through:
        event.win(BO)
        assert event.view.leader == BO


def test_a_result_from_a_real_table_is_one_game_or_the_whole_match():
    event = duel(online=False)
    event.do("result", match=event.matches[0].number, winner="first")
    whole = {"match": event.matches[0].number, "winner": "first"}
    assert event.matches[0].players == (BO, ADA)
    for wrong in ((2, 0), (1, 2), (3, 1), (2, 2), (1, 1)):
        assert event.refusal("result", games=wrong, **whole) == "malformed"
    event.do("result", games=(2, 1), **whole)
    assert (overall(event), event.view.next) == ((BO, 1, 2, "hand"), "pair")
    single = LocalTournament(2).begin()
    assert single.refusal("result", match=1, winner="first", games=(2, 0)) == "malformed"


def test_a_match_under_way_is_not_paired_again():
    assert duel(ADA).refusal("pair_by_hand", first=ADA, second=BO) == "too_late"


def test_a_game_of_a_draw_that_was_taken_back_takes_no_result():
    event = LocalTournament(2, best_of=3)
    event.do("pair")
    event.do("unpair")
    assert event.refusal("result", match=1, winner="first", games=(2, 0)) == "wrong_phase"
