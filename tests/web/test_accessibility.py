"""Every screen against axe's rules: contrast, names, roles and reach by keyboard."""

from random import Random

import pytest

from tests.support.browsers import PHONE, adopt, bot
from tests.support.processes import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => {
    const { violations } = await axe.run(
        { runOnly: ["wcag2a", "wcag2aa"], preload: false, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}"""
PAGE_IS_DARK = """() => getComputedStyle(document.documentElement).backgroundColor
    .match(/\\d+/g).every((part) => part < 50)"""


async def is_legible(who):
    """The page as it stands passes axe, if that is installed, and fits its window."""
    assert await who.page.evaluate("document.documentElement.scrollWidth <= visualViewport.width")
    if AXE.exists():
        await who.page.evaluate(AXE.read_text("utf-8"))
        assert await who.page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize(
    ("scheme", "device"), [pytest.param("light", {}, marks=pytest.mark.soak), ("dark", PHONE)]
)
async def test_every_screen_is_legible_labelled_and_fits(person, site, fight, scheme, device):
    if not AXE.exists():
        pytest.skip("This needs axe-core: run `npm ci`")
    who, battle = await person(color_scheme=scheme, **device), await fight("penance")
    page = who.page
    await page.add_init_script(path=AXE)

    async def check(ready):
        await page.wait_for_selector(ready)
        assert await page.evaluate(VIOLATIONS) == []
        assert await page.evaluate("document.documentElement.scrollWidth <= visualViewport.width")

    while battle.rolls_checked < 6 or (await battle.next_prompt()).kind != "act":
        await battle.next_prompt()
        await battle.answer(bot("penance"), Random(1))
    await adopt(who, site, battle)
    await check(".option:visible")
    assert await page.evaluate(PAGE_IS_DARK) == (scheme == "dark")
    shapes = page.locator(".board .token .body").evaluate_all
    assert len(set(await shapes("(all) => all.map((one) => one.getAttribute('d'))"))) == 2
    for tab in ("Forces", "Charts", "Audit"):
        await who.tab(tab)
        await check(f"[role=tabpanel][aria-label={tab}]")
    await page.locator(".rolls .roll").first.click()
    await check("dialog .sources")
    await who.button("Close").click()
    await who.button("How to play").click()
    await check("dialog .credit")
    await page.goto(site)
    await check(".listing")
    await who.button("Set up a battle").first.click()
    await check("dialog")
    await page.goto(f"{site}/rules/penance")
    await page.get_by_label("Search the rules").fill("corruption save")
    await page.locator("article a.rule").first.click()
    await check(".rule-dialog h3")
    await page.goto(f"{site}/armies")
    await who.button("Add Tank").click()
    await check(".line .pill")
    await who.button("Switch between light and dark").click()
    await page.reload()
    await page.wait_for_selector(".line")
    assert await page.evaluate(PAGE_IS_DARK) == (scheme == "light")
