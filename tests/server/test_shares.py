"""Whoever has had their share of the processor rests while others play, and nobody else does."""

import asyncio
import itertools

import pytest

from tests.support import eventually
from tests.support.wire import CLOSE_QUARTERS, deployed
from warlog_server import shares
from warlog_server.shares import CALLER, Payer, Shares

QUERY = {"ruleset": "damn", "name": "lists"}


@pytest.fixture
def slowly():
    """Makes each piece of work seem to take ten seconds, until the block ends."""

    class Slowly(pytest.MonkeyPatch):
        def __enter__(self):
            self.setattr(shares, "perf_counter", itertools.count(step=10).__next__)

        def __exit__(self, *_):
            self.undo()

    return Slowly()


def is_resting(server):
    return any(account.turn.locked() for account in server.node.shares._accounts.values())


async def test_a_heavy_visitor_rests_only_while_others_play(server, dial, slowly, monkeypatch):
    heavy = [await dial(server.url) for _ in range(2)]
    with slowly:
        for wire in heavy * 2:
            assert (await wire.ask("query", **QUERY))["type"] == "answer"
    match, light = await deployed(dial, server.url), await dial(server.url, "Light")
    asking = [asyncio.create_task(wire.ask("query", **QUERY)) for wire in heavy]
    await eventually(lambda: is_resting(server))
    await match.attack(2)
    assert (await light.ask("query", **QUERY))["type"] == "answer"
    assert not any(task.done() for task in asking)
    monkeypatch.setattr(shares, "_PLAYING_SECONDS", 0)
    assert [(await task)["type"] for task in asking] == ["answer"] * 2


@pytest.mark.parametrize("is_watched", [True, False])
async def test_a_bot_is_charged_to_whoever_opened_its_battle(server, dial, monkeypatch, is_watched):
    charged = set()

    def noted(self, account, seconds):
        charged.add((account.payer.guest, account.is_play))

    host, guest = await dial(server.url, "Host"), await dial(server.url, "Guest")
    request = {"options": CLOSE_QUARTERS, "bots": [None, "random"], "seat": None, "lobby": True}
    log = (await host.ask("create", id="1", ruleset="damn", **request))["log"]
    await guest.ask("join", log=log)
    if is_watched:
        await guest.ask("follow", log=log)
    monkeypatch.setattr(Shares, "_charge", noted)
    await guest.ask(
        "command",
        log=log,
        id="1",
        prompt="entropy-0",
        command={"type": "entropy", "value": "c0ffee"},
    )
    await eventually(lambda: (host.welcome["guest"], True) in charged)
    assert ((host.welcome["guest"], False) not in charged) == is_watched


async def owed_after(work, slowly):
    """The seconds of rest that the last of these pieces of work earns."""
    fair, now = Shares(share=1), asyncio.get_running_loop().time
    for payer, purpose in work:
        fair._counted = 0
        CALLER.set(payer)
        before = max(fair._account(purpose).paid_at, now() - 10)
        with slowly:
            fair.run_here(fair.sweep, purpose)
        fair._account(purpose).paid_at += 100
    return round(fair._account(purpose).paid_at - 100 - before)


@pytest.mark.parametrize(
    ("purpose", "other", "owed"),
    [
        ("play", Payer("club", "bo"), 20),
        ("play", Payer("home", "bo"), 10),
        ("browsing", Payer("club", "bo"), 20),
        ("browsing", Payer("home", "bo"), 20),
    ],
)
async def test_guests_split_their_addresss_share_and_addresses_that_of_browsing(
    slowly, purpose, other, owed
):
    ada = (Payer("club", "ada"), purpose)
    assert await owed_after([ada, (other, purpose), ada], slowly) == owed


@pytest.mark.parametrize(
    ("other", "log", "is_heavy", "rests"),
    [
        ("bo", "far", False, True),
        ("bo", "far", True, False),
        ("bo", "own", False, False),
        ("ada", "far", False, False),
    ],
)
async def test_play_gives_way_only_to_a_lighter_guest_in_another_battle(
    slowly, other, log, is_heavy, rests
):
    fair = Shares(share=0.25)
    for guest in [other] * is_heavy + ["ada"]:
        CALLER.set(Payer("club", guest))
        with slowly:
            fair.run_here(fair.sweep, "play")
    CALLER.set(Payer("club", other))
    fair.note_play(log)
    CALLER.set(Payer("club", "ada"))
    waiting = asyncio.create_task(fair.wait("play", "own"))
    await asyncio.sleep(0)
    assert waiting.cancel() == rests
