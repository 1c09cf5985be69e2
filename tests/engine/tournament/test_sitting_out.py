"""Missing one round, having asked."""

import pytest

from tests.support.tournaments import ADA, BO, CY, DI, ED, LocalTournament, person
from warlog_engine.hosting.roles import HOST_REFEREE
from warlog_engine.tournament.showing import exports


def row(event, entrant):
    return next(one for one in event.view.standings if one.entrant == entrant)


@pytest.mark.parametrize(("as_draw", "points"), [(False, 0), (True, 1)])
def test_one_round_is_missed_for_no_points_or_a_draws(as_draw, points):
    event = LocalTournament(4, rounds=3)
    event.do("sit_out", entrant=ADA, round=2, as_draw=as_draw)
    event.begin().play()
    assert event.points[ADA] == 3
    assert sorted(map(len, event.begin().play().pairs)) == [1, 2]
    assert (event.match_of(ADA), event.status(ADA)) == (None, "ready")
    assert (event.points[ADA], row(event, ADA).byes, event.ranks[ADA] > 0) == (3 + points, 0, True)
    assert event.begin().match_of(ADA)
    told = {one["name"]: one["sits_out"] for one in exports.standings(event.view)}
    assert (told["Ada"], told["Bo"]) == ("round 2" + " as a draw" * as_draw, "")


def missing(round, miss):
    """Three rounds of five players, of which Ada misses one."""
    event = LocalTournament(5, rounds=3)
    tables = [[(ADA, BO), (CY, DI)], [(ADA, CY), (BO, ED)], [(ADA, DI), (CY, ED)]]
    tables[round - 1] = [(BO, CY), (DI, ED)]
    for number, pairs in enumerate(tables, 1):
        if number == round:
            miss(event)
        event.begin(*pairs).play()
        if event.status(ADA) == "withdrawn":
            event.do("check_in", entrant=ADA)
    return event


@pytest.mark.parametrize("round", [1, 2, 3])
def test_for_no_points_the_standings_are_those_of_any_missed_round(round):
    asked = missing(round, lambda event: event.do("sit_out", ADA))
    left = missing(round, lambda event: event.do("withdraw", ADA))
    assert asked.view.standings == left.view.standings


@pytest.mark.parametrize(("round", "gain"), [(2, 1), (3, 0)])
def test_as_a_draw_it_is_a_draw_against_your_own_points(round, gain):
    """Her opponents gain her point, unless it is for a last round, which they count as drawn."""
    nothing = missing(round, lambda event: event.do("sit_out", ADA))
    drawn = missing(round, lambda event: event.do("sit_out", entrant=ADA, as_draw=True))

    def change(entrant, name):
        return row(drawn, entrant).tiebreaks[name] - row(nothing, entrant).tiebreaks[name]

    assert (change(ADA, "buchholz"), change(ADA, "sonneborn_berger")) == (1, 3.5)
    assert change(BO, "buchholz") == gain


def test_an_entrant_asks_for_a_draws_points_and_the_organiser_grants_them_even_later():
    event = LocalTournament(3)
    event.do("sit_out", ADA, as_draw=True, reason="")
    assert event.view.entrants["1"].sit_out(1).asks_draw
    assert (event.begin().pairs[0] in [(BO, CY), (CY, BO)], event.points[ADA]) == (True, 0)
    event.do("sit_out", entrant=ADA, round=1, as_draw=True)
    assert (event.points[ADA], event.view.entrants["1"].sit_out(1).asks_draw) == (1, False)


def test_what_is_refused():
    event = LocalTournament(4, rounds=2, cut=2).begin()
    assert event.refusal("sit_out", ADA, entrant=BO) == "not_allowed"
    assert event.refusal("sit_out", HOST_REFEREE, entrant=BO) == "not_allowed"
    assert event.refusal("sit_out", entrant=BO, reason="") == "reason_required"
    assert event.refusal("sit_out", ADA, round=1) == "too_late"
    assert event.refusal("sit_out", entrant=ADA, round=1) == "too_late"
    assert event.refusal("sit_out", ADA, round=3) == "wrong_phase"
    assert event.refusal("cancel_sit_out", ADA) == "wrong_phase"
    event.do("sit_out", ADA)
    assert event.refusal("sit_out", ADA) == "wrong_phase"
    assert LocalTournament(4, rounds=2).refusal("sit_out", ADA, round=3) == "unknown_round"
    assert LocalTournament(4, format="knockout").refusal("sit_out", ADA) == "wrong_phase"


def test_a_round_that_turns_out_to_be_in_the_cut_is_not_sat_out():
    event = LocalTournament(4, cut=2)
    for round in (2, 3):
        event.do("sit_out", ADA, round=round)
    assert [leave.round for leave in event.begin().view.entrants["1"].sit_outs] == [2]
    event.do("rounds", rounds=1)
    assert event.view.entrants["1"].sit_outs == ()


def test_asking_during_the_draft_frees_the_player_who_had_the_bye():
    event = LocalTournament(5)
    event.do("pair")
    event.do("sit_out", sitter := event.pairs[0][0])
    assert [len(pair) for pair in event.pairs] == [2, 2]
    assert event.refusal("cancel_sit_out", sitter) == "too_late"
    event.do("cancel_sit_out", entrant=sitter)
    assert event.match_of(sitter)


def test_whoever_comes_after_all_can_be_paired_by_hand_and_loses_the_points():
    event = LocalTournament(4)
    event.do("sit_out", entrant=ADA, as_draw=True)
    event.begin((BO, CY), (DI, None)).do("pair_by_hand", first=ADA, second=DI)
    assert (set(event.points.values()), event.view.entrants["1"].sit_outs) == ({0}, ())


@pytest.mark.parametrize("how", ["withdraw", "disqualify"])
def test_whoever_leaves_gets_nothing_for_the_rounds_still_to_come(how):
    event = LocalTournament(4, rounds=2)
    for round in (1, 2):
        event.do("sit_out", entrant=ADA, round=round, as_draw=True)
    event.begin().play().do(how, entrant=ADA)
    assert event.refusal("sit_out", entrant=ADA, round=2) == "wrong_phase"
    assert event.begin().play().points[ADA] == 1


def test_a_late_entrant_can_be_given_the_round_missed_but_that_alone_wins_no_place_in_the_cut():
    event = LocalTournament(4, rounds=1, cut=4).begin().play()
    event.do("enter", people=[person(ED)])
    event.do("sit_out", entrant=ED, round=1, as_draw=True)
    assert (event.points[ED], event.ranks[ED], event.begin().match_of(ED)) == (1, None, None)


@pytest.mark.parametrize(("sitters", "pairs"), [([ADA], [(BO,)]), ([ADA, BO], [])])
def test_a_round_that_nearly_all_sit_out_does_not_end_the_tournament(sitters, pairs):
    event = LocalTournament(2, rounds=2)
    for entrant in sitters:
        event.do("sit_out", entrant)
    assert (event.begin().pairs, event.view.next) == (pairs, "pair")


def test_in_a_round_robin_the_opponent_wins_by_forfeit_unless_they_play_it_later():
    event = LocalTournament(4, format="round_robin")
    event.do("sit_out", entrant=ADA, as_draw=True)
    match = event.begin().match_of(ADA)
    other = match.opponent(ADA)
    assert (match.battle, match.result.source, event.status(ADA)) == ("", "sit_out", "ready")
    assert (event.points[ADA], event.points[other], row(event, ADA).losses) == (1, 3, 0)
    event.do("correct", match=match.number, winner="first" if match.first == ADA else "second")
    assert (event.points[ADA], event.points[other]) == (3, 0)


def test_a_round_robins_bye_stands_for_whoever_would_sit_that_round_out():
    event = LocalTournament(3, format="round_robin")
    event.do("pair")
    (resting,) = event.pairs[-1]
    event.do("sit_out", entrant=resting, as_draw=True)
    event.do("begin")
    assert event.points[resting] == 3
