"""A draft is drawn again whenever what it rests on changes, and only then."""

import pytest

from tests.support.tournaments import ADA, BO, CY, DI, ED, FLO, LocalTournament, person
from warlog_engine.vocabulary import SERVER


def drafted(event):
    event.do("pair")
    return event


def paired(event):
    return sorted(number for pair in event.pairs for number in pair)


def top_four():
    """Margins give the order Ada to Flo. Matches go by whoever won them."""
    event = LocalTournament(6, rounds=1, cut=4).begin((ADA, FLO), (BO, ED), (CY, DI))
    matches = {number: event.match_of(number).number for number in (ADA, BO, CY)}
    for winner, margin in ((ADA, 30), (BO, 20), (CY, 10)):
        event.win(winner, margin)
    assert drafted(event).pairs == [(ADA, DI), (BO, CY)]
    return event, matches


def test_a_correction_that_takes_fifth_past_fourth_changes_the_cut():
    event, matches = top_four()
    step = event.do("correct", match=matches[BO], winner="first", scores=(5, 0))
    assert (event.pairs, event.view.next) == ([(ADA, ED), (CY, BO)], "begin")
    assert "that it rested on have changed" in " ".join(event.journal.present(step, None).lines)


@pytest.mark.parametrize(
    ("type", "fields"), [("withdraw", {}), ("disqualify", {}), ("adjust", {"points": -1})]
)
def test_so_does_anything_else_that_puts_fourth_out(type, fields):
    event, _ = top_four()
    event.do(type, entrant=DI, **fields)
    assert event.pairs == [(ADA, ED), (BO, CY)]


def test_and_a_ruling_and_a_return():
    event, matches = top_four()
    event.do("dispute", FLO, match=matches[ADA], roll=1)
    assert (event.refusal("begin"), event.view.next) == ("dispute_open", None)
    event.do("rule", case=1, verdict="adjusted", points=1)
    assert paired(event) == [ADA, BO, CY, FLO]
    event.do("withdraw", ADA)
    event.do("check_in", entrant=ADA)
    assert paired(event) == [ADA, BO, CY, FLO]


def test_what_changes_nothing_for_the_cut_leaves_its_draft_alone():
    event, matches = top_four()
    before = event.matches
    event.do("correct", match=matches[ADA], winner="first", scores=(40, 0))
    event.do("withdraw", ED)
    event.do("amend", entrant=ADA, name="Ada L")
    assert event.matches == before


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout"])
def test_a_withdrawal_gives_no_free_win_while_another_sits_out(format):
    event = drafted(LocalTournament(5, format=format))
    event.do("withdraw", next(pair[0] for pair in event.pairs if len(pair) == 2))
    event.do("begin")
    assert [(len(match.players), match.result) for match in event.matches] == [(2, None)] * 2
    assert event.view.planned_rounds == {"swiss": 2, "round_robin": 3, "knockout": 0}[format]


def test_with_too_few_left_the_draft_is_dropped():
    event = drafted(LocalTournament(2))
    event.do("withdraw", ADA)
    assert (event.view.rounds, event.view.next) == ({}, "finish")


def test_a_swiss_draft_follows_a_corrected_winner_but_not_a_corrected_score():
    event = LocalTournament(4).begin((ADA, BO), (CY, DI))
    match = event.match_of(ADA).number
    before = drafted(event.play()).matches
    event.do("correct", match=match, winner="first", scores=(9, 1))
    assert event.matches == before
    event.do("correct", match=match, winner="second")
    assert sorted(map(sorted, event.pairs)) == [[ADA, DI], [BO, CY]]


@pytest.mark.parametrize("format", ["swiss", "round_robin"])
def test_a_latecomer_is_drawn_into_the_first_round(format):
    event = drafted(LocalTournament(4, format=format))
    event.do("enter", people=[person(ED)])
    assert paired(event) == [ADA, BO, CY, DI, ED]


def test_a_swiss_draft_keeps_the_pairs_made_by_hand_that_still_can_play():
    event = drafted(LocalTournament(6))
    for first, second in ((ADA, BO), (DI, CY)):
        event.do("pair_by_hand", first=first, second=second)
    event.do("withdraw", BO)
    assert (event.pairs[0], paired(event)) == ((DI, CY), [ADA, CY, DI, ED, FLO])
    for entrant in (ADA, ED, FLO):
        event.do("withdraw", entrant)
    assert (event.pairs, event.view.next) == ([(DI, CY)], "begin")


def test_a_matching_for_an_outdated_draw_is_refused():
    event = LocalTournament(3)
    event.solves = False
    drafted(event).do("withdraw", CY)
    assert event.refusal("matching", SERVER, draw=1, pairs=[(ADA, BO)]) == "wrong_phase"
    event.do("matching", SERVER, draw=2, pairs=[(ADA, BO)])


def test_a_knockouts_draft_follows_a_new_seed_and_a_corrected_winner():
    event = drafted(LocalTournament(4, format="knockout"))
    event.do("amend", entrant=ADA, seed=9)
    assert event.pairs == [(BO, ADA), (CY, DI)]
    event.do("begin")
    match = event.match_of(ADA).number
    drafted(event.play()).do("correct", match=match, winner="first")
    assert event.pairs == [(BO, CY)]


def test_a_correction_that_brings_a_replay_takes_the_draft_back_until_it_is_played():
    event = drafted(LocalTournament(4, format="knockout", drawn_knockout="replay").begin().play())
    event.do("correct", match=1, winner="draw")
    assert (event.pairs, event.view.next) == ([(DI, ADA), (BO, CY)], None)
    assert event.play(max).begin().pairs == [(BO, DI)]
