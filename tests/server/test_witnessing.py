"""Declared rolls through a real server: absent witnesses, clocks, faults, and plain clients."""

import asyncio
import random
from contextlib import AsyncExitStack

import pytest

from tests.support import eventually
from tests.support.logs import check
from tests.support.wire import CLOSE_QUARTERS, Match, record_of
from warlog_client import Refused, TimeControl, connect
from warlog_engine.choices import random_bot
from warlog_engine.damn.rules import combat
from warlog_engine.damn.ruleset import Damn
from warlog_replay.records import read_record
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.settings import Settings


@pytest.fixture
async def server(either_store, time):
    async with running(either_store(tick_seconds=60)) as server:
        yield server


class Fight:
    """Two pledged players who have deployed. The one to move is `mover`."""

    @classmethod
    async def begin(cls, stack, url, blue_at=None, **terms):
        fight = cls()
        fight.clients = [
            await stack.enter_async_context(connect(at, name=name))
            for at, name in ((url, "Ada"), (blue_at or url, "Bo"))
        ]
        red = await fight.clients[0].create("damn", options=CLOSE_QUARTERS, **terms)
        fight.battles = [red, await fight.clients[1].join(red.invitations[0])]
        for battle in fight.battles:
            await battle.next_prompt()
            await battle.send({"type": "deploy_rest"})
        await red.reach(fight.battles[1].number)
        seat = red.view.prompts[0].seat
        fight.mover, fight.other = fight.battles[seat], fight.battles[1 - seat]
        return fight

    def attack(self, battle=None):
        battle = battle or self.mover
        pieces = battle.view.pieces.items()
        unit = next(name for name, one in pieces if one.seat == battle.seat and not one.spent)
        target = "BR"[battle.seat] + "1"
        return battle.send({"type": "turn", "unit": unit, "action": "attack", "target": target})

    async def declare_alone(self):
        """The mover attacks and answers, and the other player does not."""
        self.other._answer = lambda *_: None
        number, attacking = self.mover.number + 1, asyncio.create_task(self.attack())
        await self.other.reach(number)
        await eventually(lambda: self.mover._answered and not self.mover._connection._pending)
        return attacking

    def answer_at_last(self):
        del self.other._answer
        self.other._keep_up()

    async def report(self):
        return check(await self.clients[0].download(self.mover.id))


def record(battle, number):
    return read_record(battle.history[number - 1].record, number)


def kinds(battle, since):
    return [line.kind for update in battle.history[since - 1 :] for line in update.story]


async def test_a_roll_is_declared_in_private_and_resolved_with_both_answers(server, stack):
    fight = await Fight.begin(stack, server.url)
    number = await fight.attack()
    declared, resolved = record(fight.mover, number - 1), record(fight.mover, number)
    assert (declared.witnesses, declared.command, declared.events) == ([0, 1], None, [])
    assert fight.mover.history[-2].lines == []
    assert (resolved.resolves, resolved.command["action"]) == (number - 1, "attack")
    assert [answer.seat for answer in resolved.answers] == [0, 1]
    await fight.mover.concede()
    assert (await fight.report()).verdict == 0


async def test_an_absent_witness_is_waited_for_once_and_reveals_its_value_on_return(
    server, stack, time
):
    fight = await Fight.begin(stack, server.url, clock=TimeControl(bank=60))
    await time.pass_while_up(server, seconds=10)
    attacking = await fight.declare_alone()
    assert (fight.other.view.prompts, fight.other.view.clocks.is_running) == ([], False)
    assert (await fight.report()).verdict == 3
    await time.pass_while_up(server, seconds=2.999)
    assert not attacking.done()
    fight.other._keep_up = lambda: None
    await time.pass_while_up(server, seconds=0.001)
    number, clocks = await attacking, fight.mover.view.clocks
    assert "missed" in kinds(fight.mover, number)
    assert (sorted(clocks.banks), clocks.at) == ([50_000, 60_000], time.now)
    await fight.other.reach(number)
    del fight.other._keep_up, fight.other._answer
    assert record(fight.other, await fight.attack(fight.other) - 1).pledge.missed is not None
    assert "returned" in kinds(fight.other, number)
    await fight.mover.concede()
    assert (await fight.report()).verdict == 0


async def test_other_requests_wait_for_the_resolution_and_an_answer_overtakes_them(server, stack):
    fight = await Fight.begin(stack, server.url)
    attacking = await fight.declare_alone()
    waiting = [asyncio.create_task(one) for one in (fight.other.options(), fight.other.chat("Hi"))]
    await fight.mover.receipt()
    assert not any(task.done() for task in waiting)
    fight.answer_at_last()
    choice, said = await asyncio.gather(*waiting)
    assert (bool(choice.options), said) == (True, await attacking + 1)
    assert len(record(fight.other, said - 1).answers) == 2


async def test_a_required_witness_is_charged_for_its_delay(server, stack, time):
    fight = await Fight.begin(stack, server.url, clock=TimeControl(bank=60), witness="required")
    attacking = await fight.declare_alone()
    await time.pass_while_up(server, seconds=20)
    with pytest.raises(Refused) as refusal:
        await fight.mover.chat("Hello?")
    assert refusal.value.code == "awaiting_witness"
    fight.answer_at_last()
    await attacking
    banks = fight.mover.view.clocks.banks
    assert (banks[fight.mover.seat], banks[fight.other.seat]) == (60_000, 40_000)
    await fight.mover.concede()
    assert (await fight.report()).verdict == 0


@pytest.mark.parametrize("clock", [TimeControl(bank=60), TimeControl(decision=60)])
async def test_a_required_witness_forfeits_when_its_clock_runs_out(server, stack, time, clock):
    fight = await Fight.begin(stack, server.url, clock=clock, witness="required")
    attacking = await fight.declare_alone()
    await time.pass_while_up(server, seconds=59.999)
    assert not attacking.done()
    await time.pass_while_up(server, seconds=0.001)
    outcome = await fight.mover.result()
    assert (outcome.reason, outcome.winner) == ("time", fight.mover.seat)
    assert (await attacking, (await fight.report()).verdict) == (fight.mover.number, 0)


async def test_a_concession_does_not_wait_for_a_required_witness(server, stack, time):
    fight = await Fight.begin(stack, server.url, clock=TimeControl(bank=600), witness="required")
    attacking = await fight.declare_alone()
    await time.pass_while_up(server, seconds=3)
    assert await fight.mover.concede() == await attacking + 1
    assert (fight.mover.view.outcome.reason, (await fight.report()).verdict) == ("concession", 0)


@pytest.mark.parametrize("command", [{"type": "concede"}, {"type": "award", "winner": 0}])
async def test_a_command_that_will_be_refused_hurries_no_required_witness(
    server, stack, time, dial, command
):
    fight = await Fight.begin(stack, server.url, clock=TimeControl(bank=600), witness="required")
    attacking = await fight.declare_alone()
    await time.pass_while_up(server, seconds=4)
    own = fight.clients[fight.mover.seat].token
    official = {"by": "Me", "reason": "Because"} if command["type"] == "award" else {}
    for wire in (await dial(server.url, "Stranger"), await dial(server.url, token=own)):
        reply = await wire.ask("command", log=fight.mover.id, id="1", command=command | official)
        assert reply["code"] in ("not_seated", "awaiting_witness")
    fight.answer_at_last()
    assert len(record(fight.mover, await attacking).answers) == 2


async def test_required_witnesses_need_a_clock_and_clients_that_pledge(server, dial):
    plain, terms = await dial(server.url, "Plain"), {"witness": "required"}
    async with connect(server.url, name="Ada") as client:
        with pytest.raises(Refused, match="give a bank or a decision time"):
            await client.create("damn", **terms)
        battle = await client.create("damn", clock=TimeControl(bank=60), lobby=True, **terms)
        made = await plain.ask("create", id="1", ruleset="damn", clock={"bank": 60}, **terms)
        joined = await plain.ask("join", log=battle.id)
        assert [made["code"], joined["code"]] == ["pledge_required"] * 2
        with pytest.raises(Refused, match="seats only clients that pledge"):
            await battle.hand_over(None)


async def test_an_outage_is_no_missed_roll_and_the_stored_answer_outlasts_it(either_store, time):
    settings = either_store(tick_seconds=60)
    async with running(settings) as server, AsyncExitStack() as stack:
        fight = await Fight.begin(stack, server.url)
        (await fight.declare_alone()).cancel()
    time.now += 600_000
    late, number = fight.clients[fight.other.seat], fight.other.number
    async with running(settings) as server:
        await time.pass_while_up(server, seconds=5)
        async with connect(server.url, token=late.token, seed=late.seed) as client:
            battle = await client.join(fight.other.id)
            await battle.reach(number + 1)
    assert len(record(battle, number + 1).answers) == 2


async def test_a_restore_resolves_an_open_declaration_as_missed(tmp_path, time):
    old, new = (Settings(port=0, data=tmp_path / name) for name in ("old", "new"))
    async with running(old) as server, AsyncExitStack() as stack:
        fight = await Fight.begin(stack, server.url, clock=TimeControl(bank=60), witness="required")
        (await fight.declare_alone()).cancel()
        await back_up(old, tmp_path / "copy")
    time.now += 600_000
    await restore(new, tmp_path / "copy")
    own, number = fight.clients[0], fight.other.number
    async with running(new) as server, connect(server.url, token=own.token, seed=own.seed) as ada:
        battle = await ada.join(fight.other.id)
        assert kinds(battle, number).count("missed") == 2
        assert (battle.view.outcome, battle.view.clocks.banks) == (None, (60_000, 60_000))
        await battle.concede()
        assert check(await ada.download(battle.id)).verdict == 0


async def test_an_upgrade_between_a_declaration_and_its_resolution(server, stack, monkeypatch):
    fight = await Fight.begin(stack, server.url)
    attacking = await fight.declare_alone()
    monkeypatch.setattr(Damn, "revision", Damn.revision + 1)
    fight.answer_at_last()
    number = await attacking
    assert record(fight.mover, number - 1).revision is not None
    assert len(record(fight.mover, number).answers) == 2
    assert (await fight.report()).problem is None


async def test_a_declared_roll_that_the_rules_fail_on_is_closed_by_a_fault(
    server, stack, monkeypatch
):
    fight = await Fight.begin(stack, server.url)
    with monkeypatch.context() as broken:
        broken.setattr(combat, "hurt", lambda *_, **__: 1 / 0)
        with pytest.raises(Refused, match="The rules failed"):
            await fight.attack()
        fault = fight.mover.number
        await fight.mover.concede()
        assert ((report := await fight.report()).verdict, report.faults) == (0, [fault])
    assert "though the rules can make it" in (await fight.report()).problem


async def test_declarations_do_not_fill_a_log_and_a_full_one_still_resolves(either_store, stack):
    server = await stack.enter_async_context(running(either_store(max_records=8)))
    fight = await Fight.begin(stack, server.url)
    await fight.other.reach(await fight.attack())
    assert await fight.attack(fight.other) == 11
    await fight.mover.reach(11)
    with pytest.raises(Refused, match="log is full"):
        await fight.attack()


async def test_answers_on_two_nodes_resolve_one_roll(node, stack):
    one, two = await node(tick_seconds=60), await node(tick_seconds=60)
    fight = await Fight.begin(stack, one.url, two.url)
    for battle in (fight.mover, fight.other) * 3:
        await battle.next_prompt()
        assert len(record(battle, await fight.attack(battle)).answers) == 2


async def test_a_plain_client_plays_a_pledged_one(server, dial):
    plain = await dial(server.url, "Plain")
    async with connect(server.url, name="Ada") as client:
        battle = await client.create("damn", options=CLOSE_QUARTERS, lobby=True)
        await plain.ask("join", log=battle.id)
        await plain.ask("follow", log=battle.id)
        await plain.command(battle.id, {"type": "entropy", "value": ""})
        await plain.command(battle.id, {"type": "deploy_rest"})
        await battle.next_prompt()
        await battle.send({"type": "deploy_rest"})
        if battle.view.owed_by(0):
            await battle.send({"type": "turn", "unit": "R1", "action": "wait"})
        _, _, attack = await Match(battle.id, [plain, plain]).to_act()
        envelope = plain.envelope(battle.id, attack)
        ack = await plain.ask("command", **envelope)
        declared, resolved = plain.frames[-2:]
        assert (declared["patch"]["prompts"], "signature" in resolved) == ([], False)
        assert (ack["number"], record_of(resolved)["resolves"]) == (
            resolved["number"],
            declared["number"],
        )
        assert await plain.ask("command", **envelope) == ack
        assert "unsigned" in kinds(battle, 1)


async def test_a_seat_changes_keys_with_its_consent_or_is_marked(server, stack, dial):
    fight = await Fight.begin(stack, server.url)
    old, battle = fight.clients[0], fight.battles[0]
    plain, chat = await dial(server.url, token=old.token), {"type": "chat", "text": "Hi"}
    assert (await plain.ask("command", log=battle.id, id="1", command=chat))["code"] == "unsigned"
    phone, tablet = [
        await stack.enter_async_context(connect(server.url, token=old.token)) for _ in "12"
    ]
    since = await battle.hand_over(phone.key)
    on_phone = await phone.join(battle.id)
    assert kinds(on_phone, since) == ["handover"]
    await on_phone.reach((await tablet.join(battle.id)).number)
    assert kinds(on_phone, since) == ["handover", "key_changed", "warning"]
    await plain.ask("rekey", log=battle.id, id="2", handover={})
    assert (await plain.ask("command", log=battle.id, id="3", command=chat))["type"] == "ack"


@pytest.mark.parametrize(
    ("ruleset", "options"), [("damn", {"rounds": 2}), ("penance", {"rounds": 3}), ("cards", {})]
)
async def test_whole_battles_with_lists_and_secrets_verify(
    tmp_path, stack, cards, ruleset, options
):
    server = await stack.enter_async_context(
        running(Settings(port=0, data=tmp_path, commands_per_second=10**6))
    )
    ada, bo = [
        await stack.enter_async_context(connect(server.url, name=name)) for name in ("Ada", "Bo")
    ]
    red = await ada.create(ruleset, options=options)
    blue = await bo.join(red.invitations[0])
    await asyncio.gather(
        red.play(random_bot, random.Random(1)), blue.play(random_bot, random.Random(2))
    )
    records = [record(red, update.number) for update in red.history]
    assert {len(one.answers) for one in records if one.dice} <= {2}
    assert (check(await ada.download(red.id)).verdict, red.warnings + blue.warnings) == (0, [])
