"""Points, tie-breaks and ratings, against examples worked in each docstring."""

import pytest
from openskill.models import PlackettLuce

from tests.support.tournaments import ADA, BO, CY, DI, ED, FLO, LocalTournament, person
from warlog_engine.tournament.standings import LIVE_ENTRANTS

CHESS = {"win": 1, "draw": 0.5}


def column(event, tiebreak):
    return {row.entrant: row.tiebreaks[tiebreak] for row in event.view.standings}


def eventful(**settings):
    """Five players, at 1 for a win and a half for a draw.

    Round 1: Ada beats Bo 10-4. Cy draws with Di 5-5. Ed has the bye.
    Round 2: Ada draws with Ed 6-7. Bo does not come, and forfeits to Cy. Di has the bye.
    Round 3, Bo having withdrawn: Cy beats Ada 8-6. Ed beats Di 9-0.

    Points: Ada 1.5, Bo 0, Cy 2.5, Di 1.5, Ed 2.5. As an opponent Bo is worth 0.5, for round 3.
    """
    event = LocalTournament(5, points=CHESS, **settings).begin((ADA, BO), (CY, DI), (ED, None))
    event.win(ADA, 10, 4)
    event.draw(CY, 5, 5)
    event.begin((ADA, ED), (CY, BO), (DI, None)).draw(ADA, 6, 7)
    event.do("result", match=event.match_of(CY).number, winner="first", no_show=True)
    event.do("withdraw", BO)
    event.begin((CY, ADA), (ED, DI)).win(CY, 8, 6)
    event.win(ED, 9, 0)
    return event


def test_points_and_records_with_byes_a_forfeit_and_a_withdrawal():
    rows = eventful().view.standings
    assert {
        row.entrant: (row.points, row.wins, row.draws, row.losses, row.byes) for row in rows
    } == {
        ADA: (1.5, 1, 1, 1, 0),
        BO: (0, 0, 0, 2, 0),
        CY: (2.5, 2, 1, 0, 0),
        DI: (1.5, 0, 1, 1, 1),
        ED: (2.5, 1, 1, 0, 1),
    }


def test_buchholz():
    """A round not played counts as a game against your own points.

    Ada: Bo 0.5 + Ed 2.5 + Cy 2.5 = 5.5       Bo: Ada 1.5 + forfeit 0 + missed 0 = 1.5
    Cy: Di 1.5 + forfeit 2.5 + Ada 1.5 = 5.5  Di: Cy 2.5 + bye 1.5 + Ed 2.5 = 6.5
    Ed: bye 2.5 + Ada 1.5 + Di 1.5 = 5.5
    """
    assert column(eventful(), "buchholz") == {ADA: 5.5, BO: 1.5, CY: 5.5, DI: 6.5, ED: 5.5}


def test_sonneborn_berger():
    """All of a beaten opponent's points, and half of a drawn one's.

    Ada: Bo 0.5 + Ed 1.25 = 1.75                  Bo: 0
    Cy: Di 0.75 + forfeit 2.5 + Ada 1.5 = 4.75    Di: Cy 1.25 + bye 1.5 = 2.75
    Ed: bye 2.5 + Ada 0.75 + Di 1.5 = 4.75
    """
    wanted = {ADA: 1.75, BO: 0, CY: 4.75, DI: 2.75, ED: 4.75}
    assert column(eventful(), "sonneborn_berger") == wanted


def test_margin():
    """Ada: 6 - 1 - 2 = 3. Bo: -6. Cy: 0 + 2 = 2. Di: 0 - 9 = -9. Ed: 1 + 9 = 10."""
    assert column(eventful(), "margin") == {ADA: 3, BO: -6, CY: 2, DI: -9, ED: 10}


@pytest.mark.parametrize(
    ("tiebreaks", "ranks"),
    [
        ([], {CY: 1, ED: 1, ADA: 3, DI: 3, BO: 5}),
        (["buchholz", "sonneborn_berger", "head_to_head"], {CY: 1, ED: 1, DI: 3, ADA: 4, BO: 5}),
        (["buchholz", "margin"], {ED: 1, CY: 2, DI: 3, ADA: 4, BO: 5}),
        (["margin", "buchholz"], {ED: 1, CY: 2, ADA: 3, DI: 4, BO: 5}),
    ],
)
def test_tie_breaks_count_in_their_order_and_those_still_level_share_a_rank(tiebreaks, ranks):
    assert eventful(tiebreaks=tiebreaks).ranks == ranks


def test_points_adjusted_by_hand_move_a_rank_but_no_tie_break():
    event = eventful()
    before = column(event, "buchholz"), column(event, "sonneborn_berger")
    event.do("adjust", entrant=ED, points=-2)
    assert (event.points[ED], event.ranks[ED]) == (0.5, 4)
    assert (column(event, "buchholz"), column(event, "sonneborn_berger")) == before


def test_head_to_head_parts_two_who_met_but_not_by_a_forfeit():
    """Bo beats Ada, and Di has a forfeit from Cy. Adjustments then bring each pair level."""
    event = LocalTournament(4, tiebreaks=["head_to_head"]).begin((BO, ADA), (DI, CY))
    event.win(BO)
    event.do("result", match=event.match_of(DI).number, winner="first", no_show=True)
    event.do("adjust", entrant=ADA, points=3)
    event.do("adjust", entrant=DI, points=-3)
    assert event.ranks == {BO: 1, ADA: 2, CY: 3, DI: 3}


def test_head_to_head_is_passed_over_unless_all_who_are_level_have_met():
    """Ada beats Bo, who beats Cy, who beats Di, who beats Ada. Ada and Cy have not met."""
    event = LocalTournament(4, tiebreaks=["head_to_head"]).begin((ADA, BO), (CY, DI)).play()
    event.begin((BO, CY), (DI, ADA)).win(BO)
    event.win(DI)
    assert column(event, "head_to_head") == {ADA: 0, BO: 0, CY: 0, DI: 0}


def test_head_to_head_is_among_those_that_earlier_tie_breaks_left_level():
    """The same circle of wins, with margins of 1 for Ada and Bo and -1 for Cy and Di."""
    event = LocalTournament(4, tiebreaks=["margin", "head_to_head"]).begin((ADA, BO), (CY, DI))
    event.win(ADA, 2)
    event.win(CY, 2)
    event.begin((BO, CY), (DI, ADA)).win(BO, 3)
    event.win(DI, 1)
    assert event.ranks == {ADA: 1, BO: 2, CY: 3, DI: 4}


def test_a_late_entrant_has_no_points_for_the_round_missed():
    """Ada beats Bo. Cy comes late and beats Ada, while Bo has the bye. All have 3 points.

    Cy's Buchholz is 3 for the missed round and Ada's 3. Sonneborn-Berger is Ada's 3 alone.
    """
    event = LocalTournament(2, rounds=2).begin().play()
    event.do("enter", people=[person(CY)])
    event.begin((CY, ADA), (BO, None)).win(CY)
    assert event.points[CY] == 3
    assert (column(event, "buchholz")[CY], column(event, "sonneborn_berger")[CY]) == (6, 3)


def test_a_bye_has_its_own_worth_and_only_a_played_loss_earns_a_losss_points():
    """The bye, worth less than a win, is a draw for Sonneborn-Berger: half of Ed's own 2.5."""
    event = LocalTournament(5, points={"win": 4, "draw": 2, "loss": 1, "bye": 2.5})
    event.begin((ADA, BO), (CY, DI), (ED, None)).win(ADA)
    event.do("withdraw", DI)
    assert event.points == {ADA: 4, BO: 1, CY: 4, DI: 0, ED: 2.5}
    assert column(event, "sonneborn_berger")[ED] == 1.25


def test_a_draft_gives_no_points_and_someone_who_never_came_is_last():
    event = LocalTournament(3)
    event.do("enter", people=[person(FLO)])
    event.do("pair")
    assert set(event.points.values()) == {0}
    event.do("begin")
    event.play().do("adjust", entrant=ADA, points=-50)
    assert [row.entrant for row in event.view.standings][2:] == [ADA, 4]


def round_robin_with_a_forfeit(event):
    """Ada beats Bo and Cy. Bo beats Cy, and Di by forfeit. Cy beats Di, who beats Ada."""
    winners = {(ADA, BO): ADA, (ADA, CY): ADA, (BO, CY): BO, (CY, DI): CY, (ADA, DI): DI}
    for match in event.matches:
        if winner := winners.get(tuple(sorted(match.players))):
            event.report(match, winner)
        else:
            event.report(match, BO, reason="concession", is_played=False)


@pytest.mark.parametrize(
    "chosen", [{}, {"tiebreaks": ["buchholz", "sonneborn_berger", "head_to_head", "margin"]}]
)
def test_in_a_round_robin_a_forfeit_counts_as_a_game_against_that_opponent(chosen):
    """Sonneborn-Berger is Bo's 6 and Cy's 3 for Ada, and Cy's 3 and Di's 3 for Bo."""
    event = LocalTournament(4, format="round_robin", **chosen)
    for _ in range(3):
        round_robin_with_a_forfeit(event.begin())
    assert ("buchholz" in event.view.settings.tiebreaks) == bool(chosen)
    assert column(event, "sonneborn_berger") == {ADA: 9, BO: 6, CY: 3, DI: 6}
    assert event.view.leader == ADA


def test_a_correction_replaces_the_points():
    event = LocalTournament(2).begin((ADA, BO)).play()
    event.do("correct", match=event.match_of(ADA).number, winner="second", scores=(1, 4))
    assert (event.points, column(event, "margin")) == ({ADA: 0, BO: 3}, {ADA: -3, BO: 3})


def ratings(event):
    return {row.entrant: (row.mu, row.sigma) for row in event.view.standings}


def test_ratings_are_openskills_over_the_games_that_were_played():
    model = PlackettLuce()
    rated = {entrant: model.rating() for entrant in (ADA, BO, CY, DI, ED)}
    won, drawn = [1, 2], [1, 1]
    games = (ADA, BO, won), (CY, DI, drawn), (ADA, ED, drawn), (CY, ADA, won), (ED, DI, won)
    for one, other, ranks in games:
        [rated[one]], [rated[other]] = model.rate([[rated[one]], [rated[other]]], ranks=ranks)
    wanted = {n: (round(one.mu, 2), round(one.sigma, 2)) for n, one in rated.items()}
    assert ratings(eventful()) == wanted


@pytest.mark.parametrize("brought", [(30, 2), (0, 5), (-1000, 0.01), (1000, 1000)])
def test_a_rating_that_is_brought_stands_until_the_round_is_whole(brought):
    event, model = LocalTournament(3, check_in=False), PlackettLuce()
    event.do("enter", people=[person(DI, mu=brought[0], sigma=brought[1])])
    event.begin((ADA, DI), (BO, CY)).win(DI)
    assert ratings(event)[DI] == brought
    [after], _ = model.rate([[model.rating(*brought)], [model.rating()]])
    assert ratings(event.play())[DI] == (round(after.mu, 2), round(after.sigma, 2))


def test_a_large_fields_standings_are_sent_once_a_round():
    event, sent = LocalTournament(LIVE_ENTRANTS + 2), []
    assert event.view.standings == []
    event.begin()
    event.on_step = lambda step: sent.append(event.journal.present(step, None).whole_patch())
    event.win(ADA)
    assert set(event.points.values()) == {0}
    event.play()
    assert [n for n, patch in enumerate(sent) if "standings" in patch] == [len(sent) - 1]
    assert set(event.points.values()) == {0, 3}
