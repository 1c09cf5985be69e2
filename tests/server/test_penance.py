"""Hidden hands and pauses, through the real server."""

import asyncio
import base64
import random

import msgspec
import pytest

from tests.support.logs import LocalBattle, check, with_typed_facts
from tests.support.processes import ServerProcess
from tests.support.wire import record_of, seated
from warlog_client import connect
from warlog_engine.penance.bots import sensible_bot
from warlog_engine.penance.catalogue import catalogue
from warlog_replay import logfile, rebuild
from warlog_replay.dealer import Keys
from warlog_replay.records import read_record
from warlog_server.store import accounts
from warlog_server.store.contract import LogInfo, StoredListing
from warlog_server.store.sqlite import SqliteStore

DUEL = {
    "caskets": [{"faction": "ossuarium", "frame": "scout"}, {"faction": "elves", "frame": "scout"}]
}


def card_lists(value):
    """Every list of card ids in a message, however deep. A deck list is not one: it has counts."""
    if isinstance(value, dict):
        return [found for item in value.values() for found in card_lists(item)]
    if not isinstance(value, list):
        return []
    if value and all(isinstance(item, str) and item in catalogue().cards for item in value):
        return [value]
    return [found for item in value for found in card_lists(item)]


def everything_sent(wire):
    """Its pushes, with the records and parts in them decoded."""
    decoded = []
    for push in wire.pushes:
        for key, skip in (("opening", 0), ("record", 0), ("part", 32)):
            if key in push:
                decoded.append(msgspec.msgpack.decode(base64.b64decode(push[key])[skip:]))
    return [*wire.pushes, *decoded]


async def dealt(dial, server):
    match = await seated(dial, server.url, "penance", DUEL)
    for player, to in zip(match.players, ([1, 4], [10, 4]), strict=True):
        assert (await player.command(match.log, {"type": "deploy", "to": to}))["type"] == "ack"
    for player in match.players:
        await player.head(match.log)
    return match


async def test_no_message_to_a_spectator_or_an_opponent_holds_a_hand_or_a_deck(server, dial):
    match = await dealt(dial, server)
    for start in (0, None):
        spectator = await dial(server.url)
        await spectator.ask("follow", log=match.log, start=start)
        assert spectator.view["zones"]["R1-hand"]["count"] == 6
        assert card_lists(everything_sent(spectator)) == []
        assert "'shuffle'" not in str(everything_sent(spectator))
    for player, name in zip(match.players, ("R1", "B1"), strict=True):
        hand = player.view["zones"][f"{name}-hand"]["cards"]
        assert len(hand) == 6
        assert {tuple(cards) for cards in card_lists(everything_sent(player))} == {tuple(hand)}
        assert "'shuffle'" not in str(everything_sent(player))


async def test_a_running_download_has_no_secret_key_or_part_and_the_finished_one_has_all(
    server, dial
):
    match = await dealt(dial, server)
    red, blue = match.players
    for player in match.players:
        await player.command(match.log, {"type": "mulligan", "redraw": False})
    running = await red.download(match.log)
    await red.command(match.log, {"type": "concede"})
    keys, entries = Keys(record_of(red.frames[-1])["secret"]), logfile.load(running).entries
    for hidden in (keys.secret, keys.open(1).key, keys.hidden(0), keys.nonce(4, 1)):
        assert hidden not in running
    assert not any(entry.parts for entry in entries)
    assert card_lists([msgspec.msgpack.decode(entry.public) for entry in entries]) == []
    finished = await red.download(match.log)
    assert (check(running).verdict, check(finished).verdict) == (3, 0)
    shown = rebuild.replay(logfile.load(finished)).view.zones["B1-hand"].cards
    assert shown == blue.view["zones"]["B1-hand"]["cards"]


def is_at(moment, battle):
    game = battle.journal.state.game
    if moment == "puppet":
        return any(casket.controller != casket.seat for casket in game.caskets.values())
    return bool(game.agenda) and game.agenda[0].do == moment


def battle_that_reaches(moment):
    for seed in range(60):
        battle = LocalBattle(seed, "penance", DUEL).start()
        while battle.journal.summary.outcome is None:
            if is_at(moment, battle):
                return battle
            battle.play(("sensible",), until=battle.journal.number + 1)
    raise LookupError(moment)


@pytest.mark.parametrize("moment", ["react", "reroll", "puppet"])
async def test_a_kill_in_the_middle_of_a_pause_resumes_at_that_very_prompt(tmp_path, dial, moment):
    # The server is handed a battle one command short of the moment, which is then sent for real.
    local = battle_that_reaches(moment)
    *earlier, last = local.entries
    (tmp_path / "data").mkdir()
    store = SqliteStore(tmp_path / "data" / "warlog.db")
    info = LogInfo("test", local.keys.secret, 0, False)
    await store.create(StoredListing(info, local.journal.summary), earlier, None)
    for seat in (0, 1):
        device = accounts.Device(accounts.token_hash(f"token-{seat}"), "device")
        await accounts.add(store, accounts.Account(f"guest-{seat}", "Player", devices=(device,)))
    await store.aclose()

    async with ServerProcess(tmp_path / "data") as server:
        await server.start()
        # Before anyone pledges, so that its dice are those of the local battle.
        record = read_record(last.public, last.number)
        plain = await dial(server.url, token=f"token-{record.seat}")
        sent = plain.envelope("test", record.command, record.prompt, record.id)
        assert (await plain.ask("command", **sent))["number"] == last.number
        async with (
            connect(server.url, token="token-0") as red,
            connect(server.url, token="token-1") as blue,
        ):
            battles = [await client.join("test") for client in (red, blue)]
            seat = battles[record.seat].view.prompts[0].seat
            before = await battles[seat].options()
            await server.kill()
            await server.start()

            assert await battles[seat].options() == before
            async with connect(server.url, token=f"token-{seat}") as fresh:
                view = (await fresh.watch("test", start=None)).view
                assert with_typed_facts(view, local.journal) == local.journal.view(seat)
            await asyncio.gather(
                *(battle.play(sensible_bot, random.Random(0)) for battle in battles)
            )
            assert check(await red.download("test")).verdict == 0
    assert "disagree" not in server.log.read_text()
