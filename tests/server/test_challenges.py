"""Challenging a player by their claimed name."""

import asyncio

from tests.support.ladders import looked
from tests.support.operators import refusal
from warlog_client import connect
from warlog_engine.paces import CLOCKS
from warlog_engine.terms import Terms
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.matchmaking.challenges import MOST_SENT
from warlog_server.settings import Settings


async def test_a_challenge_crosses_nodes_and_is_not_rated(node, guests):
    (ada,), (bo,) = [await guests(await node(tick_seconds=0.05), name) for name in ("Ada", "Bo")]
    await bo.claim()
    awaited = asyncio.create_task(bo.next_challenge())
    sent = await ada.challenge("bo", "penance", "long")
    received = await awaited
    assert (received.id, received.name, received.is_own) == (sent.id, "Ada", False)
    assert (await refusal(ada.accept(sent))).code == "not_allowed"
    own, other = await asyncio.gather(ada.answer_to(sent), bo.accept(received))
    assert own.id == other.id == (await bo.accept(received)).id
    assert (own.view.ruleset, own.view.terms) == ("penance", Terms(CLOCKS["long"]))
    assert (await refusal(ada.withdraw(sent))).code == "challenge_closed"
    await own.until(lambda: own.view.status == "running")


async def test_it_can_be_declined_or_withdrawn_and_it_expires(time, server, guests):
    ada, bo, cy = await guests(server, "Ada", "Bo", "Cy")
    await bo.claim()
    for close, code in (
        (bo.decline, "declined"),
        (ada.withdraw, "withdrawn"),
        (lambda _: time.pass_while_up(server, seconds=900), "expired"),
    ):
        sent = await ada.challenge("Bo", "damn")
        assert (await refusal(ada.challenge("Bo", "damn"))).code == "already_challenged"
        assert (await refusal(cy.accept(sent))).code == "unknown_challenge"
        await close(sent)
        await looked(server)
        assert (await refusal(ada.answer_to(sent))).code == code
        assert (await refusal(bo.accept(sent))).code == "challenge_closed"
    assert await ada.lobby() == []


async def test_who_cannot_be_challenged(server, guests):
    ada, bo, _, *crowd = await guests(server, "Ada", "Bo", "Cy", *"EFGHJKLNPQ")
    await asyncio.gather(*(one.claim() for one in (ada, bo, *crowd)))
    sent = await ada.challenge("Bo", "damn")
    await bo.block(ada.server.guest)
    assert [one.status for one in await bo.challenges()] == ["withdrawn"]
    assert (await refusal(bo.accept(sent))).code == "blocked"
    for one in crowd[: MOST_SENT - 1]:
        await ada.challenge(one.server.name, "damn")
    for name, code in (
        ("Bo", "blocked"),
        ("Ada", "bad_setup"),
        ("Cy", "unknown_player"),
        (crowd[-1].server.name, "too_many_challenges"),
    ):
        assert (await refusal(ada.challenge(name, "damn"))).code == code


async def test_a_backup_keeps_a_challenge_and_reopens_none(either_store, stack, guests, tmp_path):
    server = await stack.enter_async_context(running(settings := either_store()))
    ada, bo = await guests(server, "Ada", "Bo")
    await bo.claim()
    sent = await ada.challenge("Bo", "damn", "correspondence")
    await back_up(settings, tmp_path / "backup")
    await bo.decline(sent)
    await restore(settings, tmp_path / "backup")
    assert [one.status for one in await bo.challenges()] == ["declined"]
    await restore(elsewhere := Settings(port=0, data=tmp_path / "other"), tmp_path / "backup")
    async with running(elsewhere) as other, connect(other.url, token=bo.token) as again:
        assert (await again.accept(sent)).view.terms.clock == CLOCKS["correspondence"]


async def test_it_stays_closed_though_its_sender_or_its_battle_is_gone(server, guests):
    ada, bo = await guests(server, "Ada", "Bo")
    await bo.claim()
    await ada.challenge("Bo", "damn")
    battle = await bo.accept(await bo.next_challenge())
    await ada.erase_self()
    assert [one.status for one in await bo.challenges()] == ["accepted"]
    await server.remover.delete(battle.id)
    assert [one.status for one in await bo.challenges()] == ["expired"]
