import json
from base64 import b64decode

import pytest
from playwright.async_api import expect

from tests.support import bulk
from tests.support.browsers import CLUB, PHONE, adopt, intercept, together
from tests.support.logs import check
from tests.support.players import LONG_FIGHT
from tests.support.processes import ServerProcess
from warlog_client import connect
from warlog_protocol import messages
from warlog_replay import logfile
from warlog_replay.records import read_record

SNIPER = 'name = "Lone"\n[[units]]\nunit = "Sniper"\n[[units]]\nunit = "Light Cavalry"\n'


async def saved_log(who, folder):
    await who.tab("Audit")
    return (await who.download("Save the log", folder)).read_bytes()


async def finish(players, watcher, server, folder):
    """Plays to the end, and gives the verified log."""
    await together(*(player.play() for player in players))
    file = await saved_log(watcher, folder)
    report = check(file, key=server.signer.public_key)
    assert (report.verdict, report.rolls > 2) == (0, True)
    for one in (*players, watcher):
        await expect(one.page.locator(".banner")).to_have_text(report.outcome)
        await expect(one.page.locator(".seal")).to_have_text(f"{report.rolls} rolls checked")
    assert await watcher.page.locator(".option, .chat-form").count() == 0
    return logfile.load(file)


async def test_two_people_play_damn_to_its_end_while_a_third_watches(
    person, server, site, tmp_path
):
    ada, bram, cleo = await person(), await person(color_scheme="dark"), await person()
    requested = ada.note_requests()
    (army := tmp_path / "lone.toml").write_text(SNIPER)
    await ada.start(site, "DAMN!", "friend", name="Ada", army=army, more={"Rounds": "2"})
    assert await ada.page.evaluate("[isSecureContext, !crypto.subtle]") == [False, True]
    await ada.button("Copy: Invitation", exact=False).click()
    link = await ada.pasted()
    assert link == await ada.invitation()
    await bram.accept(link, "Bram")
    await bram.page.get_by_label("Bring your own list").set_input_files(army)
    await cleo.page.goto(site)
    await cleo.page.get_by_role("link", name="Watch").click()
    log = await finish([ada, bram], cleo, server, tmp_path)
    events = [e["type"] for entry in log.entries for e in read_record(entry.public, 0).events]
    assert {"moved", "attacked"} <= set(events)
    assert all(url.startswith((site, "blob:")) for url in requested)


@pytest.mark.soak
async def test_two_people_play_penance_to_its_end_and_a_third_never_gets_a_hand(
    person, server, site, tmp_path
):
    ada, bram, cleo = await person(), await person(), await person()
    more = {"Rounds": "2"}
    battle = await ada.start(site, "Penance", "friend", name="Ada", more=more)
    await bram.accept(await ada.invitation(), "Bram")
    await cleo.page.goto(f"{site}/battles/{battle}")
    await together(ada.play_until(".card"), bram.play_until(".card"))
    await expect(ada.page.locator(".hand-name")).to_have_text(["R1 hand"])
    await expect(ada.page.locator(".card")).to_have_count(6)
    log = await finish([ada, bram], cleo, server, tmp_path)

    def hands(who):
        zones = [(m.get("patch") or m.get("view") or {}).get("zones", {}) for m in who.received]
        seen = [(name, zone) for some in zones for name, zone in some.items() if zone["cards"]]
        return {name for name, _ in seen if name.endswith(("-hand", "-draw"))}

    assert [hands(one) for one in (ada, bram, cleo)] == [{"R1-hand"}, {"B1-hand"}, set()]
    pushes = [message for message in cleo.received if message["type"] == "frame"]
    assert [b64decode(push["record"]) for push in pushes] == [e.public for e in log.entries[1:]]
    assert not any("part" in push or "Secret" in json.dumps(push["lines"]) for push in pushes)


async def at_first_turn(who, site, battle):
    await battle.next_prompt()
    await battle.send({"type": "deploy_rest"})
    await adopt(who, site, battle)
    assert await who.choice() == "piece"
    await battle.next_prompt()


async def test_no_choice_is_asked_for_that_the_page_already_has(person, site, fight):
    who, battle, asked = await person(), await fight("damn", **LONG_FIGHT), []
    await intercept(who, up=lambda message: asked.append(message.get("partial")))
    await at_first_turn(who, site, battle)
    # Only one of a seat's connections is sent its choices.
    await battle._connection.request(messages.Unfollow(battle.id), messages.Done)
    asked.clear()
    for _ in range(2):
        await who.tap_on(who.page.locator(".ring.offered.friend").first)
        await expect(who.button("Stay here")).to_be_visible()
        await who.page.keyboard.press("Escape")
    await who.tap_on(who.page.locator(".ring.offered.friend").first)
    await who.button("Stay here").click()
    await who.button("End this unit's turn").click()
    await expect(who.page.locator(".ring.offered.friend")).to_have_count(4)
    partials = [json.dumps(partial) for partial in asked if partial is not None]
    assert len(set(partials)) == len(partials) >= 2
    assert "{}" not in partials


async def test_the_exact_odds_are_shown_and_nothing_is_sent_until_they_are_confirmed(
    person, site, fight
):
    who, battle = await person(), await fight("damn", **LONG_FIGHT)
    await at_first_turn(who, site, battle)
    page, before = who.page, battle.number
    await expect(page).to_have_title("● Your turn · A battle of DAMN! · warlog")
    await who.tap_on(page.locator(".ring.offered.friend").first)
    await who.button("Stay here").click()
    await expect(page.locator(".ring.offered.foe")).to_have_count(5)
    await who.tap_on(page.locator(".ring.offered.foe").first)
    await expect(page.locator(".pool")).to_have_text(["Attack 3 +3 Damage", "Armor 5 +5 Armor"])
    await page.get_by_text("Exact chances").click()
    # By hand: 3 hits less 0 blocks is 1/8 × 1/32.
    await expect(page.locator(".odds dd").last).to_have_text("1/256 (0.4%)")
    await page.keyboard.press("Escape")
    await expect(page.locator(".commit")).to_have_count(0)
    await who.tap_on(page.locator(".ring.offered.foe").first)
    assert (await battle.receipt()).number == before
    await page.click(".commit")
    await battle.reach(before + 2)
    attack = next(
        e for e in read_record(battle.history[before + 1].record, 0).events if "faces" in e
    )
    shown = page.locator(".story .roll", has_text=f"Roll {attack['number']} ").locator(".die")
    labels = [f"{face}{', a success' * (face >= 4)}" for face in attack["faces"]]
    await expect(shown).to_have_count(3)
    assert await shown.evaluate_all("(dice) => dice.map((die) => die.ariaLabel)") == labels


async def test_a_phone_is_shown_the_piece_that_leaps_and_then_charges(person, site, fight):
    riders = {"name": "Riders", "units": [{"unit": "The Stormrider"}, {"unit": "Assault Trooper"}]}
    foes = {"name": "Foes", "units": [{"unit": "HQ"}]}
    yard = {"name": "Yard", "rows": ["." * 40] * 20, "zones": [[16, 0, 8, 3], [16, 17, 8, 3]]}
    who, battle = await person(**PHONE), await fight("damn", squads=[riders, foes], map=yard)
    await battle.next_prompt()
    await battle.send({"type": "deploy_rest"})
    await adopt(who, site, battle)
    page, story = who.page, who.page.locator(".story")
    await who.choose("a quick ability")
    await battle.until(lambda: battle.view.pieces["R1"].cell and battle.view.pieces["B1"].cell)
    assert await who.choice() == "cell"
    await expect(page.locator('[data-piece="R1"] .body')).to_be_in_viewport(ratio=1)
    x, y = battle.view.pieces["R1"].cell
    await who.tap_cell(x, y + 3)
    await expect(story).to_contain_text("(Lightning Speed)")
    await who.choose("Stay here")
    await who.choose("End this unit's turn")

    await expect(page.locator(".legend")).to_contain_text("Charge")
    await who.button("Show the whole board").click()
    x, y = battle.view.pieces["B1"].cell
    await who.tap_cell(x + 1, y - 1)
    await who.choose("with Charge")
    await page.click(".commit")
    await expect(story).to_contain_text("R2 attacks HQ B1 with Charge")


async def test_a_reload_and_a_restart_in_mid_battle_lose_nothing(person, tmp_path):
    async with ServerProcess(tmp_path / "mortal") as server:
        await server.start()
        site, who = f"http://{CLUB}:{server.port}", await person()
        async with connect(server.url, name="Quill") as client:
            battle = await client.create("damn", bots=[None, "sensible"], options=LONG_FIGHT)
            await at_first_turn(who, site, battle)
        page, story = who.page, who.page.locator(".story")
        await who.play_until(".commit")
        told = await story.inner_text()
        await page.reload()
        await who.play_until(".commit")
        assert await story.inner_text() == told

        await server.kill()
        await expect(page.locator(".banner")).to_contain_text("Reconnecting")
        await page.click(".commit")
        await page.get_by_label("Chat").fill("Still here")
        await who.button("Send").click()
        await server.start()
        await expect(story).to_contain_text("Still here")
        assert (await story.inner_text()).startswith(told)
        report = check(file := await saved_log(who, tmp_path))
        await expect(page.locator(".seal.good")).to_be_visible()
        await page.close()
    records = [read_record(entry.public, 0) for entry in logfile.load(file).entries]
    mine = [record.command["type"] for record in records if record.seat == 0 and record.command]
    assert (report.verdict, mine) == (3, ["sit", "entropy", "deploy_rest", "turn", "chat"])
    # Chromium itself logs each try at a server that is down.
    who.errors[:] = [error for error in who.errors if "WebSocket connection to" not in error]


async def test_a_whole_turn_by_keyboard_alone(person, site, fight):
    who, battle = await person(), await fight("damn", **LONG_FIGHT)
    await at_first_turn(who, site, battle)
    page, before = who.page, battle.number

    async def press(*keys, then):
        for key in keys:
            await page.keyboard.press(key)
        await page.wait_for_selector(then)

    await page.wait_for_selector(".option:focus")
    await press("ArrowDown", "Enter", then=".board:focus .cursor")
    x, y = battle.view.pieces["R2"].cell
    await press("ArrowDown", then=f".inspector:has-text('({x}, {y + 1})')")
    await press("Enter", then=".option:focus:has-text('Attack')")
    await page.wait_for_selector(".odds")
    await press("Enter", then=".commit:focus")
    await page.keyboard.press("Enter")
    await battle.reach(before + 2)
    command = read_record(battle.history[before + 1].record, 0).command
    assert (command["unit"], command["to"], command["action"]) == ("R2", [x, y + 1], "attack")
    await page.get_by_label("Record", exact=True).focus()
    await press("Home", then=".banner:has-text('Record 0')")


async def test_a_paced_turn_keeps_the_focus_and_a_double_click_answers_once(person, site, fight):
    who, battle = await person(reduced_motion="no-preference"), await fight("damn", **LONG_FIGHT)
    await at_first_turn(who, site, battle)
    page = who.page
    await page.locator(".option").first.click()
    await who.button("Stay here").click()
    await who.button("End this unit's turn").press("Enter")
    await page.wait_for_selector("[data-kind=piece] .option:focus")
    box = await page.locator(".option").first.bounding_box()
    await who.tap(box["x"] + 9, box["y"] + 9)
    stay = await who.button("Stay here").bounding_box()
    await page.mouse.move(stay["x"] + 9, stay["y"] + 9)
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await who.settle()
    assert await who.choice() == "cell"
    await who.button("Previous record").click()
    await battle.concede()
    await who.button("To the result").click()
    await expect(page.locator(".banner")).to_contain_text("Quill conceded")


@pytest.mark.parametrize("game", bulk(["Penance"], soak=["DAMN!", "Penance"]))
async def test_a_phone_can_start_a_battle_and_play_it_by_touch(person, site, game):
    who = await person(**PHONE)
    await who.start(site, game, "bot", name="Ada")
    await who.play_until(".story li:has-text(' R1 moves')")
    await who.play_until(".commit")
    await expect(who.page.locator(".commit")).to_be_in_viewport()
    assert await who.page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.soak
async def test_a_thousand_units_can_be_found_zoomed_to_and_given_orders(person, site, fight):
    horde = {"name": "Horde", "units": [{"unit": "infantry", "count": 500}]}
    who, battle = await person(), await fight("damn", size="empire", squads=[horde, horde])
    await at_first_turn(who, site, battle)
    page, before = who.page, battle.number
    lines = await page.locator(".crowd").evaluate_all(
        "(all) => all.map((one) => one.points.length)"
    )
    assert sum(points - 2 for points in lines) == 1000
    await expect(page.locator(".option")).to_have_count(30)
    await page.get_by_label("Search the options").fill("R499")
    await expect(page.locator(".option")).to_have_text(["Infantry R499"])
    body = page.locator('[data-piece="R9"] .body')
    small = await page.locator('[data-ring="R9"]').bounding_box()
    await page.mouse.move(small["x"], small["y"])
    for _ in range(4):
        await page.mouse.wheel(0, -200)
    await expect(page.locator('[data-piece="R9"] > g > text')).to_be_visible()
    await expect(page.locator(".board .token")).to_have_count(1000)
    large = await body.bounding_box()
    await page.mouse.down()
    await page.mouse.move(small["x"] + 20, small["y"] + 90, steps=3)
    await page.mouse.up()
    dragged = await body.bounding_box()
    assert (large["width"] > 2 * small["width"], round(dragged["y"] - large["y"])) == (True, 90)
    await who.tap_on(body)
    await who.button("Stay here").click()
    await who.button("End this unit's turn").click()
    await battle.reach(before + 1)
    assert read_record(battle.history[before].record, 0).command["unit"] == "R9"
