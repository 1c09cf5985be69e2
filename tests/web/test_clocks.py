"""Clocks, offers, disputes and delays on the battle page. Time moves only when a test says so."""

import re
from random import Random

import pytest
from playwright.async_api import expect

from tests.support.browsers import PHONE, adopt, bot
from tests.support.logs import check
from tests.support.players import LONG_FIGHT
from tests.support.processes import warlog
from tests.web.test_accessibility import is_legible
from warlog_client import TimeControl

pytestmark = pytest.mark.usefixtures("time")

# The device's own date is decades out, so only the server's can give the right readings.
_STILL_CLOCK = "window.elapsed = 0; Date.now = () => window.elapsed"


@pytest.fixture
def visitor(person):
    async def visitor(**options):
        who = await person(**options)
        await who.page.add_init_script(_STILL_CLOCK)
        return who

    return visitor


def name_of(battle):
    return battle.view.seats[battle.seat].name


def timer(who, name):
    return who.page.get_by_role("timer", name=name)


async def says(who, text, where=".banner"):
    await expect(who.page.locator(where)).to_contain_text(text)


async def is_calm(who):
    await expect(who.page.locator(".seal.good")).to_be_visible()
    await expect(who.page.get_by_role("alert")).to_have_count(0)


async def give_reason(who, reason, button):
    await who.page.get_by_label("Reason, for the log").last.fill(reason)
    await who.button(button).click()


async def test_a_clock_runs_from_the_form_to_a_default_answer_and_a_forfeit(
    visitor, site, wait, tmp_path
):
    who = await visitor()
    page = who.page
    await who.open_form(site, "Penance", "bot")
    await page.get_by_label("Your name").fill("Ada")
    await page.get_by_label("Clock", exact=True).select_option(label="Custom…")
    await page.get_by_label("Each player's bank", exact=True).fill("1.5")
    await page.get_by_label("Unit: Most for one decision").select_option(label="seconds")
    await page.get_by_label("Most for one decision", exact=True).fill("60")
    await page.get_by_label("Time is called after", exact=True).fill("90")
    await who.button("Start the battle").click()
    await who.choice()
    bank, decision = timer(who, "Bank of Ada"), timer(who, "Time for Ada to decide")
    await expect(page.get_by_role("timer")).to_have_text(["1:30", "1:00", "1:30:00"])

    await page.locator(".option").first.click()
    await expect(who.button("Back")).to_be_visible()
    await wait(55, who)
    await expect(page.get_by_role("timer")).to_have_text(["0:35", "0:05", "1:29:05"])
    await expect(decision).to_contain_class("low")
    await expect(bank).not_to_contain_class("low")
    await wait(5, who)
    await who.is_told("Your time ran out")
    await says(who, "Time is up for Ada (Red), so the default answer is given", ".story")
    await expect(decision).to_have_text("1:00")
    await who.choice()
    await expect(who.button("Back")).to_have_count(0)

    await wait(30, who)
    await says(who, "Victory for House bot (sensible), playing Blue. Ada ran out of time.")
    await is_calm(who)
    await who.tab("Audit")
    file = await who.download("Save the log", tmp_path)
    warlog("replay", file, "--html", out := tmp_path / "a.html")
    await page.goto(out.as_uri())
    await is_calm(who)
    await who.button("Previous record").click()
    await expect(bank).to_have_text("0:30")
    await expect(bank).not_to_contain_class("running")


async def test_a_form_keeps_all_that_is_typed_between_two_frames(visitor, site):
    who = await visitor()
    page = who.page
    await who.open_form(site, "Penance", "bot")
    await page.get_by_label("Your name").fill("Ada")
    await page.get_by_label("Clock", exact=True).select_option(label="Custom…")
    await expect(page.get_by_label("Each player's bank", exact=True)).to_be_visible()
    await page.evaluate("() => { window.requestAnimationFrame = () => 0 }")
    await page.get_by_label("Each player's bank", exact=True).fill("3")
    await page.get_by_label("Most for one decision", exact=True).fill("2")
    await page.get_by_label("Time is called after", exact=True).fill("4")
    await who.button("Start the battle").click()
    await who.choice()
    await expect(page.get_by_role("timer")).to_have_text(["3:00", "2:00", "4:00"])


@pytest.mark.soak
async def test_a_pause_stops_the_clocks_and_a_draw_ends_the_battle(visitor, site, duel, wait):
    own, other = await duel(clock=TimeControl(bank=600))
    who = await visitor(color_scheme="dark", **PHONE)
    await adopt(who, site, own)
    bank = timer(who, f"Bank of {name_of(own)}")
    await who.page.locator(".option").first.click()
    await expect(who.button("Back")).to_be_visible()
    await wait(570, who)
    await who.button("Ask for a pause").click()
    await expect(who.button("Take it back")).to_be_visible()
    await other.offer("pause")
    await says(who, "Paused by agreement")
    await expect(who.page.locator(".option, .reach-0")).to_have_count(0)
    await wait(3600, who)
    await other.offer("draw")
    await says(who, "offers a draw", ".standing-offer")
    await expect(bank).to_have_text("0:30")
    await is_legible(who)
    await who.button("Decline").click()

    await who.button("Resume").click()
    assert await who.choice() == "piece"
    await wait(10, who)
    await expect(bank).to_have_text("0:20")
    await who.button("Previous record").click()
    await expect(bank).to_have_text("0:30")
    await who.button("Back to your turn").click()
    await who.play_until(".banner:not(.owed)")

    await other.offer("draw")
    await who.button("Accept").click()
    await who.button("Agree").click()
    await says(who, "The battle is a draw. The players agreed to it.")
    await is_calm(who)


async def test_one_of_three_sides_runs_out_of_time_and_is_told_so(visitor, site, guest, wait):
    terms = {"options": {"sides": 3}, "bots": [None, None, "sensible"]}
    ada = await (await guest("Ada")).create("damn", clock=TimeControl(bank=60), **terms)
    bo = await (await guest("Bo")).join(ada.invitations[0])
    await bo.next_prompt()
    await bo.answer(bot("damn"), Random(1))
    who = await visitor()
    await adopt(who, site, ada)
    await expect(who.button("Ask for a pause")).to_be_visible()
    assert await who.button("Offer a draw").count() == 0
    await wait(60, who)
    await says(who, "Your side is out", ".reminders")
    await says(who, "you · out", ".seats")
    await says(who, "Waiting for Bo")
    await expect(who.page.get_by_role("timer")).to_have_count(1)
    await expect(who.button("Concede").or_(who.button("Ask for a pause"))).to_have_count(0)


@pytest.mark.soak
async def test_a_dispute_goes_from_a_flagged_roll_to_an_adjustment(visitor, site, guest):
    judge, player = await visitor(), await visitor(**PHONE)
    terms = {"I_play": "I am the referee", "Clock": "20 min + 10 s"}
    await judge.start(site, "Penance", "bot", name="Judge", **terms)
    await judge.page.goto(site)
    await judge.page.get_by_role("region", name="My battles").get_by_role("link").click()
    await player.page.goto(link := await judge.invitation())
    await says(player, "20 minutes each, plus 10 seconds a decision", "form.orders")
    await says(player, "Judge", "form.orders")
    battle = await (await guest("Ada")).join(link)
    while await battle.next_prompt() and not battle.rolls_checked:
        await battle.answer(bot("penance"), Random(1))
    await adopt(player, site, battle)
    await player.page.locator(".tray .roll").first.click()
    await player.button("Dispute this roll").click()
    await give_reason(player, "<b>Cocked</b> die", "Call the referee")
    await expect(player.page.get_by_role("dialog")).to_have_count(0)
    for who in (player, judge):
        await says(who, "Paused until the referee rules")
        await says(who, "<b>Cocked</b> die", ".dispute")
    await expect(player.button("Give the ruling")).to_have_count(0)

    page, (name, piece) = judge.page, next(iter(battle.view.pieces.items()))
    await page.get_by_role("link", name="Its audit").click()
    await says(judge, "These faces are the ones in the log", "dialog")
    await page.keyboard.press("Escape")
    await page.get_by_label("Ruling").select_option(label="Adjust a piece's Health")
    await page.get_by_label("Piece", exact=True).select_option(index=1)
    await page.get_by_label("Change in Health").fill("999")
    await give_reason(judge, "It was cocked", "Give the ruling")
    await expect(page.locator(".dispute input:invalid")).to_have_value("999")
    await is_legible(judge)
    await page.get_by_label("Change in Health").fill("-1")
    await judge.button("Give the ruling").click()
    await says(player, "(an adjustment) by Judge: It was cocked", ".story")
    await says(player, "Ruling (an adjustment), by Judge", ".tray")
    await says(player, piece.name, ".tray .by-referee")
    for tab in ("Story", "Audit"):
        await (await player.tab(tab)).get_by_role("button", name="Go to roll").first.click()
        await says(player, "These faces are the ones in the log", "dialog")
        await player.page.keyboard.press("Escape")
    await player.button("Latest record").click()
    await battle.until(lambda: battle.view.pieces[name].health == piece.health - 1)
    assert await player.choice()

    await player.button("Dispute record", exact=False).click()
    await give_reason(player, "Too slow", "Call the referee")
    await says(judge, "Too slow", ".dispute")
    await page.get_by_label("Ruling").select_option(label="Award the battle")
    await page.get_by_label("Result").select_option(label="Red wins: Ada")
    await give_reason(judge, "Agreed", "Give the ruling")
    await says(player, "Victory for Ada, playing Red. The referee ruled so.")
    await says(player, "Victory for Ada", ".tray")
    await is_calm(player)


async def test_a_spectator_is_held_behind_until_the_end(visitor, site, duel, wait, tmp_path):
    own, other = await duel(clock=TimeControl(bank=1200), delay=300)
    who, deployment = await visitor(), own.number
    await wait(100)
    while not own.rolls_checked:
        for battle in (own, other):
            await battle.receipt()
            await battle.answer(bot("damn"), Random(1))
    await who.page.goto(f"{site}/battles/{own.id}")
    await says(who, "You are 5 minutes behind", ".reminders")
    await expect(who.page.get_by_role("timer")).to_have_text(["20:00", "20:00"])

    await wait(230, who)
    for _ in ("as it comes", "after a reload"):
        await says(who, f"{deployment} / {deployment}", ".position")
        await expect(timer(who, f"Bank of {name_of(own)}")).to_have_text("19:30")
        await who.tab("Audit")
        await who.download("Save a receipt", tmp_path)
        file = await who.download("Save the log", tmp_path)
        assert check(file.read_bytes()).records == deployment + 1
        await is_calm(who)
        await who.page.reload()
    await says(who, "behind", ".reminders")
    await wait(70, who)
    await who.page.locator(".tray .roll").first.click()
    await expect(who.page.locator("dialog .sources")).to_be_visible()
    await who.page.keyboard.press("Escape")

    await own.chat("Held back")
    last = await own.concede()
    await who.button("Latest record").click()
    await says(who, f"{last} / {last}", ".position")
    await expect(who.page.locator(".reminders")).to_be_hidden()
    await is_calm(who)


@pytest.fixture
def table(guest):
    """A tournament of Ada and Bo, whose one battle nobody has come to."""

    async def table(**settings):
        settings |= {"options": LONG_FIGHT, "check_in": False}
        event = await (await guest("Host")).organise("damn", **settings)
        await event.send("enter", people=[{"name": "Ada"}, {"name": "Bo"}])
        (match,) = await event.pair()
        await event.begin()
        return event, await event.battle(match.number), await event.links()

    return table


@pytest.mark.soak
async def test_a_seat_comes_to_a_watching_page_and_moves_on(visitor, site, guest, table, wait):
    event, battle, links = await table(no_show=600, delay=300)
    who, laptop, phone = await visitor(), await guest("Laptop"), await guest("Phone")
    await who.page.goto(f"{site}/me#{laptop.token}")
    await who.page.wait_for_selector(".lobby")
    await who.page.goto(f"{site}/battles/{battle.id}")
    await expect(timer(who, "Time to arrive")).to_have_text("10:00")
    await wait(60, who)
    await expect(timer(who, "Time to arrive")).to_have_text("9:00")
    await laptop.enter(links.entrants[1], claim=True)
    await says(who, "Waiting for Bo to arrive")
    await expect(await who.tab("Audit")).to_contain_text("Your own entropy was logged unchanged")
    bo = await (await (await guest("Bo")).enter(links.entrants[2])).next_battle()
    await who.choice()
    await bo.chat("Ahead of the spectators")
    await expect(who.page.locator(".count")).to_have_text("1")
    async with who.page.expect_download():
        await who.button("Save a receipt").click()

    await phone.enter(links.entrants[1], claim=True)
    for _ in ("at once", "after a reload"):
        await says(who, "Your seat has moved to another device", ".way-back")
        await says(who, "You are 5 minutes behind", ".reminders")
        await expect(who.page.locator(".option")).to_have_count(0)
        await is_calm(who)
        await who.page.reload()
    await who.page.wait_for_selector(".way-back")
    await bo.concede()
    await says(who, "Victory for Ada")
    await is_calm(who)
    back = who.page.get_by_role("link", name="Back to the tournament")
    await expect(back).to_have_attribute("href", f"/tournaments/{event.id}")


async def test_a_tournaments_referee_acts_by_the_code_of_their_link(visitor, site, table):
    event, battle, links = await table(no_show=600)
    who = await visitor()
    remembered = f"""localStorage["warlog.pass.{event.id}"] = '"{links.referee.code}"'"""
    await who.page.add_init_script(remembered)
    await who.page.goto(f"{site}/battles/{battle.id}")
    await who.button("Copy a link for spectators").click()
    assert "#" not in await who.pasted()
    assert await who.button("Narrate").count() == 0
    await who.button("Pause play").click()
    await who.page.get_by_label("Your name").fill("Judge")
    await give_reason(who, "Fire alarm", "Confirm")
    await says(who, "Paused by the referee")
    await says(who, "Referee's act, by Judge: Fire alarm", ".story")
    await who.button("Give time").click()
    await give_reason(who, "Late bus", "Confirm")
    await says(who, "Say how much time", "dialog .problem")
    await who.page.get_by_label("Time to give", exact=True).fill("5")
    await who.button("Confirm").click()
    await expect(timer(who, "Time to arrive")).to_have_text("15:00")
    await who.button("Resume play").click()
    await give_reason(who, "All clear", "Confirm")
    await says(who, "to arrive")
    # It ends before its dice are fixed.
    await who.button("Award the battle").click()
    await who.page.get_by_label("Result").select_option(label="No winner")
    await give_reason(who, "Nobody came", "Confirm")
    await says(who, "The battle was closed")
    await is_calm(who)


async def test_a_scrolled_phone_keeps_the_clock_and_an_offer_in_sight(person, site, guest):
    ada = await (await guest("Ada")).create("penance", clock=TimeControl(bank=600, limit=3600))
    bo = await (await guest("Bo")).join(ada.invitations[0])
    await ada.next_prompt()
    who = await person(**PHONE)
    await adopt(who, site, ada)
    await who.choice()
    await who.page.mouse.wheel(0, 2000)
    await expect(who.page.locator(".masthead")).not_to_be_in_viewport()
    await bo.offer("draw")
    for part in (timer(who, "Bank of Ada"), timer(who, "last round"), who.button("Decline")):
        await expect(part).to_be_in_viewport(ratio=1)
    await expect(who.page.locator(".banner")).to_be_in_viewport(ratio=1)
    await is_legible(who)


async def test_a_player_can_act_as_soon_as_their_clock_runs(person, site, duel):
    other, own = await duel(clock=TimeControl(bank=600))
    who = await person(reduced_motion="no-preference")
    await who.page.clock.install()
    await adopt(who, site, own)
    await says(who, "Waiting for")
    # No animation's timer will end.
    await who.page.clock.pause_at(await who.page.evaluate("Date.now() / 1000 + 1"))
    for battle in (other, own, other):
        await battle.reach((await battle.receipt()).number)
        await battle.answer(bot("damn"), Random(1))
    last = (await own.receipt()).number
    await own.reach(last)
    assert own.view.owed_by(own.seat)
    while not any(push.get("number") == last for push in who.received):
        await who.page.evaluate("0")
    await who.page.clock.run_for(20)
    await says(who, f"{last} / {last}", ".position")
    await says(who, "Your turn")


async def test_a_withdrawn_draw_is_not_offered_back_and_a_double_click_agrees_once(
    visitor, site, duel
):
    own, other = await duel(clock=TimeControl(bank=600))
    who = await visitor()
    await adopt(who, site, own)
    await other.offer("draw")
    await who.button("Accept").click()
    last = await other.send({"type": "decline"})
    await who.button("Agree").click()
    await who.is_told("no longer stands")
    assert (await other.receipt()).number == last
    await other.offer("pause")
    await who.button("Accept").dblclick()
    await says(who, "Paused by agreement")
    assert (await other.receipt()).number == last + 2
    assert len(await who.page.evaluate("toasts")) == 1


async def test_a_clock_stands_still_while_the_page_is_cut_off(visitor, site, duel):
    own, _ = await duel(clock=TimeControl(bank=600))
    who, sockets = await visitor(), []

    def route(socket):
        if sockets is not None:
            sockets.append(socket)
            socket.connect_to_server()

    await who.page.route_web_socket(re.compile(".*"), route)
    await adopt(who, site, own)
    bank = timer(who, f"Bank of {name_of(own)}")
    await expect(bank).to_contain_class("running")
    last, sockets = sockets[-1], None
    await last.close()
    await says(who, "Reconnecting")
    await who.page.evaluate("window.elapsed += 60_000")
    await who.tab("Forces")
    await expect(bank).not_to_contain_class("running")
    await expect(bank).to_have_text("10:00")
