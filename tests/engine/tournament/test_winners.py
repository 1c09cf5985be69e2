"""Who is ranked, who makes the cut, and who wins."""

import pytest

from tests.support.tournaments import ADA, BO, CY, DI, ED, LocalTournament, person
from warlog_engine.hosting.roles import HOST_REFEREE
from warlog_engine.tournament.showing import exports


def swiss(**settings):
    """One round, after which margins give the order Ada, Bo, Cy, Di."""
    event = LocalTournament(4, rounds=1, **settings).begin((ADA, DI), (BO, CY))
    event.win(ADA, 20)
    event.win(BO, 10)
    return event


def semi_finals(is_cut):
    """Ada against Di, and Bo against Cy."""
    return (swiss(cut=4) if is_cut else LocalTournament(4, format="knockout")).begin()


def finished(event):
    """The winner, once the forecast, the banner, the standings and the export all agree."""
    leader = event.view.leader
    event.do("finish", winner=leader or 0)
    view = event.seal().view
    whole = exports.whole(view)
    firsts = [row["name"] for row in whole["standings"] if row["rank"] == 1]
    assert view.outcome.winner == view.leader == leader
    assert (firsts, whole["winner"]) == (
        [view.name(leader)] * bool(leader),
        view.name(leader) or None,
    )
    return leader


either_knockout = pytest.mark.parametrize("is_cut", [False, True])


@either_knockout
@pytest.mark.parametrize("no_show", [False, True])
def test_a_final_that_neither_wins_has_no_champion(is_cut, no_show):
    event = semi_finals(is_cut).play().begin()
    event.do("result", match=event.match_of(ADA).number, winner="neither", no_show=no_show)
    assert finished(event) is None
    assert [event.ranks[one] for one in (ADA, BO, CY)] == [2, 2, 3]
    assert event.view.outcome.text == "The tournament is over, with no champion."


@either_knockout
def test_nor_has_a_knockout_whose_finalists_both_leave(is_cut):
    event = semi_finals(is_cut).play()
    for entrant in (ADA, BO):
        event.do("withdraw", entrant)
    assert finished(event) is None


@either_knockout
def test_nor_one_whose_semi_finals_nobody_wins(is_cut):
    event = semi_finals(is_cut)
    for match in event.matches:
        event.do("result", match=match.number, winner="neither")
    assert finished(event) is None


@either_knockout
@pytest.mark.parametrize("is_drawn", [False, True])
@pytest.mark.parametrize(("how", "rank"), [("withdraw", 2), ("disqualify", None)])
def test_when_a_finalist_is_out_the_other_wins(is_cut, is_drawn, how, rank):
    event = semi_finals(is_cut).play()
    if is_drawn:
        event.do("pair")
    event.do(how, entrant=ADA)
    if is_drawn:
        event.do("begin")
    assert (finished(event), event.ranks[ADA]) == (BO, rank)


@either_knockout
def test_a_disqualified_champions_title_goes_to_the_runner_up(is_cut):
    event = semi_finals(is_cut).play().begin().play()
    event.do("disqualify", entrant=ADA)
    assert (finished(event), event.ranks[CY]) == (BO, 2)


def test_a_leader_who_is_withdrawn_still_leads_until_she_is_disqualified():
    event = swiss()
    event.do("withdraw", entrant=ADA)
    assert "won by Ada" in event.attempt("finish", winner=BO).message
    event.do("disqualify", entrant=ADA)
    assert finished(event) == BO
    assert list(event.ranks.items()) == [(BO, 1), (CY, 2), (DI, 3), (ADA, None)]
    assert event.points[ADA] == 3


def test_only_the_organiser_disqualifies_or_takes_it_back_and_with_a_reason():
    event = swiss()
    assert {event.refusal("disqualify", by, entrant=ADA) for by in (BO, HOST_REFEREE)} == {
        "not_allowed"
    }
    assert event.refusal("disqualify", entrant=ADA, reason="") == "reason_required"
    event.do("disqualify", entrant=ADA)
    assert event.refusal("check_in", ADA) == "not_allowed"
    assert (
        event.refusal("withdraw", ADA) == event.refusal("disqualify", entrant=ADA) == "wrong_phase"
    )
    assert event.refusal("check_in", entrant=ADA, reason="") == "reason_required"
    event.do("check_in", entrant=ADA)
    assert finished(event) == ADA


def test_a_disqualification_can_be_lifted_after_the_cut_has_passed_her_over():
    event = swiss(cut=2)
    event.do("disqualify", entrant=ADA)
    assert event.begin().pairs == [(BO, CY)]
    event.do("check_in", entrant=ADA)
    assert event.play().ranks == {BO: 1, CY: 2, ADA: 3, DI: 4}


def test_if_all_are_disqualified_nobody_wins():
    event = swiss()
    for entrant in (ADA, BO, CY, DI):
        event.do("disqualify", entrant=entrant)
    assert finished(event) is None


def test_the_forecast_leaves_out_a_draft_as_finishing_does():
    event = swiss(cut=2)
    event.do("withdraw", ADA)
    event.do("pair")
    assert finished(event) == ADA


@pytest.mark.parametrize("format", ["swiss", "round_robin"])
@pytest.mark.parametrize("checks_in", [False, True])
def test_whoever_was_in_no_round_has_no_rank_and_no_place_in_the_cut(format, checks_in):
    event = LocalTournament(3, format=format, cut=4)
    event.do("enter", people=[person(ED)])
    event.do("adjust", entrant=4, points=50)
    event.begin().play()
    while len(event.view.rounds) < event.view.planned_rounds:
        event.begin().play()
    if checks_in:
        event.do("check_in", 4)
    assert sorted(n for pair in event.begin().pairs for n in pair) == [ADA, BO, CY]
    assert event.ranks[4] is None
    assert (
        exports.EXPORTS["standings.csv"](event.view).decode().splitlines()[-1].startswith('"","Ed"')
    )


@pytest.mark.parametrize(
    ("rule", "scores", "by", "told"),
    [
        ("seed", (1, 5), "seed", "Through, as the better seed: Ada."),
        ("scores", (1, 5), "scores", "Through, with the higher score: Bo."),
        ("scores", (5, 5), "seed", "Through, as the better seed: Ada."),
        ("dice", (1, 5), "dice", "Through, by a toss: "),
    ],
)
def test_a_drawn_knockout_game_says_who_goes_through_and_why(rule, scores, by, told):
    cup = LocalTournament(2, format="knockout", drawn_knockout=rule).begin()
    lines = cup.journal.present(cup.draw(ADA, *scores), None).lines
    assert cup.view.matches["1"].through_by == by
    assert any(told in line for line in lines)


def test_a_case_keeps_the_points_and_the_winner_of_its_own_ruling():
    cup = LocalTournament(2).begin((ADA, BO)).play()
    match = cup.match_of(BO).number
    for case, ruling in enumerate(({"points": 1.5}, {"winner": "second"}), 1):
        cup.do("dispute", BO, match=match, roll=1)
        cup.do("rule", case=case, verdict="adjusted" if case == 1 else "awarded", **ruling)
        cup.do("adjust", entrant=ADA, points=-1)
    cup.do("correct", match=match, winner="draw")
    cases = [(one.points, one.winner) for one in cup.view.cases.values()]
    assert cases == [(1.5, None), (0, "second")]
