"""A tournament's or campaign's history, in pages."""

from warlog_client import connect


async def pages(wire, log, **narrowing):
    found = [await wire.ask("history", log=log, limit=3, **narrowing)]
    while before := found[-1]["before"]:
        found.append(await wire.ask("history", log=log, limit=3, before=before, **narrowing))
    return [page["entries"] for page in found]


async def both_views(dial, server, log):
    whole, paged = await dial(server.url), await dial(server.url)
    await whole.ask("follow", log=log)
    await paged.ask("follow", log=log, paged=True)
    return whole, paged


async def test_a_tournaments_earlier_rounds_come_in_pages(server, dial):
    async with connect(server.url, name="Host") as host:
        event = await host.organise("damn", rounds=4, check_in=False)
        await event.send("enter", people=[{"name": f"Player {n}"} for n in range(8)])
        for _ in range(4):
            matches = await event.pair()
            await event.begin()
            for match in matches:
                await event.enter_result(match.number, "first", "On a real table")
            await event.until(lambda: event.view.next)
        await event.until(lambda: all(match.hash for match in event.view.matches.values()))
    whole, paged = await both_views(dial, server, event.id)
    assert {match["round"] for match in paged.view["matches"].values()} == {3, 4}
    assert [list(page) for page in await pages(paged, event.id, round=1)] == [
        ["2", "3", "4"],
        ["1"],
    ]
    for page in await pages(paged, event.id):
        paged.view["matches"] |= page
    assert paged.view == whole.view


async def test_a_campaigns_history_comes_in_pages_and_by_sheet(server, dial):
    async with connect(server.url, name="Host") as host, connect(server.url, name="Ada") as client:
        saga = await host.organise_campaign("penance")
        ada = await client.join_campaign((await saga.links()).sign_up, "Ada")
        for name in ("Vesper", "Matins", "Lauds", "Nones"):
            await ada.do("enlist", name=name, faction="Church", frame="Warden")
        sheet = ada.sheet("Matins").id
    whole, paged = await both_views(dial, server, saga.id)
    assert paged.view == whole.view | {"history": {}}
    history, found = whole.view["history"], await pages(paged, saga.id)
    assert len(found) > 1
    assert [item for page in reversed(found) for item in page.items()] == list(history.items())
    own = {number: one for number, one in history.items() if one["sheet"] == sheet}
    assert await pages(paged, saga.id, sheets=[sheet]) == [own]
