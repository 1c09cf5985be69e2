"""Every `warlog` command in the docs is run, and every link in them leads somewhere."""

import os
import re
import shutil

import pytest

from tests.examples.reader import PAGES, Reader, blocks, command_named, commands
from tests.support import race
from tests.support.players import LONG_FIGHT
from tests.support.processes import ROOT, warlog
from warlog_client import connect
from warlog_engine.choices import random_bot


def name_of(page):
    """A folder's first page goes by the folder's name."""
    is_first = page.stem == "README" and page.parent != ROOT
    return page.parent.name if is_first else page.stem


each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def links_in(text):
    return re.findall(r"https?://\S+#\S+", text)


async def before_readme(reader, client, words):
    if "LINK" in words:
        reader.own["LINK"] = str((await client.create("damn")).invitations[0])


async def before_dice(reader, client, words):
    if "BATTLE" in words:
        battle = await client.create("damn", bots=[None, "random"], options=LONG_FIGHT)
        await battle.play(random_bot)
        reader.own["BATTLE"] = battle.id


async def before_browser(reader, client, words):
    await before_readme(reader, client, words)
    shutil.copyfile(ROOT / "replays/samples/damn-timed.warlog", reader.folder / "a.warlog")


async def before_laboratory(reader, client, words):
    if "mine.toml" in words:
        (reader.folder / "mine.toml").write_text(warlog("army", "example", "squad").stdout)


async def before_bots(reader, client, words):
    (reader.folder / "mybot.py").write_text(blocks(ROOT / "docs/authors/README.md", "python")[0])


async def before_tournaments(reader, client, words):
    if words[2] == "create":
        shutil.copyfile(ROOT / "docs/examples/roster.csv", reader.folder / "players.csv")
    if "$T" not in words:
        return
    event = await client.enter(reader.own.setdefault("$T", [*links_in(reader.printed), ""][0]))
    if words[2] == "result":
        # In this line alone, since the same number is a count of games further on.
        words[4] = str(event.view.match_of(1).number)
    while words[2] == "finish" and event.view.next != "finish":
        for match in event.view.matches_of(event.view.round):
            if match.result is None:
                await event.enter_result(match.number, "first", "On a real table")
        if await event.until(lambda: event.view.next) == "pair":
            await event.pair()
            await event.begin()


async def before_campaigns(reader, client, words):
    if "JOINING-LINK" in words:
        saga = await client.enter_campaign(links_in(reader.printed)[0])
        reader.own["JOINING-LINK"] = joining = str((await saga.links()).sign_up)
        bram = await client.join_campaign(joining, "Bram")
        await bram.do("enlist", name="Matins", faction="elves", frame="scout")
        reader.own["BRAMS-LINK"] = str(bram.own_link)
    elif "LINK" in words and "LINK" not in reader.own:
        reader.own["LINK"] = links_in(reader.printed)[0]


async def before_packs(reader, client, words):
    for name in ("marsh-pack.toml", "ash-pack.toml"):
        shutil.copyfile(ROOT / "docs/examples" / name, reader.folder / name)


BEFORE = {
    "README": before_readme,
    "authors": before_bots,
    "bots": before_bots,
    "browser": before_browser,
    "campaigns": before_campaigns,
    "dice": before_dice,
    "laboratory": before_laboratory,
    "packs": before_packs,
    "tournament-commands": before_tournaments,
}
"""What a page takes its reader to have done by each line."""
SLOW = (
    "bots",
    "campaigns",
    "clocks",
    "laboratory",
    "packs",
    "rulesets",
    "scenarios",
    "writing-scenarios",
)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.soak] * (name_of(page) in SLOW))
        for page in PAGES
        if any(words[0] == "warlog" for words in commands(page))
    ],
    ids=name_of,
)
async def test_a_pages_commands_work_in_order(page, server, redis, monkeypatch, tmp_path):
    reader = Reader(tmp_path, server.url)
    reader.own |= {"/var/lib/warlog": str(tmp_path / "data"), "redis://redis/0": redis.url}
    if page.stem == "rulesets":
        for folder in (race.FOLDER, race.TRICKS):
            race.install(monkeypatch, tmp_path / "site", folder)
        reader.environment["PYTHONPATH"] = os.environ["PYTHONPATH"]
    async with connect(server.url, name="Friend") as client:
        for words in commands(page):
            if words[0] == "warlog":
                if name_of(page) in BEFORE:
                    await BEFORE[name_of(page)](reader, client, words)
                await reader.type(words)


@each_page
def test_commands_exist_with_their_flags(page):
    typed = [" ".join(words[1:]) for words in commands(page) if words[0] == "warlog"]
    for quoted in typed + re.findall(r"`warlog ([a-z][^`]*)`", page.read_text("utf-8")):
        command, rest = command_named(quoted.split())
        assert len(rest) < len(quoted.split()), quoted
        flags = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= {*flags, "--help"}, quoted


@each_page
def test_make_targets_exist(page):
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.M)
    assert set(
        re.findall(r"(?:^|`)make ([a-z-]+)(?:`| +#| [A-Z])", page.read_text("utf-8"), re.M)
    ) <= {*targets}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
