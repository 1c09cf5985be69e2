import re

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.support.browsers import CLUB, adopt
from tests.support.bundles import web_client
from tests.support.players import LONG_FIGHT
from warlog_client import Refused, TimeControl
from warlog_server.app import running
from warlog_server.settings import Settings


def listed_under(who, title):
    return who.page.get_by_role("region", name=title, exact=True).get_by_role("link")


@pytest.mark.soak
async def test_the_lobby_follows_a_battle_from_an_open_seat_to_its_end(person, site):
    ada, bram, onlooker = await person(), await person(), await person()
    await onlooker.page.goto(site)
    await bram.page.goto(site)
    await ada.start(
        site,
        "DAMN!",
        "friend",
        name="Ada",
        more={"Title": "Friday", "Rounds": "7"},
        Map="River Fords",
        I_play="Blue",
        Who_may_come="Anyone may join or watch",
    )
    await expect(listed_under(onlooker, "Waiting for players")).to_contain_text(["Friday"])
    await listed_under(bram, "Waiting for players").click()
    await bram.page.get_by_label("Your name").fill("x" * 41)
    await bram.button("Take the seat").click()
    await bram.is_told("the limit is 40")
    await bram.page.get_by_label("Your name").fill("Bram")
    await bram.button("Take the seat").click()
    await expect(bram.page.locator(".panels")).to_contain_text("River Fords")
    await expect(listed_under(onlooker, "Being fought")).to_contain_text(
        [re.compile(r"Bram\s+Ada")]
    )
    await expect(listed_under(onlooker, "Waiting for players")).to_have_count(0)
    await bram.page.get_by_role("link", name="lobby").click()
    await expect(listed_under(bram, "Your turn")).to_contain_text(["Resume"])
    await ada.button("Concede").click()
    await ada.page.get_by_role("dialog").get_by_role("button", name="Concede").click()
    await expect(listed_under(onlooker, "Finished")).to_contain_text(["Bram ★ won"])
    await expect(listed_under(bram, "My finished battles")).to_contain_text(["Friday"])


@pytest.mark.soak
async def test_my_link_carries_me_to_another_device_and_asks_before_replacing_anyone(person, site):
    laptop, phone = await person(), await person()
    battle = await laptop.start(site, "Penance", "bot", name="Ada")
    await phone.start(site, "Penance", "bot", name="Bram")
    await laptop.page.goto(site)
    await laptop.button("Ada").click()
    link = await laptop.page.get_by_role("textbox", name="Your own link").input_value()
    await phone.page.goto(link[:-2])
    await expect(phone.page.get_by_role("main")).to_contain_text("Was it copied whole?")
    for answer, name in (("Cancel", "Bram"), ("Switch", "Ada")):
        await phone.page.goto(link)
        await phone.button(answer).click()
        await expect(phone.page.locator(".who")).to_have_text(name)
    assert phone.page.url == f"{site}/"
    await listed_under(phone, "Your turn").click()
    assert (await phone.choice(), phone.page.url) == ("list", f"{site}/battles/{battle}")


async def test_bots_fill_seats_that_were_added_at_the_last_moment(person, site):
    who = await person()
    await who.open_form(site, "DAMN!", "bot")
    await who.page.get_by_label("Your name").fill("Ada")
    await who.page.get_by_text("More options").click()
    await who.page.get_by_label("Sides").fill("3")
    await who.page.keyboard.press("Enter")
    await expect(who.page.locator(".seats bdi")).to_have_text(
        ["Ada", *["House bot (sensible)"] * 2]
    )


async def test_a_private_battle_is_seen_by_its_links_alone(person, site):
    ada, other = await person(), await person()
    battle = await ada.start(
        site, "DAMN!", "friend", name="Ada", Who_may_come="Private: only by link"
    )
    await other.page.goto(f"{site}/battles/{battle}")
    await expect(other.page.get_by_role("main")).to_contain_text("There is no battle")
    await ada.button("Copy a link for spectators").click()
    await other.page.goto(await ada.pasted())
    await expect(other.page.locator(".banner")).to_have_text("Waiting for players")
    assert await other.button("Take the seat").count() == 0
    await other.accept(await ada.invitation(), "Bram")
    await other.page.reload()
    assert (await other.choice(), "#" in other.page.url) == ("list", False)


async def test_a_password_the_lan_address_and_a_server_begun_afresh(person, tmp_path):
    settings, who = (
        Settings(port=0, data=tmp_path / "a", password="pw", lan_host=CLUB),
        await person(),
    )
    async with running(settings, site=web_client) as server:
        site = f"http://127.0.0.1:{server.port}"
        await who.page.goto(site)
        for password in ("wrong", "pw"):
            await who.page.get_by_label("Password", exact=True).fill(password)
            await who.button("Enter").click()
            await who.page.wait_for_selector(".problem" if password == "wrong" else ".lobby")
        await who.start(site, "DAMN!", "friend", name="Ada")
        assert (await who.invitation()).startswith(f"http://{CLUB}:{server.port}/battles/")
        await expect(who.page.get_by_label("QR code")).to_be_visible()
        await who.page.goto("about:blank")
        settings = replace(settings, port=server.port, data=tmp_path / "b")
    async with running(settings, site=web_client):
        await who.page.goto(site)
        await who.button("Trust the new key").click()
        await who.page.get_by_label("Password", exact=True).fill("pw")
        await who.button("Enter").click()
        await who.page.wait_for_selector(".lobby")
        await who.start(site, "DAMN!", "bot", name="Ada again")
        assert await who.choice() == "list"
        await who.page.close()


async def test_setting_up_another_keeps_the_terms_even_for_whoever_was_invited(person, site, guest):
    terms = {"clock": TimeControl(bank=777, increment=3), "delay": 60, "visibility": "private"}
    ada = await (await guest("Ada")).create("damn", title="Friday", options=LONG_FIGHT, **terms)
    bram = await (await guest("Bram")).join(ada.invitations[0])
    await bram.concede()
    who = await person()
    await adopt(who, site, bram)
    await who.page.get_by_role("link", name="Set up another").click()
    await who.button("Start the battle").click()
    link = await who.invitation()
    with pytest.raises(Refused, match="There is no battle"):
        await (await guest("Stranger")).watch(link.partition("#")[0])
    again = await (await guest("Cleo")).join(link)
    assert (again.seat, again.view.title, again.view.terms) == (0, "Friday", ada.view.terms)
    assert again.view.board.rows == ada.view.board.rows
