"""Webhooks, against a receiver on loopback."""

import asyncio
import json
import re
from base64 import b64decode

import pytest
from nacl.signing import VerifyKey
from structlog.testing import capture_logs

from tests.support import eventually
from tests.support.ladders import paired
from tests.support.operators import begun
from tests.support.receivers import receiver
from tests.support.served_tournaments import cup
from warlog_client import connect
from warlog_engine.view import Outcome, Seat, Summary
from warlog_server.app import running
from warlog_server.notifications import announcements, webhooks
from warlog_server.settings import Settings

CLUB = "https://club.example"


@pytest.fixture
async def channel():
    async with receiver() as channel:
        yield channel


@pytest.fixture
def hooked(channel):
    return {"webhooks": (f"{channel.origin}/s3cret",), "tick_seconds": 0.02, "public_url": CLUB}


@pytest.fixture
async def server(tmp_path, hooked):
    async with running(Settings(port=0, data=tmp_path, **hooked)) as server:
        yield server


async def guests(stack, server, *names):
    return [await stack.enter_async_context(connect(server.url, name=name)) for name in names]


async def heard(channel):
    told = json.loads((await channel.next()).body)["warlog"]
    return told["event"], told["log"]


async def queue_is(server, wanted):
    async def holds():
        return wanted([queue async for _, queue in webhooks._QUEUES.scan(server.store)])

    await eventually(holds)


async def test_two_nodes_post_a_public_battle_once_and_signed(node, hooked, channel, stack):
    here, there = await node(**hooked), await node(**hooked)
    (ada,), (bo,) = await guests(stack, here, "Ada"), await guests(stack, there, "Bo")
    for visibility in ("unlisted", "private"):
        await (await begun(ada, bo, visibility=visibility))[0].concede()
    await (await ada.create("damn")).cancel()
    battle = await ada.create("damn", title="Friday", lobby=True, delay=600)
    assert await heard(channel) == ("battle.opened", battle.id)
    other = await bo.join(battle.id)
    assert await heard(channel) == ("battle.started", battle.id)
    await other.concede()

    post = await channel.next()
    id, seconds, signature = (
        post.headers[f"webhook-{x}"] for x in ("id", "timestamp", "signature")
    )
    key = VerifyKey(bytes.fromhex(here.signer.public_key))
    key.verify(f"{id}.{seconds}.".encode() + post.body, b64decode(signature.removeprefix("v1a,")))
    assert json.loads(post.body)["content"] == (
        "Play is over in the DAMN! battle `Friday`, `Ada v Bo`: "
        f"`Victory for Ada, playing Red. Bo conceded.`\n<{CLUB}/battles/{battle.id}>"
    )
    await queue_is(here, lambda queues: not queues)
    assert channel.posts.empty()


async def test_a_public_tournament_posts_its_rounds_and_not_its_tables(server, channel, stack):
    await (await cup(stack, server.url, visibility="unlisted")).begin()
    open_cup = await cup(stack, server.url, title="Autumn", format="round_robin")
    (match,) = await open_cup.begin()
    body = json.loads((await channel.next()).body)
    assert body["content"].startswith("Round 1 has begun in the DAMN! tournament `Autumn`\n")
    assert (body["warlog"]["event"], body["warlog"]["round"]) == ("tournament.round", 1)
    await open_cup.play(match)
    await open_cup.event.finish()
    assert await heard(channel) == ("tournament.ended", open_cup.event.id)


async def test_a_rematch_and_a_rated_battle_are_posted_with_no_call_to_join(server, channel, stack):
    ada, bo = await guests(stack, server, "Ada", "Bo")
    first = await ada.create("damn", lobby=True)
    await channel.next()
    second = await bo.join(first.id)
    await channel.next()
    await second.concede()
    await channel.next()
    again, _ = await asyncio.gather(ada.rematch(first), bo.rematch(second))
    assert await heard(channel) == ("battle.started", again.id)
    rated, _ = await paired(ada, bo)
    assert await heard(channel) == ("battle.started", rated.id)


async def test_a_guest_cannot_crowd_the_channel(server, channel, stack):
    spammer, other = await guests(stack, server, "Spammer", "Bo")
    made = [await one.create("damn", lobby=True) for one in [spammer] * 5 + [other]]
    assert [(await heard(channel))[1] for _ in range(4)] == [b.id for b in (*made[:3], made[5])]


async def test_a_busy_club_is_posted_up_to_a_limit(tmp_path, hooked, channel, stack, monkeypatch):
    monkeypatch.setattr(webhooks, "BEHIND_PER_MINUTE", 0.2)
    server = await stack.enter_async_context(running(Settings(port=0, data=tmp_path, **hooked)))
    club = await guests(stack, server, *"ABCDEFGHIJ")
    made = [(await begun(*club[n : n + 2]))[0] for n in range(9)]
    await made[0].concede()
    wanted = [("battle.started", one.id) for one in made[:8]] + [("battle.ended", made[0].id)]
    assert [await heard(channel) for _ in wanted] == wanted


@pytest.mark.parametrize(
    "typed",
    ["@everyone @here", "<!channel> <@U1> <@&2>", "` **x** [a](https://x.example) `\\", "&" * 500],
)
def test_typed_text_stays_text_and_pings_nobody(typed):
    seats, outcome = (Seat(0, typed), Seat(1, typed)), Outcome("concession", typed)
    told = announcements.Announcement("abc", "ended", 0)
    summary = Summary(typed, "damn", "ended", seats, outcome)
    body = json.loads(announcements.body(told, summary, CLUB))
    block, link = body["blocks"][0]["text"], f"\n<{CLUB}/battles/abc>"
    assert (body["allowed_mentions"], block["verbatim"]) == ({"parse": []}, True)
    for text, most in ((body["content"], 2000), (body["text"], 3000), (block["text"], 3000)):
        assert re.sub("`[^`]+`", "…", text) == f"Play is over in the DAMN! battle …, …: …{link}"
        assert (len(text) <= most, re.findall("@(?!\u200b)", text)) == (True, [])
    assert not {"<", ">"} & {*(block["text"] + body["text"]).replace(link, "")}


async def test_a_post_is_retried_across_a_restart(either_store, hooked, channel, time, stack):
    channel.answers = [(429, {"Retry-After": "120"})]
    with capture_logs() as logged:
        async with running(either_store(**hooked)) as server, connect(server.url, name="A") as ada:
            await ada.create("damn", lobby=True)
            first = await channel.next()
            await queue_is(server, lambda queues: queues[0].due == time.now + 120_000)
    assert "HTTP 429" in str(logged)
    assert "s3cret" not in str(logged)
    server = await stack.enter_async_context(running(either_store(**hooked)))
    time.now += 120_000
    again = await channel.next()
    assert (again.body, again.headers["webhook-id"]) == (first.body, first.headers["webhook-id"])
    await queue_is(server, lambda queues: not queues)


async def test_a_redirect_is_not_followed_and_holds_up_no_other_post(server, channel, stack):
    elsewhere = await stack.enter_async_context(receiver())
    channel.answers = [(307, {"Location": elsewhere.origin})] * 3
    (ada,) = await guests(stack, server, "Ada")
    first, second = [(await ada.create("damn", lobby=True)).id for _ in range(2)]
    assert [(await heard(channel))[1] for _ in range(4)] == [first] * 3 + [second]
    assert elsewhere.posts.empty()


async def test_what_waits_is_bounded_in_number_and_in_age(
    time, server, channel, stack, monkeypatch
):
    monkeypatch.setattr(webhooks, "MOST_WAITING", 2)
    channel.answers = [(503, {})]
    ada, bo = await guests(stack, server, "Ada", "Bo")
    made = [(await ada.create("damn", lobby=True)).id for _ in range(3)]
    await queue_is(server, lambda q: q[0].tries and [one.log for one in q[0].waiting] == made[1:])
    await time.pass_while_up(server, hours=25)
    fresh = await bo.create("damn", lobby=True)
    assert [(await heard(channel))[1] for _ in range(2)] == [made[0], fresh.id]


async def test_what_is_removed_while_it_waits_is_not_sent(time, server, channel, stack):
    channel.answers = [(503, {})]
    (ada,) = await guests(stack, server, "Ada")
    hidden, deleted, redacted = [await ada.create("damn", title="Rude", lobby=True) for _ in "abc"]
    await channel.next()
    await queue_is(server, lambda queues: queues[0].tries and len(queues[0].waiting) == 3)
    await server.remover.hide(hidden.id)
    await server.remover.delete(deleted.id)
    await server.remover.redact(redacted.id, 0)
    await time.pass_while_up(server, seconds=1)
    body = (await channel.next()).body
    assert (redacted.id.encode() in body, b"Rude" in body) == (True, False)
