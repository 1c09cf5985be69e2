"""A tournament's page, as its organiser, a referee and its entrants use it."""

import csv
import re

import pytest
from playwright.async_api import expect

from tests.support import bulk
from tests.support.browsers import PEOPLE, PHONE
from tests.support.processes import warlog
from tests.web.test_accessibility import AXE, VIOLATIONS
from tests.web.test_markup import CHAT, INTRUDERS, NAME, TITLE

ROSTER = "Name;Club;E-mail\nAda;North;a@club.test\nBram;North;\n=1+1;South;\n"
BATTLE = re.compile(r"/battles/\w+$")
SWAP_ENTROPY = """{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
        send.call(this, text.replace(/"value":"\\w{64}"/, '"value":"00"'));
    };
}"""


async def visit(who, site, link, *, answering=None):
    await who.page.goto("about:blank")
    await who.page.goto(f"{site}/tournaments/{str(link).rpartition('/')[2]}")
    if answering:
        await who.button(answering).click()
    await who.page.wait_for_selector(".event")
    return who


def dialog(who):
    return who.page.get_by_role("dialog").last


def place(who):
    return who.page.get_by_role("region", name="Your place")


def row(who, text):
    return who.page.get_by_role("tabpanel").get_by_role("listitem").filter(has_text=text)


async def press(within, name):
    """Once the buttons have stopped coming and going."""
    page = getattr(within, "page", within)
    await page.wait_for_function("new Promise(requestAnimationFrame)")
    await expect(page.locator('.event[aria-busy="true"]')).to_have_count(0)
    await within.get_by_role("button", name=name, exact=True).click()


async def answer(who, yes, *, tick=None, **typed):
    """Fills in the form that is open, and waits for it to be accepted."""
    form = who.page.locator("dialog form")
    if tick:
        await form.get_by_label(tick).check()
    for label, text in typed.items():
        await form.get_by_label(label.replace("_", " ")).first.fill(text)
    await press(form, yes)
    await expect(form).to_have_count(0)


async def enter_win(who, name):
    await press(row(who, name), "Result…")
    await answer(who, "Enter the result", tick=f"{name} wins", Reason="On a real table")


async def pair_by_hand(who, first, second):
    await who.button("Pair by hand…").click()
    for label, name in (("First seat", first), ("Second seat", second)):
        seat = dialog(who).get_by_label(label)
        await seat.select_option(await seat.get_by_text(name).get_attribute("value"))
    await answer(who, "Pair them", Reason="A grudge match")


async def test_an_organiser_runs_an_event_from_sign_up_to_the_archive(person, site, tmp_path):
    olive, pia = await person(), await person(**PHONE)
    page = olive.page
    await page.goto(site)
    await pia.page.goto(site)
    await olive.button("Organise a tournament").click()
    await page.get_by_text("Points and tie-breaks").click()
    await page.get_by_label("First tie-break").select_option(label="Margin")
    settings = {"Title": "Winter Open", "Swiss_rounds": "1", "Cut_to": "2", "Time_for": "90"}
    await answer(olive, "Create the tournament", Your_name="Olive", **settings)
    listed = pia.page.get_by_role("link", name="Winter Open")
    await expect(pia.page.get_by_role("region", name="Tournaments")).to_contain_text("Winter Open")
    await expect(olive.button("Start the tournament")).to_be_disabled()

    (roster := tmp_path / "roster.csv").write_text(ROSTER, "utf-16")
    await olive.button("Enter a roster…").click()
    await page.get_by_label("Choose a file").set_input_files(roster)
    await expect(dialog(olive)).to_contain_text(
        re.compile(r"3 people to enter\.\s+Columns left.*E-mail")
    )
    await answer(olive, "Enter them")
    await olive.button("Check in all").click()
    await expect(listed).to_contain_text("3 entrants")
    await olive.button("Invite by link…").click()
    await visit(pia, site, await page.get_by_role("textbox", name="Sign-up link").input_value())
    await olive.button("Close").click()

    await pia.button("Sign up").click()
    await pia.page.get_by_label("Club, if any").fill("South")
    await pia.page.get_by_label("Your name").fill("ada")
    await pia.button("Enter me").click()
    await expect(dialog(pia).get_by_role("alert")).to_contain_text("already entered")
    await answer(pia, "Enter me", Your_name="Pia")
    await expect(dialog(pia).get_by_role("img", name="QR code")).to_be_visible()
    await pia.button("Close").click()
    await pia.button("Check in").click()
    await expect(row(olive, "Pia")).to_contain_text(re.compile(r"South\s+Checked in"))

    await olive.button("Start the tournament").click()
    await answer(olive, "Start")
    await pair_by_hand(olive, "Pia", "Ada")
    await expect(place(pia)).to_contain_text("against Ada")
    await olive.button("Begin round 1").click()
    await pia.page.wait_for_url(BATTLE)
    await expect(page.get_by_role("timer")).to_contain_text(re.compile("1:(30|29):"))
    await expect(row(olive, "Pia").get_by_text("not arrived")).to_have_count(1)
    await pia.page.go_back()
    await pia.button("Go to your table").click()
    await pia.button("Concede").click()
    await press(dialog(pia), "Concede")
    await expect(row(olive, "Pia").locator(".winner")).to_contain_text("Ada")

    await expect(page.get_by_text("Waiting for table")).to_be_visible()
    await enter_win(olive, "Bram")
    await expect(row(olive, "Bram")).to_contain_text(re.compile(r"Entered by hand\s+On a real"))
    await press(row(olive, "Bram"), "Correct…")
    await page.get_by_label("Score of =1+1").fill("40")
    await answer(olive, "Correct the result", tick="=1+1 wins", Reason="Misheard")
    await expect(row(olive, "Bram")).to_contain_text(re.compile(r"Corrected by hand\s+Misheard"))
    standings = await olive.tab("Standings")
    await expect(standings.get_by_role("columnheader").nth(5)).to_have_text("Margin")
    await expect(standings.get_by_role("rowheader").first).to_contain_text("=1+1")

    await olive.button("Pair the top 2").click()
    await olive.button("Begin the final").click()
    await enter_win(olive, "Ada")
    await expect((await olive.tab("Bracket")).get_by_label("Winner")).to_contain_text("Ada")
    await olive.button("Finish the tournament").click()
    await answer(olive, "Finish")
    await expect(page.get_by_text("The tournament is won by Ada.")).to_be_visible()
    await page.reload()
    await expect(await olive.tab("Log")).to_contain_text("An act of the organiser: A grudge match")
    await expect(page.get_by_role("alert")).to_have_count(0)

    await olive.button("Download").click()
    table = (await olive.download("Standings, as CSV", tmp_path)).read_text("utf-8-sig")
    assert [one["name"] for one in csv.DictReader(table.splitlines())][:2] == ["Ada", "'=1+1"]
    verified = warlog("verify", await olive.download("The archive", tmp_path))
    assert (verified.returncode, "Misheard" in verified.stdout) == (0, True)


async def test_each_mishap_of_the_day_has_a_form_and_is_logged(person, site, organise):
    cup = await organise(online=False, clock={"limit": 3600})
    await cup.pair()
    who = await visit(await person(), site, cup.own_link)

    async def act(button, yes, **typed):
        await who.button(button).first.click()
        await answer(who, yes, Reason=f"For {yes}", **typed)

    await act("Unpair…", "Unpair")
    await act("Number of rounds…", "Change", Swiss_rounds="4")
    await who.tab("Entrants")
    await act("Add an entrant…", "Enter them", Name="Abe")
    await press(row(who, "Abe"), "Manage…")
    await act("Amend…", "Amend", Club="South")
    await act("Adjust points…", "Adjust", Points="-1.5")
    await act("Withdraw…", "Withdraw")
    await act("Take back…", "Take back")
    await who.button("Close").click()
    await who.button("Pair round 1").click()
    await who.button("Begin round 1").click()
    await act("Pause all…", "Pause")
    await act("Give all time…", "Give time", Time_to_give="10")
    await who.button("Resume all").click()
    await act("Result…", "Enter the result", tick="Neither wins")
    await act("Result…", "Enter the result", tick="A draw")
    await act("Correct…", "Correct the result", tick="A no-show")
    await act("Finish early…", "Finish early")
    log = await who.tab("Log")
    for line in ("4 rounds", "Abe, of South", "by -1.5", "10 minutes", "unplayed", "For Take back"):
        await expect(log).to_contain_text(line)


async def test_a_seat_moves_only_when_asked_and_a_reissued_link_says_so(person, site, organise):
    cup = await organise(PEOPLE[:2], "penance", lists=True, options={"scenario": "pairs"})
    link = (await cup.links()).entrants[1]
    phone = await visit(await person(**PHONE), site, link)
    assert "#" not in phone.page.url
    await phone.button("Hand in a list").click()
    await expect(dialog(phone)).to_contain_text("from then on everyone can see all of it")
    await phone.page.get_by_label("List", exact=True).select_option(label="Elven Scout")
    await phone.button("Hand it in").click()
    await expect(dialog(phone).get_by_role("alert")).to_contain_text("2 Caskets")
    await phone.button("Add another").click()
    await phone.page.get_by_label("And, 2").select_option(label="Church Warden")
    await answer(phone, "Hand it in")
    await expect(place(phone)).to_contain_text("Checked in")

    # An organiser who plays keeps both roles.
    laptop = await visit(await person(), site, cup.own_link)
    await visit(laptop, site, link, answering="I am Ada")
    await phone.button("Play on this device").click()
    await expect(place(laptop)).to_contain_text("Your seat is on another device")
    await press(row(laptop, "Ada"), "Manage…")
    await laptop.button("Reissue the link…").click()
    await answer(laptop, "Reissue", Reason="A lost phone")
    await expect(phone.page.get_by_role("alert")).to_contain_text("has been replaced")
    await expect(place(phone)).to_have_count(0)
    await visit(phone, site, link)
    await expect(phone.page.get_by_role("alert")).to_contain_text("does not work")
    await visit(phone, site, await laptop.page.get_by_role("textbox").input_value())
    await expect(place(phone)).to_contain_text("List accepted")


async def test_its_creator_replaces_the_organisers_link(person, site):
    olive, other = await person(), await person()
    await olive.page.goto(site)
    await olive.button("Organise a tournament").click()
    await answer(olive, "Create the tournament", Your_name="Olive")
    await olive.button("Links").click()
    await olive.page.get_by_role("tab", name="Organiser").click()
    link = olive.page.get_by_role("textbox", name="Organiser's link")
    await visit(other, site, leaked := await link.input_value())
    await olive.button("Reissue…").click()
    await answer(olive, "Reissue", Reason="It was on the big screen")
    await expect(other.page.get_by_role("alert")).to_contain_text("has been replaced")
    await expect(other.page.get_by_label("Organiser's desk")).to_have_count(0)
    await expect(link).not_to_have_value(leaked)
    await expect(olive.page.locator(".problem")).to_have_count(0)
    await visit(other, site, await link.input_value())
    await expect(other.page.get_by_label("Organiser's desk")).to_be_visible()


async def test_entropy_that_is_swapped_on_its_way_is_noticed_for_good(person, site, organise):
    link, who = (await (await organise()).links()).entrants[1], await person()
    await who.page.add_init_script(SWAP_ENTROPY)
    for _ in ("given", "remembered"):
        await visit(who, site, link)
        await expect(who.page.get_by_role("alert")).to_contain_text("share of the dice was swapped")


async def test_a_referee_rules_on_a_dispute_and_markup_stays_text(person, site, organise):
    people = [{"name": NAME, "club": TITLE}, {"name": "Bram"}]
    cup = await organise(people, title=TITLE, format="knockout", visibility="unlisted")
    links = await cup.links()
    await cup.pair()
    await cup.begin()
    await cup.enter_result(1, "draw", CHAT)
    await cup.until(lambda: cup.view.matches["1"].hash)
    who = await visit(await person(), site, links.referee)
    await visit(who, site, links.entrants[1], answering=f"I am {NAME}")
    await who.button("Dispute…").click()
    await who.page.get_by_label("About").select_option(label="A record")
    await answer(who, "Call the referee", Its_number="1", What_is_wrong=CHAT)
    call = who.page.get_by_role("alert", name="Open disputes")
    audit = f"/battles/{cup.view.matches['1'].battle}?record=1"
    await expect(call.get_by_role("link")).to_have_attribute("href", audit)
    await press(call, "Rule…")
    await who.page.get_by_label("Verdict").select_option(label="An awarded result")
    await answer(who, "Give the ruling", tick=f"{NAME} wins", Reason=TITLE)
    await expect(row(who, NAME)).to_contain_text("Awarded by hand")
    await expect(who.button("Correct…")).to_have_count(0)
    for tab in ("Pairings", "Standings", "Bracket", "Entrants", "Disputes", "Log"):
        await expect(await who.tab(tab)).to_contain_text(NAME)
        assert await who.page.locator(INTRUDERS).count() == 0
    await who.page.goto(site)
    await expect(who.page.get_by_role("region", name="Tournaments")).to_contain_text(TITLE)


@pytest.mark.parametrize(
    ("scheme", "device"), bulk([("dark", PHONE)], soak=[("light", {}), ("dark", PHONE)])
)
async def test_every_tab_is_legible_labelled_and_fits(person, site, organise, scheme, device):
    if not AXE.exists():
        pytest.skip("This needs axe-core: run `npm ci`")
    cup = await organise(format="knockout", clock={"limit": 3600})
    await cup.pair()
    await cup.begin()
    await cup.enter_result(1, "first", "On a real table", scores=(40, 25))
    who = await person(color_scheme=scheme, **device)
    page = who.page
    await page.add_init_script(path=AXE)

    async def check(ready):
        await page.wait_for_selector(ready)
        assert await page.evaluate(VIOLATIONS) == []
        assert await page.evaluate("document.documentElement.scrollWidth <= visualViewport.width")

    await visit(who, site, cup.own_link)
    await visit(who, site, (await cup.links()).entrants[1], answering="I am Ada")
    for tab in ("Standings", "Bracket", "Entrants", "Log", "Pairings"):
        await who.tab(tab)
        await check(f"[role=tabpanel][aria-label={tab}] bdi")
    await who.button("Result…").click()
    await check("dialog form")
    await page.goto(site)
    await who.button("Organise a tournament").click()
    await page.get_by_text("Points and tie-breaks").click()
    await check("dialog details[open]")


@pytest.mark.soak
async def test_a_finished_table_shows_a_new_result_and_leads_to_the_next(person, site, organise):
    cup = await organise(PEOPLE[:2], rounds=2)
    await cup.pair()
    await cup.begin()
    who = await person(**PHONE)
    page, banner = who.page, who.page.locator(".banner")
    await page.goto(f"{site}/tournaments/{cup.id}#{(await cup.links()).entrants[1].code}")
    await who.button("Concede").click()
    await press(dialog(who), "Concede")
    await expect(banner).to_contain_text("Victory for Bram")
    await cup.until(lambda: cup.view.matches["1"].hash)
    ada = "first" if cup.view.matches["1"].first == 1 else "second"
    await cup.send("correct", match=1, winner=ada, reason="Wrong button")
    await expect(banner).to_contain_text("Overturned: Ada wins (Wrong button)")
    await expect(page.locator(".seats li", has_text="won")).to_contain_text("Ada")

    await cup.pair()
    await cup.begin()
    await page.wait_for_url(f"**/{cup.view.matches['2'].battle}")
    await expect(banner).to_contain_text("Waiting for Bram to arrive")
    await page.goto(f"{site}/battles/{cup.view.matches['1'].battle}")
    await who.button("Go to your next table").click()
    await page.wait_for_url(f"**/{cup.view.matches['2'].battle}")


async def test_an_early_round_and_its_overturned_result_are_fetched_when_shown(
    person, site, organise
):
    cup = await organise([{"name": name} for name in "ABCDEF"], rounds=4)
    for _ in range(4):
        matches = await cup.pair()
        await cup.begin()
        for match in matches:
            await cup.enter_result(match.number, "first", f"Round {match.round} on a table")
        await cup.until(lambda: cup.view.next)
    await cup.send("correct", match=1, winner="second", reason="Misheard")
    who = await visit(await person(), site, cup.link)
    await who.page.get_by_role("tab", name="Pairings").click()
    await who.page.get_by_label("Round").select_option(label="Round 2")
    await expect(row(who, "Round 2 on a table")).to_have_count(3)
    await who.page.goto(f"{site}/battles/{cup.view.matches['1'].battle}")
    await expect(who.page.get_by_text(re.compile("Overturned: . wins .Misheard"))).to_be_visible()
