"""Who a browser is: at each server that answers here, for each of its players, and once cleared."""

import json
import re
from base64 import b64decode, b64encode

import pytest
from msgspec.structs import asdict, replace
from playwright.async_api import expect

from tests.support import eventually, weak_signatures
from tests.support.browsers import PEOPLE, PHONE
from tests.support.bundles import web_client
from tests.web.test_checking import intercept
from tests.web.test_lobby import listed_under
from tests.web.test_tournaments import answer, dialog, place, visit
from warlog_client import connect
from warlog_replay.receipts import Signer
from warlog_server import keys
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.settings import Settings


def overhear(who):
    sent = []
    who.page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    return sent


async def is_named(who, name):
    await expect(who.page.locator(".who")).to_have_text(name)


async def give_password(who, password):
    await who.page.get_by_label("Password", exact=True).fill(password)
    await who.button("Enter").click()
    await who.page.wait_for_selector(".lobby")


async def own_link(who, name):
    await who.button(name).click()
    return await who.page.get_by_role("textbox", name="Your own link").input_value()


async def test_each_data_folder_keeps_its_own_identity_and_hears_of_no_other(person, tmp_path):
    who, first = await person(), Settings(port=0, data=tmp_path / "a", password="first-secret")
    page, sent = who.page, overhear(who)
    async with running(first, site=web_client) as server:
        site, first = f"http://127.0.0.1:{server.port}", replace(first, port=server.port)
        await page.goto(site)
        await give_password(who, "first-secret")
        battle = await who.start(site, "DAMN!", "bot", name="Ada")
        await page.goto(site)
        link = await own_link(who, "Ada")
        await page.goto(f"{site}/battles/{battle}")
        await who.choice()
    await page.get_by_label("Chat").fill("Unsent")
    await who.button("Send").click()
    sent.clear()
    async with running(replace(first, data=tmp_path / "b", password="other"), site=web_client):
        await expect(who.button("Trust the new key")).to_be_visible()
        assert {json.loads(text)["type"] for text in sent} == {"identify"}
        await who.button("Trust the new key").click()
        await page.get_by_label("Password", exact=True).wait_for()
        await page.goto(site)
        await give_password(who, "other")
        await who.start(site, "DAMN!", "bot", name="Bram")
        await page.goto(link)
        await expect(page.get_by_role("main")).to_contain_text("That link is for another server")
        await page.goto(site)
        await is_named(who, "Bram")
        assert not re.search(f"first-secret|Unsent|{link.partition('#')[2]}", "".join(sent))
    async with running(first, site=web_client):
        await is_named(who, "Ada")
        await listed_under(who, "Your turn").click()
        await expect(page.locator(".story")).to_contain_text("Unsent")
        await page.close()
    who.errors[:] = [error for error in who.errors if "WebSocket connection to" not in error]


async def test_a_rotation_is_followed_unasked_and_a_retired_key_is_not(person, tmp_path):
    who, settings = await person(), Settings(port=0, data=tmp_path / "a", tick_seconds=0.02)
    page, sent = who.page, overhear(who)
    async with running(settings, site=web_client) as server:
        site = f"http://127.0.0.1:{server.port}"
        copy = replace(settings, port=server.port, data=tmp_path / "b")
        async with connect(server.url, name="Bo") as bo:
            await (old := await bo.create("damn", bots=[None, "random"])).next_prompt()
            await old.concede()
        battle = await who.start(site, "DAMN!", "bot", name="Ada")
        await page.goto(site)
        link = await own_link(who, "Ada")
        await back_up(settings, tmp_path / "club.backup")
        await page.goto(f"{site}/battles/{battle}")
        await who.choice()
        await keys.rotate(settings)
        await keys.rotate(settings)
        await eventually(lambda: len(server.node.own_keys) == 3)
        token, seed = link.partition("#")[2].split(".")
        async with connect(server.url, token=token, seed=seed) as ada:
            await (await ada.join(battle)).concede()
        await expect(page.locator(".story")).to_contain_text("concede")
        await expect(page.locator(".seal.good")).to_be_visible()
        await page.goto(f"{site}/battles/{old.id}")
        await expect(page.locator(".seal.good")).to_be_visible()
        await page.goto(link)
        await is_named(who, "Ada")
    await restore(copy, tmp_path / "club.backup")
    sent.clear()
    async with running(copy, site=web_client):
        await page.reload()
        await expect(dialog(who)).to_contain_text("a key that it has retired")
        assert {json.loads(text)["type"] for text in sent} == {"identify"}
        await who.button("Trust the new key").click()
        await is_named(who, "Ada")
        await page.close()
    who.errors[:] = [error for error in who.errors if "WebSocket connection to" not in error]


async def test_a_guest_whom_an_older_copy_does_not_know_is_kept(person, site, server):
    who = await person()
    await who.start(site, "DAMN!", "bot", name="Ada")
    await who.page.goto(site)
    forgotten = [m["token"] for m in who.received if m["type"] == "welcome" and m.get("token")]
    await intercept(who, up=lambda m: m.get("token") in forgotten and m.update(token="unknown"))
    await who.start(site, "DAMN!", "bot", name="Ada again")
    forgotten.clear()
    await who.page.goto(site)
    await who.button("Ada again").click()
    await who.button("Play as Ada").click()
    await is_named(who, "Ada")


@pytest.mark.parametrize("forgery", ["another's signature", "key of small order", "succession"])
async def test_a_server_that_cannot_prove_its_key_is_told_nothing(person, site, forgery):
    who, sent = await person(), []

    def forge(message):
        if forgery == "succession":
            false = Signer(b"p" * 32).name_successor(Signer(b"s" * 32))
            message["successions"] = [asdict(false) | {"successor": message["key"]}]
            return
        signed = b"warlog/identity" + b64decode(sent[-1]["nonce"])
        key, signature = weak_signatures.weak(signed).get(forgery, weak_signatures.honest(signed))
        message["signature"] = b64encode(signature).decode()
        if forgery == "key of small order":
            message["key"] = key.hex()

    await intercept(who, up=sent.append, down=forge)
    await who.page.goto(site)
    await expect(who.page.get_by_role("main")).to_contain_text("did not prove")
    assert [message["type"] for message in sent] == ["identify"]


async def test_what_version_1_stored_is_all_there(person, site, server, organise):
    cup, who = await organise(visibility="unlisted", title="Winter"), await person()
    async with connect(server.url, name="Ada") as ada:
        battle = await ada.create("damn")
        key = (await battle.receipt()).key
    army = {"id": "a", "ruleset": "damn", "name": "Old", "cost": 3, "isLegal": True}
    stored = {
        "key": key,
        "token": ada.token,
        "theme": "dark",
        "armies": [army | {"fields": {"name": "Old", "units": [{"unit": "Infantry"}]}}],
        f"pass.{cup.id}": cup.own_link.code,
        "tournaments": [{"log": cup.id, "title": "Winter", "ruleset": "damn"}],
    }
    await who.page.goto(f"{site}/web/0/icon.svg")
    await who.page.evaluate(
        "(all) => all.forEach(([name, value]) => localStorage['warlog.' + name] = value)",
        [(name, json.dumps(value)) for name, value in stored.items()],
    )
    await who.page.goto(site)
    await is_named(who, "Ada")
    await expect(who.page.locator("html")).to_have_css("color-scheme", "dark")
    await who.page.get_by_role("link", name="Winter").click()
    await expect(who.page.get_by_label("Organiser's desk")).to_be_visible()
    await who.page.goto(f"{site}/armies")
    await expect(who.page.get_by_label("Army name")).to_have_value("Old")


async def test_whoever_has_something_to_lose_is_shown_a_way_back(person, server, tmp_path):
    who, site = await person(**PHONE), f"http://127.0.0.1:{server.port}"
    page, notice = who.page, who.page.get_by_role("complementary", name="Your way back")
    await page.add_init_script(
        "if (navigator.storage) navigator.storage.persist = async () => (window.asked = true)"
    )
    await page.goto(site)
    await who.button("Organise a tournament").click()
    assert (await notice.count(), await page.evaluate("window.asked")) == (0, None)
    await answer(who, "Create the tournament", Your_name="Olive", Title="Winter")
    await expect(notice).to_contain_text("remembers your battles and links")
    assert await page.evaluate("window.asked")
    await who.button("Keep a way back").click()
    await expect(fields := dialog(who).get_by_role("textbox")).to_have_count(2)
    links = [await one.input_value() for one in await fields.all()]
    await who.button("I have kept them").click()
    await expect(notice).to_have_count(0)

    await page.goto(f"{site}/armies")
    await who.button("Add Tank").click()
    await expect(notice).to_contain_text("remembers your army lists")
    await expect(notice).to_be_in_viewport(ratio=1)
    await who.button("Keep a way back").click()
    assert "Tank" in (await who.download("Save My army", tmp_path)).read_text("utf-8")
    await page.goto(f"{site}/decks")
    await who.button("One more Scry").click()
    await expect(notice).to_contain_text("decks")
    await who.button("Keep a way back").click()
    assert "Scry" in (await who.download("Save My deck", tmp_path)).read_text("utf-8")

    await page.evaluate("localStorage.clear()")
    await visit(who, site, links[1])
    await expect(page.get_by_label("Organiser's desk")).to_be_visible()
    await page.goto(links[0])
    await is_named(who, "Olive")


async def test_a_friend_who_only_sees_the_battle_is_shown_a_way_back_on_a_phone(person, guest):
    battle, who = await (await guest("Ada")).create("damn"), await person(**PHONE)
    await who.accept(str(battle.invitations[0]), "Bram")
    await who.choice()
    await expect(who.button("Keep a way back")).to_be_in_viewport(ratio=1)


async def test_an_organiser_is_asked_before_taking_a_seat_and_can_give_it_up(
    person, site, organise
):
    cup = await organise()
    link = (await cup.links()).entrants[1]
    ada = await visit(await person(), site, link)
    await cup.until(lambda: cup.view.entrants["1"].guest)
    olive, seated = await visit(await person(), site, cup.own_link), cup.view.entrants["1"].guest

    await visit(olive, site, link, answering="Cancel")
    await olive.page.reload()
    await expect(olive.page.get_by_label("Organiser's desk")).to_be_visible()
    assert (await place(olive).count(), cup.view.entrants["1"].guest) == (0, seated)

    await visit(olive, site, (await cup.links()).entrants[2], answering="Change player to Bram")
    assert await olive.page.get_by_label("Organiser's desk").count() == 0
    await olive.button("Change player").click()
    await olive.button("Play as the official").click()
    await expect(olive.page.get_by_label("Organiser's desk")).to_be_visible()

    await visit(olive, site, link, answering="I am Ada")
    await expect(place(ada)).to_contain_text("Your seat is on another device")
    await olive.button("Change player").click()
    await olive.button("Give up the seat").click()
    await expect(place(olive)).to_have_count(0)
    await expect(place(ada)).not_to_contain_text("another device")
    await olive.page.reload()
    await expect(olive.page.get_by_label("Organiser's desk")).to_be_visible()
    assert await place(olive).count() == 0


async def test_a_shared_phone_changes_its_player_and_back(person, site, organise):
    cup = await organise(PEOPLE[:2])
    links, phone = (await cup.links()).entrants, await person(**PHONE)
    await visit(phone, site, links[1])
    await visit(phone, site, links[2], answering="Change player to Bram")
    await expect(place(phone)).to_contain_text("Bram")
    await is_named(phone, "Bram")
    await phone.button("Change player").click()
    await phone.button("Play as Ada").click()
    await expect(place(phone)).to_contain_text("Ada")
    await cup.until(lambda: len({one.guest for one in cup.view.entrants.values()} - {""}) == 2)

    await phone.button("Change player").click()
    await phone.button("Forget me here…").click()
    await phone.button("Forget").click()
    await is_named(phone, "Change player")
    assert links[1].code not in json.dumps(await phone.page.context.storage_state())
