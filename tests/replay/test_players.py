"""What `verify` and `audit` say of signed moves and witnessed rolls, and of what weakens them."""

import msgspec
import pytest

from tests.support import second_verifier
from tests.support.logs import SIGNER, LocalBattle, check, resigned
from tests.support.pledged import PledgedBattle
from warlog_replay import logfile, signing, wording
from warlog_replay.audit import audit
from warlog_replay.players import Caveat
from warlog_replay.rebuild import replay
from warlog_replay.receipts import Signer
from warlog_replay.records import Handover
from warlog_replay.signing import PlayerKey

MAP_FOR_3 = {
    "name": "Three",
    "rows": ["." * 16] * 16,
    "zones": [[0, 0, 16, 4], [0, 12, 16, 4], [0, 6, 16, 4]],
}


def report_on(battle, **options):
    report = check(battle.file(), **options)
    second_verifier.check(battle.file())
    return report, wording.details(report)


def kinds(report):
    return [(one.kind, one.seat) for one in report.caveats]


def test_a_battle_with_nothing_missing_says_so_for_each_player():
    battle = PledgedBattle().start().roll(3)
    battle.do(0, {"type": "concede"})
    report, lines = report_on(battle)
    assert (report.verdict, report.caveats) == (0, [])
    second = second_verifier.check(battle.file())
    assert (second["signed"], second["answers"]) == (battle.sent.total(), 6)
    for seat, key in battle.players.items():
        moves, rolls = battle.sent[seat], report.rolls
        assert msgspec.to_builtins(report.players[seat]) == {
            "seat": seat,
            "key": key.public.hex(),
            "moves": moves,
            "signed": moves,
            "timeouts": 0,
            "key_changes": 0,
            "rolls_witnessed": rolls,
            "rolls_missed": 0,
        }
        name = f"Player {seat}"
        said = f"All {moves} of {name}'s moves are signed, and {name} witnessed all {rolls} rolls."
        assert said in lines
    found = audit(logfile.load(battle.file()))
    assert said in wording.audit_in_words(found)
    for roll in found.rolls:
        assert ([one.seat for one in roll.witnesses], roll.missing) == ([0, 1], [])
        for one in roll.witnesses:
            assert signing.pledged(bytes.fromhex(one.value)).hex() == one.pledge
    assert "Witnessed by Player 0 and Player 1." in wording.roll_in_words(found, roll)
    story = replay(logfile.load(battle.file())).story
    assert len(story) == 2 + sum(battle.sent.values()) < len(battle.entries) - 1


def test_a_missed_roll_is_marked_and_its_revealed_value_gives_the_roll_that_was_lost():
    answered, battle = (PledgedBattle().start().roll() for _ in range(2))
    before = check(battle.file()).rolls
    answered.roll()
    battle.silent = {1}
    missed = battle.roll().journal.number
    lost = audit(logfile.load(answered.file())).rolls[before]
    assert audit(logfile.load(battle.file())).rolls[before].would_have_been is None
    battle.roll().rekey(1, battle.pledge(1))

    found = audit(logfile.load(battle.file()))
    roll, later = found.rolls[before], found.rolls[-1]
    assert (roll.missing, roll.would_have_been) == ([1], lost.faces) and roll.faces != lost.faces
    assert (later.missing, later.away, [one.seat for one in later.witnesses]) == ([], [1], [0])
    report, lines = report_on(battle)
    assert report.caveats == [Caveat("missed", missed, 1)]
    spoilt = sum(one.record == missed for one in found.rolls)
    counts = [(one.rolls_witnessed, one.rolls_missed) for one in report.players]
    assert counts == [(report.rolls - spoilt, 0), (before, report.rolls - before)]
    assert any(line.startswith(f"Record {missed}: a roll went on without") for line in lines)


def test_a_seat_that_has_left_the_battle_misses_no_later_roll():
    battle = PledgedBattle(options={"squads": ["outriders"] * 3, "map": MAP_FOR_3}, keyed=(0, 1, 2))
    battle.start().silent = {2}
    missed = check(battle.roll().file()).rolls
    battle.do(2, {"type": "concede"})
    report, _ = report_on(battle.roll())
    assert report.players[2].rolls_missed == missed < report.rolls
    assert audit(logfile.load(battle.file())).rolls[-1].away == []


@pytest.mark.parametrize(
    "field", ["move signature", "move digest", "pledge hash", "answers value", "answers hash"]
)
def test_both_verifiers_refuse_what_a_player_did_not_sign(field):
    plain, (holder, name) = PledgedBattle().start().roll().records(), field.split()
    record = next(one for one in plain if holder in one)
    signed = record[holder][0] if holder == "answers" else record[holder]
    signed[name] = signed[name][::-1]
    report = check(forged := resigned(plain[: record["number"] + 1]))
    assert (report.verdict, report.bad_record) == (1, record["number"])
    with pytest.raises(second_verifier.Invalid, match=f"record {record['number']}:"):
        second_verifier.check(forged)


def test_a_house_bot_is_called_the_servers_own_and_keeps_its_caveat():
    battle = LocalBattle(0, "damn", bots=[None, "random"])
    battle.do(0, {"type": "sit", "guest": "ada", "name": "Ada"})
    battle.do(0, {"type": "entropy", "value": ""})
    report, lines = report_on(battle)
    (own,) = (line for line in lines if "the server's own player" in line)
    assert own.startswith("House bot (random)")
    assert kinds(report) == [("unsigned", 0), ("unsigned", 1)]


def test_a_seat_with_no_key_is_marked_and_misses_nothing():
    battle = PledgedBattle(keyed=[0]).start().roll()
    report, lines = report_on(battle)
    bare = report.players[1]
    assert (bare.key, bare.moves, bare.signed, bare.rolls_missed) == (None, battle.sent[1], 0, 0)
    assert kinds(report) == [("unsigned", 1)]
    assert any(line.startswith("None of Player 1's moves is signed") for line in lines)
    assert check(battle.file(), players={1: battle.players[0].public.hex()}).verdict == 1


@pytest.mark.parametrize("how", ["replaced", "given up", "handed over"])
def test_a_change_of_key_is_marked_and_the_old_key_no_longer_covers_the_seat(how):
    battle, new = PledgedBattle().start(), PlayerKey(b"n" * 32)
    old = battle.players[0]
    expected = {0: signing.fingerprint(old.public), 1: battle.players[1].public.hex()}
    assert check(battle.file(), players=expected).players_checked == [0, 1]
    battle.players[0] = new
    if how == "given up":
        del battle.players[0]
        battle.rekey(0, Handover())
    elif how == "handed over":
        battle.rekey(0, old.handover(battle.seen(0), new.public))
    step = battle.do(0, {"type": "chat", "text": "It is I."})
    report, _ = report_on(battle)
    assert kinds(report) == [("handover" if how == "handed over" else "key_changed", 0)]
    assert report.players[0].key_changes == 1
    failed = check(battle.file(), players=expected)
    assert (failed.verdict, failed.bad_record) == (1, step.entry.number)
    assert check(battle.file(), players={0: new.public.hex()}).verdict == 1
    assert check(battle.file(), players={2: new.public.hex()}).verdict == 1


def test_a_timeout_a_restore_and_a_change_of_hands_are_marked():
    battle = PledgedBattle(terms={"clock": {"decision": 5}, "tournament": "open"}).start()
    alarm = battle.journal.decider.alarm(battle.journal.state)
    battle.now, late = alarm.at, alarm.command.seat
    battle.do(-1, msgspec.to_builtins(alarm.command))
    battle.do(-1, {"type": "reseat", "seat": 1, "guest": "the-organiser"})
    battle.entries.append(battle.journal.write_restored(battle.keys, battle.now).entry)
    report, _ = report_on(battle)
    assert kinds(report) == [("timeout", late), ("reseated", 1), ("restored", None)]
    assert [one.timeouts for one in report.players] == [late == 0, late == 1]
    told = wording.audit_in_words(audit(logfile.load(battle.file())))
    assert f"Record {report.caveats[1].record}: the seat of Player 1 changed hands." in told


@pytest.mark.parametrize(
    ("signer", "is_in_log", "is_proof"),
    [(SIGNER, False, True), (SIGNER, True, False), (Signer(b"x" * 32), False, False)],
)
def test_only_the_signers_receipt_for_another_record_shows_another_history(
    signer, is_in_log, is_proof
):
    battle = PledgedBattle().start()
    receipt = signer.sign(
        "test", 2, battle.entries[2].hash if is_in_log else bytes(32), final=False
    )
    battle.rekey(0, battle.pledge(0, signing.as_other_history(receipt)))
    assert kinds(report_on(battle)[0]) == [("other_history", 0)] * is_proof
