"""The host tries to move for Ada."""

from contextlib import nullcontext

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.logs import check
from tests.trust.table import ADA, CAUGHT, CONCEDE, HOST, OFFER, written
from warlog_client import Refused, Tampered, TimeControl, signedbattle
from warlog_client.followed import Followed
from warlog_client.signedbattle import SignedBattle
from warlog_engine.table.model import Concede
from warlog_protocol import messages
from warlog_replay import pledges, records, rerunning, signing
from warlog_replay.players import PlayerTally
from warlog_replay.pledges import NO_MARKS, Pledges
from warlog_replay.records import Handover
from warlog_replay.signing import Seen
from warlog_server.rooms import battleroom
from warlog_server.rooms.battleroom import BattleRoom


def as_sent(table, request):
    signed = battleroom._signed(request.signed)
    about = {"id": request.id, "prompt": request.prompt}
    return table.head(ADA, move=signed.move, written=signed.written, **about)


async def withhold(table, command):
    """Ada signs a command, and is told that it is refused."""
    requests = []

    async def refuse(request, _):
        requests.append(request)
        raise Refused("wrong_phase", "Not now.")

    table.intercept(refuse)
    with pytest.raises(Refused, match="Not now"):
        await table.battle.send(command)
    return requests[0]


async def test_a_move_is_forged_with_no_signature(table, defence):
    defence.is_in(Pledges, "check_sender")
    await table.log("decide", table.head(ADA, id="forged"), Concede())
    assert await table.finish() == defence.shows(*CAUGHT)


async def test_a_move_is_forged_with_the_hosts_signature(table, defence):
    defence.is_in(Pledges, "_check_signature")
    await table.decide(table.signed(ADA, CONCEDE))
    assert await table.finish() == defence.shows(*CAUGHT)


@pytest.mark.parametrize("marker", [{"restored": True}, {"revision": records.Revision("9", {})}])
async def test_a_move_is_forged_inside_a_marker(table, marker):
    await table.log("decide", table.head(ADA, id="forged", **marker), Concede())
    assert await table.finish() == CAUGHT


async def test_a_move_is_altered(table, defence):
    for module in (pledges, rerunning):
        defence.is_in(module, "check_digest")

    async def alter(request, _):
        head = replace(as_sent(table, request), written=written(CONCEDE))
        return (await table.decide(head)).number

    table.intercept(alter)
    with pytest.raises(Tampered) if defence.is_on else nullcontext():
        await table.battle.send(OFFER)
    assert await table.finish() == defence.shows(*CAUGHT)


def never_lapsing(self, seat, number):
    return Seen(self.state.log, seat, number, self._hashes[number - self._number - 1])


async def test_an_old_offer_is_replayed_once_ada_has_moved_on(table, defence):
    defence.is_in(Pledges, "_seen", never_lapsing)
    offer = await withhold(table, OFFER)
    table.battle._refused.clear()  # as on another device
    await table.let_ada_attack()
    await table.decide(as_sent(table, offer))
    assert await table.finish() == defence.shows(*CAUGHT)


async def test_a_move_is_replayed_in_another_battle(table, defence):
    defence.is_in(signing, "move_message", lambda seen, prompt, command_id, digest: digest)
    concession = await withhold(table, CONCEDE)
    await table.begin()
    head = as_sent(table, concession)
    await table.decide(replace(head, move=replace(head.move, seen=table.journal.number)))
    assert await table.finish() == defence.shows(*CAUGHT)


async def test_a_refused_move_turns_up_after_all(table, defence):
    """It is Ada's own, in the position that she signed it for, so only she can tell."""
    defence.is_in(SignedBattle, "_warn")
    await table.decide(as_sent(table, await withhold(table, CONCEDE)))
    assert await table.finish() == defence.shows({"warning"}, set())


async def test_a_move_is_acknowledged_and_dropped(table, defence):
    async def drop(request, _):
        return (await table.decide(table.signed(HOST, OFFER))).number

    defence.is_in(SignedBattle, "_submit", Followed._submit)
    table.intercept(drop)
    with pytest.raises(Tampered, match="not the command") if defence.is_on else nullcontext():
        await table.battle.send(OFFER)
    assert await table.finish() == defence.shows({"tampered"}, set())


async def test_a_move_is_dropped_until_the_server_can_make_it(table, defence, time):
    add = PlayerTally._add_event

    def untimed(tally, event, number):
        return event["type"] == "timed_out" or add(tally, event, number)

    defence.is_in(PlayerTally, "_add_event", untimed)
    await table.begin(clock=TimeControl(decision=30))
    await withhold(table, table.attack(ADA))
    await time.pass_while_up(table.server, seconds=30)
    assert await table.finish() == defence.shows(set(), {"timeout"})
    assert table.battle.players[ADA].timeouts == defence.is_on


async def test_a_command_is_written_out_as_another(table, defence):
    async def resolve(*_):
        return messages.Resolved(msgspec.msgpack.encode(CONCEDE), False)

    async def log_it(request, _):
        return (await table.decide(as_sent(table, request))).number

    async def ask_for_it_written_out(*_):
        table.intercept(log_it)
        raise Refused("unresolved", "Sign it as it is written out.")

    defence.is_in(signedbattle, "check_written_out")
    table.room.resolve = resolve
    table.intercept(ask_for_it_written_out)
    with pytest.raises(Tampered, match="as another") if defence.is_on else nullcontext():
        await table.battle.send(OFFER)
    assert await table.finish() == defence.shows({"tampered"}, set())
    assert table.journal.summary.outcome.winner == (ADA if defence.is_on else HOST)


@pytest.mark.parametrize("how", ["replaced", "given up"])
async def test_adas_key_is_taken_from_her_seat(table, defence, how):
    rekey, add_key = Pledges._rekey, PlayerTally._add_key

    def first_key_only(tally, player, *rest):
        return player.key or add_key(tally, player, *rest)

    defence.is_in(Pledges, "_rekey", lambda *arguments: rekey(*arguments) and NO_MARKS)
    defence.is_in(PlayerTally, "_add_key", first_key_only)
    if how == "replaced":
        pledge = table.key.pledge(table.seen(ADA), bytes(32))
        await table.log("write_own", table.head(ADA, pledge=pledge))
        await table.decide(table.signed(ADA, CONCEDE))
    else:
        await table.log("write_own", table.head(ADA, handover=Handover()))
        await table.log("decide", table.head(ADA, id="forged"), Concede())
    assert await table.finish() == defence.shows({"key_changed", "warning"}, {"key_changed"})
    assert not defence.is_on or check(table.file, players={ADA: table.ada.key}).verdict == 1


async def test_adas_first_pledge_is_swapped_for_the_hosts(table, defence, monkeypatch):
    """The log that results is sound, but not under her key."""
    command = BattleRoom.command

    async def swap(room, guest, request):
        signed, journal = request.signed, await room.latest()
        seen = Seen(request.log, ADA, journal.number, journal.hash)
        move = table.key.move(seen, request.prompt, request.id, signed.written)
        pledge = table.key.pledge(seen, bytes(32))
        request.signed = replace(signed, signature=move.signature, pledge=pledge)
        return await command(room, guest, request)

    defence.is_in(SignedBattle, "_check_pledge")
    monkeypatch.setattr(BattleRoom, "command", swap)
    with pytest.raises(Tampered, match="lacks the pledge") if defence.is_on else nullcontext():
        await table.ada.create("damn")


async def test_a_new_battle_is_opened_in_the_format_that_has_no_keys(table, defence, monkeypatch):
    defence.is_in(SignedBattle, "_warn")
    monkeypatch.setattr(records, "FORMAT", 1)
    battle = await table.ada.create("damn")
    assert len(battle.warnings) == defence.is_on
    report = check(await table.ada.download(battle.id), players={ADA: table.ada.key})
    assert report.verdict == 1
