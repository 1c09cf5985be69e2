"""Battles that nobody comes back to. The clock is the test's own."""

import pytest

from tests.support import eventually, second_verifier
from tests.support.logs import check
from tests.support.times import HOUR
from tests.support.wire import deployed, record_of, seated
from warlog_server import clock
from warlog_server.app import running


@pytest.fixture
async def server(either_store, time):
    async with running(either_store(abandon_seconds=86_400, tick_seconds=60)) as server:
        yield server


async def outcome(match):
    await match.players[0].head(match.log)
    return match.players[0].view.get("outcome")


async def test_the_one_seat_that_owes_a_move_forfeits_however_much_it_chats(server, dial, time):
    match = await deployed(dial, server.url)
    await time.pass_while_up(server, 23)
    await match.attack()
    absent, other, _ = await match.to_act()
    await time.pass_while_up(server, 23)
    await absent.command(match.log, {"type": "chat", "text": "One moment"})
    assert await outcome(match) is None
    await time.pass_while_up(server, 1)
    ending = await outcome(match)
    assert (ending["reason"], ending["winner"]) == ("forfeit", other.view["seat"])
    last = match.players[0].frames[-1]
    assert f"waited 1 day for {absent.welcome['name']}" in last["lines"][0]
    assert "seat" not in record_of(last)
    data = await other.download(match.log)
    assert (check(data).verdict, second_verifier.check(data)["finished"]) == (0, True)


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
async def test_if_both_seats_owe_a_move_nobody_wins(server, dial, time, ruleset):
    match = await seated(dial, server.url, ruleset, {})
    await time.pass_while_up(server, 24)
    assert (await outcome(match))["text"].startswith("The battle was abandoned, with no winner.")
    assert check(await match.players[0].download(match.log)).verdict == 0


async def test_taking_a_seat_starts_the_wait_afresh(server, dial, time):
    host, late = await dial(server.url, "Host"), await dial(server.url, "Late")
    log = (await host.ask("create", id="1", ruleset="damn", lobby=True))["log"]
    await time.pass_while_up(server, 23.9)
    await late.ask("join", log=log)
    await time.pass_while_up(server, 1)
    assert await host.head(log) == 2


async def test_time_for_which_the_server_was_down_is_not_counted(server, dial, time):
    match = await deployed(dial, server.url)
    await time.pass_while_up(server, 20)
    await time.pass_while_down(server, 100)
    await time.pass_while_up(server, 3.9)
    assert await outcome(match) is None
    await time.pass_while_up(server, 0.1)
    assert (await outcome(match))["reason"] == "forfeit"


async def test_a_full_log_is_closed_too_and_no_player_can_close_one(either_store, dial, time):
    async with running(either_store(abandon_seconds=60, max_records=7)) as server:
        match = await deployed(dial, server.url)
        await match.attack()
        _, other, _ = await match.to_act()
        refusal = await other.command(match.log, {"type": "abandon", "seconds": 60})
        assert refusal["code"] == "not_allowed"
        await time.pass_while_up(server, 1)
        assert (await eventually(lambda: outcome(match)))["reason"] == "abandoned"


async def test_with_no_time_set_a_battle_waits_for_ever(either_store, dial, time):
    async with running(either_store(abandon_seconds=0)) as server:
        match = await deployed(dial, server.url)
        await time.pass_while_up(server, 900)
        assert await outcome(match) is None


async def test_a_battle_in_no_nodes_memory_is_closed_by_the_timer_once(node, dial):
    settings = {"abandon_seconds": 1, "tick_seconds": 0.05, "idle_seconds": 0.01}
    one, two = await node(**settings), await node(**settings)
    host = await dial(one.url, "Host")
    log = (await host.ask("create", id="1", ruleset="damn"))["log"]

    async def ended():
        return (await host.ask("list", status="ended"))["battles"]

    assert (await eventually(ended))[0]["summary"]["outcome"]["reason"] == "abandoned"
    assert check(await (await dial(two.url)).download(log)).records == 3
    assert await two.store.claim_due(clock.now() + 1000 * HOUR, 0, 9) == []
