"""`warlog campaign`, against a real server."""

import asyncio
import json

import pytest

from tests.support import bulk
from tests.support.processes import warlog


@pytest.fixture
def run(server, tmp_path):
    async def run(*arguments, code=0):
        homes = {"WARLOG_HOME": str(tmp_path / "home"), "WARLOG_SERVER": server.url}
        done = await asyncio.to_thread(warlog, "campaign", *arguments, cwd=tmp_path, **homes)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run


async def test_a_group_keeps_its_armies(run, tmp_path):
    (tmp_path / "mine.csv").write_text("Unit;Qty;Name\nLeader;1;Old Tom\nInfantry;4;\n")
    made = json.loads(await run("create", "--rule", "islands=7", "--json"))
    own, why = made["organiser"], ("--reason", "From our notes")
    ada, bram = [(await run("join", made["sign_up"], name)).strip() for name in ("Ada", "Bram")]
    await run("do", ada, "muster", "list=mine.csv")
    await run("do", bram, "muster", "list=Line Company")
    assert "has 0" in await run("do", ada, "level", "unit=old tom", "stat=Armour", code=2)
    await run("do", own, "correct", "sheet=Old Tom", "field=XP", "value=6", *why)
    assert "Armor 5 → 6" in await run("do", ada, "Level up", "unit=old tom", "stat=Armour")
    await run("challenge", ada, "hearthstone", "--against", "bram", "--with", "Old Tom")
    assert "begins, as battle" in await run("accept", bram)
    assert "Hearthstone  Ada and Bram" in await run("show", made["id"])
    assert "XP corrected from 0 to 6. [the organiser: From our notes" in await run(
        "history", ada, "Old Tom"
    )
    await run("export", ada, "--out", "sheets.csv")
    assert '"Old Tom","Ada"' in (tmp_path / "sheets.csv").read_text("utf-8-sig")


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
