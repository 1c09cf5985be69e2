"""A round from its draw to its results, disputes, the finish, and automatic mode."""

import pytest

from tests.support.tournaments import ADA, BO, CY, DI, ED, LocalTournament, person
from warlog_engine.hosting.roles import HOST_REFEREE
from warlog_engine.vocabulary import SERVER


def two_tables(**settings):
    """Ada against Bo, and Cy against Di. It gives the number of Ada's match too."""
    event = LocalTournament(4, **settings).begin((ADA, BO), (CY, DI))
    return event, event.match_of(ADA).number


def test_the_view_names_the_organisers_next_step():
    event, steps = LocalTournament(2, rounds=2), []
    while event.view.status != "ended":
        steps.append(step := event.view.next)
        event.do(step, reason="") if step else event.play()
    assert steps == ["pair", "begin", None, "pair", "begin", None, "finish"]
    assert event.view.outcome.winner == ADA


def test_close_a_round_while_one_battle_still_runs():
    """Refused, unless that result is adjudicated first."""
    event, match = two_tables()
    event.win(CY)
    table = event.match_of(ADA).table
    assert f"1 table with no result ({table})" in event.attempt("pair").message
    assert event.refusal("finish") == "round_unfinished"
    event.do("result", HOST_REFEREE, match=match, winner="draw")
    event.do("pair")


def test_a_draft_can_be_taken_back_but_not_a_round_that_has_begun():
    event = LocalTournament(4)
    assert event.refusal("begin") == event.refusal("unpair") == "wrong_phase"
    event.do("pair")
    assert event.refusal("pair") == "wrong_phase"
    assert event.refusal("result", match=1, winner="first") == "wrong_phase"
    event.do("unpair")
    assert event.view.rounds == {}
    assert event.begin().refusal("unpair") == "wrong_phase"
    assert event.refusal("result", match=1, winner="first") == "wrong_phase"


def test_the_number_of_rounds_can_change_until_the_cut():
    event = LocalTournament(4, cut=2).begin().play().begin().play()
    assert event.refusal("rounds", rounds=1) == "too_late"
    event.do("rounds", rounds=3)
    assert event.begin().play().view.round.format == "swiss"
    assert event.begin().refusal("rounds", rounds=5) == "wrong_phase"
    assert event.play().refusal("pair") == "wrong_phase"


def test_when_two_are_paired_by_hand_their_former_opponents_meet():
    event, _ = two_tables()
    event.do("pair_by_hand", first=DI, second=ADA)
    assert sorted(event.pairs) == [(CY, BO), (DI, ADA)]
    assert all(match.battle for match in event.matches)


def test_a_late_entrant_can_be_paired_by_hand_with_whoever_has_the_bye():
    event = LocalTournament(3).begin((ADA, BO), (CY, None))
    event.do("enter", people=[person(DI)])
    event.do("pair_by_hand", first=CY, second=DI)
    assert (sorted(event.pairs), event.points[CY]) == ([(ADA, BO), (CY, DI)], 0)


def test_pairing_by_hand_uses_empty_tables_before_new_ones():
    event = LocalTournament(2).begin()
    for _ in range(3):
        event.do("pair_by_hand", first=ADA, second=BO)
        event.do("pair_by_hand", first=ADA)
    assert [(match.table, match.players) for match in event.matches] == [(1, (ADA,)), (2, (BO,))]


def test_what_cannot_be_paired_by_hand():
    event, _ = two_tables()
    event.win(CY)
    assert event.refusal("pair_by_hand", first=ADA, second=ADA) == "illegal_pairing"
    assert event.refusal("pair_by_hand", first=ADA, second=CY) == "too_late"
    assert event.refusal("pair_by_hand", first=ADA, second=ED) == "unknown_entrant"
    event.do("withdraw", BO)
    assert event.refusal("pair_by_hand", first=ADA, second=BO) == "illegal_pairing"


@pytest.mark.parametrize("how", ["withdraw", "disqualify"])
def test_whoever_is_taken_out_loses_the_game_under_way(how):
    event = LocalTournament(2).begin()
    event.do(how, entrant=ADA)
    result = event.match_of(ADA).result
    assert (result.source, result.is_played, event.points) == ("awarded", False, {ADA: 0, BO: 3})


@pytest.mark.parametrize(
    ("reason", "winner", "told"),
    [
        ("victory", BO, ("second", "battle")),
        ("round_limit", None, ("draw", "battle")),
        ("abandoned", None, ("neither", "battle")),
        ("awarded", ADA, ("first", "awarded")),
        ("awarded", None, ("draw", "awarded")),
        ("closed", None, ("neither", "awarded")),
    ],
)
def test_a_battles_ending_becomes_its_result_tied_to_its_hash(reason, winner, told):
    event, number = two_tables()
    event.report(event.match_of(ADA), winner, (3, 8), reason)
    match = event.match_of(ADA)
    assert (match.result.winner, match.result.source) == told
    assert (match.result.scores, int(match.hash, 16)) == ((3, 8), number)


def test_a_result_entered_by_hand_stands_however_the_battle_then_ends():
    event, match = two_tables()
    assert event.refusal("correct", match=match, winner="first") == "no_result"
    event.do("result", match=match, winner="second", scores=(25, 40))
    assert event.refusal("result", match=match, winner="first") == "has_result"
    event.win(ADA)
    assert (event.points[BO], event.match_of(ADA).result.source) == (3, "entered")


def test_a_no_show_is_paired_no_more_until_they_check_in_again():
    event, match = two_tables(rounds=3)
    event.do("report_arrival", SERVER, match=match, seat=0)
    event.report(event.match_of(ADA), ADA, reason="no_show", is_played=False)
    assert (event.status(ADA), event.status(BO)) == ("ready", "absent")
    assert event.play().begin().match_of(BO) is None
    event.do("check_in", BO)
    assert event.play().begin().match_of(BO) is not None


def test_correcting_a_no_show_takes_the_player_back():
    event, match = two_tables()
    assert event.refusal("result", match=match, winner="draw", no_show=True) == "malformed"
    event.do("result", match=match, winner="neither", no_show=True)
    assert (event.status(ADA), event.status(BO)) == ("absent", "absent")
    event.do("correct", match=match, winner="second", no_show=True)
    assert (event.status(ADA), event.status(BO)) == ("absent", "ready")


@pytest.mark.parametrize("later_steps", [[], ["pair"], ["pair", "begin"]])
def test_a_no_show_corrected_to_a_played_game_leaves_both_in(later_steps):
    event, match = two_tables(rounds=3)
    event.do("result", match=match, winner="first", no_show=True)
    event.play()
    for step in later_steps:
        event.do(step)
    played = {"match": match, "winner": "second", "scores": (10, 30)}
    assert event.refusal("correct", **played, no_show=True) == "malformed"
    event.do("correct", **played)
    assert event.state.matches[match].result.is_played
    assert (event.status(ADA), event.status(BO)) == ("ready", "ready")


@pytest.mark.parametrize("winner", ["second", "draw", "neither"])
def test_a_correction_that_leaves_the_scores_behind_must_be_confirmed(winner):
    event, match = two_tables()
    event.win(ADA, 50, 10)
    slip = {"match": match, "winner": winner, "scores": (50, 10)}
    assert "50 for Ada and 10 for Bo" in event.attempt("correct", **slip).message
    event.do("correct", **slip, despite_scores=True)


def test_a_winner_with_the_lower_score_is_confirmed_and_the_story_says_so():
    event, match = two_tables()
    result = {"match": match, "winner": "first", "scores": (10, 50)}
    assert event.refusal("result", **result) == "scores_disagree"
    step = event.do("result", **result, despite_scores=True)
    assert "10 to 50, with the lower score" in event.journal.present(step, None).lines[-1]


def test_on_real_tables_no_battle_is_opened():
    event, match = two_tables(online=False)
    assert event.deliveries == []
    event.do("result", match=match, winner="first")
    assert event.points[ADA] == 3


@pytest.mark.parametrize("points", [0, 0.3, 101])
def test_an_adjustment_is_of_some_half_points(points):
    assert LocalTournament(2).refusal("adjust", entrant=ADA, points=points) in (
        "incomplete",
        "malformed",
    )


def test_finishing_early_drops_the_draft_and_nothing_can_follow():
    event = LocalTournament(4).begin().play()
    event.do("pair")
    assert event.refusal("finish", reason="") == "reason_required"
    event.do("finish")
    assert list(event.view.rounds) == ["1"]
    assert event.view.outcome.text == "The tournament is over, with first place shared."
    assert event.refusal("adjust", entrant=ADA, points=1) == "ended"


def test_finishing_before_the_start_calls_it_off():
    event = LocalTournament(4)
    event.do("finish")
    assert event.view.outcome.reason == "cancelled"


def test_the_log_ends_only_once_every_battle_is_sealed():
    event = LocalTournament(2).begin()
    event.do("result", match=1, winner="first")
    event.do("finish")
    assert event.view.status == "running"
    assert event.refusal("correct", match=1, winner="second") == "ended"
    assert event.seal().view.status == "ended"


@pytest.mark.parametrize(
    ("settings", "rounds"),
    [({}, 3), ({"cut": 4}, 5), ({"format": "round_robin"}, 5), ({"format": "knockout"}, 3)],
)
def test_once_started_an_automatic_tournament_needs_only_results(settings, rounds):
    event = LocalTournament(5, automatic=True, dispute_window=0, **settings)
    assert event.view.status == "open"
    event.do("pair")
    for _ in range(rounds):
        event.play()
    assert (len(event.view.rounds), event.view.outcome.winner) == (rounds, ADA)


def test_an_automatic_tournament_waits_for_a_pause_and_for_a_ruling():
    event = LocalTournament(4, automatic=True)
    event.do("pair")
    event.win(ADA)
    event.do("dispute", ADA, match=event.match_of(ADA).number, roll=1)
    assert event.play().view.round.number == 1
    event.do("pause")
    event.do("rule", case=1, verdict="stands")
    assert event.view.round.number == 1
    event.do("resume")
    assert (event.view.round.number, event.view.round.phase) == (2, "playing")


def closing():
    """An automatic tournament, whose last result came at 5 seconds."""
    event = LocalTournament(2, automatic=True)
    event.do("pair")
    event.now = 5000
    event.win(ADA)
    return event


def test_an_automatic_tournament_leaves_ten_minutes_to_dispute_its_last_result():
    event = closing()
    assert (event.view.is_closing, event.view.leader, event.alarm.at) == (True, ADA, 605_000)
    event.now = 604_999
    assert event.refusal("call_time", SERVER) == "not_due"
    event.now += 1
    event.do("call_time", SERVER)
    assert (event.view.outcome.winner, event.view.is_closing) == (ADA, False)


def test_a_dispute_stops_those_minutes_and_a_ruling_or_correction_starts_them_again():
    event = closing()
    event.do("dispute", BO, match=1, roll=1)
    assert (event.view.is_closing, event.alarm) == (False, None)
    event.now = 900_000
    event.do("rule", case=1, verdict="awarded", winner="draw")
    assert (event.view.leader, event.alarm.at) == (None, 1_500_000)
    event.now = 1_000_000
    event.do("correct", match=1, winner="draw")
    assert event.alarm.at == 1_600_000


def test_a_pause_or_an_outage_does_not_use_those_minutes_up():
    event = closing()
    event.do("pause")
    event.now += 60_000
    event.do("resume")
    event.now += 30_000
    event.do("resumed", SERVER, milliseconds=30_000)
    assert event.alarm.at == 695_000


def test_in_those_minutes_the_organiser_can_finish_or_add_a_round():
    finished, longer = closing(), closing()
    finished.do("finish", reason="")
    longer.do("rounds", rounds=2)
    assert finished.view.outcome.winner == ADA
    assert (longer.view.round.number, longer.view.is_closing, longer.alarm) == (2, False, None)


def disputed():
    event, match = two_tables()
    event.win(ADA, 9, 2)
    event.play().do("dispute", BO, match=match, roll=7, reason="Cocked die")
    return event, match


def test_a_dispute_holds_up_the_next_round_until_it_is_ruled_on():
    event, _ = disputed()
    assert event.refusal("pair") == event.refusal("finish") == "dispute_open"
    event.do("rule", HOST_REFEREE, case=1, verdict="stands", reason="It lay flat")
    ruling = event.view.cases["1"].dispute.ruling
    assert (ruling.by, ruling.reason, event.points[ADA]) == ("the referee", "It lay flat", 3)
    assert event.refusal("rule", case=1, verdict="stands") == "unknown_case"
    event.do("pair")


@pytest.mark.parametrize(
    ("ruling", "points"),
    [
        ({"verdict": "adjusted", "points": 0.5}, (3, 0.5)),
        ({"verdict": "awarded", "winner": "second"}, (0, 3)),
        ({"verdict": "awarded", "winner": "draw"}, (1, 1)),
    ],
)
def test_a_ruling_can_give_points_or_the_game(ruling, points):
    event, _ = disputed()
    event.do("rule", HOST_REFEREE, case=1, **ruling)
    assert (event.points[ADA], event.points[BO]) == points
    assert event.match_of(ADA).result.scores == (9, 2)


def test_a_game_that_is_awarded_against_its_scores_gives_no_margin():
    event, _ = disputed()
    event.do("rule", case=1, verdict="awarded", winner="second")
    assert {row.tiebreaks["margin"] for row in event.view.standings} == {0}


@pytest.mark.parametrize(
    "ruling",
    [
        {"verdict": "awarded"},
        {"verdict": "adjusted"},
        {"verdict": "stands", "points": 1},
        {"verdict": "adjusted", "points": 1, "winner": "first"},
    ],
)
def test_a_ruling_has_just_what_its_verdict_needs(ruling):
    assert disputed()[0].refusal("rule", case=1, **ruling) == "incomplete"


def test_a_no_show_who_is_awarded_the_game_is_taken_back_and_it_stays_unplayed():
    event, match = two_tables()
    event.do("report_arrival", SERVER, match=match, seat=0)
    event.report(event.match_of(ADA), ADA, reason="no_show", is_played=False)
    event.do("dispute", BO, match=match, record=1, reason="Ada had taken my phone")
    event.do("rule", case=1, verdict="awarded", winner="second")
    assert (event.status(BO), event.match_of(BO).result.is_played) == ("ready", False)


def test_what_cannot_be_disputed():
    event, match = two_tables()
    assert event.refusal("dispute", BO, match=match, roll=1) == "wrong_phase"
    event.play()
    assert event.refusal("dispute", CY, match=match, roll=1) == "not_allowed"
    assert event.refusal("dispute", BO, match=match) == "incomplete"
    assert event.refusal("dispute", BO, match=match, roll=1, reason="") == "bad_text"
    for case in range(1, 11):
        event.do("dispute", BO, match=match, roll=1)
        assert event.refusal("dispute", BO, match=match, roll=2) == "dispute_quota"
        event.do("rule", case=case, verdict="stands")
    assert event.refusal("dispute", BO, match=match, roll=1) == "dispute_quota"


def test_a_running_battles_dispute_is_listed_here_and_ruled_on_there():
    event, match = two_tables()
    dispute = {"seat": 1, "reason": "Cocked die", "roll": 7}
    ruled = dispute | {"ruling": {"verdict": "stands", "reason": "Flat", "by": "the referee"}}
    report = {"by": SERVER, "match": match, "index": 0}
    assert event.refusal("report_dispute", **report, dispute=ruled) == "wrong_phase"
    event.do("report_dispute", **report, dispute=dispute)
    assert event.refusal("rule", case=1, verdict="stands") == "wrong_phase"
    event.do("report_dispute", **report, dispute=ruled)
    assert event.view.cases["1"].dispute.ruling.reason == "Flat"


def test_a_dispute_left_open_when_its_battle_was_closed_is_ruled_on_here():
    event, match = two_tables()
    dispute = {"seat": 1, "reason": "Cocked die", "roll": 7}
    event.do("report_dispute", SERVER, match=match, index=0, dispute=dispute)
    event.do("withdraw", ADA)
    assert event.play().seal().refusal("pair") == "dispute_open"
    event.do("rule", case=1, verdict="stands")
    event.do("pair")
