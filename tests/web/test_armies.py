import json

from playwright.async_api import expect

from tests.support.browsers import Person
from tests.support.processes import warlog


async def test_an_army_is_built_saved_and_taken_into_battle(person, site, tmp_path):
    who = await person()
    page, budget = who.page, who.page.locator(".budget")
    await page.goto(f"{site}/armies")
    await page.get_by_label("Army name").fill('Tom\'s "Own"/..')
    await who.button("Add Tank").click()
    await expect(budget).to_contain_text("15 of 80 BP")
    await expect(page.get_by_role("alert")).to_contain_text("Each Tank needs 2 soldiers")
    await page.get_by_label("Search the catalogue").fill("veterans")
    for _ in range(2):
        await who.button("Add Veterans").click()
    tank, veterans = (page.get_by_role("article", name=name) for name in ("Tank", "Veterans"))
    await tank.get_by_label("Give it").press("ArrowDown")
    await page.keyboard.press("Escape")
    await veterans.get_by_label("Give it").select_option(label="Gear: Pistol, 4 BP")
    for line in (tank, veterans):
        await expect(line.get_by_label("Give it")).not_to_contain_text("Pistol")
    await who.button("Design a custom unit").click()
    await page.get_by_role("article", name="custom").get_by_label("Damage").fill("6")
    await page.reload()
    await expect(budget).to_contain_text("51 of 80 BP")
    await expect(budget).to_contain_text("Legal")

    file = await who.download("Save as a file", tmp_path)
    report = json.loads(warlog("army", "check", file, "--json").stdout)
    assert (file.name, report["name"]) == ("Tom-s-Own-...toml", 'Tom\'s "Own"/..')
    assert [(unit["count"], unit["cost"]) for unit in report["units"]] == [
        (1, 15),
        (2, 12),
        (1, 12),
    ]

    await page.get_by_role("link", name="Fight with it").click()
    await page.get_by_label("Your name").fill("Tom")
    await page.get_by_label("Opponent").select_option(label="A bot: sensible")
    await who.button("Start the battle").click()
    await page.get_by_role("button", name="Field Tom's").click()
    await expect(page.locator(".story")).to_contain_text("4 units, 51 Build Points")


async def test_a_spreadsheets_file_loads_with_its_slips_kept_and_pointed_out(
    person, site, tmp_path
):
    who, file = await person(), tmp_path / "list.csv"
    page = who.page
    await page.goto(f"{site}/armies")
    text = "My list\r\nUNIT;Qty;Name;Gear;Painted\r\nveteran;2;Zoë;pistols;yes\r\nLeeder;1;;;no\r\n"
    for encoding in ("cp1252", "utf-16"):
        file.write_bytes(text.encode(encoding))
        await page.get_by_label("Open a list").select_option(label="A new, empty list")
        await expect(page.locator(".line")).to_have_count(0)
        await page.get_by_label("Load a file").set_input_files(file)
        veterans = page.get_by_role("article", name="Veterans")
        await expect(veterans.get_by_label("Name")).to_have_value("Zoë")
        await expect(veterans.get_by_label("Take away Pistol")).to_be_visible()
        await expect(page.get_by_role("alert")).to_contain_text(
            ["'Painted'", "Did you mean Leader?"]
        )
    for data, complaint in ((b"PK\3\4\0\0" * 9, "is not text"), (b"x" * 300_000, "too large")):
        file.write_bytes(data)
        await page.get_by_label("Load a file").set_input_files(file)
        await who.is_told(complaint)
    await expect(page.locator(".line")).to_have_count(2)


async def test_one_list_in_two_tabs_loses_nothing(person, site):
    first = await person()
    await first.page.goto(f"{site}/armies")
    await first.button("Add Tank").click()
    second, asleep = [Person(await first.page.context.new_page(), has_touch=False) for _ in "ab"]
    await asleep.page.add_init_script(
        "addEventListener('storage', (event) => event.stopImmediatePropagation())"
    )
    for tab in (second, asleep):
        await tab.page.goto(f"{site}/armies")
        await expect(tab.page.locator(".line h3")).to_have_text(["Tank"])
    await second.button("Add Veterans").click()
    await expect(first.page.locator(".line h3")).to_have_text(["Tank", "Veterans"])
    await first.button("Add Infantry").click()
    await expect(second.page.locator(".line h3")).to_have_text(["Tank", "Veterans", "Infantry"])

    await asleep.button("Add Leader").click()
    await asleep.is_told("your change is kept in My army (copy)")
    await first.page.reload()
    await expect(first.page.locator(".line h3")).to_have_text(["Tank", "Leader"])
    await expect(second.page.locator(".line h3")).to_have_text(["Tank", "Veterans", "Infantry"])
