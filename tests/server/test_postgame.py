"""Chat after a battle, and its rematch."""

import asyncio
import json

import pytest
from msgspec.structs import replace

from tests.compatibility.test_stores import WITHOUT_SEALS, put_in_place
from tests.support import eventually
from tests.support.logs import check
from tests.support.players import LONG_FIGHT
from tests.support.processes import ROOT
from warlog_client import Refused, TimeControl, connect
from warlog_engine.postgame.model import OFFERS_A_SEAT
from warlog_engine.postgame.setups import seat_order
from warlog_engine.view import Seat
from warlog_replay.verify import Verdict
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.rooms.creating import LogCreator
from warlog_server.settings import NO_RATE_LIMITS, Settings


@pytest.fixture
def guests(stack):
    async def guests(server, *names):
        return [await stack.enter_async_context(connect(server.url, name=one)) for one in names]

    return guests


async def begun(maker, *others, ruleset="damn", **terms):
    first = await maker.create(ruleset, **terms)
    links = first.invitations
    battles = [first] + [await one.join(link) for one, link in zip(others, links, strict=False)]
    for battle in battles:
        await battle.until(lambda battle=battle: battle.view.status == "running")
    return battles


async def ended(battles):
    for battle in reversed(battles):
        if battle.view.outcome is None:
            await battle.concede()
            await battles[0].reach(battle.number)
        if battles[0].view.outcome:
            break
    await asyncio.gather(*(battle.result() for battle in battles))
    return battles


async def finished(*clients, **terms):
    return await ended(await begun(*clients, **terms))


async def rematched(clients, battles):
    """Their offers cross."""
    again = await asyncio.gather(*map(lambda one, its: one.rematch(its), clients, battles))
    for battle in again:
        await battle.until(lambda battle=battle: battle.view.status == "running")
    return again


async def code_of(request):
    with pytest.raises(Refused) as refusal:
        await request
    return refusal.value.code


def said(postgame):
    return [(one.seat, one.text) for one in postgame.view.chat.values()]


def army(battle, seat):
    pieces = battle.view.pieces.items()
    return sorted(piece.name.removesuffix(id) for id, piece in pieces if piece.seat == seat)


async def test_chat_goes_on_beside_the_sealed_log_within_the_battles_limits(
    either_store, stack, guests
):
    server = await stack.enter_async_context(running(either_store(max_chats=2, max_chat_length=40)))
    ada, bo, cy = await guests(server, "Adalind", "Bo", "Cy")
    battles = await begun(ada, bo)
    await battles[0].chat("Good luck")
    assert await code_of(ada.postgame(battles[0])) == "not_ended"
    await ended(battles)
    sealed = await ada.download(battles[0].id)
    await battles[0].chat("Well played")
    watching = await cy.postgame(await cy.watch(battles[0].id))
    await (await bo.postgame(battles[1])).chat("And you")
    await watching.reach(2)
    assert said(watching) == [(0, "Well played"), (1, "And you")]
    assert watching.history[0].lines == ["Chat from Adalind (Red): Well played"]
    assert await code_of(battles[0].chat("One too many")) == "chat_quota"
    assert await code_of(battles[1].chat("x" * 41)) == "bad_text"
    assert await code_of(watching.chat("Hello")) == await code_of(watching.offer()) == "not_seated"
    assert await ada.download(battles[0].id) == sealed
    entries = await server.store.read(watching.id)
    chain, texts = (
        b"".join(one.public for one in entries),
        b"".join(sum((e.texts for e in entries), ())),
    )
    for typed in (b"Well played", b"Adalind"):
        assert typed in texts
        assert typed not in chain
    assert [one.log for one in await ada.lobby(mine=True)] == [battles[0].id]
    assert await ada.lobby(mine=True, kind="postgame") == []


async def test_a_private_battles_postgame_and_rematch_are_as_private(server, guests, dial):
    ada, bo, cy = await guests(server, "Ada", "Bo", "Cy")
    battles, stranger = await finished(ada, bo, visibility="private"), await dial(server.url, "Dov")
    watching = await cy.postgame(await cy.watch(battles[0].link))
    again, _ = await rematched((ada, bo), battles)
    link = await watching.until(lambda: watching.rematch)
    assert (await cy.watch(link)).id == again.id
    chat = {"id": "1", "command": {"type": "chat", "text": "Hello"}}
    for log in (battles[0].id, watching.id, again.id):
        for kind in ("postgame", "follow", "download", "join", "enter", "rematch", "command"):
            fields = {"rematch": {"id": "1"}, "command": chat}.get(kind, {})
            refusal = await stranger.ask(kind, log=log, **fields)
            assert (refusal["code"], log in refusal["message"]) == ("unknown_log", True)


async def test_an_offer_is_declined_withdrawn_and_accepted(server, guests):
    ada, bo = await guests(server, "Ada", "Bo")
    terms = {"clock": TimeControl(bank=600, increment=3), "delay": 60, "witness": "required"}
    red, blue = await finished(
        ada, bo, title="Friday", options=LONG_FIGHT, visibility="unlisted", **terms
    )
    hers, his = await ada.postgame(red), await bo.postgame(blue)
    assert await code_of(his.accept()) == await code_of(his.decline()) == "no_offer"
    asking = asyncio.create_task(ada.rematch(red))
    await his.until(lambda: his.view.agreed == (0,))
    await his.decline()
    assert (await asking, hers.view.declined_by) == (None, 1)
    await hers.offer()
    await hers.decline()
    assert await code_of(his.accept()) == "no_offer"
    await hers.offer()
    await his.accept()
    assert await code_of(hers.decline()) == "too_late"
    again = await rematched((ada, bo), (red, blue))
    assert [one.seat for one in again] == [1, 0]
    view = again[0].view
    assert (view.title, view.terms, view.board.rows) == (
        "Friday",
        red.view.terms,
        red.view.board.rows,
    )
    assert [one.visibility for one in await bo.lobby(mine=True)] == ["unlisted"] * 2
    await ended(again)
    assert check(await ada.download(again[0].id)).verdict is Verdict.VERIFIED
    assert [one.seat for one in await rematched((ada, bo), again)] == [0, 1]


async def test_nobody_is_pestered_with_offers_or_gets_past_the_limit_on_battles(
    stack, guests, tmp_path
):
    settings = Settings(port=0, data=tmp_path, **NO_RATE_LIMITS | {"max_battles_per_guest": 1})
    ada, bo = await guests(await stack.enter_async_context(running(settings)), "Ada", "Bo")
    red, blue = await finished(ada, bo)
    hers, his = await ada.postgame(red), await bo.postgame(blue)
    for _ in range(OFFERS_A_SEAT):
        await hers.offer()
        await his.decline()
    assert await code_of(hers.offer()) == "rematch_quota"
    other = await ada.create("damn")
    await his.offer()
    assert await code_of(ada.rematch(red)) == "too_many_battles"
    await other.cancel()
    await his.offer()
    assert (await ada.rematch(red)).seat == 1


@pytest.mark.parametrize(
    ("sides", "order"),
    [
        ((0, 1, 0, 1), [1, 0, 3, 2]),
        ((0, 0, 1, 1), [2, 3, 0, 1]),
        ((0, 1, 2, 3), [3, 0, 1, 2]),
        ((0, 1, 0), [0, 1, 2]),
        ((0, 1, 2, 0), [0, 2, 1, 3]),
    ],
)
def test_teams_stay_together_and_move_to_a_side_of_their_size(sides, order):
    assert seat_order([Seat(side) for side in sides]) == order


async def test_of_three_sides_everyone_must_agree(server, guests):
    clients = await guests(server, "Ada", "Bo", "Cy")
    battles = await finished(*clients, options={"sides": 3})
    first, second, _ = [await one.postgame(its) for one, its in zip(clients, battles, strict=True)]
    await first.offer()
    await second.accept()
    await first.decline()
    assert (first.view.agreed, first.view.awaited, first.rematch) == ((1,), (0, 2), None)
    assert [one.seat for one in await rematched(clients, battles)] == [1, 2, 0]


async def test_a_referee_chats_must_agree_and_referees_again(server, guests):
    clients = await guests(server, "Rae", "Ada", "Bo")
    battles = await finished(*clients, seat=None, referee=True)
    await battles[0].chat("Thank you both")
    for one, its in zip(clients[1:], battles[1:], strict=True):
        await (postgame := await one.postgame(its)).offer()
    assert (said(postgame), postgame.view.awaited) == ([(2, "Thank you both")], (2,))
    again = await rematched(clients, battles)
    assert ([one.seat for one in again], again[0].view.terms.referee) == ([-1, 1, 0], "Rae")


async def test_an_uploaded_army_follows_its_player_with_its_names_beside_the_chain(
    server, guests, tmp_path
):
    (ada,) = await guests(server, "Ada")
    (first,) = await begun(ada, bots=[None, "random"], options={"size": "gang"})
    # The bot may pick the ready-made list that this is a copy of.
    gang = (ROOT / "replays/samples/typed/gang.toml").read_text("utf-8")
    (file := tmp_path / "gang.toml").write_text(gang.replace("Dockers", "Stevedores"), "utf-8")
    await first.bring(file)
    await first.until(lambda: first.view.pieces)
    await first.concede()
    (again,) = await rematched([ada], [first])
    assert (again.seat, again.view.seats[0].bot) == (1, "random")
    assert army(again, 1) == army(first, 0) != army(first, 1) == army(again, 0)
    earlier, later = await server.store.read(first.id), await server.store.read(again.id)
    typed = {text[32:] for entry in earlier for text in entry.texts}
    assert typed == {text[32:] for entry in later for text in entry.texts}


@pytest.mark.parametrize(
    ("ruleset", "terms", "is_kept"),
    [
        ("penance", {"options": {"scenario": "pairs"}}, True),
        ("penance", {"guide": "quick"}, True),
        ("damn", {"options": {"squads": ["squad", "outriders"]}}, True),
        ("damn", {"options": {"scenario": "beast-on-the-loose"}}, False),
    ],
)
async def test_armies_change_seats_unless_they_are_the_scenarios(
    server, guests, ruleset, terms, is_kept
):
    (ada,) = await guests(server, "Ada")
    (first,) = await begun(ada, ruleset=ruleset, bots=[None, "random"], **terms)
    while (prompt := await first.next_prompt()).kind in ("muster", "deploy", "mulligan"):
        option = (await first.options()).options[-1 if prompt.kind == "muster" else 0]
        while not option.done:
            option = (await first.options(option.command)).options[0]
        await first.send(option.command)
    await first.concede()
    (again,) = await rematched([ada], [first])
    assert army(first, 0) != army(first, 1)
    assert army(again, 1) == army(first, 0 if is_kept else 1)
    assert again.view.terms == replace(first.view.terms, guide=None)


async def test_where_there_is_no_rematch_there_is_still_chat(server, guests):
    ada, bo, host = await guests(server, "Ada", "Bo", "Host")
    event = await host.organise("damn", lobby=True)
    entries = [await one.sign_up(event.id, one.server.name) for one in (ada, bo)]
    for entry in entries:
        await entry.check_in()
    await event.pair()
    await event.begin()
    hosted, _ = await ended(await asyncio.gather(*(one.next_battle() for one in entries)))
    (tutorial,) = await finished(ada, guide="tutorial")
    await (unfilled := await ada.create("damn")).cancel()
    for battle in (hosted, tutorial, unfilled):
        await battle.chat("Goodbye")
        assert said(await ada.postgame(battle)) == [(battle.seat, "Goodbye")]
        assert await code_of(ada.rematch(battle)) == "no_rematch"


async def test_offers_that_cross_on_two_nodes_make_one_battle(node, guests):
    clients = [*await guests(server := await node(), "Ada"), *await guests(await node(), "Bo")]
    battles = await finished(*clients, visibility="private")
    first, second = await rematched(clients, battles)
    assert (first.id, first.seat, second.seat) == (second.id, 1, 0)
    postgame = await clients[1].postgame(battles[1])
    assert postgame.rematch.code == first.link.code
    await battles[0].chat("Over here")
    await postgame.until(lambda: said(postgame) == [(0, "Over here")])
    assert len(await server.store.log_ids()) == 3


@pytest.mark.parametrize("is_restored", [False, True])
async def test_chat_and_an_agreed_rematch_outlast_the_server(
    either_store, is_restored, tmp_path, monkeypatch
):
    settings = either_store(tick_seconds=0.05)
    async with running(settings) as server, connect(server.url, name="Ada") as ada:
        (battle,) = await finished(ada, bots=[None, "random"])
        await battle.chat("Again")
        monkeypatch.setattr(LogCreator, "open_rematch", lambda *_: asyncio.Future())
        await (await ada.postgame(battle)).offer()
    monkeypatch.undo()
    if is_restored:
        await back_up(settings, tmp_path / "club.backup")
        settings = Settings(port=0, data=tmp_path / "new", tick_seconds=0.05)
        copied = await restore(settings, tmp_path / "club.backup")
        assert (copied.battles, copied.marked, copied.problems) == (1, 0, [])
    async with running(settings) as server, connect(server.url, token=ada.token) as ada:
        (opened,) = await eventually(lambda: ada.lobby("open", mine=True))
        postgame = await ada.postgame(await ada.join(battle.id))
        assert (await postgame.until(lambda: postgame.rematch)).log == opened.log
        assert said(postgame) == [(0, "Again")]


@pytest.mark.parametrize("name", ["finished", "damn", "penance"])
async def test_a_battle_of_the_first_release_has_chat_and_a_rematch(name, tmp_path, stack):
    club = json.loads((WITHOUT_SEALS / "club.json").read_text())
    settings = Settings(port=0, data=tmp_path / "data", abandon_seconds=0)
    await put_in_place(WITHOUT_SEALS, "store", settings, None)
    server, log = await stack.enter_async_context(running(settings)), club["battles"][name]
    clients = [
        await stack.enter_async_context(connect(server.url, token=token))
        for token in club["tokens"][1:]
    ]
    battles = await ended([await one.join(log) for one in clients])
    sealed = await clients[0].download(log)
    await battles[0].chat("After all these years")
    again = await rematched(clients, battles)
    assert [one.seat for one in again] == [one.seat for one in reversed(battles)]
    assert army(again[0], 1) == army(battles[0], 0) != []
    assert await clients[0].download(log) == sealed
