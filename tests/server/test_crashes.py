"""The real server, as a process, killed."""

import asyncio
import random
import stat
import sys
from collections import Counter
from contextlib import AsyncExitStack, nullcontext

import msgspec
import pytest
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed

from tests.support import bulk
from tests.support.logs import check
from tests.support.players import LONG_FIGHT, Player, check_witnessed, mid_roll
from tests.support.processes import ServerProcess
from tests.support.wire import CLOSE_QUARTERS, deployed, record_of
from warlog_client import connect
from warlog_engine.choices import random_bot
from warlog_engine.damn.bots import sensible_bot
from warlog_replay import logfile
from warlog_replay.records import read_record
from warlog_server import clock


@pytest.mark.parametrize("when", ["before", "after"])
async def test_a_kill_beside_the_write_shows_nobody_the_roll_and_buys_no_other(
    tmp_path, dial, when
):
    async with ServerProcess(tmp_path / "data") as server:
        await server.start([sys.executable, "-m", "tests.support.doomed_server", when])
        match = await deployed(dial, server.url)
        actor, _, attack = await match.to_act()
        envelope = actor.envelope(match.log, attack, id="fatal")
        await actor.send("command", **envelope)
        for player in match.players:
            with pytest.raises(ConnectionClosed):
                await player.receive()
        await server.process.wait()

        await server.start()
        again = await dial(server.url, token=actor.token)
        assert await again.head(match.log) == 6 + (when == "after")
        assert (await again.ask("command", **envelope))["number"] == 7
        await again.ask("follow", log=match.log, start=6)
        unseen = msgspec.msgpack.decode((tmp_path / "data.record").read_bytes())
        (frame,) = again.frames
        assert record_of(frame) | {"time": 0} == unseen | {"time": 0}


@pytest.mark.parametrize(
    ("when", "at"), [("after", "declare:turn"), ("before", "turn"), ("after", "turn")]
)
async def test_a_kill_between_a_declaration_and_its_resolution_changes_no_die(
    tmp_path, stack, when, at
):
    server = await stack.enter_async_context(ServerProcess(tmp_path / "data"))
    await server.start([sys.executable, "-m", "tests.support.doomed_server", when, "--at", at])
    red, blue = [await stack.enter_async_context(connect(server.url, name=n)) for n in "RB"]
    battles = [first := await red.create("damn", options=CLOSE_QUARTERS)]
    battles.append(await blue.join(first.invitations[0]))
    for battle in battles:
        await battle.next_prompt()
        await battle.send({"type": "deploy_rest"})
    await first.reach(battles[1].number)
    seat, before = first.view.prompts[0].seat, first.number
    attack = {"type": "turn", "unit": "RB"[seat] + "1", "action": "attack"}
    attacking = asyncio.create_task(battles[seat].send(attack | {"target": "BR"[seat] + "1"}))
    await server.process.wait()
    assert [battle.number for battle in battles] == [before + (at == "turn")] * 2

    await server.start()
    assert await attacking == before + 2
    await first.concede()
    data = await red.download(first.id)
    assert (check(data).verdict, check(data).caveats) == (0, [])
    unseen = read_record((tmp_path / "data.record").read_bytes(), 0)
    stored = read_record(logfile.load(data).entries[unseen.number].public, 0)
    assert replace(stored, time=0) == replace(unseen, time=0)


@pytest.mark.parametrize("seed", range(bulk(1, soak=20)))
async def test_killing_the_server_in_running_battles_loses_and_repeats_nothing(tmp_path, seed):
    rng, tally, kills = random.Random(seed), Counter(), []
    async with ServerProcess(tmp_path / "data") as server, AsyncExitStack() as stack:
        await server.start()
        red, blue = [
            await stack.enter_async_context(connect(server.url, name=name, json=name == "Blue"))
            for name in ("Red", "Blue")
        ]
        players = []
        for house in (None, None, "sensible"):
            battle = await red.create("damn", options=LONG_FIGHT, bots=[None, house])
            players.append(Player(battle, random_bot, random.Random(rng.random())))
            if house is None:
                joined = await blue.join(battle.invitations[0])
                players.append(Player(joined, sensible_bot, random.Random(rng.random())))

        async with asyncio.timeout(240), asyncio.TaskGroup() as playing:
            for player in players:
                playing.create_task(player.battle.play(player.bot, player.rng))
            for kill, record in enumerate(sorted(rng.sample(range(4, 45), 5))):
                await players[0].battle.reach(record)
                await asyncio.sleep(rng.random() / 100)
                async with mid_roll(players) if kill in (0, 2) else nullcontext():
                    await server.kill()
                    kills.append(clock.now())
                await server.start()

        for player in players:
            data = await red.download(player.battle.id)
            assert check(data, key=red.server.key, receipt=player.battle.last_receipt).verdict == 0
            player.check_against(entries := logfile.load(data).entries)
            if player.battle.seat == 0:
                seated = sum(not seat.bot for seat in player.battle.view.seats)
                check_witnessed(entries, seated, tally, kills)
    assert tally["declarations cut by a kill"] >= 2
    assert tally["witnessed rolls"] and not tally["missed rolls"]


async def test_a_clean_stop_says_resume_and_leaves_no_secret_in_the_open(tmp_path, dial):
    async with ServerProcess(tmp_path / "data") as server:
        await server.start()
        match = await deployed(dial, server.url)
        red = match.players[0]
        await red.command(match.log, {"type": "concede"})
        await dial(server.url, greet=False)
        server.process.terminate()
        await red.socket.wait_closed()
        assert (await server.process.wait(), red.socket.close_code) == (0, 1012)
    log = server.log.read_text()
    assert all(event in log for event in ("battle created", "battle ended", "stopped"))
    for hidden in (red.token, record_of(red.frames[-1])["secret"].hex(), "Traceback"):
        assert hidden not in log
    for name in ("signing.key", "warlog.db"):
        assert stat.S_IMODE((server.folder / name).stat().st_mode) == 0o600
    assert not any(red.token.encode() in file.read_bytes() for file in server.folder.iterdir())
