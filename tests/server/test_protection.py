"""Reports, a player's own mutes and blocks, and shares of the lobby."""

import pytest

from tests.support.operators import BEHIND_A_PROXY, at, begun, operator_of, refusal
from warlog_client import connect
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.moderation import blocks, reports
from warlog_server.settings import Settings


def chat(followed):
    return [one.text for update in followed.history for one in update.story if one.kind == "said"]


async def test_a_report_shows_its_line_in_context_until_it_is_closed(
    either_store, stack, guests, tmp_path
):
    server = await stack.enter_async_context(running(settings := either_store()))
    operator = await stack.enter_async_context(operator_of(server))
    ada, bo, cy = await guests(server, "Ada", "Bo", "Cy")
    red, blue = await begun(ada, bo, visibility="private")
    own, rude = await red.chat("Good luck"), await blue.chat("Get lost")
    await blue.concede()
    late = await blue.chat("And stay lost")
    after = await ada.postgame(red)
    for request, code in (
        (cy.report("Rude", red.id, record=rude), "unknown_log"),
        (cy.report("Rude", after.id, record=late), "unknown_log"),
        (ada.report("Rude", red.id, record=own), "not_allowed"),
        (ada.report("Rude", red.id, record=rude + 1), "unknown_record"),
        (ada.report("Rude", player="nobody"), "unknown_guest"),
        (ada.report("", red.id, record=rude), "reason_required"),
    ):
        assert (await refusal(request)).code == code
    for log, record in ((red.id, rude), (red.id, rude), (after.id, late)):
        await ada.report("Rude", log, record=record)
    await cy.report("Name", player=bo.server.guest)
    found = await operator.reports()
    assert [found.names[one.guest] for one in found.reports] == ["Bo"] * 3
    report = next(one for one in found.reports if one.log == red.id)
    assert [(one.name, one.text) for one in report.context[-3:]] == [
        ("Ada", "Good luck"),
        ("Bo", "Get lost"),
        ("Bo", "And stay lost"),
    ]
    await back_up(settings, tmp_path / "backup")
    await operator.close(report.id, "Dealt with")
    await restore(settings, tmp_path / "backup")
    assert (await operator.reports()).total == 2
    assert (await refusal(operator.close(report.id, "Again"))).code == "unknown_report"


async def test_open_reports_are_limited(server, stack, guests, monkeypatch):
    monkeypatch.setattr(reports, "OPEN_PER_GUEST", 2)
    monkeypatch.setattr(reports, "OPEN_PER_ADDRESS", 3)
    operator = await stack.enter_async_context(operator_of(server))
    ada, bo, *others = await guests(server, "Ada", "Bo", "Cy", "Di", "Ed")
    cy, di, ed = (one.server.guest for one in others)
    for reporter, player in ((ada, cy), (ada, di), (bo, cy)):
        await reporter.report("Rude", player=player)
    assert "You have 2" in (await refusal(ada.report("Rude", player=ed))).message
    assert "Your address has 3" in (await refusal(bo.report("Rude", player=ed))).message
    await operator.close((await operator.reports()).reports[0].id, "Seen")
    await bo.report("Rude", player=ed)


async def test_a_mute_hides_chat_and_a_block_keeps_them_away(either_store, stack, guests):
    server = await stack.enter_async_context(running(either_store()))
    ada, bo = await guests(server, "Ada", "Bo")
    pair = (server.store, bo.server.guest, ada.server.guest)
    red, blue = await begun(ada, bo)
    await ada.mute(bo.server.guest)
    await red.chat("Hello")
    await red.reach(await blue.chat("Rude"))
    assert (len(chat(red)), len(chat(blue)), await blocks.may_meet(*pair)) == (1, 2, True)
    await ada.block(bo.server.guest)
    assert not await blocks.may_meet(*pair)
    await bo.join(red.id)
    await blue.concede()
    await blue.chat("Rude again")
    phone = await stack.enter_async_context(connect(server.url, token=ada.token))
    after = await phone.postgame(seen := await phone.watch(red.id))
    assert (len(chat(seen)), after.number, chat(after), after.view.chat) == (1, 1, [], {})
    waiting, cup = await ada.create("damn", lobby=True), await ada.organise("damn", lobby=True)
    for request in (bo.rematch(blue), bo.join(waiting.id), bo.sign_up(cup.link, "Bo")):
        assert (await refusal(request)).code == "blocked"
    assert [(one.name, one.how) for one in await phone.ignored()] == [("Bo", "block")]
    await phone.unblock(bo.server.guest)
    await bo.join(waiting.id)
    assert len(after.view.chat) == 1


async def listed(wire, limit=500, **fields):
    return [one["log"] for one in (await wire.ask("list", limit=limit, **fields))["battles"]]


async def test_one_guest_cannot_crowd_the_lobby(either_store, dial, time):
    async with running(either_store()) as server:
        ada, troll = await dial(server.url, "Ada"), await dial(server.url, "Troll")
        first = (await ada.ask("create", id="1", ruleset="damn", lobby=True))["log"]

        async def create(id, **fields):
            time.now += 1
            return await troll.ask("create", id=str(id), ruleset="damn", **fields)

        made = [await create(id, lobby=True) for id in range(6)]
        assert [one.get("code") for one in made] == [None] * 5 + ["too_many_battles"]
        await ada.ask("feed")
        unseen = (await create(6))["log"]
        assert unseen in await listed(troll, mine=True)
        lobby = await listed(ada)
        assert (len(lobby), lobby.index(first)) == (6, 3)
        for one in made[:5]:
            await troll.ask("command", log=one["log"], id="c", command={"type": "concede"})
        again = (await create(7))["log"]
        assert await listed(troll, status="open") == [first, again]


@pytest.mark.parametrize(
    ("kind", "share", "page"), [("battle", 6, 12), ("tournament", 3, 6), ("campaign", 3, 6)]
)
async def test_an_address_gets_half_a_page_and_its_club_is_all_listed(
    kind, share, page, tmp_path, dial, time
):
    async with running(Settings(port=0, data=tmp_path, **BEHIND_A_PROXY)) as server:

        async def create(address):
            time.now += 1
            wire = await dial(server.url, "Ada", **at(address))
            how = {"type": "create"} if kind == "battle" else {"type": "organise", "kind": kind}
            return (await wire.ask(id="1", ruleset="damn", lobby=True, **how))["log"]

        others = [await create(f"203.0.113.{n}") for n in range(page - share)]
        club = [await create("198.51.100.1") for _ in range(14)]
        looker, pages = await dial(server.url), []
        while found := await listed(looker, page, kind=kind, before=(pages or [None])[-1]):
            pages += found
        assert pages == [*others, *club[:share]][::-1] + club[share:][::-1]
