"""The real server, killed between a tournament's write and its battle's."""

import asyncio
import random
import sys
from collections import Counter
from contextlib import AsyncExitStack, suppress

import pytest

from tests.support import bulk, eventually
from tests.support.players import LONG_FIGHT, Player, check_witnessed, mid_roll
from tests.support.processes import ServerProcess
from tests.support.served_tournaments import cup, unzipped
from warlog_client import Disconnected, connect
from warlog_engine.damn.bots import sensible_bot
from warlog_replay import logfile
from warlog_replay.records import read_record
from warlog_server import clock
from warlog_server.app import running

# The tournament is the first log, so the third is the second of its round's three battles.
MOMENTS = [
    ("before", "report_end"),
    ("after", "create:3"),
    ("after", "report_end"),
    ("before", "create:2"),
    ("after", "begin"),
    ("before", "matching"),
    ("after", "concede"),
]


@pytest.mark.parametrize(("when", "at"), MOMENTS[: bulk(2, soak=None)])
async def test_every_battle_and_result_is_there_exactly_once(either_store, tmp_path, when, at):
    settings = either_store(tick_seconds=0.05)
    had_ended = at in ("report_end", "concede")
    place = ("--redis", settings.redis) if settings.redis else ()
    async with ServerProcess(settings.data, *place) as doomed, AsyncExitStack() as stack:
        doomed.log = tmp_path / "server.log"
        await doomed.start([sys.executable, "-m", "tests.support.doomed_server", when, "--at", at])
        day = await cup(stack, doomed.url, 6, rounds=1)

        async def play():
            matches = await day.begin()
            if had_ended:
                await day.play(matches[0])

        playing = asyncio.create_task(play())
        async with asyncio.timeout(60):
            assert await doomed.process.wait() == -9
        playing.cancel()
        with suppress(asyncio.CancelledError, Disconnected):
            await playing

    # No client asks for anything until the server has healed by itself.
    async with running(settings) as server, connect(server.url) as client:
        wanted = 0 if at == "matching" else 3

        async def is_healed():
            logs = await server.store.read(day.event.id)
            types = [
                (read_record(one.public, one.number).command or {}).get("type") for one in logs
            ]
            is_whole = "matching" in types and types.count("report_end") == had_ended
            return is_whole and len(await server.store.log_ids()) == 1 + wanted

        await eventually(is_healed)
        day.event = await client.enter(day.event.own_link)
        if at == "matching":
            await day.event.begin()
        assert [match.result is not None for match in day.matches] == [had_ended, False, False]
        for match in day.matches[had_ended:]:
            await day.event.enter_result(match.number, "draw", "Time to go home")
        await day.event.finish()
        files = unzipped(await day.event.export())
        report = await day.verified(tmp_path)
        assert len(await server.store.log_ids()) == len(files) == 4
    records = logfile.load(files["tournament.warlog"]).entries
    events = [e for one in records for e in read_record(one.public, one.number).events]
    for kind in ("opened", "decided"):
        assert sorted(event["match"] for event in events if event["type"] == kind) == [1, 2, 3]
    assert (report.verdict, len(report.tournament.by_hand)) == (0, 3 - had_ended)


async def test_a_roll_that_a_kill_cuts_short_is_witnessed_all_the_same(either_store, tmp_path):
    settings = either_store()
    place = ("--redis", settings.redis) if settings.redis else ()
    async with ServerProcess(settings.data, *place) as server, AsyncExitStack() as stack:
        server.log = tmp_path / "server.log"
        await server.start()
        day = await cup(stack, server.url, rounds=1, options=LONG_FIGHT | {"rounds": 1})
        (match,) = await day.begin()
        players = [Player(one, sensible_bot, random.Random(1)) for one in await day.sit(match)]
        async with asyncio.timeout(60), asyncio.TaskGroup() as playing:
            for player in players:
                playing.create_task(player.battle.play(player.bot, player.rng))
            async with mid_roll(players):
                await server.kill()
                killed = clock.now()
            await server.start()
        await day.settled(match)
        await day.event.finish()
        assert (await day.verified(tmp_path)).verdict == 0
        entries = logfile.load(await day.host.download(match.battle)).entries
    check_witnessed(entries, 2, tally := Counter(), [killed])
    assert (tally["declarations cut by a kill"], tally["missed rolls"]) == (1, 0)
