"""The third ruleset, in a server and clients that know nothing of it."""

import json

import pytest
from msgspec.structs import replace

from tests.client.test_terminal import choose, story, until
from tests.examples.reader import blocks
from tests.support import race, second_verifier
from tests.support.logs import LocalBattle, check
from tests.support.processes import ROOT, warlog
from warlog_client import Refused, connect
from warlog_client.terminal.app import WarlogApp
from warlog_engine import registry
from warlog_engine.view import Line
from warlog_lab import Game
from warlog_lab.checking.inspecting import inspect
from warlog_protocol.schema import json_schema


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    race.install(monkeypatch, tmp_path / "site")


def test_the_page_shows_the_file():
    shown = blocks(ROOT / "docs/authors/rulesets.md", "python")
    assert shown[0] == (race.FOLDER / "warlog_race.py").read_text()


def test_it_gains_facts_and_typed_lines_as_the_page_says(monkeypatch):
    names = {"replace": replace, "Line": Line}
    exec("".join(blocks(ROOT / "docs/authors/rulesets.md", "python")), names)
    monkeypatch.setitem(registry.rulesets(), "factual", names["RaceWithFacts"]())
    battle = LocalBattle(1, "factual").shadowed()
    step = battle.start().do(0, {"type": "run", "pace": "jog"})
    assert battle.journal.view(None).facts_as(names["Facts"]).turn == 1
    assert battle.journal.present(step, None).story == [
        Line("R1 reaches square 1.", "ran", 0, ("R1",))
    ]
    described = json.loads(json_schema(("factual", "race")))["rulesets"]
    assert described["factual"]["facts"]["$defs"]["Facts"]["required"] == ["turn"]
    assert "facts" not in described["race"]


def test_it_keeps_the_rules_but_verifies_only_in_part_where_it_is_not_installed(
    monkeypatch, tmp_path
):
    file = inspect(lambda: Game("race", seed=1), 1).file()
    assert second_verifier.check(file)
    (path := tmp_path / "race.warlog").write_bytes(file)
    monkeypatch.delenv("PYTHONPATH")
    done = warlog("verify", path, PYTHONHASHSEED="1")
    assert (done.returncode, "There is no ruleset" in done.stdout) == (3, True)


@pytest.mark.soak
async def test_it_is_played_to_its_end_in_the_terminal(server):
    async with connect(server.url, name="Runner") as client:
        with pytest.raises(Refused, match="Race has no option"):
            await client.create("race", options={"rounds": 3})
        battle = await client.create("race", bots=[None, "random"])
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            while battle.view.outcome is None:
                await choose(pilot, "enter")
            await until(pilot, lambda: battle.view.outcome.text in story(pilot.app))
            assert "has 0 to go." in story(pilot.app)
        assert check(await client.download(battle.id)).verdict == 0


async def test_a_game_with_no_board_is_played_in_the_terminal(server, monkeypatch, tmp_path):
    race.install(monkeypatch, tmp_path / "tricks", race.TRICKS)
    async with connect(server.url, name="Sharp") as client:
        battle = await client.create("tricks", bots=[None, "random"])
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            while battle.view.outcome is None:
                await choose(pilot, "enter")
            await until(pilot, lambda: battle.view.outcome.text in story(pilot.app))
            await pilot.press("down")
            assert "): The " in str(pilot.app.screen.query_one("#cards").content)
