"""Double elimination, alone and as a cut."""

import csv
from collections import Counter

import pytest

from tests.support import bulk
from tests.support.logs import check
from tests.support.tournaments import ADA, BO, CY, DI, ED, LocalTournament, opening
from warlog_engine.tournament.showing.exports import EXPORTS
from warlog_engine.vocabulary import SERVER

DOUBLE = {"format": "double_elimination"}


def played_out(event, choose=min):
    """The matches that had two players, in order."""
    played = []
    while event.refusal("pair") is None:
        event.do("begin")
        played += [match for match in event.play_matches(choose).matches if match.second]
    return played


def at_the_grand_final(**settings):
    """Ada is unbeaten, and Bo has come through the losers' bracket."""
    event = LocalTournament(4, **DOUBLE, **settings)
    for _ in range(3):
        event.begin().play_matches()
    assert event.begin().pairs == [(ADA, BO)]
    return event


def sides(event):
    return {row.entrant: row.side for row in event.view.standings}


@pytest.mark.parametrize("size", bulk([2, 3, 4, 5, 6, 7, 9, 13, 33], soak=[*range(2, 70), 129]))
def test_whatever_the_field_all_but_the_champion_lose_exactly_twice(size):
    event = LocalTournament(size, seed=size, **DOUBLE)
    played = played_out(event, event.rng.choice)
    losses = Counter(match.opponent(match.through) for match in played)
    champion = event.view.leader
    assert champion == played[-1].through
    assert losses.pop(champion, 0) == len(played) - (2 * size - 2) <= 1
    assert losses == {n: 2 for n in range(1, size + 1) if n != champion}
    assert all(any(m.second for m in event.state.matches_of(r)) for r in event.state.rounds)
    event.do("finish")
    assert check(event.file()).verdict == 0


def test_eight_seeds_take_the_usual_path_and_the_usual_places():
    event = LocalTournament(8, **DOUBLE)
    rounds = [event.begin().play().pairs for _ in range(6)]
    assert rounds == [
        [(1, 8), (4, 5), (2, 7), (3, 6)],
        [(1, 4), (2, 3), (5, 8), (6, 7)],
        [(1, 2), (3, 5), (4, 6)],
        [(3, 4)],
        [(2, 3)],
        [(1, 2)],
    ]
    assert event.ranks == {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 5, 7: 7, 8: 7}
    assert event.view.next == "finish"


def test_the_best_seeds_have_the_byes_and_a_bye_sends_nobody_down():
    event = LocalTournament(5, **DOUBLE).begin().play()
    assert event.pairs == [(ADA,), (DI, ED), (BO,), (CY,)]
    assert event.begin().pairs == [(ADA, DI), (BO, CY), (ED,)]


@pytest.mark.parametrize("champion", [ADA, BO])
def test_the_grand_final_is_reset_if_the_unbeaten_player_loses_it(champion):
    event = at_the_grand_final()
    event.win(BO)
    assert (event.view.next, event.refusal("finish", reason="")) == ("pair", "reason_required")
    event.begin().win(champion)
    assert (event.view.next, event.view.leader) == ("finish", champion)
    assert event.ranks[ADA + BO - champion] == 2


def test_without_a_reset_the_grand_final_decides():
    event = at_the_grand_final(grand_final_reset=False)
    event.win(BO)
    assert (event.view.next, event.view.leader) == ("finish", BO)


def test_correcting_the_grand_final_takes_back_a_reset_that_has_not_begun():
    event = at_the_grand_final()
    final = event.matches[0].number
    event.win(BO)
    event.do("pair")
    event.do("correct", match=final, winner="first")
    assert (len(event.state.rounds), event.view.next, event.view.leader) == (4, "finish", ADA)
    event.do("correct", match=final, winner="second")
    assert event.begin().refusal("correct", match=final, winner="first") == "too_late"


def test_missing_the_grand_final_is_one_loss_and_the_reset_is_for_those_who_come_back():
    event = at_the_grand_final()
    event.do("result", match=event.matches[0].number, winner="second", no_show=True)
    assert (event.view.next, event.view.leader) == ("finish", BO)
    event.do("check_in", ADA)
    assert event.begin().pairs == [(ADA, BO)]


def test_a_correction_redraws_both_brackets():
    event = LocalTournament(4, **DOUBLE).begin().play()
    event.do("pair")
    event.do("correct", match=1, winner="second")
    assert event.pairs == [(BO, DI), (ADA, CY)]
    assert sides(event) == {ADA: "losers", BO: "winners", CY: "losers", DI: "winners"}
    assert event.refusal("pair_by_hand", first=BO, second=ADA) == "illegal_pairing"


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_no_show_drops_to_the_losers_bracket_and_plays_there_if_they_check_in(comes_back):
    event = LocalTournament(4, **DOUBLE).begin()
    event.do("report_arrival", SERVER, match=1, seat=1)
    event.report(event.match_of(ADA), DI, reason="no_show", is_played=False)
    event.play()
    if comes_back:
        event.do("check_in", ADA)
    match = event.begin().match_of(ADA)
    assert (match.players, match.through) == ((ADA, CY), None if comes_back else CY)


def test_whoever_withdraws_forfeits_in_both_brackets():
    event = LocalTournament(4, **DOUBLE).begin()
    event.do("withdraw", ADA)
    event.play()
    assert all(not match.result.is_played for match in played_out(event) if ADA in match.players)
    assert event.ranks == {BO: 1, CY: 2, DI: 3, ADA: 4}


def test_a_draw_sends_one_down_and_a_match_that_neither_wins_puts_both_out():
    event = LocalTournament(4, **DOUBLE).begin()
    event.draw(ADA)
    event.do("result", match=2, winner="neither")
    assert sides(event) == {ADA: "winners", DI: "losers", BO: "out", CY: "out"}
    assert [match.players for match in played_out(event)] == [(ADA, DI)]


def test_a_cut_is_seeded_by_the_standings_and_can_have_longer_matches():
    event = LocalTournament(
        6, format="round_robin", cut=3, cut_format=DOUBLE["format"], cut_best_of=3
    )
    played = played_out(event, max)
    assert [(m.game, sorted(m.players)) for m in played[14:]] == [
        (None, sorted(played[14].players)),
        *((2, pair) for pair in ([4, 5], [5, 6], [4, 5], [5, 6])),
    ]
    assert event.ranks == {n: 7 - n for n in range(1, 7)}
    assert event.points[6] == 15
    *_, first, last = csv.DictReader(EXPORTS["matches.csv"](event.view).decode().splitlines())
    assert (first["stage"], first["game"], first["match_winner"]) == ("Grand final", "1", "")
    assert (last["through"], last["match_winner"], last["second_games"]) == ("Flo", "second", "2")


def test_nobody_joins_or_sits_out():
    event = LocalTournament(3, **DOUBLE).begin()
    assert event.refusal("enter", people=[{"name": "Late"}]) == "too_late"
    assert event.refusal("sit_out", BO) == "wrong_phase"


@pytest.mark.parametrize(
    "settings",
    [
        DOUBLE | {"cut": 4},
        DOUBLE | {"rounds": 3},
        {"cut_format": "double_elimination"},
        {"cut_best_of": 3},
        {"grand_final_reset": False},
        {"best_of": 2},
    ],
)
def test_settings_that_do_not_fit_are_refused(settings):
    assert opening(**settings).code in ("bad_setup", "malformed")
