"""What a phone's screen must show of a battle."""

from playwright.async_api import expect

from tests.support.browsers import PHONE, adopt

_CUT_SHORT = """() => [...document.querySelectorAll(".panels li, .reminders li, .tray, .tray > *")]
    .filter((one) => one.scrollWidth > one.clientWidth + 1
        || one.scrollHeight > one.clientHeight + 4
        || one.getBoundingClientRect().right > innerWidth)
    .map((one) => one.innerText)"""


async def test_a_card_opens_only_when_asked_for_and_hides_no_square(person, site, duel):
    own, other = await duel()
    who = await person(**PHONE)
    await adopt(who, site, own)
    page, card = who.page, who.page.locator(".inspector")
    await page.locator(".option").first.tap()
    await page.wait_for_selector("[data-kind=cell]")
    await expect(card).to_be_hidden()
    await who.button("Show the whole board").tap()
    name, foe = next(one for one in own.view.pieces.items() if one[1].seat == other.seat)
    await who.tap_on(page.locator(f'[data-piece="{name}"] .body'))
    await expect(card).to_contain_text(foe.name)
    board = await page.locator(".board").bounding_box()
    assert (await card.bounding_box())["y"] >= board["y"] + board["height"] - 1
    await who.button("Close the card").tap()
    await expect(card).to_be_hidden()

    await other.chat("Your move")
    await who.is_told("Your move")
    await page.get_by_role("textbox", name="Chat").fill("One mom")
    await who.tab("Forces")
    await who.tab("Chat")
    await expect(page.get_by_role("textbox", name="Chat")).to_have_value("One mom")


async def test_an_objective_and_a_referees_check_are_shown_whole(person, site, guest):
    options = {"scenario": "capture-the-relic"}
    bots = [None, "sensible", "sensible"]
    judge = await (await guest("Ref")).create(
        "damn", seat=None, referee=True, bots=bots, options=options
    )
    ada = await (await guest("Ada")).join(judge.invitations[0])
    await ada.next_prompt()
    await ada.send({"type": "deploy_rest"})
    who = await person(**PHONE)
    await adopt(who, site, ada)
    await who.choice()
    why = "Dodge the boulder that comes rolling down from the roof of the bunker"
    await judge.officiate("call_check", why, unit="R1", stat="notoriety")
    await expect(who.page.locator(".tray")).to_contain_text("its Notoriety check")
    assert await who.page.evaluate(_CUT_SHORT) == []


async def test_the_targets_come_into_sight_after_the_zoom_for_a_move(person, site, fight):
    guns = {"name": "Guns", "units": [{"unit": "Heavy Weapons Expert", "count": 2}]}
    yard = {"name": "Yard", "rows": ["." * 40] * 20, "zones": [[16, 0, 8, 2], [16, 11, 8, 2]]}
    who, battle = await person(**PHONE), await fight("damn", squads=[guns] * 2, map=yard)
    await battle.next_prompt()
    await battle.send({"type": "deploy_rest"})
    await adopt(who, site, battle)
    await who.choose("R1")
    await who.choose("Stay here")
    targets = who.page.locator(".ring.offered.foe")
    await expect(targets).to_have_count(2)
    for one in (*await targets.all(), who.page.locator(".ring.subject")):
        await expect(one).to_be_in_viewport(ratio=0.9)
    await who.tap_on(targets.first)
    await expect(who.page.locator(".commit")).to_contain_text("Attack")
