from random import Random

from playwright.async_api import expect

from tests.support.browsers import PHONE, bot


async def test_a_visitor_reads_the_review_and_tries_a_turning_point(person, site, fight, guest):
    battle = await fight("penance", rounds=3)
    await battle.play(bot("penance"), Random(1))
    found = await (await guest("Bo")).review(battle.id)
    point, who = found.turning_points[0], await person(**PHONE)
    page = who.page
    await page.goto(f"{site}/battles/{battle.id}")
    await who.button("Review the battle").tap()
    panel = page.get_by_role("tabpanel", name="Review")
    await expect(panel).to_contain_text(found.verdict)
    await expect(panel.locator(".chart").first).to_be_in_viewport()
    dealt = panel.get_by_role("row", name="Damage dealt").locator("td")
    await expect(dealt).to_have_text([str(one.dealt.amount) for one in found.sides])
    assert await panel.evaluate("(one) => one.scrollWidth <= one.clientWidth")
    await panel.get_by_role("button", name=f"1. {point.title}").tap()
    await expect(page.locator(".position")).to_contain_text(f"{point.record} / ")
    await expect(page.locator(".board")).to_be_in_viewport()
    health = await page.locator(".gauges .meter").all_inner_texts()

    await who.button("Try it from here").tap()
    seat = int(await page.get_by_label("Your side").input_value())
    await who.button("Start the practice").tap()
    await expect(page.locator(".reminders")).to_contain_text(f"Practice from record {point.record}")
    await who.choice()
    await expect(page.locator(f".seats li.side-{seat} .own")).to_be_visible()
    await expect(page.locator(".gauges .meter")).to_have_text(health)
    await who.step()
    await expect(page.locator(".seal.good")).to_be_visible()
    await page.goto(site)
    await expect(page.get_by_role("region", name="Your turn")).to_contain_text("practice")
