"""The rules, on their own page and wherever a battle shows one."""

import pytest
from playwright.async_api import expect

from tests.support.browsers import PHONE, adopt, intercept
from tests.support.processes import ROOT
from warlog_client.browser.export import standalone_page
from warlog_client.browser.local import local_site
from warlog_replay import logfile


async def reads(who, link, name):
    """Opens an entry by touch, and closes it."""
    await link.first.tap()
    dialog = who.page.locator(".rule-dialog")
    await expect(dialog.get_by_role("heading", level=3)).to_have_text(name)
    text = await dialog.inner_text()
    await dialog.get_by_role("button", name="Close").tap()
    await expect(dialog).to_have_count(0)
    return text


@pytest.mark.parametrize(
    ("game", "id", "name", "search", "author"),
    [
        ("damn", "panic", "Failing a morale check", "notoriety", "DB Spitzer"),
        ("penance", "heat", "Heat", "taint", "KeeberGoblin"),
    ],
)
async def test_the_page_is_searched_and_linked_to_under_warlog_open(
    person, server, game, id, name, search, author
):
    who = await person(**PHONE)
    page, fetched = who.page, who.note_requests()
    async with local_site(server.url, 0) as origin:
        await page.goto(f"{origin}/rules/{game}#{id}")
        await expect(page.locator(".named h3")).to_have_text(name)
        await expect(page.locator(".named h3")).to_be_in_viewport()
        await expect(page.locator("main > p").first).to_contain_text(author)
        assert await page.evaluate("document.documentElement.scrollWidth") == 375
        await page.get_by_label("Search the rules").fill(search)
        await expect(page.locator("article h3").first).to_have_text(search.capitalize())
        await page.evaluate("location.hash = 'setting'")
        await expect(page.locator(".named h3")).to_have_text("The setting")
        await expect(page.locator(".named h3")).to_be_in_viewport()
        assert [url for url in fetched if not url.startswith(origin)] == []
        await page.close()


async def test_a_stat_a_panel_and_a_refusal_open_their_entries_in_a_battle(person, site, duel):
    battle, _ = await duel()
    who = await person(**PHONE)
    page = who.page

    def off_the_table(message):
        if "unit" in message.get("partial", ()):
            message["partial"]["to"] = [99, 0]

    await intercept(who, up=off_the_table)
    await adopt(who, site, battle)
    await who.choice()
    await reads(who, page.locator(".panels").get_by_text("Build Points"), "Build Points (BP)")
    await (await who.tab("Forces")).get_by_role("button").first.tap()
    card = page.locator(".inspector")
    assert "can go 6″" in await reads(who, card.get_by_role("link", name="movement"), "Movement")
    await page.locator(".option").first.tap()
    await reads(
        who, page.get_by_role("alert").get_by_role("link", name="Why?"), "It cannot stand there"
    )

    await (link := page.get_by_role("link", name="All the rules")).press("Enter")
    await page.get_by_label("Search the rules").fill("cover")
    await page.get_by_role("dialog").get_by_role("link", name="Cover", exact=True).press("Enter")
    await expect(page.locator(".rule-dialog h3")).to_have_text("Cover")
    await page.keyboard.press("Escape")
    await expect(link).to_be_focused()


async def test_an_exported_page_opens_entries_with_no_server(person, tmp_path):
    log = logfile.load((ROOT / "replays/samples/penance-finished.warlog").read_bytes())
    (file := tmp_path / "battle.html").write_bytes(standalone_page(log, 12))
    who = await person(**PHONE)
    page = who.page
    await page.goto(file.as_uri())
    await reads(who, page.locator(".gauges").get_by_text("Heat"), "Heat")
    name = await page.locator(".card b").first.inner_text()
    await reads(who, page.locator(".held .rule"), name)
    await page.locator(".story .roll", has_text="initiative").first.tap()
    await reads(who, page.locator("dialog .sources .rule"), "A round")
