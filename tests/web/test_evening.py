"""A public evening, by the real commands: bots for the crowd, and three players on phones."""

import asyncio
import json

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.support import eventually
from tests.support.browsers import PHONE, Person
from tests.support.processes import ServerProcess, warlog

pytestmark = pytest.mark.soak

INSULT, TROLL = "You are a turnip", "Trollope"


@pytest_asyncio.fixture(loop_scope="session", params=["sqlite", "redis"])
async def club(request, tmp_path, redis):
    """Its nodes, the flags that name its store, and the folder of that store's files."""
    if request.param == "sqlite":
        nodes, folder = [ServerProcess(tmp_path / "data")], tmp_path / "data"
        store = ("--data", folder)
    else:
        store, folder = ("--redis", redis.url), redis.folder
        # So that its files can be searched.
        redis.client.config_set("rdbcompression", "no")
        nodes = [ServerProcess(tmp_path / name, *store) for name in ("one", "two")]
    async with nodes[0], nodes[-1]:
        for node in nodes:
            await node.start()
        yield nodes, store, folder


async def run(*words):
    done = await asyncio.to_thread(warlog, *words)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def bot(name, node):
    return run("queue", "--as-bot", "sensible", "--name", name, "--server", node.url)


async def queued(browser, name, node):
    who = await Person.at(browser, **PHONE)
    await who.page.goto(f"http://127.0.0.1:{node.port}")
    await who.button("Find an opponent").tap()
    await who.page.get_by_label("Your name").fill(name)
    await who.button("Join the queue").tap()
    return who


def traces(*paths):
    files = [one for path in paths for one in (path, *path.rglob("*")) if one.is_file()]
    return {
        word for file in files for word in (INSULT, TROLL) if word.encode() in file.read_bytes()
    }


async def test_a_public_evening(browser, club, tmp_path):
    nodes, store, folder = club
    here, there = nodes[0], nodes[-1]
    link = await run("admin", "link", *store, "--server", there.url)
    await asyncio.gather(*(bot(f"Robo {n}", node) for n, node in enumerate([here, there] * 2)))

    ada, troll = await queued(browser, "Ada", here), await queued(browser, TROLL, there)
    for who in (ada, troll):
        await who.step()
    await troll.tab("Chat")
    await troll.page.get_by_role("textbox", name="Chat").fill(INSULT)
    await troll.page.keyboard.press("Enter")
    chat = await ada.tab("Chat")
    await ada.button("Mute, block or report").tap()
    await ada.button("Report this line").tap()
    await ada.page.get_by_label("What is wrong?").fill(f"{TROLL} said: {INSULT}")
    await ada.button("Send the report").tap()
    await ada.is_told("Reported")
    await run("backup", early := tmp_path / "early.backup", *store)
    assert traces(early) == traces(folder) == {INSULT, TROLL}

    (report,) = json.loads(await run("admin", "reports", link, "--json"))
    await run("admin", "redact", link, report["log"], report["record"], "--reason", "Abuse")
    await expect(chat).to_contain_text(f"{TROLL} [removed]")
    await run("admin", "ban", link, TROLL, "--for", "7d", "--reason", f"{TROLL} was abusive")
    await expect(ada.page.locator(".banner.over")).to_contain_text("Victory for Ada")
    await expect(troll.page.locator("body")).to_contain_text("The operator has banned you")
    await run("admin", "erase", link, TROLL, "--reason", "They asked")
    await expect(ada.page.locator("body")).not_to_contain_text(TROLL)
    assert not traces(folder)

    cleo = await queued(browser, "Cleo", here)
    opponent = asyncio.create_task(bot("Robo 4", there))
    await cleo.step()
    for node in nodes:
        await node.kill()
        await node.start()
    await run("restore", early, *store)
    await cleo.play()
    await opponent

    async def standings(node):
        return json.loads(await run("ladder", "show", "--server", node.url, "--json"))

    async def all_counted():
        return (ladder := await standings(here))["battles"] == 4 and ladder

    ladder = await eventually(all_counted)
    assert ladder["players"] == 7
    await run("backup", late := tmp_path / "late.backup", *store)
    assert not traces(folder, late, *(node.log for node in nodes))
    async with ServerProcess(tmp_path / "afresh") as afresh:
        await run("restore", late, "--data", afresh.folder)
        await afresh.start()
        assert await standings(afresh) == ladder
        await run("ladder", "export", "--out", tmp_path / "ladder.zip", "--server", afresh.url)
    key = json.loads(await run("key", "show", *store, "--json"))["key"]
    assert "removed" in await run("verify", tmp_path / "ladder.zip", "--key", key)
    for who in (ada, troll, cleo):
        await who.page.context.close()
