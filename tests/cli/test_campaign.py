"""`warlog campaign`, against a real server."""

import asyncio
import json

import pytest

from tests.cli.terminals import terminal
from tests.support import bulk
from tests.support.processes import warlog
from warlog_client import connect


@pytest.fixture
def run(server, tmp_path):
    async def run(*arguments, code=0):
        homes = {"WARLOG_HOME": str(tmp_path / "home"), "WARLOG_SERVER": server.url}
        done = await asyncio.to_thread(warlog, "campaign", *arguments, cwd=tmp_path, **homes)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run


@pytest.mark.soak
async def test_a_group_keeps_its_armies(run, tmp_path):
    (tmp_path / "mine.csv").write_text("Unit;Qty;Name\nLeader;1;Old Tom\nInfantry;4;\n")
    made = json.loads(await run("create", "--rule", "islands=7", "--json"))
    own, why = made["organiser"], ("--reason", "From our notes")
    ada, bram = [
        (await run("sign-up", made["sign_up"], who)).split()[-1] for who in ("Ada", "Bram")
    ]
    assert json.loads(await run("links", own, "--json"))["entrants"] == {"Ada": ada, "Bram": bram}
    assert "give `list`" in await run("do", ada, "muster", code=2)
    await run("do", ada, "muster", "list=mine.csv")
    await run("do", bram, "muster", "list=Line Company")
    assert "has 0" in await run("do", ada, "level", "unit=old tom", "stat=Armour", code=2)
    await run("do", own, "correct", "sheet=Old Tom", "field=XP", "value=6", *why)
    assert "Armor 5 → 6" in await run("do", ada, "Level up", "unit=old tom", "stat=Armour")
    await run("challenge", ada, "hearthstone", "--against", "bram", "--with", "Old Tom")
    assert "begins, as battle" in await run("accept", own, "--for", "Bram", *why)
    assert "Hearthstone  Ada and Bram" in await run("show", made["id"])
    assert "XP corrected from 0 to 6. [the organiser: From our notes" in await run(
        "history", ada, "Old Tom"
    )
    await run("export", ada, "--out", "sheets.csv")
    assert '"Old Tom","Ada"' in (tmp_path / "sheets.csv").read_text("utf-8-sig")


async def test_a_match_is_played_disputed_and_ruled_on_in_the_terminal(
    run, server, stack, tmp_path
):
    client = await stack.enter_async_context(connect(server.url, name="Host"))
    saga = await client.organise_campaign("penance")
    for number, name in enumerate(("Ada", "Bram"), 1):
        await saga.do("enter", name=name)
        pilot = {"name": f"Pilot {number}", "faction": "church", "frame": "warden"}
        await saga.do("enlist", entrant=name, reason="Asked", **pilot)
    await saga.challenge("cloister", against="Bram", entrant="Ada", reason="Asked")
    await saga.do("accept", entrant="Bram", reason="Asked")
    own, why = await saga.reissue("organiser", "It was seen"), ("--reason", "So it was")
    ada = (await run("reissue", own, "ada", *why)).split()[-1]

    async with terminal("campaign", "play", ada, home=tmp_path) as screen:
        await screen.shows("Ada (you)")
        screen.type("c/dispute record 1 Odd\r")
        await saga.until(lambda: saga.view.matches["1"].dispute)
        assert "Disputed, record 1: Odd" in await run("rule", own, 1)
        assert "ruled on" in await run("rule", own, 1, "awarded", "--winner", "bram", *why)
        await screen.shows("Victory for Bram")
        screen.type("q")
        await screen.shows("has what came of it")
    assert "Victory for Bram" in (await saga.settled(1)).result


@pytest.mark.parametrize("seed", range(1, bulk(2, soak=11)))
@pytest.mark.parametrize("ruleset", ["penance", "damn"])
def test_the_demo_plays_its_battles_and_its_archive_verifies(tmp_path, ruleset, seed):
    size = bulk(("--battles", 2, "--option", "rounds=2"), soak=("--battles", 5))
    done = warlog(
        "campaign", "demo", "--ruleset", ruleset, *size, "--seed", seed, "--out", tmp_path / "c.zip"
    )
    assert done.returncode == 0, done.stderr[-500:]
    verified = warlog("verify", tmp_path / "c.zip")
    assert (verified.returncode, f"{size[1]} battles checked" in verified.stdout) == (0, True)
