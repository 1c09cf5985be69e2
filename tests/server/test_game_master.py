"""A battle's own referee, and shared sides, through a real server."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.support.logs import check
from tests.support.processes import ROOT
from tests.support.timed import duel
from warlog_client import Refused, connect
from warlog_engine.chance import dice
from warlog_engine.damn.bots import sensible_bot
from warlog_replay import logfile, wording
from warlog_replay.audit import audit
from warlog_replay.verify import Verdict

VILLAGE = {"scenario": (ROOT / "docs/examples/lost-village.toml").read_text("utf-8"), "team": 2}
NAMES = ("James", "Maria", "Sara", "Tim")
"""The players of the book's example, by seat."""


@pytest.fixture
async def table(server, stack):
    """The referee's battle, and then each player's."""

    async def dial(name):
        return await stack.enter_async_context(connect(server.url, name=name))

    referee = await (await dial("GM")).create("damn", options=VILLAGE, seat=None, referee=True)
    seats = zip(NAMES, referee.invitations, strict=True)
    return [referee, *[await (await dial(name)).join(link) for name, link in seats]]


async def in_step(table):
    for battle in table:
        await battle.reach(max(one.number for one in table))


async def deploy(table):
    for player in table[1:]:
        await in_step(table)
        await player.send({"type": "deploy_rest"})
    await in_step(table)


def named(battle, name):
    return next(id for id, piece in battle.view.pieces.items() if piece.name.startswith(name))


async def wait_for(table, unit):
    """Everyone else lets their turn go by."""
    while True:
        await in_step(table)
        player = table[1 + table[0].view.prompts[0].seat]
        ready = [option.piece for option in (await player.options()).options if option.piece]
        if unit in ready:
            return
        await player.send({"type": "turn", "unit": ready[0], "action": "wait"})


def traps(battle):
    return sorted(area.cell for area in battle.view.board.areas if area.kind == "trap")


async def test_the_books_example_of_play(table, server, monkeypatch):
    """The book counts five hits and two blocks. By its own rule of 4 or more they are four and
    one, which comes to the same 3 damage."""
    referee, james, maria, sara, tim = table
    genuine, printed = dice.Stream.faces, {7: [5, 6, 2, 4, 3, 1, 6], 3: [4, 2, 3]}

    def as_in_the_book(stream, count, sides):
        faces = genuine(stream, count, sides)
        return list(printed.get(count, faces)) if sides == 6 else faces

    monkeypatch.setattr(dice.Stream, "faces", as_in_the_book)
    await referee.narrate("The sun goes down, and something stirs among the trees.")
    await deploy(table)
    names = ("General Arden", "The Widow's Woe", "Captain Ezra", "Serpent Beast", "Veterans")
    arden, widow, ezra, serpent, veterans = units = [named(referee, name) for name in names]
    pieces = referee.view.pieces
    assert [pieces[unit].seat for unit in units] == [0, 1, 2, 3, 2]
    assert [pieces[unit].side for unit in units] == [0, 1, 0, 1, 0]
    assert [(pieces[u].stats["damage"], pieces[u].stats["armor"]) for u in (widow, serpent)] == [
        (7, 4),
        (7, 3),
    ]
    await james.chat("Hold the high ground.")
    for unit, cell in ((veterans, [12, 1]), (serpent, [7, 1])):
        await referee.officiate("adjust_unit", "Setting the scene", unit=unit, to=cell)

    await wait_for(table, arden)
    with pytest.raises(Refused) as refusal:
        await james.send({"type": "turn", "unit": ezra, "action": "wait"})
    assert refusal.value.code == "not_your_unit"

    await wait_for(table, serpent)
    charge = {"type": "turn", "unit": serpent, "to": [10, 1], "action": "attack"}
    await tim.send(charge | {"target": veterans})
    assert [line.partition(": ")[2] for line in tim.history[-1].lines if "Roll " in line][:2] == [
        "5 6 2 4 3 1 6 (4 hits).",
        "4 2 3 (1 block).",
    ]
    assert f"Serpent Beast {serpent} moves 3″ to (10, 1)." in tim.history[-1].lines
    assert tim.view.pieces[veterans].health == pieces[veterans].health - 3

    await wait_for(table, ezra)
    await sara.send({"type": "turn", "unit": ezra, "action": "wait"})
    await wait_for(table, widow)
    await maria.send({"type": "decree", "order": "more-beasts"})
    assert sum(piece.seat == 1 for piece in maria.view.pieces.values()) == 1 + 2
    await referee.officiate("award", "A stalemate, for tonight", winner="draw")
    await in_step(table)
    assert {(one.view.outcome.reason, one.view.outcome.winner) for one in table} == {
        (referee.view.outcome.reason, None)
    }
    async with connect(server.url) as onlooker:
        assert check(await onlooker.download(referee.id)).verdict is Verdict.VERIFIED


async def test_the_referee_sees_the_traps_and_so_does_only_their_side(table, server):
    referee, james, maria, sara, tim = table
    await deploy(table)
    assert len(traps(referee)) == 2
    assert traps(referee) == traps(james) == traps(sara)
    async with connect(server.url, name="GM") as namesake:
        assert traps(await namesake.watch(referee.id)) == traps(maria) == traps(tim) == []


async def test_each_act_is_a_record_with_its_reason_in_the_story_and_the_audit(table, server):
    referee, james = table[:2]
    await deploy(table)
    arden = named(referee, "General Arden")
    acts = {
        "place_unit": {"unit": "Large Beast", "to": [12, 0], "name": "Stray"},
        "adjust_unit": {"unit": arden, "health": 4, "armor": 1},
        "call_check": {"unit": arden, "stat": "armor", "difficulty": 5},
        "roll_pool": {"dice": 3, "sides": 20},
        "set_terrain": {"terrain": "wall", "at": [0, 3], "width": 2},
        "adjust_counter": {"counter": "Fires", "side": 1, "add": 1},
        "remove_unit": {"unit": "N1"},
        "hold": {"on": True},
        "award": {"winner": 0},
    }
    numbers = []
    for act, fields in acts.items():
        with pytest.raises(Refused) as refusal:
            await james.officiate(act, "I wish", by="James", **fields)
        assert refusal.value.code == "not_allowed"
        with pytest.raises(Refused, match="reason is empty"):
            await referee.officiate(act, " ", **fields)
        numbers.append(await referee.officiate(act, f"Why {act}", **fields))
        await james.reach(numbers[-1])
        assert james.history[-1].lines[0] == f"Referee's act, by GM: Why {act}"
    async with connect(server.url) as onlooker:
        found = audit(logfile.load(await onlooker.download(referee.id)))
    assert [(act.record, act.by, act.reason) for act in found.acts] == [
        (number, "GM", f"Why {act}") for number, act in zip(numbers, acts, strict=True)
    ]
    assert (found.verification.verdict, found.verification.acts) == (Verdict.VERIFIED, numbers)
    assert found.acts[0].lines == ["Stray N1 appears at (12, 0)."]
    assert (found.rolls[-1].who, found.rolls[-1].why) == ("GM, the referee", "Why roll_pool")
    words = wording.audit_in_words(found)
    assert f"REFEREE'S ACT (record {numbers[0]}) by GM: Why place_unit" in words
    assert any(line.startswith("Luck of no player") for line in words)


async def test_a_referee_runs_neutrals_by_hand_across_a_reconnection(table):
    referee = table[0]
    await deploy(table)
    await referee.officiate("run_neutrals", "For the story")
    await referee.officiate("place_unit", "An ambush", unit="Leader", to=[12, 0])
    while (seat := referee.view.prompts[0].seat) != -1:
        player = table[1 + seat]
        first = next(option.piece for option in (await player.options()).options if option.piece)
        await player.send({"type": "turn", "unit": first, "action": "wait"})
        await in_step(table)
    with pytest.raises(Refused):
        await table[1].send({"type": "turn", "unit": "N1", "action": "wait"})
    referee._connection._socket.transport.abort()
    assert [option.piece for option in (await referee.options()).options] == ["N1"]
    await referee.send({"type": "turn", "unit": "N1", "to": [13, 0], "action": "wait"})
    assert referee.history[-1].lines[0] == "Referee's act, by GM: Running the neutral forces"
    assert (referee.view.pieces["N1"].cell, len(traps(referee))) == ((13, 0), 2)


async def test_players_know_of_the_referee_before_they_sit(server):
    async with connect(server.url, name="GM") as host, connect(server.url, name="Ada") as guest:
        made = await host.create("damn", options=VILLAGE, seat=None, referee=True, lobby=True)
        (listing,) = await guest.lobby()
        seen = await guest.watch(made.invitations[0])
        assert listing.summary.terms.referee == seen.view.terms.referee == "GM"
        assert [seat.role for seat in listing.summary.seats] == ["Defenders", "Beasts"] * 2


async def test_whoever_made_the_battle_gives_the_empty_seats_to_bots(server):
    async with connect(server.url, name="Ada") as host, connect(server.url, name="Bram") as guest:
        ada = await host.create("damn", options=VILLAGE | {"rounds": 2}, role="beasts")
        bram = await guest.join(ada.invitations[0])
        with pytest.raises(Refused) as refusal:
            await bram.seat_bot()
        assert refusal.value.code == "not_allowed"
        await ada.seat_bot("random", seat=3)
        await ada.seat_bot()
        assert [(seat.role, seat.name) for seat in ada.view.seats] == [
            ("Defenders", "Bram"),
            ("Beasts", "Ada"),
            ("Defenders", "House bot (sensible)"),
            ("Beasts", "House bot (random)"),
        ]
        await asyncio.gather(ada.play(sensible_bot), bram.play(sensible_bot))
        assert check(await host.download(ada.id)).verdict is Verdict.VERIFIED


async def test_a_battle_with_no_referee_takes_no_acts(server):
    async with connect(server.url, name="Ada") as host:
        battle = await host.create("damn", options=VILLAGE, fill="random")
        assert [seat.bot for seat in battle.view.seats] == ["", "random", "random", "random"]
        with pytest.raises(Refused) as refusal:
            await battle.officiate("remove_unit", "I made it", by="Ada", unit="B1")
        assert refusal.value.code == "not_allowed"


async def test_the_first_unit_that_a_referee_hides_is_hidden_from_the_enemy_alone(server):
    async with AsyncExitStack() as stack:
        judge = await stack.enter_async_context(connect(server.url, name="Judge"))
        fight = await duel(stack, server.url, host=judge)
        await fight.refereed.officiate("hide_unit", "Fog", unit="B1")
        await fight.catch_up()
        views = [one.view for one in (*fight.battles, fight.refereed)]
        assert [view.pieces["B1"].cell is None for view in views] == [True, False, False]
