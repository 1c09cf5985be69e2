"""Open pages lose what is removed, and a player downloads their data and erases themselves."""

import json
from zipfile import ZipFile

from playwright.async_api import expect

from tests.support.browsers import PHONE, adopt
from tests.support.operators import begun
from tests.support.players import LONG_FIGHT


async def test_open_pages_lose_what_is_removed(person, site, server, guest):
    red, blue = await begun(await guest("Ada"), troll := await guest("Troll"), options=LONG_FIGHT)
    event = await troll.organise("damn", title="Rude Open", lobby=True)
    await troll.sign_up(event.link, "Troll")
    record = await blue.chat("You fool")
    ada, other = await person(**PHONE), await person(**PHONE)
    await adopt(ada, site, red)
    await other.page.goto(f"{site}/tournaments/{event.id}")
    await expect(other.page.get_by_role("main")).to_contain_text("Troll")
    await expect(said := (await ada.tab("Chat")).locator(".said")).to_contain_text(["You fool"])

    await server.remover.redact(red.id, record)
    await expect(said).to_contain_text(["Troll [removed]"])
    await expect(await ada.tab("Audit")).to_contain_text(
        f"Typed text was removed from 1 record, beginning with record {record}."
    )
    await blue.concede()
    await blue.chat("Still a fool")
    await expect(await ada.tab("Chat")).to_contain_text("Still a fool")
    await server.remover.erase(troll.server.guest)
    for page in (ada.page, other.page):
        await expect(page.locator("body")).to_contain_text("[removed]")
        for word in ("Troll", "fool", "Rude"):
            await expect(page.locator("body")).not_to_contain_text(word)
    await expect(ada.page.locator(".seal.good")).to_be_visible()

    await other.page.goto(site)
    await expect(row := other.page.locator(f"a[href*='{red.id}']").first).to_be_attached()
    await server.remover.delete(red.id)
    await expect(row).not_to_be_attached()
    await expect(ada.page.get_by_role("main")).to_contain_text("has been deleted")

    await ada.page.goto(site)
    await ada.button("Ada", exact=False).first.click()
    async with ada.page.expect_download() as download:
        await ada.button("Download my data").click()
    with ZipFile(await (await download.value).path()) as own:
        assert json.loads(own.read("data.json"))["account"]["name"] == "Ada"
    await ada.button("Erase me…").click()
    await ada.button("Erase me").click()
    async with ada.page.expect_navigation():
        await ada.button("To the lobby").click()
    assert "Ada" not in await ada.page.evaluate("JSON.stringify(localStorage)")
