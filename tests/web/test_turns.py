"""Whose turn it is, in the lobby and in notifications."""

import json
import re

from msgspec import to_builtins
from playwright.async_api import expect

from tests.support import eventually
from tests.support.browsers import PHONE, adopt
from tests.support.receivers import Subscriber, receiver
from tests.web.conftest import deployed
from warlog_client import TimeControl, connect
from warlog_client.browser.site import web_client
from warlog_server.app import running
from warlog_server.settings import Settings

_HIDE = 'Object.defineProperty(document, "hidden", {value: true})'


def listed_under(who, title):
    return who.page.get_by_role("region", name=title, exact=True).get_by_role("link")


async def pass_the_turn(battle):
    await battle.next_prompt()
    while battle.view.owed_by(battle.seat):
        pieces = battle.view.pieces.items()
        unit = next(name for name, one in pieces if one.seat == battle.seat and not one.spent)
        await battle.send({"type": "turn", "unit": unit, "action": "wait"})


async def test_the_lobby_leads_with_what_waits_for_me(person, site, guest, duel):
    mover, waiter = await duel(title="By post", clock=TimeControl(decision=3 * 86_400))
    me, onlooker = await person(**PHONE), await person()
    await adopt(me, site, waiter)
    for who in (me, onlooker):
        await who.page.goto(site)
    theirs = f"{mover.view.seats[mover.seat].name} to move, 2d 23h left"
    await expect(listed_under(me, "My battles")).to_contain_text([theirs])
    await expect(listed_under(onlooker, "Being fought")).to_contain_text([theirs])

    quick = await (await guest("Cy")).create("damn", title="Quick", clock=TimeControl(bank=600))
    await me.page.goto(str(quick.invitations[0]).replace("127.0.0.1", "club.test"))
    await me.button("Take the seat").click()
    await quick.next_prompt()
    await me.page.goto(site)
    await pass_the_turn(mover)
    await expect(listed_under(me, "Your turn")).to_contain_text(
        [re.compile(r"Quick.*Your turn, \d min left", re.S), "Your turn, 2d 23h left"]
    )
    await expect(me.page.locator("main > :first-child h2")).to_have_text("Your turn")
    await expect(me.page).to_have_title("● Your turn · warlog")
    await expect(listed_under(me, "My battles")).to_have_count(0)
    await me.page.screenshot(path="/tmp/team/turn-1.png")
    await onlooker.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(listed_under(onlooker, "Being fought").filter(has_text="By post")).to_contain_text(
        f"{waiter.view.seats[waiter.seat].name} to move"
    )
