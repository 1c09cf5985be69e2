"""Nodes and Redis as processes, killed while twenty battles run."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack, nullcontext, suppress

import pytest

from tests.support import bulk
from tests.support.logs import check
from tests.support.players import LONG_FIGHT, Player, check_shown, check_witnessed, mid_roll
from tests.support.processes import ServerProcess
from warlog_client import Refused, connect
from warlog_engine.choices import random_bot
from warlog_replay import logfile
from warlog_server import clock

BATTLES, KILLS = 20, bulk(6, soak=10)


@pytest.mark.parametrize("seed", range(bulk(1, soak=20)))
async def test_killing_nodes_and_redis_loses_nothing_and_repeats_nothing(
    tmp_path, redis, seed, record_property
):
    rng, tally, kills = random.Random(seed), Counter(), []
    async with AsyncExitStack() as stack, asyncio.timeout(400):
        nodes = [
            await stack.enter_async_context(ServerProcess(tmp_path / name, "--redis", redis.url))
            for name in ("a", "b", "c")
        ]
        await asyncio.gather(*(node.start() for node in nodes))
        players, spectators = [], []
        for number in range(BATTLES):
            red, blue, onlooker = [
                await stack.enter_async_context(connect(node.url, name="Player", patience=120))
                for node in rng.sample(nodes, 3)
            ]
            house = "random" if number % 5 == 0 else None
            ruleset, options = ("penance", {}) if number % 2 else ("damn", LONG_FIGHT)
            first = await red.create(ruleset, options=options, bots=[None, house])
            battles = [first] if house else [first, await blue.join(first.invitations[0])]
            players += [Player(one, random_bot, random.Random(rng.random())) for one in battles]
            spectators.append(await onlooker.watch(first.id))

        # Each seat gets a few more moves before every kill, so all twenty run until the last.
        turns = [asyncio.Semaphore(0) for _ in players]
        progress = asyncio.Semaphore(0)

        async def play(player, allowed):
            while await player.battle.next_prompt():
                await allowed.acquire()
                await player.battle.answer(player.bot, player.rng)
                progress.release()

        async def allow_moves(count):
            for allowed in turns:
                for _ in range(count):
                    allowed.release()
            for _ in range(rng.randrange(5, 30)):
                await progress.acquire()

        async with asyncio.TaskGroup() as playing:
            for pair in zip(players, turns, strict=True):
                playing.create_task(play(*pair))
            for kill in range(KILLS):
                await allow_moves(3)
                await asyncio.sleep(rng.random() / 50)
                tally["battles running at a kill"] += sum(not s.view.outcome for s in spectators)
                tally["commands in flight at a kill"] += sum(one.is_sending for one in players)
                victim = redis if kill % 2 else rng.choice(nodes)
                # By then, the squads have deployed and dice are falling.
                async with mid_roll(players) if kill in (4, 5) else nullcontext():
                    await victim.kill()
                    kills.append(clock.now())
                tally["Redis kills" if victim is redis else "node kills"] += 1
                await victim.start()
                progress = asyncio.Semaphore(0)
            await allow_moves(3)
            for player in players:
                if player.battle.seat == 0:
                    playing.create_task(concede(player.battle))
            for spectator in spectators:
                await spectator.result()
            for allowed in turns:
                allowed.release()

        logs = {}
        for spectator in spectators:
            data = await onlooker.download(spectator.id)
            report = check(data, key=onlooker.server.key)
            assert (report.verdict, report.restores, report.faults) == (0, [], [])
            logs[spectator.id] = logfile.load(data).entries
            check_shown(spectator, logs[spectator.id])
            seated = sum(player.battle.id == spectator.id for player in players)
            check_witnessed(logs[spectator.id], seated, tally, kills)
            tally["records"] += report.records
        for player in players:
            player.check_against(logs[player.battle.id])
            tally["acknowledged commands"] += len(player.acknowledged)
    assert tally["battles running at a kill"] >= 0.9 * BATTLES * KILLS
    assert tally["commands in flight at a kill"]
    assert tally["declarations cut by a kill"] >= 2
    # A player whose only node is slow to come back misses a roll, which `verify` reports.
    assert tally["witnessed rolls"] > tally["missed rolls"]
    for node in nodes:
        assert "Traceback" not in node.log.read_text()
    record_property("figures", dict(tally))


async def concede(battle):
    with suppress(Refused):  # it may have ended by itself
        await battle.concede()
