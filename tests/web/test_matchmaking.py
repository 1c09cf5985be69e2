"""The queue, the ladder and challenges, on a phone."""

import asyncio

from playwright.async_api import expect

from tests.support import eventually
from tests.support.browsers import PHONE
from tests.support.ladders import counted
from warlog_replay.verify import Verdict
from warlog_replay.verifyfile import verify_path


async def test_from_the_queue_to_the_ladder_and_on_to_a_challenge(person, site, guest):
    who, bo = await person(**PHONE), await guest("Bo")
    page = who.page
    await bo.claim()
    await page.goto(site)
    await who.button("Find an opponent").tap()
    await page.get_by_label("Your name").fill("Ada")
    await who.button("Join the queue").tap()
    await eventually(bo.waiting)
    await who.button("Leave the queue").tap()
    await eventually(lambda: not bo._news.waiting)

    queued = asyncio.create_task(bo.queue("damn"))
    await expect(page.get_by_text("1 player is waiting.")).to_be_visible()
    await who.button("Find an opponent").tap()
    await who.button("Join the queue").tap()
    battle = await queued
    await battle.next_prompt()
    await battle.concede()
    await counted(bo, 1)
    await page.get_by_role("link", name="Ladder", exact=True).tap()
    await expect(page.locator("tbody tr")).to_have_text(
        ["1 Ada 1138 1 0 0", "2 Bo 927 0 0 1"], use_inner_text=True
    )
    async with page.expect_download() as download:
        await who.button("Download").tap()
    assert verify_path(await (await download.value).path()).verdict is Verdict.VERIFIED

    await page.get_by_role("link", name="Bo").tap()
    await who.button("Challenge").tap()
    await who.button("Send the challenge").tap()
    await expect(who.button("Withdraw")).to_be_visible()
    battle = await bo.accept(await bo.next_challenge())
    await battle.until(lambda: battle.view.status == "running")
    assert page.url.endswith(battle.id)
