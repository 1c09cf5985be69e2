"""People's text stays text."""

from playwright.async_api import expect

from tests.support.browsers import adopt
from tests.support.processes import warlog
from warlog_client import connect

NAME = "<img src=x onerror=alert(1)>"
UNIT = "</script><marquee>${1}$body"
TITLE = "</title><!--<script>&amp;"
CHAT = '"><svg onload=alert(2)></script><a href="javascript:1">x</a> Roll 1, R1 attack: 6'
INTRUDERS = "img, marquee, [onload], [onerror], a[href^=javascript]"
INJECT = """() => {
    const tried = (act) => { try { act(); } catch {} };
    tried(() => document.body.insertAdjacentHTML("beforeend", "<marquee></marquee>"));
    tried(() => document.body.append(Object.assign(
        document.createElement("script"), { text: "window.ran = true" })));
    tried(() => document.body.setAttribute("style", "display: none"));
    const { display } = getComputedStyle(document.body);
    const state = [!!document.querySelector("marquee"), !!window.ran, display];
    return fetch("data:,").then(() => "fetched", () => state);
}"""


async def check_battle(who):
    page = who.page
    await expect(page.get_by_role("heading", level=1)).to_have_text(TITLE)
    await expect(page.locator(".seats")).to_contain_text(NAME)
    for tab, text in (("Chat", CHAT), ("Forces", UNIT), ("Charts", NAME), ("Story", UNIT)):
        await expect(await who.tab(tab)).to_contain_text(text)
        assert await page.locator(INTRUDERS).count() == 0
    await page.locator(".story .roll", has_text="R1 attack").first.click()
    await expect(page.get_by_role("dialog")).to_contain_text(f"{NAME} (Red), for {UNIT} R1")
    assert (await page.locator(INTRUDERS).count(), who.errors) == (0, [])
    assert TITLE in await page.title()
    # Were any markup to get through, the policy would still stop it.
    async with page.expect_console_message(lambda line: "policy: connect-src" in line.text):
        assert await page.evaluate(INJECT) == [False, False, "block"]
    who.errors.clear()


async def test_markup_stays_text_when_served_and_when_exported(person, server, site, tmp_path):
    army = {"name": NAME, "units": [{"unit": "leader", "name": UNIT}]}
    table = {"name": UNIT, "rows": ["...."] * 4, "zones": [[0, 0, 4, 1], [0, 3, 4, 1]]}
    async with connect(server.url, name=NAME, entropy=bytes) as client:
        options = {"squads": [army, army], "map": table}
        battle = await client.create("damn", title=TITLE, bots=[None, "sensible"], options=options)
        who = await person()
        await adopt(who, site, battle)
        await who.page.get_by_label("Chat").fill(CHAT)
        await who.button("Send").click()
        await who.play_until(".story .roll:has-text('R1 attack')")
        await check_battle(who)
        (log := tmp_path / "a.warlog").write_bytes(await client.download(battle.id))

    await who.page.goto(site)
    await expect(who.page.locator(".listing")).to_contain_text([f"{TITLE} "])
    await expect(who.page.locator(".who")).to_have_text(NAME)
    assert await who.page.locator(INTRUDERS).count() == 0

    warlog("replay", log, "--html", out := tmp_path / "a.html")
    reader = await person()
    await reader.page.goto(out.as_uri())
    await check_battle(reader)
