"""On a phone: the pages outside battles offer only what can be done, and say what has happened."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browsers import PEOPLE, PHONE
from tests.web import test_campaigns as campaigns
from tests.web.test_campaigns import LIST, do, fill
from tests.web.test_connection import Network
from tests.web.test_tournaments import answer, dialog, place, row, visit
from warlog_engine.vocabulary import Refused


def options(who, label):
    return dialog(who).get_by_label(label).locator("option")


async def test_a_day_offers_the_islands_in_reach_and_what_can_be_paid_for(person, site, guest):
    saga = await (await guest("Quill")).organise_campaign("damn", rules={"events": False})
    for name in ("Ada", "Bram"):
        await saga.do("enter", name=name)
        await saga.do("muster", entrant=name, list=LIST, reason="Asked")
    (army,), (home,) = (saga.view.owned_by(1, kind) for kind in ("army", "island"))
    await saga.do("correct", sheet=army.id, field="points", value="13", reason="Paper")
    who = await campaigns.visit(await person(**PHONE), site, (await saga.links()).entrants[1])
    await who.button("Attack an island…").click()
    near = dict(home.cells)["Next to"].split(", ")
    await expect(options(who, re.compile("^Island"))).to_have_text(["Choose…", *near])
    await who.button("Close").click()

    await who.button("Recruit…").click()
    await expect(dialog(who)).to_contain_text("Gulls has 13 Build Points.")
    await expect(dialog(who).get_by_label("Unit")).not_to_contain_text("Tank, 15")
    await fill(who, Unit="Veterans, 8 BP")
    await dialog(who).locator("summary").click()
    await fill(who, Pistol=True)
    await expect(dialog(who).get_by_label("How many")).to_have_attribute("max", "1")
    await answer(who, "Recruit")
    await saga.until(lambda: saga.sheet(army.id).facts["points"] == 1)

    await do(who, "Rest and resupply")
    await expect(place(who)).to_contain_text("Gulls has taken its action for today.")
    await expect(who.button("Attack an island…")).to_have_count(0)
    await saga.do("rest", entrant="Bram", reason="Asked")
    await expect(who.button("Attack an island…")).to_be_visible()


async def test_a_duel_takes_as_many_pilots_as_the_rival_has(person, site, guest):
    saga = await (await guest("Quill")).organise_campaign("penance")
    for name, pilots in (("Ada", ("Vesper", "Wren")), ("Bram", ("Moth",))):
        await saga.do("enter", name=name)
        for pilot in pilots:
            await campaigns.enlist(saga, name, pilot)
    duel = {"entrant": 1, "ground": "cloister"}
    offered = await saga.trial({"type": "challenge", **duel}, choices=True)
    assert offered.choices["against"] == [2]
    with pytest.raises(Refused, match=r"Say whom you challenge.* Not given: `against` \(The other"):
        await saga.do("challenge", **duel, reason="Asked")
    who = await campaigns.visit(await person(**PHONE), site, (await saga.links()).entrants[1])
    await who.button("Challenge…").click()
    await fill(who, Where="Cloister", Vesper=True)
    await expect(options(who, "The other player")).to_have_text(["Choose…", "Bram"])
    await expect(dialog(who).get_by_label("Wren")).to_be_disabled()
    await answer(who, "Challenge")
    await expect(place(who)).to_contain_text("Waiting for Bram")


async def test_a_small_event_from_its_roster_to_a_drawn_knockout_game(person, site, organise):
    cup = await organise(PEOPLE[:1], online=False, rounds=1, cut=8)
    who = await visit(await person(**PHONE), site, (await cup.links()).sign_up)
    await who.button("Sign up").click()
    await fill(who, Your_name="ADA")
    await who.button("Enter me").click()
    await expect(dialog(who).get_by_role("alert")).to_contain_text("already entered")
    await expect(who.page.locator(".who")).to_have_count(0)

    await visit(who, site, cup.own_link)
    await who.button("Enter a roster…").click()
    await who.page.get_by_label("Or paste it").fill("Name\nada\nBram\nCleo")
    await expect(dialog(who).get_by_role("status")).to_contain_text(
        re.compile(r"2 people to enter\.\s+Passed over.*: ada\.")
    )
    await answer(who, "Enter them")
    await who.button("Print personal links…").click()
    await expect(who.page.locator(".slips li")).to_have_count(3)
    await who.page.go_back()
    await expect(who.button("Add an entrant…")).to_be_visible()

    await cup.pair()
    await cup.begin()
    await cup.send("enter", people=PEOPLE[3:], reason="The bus was late")
    await expect(
        who.page.get_by_text(re.compile(r"Dov has no opp[\s\S]+has the bye"))
    ).to_be_visible()
    await who.button("Pair them…").click()
    await expect(dialog(who).get_by_label("Second seat").locator(":checked")).to_contain_text("Dov")
    await answer(who, "Pair them")
    await cup.until(lambda: cup.view.match_of(4))
    for match in cup.view.matches_of(cup.view.round):
        await cup.enter_result(match.number, "first", "On a real table")
    await who.button("Pair the top 4").click()
    await who.button("Begin the semi-finals").click()
    await cup.until(lambda: cup.view.round.number == 2 and cup.view.round.phase == "playing")
    match = cup.view.matches_of(cup.view.round)[0]
    await cup.enter_result(match.number, "draw", "On a real table")
    why = f"{cup.view.name(match.first)} goes through as the better seed."
    await expect(row(who, why)).to_be_visible()
    await expect(await who.tab("Bracket")).to_contain_text(why)
    await expect(await who.tab("Entrants")).to_contain_text("nobody can join it")
    await expect(who.button("Add an entrant…")).to_have_count(0)


async def test_a_ruling_shows_what_it_gave(person, site, organise, guest):
    cup = await organise(PEOPLE[:2], rounds=1, lists=True)
    links = await cup.links()
    who = await visit(await person(**PHONE), site, links.entrants[1])
    await who.button("Hand in a list").click()
    await expect(dialog(who)).to_contain_text("Lists that do not fit")
    await fill(who, List="Outriders, 80 BP")
    await answer(who, "Hand it in")
    await cup.send("list", text="outriders", entrant=2)
    await who.page.goto("about:blank")
    (match,) = await cup.pair()
    await cup.begin()
    await cup.enter_result(match.number, "first", "On a real table")
    await cup.until(lambda: cup.view.matches["1"].hash)
    bram = await (await guest("Bram")).enter(links.entrants[2])
    winner = "first" if match.first == 2 else "second"
    rulings = ({"verdict": "adjusted", "points": 1.5}, {"verdict": "awarded", "winner": winner})
    for case, ruling in enumerate(rulings, 1):
        await bram.send("dispute", match=1, record=0, reason="Look again")
        await cup.send("rule", case=case, reason="Agreed", **ruling)
    await visit(who, site, cup.link)
    await expect((await who.tab("Disputes")).get_by_role("listitem")).to_contain_text(
        ["an awarded result. Bram wins.", "an adjustment. Bram gains 1.5 points."]
    )


async def test_no_code_is_drawn_for_an_address_that_no_phone_can_reach(person, server, organise):
    who = await visit(await person(), f"http://127.0.0.1:{server.port}", (await organise()).link)
    await who.button("Links").click()
    await expect(dialog(who)).to_contain_text("works only on this computer")
    await expect(who.page.locator(".qr")).to_have_count(0)


async def test_a_list_shows_its_leaders_faction_has_no_twin_and_outlasts_an_outage(
    person, site, tmp_path
):
    who = await person(**PHONE)
    page, network = who.page, await Network().carry(who)
    await page.goto(f"{site}/armies")
    await page.get_by_label("Search the catalogue").fill("General Evelyn Lockhart")
    await who.button("Add General Evelyn Lockhart").click()
    await expect(page.get_by_label("Faction").locator(":checked")).to_contain_text("by its leader")
    await page.get_by_label("Load a file").set_input_files(
        await who.download("Save as a file", tmp_path)
    )
    await who.is_told("You already have My army")
    await expect(page.get_by_label("Open a list").get_by_text("Mine:")).to_have_count(1)

    network.loses = ("up",)
    await page.get_by_label("Army name").fill("Night Watch")
    await expect(page.locator(".budget")).to_contain_text("Checking")
    await page.goto("about:blank")
    network.loses = ()
    await who.open_form(site, "DAMN!", "bot")
    await expect(page.get_by_label("My army")).to_contain_text("Night Watch")
