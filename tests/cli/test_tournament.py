"""`warlog tournament`, against a real server."""

import asyncio
import csv
import json

import pytest

from tests.support.processes import warlog
from warlog_cli.console import BadInput
from warlog_cli.durations import seconds
from warlog_client import connect

ROSTER = "Winter Open;;\n\nPlayer;Club;E-mail\nAda;North;a@example.org\n=1+1;North;\nZoë;;\nDi;;\n"


@pytest.fixture
def run(server, tmp_path):
    async def run(*arguments, code=0):
        homes = {"WARLOG_HOME": str(tmp_path / "home"), "WARLOG_SERVER": server.url}
        done = await asyncio.to_thread(warlog, "tournament", *arguments, cwd=tmp_path, **homes)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run


async def as_json(run, *arguments):
    return json.loads(await run(*arguments, "--json"))


@pytest.mark.soak
async def test_an_organiser_runs_a_day_on_real_tables(run, tmp_path):
    (tmp_path / "players.csv").write_bytes(ROSTER.encode("cp1252"))
    shape = ("--rounds", 1, "--cut", 2, "--win", 1, "--draw", 0.5, "--time-limit", "1h30m")
    made = await as_json(run, "create", "--roster", "players.csv", "--real-tables", *shape)
    own, why = made["organiser"], ("--reason", "So it was")
    assert made["id"] in await run("list")
    assert "Personal link: http" in await run("sign-up", made["sign_up"], "Ed", "--club", "South")
    await run("check-in", own, "--all")
    await run("withdraw", (await as_json(run, "links", own))["entrants"]["Ed"])
    assert "Did you mean Ada?" in await run("amend", own, "Adda", "--club", "X", *why, code=2)
    await run("amend", own, "zoe", "--name", "Zoë K", *why)
    assert "use the organiser's link" in await run("pair", made["id"], code=2)
    drawn = await run("pair", own)
    assert "Round 1, not yet begun" in drawn and "warlog tournament begin" in drawn
    assert "reason" in await run("pair-by-hand", own, "Ada", "=1+1", code=2)
    await run("pair-by-hand", own, "Ada", "=1+1", *why)
    await run("begin", own)
    tables = {row["first"]: row["table"] for row in await as_json(run, "pairings", made["id"])}
    ours = tables.pop("Ada")
    await run("pause", own, *why)
    await run("give-time", own, "30 min", *why)
    assert "Every clock is paused." in await run("show", made["spectators"])
    await run("resume", own)
    assert "one of: Ada, =1+1," in await run("result", own, ours, "Di", *why, code=2)
    await run("result", made["referee"], ours, "=1+1", "--scores", "30-10", *why)
    assert "1 table with no result" in await run("pair", own, code=2)
    await run("result", own, *tables.values(), "draw", *why)
    assert "--despite-scores" in await run("correct", own, ours, "ada", *why, code=2)
    corrected = await run("correct", own, ours, "ada", "--despite-scores", *why)
    assert "Ada over =1+1, 10 to 30, with the lower score (corrected" in corrected
    await run("adjust", own, "=1+1", "--points", 2, *why)
    await run("pair", own)
    await run("begin", own)
    await run("result", own, 1, "Ada", *why)
    assert "Final\n" in await run("bracket", own)
    assert "winner will be Ada.\nThe tournament is won by Ada" in await run("finish", own)

    await run("export", own, "--out", "s.csv")
    await run("export", own)
    with (tmp_path / "s.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["name"], row["points"]) for row in csv.DictReader(file)]
    assert rows[:3] == [("Ada", "1"), ("'=1+1", "2"), ("Zoë K", "0.5")]
    done = warlog("verify", tmp_path / f"{made['id']}.zip")
    assert (done.returncode, done.stdout.count("By hand, at round")) == (0, 3)
    assert "adjusted by hand, by +2: =1+1" in done.stdout
    assert b"example.org" not in (tmp_path / "data/warlog.db-wal").read_bytes()


async def test_a_round_is_sat_out_and_a_cheat_is_not_crowned(run, server, stack):
    host = await stack.enter_async_context(connect(server.url, name="Host"))
    event = await host.organise("damn", rounds=1, check_in=False, online=False)
    await event.send("enter", people=[{"name": name} for name in ("Ada", "Bo", "Cy")])
    await event.pair()
    own, why, cy = event.own_link, ("--reason", "So it was"), (await event.links()).entrants[3]
    told = await run("sit-out", cy, "--as-draw")
    assert "unless the organiser grants" in told and "Table 1: " in told
    await event.sit_out(entrant=3, as_draw=True, reason="A wedding")
    await event.begin()
    await run("result", own, 1, "Ada", *why)
    await run("withdraw", own, "Ada", *why)
    assert "Use `disqualify` first" in await run("finish", own, code=2)
    await run("disqualify", own, "Ada", *why)
    told = (await run("finish", own)).splitlines()
    assert told[0] == "The winner will be Cy."
    assert told[-1].startswith("-     Ada") and told[-1].endswith("disqualified")


@pytest.mark.soak
async def test_lists_late_entry_a_new_link_and_a_dispute(run, server, stack, tmp_path):
    made = await as_json(run, "create", "--lists", "--no-check-in", "--bank", "20m")
    own, why, links = made["organiser"], ("--reason", "So it was"), {}
    (tmp_path / "big.toml").write_text(warlog("army", "example", "gang").stdout)
    for name in ("Ada", "Bo"):
        links[name] = (await run("enter", own, name)).split()[-1]
        assert "this battle allows" in await run("army", links[name], "big.toml", code=2)
        await run("army", links[name], "outriders")
    (tmp_path / "odd.csv").write_text("unit,gear\nBeest,\nLeader,Pistle\n")
    faults = (await run("army", links["Bo"], "odd.csv", code=2)).splitlines()
    assert [line[:7] for line in faults] == ["That li", "Line 2:", "Line 3:"]
    await run("pair", own)
    await run("begin", own)
    assert "late entry" in await run("enter", own, "Cy", code=2)
    assert "▄" in await run("enter", own, "Cy", "--qr", *why)
    old, links["Ada"] = links["Ada"], (await run("reissue", own, "Ada", *why)).split()[-1]
    assert "replaced" in await run("withdraw", old, code=2)

    battles = []
    for name, link in links.items():
        client = await stack.enter_async_context(connect(server.url, name=name))
        battles.append(await (entrant := await client.enter(link)).next_battle())
    for battle in battles:
        await battle.next_prompt()
        await battle.send({"type": "deploy_rest"})
    assert "paused by the referee" in await run("pause", made["referee"], "--table", 1, *why)
    assert "Play resumes." in await run("resume", made["referee"], "--table", 1, *why)
    await battles[1].dispute("Too lucky", roll=1)
    await entrant.until(lambda: entrant.view.cases)
    assert "Not yet ruled on" in await run("show", own)
    assert "The recomputed faces match the log." in await run("rule", made["referee"], 1)
    assert "running" in await run("rule", own, 1, "adjusted", "--points", 1, *why, code=2)
    assert "an adjustment" in await run("rule", own, 1, "adjusted", "--time", "2m", *why)
    await battles[0].concede()
    await entrant.until(lambda: entrant.view.next)
    assert "no roll 99" in await run("dispute", links["Ada"], "--roll", 99, *why, code=2)
    assert "records 0 to" in await run("dispute", links["Ada"], "--record", 99, *why, code=2)
    await run("dispute", links["Ada"], "--record", 3, *why)
    assert "a win for Ada" in await run("rule", own, 2, "awarded", "--winner", "Ada", *why)


async def test_only_its_creator_replaces_the_organisers_link_and_needs_no_link_for_it(run):
    made = await as_json(run, "create", "--name", "Host", "--visibility", "unlisted")
    old, why = made["organiser"], ("--reason", "It was seen")
    assert "who created" in await run("reissue", old, "organiser", "--name", "Thief", *why, code=2)
    new = await as_json(run, "reissue", made["id"], "organiser", "--name", "Host", *why)
    assert "replaced" in await run("links", old, code=2)
    assert (await as_json(run, "links", new["link"]))["referee"] == made["referee"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["create", "--tiebreaks", "luck"], "try buchholz"),
        (["show", "http://[bad/tournaments/x"], "not an address"),
        (["create", "--win", "0.3"], "0.5"),
        (["create", "--option", "sides=3"], "two players"),
        (["create", "--bank", "20"], "A time is like"),
        (["create", "--roster", "absent.csv"], "Cannot read"),
        (["show", "nosuchid"], "nor a tournament"),
        (["export", "nosuchid", "--out", "a.xlsx"], ".zip, .csv or .json"),
        (["demo", "--bot", "clever"], "no bot"),
    ],
)
async def test_bad_input_gets_a_sentence_and_exit_2(run, arguments, said):
    assert said in await run(*arguments, code=2)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("45s", 45), ("20 min", 1200), ("1H30M", 5400), ("1.5 hours", 5400), ("3 days", 259_200)],
)
def test_times_are_read_as_people_type_them(text, wanted):
    assert seconds(text) == wanted


@pytest.mark.parametrize("text", ["", "20", "1:30", "5 months", "-5m", "1h30", "999d"])
def test_a_time_that_could_mean_two_things_is_refused(text):
    with pytest.raises(BadInput):
        seconds(text)


async def test_a_double_elimination_of_best_of_threes_is_scheduled_and_reported(run, tmp_path):
    (tmp_path / "players.txt").write_text("Ada\nBo\n")
    shape = ("--format", "double-elimination", "--best-of", 3, "--starts-at", "in 2h")
    made = await as_json(run, "create", "--roster", "players.txt", "--real-tables", *shape)
    own, why = made["organiser"], ("--reason", "So it was")
    assert "starts on" in await run("list")
    assert "already passed" in await run("schedule", own, "2020-01-01 9:00", *why, code=2)
    assert "in 2d 23h" in await run("schedule", own, "in 71h30m", *why)
    for step in (("check-in", own, "--all"), ("pair", own), ("begin", own)):
        await run(*step)
    assert "Table 1, game 2" in await run("result", own, 1, "Bo", *why)
    assert "game 1: a win for Ada" in await run("correct", own, 1, "Ada", *why)
    assert "leave out" in await run("result", own, 1, "Bo", "--games", "2-0", *why, code=2)
    assert "won by Bo, 2-1" in await run("result", own, 1, "Bo", "--games", "2-1", *why)
    assert "Grand final" in await run("pair", own)
    await run("begin", own)
    await run("result", own, 1, "Bo", "--games", "2-0", *why)
    assert "The winner will be Bo" in await run("bracket", own)
