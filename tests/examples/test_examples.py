"""The programs in the docs, run against a real server."""

import asyncio
import json
import shutil
import subprocess
import sys

import msgspec
import pytest

from tests.support.logs import check
from tests.support.processes import ROOT
from warlog_client import connect
from warlog_engine.view import View
from warlog_replay import logfile, rebuild

EXAMPLES = ROOT / "docs" / "examples"


async def run(*command):
    done = await asyncio.to_thread(
        subprocess.run, command, capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def node_with_websockets():
    for flags in ([], ["--experimental-websocket"]) if shutil.which("node") else ():
        if subprocess.run(["node", *flags, "-e", "WebSocket"], capture_output=True).returncode == 0:
            return ["node", *flags]
    pytest.skip("This needs Node.js 20.10 or later: install it from nodejs.org.")


async def test_a_node_script_plays_a_whole_battle_over_json(server):
    told = json.loads(await run(*node_with_websockets(), EXAMPLES / "play.mjs", server.url))
    async with connect(server.url) as client:
        report = check(data := await client.download(told["log"]))
        view = (await client.watch(told["log"], start=None)).view
    assert (report.verdict, report.records) == (0, told["number"] + 1)
    # The two views differ if a unit of the script's is still hidden at the end.
    journal = rebuild.fold(logfile.load(data).entries)
    assert (msgspec.convert(told["view"], View), view) == (journal.view(0), journal.view(None))


async def test_the_bot_in_the_docs_plays_a_whole_battle(server):
    source = (EXAMPLES / "bot.py").read_text()
    assert source in (ROOT / "docs" / "sdk.md").read_text()
    printed = await run(sys.executable, EXAMPLES / "bot.py", server.url)
    async with connect(server.url) as client:
        (listing,) = await client.lobby()
        assert check(await client.download(listing.log)).verdict == 0
    assert listing.summary.outcome.text in printed
