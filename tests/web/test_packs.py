"""Homebrew packs, the deck builder and a Penance map, on a phone."""

from playwright.async_api import expect

from tests.support.browsers import PHONE, Person
from tests.support.packs import ASH_FILE, MARSH
from tests.support.processes import warlog

_OVERFLOWS = "() => document.documentElement.scrollWidth > innerWidth"
MARKUP = "<img src=x onerror=alert(1)>"


async def test_a_guest_reads_a_pack_and_builds_a_list_from_it(person, site, guest):
    pack = MARSH.replace("Marsh Folk", MARKUP)
    hosted = await (await guest("Ada")).create("damn", options={"pack": pack}, lobby=True)
    who = await person(**PHONE)
    page = who.page
    await page.goto(f"{site}/battles/{hosted.id}")
    await expect(page.locator(".terms")).to_contain_text(f"It has the pack {MARKUP}, and is not")
    await page.get_by_label("Your name").fill("Bo")
    await page.get_by_label("Your name").press("Enter")
    await page.get_by_role("link", name="About Fen Patrol").click()
    await expect(page.locator(".rule-dialog")).to_contain_text("3 × Reed Stalker")
    await page.keyboard.press("Escape")
    await who.button("Build your own with this pack").click()
    await who.button("Add Fen Witch").click()
    await expect(page.locator(".budget")).to_contain_text("20 of 80")
    assert not await page.evaluate(_OVERFLOWS)
    await page.get_by_role("link", name="Bring it to the battle").click()
    await page.get_by_role("button", name="Field My army").click()
    await hosted.next_prompt()
    await hosted.send((await hosted.options()).options[0].command)
    await who.tab("Forces")
    await page.locator(".force").get_by_role("button", name="Fen Witch B1").click()
    await page.locator(".inspector").get_by_role("link", name="Fen Witch B1").click()
    await expect(page.locator(".rule-dialog")).to_contain_text("Notoriety 4, range 6″")
    assert await page.locator("img[src=x]").count() == 0


async def test_a_pack_that_one_tab_adds_outlasts_an_edit_in_another(person, site):
    first = await person()
    await first.page.goto(f"{site}/decks")
    await first.button("One more Scry").click()
    second = Person(await first.page.context.new_page(), has_touch=False)
    await second.page.goto(f"{site}/decks")
    await expect(second.page.locator(".budget")).to_contain_text("1 of ")
    await first.page.get_by_label("Use a homebrew pack").set_input_files(ASH_FILE)
    await second.button("One more Ember Lance").click()
    await expect(first.page.locator(".budget")).to_contain_text("2 of ")
    await first.page.reload()
    await expect(first.page.locator(".toolbar")).to_contain_text("Ash and Ember")
    assert second.errors == []


async def test_a_deck_is_built_with_a_pack_and_fought_on_a_map_from_a_file(person, site, tmp_path):
    (broken := tmp_path / "broken.toml").write_text(ASH_FILE.read_text().replace("heat", "heta"))
    (ford := tmp_path / "ford.toml").write_text(
        'name = "Ford"\ndeploy = [[0, 0, 1, 2], [5, 0, 1, 2]]\nmap = ["..~...", "..~.*."]'
    )
    who = await person(**PHONE)
    page, tally = who.page, who.page.locator(".budget")
    await page.goto(f"{site}/decks")
    await page.get_by_label("Open a deck").select_option(label="Ready-made: Church Scout")
    await expect(tally).to_contain_text("25 of 25 cards")
    await page.get_by_label("Use a homebrew pack").set_input_files(broken)
    await expect(page.locator(".faults")).to_contain_text("Line 12, card 'Ember Lance'")
    await page.get_by_label("Use a homebrew pack").set_input_files(ASH_FILE)
    await who.button("One more Ember Lance").click()
    await expect(page.get_by_role("alert")).to_contain_text("It has 26 cards; a Scout has 25.")
    await who.button("One fewer Scry").click()
    await expect(tally).to_contain_text("Legal")
    await page.reload()
    await expect(tally).to_contain_text("Legal")
    assert not await page.evaluate(_OVERFLOWS)
    file = await who.download("Save as a file", tmp_path)
    assert "1 × Ember Lance" in warlog("deck", "check", file, "--pack", ASH_FILE).stdout

    await page.get_by_role("link", name="Fight with it").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Homebrew pack: Ash and Ember")
    await page.get_by_label("Use a map file").set_input_files(ford)
    await expect(page.get_by_label("Map", exact=True)).to_contain_text("Ford")
    await page.get_by_label("Your name").fill("Tom")
    await page.get_by_label("Opponent").select_option(label="A bot: sensible")
    await who.button("Start the battle").click()
    await page.get_by_role("button", name="My Church Scout").click()
    await expect(page.locator(".story")).to_contain_text("Red fields My Church Scout")
    await expect(page.locator(".story")).to_contain_text("Blue fields Ash Pilgrim")
    await expect(page.locator(".panels")).to_contain_text("on Ford")
