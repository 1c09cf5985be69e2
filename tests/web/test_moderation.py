"""A player reports, mutes and blocks, and the operator answers on their own page."""

from playwright.async_api import expect

from tests.support.browsers import PHONE, adopt
from tests.support.operators import begun
from tests.support.players import LONG_FIGHT
from warlog_server.moderation import link


async def act(operator, button, reason):
    await operator.button(button).last.click()
    await operator.page.get_by_label("Reason").fill(reason)
    await operator.page.keyboard.press("Enter")
    await expect(operator.page.get_by_label("Reason")).to_have_count(0)


async def test_a_line_is_reported_and_its_writer_is_blocked_and_banned(person, site, server, guest):
    await (troll := await guest("Troll")).claim("Troll")
    red, blue = await begun(await guest("Ada"), troll, options=LONG_FIGHT)
    await blue.chat("You <b>fool</b>")
    ada, operator = await person(**PHONE), await person(**PHONE)
    await adopt(ada, site, red)
    chat = await ada.tab("Chat")
    await ada.button("Mute, block or report").click()
    await ada.button("Report this line").click()
    await ada.page.get_by_label("What is wrong?").fill("An <i>insult</i>")
    await ada.button("Send the report").click()
    await ada.is_told("Reported")
    await ada.button("Troll").click()
    await ada.button("Block").click()
    await expect(chat.locator(".said")).to_have_count(0)
    await blue.chat("Still here")
    await red.chat("Goodbye")
    await ada.page.reload()
    await expect((await ada.tab("Chat")).locator(".said")).to_contain_text(["Goodbye"])
    assert "Still here" not in await ada.page.content()

    await operator.page.goto(f"{site}/admin#{await link.issue(server.settings)}")
    report = operator.page.locator("article")
    await expect(report).to_contain_text("An <i>insult</i>")
    await expect(report.locator("[aria-current=true]")).to_contain_text("Troll You <b>fool</b>")
    assert operator.page.url == f"{site}/admin"
    await act(operator, "Redact", "Abuse")
    await expect(operator.page.get_by_role("dialog")).to_contain_text("Removed 1 text")
    await operator.page.keyboard.press("Escape")
    await expect(report).not_to_contain_text("Goodbye")
    await act(operator, "Ban", "Abuse")
    await expect(ada.page.locator(".banner.over")).to_contain_text("Victory for Ada")
    await act(operator, "Close", "Banned")
    await expect(await operator.tab("Guests")).to_contain_text("Banned until")
    await expect((await operator.tab("Log")).locator("article")).to_contain_text(
        ["Closed a report", "Banned Troll"]
    )

    await ada.page.goto(site)
    await ada.button("Ada", exact=False).first.click()
    await ada.button("Muted and blocked players").click()
    await ada.button("Unblock").click()
    await expect(ada.page.get_by_text("Nobody.")).to_be_visible()

    await ada.page.goto(f"{site}/players/Troll")
    await ada.button("Mute, block or report").click()
    await ada.button("Mute").click()
    await expect(ada.page.get_by_role("main")).to_contain_text("You have muted this player.")
