"""On a phone: the forms that keep a tournament's entrants and results right."""

import pytest
from playwright.async_api import expect

from tests.support.browsers import PEOPLE, PHONE
from tests.web.test_scenarios import file
from tests.web.test_tournaments import answer, dialog, place, press, row, visit


@pytest.fixture
def phone(person, site):
    async def phone(link):
        return await visit(await person(**PHONE), site, link)

    return phone


async def begun(cup):
    await cup.pair()
    await cup.begin()
    return cup.view.matches_of(cup.view.round)


async def test_a_no_show_is_corrected_to_a_game_and_a_winner_is_held_to_the_scores(phone, organise):
    cup = await organise(PEOPLE[:2], online=False, format="knockout")
    (match,) = await begun(cup)
    came, late = map(cup.view.name, match.players)
    await cup.enter_result(1, "first", "Not here", no_show=True)
    who = await phone(cup.own_link)
    await who.button("Correct…").click()
    scores = {f"Score of {late}": "30", f"Score of {came}": "10"}
    await answer(who, "Correct the result", tick=f"{late} wins", Reason="She came", **scores)
    await cup.until(lambda: cup.view.matches["1"].result.winner == "second")
    assert cup.view.matches["1"].result.is_played
    assert {one.status for one in cup.view.entrants.values()} == {"ready"}

    await who.button("Correct…").click()
    await dialog(who).get_by_label(f"{came} wins").check()
    await expect(dialog(who).get_by_role("alert")).to_contain_text("has the lower score")
    await dialog(who).get_by_label("Reason").fill("On objectives")
    await who.button("Correct the result").click()
    await expect(dialog(who).get_by_role("alert").last).to_contain_text("do not fit")
    await answer(who, "Correct the result", tick="despite the scores")
    await expect(row(who, came).locator(".winner")).to_contain_text(came)


async def test_the_bracket_the_finish_and_the_banner_name_the_same_winner(phone, organise):
    seeded = [one | {"seed": seed} for seed, one in enumerate(PEOPLE, 1)]
    cup = await organise(seeded, online=False, format="knockout")
    for match in await begun(cup):
        await cup.enter_result(match.number, "first", "On a real table")
    await cup.send("withdraw", entrant=1, reason="Loaded dice")
    who = await phone(cup.own_link)
    champion = (await who.tab("Bracket")).get_by_label("Winner")
    await expect(champion).to_contain_text("Bram")
    await cup.send("withdraw", entrant=2, reason="Gone home")
    await expect(champion).to_contain_text("No champion")
    await cup.send("check_in", entrant=2, reason="Back again")

    await who.tab("Entrants")
    await press(row(who, "Ada"), "Manage…")
    await who.button("Disqualify…").click()
    await answer(who, "Disqualify", Reason="Loaded dice")
    await who.button("Close").click()
    await who.button("Finish the tournament").click()
    await expect(dialog(who)).to_contain_text("The winner will be Bram.")
    await answer(who, "Finish")
    await expect(who.page.get_by_text("The tournament is won by Bram.")).to_be_visible()
    await expect((await who.tab("Bracket")).get_by_label("Winner")).to_contain_text("Bram")
    last = (await who.tab("Standings")).get_by_role("row").last
    await expect(last).to_contain_text("Disqualified")
    await expect(last.get_by_role("cell").first).to_have_text("\u2013")


async def test_an_entrant_sits_out_and_the_end_waits_for_disputes(phone, organise, wait):
    cup = await organise(PEOPLE[:3], online=False, rounds=1, automatic=True)
    ada, host = await phone((await cup.links()).entrants[1]), await phone(cup.own_link)
    await ada.button("Sit out a round…").click()
    await answer(ada, "Sit it out")
    await ada.button("Play after all").click()
    await ada.button("Sit out a round…").click()
    await answer(ada, "Sit it out", tick="a draw's points")
    await expect(place(ada)).to_contain_text("unless the organiser grants")
    await host.button("Grant").click()
    await expect(place(ada)).to_contain_text("Sitting out round 1, for a draw's points.")
    (match,) = await cup.pair()
    await cup.enter_result(match.number, "first", "On a real table")
    await expect(place(ada)).to_contain_text("Rank 2, 1 point")
    await expect(ada.page.get_by_role("timer", name="Time left for disputes")).to_be_visible()
    await wait(601, ada, host)
    await expect(ada.page.get_by_text("The tournament is won by")).to_be_visible()


async def test_a_round_robin_is_organised_without_buchholz(person, site):
    who = await person(**PHONE)
    await who.page.goto(site)
    await who.button("Organise a tournament").click()
    await who.page.get_by_label("Format").select_option(label="Round robin")
    await answer(who, "Create the tournament", Your_name="Olive")
    await who.button("all settings").click()
    await expect(dialog(who)).to_contain_text("Sonneborn-Berger, Head to head, Margin")
    await expect(dialog(who)).not_to_contain_text("Buchholz")


async def test_the_preview_asks_about_a_roster_and_never_takes_a_garbled_one(phone, organise):
    cup = await organise(PEOPLE[:1])
    who = await phone(cup.own_link)
    await who.button("Enter a roster…").click()
    form, chooser = dialog(who), who.page.get_by_label("Choose a file")
    text = "Imię;Nazwisko;Skąd\nŁucja;Wąsik;Łódź\nOla;Nowak;Gdańsk\n\nRezerwa\nJan;Kos;Łódź\n"
    await chooser.set_input_files(file("lista.csv", text, "cp1250"))
    await expect(form.get_by_role("alert")).to_contain_text("Save it as UTF-8")
    await chooser.set_input_files(file("lista.csv", text))
    await expect(form.get_by_role("alert")).to_contain_text("none is plainly the name")
    for label, choice in (
        ("Column of the name", "1: Imię"),
        ("Rest of the name", "2: Nazwisko"),
        ("Column of the club", "3: Skąd"),
        ("The first line is", "A heading or title"),
    ):
        await form.get_by_label(label).select_option(label=choice)
    await expect(form.get_by_role("alert")).to_contain_text("'Rezerwa' may be a note")
    await press(form, "Leave out all from line 5")
    await expect(form.get_by_role("status")).to_contain_text("2 people")
    assert await form.evaluate("(form) => form.scrollWidth <= form.clientWidth")
    await answer(who, "Enter them")
    await cup.until(lambda: len(cup.view.entrants) > 1)
    entered = [(one.name, one.club) for one in cup.view.entrants.values()]
    assert entered[1:] == [("Łucja Wąsik", "Łódź"), ("Ola Nowak", "Gdańsk")]
