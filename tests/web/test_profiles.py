"""Claiming a name, its profile, and revoking a link, on a phone."""

from playwright.async_api import expect

from tests.support.browsers import PHONE
from tests.support.logs import check
from tests.support.players import LONG_FIGHT

NAME = "Ada <b>/?#"


async def test_a_claim_gives_a_profile_and_a_leaked_link_is_revoked_in_mid_battle(
    person, site, guest
):
    ada, thief, namesake = await person(**PHONE), await person(), await guest(NAME)
    battle = await namesake.create("damn", options=LONG_FIGHT)
    await ada.accept(f"{site}/battles/{battle.id}#{battle.invitations[0].code}", "Ada")
    await battle.next_prompt()
    await ada.choice()

    await ada.page.goto(site)
    await ada.page.locator("header").get_by_role("button", name="Ada").click()
    leaked = await ada.page.get_by_role("textbox", name="Your own link").input_value()
    await ada.button("Claim my name").click()
    await ada.page.get_by_label("Your name").fill(NAME)
    await ada.button("Claim it").click()
    await ada.page.get_by_role("link", name="My profile").click()
    await expect(ada.page.get_by_role("heading", level=1)).to_have_text(NAME)
    listed = ada.page.get_by_role("region", name="Battles")
    await expect(listed.locator(".unclaimed")).to_have_count(1)
    await listed.get_by_label("Result").select_option(label="Won")
    await expect(listed).to_contain_text("no such public battles")

    await thief.page.goto(leaked)
    await expect(thief.page.locator("header").get_by_role("button", name=NAME)).to_be_visible()
    await ada.page.goto(f"{site}/devices")
    devices = ada.page.get_by_role("listitem")
    await expect(devices).to_have_count(3)
    await devices.filter(has_text="An identity link").get_by_role("button").click()
    await ada.button("Revoke it").click()
    await expect(ada.page.get_by_role("status")).to_contain_text("Every battle that you have")
    await expect(devices).to_have_count(1)
    await thief.is_told("This device may have been revoked")

    await ada.page.goto(f"{site}/battles/{battle.id}")
    await ada.choose("Deploy the rest")
    await battle.concede()
    report = check(await namesake.download(battle.id))
    assert (report.verdict, [one.kind for one in report.caveats]) == (0, ["handover"])
