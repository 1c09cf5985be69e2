"""Claimed names, profiles and devices, through the SDK."""

import asyncio
from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from tests.support import eventually
from tests.support.logs import check
from tests.support.players import LONG_FIGHT
from tests.support.timed import duel
from warlog_client import Refused, connect
from warlog_engine.choices import random_bot
from warlog_engine.text.names import skeletons
from warlog_protocol.links import Identity
from warlog_protocol.profiles import NameStatus, Score
from warlog_server import backup
from warlog_server.app import running
from warlog_server.settings import Settings


@pytest.fixture
def guest(stack):
    return lambda server, name=None, **how: stack.enter_async_context(
        connect(server.url, name=name, **how)
    )


async def refusal(asking):
    with pytest.raises(Refused) as refused:
        await asking
    return refused.value.code


async def is_shut_out(server, token):
    try:
        async with connect(server.url, token=token):
            return False
    except Refused as refused:
        return refused.code == "bad_token"


@pytest.mark.parametrize(
    "alike",
    ["ILSE MOR", "ilse_mor", "Ilsé Mör", "llse Mor", "Ilse M0r", "Ilse M\u043er", "Il\u200bse Mor"],
)
def test_names_that_could_pass_for_each_other_are_one(alike):
    assert set(skeletons(alike)) & set(skeletons("Ilse Mor"))
    assert not set(skeletons(alike)) & set(skeletons("Else Mor"))


async def test_a_name_has_one_owner_and_its_old_one_is_held_a_while(
    either_store, time, stack, guest
):
    server = await stack.enter_async_context(running(either_store()))
    ada, other = await guest(server, "Ada"), await guest(server, "ada")
    await ada.claim()
    assert await refusal(other.claim()) == "name_taken"
    assert await refusal(other.claim("?!")) == "bad_text"
    shown = [(ada.server.guest, "Ada"), (other.server.guest, "ada")]
    assert await other.names(shown) == [NameStatus("Ada", False), NameStatus(None, True)]

    await ada.rename("Countess")
    assert (await other.profile("ADA")).name == "Countess"
    assert await refusal(other.claim()) == "name_taken"
    time.now += 31 * 24 * 3_600_000
    await other.claim()
    assert await other.names(shown) == [NameStatus("Countess", True), NameStatus("ada", False)]
    assert await refusal(ada.rename("Ada")) == "name_taken"
    await ada.release()
    assert await refusal(other.profile("Countess")) == "unknown_player"


async def test_of_claims_made_at_once_on_two_nodes_one_holds(node, guest):
    rivals = [await guest(server, "Ada") for server in [await node(), await node()] * 2]
    ends = await asyncio.gather(*(one.claim() for one in rivals), return_exceptions=True)
    assert sorted(getattr(end, "code", "") for end in ends) == ["", *["name_taken"] * 3]
    assert (await rivals[0].profile("Ada")).guest == rivals[ends.index(None)].server.guest


async def test_a_profile_has_public_battles_alone_and_outlasts_a_restore(
    either_store, stack, guest, tmp_path
):
    server = await stack.enter_async_context(running(either_store()))
    ada, bo = await guest(server, "Ada"), await guest(server, "Bo")
    await ada.claim()
    logs = {}
    for visibility in ("public", "unlisted", "private"):
        own = await ada.create("damn", options=LONG_FIGHT, visibility=visibility)
        theirs = await bo.join(own.invitations[0])
        for battle in (own, theirs):
            await battle.next_prompt()
            await battle.send({"type": "deploy_rest"})
        await theirs.concede()
        logs[visibility] = own.id
    solo = await ada.create("damn", bots=[None, "sensible"], options=LONG_FIGHT)
    await solo.play(random_bot, Random(0))
    waiting, review = await ada.create("penance"), await ada.review(solo.id)

    profile = await bo.profile("Ada")
    assert profile.fingerprint == ada.fingerprint
    people, bots = profile.record
    assert people == Score("damn", "people", won=1)
    assert (bots.ruleset, bots.against, bots.won + bots.drawn + bots.lost) == ("damn", "bots", 1)
    (luck,), own = profile.luck, review.seats[0]
    assert (luck.battles, luck.expected > 0) == (2, True)
    assert [luck.dealt, luck.taken] == [float(Fraction(one.luck)) for one in (own.dealt, own.taken)]

    async def found(**filters):
        return [one.battle.log for one in (await bo.played("Ada", **filters)).battles]

    assert await found() == [waiting.id, solo.id, logs["public"]]
    assert await found(ruleset="penance") == await found(result="unfinished") == [waiting.id]
    assert await found(before=waiting.id, limit=1) == [solo.id]
    await bo.claim()
    assert await found(opponent="bo") == [logs["public"]]
    assert await refusal(bo.played("Ada", before=logs["private"])) == "unknown_log"

    await backup.back_up(server.settings, tmp_path / "club.backup")
    await backup.restore(
        elsewhere := Settings(port=0, data=tmp_path / "new"), tmp_path / "club.backup"
    )
    moved = await stack.enter_async_context(running(elsewhere))
    restored = await (await guest(moved, token=bo.token)).profile("Ada")
    assert replace(restored, ref=profile.ref) == profile


async def test_revoking_a_leaked_link_shuts_out_whoever_used_it_and_moves_the_seat(
    node, stack, guest, tmp_path
):
    here, there = await node(), await node(tick_seconds=0.02)
    fight = await duel(stack, here.url)
    ada, battle = fight.clients[0], fight.battles[0]
    await ada.claim()
    leaked = Identity.parse(await ada.identity_link())
    thief = await guest(there, token=leaked.token, seed=leaked.seed)
    await thief.renew_token()
    assert [one.kind for one in await ada.devices()] == ["device", "link", "device"]
    await backup.back_up(here.settings, tmp_path / "before.backup")

    old = ada.fingerprint
    assert await ada.revoke((await ada.devices())[1].id) == []
    assert old != ada.fingerprint == (await ada.profile("Red player")).fingerprint
    await eventually(lambda: not thief.connected)
    assert (await backup.restore(here.settings, tmp_path / "before.backup")).guests == 0
    assert await is_shut_out(there, leaked.token) and await is_shut_out(there, thief.token)
    assert [one.is_own for one in await ada.devices()] == [True]

    for _ in range(4):
        await fight.move()
    await battle.concede()
    report = check(await ada.download(battle.id))
    assert (report.verdict, [one.kind for one in report.caveats]) == (0, ["handover"])


async def test_another_device_cannot_play_with_the_old_seed_but_can_with_the_new(server, guest):
    ada = await guest(server, "Ada")
    await ada.claim()
    tokens = []
    for _ in range(2):
        link = Identity.parse(await ada.identity_link())
        async with connect(server.url, token=link.token, seed=link.seed) as other:
            await other.renew_token()
            tokens.append(other.token)
    lost, _ = (one for one in await ada.devices() if one.kind == "device" and not one.is_own)
    await ada.revoke(lost.id)
    assert [await is_shut_out(server, token) for token in tokens] == [True, False]

    stale = await guest(server, token=tokens[1], seed=link.seed)
    assert await refusal(stale.claim("Mallory")) == "retired_key"
    fresh = await guest(server, token=tokens[1], seed=ada.seed)
    battle = await fresh.create("damn", bots=[None, "random"], options=LONG_FIGHT)
    assert await battle.next_prompt()
