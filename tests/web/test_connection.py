"""What a player is told, and what is kept, when the network fails."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.support import bulk
from tests.support.browsers import PHONE, adopt
from tests.web.test_clocks import says
from tests.web.test_tournaments import press, row, visit
from warlog_client import TimeControl
from warlog_replay.records import read_record

pytestmark = pytest.mark.usefixtures("time")


class Network:
    """It loses what goes `up`, `down` or both ways, and closes nothing."""

    def __init__(self):
        self.loses, self.sockets = (), 0

    async def carry(self, who):
        def route(page_side):
            self.sockets += 1
            server_side, broken = page_side.connect_to_server(), set()

            def forward(way, side, text):
                # TCP leaves no gaps, so nothing gets through after what was lost.
                if way in self.loses:
                    broken.add(way)
                if way not in broken:
                    side.send(text)

            page_side.on_message(lambda text: forward("up", server_side, text))
            server_side.on_message(lambda text: forward("down", page_side, text))

        await who.page.route_web_socket(re.compile(".*"), route)
        return self


async def before_the_last_click(who):
    await who.page.locator(".option").first.click()
    await who.button("Stay here").click()
    await expect(who.button("End this unit's turn")).to_be_visible()


def commands_since(battle, number):
    records = [read_record(frame.record, 0) for frame in battle.history[number:]]
    return [record.command["type"] for record in records]


async def test_a_move_into_a_dead_network_is_told_of_and_gets_through(person, site, duel):
    own, _ = await duel(clock=TimeControl(bank=600))
    who = await person(**PHONE)
    network, clock, before = await Network().carry(who), who.page.clock, own.number
    await clock.install()
    await adopt(who, site, own)
    await before_the_last_click(who)
    await clock.pause_at(await who.page.evaluate("Date.now() / 1000 + 1"))
    network.loses, sockets = ("up", "down"), network.sockets
    await who.button("End this unit's turn").dispatch_event("click")
    await says(who, "Sending…")
    await clock.run_for(3000)
    await says(who, "Still sending. Reconnecting… Your clock is still running")
    network.loses = ()
    await clock.run_for(2100)
    await own.reach(before + 1)
    await clock.resume()
    await says(who, "Waiting for")
    assert (commands_since(own, before), network.sockets) == (["turn"], sockets + 1)


@pytest.mark.soak
async def test_a_waiting_player_is_warned_too_and_a_late_move_is_owned_up_to(
    person, site, duel, wait
):
    own, other = await duel(clock=TimeControl(bank=60))
    mover, waiter = await person(), await person()
    network = await Network().carry(mover)
    await network.carry(waiter)
    for who, battle in ((mover, own), (waiter, other)):
        await who.page.clock.install()
        await adopt(who, site, battle)
    await before_the_last_click(mover)
    await says(waiter, "Waiting for")
    network.loses = ("up", "down")
    await mover.button("End this unit's turn").click()
    await waiter.page.clock.run_for(4000)
    await says(waiter, "Your clock may be running")
    await wait(61)
    network.loses = ()
    await mover.page.clock.run_for(5100)
    await mover.is_told("Your move was not accepted")


@pytest.mark.parametrize("lost", bulk(["down"], soak=["up", "down"]))
async def test_a_move_and_a_line_outlast_a_reload_and_count_once(person, site, duel, lost):
    own, _ = await duel()
    who, before = await person(), own.number
    network = await Network().carry(who)
    await adopt(who, site, own)
    await before_the_last_click(who)
    network.loses = (lost,)
    await who.button("End this unit's turn").click()
    await who.page.get_by_label("Chat").fill("Still here")
    await who.button("Send").click()
    await says(who, "Sending… Still here", ".unsent")
    await who.page.goto("about:blank")
    network.loses = ()
    for _ in range(2):
        await who.page.goto(f"{site}/battles/{own.id}")
        await says(who, "Still here", ".story")
    await own.reach((await own.receipt()).number)
    assert commands_since(own, before) == ["turn", "chat"]
    assert "unsent" not in json.dumps(await who.page.context.storage_state())


async def test_an_old_unsent_result_is_asked_about_and_then_entered(person, site, organise, wait):
    cup = await organise(online=False)
    await cup.pair()
    await cup.begin()
    who = await person()
    network = await Network().carry(who)
    await visit(who, site, cup.own_link)
    await press(row(who, "Ada"), "Result…")
    await who.page.get_by_label("Ada wins").check()
    await who.page.get_by_label("Reason").fill("On a real table")
    network.loses = ("up",)
    await who.button("Enter the result").click()
    await who.page.goto("about:blank")
    network.loses = ()
    await wait(3600)
    await visit(who, site, cup.own_link)
    await who.button("Send it").click()
    await expect(row(who, "Ada").locator(".winner")).to_contain_text("Ada")


async def test_a_page_names_its_battle_unless_that_leads_to_an_older_node(person, site, duel):
    own, _ = await duel()
    who, addresses = await person(), []

    def route(page_side):
        addresses.append(page_side.url.rpartition("/")[2])
        server_side = page_side.connect_to_server()

        def pass_on(text):
            request = json.loads(text)
            if request["type"] == "follow" and "?log=" in page_side.url:
                refusal = {"type": "refused", "code": "newer_rules", "message": "Too old."}
                page_side.send(json.dumps(refusal | {"ref": request["ref"]}))
            else:
                server_side.send(text)

        page_side.on_message(pass_on)

    await who.page.route_web_socket(re.compile(".*"), route)
    await adopt(who, site, own)
    await before_the_last_click(who)
    assert addresses[-2:] == [f"?log={own.id}", ""]
