"""A newcomer with a phone, who has only the address."""

import re
from random import Random

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.examples.reader import blocks
from tests.support import bulk
from tests.support.browsers import PHONE, adopt, bot
from tests.support.processes import ROOT
from tests.support.wire import CLOSE_QUARTERS
from warlog_engine import registry

_IDLE = '.battle:has(.orders[aria-busy="false"])'
_MARKED = f".guide .suggested, {_IDLE} :is(.orders, .hands) .suggested:visible"
_IS_UNCOVERED = """(one) => {
    const { x, y, width, height } = one.getBoundingClientRect();
    return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


async def begin(who, site, game, way_in):
    await who.page.goto(site)
    await who.page.get_by_role("region", name=game).get_by_text(way_in).tap()


async def press_what_is_marked(who):
    """It must be in sight, with no scrolling."""
    page = who.page
    await page.wait_for_selector(_MARKED)
    await who.settle()
    await who.settle()
    assert await page.locator(".board").evaluate(_IS_UNCOVERED)
    marked = page.locator(_MARKED)
    assert any(
        [await one.evaluate(_IS_UNCOVERED) for one in await page.locator(".suggested").all()]
    )
    # Taps this quick on one spot would count as a double click.
    await marked.first.click()
    await who.settle()


async def follow(who, presses=100):
    """Gives the lessons' titles."""
    page, titles = who.page, []
    for _ in range(presses):
        await page.wait_for_selector(f"{_MARKED}, .guide:not([data-lesson])")
        if not await page.locator(".guide[data-lesson]").count():
            break
        titles.append(re.sub(r" \d+ of \d+", "", await page.locator(".guide h2").inner_text()))
        await press_what_is_marked(who)
        if await page.locator("dialog").count():
            await expect(page.get_by_role("dialog")).to_contain_text("the ones in the log")
            await who.button("Close").tap()
            await expect(page.locator(".guide[data-lesson]")).to_have_count(0)
    return list(dict.fromkeys(titles))


@pytest.mark.parametrize("ruleset", ["damn", pytest.param("penance", marks=pytest.mark.soak)])
async def test_the_tutorial_is_finished_by_pressing_what_is_marked(person, site, ruleset):
    who, game = await person(**PHONE), registry.rulesets()[ruleset]
    page = who.page
    await begin(who, site, game.name, "Learn to play")
    titles = await follow(who, presses=7)
    await page.wait_for_selector(_MARKED)
    place = await page.locator(".guide h2").inner_text()
    await page.reload()
    await expect(page.locator(".guide h2")).to_have_text(place)
    titles += await follow(who)
    lessons = game.query("guides", {})["tutorial"]["lessons"]
    assert list(dict.fromkeys(titles)) == [lesson["title"] for lesson in lessons]
    await expect(page.locator(".seal.good")).to_be_visible()
    await expect(page.locator(".guide")).to_contain_text("You have finished")
    await expect(page.locator(".findings")).to_contain_text("is the server's own player")
    await expect(page.locator(".findings .later .icon")).to_have_count(0)
    await who.button("Play the random bot").tap()
    await expect(page.locator(".seats")).to_contain_text("random")


@pytest.mark.parametrize("game", bulk(["DAMN!"], soak=["DAMN!", "Penance"]))
async def test_one_tap_starts_a_battle_and_three_more_attack(person, site, game):
    who = await person(**PHONE)
    page = who.page
    await begin(who, site, game, "Play now")
    await expect(page.locator(".guide")).to_contain_text(re.compile("To win|attack until"))
    for _ in range(3):
        await press_what_is_marked(who)
    await expect(page.locator(".story .roll", has_text="R1 attack")).to_have_count(1)
    await expect(page.locator(".aim")).to_be_visible()
    await expect(page.locator(".recap")).to_contain_text("Your last attack")
    await who.button("Concede").tap()
    await page.get_by_role("dialog").get_by_role("button", name="Concede").tap()
    await expect(who.button("Play the random bot again")).to_be_in_viewport()
    await who.button("Play the random bot again").tap()
    await page.wait_for_selector(".guide")
    await page.goto(site)
    await expect(
        page.get_by_role("region", name="Your turn").get_by_role("link")
    ).to_be_in_viewport(ratio=1)


async def sees_the_board_with(who, question):
    page = who.page
    await expect(page.locator('.orders[aria-busy="false"] h2')).to_contain_text(question)
    await who.settle()
    await who.settle()
    for part in (".board", ".orders h2", ".option:visible"):
        assert await page.locator(part).first.evaluate(_IS_UNCOVERED), part


async def test_the_board_the_hand_and_the_result_of_an_attack_are_in_sight(person, site):
    who = await person(**PHONE)
    page = who.page
    await begin(who, site, "Penance", "Play now")
    await who.button("Skip").tap()
    await page.locator(".playable", has_text=" damage ").first.tap()
    await sees_the_board_with(who, "Aim at which part?")
    await who.play_until(".recap")
    await sees_the_board_with(who, "Act with")
    for card in await page.locator(".held").all():
        assert await card.evaluate(_IS_UNCOVERED)
    left, whole = map(int, (await page.locator(".gauges .meter").last.inner_text()).split("/"))
    await who.choose("End this Casket's turn")
    await expect(page.locator(".banner")).to_contain_text("Your turn")
    await expect(page.locator(".recap")).to_contain_text(f"B1 lost {whole - left} health")


async def test_a_reaction_is_asked_for_in_sight_of_the_board(person, site, fight):
    who, battle = await person(**PHONE), await fight("penance")
    while (await battle.next_prompt()).kind != "react":
        await battle.answer(bot("penance"), Random(1))
    await adopt(who, site, battle)
    await sees_the_board_with(who, "react?")


async def test_a_lesson_can_be_skipped_and_a_conceded_tutorial_begun_again(person, site):
    who = await person(**PHONE)
    await begin(who, site, "Penance", "Learn to play")
    await who.page.get_by_role("link", name="The full rule").tap()
    await expect(who.page.get_by_role("dialog")).to_contain_text("The rules of Penance")
    await who.button("Close").tap()
    for title in ("The screen", "Moving"):
        await who.button("Next").tap()
        await expect(who.page.locator(".guide h2")).to_contain_text(title)
    await who.button("Skip").tap()
    await expect(who.page.locator(".guide h2")).to_contain_text("An attack")
    await who.button("Concede").tap()
    await who.page.get_by_role("dialog").get_by_role("button", name="Concede").tap()
    await expect(who.page.locator(".guide h2")).to_contain_text("Check a roll")
    await follow(who)
    await expect(who.page.locator(".guide")).to_contain_text("ended before the lessons did")
    await who.button("Start the tutorial again").tap()
    await expect(who.page.locator(".guide h2")).to_contain_text("The aim")


async def test_the_ruleset_of_the_manual_has_a_tutorial(person, site, monkeypatch):
    names = {"replace": replace}
    exec("".join(blocks(ROOT / "docs/authors/rulesets.md", "python")), names)
    monkeypatch.setitem(registry.rulesets(), "race", names["RaceWithTutorial"]())
    who = await person(**PHONE)
    await begin(who, site, "Race", "Learn to play")
    assert await follow(who) == ["The aim", "Dashing", "Check a roll"]


async def test_a_guest_changes_their_name_and_the_form_remembers_its_settings(person, site):
    who = await person()
    page = who.page
    await page.goto(site)
    await who.button("Play now").first.click()
    await expect(page.locator(".seats")).to_contain_text(re.compile(r"Guest \d{4}"))
    await page.goto(site)
    await page.locator(".who").click()
    await who.button("Change my name").click()
    for name in ("x" * 41, "Ada"):
        await page.get_by_label("Your name").fill(name)
        await who.button("Change it").click()
        if name != "Ada":
            await expect(page.get_by_role("alert")).to_contain_text("the limit is 40")
    await expect(page.locator(".who")).to_have_text("Ada")
    settings = {"Map": "River Fords", "Clock": "20 min + 10 s", "I play": "Blue"}
    settings["Opponent"] = "A bot: random"
    await who.start(site, "DAMN!", "bot", **settings)
    await expect(page.locator(".seats")).to_contain_text("Ada")
    await page.goto(site)
    await who.button("Set up a battle").first.click()
    for label, choice in settings.items():
        await expect(page.get_by_label(label, exact=True).locator(":checked")).to_have_text(choice)
    await who.button("Reset").click()
    await expect(page.get_by_label("Opponent").locator(":checked")).to_have_text("A friend")


async def test_a_group_orders_damage_is_not_put_down_to_its_last_roll(person, site, fight):
    who, battle = await person(), await fight("damn", **CLOSE_QUARTERS, groups=True)
    await battle.next_prompt()
    await battle.send({"type": "deploy_rest"})
    await battle.next_prompt()
    await battle.send({"type": "group", "order": "attack"})
    await adopt(who, site, battle)
    await expect(who.page.locator(".recap")).to_contain_text("Your last order")
    await expect(who.page.locator(".recap .die")).to_have_count(0)
