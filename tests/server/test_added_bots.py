"""House bots that a package adds. They run in real processes."""

import os
from functools import partial
from pathlib import Path

import psutil
import pytest
from structlog.testing import capture_logs

from tests.support import eventually, ownbots, race
from tests.support.logs import check
from warlog_client import Refused, connect
from warlog_engine import registry
from warlog_engine.choices import random_bot
from warlog_replay import logfile
from warlog_replay.botanswers import ONLY_IDLE
from warlog_replay.records import read_record
from warlog_server.app import running
from warlog_server.settings import Settings

JOG = {"type": "run", "pace": "jog"}


@pytest.fixture
def install(monkeypatch, tmp_path):
    race.install(monkeypatch, tmp_path / "race")
    yield partial(ownbots.install, monkeypatch, tmp_path / "site")
    registry.added_bots.cache_clear()


async def moves_of_the_house(client, battle):
    entries = logfile.load(await client.download(battle.id)).entries
    records = [read_record(entry.public, entry.number) for entry in entries]
    return [record.command for record in records if record.seat == 1 and record.command]


async def spinner():
    file = Path(os.environ["WARLOG_HOME"] + ".pid")
    return psutil.Process(int(await eventually(lambda: file.exists() and file.read_text())))


async def test_a_package_adds_bots_and_a_client_names_no_module(install, server):
    install(dashing="dashing", broken="nowhere:bot", random="raising")
    install("warlog.bots.penance", looking="looking")
    async with connect(server.url, name="Ada") as client:
        assert {one.id: one.bots for one in client.server.rulesets if one.id != "damn"} == {
            "penance": ["broken", "dashing", "looking", "random", "searching", "sensible"],
            "race": ["broken", "dashing", "random"],
        }
        free = await client.create("race")
        for name in ("tests.support.ownbots:dashing", "this:s", "looking"):
            with pytest.raises(Refused, match="There is no bot"):
                await client.create("race", bots=[None, name])
            with pytest.raises(Refused, match="There is no bot"):
                await free.send({"type": "seat_bot", "bot": name})
        with capture_logs() as logs:
            duel = await client.create("penance", bots=[None, "looking"], options={"rounds": 1})
            await duel.play(random_bot)
        assert check(await client.download(duel.id)).verdict == 0
        assert [line for line in logs if line["log_level"] == "error"] == []


async def test_whatever_a_bot_does_wrong_gets_the_default_answer(install, server):
    install(erratic="erratic")
    async with connect(server.url, name="Ada") as client:
        with capture_logs() as logs:
            battle = await client.create("race", bots=[None, "erratic"])
            await battle.play(lambda *_: JOG)
        file = await client.download(battle.id)
        paces = [move["pace"] for move in await moves_of_the_house(client, battle)]
    assert (paces[:7], check(file).verdict) == (["jog"] * 6 + ["dash"], 0)
    problems = [line["problem"] for line in logs if line.get("bot") == "erratic"]
    causes = ("ZeroDivisionError", "not None", "fly", "decides nothing", "SystemExit", "ended")
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True)), problems


async def test_a_bot_that_spins_delays_no_other_room_and_ends_with_the_server(install, tmp_path):
    install(spinning="spinning", dashing="dashing")
    settings = Settings(port=0, data=tmp_path / "data", bot_seconds=600, max_bot_processes=1)
    async with running(settings) as server, connect(server.url, name="Ada") as client:
        stuck = await client.create("race", bots=[None, "spinning"])
        await stuck.next_prompt()
        await stuck.send(JOG)
        process = await spinner()
        for bot in ("random", "dashing"):
            await (await client.create("race", bots=[None, bot])).play(lambda *_: JOG)
        assert (await moves_of_the_house(client, stuck), process.is_running()) == ([], True)
    await eventually(lambda: not process.is_running())


async def test_a_slow_bot_of_a_rulesets_own_is_stopped_too(install, tmp_path, monkeypatch):
    (folder := tmp_path / "own").mkdir()
    (folder / "relay.py").write_text(
        "from tests.support.ownbots import spinning\n"
        f"from {type(registry.rulesets()['race']).__module__} import Race\n"
        "class Relay(Race):\n    id, bots = 'relay', {'own': spinning}\n"
    )
    monkeypatch.syspath_prepend(folder)
    install("warlog.rulesets", relay="relay:Relay")
    monkeypatch.setitem(registry.rulesets(), "relay", registry.rulesets.__wrapped__()["relay"])
    settings = Settings(port=0, data=tmp_path / "data", bot_seconds=0.5)
    async with running(settings) as server, connect(server.url, name="Ada") as client:
        battle = await client.create("relay", bots=[None, "own"])
        await battle.next_prompt()
        with capture_logs() as logs:
            await battle.send(JOG)
            await eventually(lambda: moves_of_the_house(client, battle))
        assert await moves_of_the_house(client, battle) == [JOG]
        assert [line["problem"] for line in logs] == ["It gave no answer in 0.5 seconds."]
        await eventually(lambda: not server.node.bots._ending)


async def test_a_bot_that_only_changes_its_standing_orders_is_moved_on(install, server):
    install(dithering="dithering")
    army = {"units": [{"unit": "infantry", "count": 2}]}
    options = {"rounds": 1, "groups": True, "squads": [army, army]}
    async with connect(server.url, name="Ada") as client:
        with capture_logs() as logs:
            battle = await client.create("damn", bots=[None, "dithering"], options=options)
            await battle.play(registry.rulesets()["damn"].bots["sensible"])
    problems = {line["problem"] for line in logs if "bot" in line}
    assert problems == {ONLY_IDLE}
