import asyncio
import json
import os
import subprocess
import sys

import pytest

from tests.support import bulk, eventually
from tests.support.logs import IN_THE_OPEN, LocalBattle, check, find, resigned
from tests.support.players import LONG_FIGHT
from tests.support.processes import WARLOG, warlog
from tests.support.wire import deployed
from warlog_client import connect
from warlog_lab.demos.battle import run_demo
from warlog_server.app import running
from warlog_server.rooms import answers
from warlog_server.settings import Settings


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "a.warlog"
    done = warlog("demo", "--seed", 1, "--out", path, PYTHONHASHSEED="1")
    assert (done.returncode, "Victory" in done.stdout, "Round 1" in done.stderr) == (0, True, True)
    return path


def as_json(*arguments, code=0):
    done = warlog(*arguments, "--json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def test_the_demo_verifies_and_says_whether_the_signer_was_checked(demo):
    done = warlog("verify", demo)
    (report,) = as_json("verify", demo)["files"]
    assert (done.returncode, report["signer"] in done.stdout) == (0, True)
    assert "signer was not checked" in done.stdout
    assert "not checked" not in warlog("verify", demo, "--key", report["signer"].upper()).stdout
    assert warlog("verify", demo, "--key", "0" * 64).returncode == 1


def rolls_of_demo(folder, *arguments, **environment):
    assert warlog("demo", *arguments, "--out", folder / "b", **environment).returncode == 0
    return as_json("audit", folder / "b")["rolls"]


@pytest.mark.parametrize("hash_seed", bulk(["2"], soak=["2", "777"]))
def test_one_seed_gives_the_same_battle_under_any_hash_seed(demo, tmp_path, hash_seed):
    assert (
        rolls_of_demo(tmp_path, "--seed", 1, PYTHONHASHSEED=hash_seed)
        == as_json("audit", demo)["rolls"]
    )


async def test_the_demo_waits_for_its_witnesses_however_slow_they_are(monkeypatch):
    monkeypatch.setattr(answers, "PATIENCE", 0)
    played = await run_demo("damn", LONG_FIGHT | {"rounds": 1}, ["sensible"], 1, None, [].append)
    report = check(played.file)
    assert report.rolls and [one.rolls_witnessed for one in report.players] == [report.rolls] * 2


def test_another_seed_gives_another_battle(tmp_path):
    one, other = (
        rolls_of_demo(tmp_path, "--seed", seed, "--option", "rounds=1") for seed in (1, 2)
    )
    assert one != other


def test_audit_keeps_its_contract(demo):
    audit = as_json("audit", demo)
    assert {"battle", "secret", "commitment", "entropy", "rolls", "luck"} <= set(audit)
    assert {"number", "record", "key_index", "key", "sides", "faces"} <= set(audit["rolls"][0])
    assert as_json("audit", demo, "--roll", 3)["rolls"] == [audit["rolls"][2]]
    assert audit["rolls"][2]["key"] in warlog("audit", demo, "--roll", 3).stdout
    assert "Luck of seat 1" in warlog("audit", demo).stdout


def test_replay_tells_the_story_or_shows_the_table_at_a_record(demo):
    story = warlog("replay", demo).stdout
    assert story.index("the battle begins.") < story.index("Roll 1,") < story.index("Victory")
    views = [as_json("replay", demo, *to)["view"] for to in (["--to", 0], ["--to", 9], [])]
    assert [view["status"] for view in views] == ["open", "running", "ended"]
    assert "R1" in warlog("replay", demo, "--to", 9).stdout


def test_verify_exits_with_the_worst_verdict_and_names_the_record(demo, tmp_path):
    battle = LocalBattle(3, options=IN_THE_OPEN).start().play(("sensible",) * 2, until=40)
    plain = battle.records()
    number, roll = find(plain, "roll")
    roll["faces"][0] = roll["faces"][0] % 6 + 1
    files = {3: battle.file(), 2: b"hello", 1: resigned(plain)}
    paths = [demo]
    for code, data in files.items():
        paths.append(tmp_path / str(code))
        paths[-1].write_bytes(data)
        assert as_json("verify", *paths, code=code)["files"][-1]["verdict"] == code
    assert f"INVALID at record {number}" in warlog("verify", paths[-1]).stdout
    disputed = warlog("audit", paths[-1], "--roll", 1)
    assert (disputed.returncode, "do NOT match" in disputed.stdout) == (1, True)


def test_a_forged_name_cannot_steer_the_terminal(tmp_path):
    plain = LocalBattle().start().records()
    find(plain, "seated")[1]["name"] = "\x1b[2J\x9b"
    (tmp_path / "f").write_bytes(resigned(plain))
    for arguments in (["replay"], ["replay", "--json"], ["replay", "--to", 2], ["verify"]):
        done = warlog(*arguments, tmp_path / "f")
        assert done.stdout and not {"\x1b", "\x9b"} & set(done.stdout + done.stderr)


def test_a_narrow_encoding_or_a_closed_pipe_does_not_make_a_log_look_invalid(demo):
    done = warlog("replay", demo, PYTHONIOENCODING="ascii")
    assert (done.returncode, "Victory" in done.stdout) == (0, True)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*WARLOG, "verify", demo], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_odds_and_catalogue():
    odds = as_json("odds", "damn", "--damage", 3, "--armor", 2)
    assert odds == {"damage": {"0": "1/2", "1": "5/16", "2": "5/32", "3": "1/32"}}
    assert as_json("odds", "damn", "--damage", 0, "--armor", 2) == {"damage": {"0": "1/1"}}
    assert "31.3%" in warlog("odds", "damn", "--damage", 3, "--armor", 2).stdout
    assert len(as_json("catalog", "damn")["units"]) == 80
    assert "Rocket Launcher" in warlog("catalog", "damn").stdout


def test_the_catalogue_is_searched_by_section_and_by_words():
    found = as_json("catalog", "damn", "units", "NATURE\u2019S", "wrath")
    assert [unit["id"] for unit in found["units"]] == ["tala", "hammer-of-gaia"]
    assert "Ground Shaker: Once a battle." in warlog("catalog", "damn", "leviathan").stdout
    assert "Its sections are units," in warlog("catalog", "damn", "zzz").stdout
    assert "Did you mean units sniper?" in warlog("catalog", "damn", "unitz", "snipr").stdout
    assert " melee " in warlog("catalog", "damn", "units", "zealot").stdout


def test_army_check_gives_the_cost_or_every_fault(tmp_path):
    (file := tmp_path / "list.toml").write_text(warlog("army", "example", "Gang").stdout)
    assert as_json("army", "check", file)["cost"] == 345
    file.write_text(file.read_text().replace("Marine", "Marnie").replace("Shotgun", "Claws"))
    faults = as_json("army", "check", file, code=1)["faults"]
    assert [fault["place"] for fault in faults] == ["line 19", "line 30"]
    file.write_bytes(bytes(range(256)))
    assert warlog("army", "check", file).returncode == warlog("army", "check", "no").returncode == 2


@pytest.mark.soak
def test_penance_has_its_demo_odds_catalogue_and_a_replay_that_shows_all(tmp_path):
    def fought(hash_seed):
        arguments = (
            "--ruleset",
            "penance",
            "--scenario",
            "last-bell",
            "--option",
            "seats=per_casket",
            *bulk(("--option", "rounds=3"), soak=()),
        )
        done = warlog("demo", *arguments, "--seed", 1, cwd=tmp_path, PYTHONHASHSEED=hash_seed)
        assert (done.returncode, "Secret" in done.stderr) == (0, False)
        return warlog("replay", "demo.warlog", cwd=tmp_path).stdout

    story = fought("1")
    assert story == fought("2")
    assert "Secret: Bellwright B1 drew" in story
    assert "B1 draw (" in warlog("replay", "demo.warlog", "--to", 20, cwd=tmp_path).stdout
    total = as_json("odds", "penance", "--advantage", -2)["total"]
    assert (list(total), total["0"], total["10"]) == (
        [str(n) for n in range(11)],
        "19/144",
        "1/1296",
    )
    assert len(as_json("catalog", "penance")["decks"]) == 16
    assert "enemies within 3 hexes gain 2 Taint" in warlog("catalog", "penance").stdout


async def test_list_export_watch_and_demo_against_a_server(server, dial, tmp_path, demo):
    def online(*arguments):
        return asyncio.to_thread(warlog, *arguments, "--server", server.url, cwd=tmp_path)

    match = await deployed(dial, server.url)
    await match.attack(2)
    assert "Red player v Blue player" in (await online("list")).stdout
    assert json.loads((await online("list", "--json")).stdout)[0]["log"] == match.log
    assert (await online("export", match.log, "--out", "running.warlog")).returncode == 0
    audit = as_json("audit", tmp_path / "running.warlog", "--roll", 3)
    assert (audit["secret"], audit["rolls"][0]["faces"]) == (None, audit["rolls"][0]["recomputed"])

    receipt = (await match.players[0].ask("receipt", log=match.log))["receipt"]
    (tmp_path / "receipt").write_text(json.dumps(receipt))
    await match.players[0].command(match.log, {"type": "concede"})
    assert "Red concedes." in (await online("watch", match.log)).stdout
    await online("export", match.log)
    done = warlog("verify", f"{match.log}.warlog", "--receipt", "receipt", cwd=tmp_path)
    assert (done.returncode, "The receipt matches" in done.stdout) == (0, True)
    assert warlog("verify", demo, "--receipt", "receipt", cwd=tmp_path).returncode == 2
    (tmp_path / "receipt").write_text(json.dumps(receipt | {"number": 3}))
    assert warlog("verify", "running.warlog", "--receipt", "receipt", cwd=tmp_path).returncode == 2

    assert (await online("demo", "--option", "rounds=1", "--map", "tidewater")).returncode == 0
    assert "Bot 1 v Bot 2" in (await online("list", "--status", "ended")).stdout
    assert (await online("list", "--before", match.log)).stdout == "No older battles.\n"
    page = server.url.replace("ws", "http")
    lost = await asyncio.to_thread(warlog, "list", "--before", "nope", "--server", page)
    assert (lost.returncode, "no battle 'nope'" in lost.stderr) == (2, True)
    unknown = await online("export", "nope")
    assert (unknown.returncode, "no battle 'nope'" in unknown.stderr) == (2, True)
    port = server.url.rpartition(":")[2]
    taken = warlog("serve", cwd=tmp_path, WARLOG_PORT=port)
    assert (taken.returncode, "Cannot listen" in taken.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("audit missing.warlog", "no such file"),
        ("audit hjtf3consgajqww5", "`warlog export` first"),
        ("replay .", "is a directory"),
        ("audit DEMO --roll 0", "no roll 0"),
        ("replay DEMO --to 9999", "no record 9999"),
        ("verify DEMO --key abc", "64 hex digits"),
        ("verify DEMO --receipt DEMO", "not a usable receipt"),
        ("odds damn --damage -1 --armor 2", "--damage"),
        ("odds damn --damage 2", "--armor"),
        ("odds penance --advantage 3", "--advantage"),
        ("demo --ruleset penance --scenario picnic", "no scenario 'picnic'"),
        ("catalog chess", "no ruleset 'chess'"),
        ("demo --map moon", "no map 'moon'"),
        ("demo --bot random --bot random --bot random", "2 seats"),
        ("demo --bot clever", "no bot 'clever'"),
        ("demo --option rounds", "NAME=VALUE"),
        ("demo --option rounds=many", "rounds"),
        ("demo --out nowhere/a.warlog", "Cannot write"),
        ("list --server localhost", "ws://HOST:PORT"),
        ("play", "needs a terminal"),
        ("play --referee --role Red", "takes no seat"),
        ("serve --data DEMO", "data folder"),
        ("fight", "No such command"),
    ],
)
def test_bad_input_gets_one_sentence_and_exit_2(demo, tmp_path, arguments, cause):
    done = warlog(*[demo if word == "DEMO" else word for word in arguments.split()], cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


async def test_the_feed_and_export_work_with_a_password_and_a_private_link(tmp_path):
    async with running(Settings(port=0, data=tmp_path, password="club")) as server:
        refused = await asyncio.to_thread(warlog, "list", "--server", server.url)
        assert (refused.returncode, "Give it with --password" in refused.stderr) == (2, True)
        options = ("--server", server.url, "--password", "club")
        feed = await asyncio.create_subprocess_exec(
            *WARLOG, "feed", "--moves", *options, stdout=subprocess.PIPE
        )
        try:
            async with connect(server.url, name="Red", password="club") as red, asyncio.timeout(60):
                private = await red.create("damn", title="Secret", visibility="private")
                public = await red.create("damn", title="Open day")
                assert b"Open day: Red v (invited)" in await feed.stdout.readline()
                await eventually(lambda: len(server.rooms._live[public.id].followers.audiences) > 1)
                await public.concede()
                told = b"".join([await feed.stdout.readline() for _ in range(3)]).decode()
                assert (f"{public.id}  Red concedes." in told, "ended" in told) == (True, True)
        finally:
            feed.kill()
            await feed.wait()
        for battle, code in ((private.id, 2), (private.link, 0)):
            done = await asyncio.to_thread(warlog, "export", battle, *options, cwd=tmp_path)
            assert done.returncode == code


def test_a_page_is_not_made_of_a_broken_log_nor_written_over_its_log(demo, tmp_path):
    data, page = demo.read_bytes(), tmp_path / "a.html"
    (cut := tmp_path / "cut.warlog").write_bytes(data[:-200])
    assert warlog("replay", cut, "--html", page, "--to", 1).returncode == 1
    assert warlog("replay", demo, "--html", demo).returncode == 2
    assert (page.exists(), demo.read_bytes()) == (False, data)


@pytest.mark.parametrize("source", ["import missing", "raise SystemExit(1)", "class Game: ..."])
def test_a_broken_ruleset_is_named_once_and_passed_over(demo, tmp_path, source):
    (info := tmp_path / "broken-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[warlog.rulesets]\nchess = broken:Game\n")
    (tmp_path / "broken.py").write_text(source)
    done = warlog("verify", demo, demo, PYTHONPATH=str(tmp_path))
    assert (done.returncode, done.stderr.count("The ruleset chess")) == (0, 1)


def test_redirected_output_is_utf_8_whatever_the_code_page():
    assert "″" in warlog("catalog", "damn", PYTHONIOENCODING="cp1252").stdout
    assert "″" in warlog("audit", "6″.warlog", PYTHONIOENCODING="cp1252").stderr


def test_on_windows_no_argument_is_expanded_but_the_files_to_verify(tmp_path):
    """Typer asks `os.name`, and only of the process's own arguments."""
    as_windows = "import os, typer.core, warlog_cli.main as m; from unittest.mock import Mock;"
    as_windows += "typer.core.os = Mock(wraps=os, environ=os.environ); typer.core.os.name = 'nt'"
    (tmp_path / "a.warlog").touch()
    command = [sys.executable, "-c", as_windows + "; m.main()", "audit", "*.warlog"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "*.warlog" in done.stderr
    assert "a.warlog" in warlog("verify", "*.warlog", cwd=tmp_path).stdout
