"""`warlog tournament demo`, and `warlog verify` on its archive and on what may befall that."""

import json
import zipfile

import msgspec
import pytest

from tests.support import bulk, second_verifier
from tests.support.processes import warlog
from tests.support.served_tournaments import cup, unzipped
from warlog_replay import logfile, records
from warlog_replay.verifyfile import verify_path

PLAYERS = bulk(4, soak=16)
SHORT = ("--option", f"rounds={bulk(1, soak=10)}")


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    path = tmp_path_factory.mktemp("event") / "event.zip"
    done = warlog("tournament", "demo", "--players", PLAYERS, "--seed", 1, "--out", path, *SHORT)
    assert (done.returncode, "Round 2 begins." in done.stderr) == (0, True)
    return path


@pytest.fixture
def files(event):
    return unzipped(event.read_bytes())


def zipped(files, folder):
    with zipfile.ZipFile(folder / "changed.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return folder / "changed.zip"


def test_the_demos_archive_verifies_with_every_battle_and_no_result_by_hand(event, files):
    done = warlog("verify", event, "--json")
    (report,) = json.loads(done.stdout)["files"]
    battles = PLAYERS // 2 * (PLAYERS - 1).bit_length()
    assert (done.returncode, report["tournament"]["battles"]) == (0, battles)
    assert "No result was given by hand." in warlog("verify", event).stdout
    assert warlog("verify", event, "--key", "0" * 64).returncode == 1
    assert all(second_verifier.check(data)["finished"] for data in files.values())


def test_a_seed_repeats_the_results(event, tmp_path):
    again = tmp_path / "again.zip"
    warlog("tournament", "demo", "--players", PLAYERS, "--seed", 1, "--out", again, *SHORT)
    stories = []
    for path in (event, again):
        (tmp_path / "t").write_bytes(unzipped(path.read_bytes())["tournament.warlog"])
        stories.append(
            sorted(line[7:] for line in warlog("replay", tmp_path / "t").stdout.split("\n"))
        )
    assert stories[0] == stories[1] != [""]


def _swap(files, one, other):
    files[one], files[other] = files[other], files[one]


def _flip(files, name):
    data = files[name]
    files[name] = data[:-200] + bytes([data[-200] ^ 1]) + data[-199:]


CHANGES = {
    "is missing": lambda files, one, _: files.pop(one),
    "holds another log": _swap,
    "is invalid at record": lambda files, one, _: _flip(files, one),
    "cannot be read": lambda files, one, _: files.update({one: b"junk"}),
    "more than once": lambda files, one, other: files.update({f"copy/{one}": files[other]}),
    "no part of it": lambda files, one, _: files.update({"battles/extra.warlog": files[one]}),
    "'tournament.warlog' is missing": lambda files, *_: files.pop("tournament.warlog"),
    "is a battle's": lambda files, one, _: _swap(files, one, "tournament.warlog"),
    "INVALID at record": lambda files, *_: _flip(files, "tournament.warlog"),
}


@pytest.mark.parametrize("said", CHANGES)
def test_an_archive_with_a_log_swapped_missing_or_changed_exits_1(files, tmp_path, said):
    CHANGES[said](files, *list(files)[1:3])
    done = warlog("verify", zipped(files, tmp_path))
    assert (done.returncode, said in done.stdout) == (1, True), done.stdout


def test_it_may_be_unpacked_and_zipped_again_with_other_files(files, tmp_path):
    again = {f"My event/{name}": data for name, data in files.items()}
    again |= {"__MACOSX/._tournament.warlog": b"x", "My event/notes.txt": b"Fun", "My event/": b""}
    assert verify_path(zipped(again, tmp_path)).verdict == 0


def test_what_is_no_archive_or_too_large_is_unreadable(event, files, tmp_path, monkeypatch):
    (tmp_path / "cut.zip").write_bytes(event.read_bytes()[:5000])
    assert "not a whole zip" in verify_path(tmp_path / "cut.zip").problem
    assert verify_path(zipped({"photo.jpg": b"x"}, tmp_path)).verdict == 2
    monkeypatch.setattr(logfile, "MAX_FILE_BYTES", 100)
    assert "limits" in verify_path(event).problem


def test_the_tournaments_own_log_replays_and_audits_but_is_not_the_whole(event, files, tmp_path):
    (log := tmp_path / "tournament.warlog").write_bytes(files["tournament.warlog"])
    done = warlog("verify", log)
    assert (done.returncode, "battles were not checked" in done.stdout) == (3, True)
    assert "lots for the pairing" in warlog("audit", log, "--roll", 1).stdout
    assert "Bot 1" in warlog("replay", log, "--to", 5).stdout
    assert warlog("replay", log, "--html", tmp_path / "page.html").returncode == 2
    assert "unzip it" in warlog("audit", event).stderr


def _signed_again(data, signer, change):
    """The forgery of an operator, who holds the key."""
    plain = [msgspec.msgpack.decode(entry.public) for entry in logfile.load(data).entries]
    change(plain)
    head, entries = records.GENESIS, []
    for number, record in enumerate(plain):
        head = records.link(head, public := records.encode(record))
        entries.append(records.Entry(number, head, public))
    log = plain[0]["opening"]["log"]
    return logfile.dump(entries, signer.sign(log, len(plain) - 1, head, final=True)), head.hex()


def _unsigned(record):
    """As if its player had never pledged."""
    if written := record.get("written"):
        record["command"] = records.read_command(written, 0)
    kept = (name for name in records.Record.__struct_fields__ if name in record)
    return {name: record[name] for name in kept if name not in ("move", "written", "pledge")}


@pytest.mark.parametrize(
    ("forged", "said"),
    [
        ("the loser", "does not end in the hash"),
        ("the loser and the hash", "did not end as the tournament's log says"),
        ("the setup and the hash", "was not set up as"),
    ],
)
async def test_the_operator_cannot_swap_in_a_battle_that_is_sound_by_itself(
    server, stack, tmp_path, forged, said
):
    day = await cup(stack, server.url)
    match = await day.play((await day.begin())[0])
    await day.event.finish()
    files, name = unzipped(await day.event.export()), f"battles/{match.battle}.warlog"

    def change_battle(plain):
        plain[:] = map(_unsigned, plain)
        if "setup" in forged:
            plain[0]["opening"]["setup"]["game"]["rounds"] = 3
        else:
            plain[-1]["seat"] = plain[-1]["events"][0]["seat"] = 0
            plain[-1]["events"][-1]["winner"] = 1

    def change_hash(plain):
        report = next(one for one in plain if one.get("command", {}).get("type") == "report_end")
        report["command"]["hash"] = report["events"][0]["report"]["hash"] = head

    files[name], head = _signed_again(files[name], server.signer, change_battle)
    if "hash" in forged:
        own = "tournament.warlog"
        files[own], _ = _signed_again(files[own], server.signer, change_hash)
    report = verify_path(zipped(files, tmp_path))
    assert (report.verdict, report.tournament.bad_battle) == (1, match.battle)
    assert said in report.problem


async def test_a_ruling_cannot_be_kept_out_of_the_tournaments_log(server, stack, tmp_path):
    day = await cup(stack, server.url)
    (match,) = await day.begin()
    red, _ = await day.sit(match)
    (await server.rooms.find(red.id))._replica.delivered |= {
        (day.event.id, f"{match.number}/{report}-0") for report in ("dispute", "ruling")
    }
    await red.dispute("A favour, please", record=1)
    await (await day.event.battle(match.number)).rule("adjusted", "Hush", piece="B1", health=-1)
    await red.concede()
    await day.settled(match)
    assert "has a ruling that" in (await day.verified(tmp_path)).problem
