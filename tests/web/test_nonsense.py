"""With every sentence replaced by nonsense, the web client draws the same elements."""

import re

import pytest
from playwright.async_api import expect

from tests.support import bulk
from tests.support.browsers import adopt
from tests.support.nonsense import eventful, speak_nonsense

_ELEMENTS = """() => [...document.querySelectorAll("main *")].map((one) =>
    [one.localName, one.getAttribute("class"), one.textContent.length])"""


async def drawn(who):
    await who.page.reload()
    await who.choice()
    screens = []
    for tab in ("Audit", "Forces", "Story"):
        await who.tab(tab)
        await expect(who.page.get_by_text(re.compile("Checking.* signatures"))).to_have_count(0)
        await who.settle()
        screens += await who.page.evaluate(_ELEMENTS)
    return screens, await who.page.locator(".story").inner_text()


@pytest.mark.parametrize("ruleset", bulk(["damn"], soak=["damn", "penance"]))
async def test_a_battle_looks_the_same(person, site, guest, monkeypatch, ruleset):
    battle, who = await eventful(await guest("Ref"), await guest("Ada"), ruleset), await person()
    await adopt(who, site, battle)
    plain, story = await drawn(who)
    assert story.count("Roll 2") == story.count("No more tea") == 1
    speak_nonsense(monkeypatch)
    garbled, other_story = await drawn(who)
    assert other_story != story
    assert garbled == plain
