"""Playing with no pointer, and with no sight of the page."""

import pytest
from playwright.async_api import expect

from tests.support.browsers import Preferences, adopt
from tests.support.logs import check

_FOCUSED = """() => ({
    options: [...document.querySelectorAll(".option")].map((one) => one.innerText),
    at: [...document.querySelectorAll(".option")].indexOf(document.activeElement),
    isInOrders: document.activeElement.matches(".option, .commit, .board"),
})"""
_NOTE_ANNOUNCEMENTS = """() => {
    window.heard = [];
    for (const region of document.querySelectorAll(".unseen:is([role=log], [aria-live])"))
        new MutationObserver(() => heard.push(region.textContent))
            .observe(region, { childList: true, characterData: true, subtree: true });
}"""


async def play_by_keys(who):
    """It holds its ground and attacks. Gives each question that it was asked."""
    page, preferences, asked = who.page, Preferences(), set()
    while kind := await who.choice():
        await who.settle()
        found = await page.evaluate(_FOCUSED)
        assert found["isInOrders"], f"a choice of kind {kind} left the focus elsewhere"
        if kind != "aimed":
            asked.add(await page.locator(".orders h2").text_content())
        if found["at"] >= 0:
            for _ in range(
                (preferences.best(found["options"]) - found["at"]) % len(found["options"])
            ):
                await page.keyboard.press("ArrowDown")
        await page.keyboard.press("Enter")
        await who.settle()
    return asked


@pytest.mark.parametrize(
    ("ruleset", "options"),
    [
        ("damn", {"rounds": 3, "size": "solo"}),
        pytest.param("penance", {"rounds": 3}, marks=pytest.mark.soak),
    ],
)
async def test_a_battle_is_played_by_keyboard_and_read_out(
    person, site, fight, guest, ruleset, options
):
    who, battle = await person(), await fight(ruleset, **options)
    await battle.next_prompt()
    await adopt(who, site, battle)
    page = who.page
    await who.choice()
    known = len(who.received)
    await page.evaluate(_NOTE_ANNOUNCEMENTS)
    first = await page.get_by_role("note", name="Your choice").text_content()
    asked = await play_by_keys(who)

    await battle.until(lambda: battle.view.outcome)
    report = check(await (await guest("Bo")).download(battle.id))
    assert (report.verdict, report.rolls > 2) == (0, True)
    await expect(page.get_by_role("log", name="Latest events")).to_contain_text(report.outcome)
    heard = " ".join([first, *await page.evaluate("heard")])
    told = [line["text"] for one in who.received[known:] for line in one.get("story", [])[:12]]
    assert len(told) > 20
    assert [text for text in (*asked, *told) if text not in heard] == []
