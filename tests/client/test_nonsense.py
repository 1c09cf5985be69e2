"""With every sentence replaced by nonsense, the terminal lays out and colours the same screen."""

from itertools import groupby

import pytest
from textual.widgets import RichLog, Static

from tests.client.test_terminal import choice, until
from tests.support.nonsense import eventful, speak_nonsense
from warlog_client import Refused, connect
from warlog_client.terminal import words
from warlog_client.terminal.app import WarlogApp


async def shown(client, battle):
    """The styles of the story and of the panels, in order, and the question that is asked."""
    await client.leave(await client.join(battle.id))
    battle = await client.join(battle.id)
    async with WarlogApp(client, battle).run_test(size=(400, 40)) as pilot:
        await until(pilot, lambda: choice(pilot.app))
        screen = pilot.app.screen
        segments = (one for line in screen.query_one(RichLog).lines for one in line)
        story = [style for style, _ in groupby(one.style for one in segments)]
        panels = [screen.query_one(f"#{name}", Static).content for name in ("status", "cards")]
        return story, [one.spans for one in panels], screen.orders.choice.label


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
async def test_a_battle_looks_the_same(server, monkeypatch, ruleset):
    async with connect(server.url, name="Ref") as referee, connect(server.url, name="Ada") as ada:
        battle = await eventful(referee, ada, ruleset)
        *plain, question = await shown(ada, battle)
        speak_nonsense(monkeypatch)
        *garbled, other_question = await shown(ada, battle)
    assert other_question != question and len(set(plain[0])) >= 6
    assert garbled == plain


async def test_each_fault_of_a_list_still_has_its_line(server, monkeypatch, tmp_path):
    (file := tmp_path / "list.csv").write_text("unit,count\n" + "dragon,1\n" * 12)

    async def complaint():
        with pytest.raises(Refused) as refusal:
            await battle.bring(file)
        assert len(refusal.value.faults) == 12
        return words.complaint(refusal.value).splitlines()

    async with connect(server.url, name="Ada") as client:
        battle = await client.create("damn", bots=[None, "random"])
        plain = await complaint()
        speak_nonsense(monkeypatch)
        garbled = await complaint()
    assert (plain[0], plain[1][:7], plain[-1]) == (
        "That list is not legal.",
        "Line 2:",
        "And 2 more.",
    )
    assert garbled != plain and [*map(len, garbled)] == [*map(len, plain)]
