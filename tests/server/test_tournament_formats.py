"""Double elimination, best-of-three and a set start, through real servers and `verify`."""

import asyncio
from contextlib import AsyncExitStack
from datetime import UTC, datetime

import pytest

from tests.cli.test_archives import zipped
from tests.support.served_tournaments import cup, unzipped
from tests.support.timed import commands
from warlog_client import Refused, connect
from warlog_engine.tournament import brackets
from warlog_engine.tournament.rules import series
from warlog_replay.verifyfile import verify_path
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.settings import Settings

DOUBLE = {"format": "double_elimination", "automatic": True, "dispute_window": 0}


def seconds_on(time, seconds):
    return datetime.fromtimestamp(time.now / 1000 + seconds, UTC)


async def test_entrants_follow_it_from_a_set_start_to_the_reset_on_another_node(
    node, stack, time, tmp_path
):
    one, two = await node(tick_seconds=60), await node(tick_seconds=60)
    start = seconds_on(time, 3600)
    day = await cup(stack, one.url, 3, entrants_at=two.url, best_of=3, starts_at=start, **DOUBLE)
    (listing,) = await day.host.lobby(kind="tournament")
    assert listing.summary.starts_at == day.event.view.starts_at == time.now + 3_600_000

    async def follow(own):
        """The higher number concedes, but for the grand final before its reset."""
        while battle := await own.next_battle():
            await battle.next_prompt()
            match = own.view.matches[str(battle.view.terms.match)]
            if own.entrant == (min if match.round == 4 else max)(match.players):
                await battle.concede()
            await battle.result()

    async with asyncio.timeout(60), asyncio.TaskGroup() as playing:
        for own in day.entrants.values():
            playing.create_task(follow(own))
        await time.pass_unnoticed(one, 1)
        await asyncio.gather(*(server._upkeep._meet_deadlines() for server in (one, two)))
    assert (await day.event.result()).text == "The tournament is won by Ada."
    assert commands(day.event).count("start") == 1
    report = await day.verified(tmp_path)
    assert (report.verdict, report.tournament.battles, report.tournament.by_hand) == (0, 10, [])

    files = unzipped(await day.event.export())
    del files[f"battles/{day.matches[0].battle}.warlog"]
    report = verify_path(zipped(files, tmp_path))
    assert (report.verdict, "round 5, table 1, game 2" in report.problem) == (1, True)


def _brackets_swapped(state, honest=brackets.next_round):
    return (found := honest(state)) and (found[0], found[1][::-1])


@pytest.mark.parametrize(
    ("module", "name", "cheat"),
    [
        (brackets, "next_round", _brackets_swapped),
        (
            series,
            "decision",
            lambda games, _, honest=series.decision, **how: honest(games, 1, **how),
        ),
    ],
    ids=["brackets swapped", "a match given after one game"],
)
async def test_verify_catches_a_host_that_bends_the_format(
    tmp_path, stack, monkeypatch, module, name, cheat
):
    server = await stack.enter_async_context(running(Settings(port=0, data=tmp_path / "data")))
    day = await cup(stack, server.url, 4, best_of=3, online=False, format="double_elimination")
    with monkeypatch.context() as patch:
        patch.setattr(module, name, cheat)
        await day.begin()
        while match := next((one for one in day.matches if not one.result), None):
            await day.event.enter_result(match.number, "first", "On paper")
        await day.event.pair()
        await day.event.finish("Enough")
    report = await day.verified(tmp_path)
    assert report.verdict == 1
    assert report.bad_record


@pytest.mark.parametrize(("down", "put_off"), [(630, 0), (1800, 300)])
async def test_a_set_start_holds_across_a_restart(either_store, time, tmp_path, down, put_off):
    settings = either_store(tick_seconds=60)
    async with running(settings) as server, AsyncExitStack() as stack:
        with pytest.raises(Refused, match="already passed"):
            await cup(stack, server.url, starts_at=seconds_on(time, -1))
        day = await cup(stack, server.url, starts_at=seconds_on(time, 600), online=False)
    time.now += 1000 * down
    async with running(settings) as server, connect(server.url) as client:
        await time.pass_while_up(server)
        day.event = event = await client.enter(day.event.own_link)
        assert event.view.starts_at == (time.now + 1000 * put_off if put_off else None)
        await time.pass_while_up(server, seconds=put_off)
        await event.until(lambda: event.view.round and event.view.round.phase == "playing")
        await event.enter_result(1, "first", "On paper")
        await event.finish()
        assert (await day.verified(tmp_path)).verdict == 0


async def test_a_restore_keeps_a_set_start_and_a_match_that_is_half_played(
    either_store, stack, time, tmp_path
):
    old = await stack.enter_async_context(running(Settings(port=0, data=tmp_path / "old")))
    later = await cup(stack, old.url, starts_at=seconds_on(time, 3600))
    day = await cup(stack, old.url, best_of=3, clock={"limit": 900}, no_show=60, **DOUBLE)
    await day.event.pair()
    await time.pass_while_up(old, seconds=30)
    first = await day.play(day.matches[0])
    await back_up(old.settings, tmp_path / "copy")
    settings = either_store(tick_seconds=60)
    assert (await restore(settings, tmp_path / "copy")).problems == []
    new = await stack.enter_async_context(running(settings))
    client = await stack.enter_async_context(connect(new.url, name="Back"))
    day.event = await client.enter(day.event.own_link)
    player = await stack.enter_async_context(connect(new.url, name="Player"))
    battle = await (await player.enter(day.entrants[first.first].own_link)).next_battle()
    assert (battle.seat, battle.view.terms.clock.limit) == (1, 870)
    await day.event.until(lambda: day.matches[0].arrived)
    await time.pass_while_up(new, 1)
    assert (await day.event.result()).winner == first.first
    assert day.matches[0].overall.ended_by == "forfeit"
    assert (await day.verified(tmp_path)).verdict == 0
    assert (await client.enter(later.event.own_link)).view.status == "running"
