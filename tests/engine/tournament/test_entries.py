"""Creating a tournament, who may send what, and who is in it."""

import pytest

from tests.support.tournaments import ADA, BO, CY, DI, ED, LocalTournament, opening, person
from warlog_engine.hosting.roles import HOST_REFEREE, ORGANISER
from warlog_engine.vocabulary import SERVER

OFFICIALS, SELF = {ORGANISER, HOST_REFEREE}, {ORGANISER, ADA}
SENDERS = [
    ("entropy", {"value": "aa"}, {ORGANISER, ADA, BO}, False),
    ("enter", {"people": [person(ED)]}, {ORGANISER}, False),
    ("roster", {"text": "Ed"}, {ORGANISER}, False),
    ("amend", {"entrant": ADA, "club": "Rooks"}, {ORGANISER}, True),
    ("check_in", {"entrant": ADA}, SELF, False),
    ("check_in", {"entrant": "all"}, {ORGANISER}, False),
    ("list", {"entrant": ADA, "text": "outriders"}, SELF, False),
    ("withdraw", {"entrant": ADA}, SELF, True),
    ("reissue", {"link": ADA}, {ORGANISER}, True),
    ("pair", {}, {ORGANISER}, False),
    ("pair_by_hand", {"first": ADA}, {ORGANISER}, True),
    ("unpair", {}, {ORGANISER}, True),
    ("begin", {}, {ORGANISER}, False),
    ("rounds", {"rounds": 3}, {ORGANISER}, True),
    ("result", {"match": 1, "winner": "first"}, OFFICIALS, True),
    ("correct", {"match": 1, "winner": "first"}, {ORGANISER}, True),
    ("adjust", {"entrant": ADA, "points": 1}, {ORGANISER}, True),
    ("pause", {}, {ORGANISER}, True),
    ("resume", {}, {ORGANISER}, False),
    ("give_time", {"seconds": 60}, OFFICIALS, True),
    ("dispute", {"match": 1, "roll": 1}, {ADA, BO}, False),
    ("rule", {"case": 1, "verdict": "stands"}, OFFICIALS, True),
    ("finish", {}, {ORGANISER}, True),
    ("sign_up", {"name": "Ed", "club": "", "guest": "g"}, {SERVER}, False),
    ("claim", {"entrant": ADA, "guest": "g"}, {SERVER}, False),
    ("matching", {"draw": 1, "pairs": []}, {SERVER}, False),
    ("call_time", {}, {SERVER}, False),
]


@pytest.mark.parametrize(("type", "fields", "senders", "needs_reason"), SENDERS)
def test_who_may_send_each_command_and_who_must_say_why(type, fields, senders, needs_reason):
    def refusal(by, **reason):
        return LocalTournament(2, lists=True).refusal(type, by, **fields, **reason)

    everyone = {ORGANISER, HOST_REFEREE, ADA, BO, 99, SERVER}
    assert {by for by in everyone if refusal(by) != "not_allowed"} == senders
    asked_why = {by for by in senders if refusal(by, reason="") == "reason_required"}
    assert asked_why == (senders & OFFICIALS if needs_reason else set())


@pytest.mark.parametrize("by", [ORGANISER, HOST_REFEREE, ADA])
def test_only_the_server_speaks_for_a_battle(by):
    event = LocalTournament(2).begin()
    ending = {
        "match": 1,
        "hash": "",
        "reason": "",
        "winner": 0,
        "scores": (0, 0),
        "is_played": True,
    }
    report = event.journal.decider.commands.read({"type": "report_end", **ending})
    assert event.journal.write(event.keys, by, "forged", "", report, 0).code == "not_allowed"


def test_an_officials_record_opens_with_who_acted_and_why():
    event = LocalTournament(2)
    step = event.do("adjust", entrant=BO, points=-1.5, reason="Unpainted army")
    assert event.journal.present(step, None).lines == [
        "An act of the organiser: Unpainted army",
        "Points adjusted by -1.5, for Bo.",
    ]


@pytest.mark.parametrize("reason", [" ", "x" * 201, "two\nlines"])
def test_a_reason_is_one_short_line(reason):
    assert LocalTournament(2).refusal("pause", reason=reason) == "bad_text"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"format": "ladder"}, "try swiss, round_robin, knockout"),
        ({"format": "knockout", "rounds": 3}, "Only a Swiss"),
        ({"format": "knockout", "cut": 4}, "A cut"),
        ({"cut": 1}, "A cut"),
        ({"rounds": 31}, "`rounds`"),
        ({"points": {"win": 0.5}}, "A win is worth more"),
        ({"points": {"bye": 4}}, "A win is worth more"),
        ({"points": {"draw": 0.3}}, "multiple of 0.5"),
        ({"tiebreaks": ["margin", "margin"]}, "once"),
        ({"title": "x" * 51}, "the limit is 50"),
        ({"clock": {"increment": 5}}, "needs a bank"),
        ({"options": {"team": 2}}, "between two players"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, words):
    assert words in opening(**settings).message


def test_a_roster_that_has_grown_can_be_sent_again_and_its_other_columns_are_never_stored():
    event = LocalTournament(2)
    event.do("roster", text="name,club,email\nADA,Rooks,a@example.org\nCy,Pawns,c@example.org")
    assert [(one.name, one.club) for one in event.view.entrants.values()] == [
        ("Ada", ""),
        ("Bo", ""),
        ("Cy", "Pawns"),
    ]
    assert b"example.org" not in event.file()
    assert event.refusal("roster", text="Ada\nCy") == "name_taken"


@pytest.mark.parametrize("twin", ["zoë  lee", " Zoë Lee", "Zoe\u0308 Lee", "Zo\u200bë\u00a0Lee"])
def test_nobody_can_enter_under_a_name_that_looks_the_same_as_anothers(twin):
    event = LocalTournament(1)
    assert event.refusal("enter", people=[{"name": "Zoë Lee"}, {"name": twin}]) == "name_taken"
    event.do("enter", people=[{"name": "Zoë Lee "}])
    assert event.view.name(2) == "Zoë Lee"
    assert event.refusal("sign_up", SERVER, name=twin, club="", guest="g") == "name_taken"
    assert event.refusal("amend", entrant=ADA, name=twin) == "name_taken"


@pytest.mark.parametrize("name", ["", " ", "\u200b", "\u00a0", "x" * 41, "a\nb", "\x1b[2J"])
def test_a_name_is_one_short_line_that_shows(name):
    assert LocalTournament().refusal("enter", people=[{"name": name}]) == "bad_text"


def test_amending_changes_only_what_it_names():
    event = LocalTournament(2)
    event.do("amend", entrant=BO, club="Rooks")
    event.do("amend", entrant=BO, name="BO")
    bo = event.view.entrants["2"]
    assert (bo.name, bo.club, bo.seed) == ("BO", "Rooks", 2)
    assert event.refusal("amend", entrant=9, name="X") == "unknown_entrant"


def test_whoever_withdraws_frees_a_place():
    event = LocalTournament(2, capacity=2)
    assert event.refusal("enter", people=[person(CY)]) == "full"
    event.do("withdraw", BO)
    event.do("sign_up", SERVER, name="Cy", club="", guest="g")
    assert event.refusal("check_in", entrant=BO) == "full"


def test_there_are_never_more_than_512_entrants():
    event = LocalTournament(512)
    event.do("withdraw", BO)
    assert event.refusal("enter", people=[person(513)]) == "full"


def test_only_those_checked_in_are_paired():
    event = LocalTournament()
    event.do("enter", people=[person(ADA), person(BO), person(CY)])
    event.do("check_in", ADA)
    assert event.refusal("check_in", ADA) == "wrong_phase"
    assert (event.refusal("pair"), event.view.next) == ("too_few", None)
    event.do("check_in", entrant=CY)
    assert [set(pair) for pair in event.begin().pairs] == [{ADA, CY}]


def test_after_the_start_sign_up_is_closed_and_a_late_entry_needs_a_reason():
    event = LocalTournament(3).begin()
    assert event.refusal("sign_up", SERVER, name="Di", club="", guest="g") == "too_late"
    assert event.refusal("enter", people=[person(DI)], reason="") == "reason_required"
    event.do("enter", people=[person(DI)])
    assert event.match_of(DI) is None
    assert event.play().begin().match_of(DI) is not None


def test_only_the_organiser_takes_back_one_who_withdrew_and_says_why():
    event = LocalTournament(2)
    event.do("withdraw", BO, reason="")
    assert event.refusal("withdraw", BO) == "wrong_phase"
    assert event.refusal("check_in", BO) == "not_allowed"
    assert event.refusal("check_in", entrant="all") == "wrong_phase"
    assert event.refusal("check_in", entrant=BO, reason="") == "reason_required"
    event.do("check_in", entrant=BO)
    assert event.status(BO) == "ready"


def test_entropy_is_given_once_and_before_the_start():
    event = LocalTournament(2)
    event.do("entropy", ADA, value="AB")
    assert event.refusal("entropy", ADA, value="cd") == "wrong_phase"
    assert event.refusal("entropy", BO, value="not hex") is not None
    assert event.do("pair").public[1].entropy == ["", "ab", ""]
    assert event.refusal("entropy", BO, value="cd") == "wrong_phase"


def test_one_device_holds_one_entrants_seat():
    event = LocalTournament(2)
    event.do("claim", SERVER, entrant=ADA, guest="phone")
    event.do("claim", SERVER, entrant=BO, guest="phone")
    assert [one.guest for one in event.view.entrants.values()] == ["", "phone"]


def test_one_entrant_cannot_fill_the_log_and_a_new_link_starts_their_count_again():
    event = LocalTournament(2)
    codes = [event.refusal("claim", SERVER, entrant=ADA, guest=f"g{n}") for n in range(101)]
    assert codes == [None] * 100 + ["change_quota"]
    event.do("reissue", link=ADA)
    event.do("claim", SERVER, entrant=ADA, guest="new")


def test_each_link_is_reissued_on_its_own():
    event = LocalTournament(2)
    for link in ("referee", BO, "sign_up", BO):
        event.do("reissue", link=link)
    assert event.state.reissues == {"referee": 1, "sign_up": 1, BO: 2}
    event.do("reissue", link=ORGANISER)
    assert event.state.reissues[ORGANISER] == 1
    assert event.refusal("reissue", link=99) == "unknown_entrant"


def test_a_seed_of_0_takes_the_seed_away():
    event = LocalTournament(2)
    event.do("amend", entrant=BO, seed=0)
    assert [one.seed for one in event.view.entrants.values()] == [1, None]
