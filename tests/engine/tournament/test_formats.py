"""Round robins, knockouts and cuts."""

from collections import Counter
from itertools import combinations

import pytest

from tests.support import bulk
from tests.support.tournaments import ADA, BO, CY, DI, ED, FLO, LocalTournament, person
from warlog_engine.tournament.rules.pairing.schedules import circle_round


def assert_all_meet_once_with_balanced_seats(rounds, size):
    everyone = list(range(1, size + 1))
    games = [pair for pairs in rounds for pair in pairs if len(pair) == 2]
    assert len(rounds) == size - 1 + size % 2
    assert all(sorted(n for pair in pairs for n in pair) == everyone for pairs in rounds)
    assert sorted(tuple(sorted(game)) for game in games) == list(combinations(everyone, 2))
    firsts = Counter(first for first, _ in games)
    assert {firsts[n] for n in everyone} == {(size - 1) // 2, size // 2}


def test_a_circle_of_any_size_has_all_meet_once_with_balanced_seats():
    for size in range(2, 65):
        circle = [*range(1, size + 1), *[None] * (size % 2)]
        rounds = [circle_round(circle, index) for index in range(len(circle) - 1)]
        rounds = [[tuple(filter(None, pair)) for pair in pairs] for pairs in rounds]
        assert_all_meet_once_with_balanced_seats(rounds, size)


@pytest.mark.parametrize("size", bulk([2, 3, 4, 5, 12, 13, 64], soak=range(2, 65)))
def test_in_a_round_robin_all_meet_once_with_balanced_seats(size):
    event, rounds = LocalTournament(size, seed=size, format="round_robin"), []
    while event.refusal("pair") is None:
        event.do("begin")
        rounds.append(event.play().pairs)
    assert_all_meet_once_with_balanced_seats(rounds, size)
    assert event.ranks == {n: n for n in range(1, size + 1)}


def test_a_round_robin_has_room_for_64():
    assert LocalTournament(64, format="round_robin").refusal("enter", people=[person(65)]) == "full"


def test_one_late_entrant_takes_the_place_of_a_round_robins_bye():
    event = LocalTournament(3, format="round_robin").begin().play()
    event.do("enter", people=[person(DI)])
    assert event.refusal("enter", people=[person(ED)]) == "too_late"
    later = event.begin().play().pairs + event.begin().play().pairs
    assert [len(pair) for pair in later] == [2, 2, 2, 2]
    assert len({frozenset(pair) for pair in later}) == 4


def test_whoever_leaves_a_round_robin_forfeits_the_rest():
    event = LocalTournament(4, format="round_robin").begin().play()
    event.do("withdraw", ADA)
    for _ in range(2):
        assert event.begin().play().match_of(ADA).result.source == "withdrawal"
    assert (event.points[ADA], sum(event.points.values())) == (3, 18)


def test_by_hand_a_round_robin_changes_only_its_seats():
    event = LocalTournament(4, format="round_robin")
    event.do("pair")
    (a, b), (c, d) = event.pairs
    assert event.refusal("pair_by_hand", first=a, second=c) == "illegal_pairing"
    assert event.refusal("pair_by_hand", first=a) == "illegal_pairing"
    event.do("pair_by_hand", first=b, second=a)
    assert event.pairs == [(b, a), (c, d)]


@pytest.mark.parametrize("size", bulk([*range(2, 18), 33, 64, 100], soak=[*range(2, 201), 512]))
def test_in_a_knockout_the_best_seeds_get_the_byes_and_meet_last(size):
    event, places = LocalTournament(size, format="knockout"), 1 << (size - 1).bit_length()
    while places > 1:
        seeds = range(1, places // 2 + 1)
        wanted = [(n, places + 1 - n) if places + 1 - n <= size else (n,) for n in seeds]
        assert sorted(event.begin().play().pairs) == wanted
        places //= 2
    event.do("finish", reason="")
    assert event.view.outcome.text == "The tournament is won by Ada."


def test_those_who_go_out_in_the_same_round_share_a_rank():
    event = LocalTournament(6, format="knockout").begin().play().begin().play().begin().play(max)
    assert event.ranks == {BO: 1, ADA: 2, CY: 3, DI: 3, ED: 5, FLO: 5}


def test_lots_place_the_unseeded_after_the_seeded():
    orders = set()
    for seed in range(12):
        event = LocalTournament(seed=seed, format="knockout", check_in=False)
        event.do("enter", people=[person(ADA), person(BO), person(CY, seed=40)])
        orders.add(tuple(event.begin().pairs))
    assert orders == {((CY,), (ADA, BO)), ((CY,), (BO, ADA))}


@pytest.mark.parametrize(
    ("rule", "scores", "through"),
    [
        ("seed", (5, 9), ADA),
        ("scores", (5, 9), BO),
        ("scores", (9, 5), ADA),
        ("scores", (7, 7), ADA),
    ],
)
def test_a_drawn_knockout_game_goes_by_seed_or_by_scores(rule, scores, through):
    event = LocalTournament(2, format="knockout", drawn_knockout=rule).begin((BO, ADA))
    event.draw(ADA, *scores)
    assert event.match_of(ADA).result.through == through
    assert event.ranks[through] == 1


def tossed(seed):
    event = LocalTournament(2, seed=seed, format="knockout", drawn_knockout="dice").begin()
    (toss,) = [one for one in event.draw(ADA).public if getattr(one, "purpose", "") == "toss"]
    return event, toss.faces[0]


def test_a_toss_of_1_sends_the_first_seat_through():
    seen = {(face, event.match_of(ADA).result.through) for event, face in map(tossed, range(12))}
    assert seen == {(1, ADA), (2, BO)}


def test_no_correction_gets_the_organiser_a_second_toss():
    event, face = tossed(0)
    rolls = event.journal.dice.rolls
    for winner in ("draw", "first", "second", "draw"):
        event.do("correct", match=1, winner=winner, scores=(3, 3))
    assert (event.match_of(ADA).result.through, event.journal.dice.rolls) == (face, rolls)


def test_a_drawn_game_is_replayed_with_seats_swapped_until_someone_wins():
    event = LocalTournament(2, format="knockout", drawn_knockout="replay").begin()
    event.draw(ADA)
    assert (event.pairs, event.view.next) == ([(BO, ADA)], None)
    assert event.refusal("correct", match=1, winner="first") == "too_late"
    event.draw(ADA)
    assert event.pairs == [(ADA, BO)]
    event.win(BO)
    assert (event.ranks, event.view.next) == ({BO: 1, ADA: 2}, "finish")


@pytest.mark.parametrize(
    ("rule", "winner", "code"),
    [
        ("seed", "first", None),
        ("seed", "draw", None),
        ("seed", "second", "too_late"),
        ("seed", "neither", "too_late"),
        ("dice", "draw", "too_late"),
        ("replay", "draw", "too_late"),
    ],
)
def test_once_the_next_round_has_begun_no_correction_changes_who_went_through(rule, winner, code):
    event = LocalTournament(4, format="knockout", drawn_knockout=rule).begin().play().begin()
    assert event.refusal("correct", match=1, winner=winner, scores=(9, 1)) == code
    assert event.state.matches[1].result.through == ADA


def test_a_table_that_nobody_wins_gives_a_bye_in_the_next_round():
    event = LocalTournament(8, format="knockout").begin()
    event.do("result", match=event.match_of(ADA).number, winner="neither", no_show=True)
    assert event.play().begin().pairs == [(DI,), (BO, CY)]


def test_a_finalist_who_leaves_before_the_final_is_second():
    event = LocalTournament(4, format="knockout").begin().play()
    event.do("withdraw", ADA)
    event.do("finish", reason="")
    assert event.ranks == {BO: 1, ADA: 2, CY: 3, DI: 3}


def test_a_champion_who_leaves_before_the_prizes_is_still_first():
    event = LocalTournament(2, format="knockout").begin().play()
    event.do("withdraw", ADA)
    assert event.ranks == {ADA: 1, BO: 2}


def test_by_hand_a_knockout_swaps_two_players_and_lets_nobody_in():
    event = LocalTournament(4, format="knockout")
    event.do("pair")
    assert event.refusal("pair_by_hand", first=ADA) == "illegal_pairing"
    assert event.refusal("enter", people=[person(ED)]) == "too_late"
    event.do("pair_by_hand", first=ADA, second=CY)
    assert event.pairs == [(ADA, CY), (DI, BO)]
    event.do("begin")
    event.play().do("pair")
    assert event.refusal("pair_by_hand", first=ADA, second=DI) == "illegal_pairing"


def one_round_and_a_cut():
    """Margins put them in the order Flo, Ed, Di, Cy, Bo, Ada."""
    event = LocalTournament(6, rounds=1, cut=4).begin((FLO, ADA), (ED, BO), (DI, CY))
    for winner, margin in ((FLO, 30), (ED, 20), (DI, 10)):
        event.win(winner, margin)
    return event


def test_a_cut_is_seeded_by_the_standings_and_going_further_outranks_points():
    event = one_round_and_a_cut()
    points = event.points
    assert event.begin().pairs == [(FLO, CY), (ED, DI)]
    assert event.play().begin().pairs == [(DI, CY)]
    assert event.play().ranks == {CY: 1, DI: 2, FLO: 3, ED: 4, BO: 5, ADA: 6}
    assert event.points == points


def test_the_next_in_line_takes_the_place_of_one_who_leaves_before_the_cut():
    event = one_round_and_a_cut()
    event.do("withdraw", FLO)
    assert event.begin().pairs == [(ED, BO), (DI, CY)]


def test_a_round_robin_can_be_cut_and_a_cut_can_be_wider_than_the_field():
    event = LocalTournament(3, format="round_robin", cut=8)
    for _ in range(3):
        event.begin().play(max)
    assert event.begin().pairs == [(CY,), (BO, ADA)]


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout"])
@pytest.mark.parametrize("staying", [[], [ED]])
@pytest.mark.parametrize("is_playing", [False, True])
def test_everyone_or_all_but_one_withdraws(format, staying, is_playing):
    """It ends cleanly, with standings."""
    event = LocalTournament(5, format=format).begin().play(max)
    if is_playing:
        event.begin()
    for entrant in sorted({ADA, BO, CY, DI, ED} - set(staying)):
        event.do("withdraw", entrant)
    assert event.view.next == "finish"
    event.do("finish", reason="")
    assert event.seal().view.outcome.reason == "finished"
    assert sorted(event.ranks) == [ADA, BO, CY, DI, ED]
    assert all(event.points[entrant] >= 3 for entrant in staying)


def test_a_knockout_game_is_replayed_twice_at_most_and_then_goes_by_its_scores():
    event = LocalTournament(2, format="knockout", drawn_knockout="replay").begin()
    for _ in range(3):
        assert event.view.next is None
        event.draw(BO, 5, 4)
    assert (event.view.next, event.ranks) == ("finish", {BO: 1, ADA: 2})
