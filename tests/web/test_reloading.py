"""Coming back to a large battle: orders come before the story, but never before the checks."""

import asyncio
import json
import re
from base64 import b64encode
from random import Random

import msgspec
import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.support.browsers import adopt, bot
from tests.support.logs import check, rolls
from tests.web.test_checking import loading_roll_three
from tests.web.test_signing import file_of
from warlog_replay import logfile, records

HORDE = {"name": "Horde", "units": [{"unit": "infantry", "count": 190}]}
FIELD = {"name": "Close", "rows": ["." * 70] * 8, "zones": [[0, 0, 70, 3], [0, 5, 70, 3]]}
NOTE_ORDERS = """new MutationObserver(() => {
    window.hadOrders ||= !!document.querySelector(".option");
}).observe(document, { childList: true, subtree: true })"""
SAME_VIEWS = """async ([opening, ...frames]) => {
    const { addFrame, openHistory } = await import("web/battle/model/frames.js");
    const { patched } = await import("web/net/patch.js");
    const [history, views] = [openHistory(opening, []), [opening.view]];
    for (const frame of frames) {
        addFrame(history, frame);
        views.push(patched(views.at(-1), frame.patch));
        if (frame.number === 12) history.latest;
    }
    const health = ({ pieces }, side) =>
        Object.values(pieces).reduce((sum, one) => sum + (one.side === side) * one.health, 0);
    return [...views.entries()].reverse().map(([number, view]) =>
        JSON.stringify([history.viewAt(number), history.chapters[number].strength])
            === JSON.stringify([view, [health(view, 0), health(view, 1)]]));
}"""


@pytest_asyncio.fixture(loop_scope="session")
async def battle(fight):
    """At a turn of its player's, who has pledged."""
    battle = await fight("damn", size="empire", map=FIELD, squads=[HORDE, HORDE], rounds=20)
    while await battle.next_prompt() and battle.number < 27:
        await battle.answer(bot("damn"), Random(1))
    return battle


class Host:
    """Stands between a page and its server. The story waits until it is released."""

    def __init__(self):
        self.sent, self.story, self.is_released = [], [], asyncio.Event()
        self.file = self.alter_story = None
        self.drops = ()
        self.sockets, self._tasks = [], []

    def route(self, page_side):
        server_side, is_apart = page_side.connect_to_server(), False
        self.sockets.append(page_side)

        async def hold(text):
            await self.is_released.wait()
            server_side.send(text)

        def up(text):
            nonlocal is_apart
            self.sent.append(message := json.loads(text))
            if is_apart := bool(message.get("away")):
                self._tasks.append(asyncio.create_task(hold(text)))
            elif message["type"] not in self.drops:
                server_side.send(text)

        def down(text):
            message = json.loads(text)
            if is_apart:
                self.story.append(message)
                if self.alter_story:
                    self.alter_story(message)
            elif self.file and message["type"] == "snapshot":
                message["hash"] = b64encode(self.file[1]).decode()
            elif self.file and message["type"] == "chunk":
                message["data"] = "" if message["offset"] else b64encode(self.file[0]).decode()
            page_side.send(json.dumps(message))

        page_side.on_message(up)
        server_side.on_message(down)

    def close(self):
        for task in self._tasks:
            task.cancel()


@pytest_asyncio.fixture(loop_scope="session")
async def visit(person):
    who, host = await person(), Host()
    await who.page.route_web_socket(re.compile(".*"), host.route)
    await who.page.add_init_script(NOTE_ORDERS)
    yield who, host
    host.close()


async def attack(who):
    await who.choose("Infantry")
    await who.button("Stay here").click()
    await who.choose("Attack ")
    await who.page.click(".commit")


@pytest.mark.soak
async def test_a_player_signs_and_witnesses_before_the_story_has_come(
    visit, site, battle, tmp_path
):
    (who, host), before = visit, battle.number
    page = who.page
    await adopt(who, site, battle)
    await expect(page.get_by_role("tabpanel")).to_have_text("Fetching the story…")
    await expect(page.locator(".crowd").first).to_be_attached()
    await attack(who)
    await expect(page.locator(".position")).not_to_have_text(f"{before} / {before}")
    await who.choice()
    assert {"command", "witness"} <= {message["type"] for message in host.sent}

    await who.button("First record").click()
    host.is_released.set()
    await expect(page.get_by_role("tabpanel")).to_have_text("The battle has yet to begin.")
    await who.button("Latest record").click()
    await expect(page.locator(".recap")).to_be_visible()
    story = await page.inner_text(".story")
    await who.tab("Audit")
    report = check((await who.download("Save the log", tmp_path)).read_bytes())
    await expect(page.locator(".seal")).to_have_text(f"{report.rolls} rolls checked")
    assert (report.bad_record, report.players[0].rolls_missed) == (None, 0)
    await page.goto(f"{site}/battles/{battle.id}?as=0")
    assert await page.inner_text(".story") == story
    assert set(await page.evaluate(SAME_VIEWS, host.story[:-1])) == {True}


def forged(file, signer, log, forge):
    """With its last hash. The chain is mended, and the server signs it."""
    entries = logfile.load(file).entries
    forge(plain := [msgspec.msgpack.decode(entry.public) for entry in entries])
    head = records.GENESIS
    for number, record in enumerate(plain):
        head = records.link(head, public := msgspec.msgpack.encode(record))
        entries[number] = msgspec.structs.replace(entries[number], hash=head, public=public)
    return logfile.dump(entries, signer.sign(log, len(plain) - 1, head, final=False)), head


def old_roll(plain):
    faces = rolls(plain)[0]["faces"]
    faces[0] = faces[0] % 6 + 1


def own_pledge(plain):
    next(one for one in reversed(plain) if "answers" in one)["answers"][0]["signature"] = bytes(64)


def past(plain):
    plain[0]["time"] -= 1


async def test_nothing_is_signed_into_a_history_that_fails_its_check(visit, site, battle, server):
    (who, host), file = visit, await file_of(battle)
    page, head = who.page, logfile.load(file).entries[-1].hash

    async def is_stopped(reason):
        await expect(page.get_by_role("alert")).to_contain_text(re.compile(reason))
        await expect(page.locator(".seal")).to_have_text("Fails its check")
        assert not await page.evaluate("window.hadOrders")
        assert not {"command", "witness"} & {message["type"] for message in host.sent}

    host.file, host.drops = forged(file, server.signer, battle.id, own_pledge), ("command", "rekey")
    await adopt(who, site, battle)
    await is_stopped("answer is not signed by that seat's key")

    # From here on the browser holds a receipt, and a move that the server has not answered.
    host.file = None
    await page.reload()
    await attack(who)
    await page.wait_for_function("() => Object.keys(localStorage).join().includes('unsent')")
    for host.file, reason in (
        ((file.replace(b"attack", b"attach", 1), head), "its hash does not follow"),
        (forged(file, server.signer, battle.id, old_roll), r"roll 1 shows [\d ]+, but its key"),
        (forged(file, server.signer, battle.id, past), "signed another history"),
    ):
        await page.goto("about:blank")
        host.sent.clear()
        await page.go_back()
        await is_stopped(reason)


@pytest.mark.soak
async def test_a_story_that_comes_late_is_checked_and_one_that_does_not_is_fetched_again(
    visit, site, battle
):
    who, host = visit
    host.alter_story = loading_roll_three(mends_the_chain=True)
    await adopt(who, site, battle)
    await who.choice()
    host.is_released.set()
    await expect(who.page.get_by_role("alert")).to_contain_text("roll 3 shows")
    await expect(who.page.locator(".option")).to_have_count(0)
    await expect(await who.tab("Audit")).to_contain_text("two different histories")

    host.alter_story = lambda message: message.update(type="refused", ref=1)
    await who.page.reload()
    await expect(who.page.locator(".story li").first).to_be_visible()
    await expect(who.page.locator(".seal.good")).to_be_visible()

    host.is_released.clear()
    host.sockets.clear()
    await who.page.reload()
    await who.choice()
    await host.sockets[0].close()
    await expect(who.page.locator(".story li").first).to_be_visible()
    await expect(who.page.locator(".seal.good")).to_be_visible()
