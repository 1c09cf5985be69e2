import io
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support import bulk, second_verifier
from tests.support.logs import SIGNER, LocalBattle, check, find, resigned, rolls
from tests.support.wire import CLOSE_QUARTERS
from warlog_engine.chance import dice
from warlog_engine.damn import catalogue
from warlog_engine.damn.lists import armies
from warlog_engine.damn.ruleset import Damn
from warlog_replay import logfile, rebuild, wording
from warlog_replay.audit import audit
from warlog_replay.folding import NotInstalled
from warlog_replay.receipts import BadReceipt, Signer, read_receipt
from warlog_replay.records import BadRecord
from warlog_replay.verify import Verdict


def assert_invalid(data, record, saying, **options):
    report = check(data, **options)
    assert (report.verdict, report.bad_record) == (Verdict.INVALID, record), report.problem
    assert saying in report.problem


def test_an_honest_log_verifies_and_a_second_verifier_agrees(finished):
    report = check(finished.file())
    assert (report.verdict, report.signer, report.signer_checked) == (0, SIGNER.public_key, False)
    second = second_verifier.check(finished.file())
    assert (report.records, report.rolls) == (second["records"], second["rolls"])
    assert report.rolls == len(rolls(finished.records())) > 20


def test_the_forgers_tools_change_nothing_by_themselves(finished):
    assert resigned(finished.records()) == finished.file()


def test_a_running_battle_is_sound_but_not_fully_verified(unfinished):
    report = check(unfinished.file())
    assert (report.verdict, report.records) == (Verdict.PARTIAL, 41)
    assert "provisional" in report.unchecked[0]
    assert second_verifier.check(unfinished.file())["rolls"] == report.rolls > 0


@pytest.fixture(params=["finished", "unfinished"])
def plain(request):
    return request.getfixturevalue(request.param).records()


def test_a_changed_die_is_named(plain):
    number, roll = find(plain, "roll", purpose="attack")
    roll["faces"][0] = roll["faces"][0] % 6 + 1
    assert_invalid(resigned(plain), number, f"roll {roll['number']} shows")
    with pytest.raises(second_verifier.Invalid):
        second_verifier.check(resigned(plain))


def test_an_edit_without_a_new_chain_is_named(finished):
    data = finished.file().replace(b"Good luck", b"Good lock")
    assert_invalid(data, find(finished.records(), "said")[0], "its hash")


def test_an_edit_with_a_new_chain_but_the_old_seal_fails(finished):
    plain = finished.records()
    number, said = find(plain, "said")
    said["text"] = plain[number]["command"]["text"] = "Good lock"
    assert check(resigned(plain)).verdict is Verdict.VERIFIED  # only a receipt can tell this
    data = resigned(plain)[:-96] + finished.file()[-96:]
    assert_invalid(data, len(plain) - 1, "signature")


REARRANGEMENTS = {
    "dropped": lambda items: items[:15] + items[16:],
    "swapped": lambda items: [*items[:15], items[16], items[15], *items[17:]],
    "added": lambda items: [*items[:15], items[12], *items[15:]],
}


@pytest.mark.parametrize("change", REARRANGEMENTS)
def test_a_dropped_swapped_or_added_record_is_named(finished, change):
    rearrange = REARRANGEMENTS[change]
    assert_invalid(logfile.dump(rearrange(finished.entries), finished.receipt()), 15, "its place")
    assert_invalid(resigned(rearrange(finished.records())), 15, "its place")
    # The thorough forger also renumbers, and hides the seams in times and ids.
    plain = [record | {"time": 0} for record in rearrange(finished.records())]
    plain = plain[:1] + [record | {"id": f"x{n}"} for n, record in enumerate(plain[1:])]
    assert_invalid(resigned(plain, renumber=True), 15, "")


def test_an_illegal_move_is_named(plain):
    number, moved = find(plain, "moved")
    moved["to"] = plain[number]["command"]["to"] = [0, 12]
    assert_invalid(resigned(plain), number, "illegal (too_far)")


def test_a_move_made_for_the_other_seat_is_named(plain):
    number, _ = find(plain, "moved")
    plain[number]["seat"] = 1 - plain[number]["seat"]
    assert_invalid(resigned(plain), number, "illegal (not_your_turn)")


def test_wrong_damage_is_named(plain):
    number, damaged = find(plain, "damaged")
    damaged.update(amount=damaged["amount"] + 1, health=max(0, damaged["health"] - 1))
    assert_invalid(resigned(plain), number, "where the rules give")


def test_a_die_from_the_stream_that_no_rule_gave_is_named(finished):
    plain = finished.records()
    number, armor = find(plain, "roll", purpose="armor")
    armor["pool"][0][1] -= 1
    armor["faces"].pop()
    assert_invalid(resigned(plain), number, "")


def test_entropy_swapped_by_the_server_is_named(plain):
    number, fixed = find(plain, "dice_fixed")
    fixed["entropy"][0] = "00"
    assert_invalid(resigned(plain), number, "other entropy")


def test_keys_that_keep_their_promises_but_not_the_secret_are_found_out_at_the_end():
    battle = LocalBattle(1, options=CLOSE_QUARTERS).start().play(("sensible",) * 2, until=7)
    honest, chosen = battle.keys.open, b"a key picked for its lovely dice"
    index = battle.journal.dice.keys_used

    def cheat(wanted):
        shown = honest(wanted)
        if wanted == index:
            return replace(shown, promise=dice.promise(chosen))
        return replace(shown, key=chosen) if wanted == index + 1 else shown

    battle.keys.open = cheat
    battle.play(("sensible",) * 2, until=12)
    assert check(battle.file()).verdict is Verdict.PARTIAL
    battle.do(0, {"type": "concede"})
    assert_invalid(battle.file(), 8, "")
    assert [roll.key_from_secret for roll in audit(logfile.load(battle.file())).rolls].count(
        False
    ) == 2


@pytest.mark.parametrize(
    ("forge", "at", "saying"),
    [
        (lambda plain: plain[-1].update(secret=bytes(32)), -1, "secret"),
        (lambda plain: plain[-1].pop("secret"), -1, "reveals the secret"),
        (lambda plain: plain.append({"number": len(plain), "time": 9999}), -1, "follows"),
        (lambda plain: plain[9].update(time=0), 9, "earlier"),
        (lambda plain: plain[0]["opening"]["setup"]["game"].update(rounds=0), 0, "setup"),
        (lambda plain: plain[0].update(seat=0), 0, "more than an opening"),
        (
            lambda plain: plain.__setitem__(9, {"number": 9, "time": 1009, "fault": True}),
            9,
            "fault",
        ),
    ],
)
def test_other_forgeries(finished, forge, at, saying):
    plain = finished.records()
    forge(plain)
    assert_invalid(resigned(plain), at % len(plain), saying)


def test_an_added_upgrade_that_changes_nothing_is_named(finished):
    plain = finished.records()
    plain.insert(9, {"number": 9, "time": plain[8]["time"], "revision": plain[0]["revision"]})
    assert_invalid(resigned(plain, renumber=True), 9, "already in force")


def test_a_huge_or_deeply_nested_record_is_refused(finished):
    plain = finished.records()[:10]
    assert_invalid(resigned([*plain[:9], plain[9] | {"events": [{}] * (3 << 20)}]), 9, "MiB")
    deep = []
    for depth in range(960):
        deep = [deep]
        if depth > 850 and depth % 5 == 0:
            with suppress(RecursionError):  # too deep for this test to write
                data = resigned([*plain[:9], plain[9] | {"command": {"type": deep}}])
            assert put_through_everything(data) is Verdict.INVALID


def test_a_whole_log_signed_by_a_stranger_fails_against_the_expected_key(finished):
    journal = finished.journal
    seal = Signer(bytes(32)).sign("test", journal.number, journal.hash, final=True)
    data = logfile.dump(finished.entries, seal)
    assert check(data).verdict is Verdict.VERIFIED
    assert_invalid(data, journal.number, "another key", key=SIGNER.public_key)
    assert check(finished.file(), key=SIGNER.public_key).signer_checked


def test_a_receipt_exposes_a_second_history():
    def history(text, then):
        battle = LocalBattle().start()
        battle.do(0, {"type": "chat", "text": text})
        for command in then:
            battle.do(0, command)
        return battle

    receipt = history("A draw?", []).receipt()
    concede = [{"type": "concede"}]
    assert check(history("A draw?", concede).file(), receipt=receipt).receipt_checked
    assert_invalid(history("I cheated", concede).file(), 5, "different history", receipt=receipt)
    later = history("A draw?", [{"type": "chat", "text": "Hello?"}] * 2).receipt()
    assert_invalid(history("A draw?", concede).file(), 7, "missing", receipt=later)
    assert "later than" in check(history("A draw?", []).file(), receipt=later).unchecked[-1]


def put_through_everything(data):
    """The verdict, after making sure that audit and replay fail only as they are meant to."""
    try:
        log = logfile.load(data)
    except logfile.Unreadable:
        return Verdict.UNREADABLE
    try:
        found = audit(log)
        wording.audit_in_words(found)
        for roll in found.rolls:
            wording.roll_in_words(found, roll)
        rebuild.replay(log)
    except (BadRecord, NotInstalled):
        pass
    return check(data).verdict


@pytest.fixture(scope="module")
def short_file():
    battle = LocalBattle(options=CLOSE_QUARTERS | {"squads": [LONE_LEADER] * 2})
    battle.start().play(("sensible",) * 2, until=7).do(1, {"type": "concede"})
    assert len(rolls(battle.records())) >= 4
    return battle.file()


LONE_LEADER = {"name": "Alone", "units": [{"unit": "leader"}]}


def test_no_cut_passes(short_file):
    lengths = range(0, len(short_file), bulk(11, soak=1))
    verdicts = {put_through_everything(short_file[:length]) for length in lengths}
    assert verdicts == {Verdict.INVALID, Verdict.UNREADABLE}
    assert check(short_file + b"\0").verdict is Verdict.INVALID


def test_no_flipped_byte_passes(short_file):
    verdicts = set()
    for index in range(0, len(short_file), bulk(7, soak=1)):
        for bit in bulk([index % 8], soak=range(8)):
            data = bytearray(short_file)
            data[index] ^= 1 << bit
            verdicts.add(put_through_everything(bytes(data)))
    assert verdicts == {Verdict.INVALID, Verdict.UNREADABLE}


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@given(
    st.integers(0, 10**6),
    st.sampled_from([None, -1, 7, 2**63, 1.5, "R9", "", b"\xff", [], [[]], {}, {"type": []}, True]),
)
def test_a_signed_log_with_any_value_in_any_event_is_invalid(short_file, pick, value):
    plain = [msgspec.msgpack.decode(e.public) for e in logfile.load(short_file).entries]
    spots = [spot for record in plain[1:] for spot in places(record["events"])]
    holder, key = spots[pick % len(spots)]
    holder[key] = value
    data = resigned(plain)
    assert (put_through_everything(data) is Verdict.INVALID) == (data != short_file)


@given(st.binary(max_size=200), st.integers(0, 10**6), st.integers(0, 300))
def test_the_file_readers_take_arbitrary_bytes(short_file, tmp_path_factory, noise, pick, cut):
    at = pick % len(short_file)
    spliced = short_file[:at] + noise + short_file[at + cut :]
    for data in (noise, logfile.MAGIC + b"\0\0\0\2" + noise, spliced):
        is_refused = put_through_everything(data) in (Verdict.INVALID, Verdict.UNREADABLE)
        assert is_refused == (data != short_file)
    (path := tmp_path_factory.getbasetemp() / "receipt").write_bytes(noise)
    with pytest.raises(BadReceipt):
        read_receipt(path)


def test_events_that_fold_into_an_impossible_state_are_named_by_replay(finished):
    plain = finished.records()
    number, began = find(plain, "round_began")
    for band in began["bands"]:
        band["units"] = []
    with pytest.raises(BadRecord, match=f"record {number}: its events do not fit"):
        rebuild.replay(logfile.load(resigned(plain)))


def test_a_file_from_a_newer_version_says_so(finished):
    with pytest.raises(logfile.Unreadable, match="newer warlog"):
        logfile.load(logfile.MAGIC + dice.u32(3) + finished.file()[12:])


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(logfile.MAX_FILE_BYTES + 1)
    with pytest.raises(logfile.Unreadable, match="256 MiB"):
        logfile.read(tmp_path / "big")


def test_a_running_battle_is_checked_against_the_rules_once_its_lists_are_out():
    battle = LocalBattle(3).start()
    for seat in (0, 1):
        battle.do(seat, {"type": "pick_squad", "squad": "line-company"})
    plain = battle.play(("sensible",) * 2, until=30).records()
    assert check(resigned(plain)).verdict is Verdict.PARTIAL
    number, wound = find(plain, "damaged")
    wound["amount"] += 1
    assert_invalid(resigned(plain), number, "where the rules give")


def test_changing_the_catalogue_does_not_touch_last_weeks_battle(finished, monkeypatch):
    before = rebuild.replay(logfile.load(finished.file()))
    book = catalogue.catalogue()
    for name, entry in list(book.units.items()):
        changed = replace(entry.profile, damage=9, notoriety=1)
        monkeypatch.setitem(book.units, name, replace(entry, profile=changed))
    for name, ability in list(book.abilities.items()):
        monkeypatch.setitem(book.abilities, name, replace(ability, name="Changed", triggers=()))
    for name in list(book.maps):
        monkeypatch.setitem(book.maps, name, replace(book.maps[name], rows=("#" * 36,) * 24))
    assert armies.army({"units": ["leader"]}).lines[0].profile.damage == 9
    assert check(finished.file()).verdict is Verdict.VERIFIED
    assert rebuild.replay(logfile.load(finished.file())) == before


def test_a_log_of_another_revision_opens_and_has_its_chain_and_dice_checked(finished, monkeypatch):
    monkeypatch.setattr(Damn, "revision", Damn.revision + 1)
    report = check(finished.file())
    assert report.verdict is Verdict.PARTIAL
    assert f"Install warlog {finished.journal.revision.warlog}" in report.unchecked[0]
    assert rebuild.replay(logfile.load(finished.file())).view == finished.journal.view(None)
    plain = finished.records()
    number, roll = find(plain, "roll")
    roll["faces"][0] = roll["faces"][0] % 6 + 1
    assert_invalid(resigned(plain), number, "its key gives")


def test_a_log_of_a_game_that_is_not_installed_has_its_chain_and_dice_checked(finished):
    plain = finished.records()
    plain[0]["opening"]["ruleset"] = "chess"
    report = check(resigned(plain))
    assert (report.verdict, report.rolls) == (Verdict.PARTIAL, len(rolls(plain)))
    assert len(audit(logfile.load(resigned(plain))).rolls) == report.rolls


@pytest.mark.parametrize("kind", [b"R", b"P"])
def test_junk_is_refused_at_its_first_block(finished, kind):
    start = logfile.header(finished.entries[0]) + logfile.blocks(
        finished.entries[:3], logfile.Signature(True, b"", b"")
    )
    file = io.BytesIO(start + (kind + bytes([0, 0, 0, 1, 0])) * 1000)
    assert logfile.read_from(file).damage.number == (3 if kind == b"R" else 2)
    assert file.tell() == len(start) + 6
