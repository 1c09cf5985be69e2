"""Standings and matches, as a spreadsheet or a script gets them."""

import csv
import io

import pytest

from tests.support.tournaments import ADA, BO, CY, WHY, LocalTournament
from warlog_engine.tournament.roster import reader
from warlog_engine.tournament.showing import exports

FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\uff1d1+1", "'=1+1"]
AWKWARD = ["Total", "Count", "name", "Player", "1. e4", "# Ada", "---", "N/A", "007", "Zoë", "王芳"]
PUNCTUATED = ["Smith, John", "a;b|c", '"Ace" Rimmer', "'t Hooft", "Reserves:"]


def rows(event, what):
    text = exports.EXPORTS[f"{what}.csv"](event.view).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def played_by(people):
    event = LocalTournament(check_in=False)
    event.do("enter", people=people)
    return event.begin().play(event.by_chance)


@pytest.mark.parametrize("name", FORMULAS)
def test_what_looks_like_a_formula_is_text_in_every_column(name):
    event = played_by([{"name": name, "club": name}, {"name": "Bo"}])
    event.do("correct", match=1, winner="first", reason=name)
    (standing,) = [row for row in rows(event, "standings") if row["name"] != "Bo"]
    (match,) = rows(event, "matches")
    assert standing["name"] == standing["club"] == match["reason"] == f"'{name}"
    assert {match["first"], match["second"]} == {f"'{name}", "Bo"}
    assert name in [row["name"] for row in exports.whole(event.view)["standings"]]


def test_exported_standings_read_back_as_a_roster_with_the_same_names_and_ratings():
    names = FORMULAS[:4] + FORMULAS[5:] + AWKWARD + PUNCTUATED + ["\uff0b7"]
    event = played_by([{"name": name, "club": "=Rooks", "mu": -n} for n, name in enumerate(names)])
    view = event.view
    found = reader.read(exports.EXPORTS["standings.csv"](view).decode())
    assert [(one.name, one.club, one.mu, one.sigma) for one in found.people] == [
        (view.name(row.entrant), "=Rooks", row.mu, row.sigma) for row in view.standings
    ]


def test_standings_have_the_chosen_tie_breaks_and_numbers_stay_numbers():
    event = LocalTournament(2, points={"win": 1, "draw": 0.5}, tiebreaks=["margin"]).begin()
    event.draw(ADA, 1, 4)
    assert exports.EXPORTS["standings.csv"](event.view).decode().splitlines() == [
        '\ufeff"rank","name","club","status","points","wins","draws","losses","byes",'
        '"margin","mu","sigma","army"',
        '1,"Bo","","ready",0.5,0,1,0,0,3,25,8.07,""',
        '2,"Ada","","ready",0.5,0,1,0,0,-3,25,8.07,""',
    ]


def test_matches_mark_results_by_hand_and_leave_out_pairings_taken_back():
    event = LocalTournament(3).begin((BO, ADA), (CY, None))
    assert [row["winner"] for row in rows(event, "matches") if row["first"] == "Bo"] == [""]
    event.do("result", match=event.match_of(ADA).number, winner="second", scores=(25, 40))
    shown = ("first", "second", "winner", "second_score", "played", "by_hand", "reason")
    assert sorted([row[name] for name in shown] for row in rows(event, "matches")) == [
        ["Bo", "Ada", "second", "40", "yes", "yes", WHY],
        ["Cy", "", "first", "0", "no", "no", "A bye"],
    ]


@pytest.mark.parametrize(("what", "first"), [("standings", '"rank"'), ("matches", '"match"')])
def test_an_empty_tournament_exports_its_header(what, first):
    assert (
        exports.EXPORTS[f"{what}.csv"](LocalTournament().view).decode("utf-8-sig").startswith(first)
    )
