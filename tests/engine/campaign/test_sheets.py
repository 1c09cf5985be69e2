"""What holds for the campaigns of every game: causes, the organiser, exports and the archive."""

import copy
import csv
import io
import random

import pytest

from tests.support import bulk
from tests.support.campaigns import ADA, BRAM, LocalCampaign
from warlog_client import Refused
from warlog_engine.campaign import exports
from warlog_engine.campaign.context import Context
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.vocabulary import SERVER
from warlog_replay import rebuild
from warlog_replay.verify import Verdict
from warlog_replay.verifyfile import verify_path


@pytest.fixture
def saga():
    saga = LocalCampaign("penance", options={"rounds": 1})
    saga.do(ADA, "enlist", name="Vesper", faction="church", frame="warden")
    saga.do(BRAM, "enlist", name="Korr", faction="dwarves", frame="scout")
    return saga


def duel(saga):
    saga.do(ADA, "challenge", ground="cloister", against=BRAM)
    saga.do(BRAM, "accept")
    return saga.battle()


def test_each_change_points_to_a_battles_record_or_to_an_act(saga):
    battle = duel(saga).play(["sensible"])
    saga.report()
    saga.order("correct", sheet="Vesper", field="Grit", value="9")
    first, *between, last = (one for one in saga.view.history.values() if one.sheet == 1)
    assert (first.by, first.record, first.battle) == ("Ada", 3, "")
    assert {(one.battle, one.battle_record) for one in between} == {
        (saga.match.battle, battle.journal.number)
    }
    assert (last.by, last.reason, last.is_by_hand) == ("the organiser", "For the test", True)
    assert last.text.startswith("Grit corrected from ")


@pytest.mark.parametrize(
    ("seat", "fields", "code"),
    [
        (ADA, {"value": 9, "reason": "Mine"}, "not_allowed"),
        (ORGANISER, {"value": 9}, "reason_required"),
        (ORGANISER, {"value": 11, "reason": "x"}, "out_of_range"),
        (ORGANISER, {"value": 3, "reason": "x"}, "no_change"),
        (ORGANISER, {"value": "Lycanthropy", "field": "mutations", "reason": "x"}, "unknown_name"),
        (ORGANISER, {"value": "\u200b", "field": "name", "reason": "x"}, "bad_text"),
        (ORGANISER, {"value": 2, "field": "owner", "reason": "x"}, "unknown_name"),
    ],
)
def test_a_bad_correction_is_refused(saga, seat, fields, code):
    assert saga.attempt(seat, "correct", **{"sheet": "Vesper", "field": "grit"} | fields) == code


def test_only_the_server_reports_and_an_outcome_is_taken_once(saga):
    duel(saga).play(["sensible"])
    (delivery,) = saga.battle().journal.decider.deliveries(saga.battle().journal.state, b"")
    for seat in (ADA, ORGANISER):
        assert saga.send(seat, delivery.command).code == "not_allowed"
    assert saga.send(SERVER, delivery.command) is None
    assert saga.send(SERVER, delivery.command).code == "has_result"
    assert saga.cells("Vesper", "Missions survived") == 1


def test_a_battle_that_ends_before_round_one_or_is_cancelled_changes_no_sheet(saga):
    duel(saga).do(0, {"type": "concede"})
    saga.report()
    assert saga.match.result.startswith("It was forfeited before it began. Victory for Bram")
    duel(saga).deploy()
    saga.order("cancel")
    saga.report()
    assert [(one.status, bool(one.hash)) for one in saga.view.matches.values()] == [
        ("off", True)
    ] * 2
    assert (len(saga.view.history), saga.card("Vesper").match) == (2, 0)


def test_a_battle_from_before_a_restore_is_not_taken_for_a_later_match(saga):
    restored = copy.copy(saga)
    restored.entries, restored.battles = saga.entries.copy(), {}
    restored._patched = copy.deepcopy(saga._patched)
    restored.journal = rebuild.fold(restored.entries)
    old = duel(saga).deploy()
    old.do(0, {"type": "concede"})
    restored.do(BRAM, "challenge", ground="cloister", against=ADA)
    restored.do(ADA, "accept")
    (delivery,) = old.journal.decider.deliveries(old.journal.state, b"")
    assert (restored.match.number, restored.match.battle == saga.match.battle) == (1, False)
    assert restored.send(SERVER, delivery.command).code == "unknown_match"


def test_the_match_need_not_be_named_if_only_one_could_be_meant(saga):
    with pytest.raises(Refused, match="There is no match to accept"):
        saga.attempt(BRAM, "accept")
    saga.do(ADA, "challenge", ground="cloister", against=BRAM)
    saga.attempt(ORGANISER, "accept", reason="Away")
    assert saga.refusal.message == "Say which entrant it is for."


def test_no_one_link_can_fill_the_log(saga, monkeypatch):
    monkeypatch.setattr(Context, "quota", 14)
    refit = {"pilot": "Vesper", "faction": "elves", "frame": "scout"}
    saga.do(ADA, "challenge", ground="cloister", against=BRAM)
    saga.do(ADA, "decline")
    saga.do(ADA, "refit", **refit)
    assert saga.attempt(ADA, "refit", **refit) == "change_quota"
    assert saga.attempt(SERVER, "claim", entrant=ADA, guest="another") == "change_quota"
    saga.do(BRAM, "refit", **refit | {"pilot": "Korr"})
    saga.order("reissue", link=ADA)
    saga.do(ADA, "refit", **refit)


def test_no_player_can_pass_for_the_organiser_in_the_history(saga):
    assert saga.attempt(SERVER, "sign_up", name="The Organiser", club="", guest="x") == "name_taken"


def test_a_campaign_is_sealed_only_once_its_battles_are(saga, tmp_path):
    duel(saga).deploy()
    saga.order("finish", winner="Bram")
    assert (saga.view.outcome, saga.attempt(ADA, "challenge", ground="last-bell")) == (
        None,
        "ended",
    )
    assert verify_path(saga.archive(tmp_path / "a.zip")).verdict is Verdict.PARTIAL
    saga.report()
    assert saga.view.outcome.winner == BRAM
    assert verify_path(saga.archive(tmp_path / "a.zip")).verdict is Verdict.VERIFIED


def test_names_stay_text_in_a_spreadsheet_and_on_the_page(saga):
    saga.correct("Vesper", name="=1+1")
    saga.correct("Korr", name="<script>x</script>")
    rows = list(csv.DictReader(io.StringIO(exports.sheets_csv(saga.view).decode("utf-8-sig"))))
    assert [(row["name"], row["owner"], row["Grit"]) for row in rows[:1]] == [("'=1+1", "Ada", "3")]
    assert b'"\'=1+1"' in exports.history_csv(saga.view)
    page = exports.page(saga.view).decode()
    assert ("<script" in page, "&lt;script&gt;x" in page, "<td>Green</td>" in page) == (
        False,
        True,
        True,
    )


def test_an_archive_fails_with_a_battle_missing_swapped_or_misreported(saga, tmp_path):
    def verdict(saga, **replaced):
        report = verify_path(saga.archive(tmp_path / "a.zip", **replaced))
        return report.verdict, (report.problem or "").rpartition(" ")[2]

    for _ in range(2):
        duel(saga).play(["sensible"])
        saga.report()
    one, other = saga.battles
    saga.correct("Korr", grit=9)
    assert verdict(saga) == (Verdict.PARTIAL, "")
    assert verdict(saga, **{one: b""}) == (Verdict.INVALID, "archive")
    assert verdict(saga, **{one: saga.battles[other].file()})[0] is Verdict.INVALID
    found = verify_path(saga.archive(tmp_path / "a.zip")).campaign
    assert (found.battles, [entry["reason"] for entry in found.by_hand]) == (2, ["For the test"])

    journal = duel(saga).play(["sensible"]).journal
    (delivery,) = journal.decider.deliveries(journal.state, journal.hash)
    delivery.command.facts["pilots"][0]["damage_taken"] = 99
    assert saga.send(SERVER, delivery.command) is None
    assert verdict(saga) == (Verdict.INVALID, "says")


def test_an_archive_fails_if_a_battle_was_set_up_with_another_sheet(saga, tmp_path):
    saga.do(ADA, "challenge", ground="cloister", against=BRAM)
    saga.do(BRAM, "accept")
    saga.journal.state.fixtures[1].setup["game"]["slots"][0]["pilot"] = {"grit": 10}
    saga.battle()
    assert (
        "was not set up as the campaign says"
        in verify_path(saga.archive(tmp_path / "a.zip")).problem
    )


def anything(rng, view, seat):
    deed = rng.choice(
        [one for one in view.deeds if one.type not in ("finish", "goal_met", "enter")]
    )

    def sheets(blank):
        cards = [one for one in view.sheets.values() if blank.of in ("", one.kind)]
        return [one.id for one in cards if one.owner == seat or rng.random() < 0.1] or [1]

    fill = {
        "text": lambda _: rng.choice(["2", "12", "yes", "no", "Dread", f"N{rng.random():.3}"]),
        "number": lambda blank: rng.randint(blank.least, 4),
        "choice": lambda blank: rng.choice(blank.choices)[0],
        "file": lambda blank: rng.choice(blank.choices)[0],
        "entrant": lambda _: rng.randint(1, 3),
        "match": lambda _: len(view.matches) - rng.randrange(2),
        "sheet": lambda blank: rng.choice(sheets(blank)),
        "sheets": lambda blank: rng.choices(sheets(blank), k=rng.randrange(3)),
    }
    fields = {
        b.name: fill[b.kind](b) for b in deed.blanks if not (b.is_optional and rng.random() < 0.6)
    }
    return (ORGANISER if deed.who == "organiser" else seat), {
        "type": deed.type,
        "reason": "Why",
        **fields,
    }


def walk(ruleset, seed, steps):
    rules = {"islands": 7 + seed % 13, "budget": 80 + seed % 4 * 30} if ruleset == "damn" else {}
    saga = LocalCampaign(
        ruleset, ("Ada", "Bram", "Cleo"), seed, rules=rules, options={"rounds": bulk(1, soak=3)}
    )
    rng, suggest = random.Random(seed), saga.journal.decider.rules.suggest
    for _ in range(steps):
        view, seat = saga.view, rng.randint(1, 3)
        open_battles = [one for one in view.matches.values() if one.battle and not one.hash]
        if open_battles and rng.random() < 0.2:
            saga.battle(match := rng.choice(open_battles)).play(["sensible"])
            saga.report(match)
        elif rng.random() < 0.4 and (command := suggest(view, seat)):
            saga.send(seat, command)
        else:
            saga.send(*anything(rng, view, seat))
        out = [
            id
            for one in saga.view.matches.values()
            if one.is_under_way
            for party in one.parties
            for id in party
        ]
        assert len(out) == len(set(out))
        assert all(saga.view.sheets[str(id)].match for id in out)
    return saga


@pytest.mark.parametrize("seed", range(bulk(1, soak=40)))
@pytest.mark.parametrize("ruleset", ["damn", "penance"])
def test_whatever_is_done_no_sheet_is_in_two_battles_and_the_archive_verifies(
    ruleset, seed, tmp_path
):
    saga = walk(ruleset, seed, bulk(70, soak=300))
    saga.attempt(ORGANISER, "finish", reason="Enough")
    for match in [one for one in saga.view.matches.values() if one.battle and not one.hash]:
        saga.report(match)
    assert saga.battles
    assert all(
        entry.battle_record or entry.by or entry.reason for entry in saga.view.history.values()
    )
    report = verify_path(saga.archive(tmp_path / "a.zip"))
    assert report.verdict is Verdict.VERIFIED, report
