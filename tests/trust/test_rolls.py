"""The host tries to foresee a roll, or to choose it."""

import pytest
from msgspec.structs import replace

from tests.support.logs import check
from tests.trust.table import ADA, CAUGHT, HOST, faces
from warlog_client import Refused, Tampered
from warlog_client.checker import Checker
from warlog_client.followed import Followed
from warlog_client.signedbattle import SignedBattle
from warlog_engine.table.decider import Table
from warlog_replay import rerunning
from warlog_replay.journal import Fault
from warlog_replay.pledges import NO_MARKS, Pledges
from warlog_replay.signing import pledged
from warlog_server import clock
from warlog_server.backup import back_up, restore
from warlog_server.rooms import frames
from warlog_server.rooms.battleroom import BattleRoom

NONCE = bytes(32)


@pytest.fixture
async def table(table):
    """It is the host's turn."""
    await table.let_ada_attack()
    return table


def is_pledged_now(table, answer):
    return pledged(answer.value) == table.journal.pledges.state.seats[ADA].hash


async def test_a_roll_is_made_with_no_declaration(table, defence):
    defence.is_in(Pledges, "_check_declaration")
    assert faces(await table.decide(table.signed(HOST, table.attack(HOST))))
    assert await table.finish() == defence.shows(*CAUGHT)


async def test_a_roll_is_declared_with_no_mention_of_ada(table, defence, monkeypatch):
    write_again = rerunning._write_again

    def as_logged(journal, keys, record, keeper):
        monkeypatch.setattr(Table, "playing", lambda *_: record.witnesses or [ADA, HOST])
        return write_again(journal, keys, record, keeper)

    defence.is_in(rerunning, "_write_again", as_logged)
    defence.is_in(SignedBattle, "_is_out", lambda *_: True)
    with monkeypatch.context() as patch:
        patch.setattr(Table, "playing", lambda *_: [HOST])
        await table.declare()
    await table.resolve(table.own_answer())
    assert await table.finish() == defence.shows({"warning"}, {"invalid"})


async def test_the_move_is_changed_once_adas_value_is_known(table, defence):
    defence.is_in(Pledges, "_check_written")
    defence.is_in(rerunning, "check_digest")
    await table.declare()
    answers = [await table.adas_answer(), table.own_answer()]
    other = table.signed(HOST, table.attack(HOST, 1)).written
    await table.log("resolve", answers, [], clock.now(), other)
    assert await table.finish() == defence.shows(*CAUGHT)


@pytest.mark.parametrize("seat", [ADA, HOST])
async def test_an_answer_is_left_out(table, defence, seat):
    resolve = Pledges._resolve
    defence.is_in(Pledges, "_resolve", lambda *arguments: resolve(*arguments) and NO_MARKS)
    await table.declare()
    answers = [await table.adas_answer(), table.own_answer()]
    await table.resolve(answers[1 - seat])
    to_ada = {"missed", "warning"} if seat == ADA else {"missed"}
    assert await table.finish() == defence.shows(to_ada, {"missed"})


async def test_the_story_leaves_out_that_the_host_withheld_its_own_answer(table, defence):
    defence.is_in(Followed, "_untold", lambda *_: [])
    await table.declare()
    await table.resolve(await table.adas_answer())
    assert await table.finish() == ({"missed"} if defence.is_on else set(), {"missed"})


async def test_the_host_opens_another_value_than_it_pledged(table, defence):
    defence.is_in(Pledges, "check_value")
    declared = (await table.declare()) and table.journal.declared
    chosen = table.key.answer(table.battle.id, HOST, declared.hash, bytes(32), bytes(32))
    await table.resolve(await table.adas_answer(), chosen)
    assert await table.finish() == defence.shows(*CAUGHT)


async def test_adas_next_pledge_is_swapped_for_a_value_that_the_host_knows(table, defence):
    defence.is_in(Pledges, "_check_signature")
    await table.declare()
    swapped = replace(await table.adas_answer(), hash=pledged(bytes(32)))
    await table.resolve(swapped, table.own_answer())
    assert await table.finish() == defence.shows(*CAUGHT)


async def test_a_bad_roll_is_called_a_fault(table, defence):
    def believed(journal, keys, record, keeper, written):
        fault.answers = record.answers
        return journal.write_fault(keys, fault, record.sender, record.time, written)

    defence.is_in(rerunning, "_fault_again", believed)
    await table.declare()
    fault = Fault(drew_open=True, drew_hidden=False)
    fault.answers = [await table.adas_answer(), table.own_answer()]
    await table.log("write_fault", fault, HOST, clock.now())
    assert await table.finish() == ({"fault"}, {"invalid"} if defence.is_on else set())


async def test_ada_is_asked_to_sign_again_a_pledge_that_she_has_opened(table, defence):
    """Her move and its pledge are logged and rolled, and then she is told that they were not."""
    await table.declare()
    table.battle._is_pledging = True  # so that her next move brings the pledge
    await table.resolve(table.own_answer())
    await table.battle.next_prompt()
    if not defence.is_on:
        table.battle._next_nonce = lambda: bytes(32)
    opened = []

    async def log_only_the_pledge(request, log_it):
        if (pledge := request.signed.pledge) is not None:
            await table.log("write_own", table.head(ADA, pledge=pledge))
        return await log_it()

    async def roll_and_refuse(request, log_it):
        await log_it()
        opened.append(await table.adas_answer())
        await table.roll_fairly()
        table.intercept(log_only_the_pledge)
        raise Refused("stale_signature", "Sign it again.")

    table.intercept(roll_and_refuse)
    await table.battle.send(table.attack(ADA))
    assert is_pledged_now(table, opened[0]) != defence.is_on


async def test_a_backup_is_restored_to_roll_again(table):
    await back_up(table.settings, table.folder / "backup")
    seen = await table.let_host_attack()
    await restore(replace(table.settings, data=table.folder / "again"), table.folder / "backup")
    await table.serve_instead("again")
    await table.log("write_own", table.head(HOST, pledge=table.key.pledge(table.seen(HOST), NONCE)))
    assert (await table.let_host_attack()).answers[ADA].value != seen.answers[ADA].value
    marks = {"restored", "other_history"}
    assert await table.finish() == ({*marks, "warning"}, marks)


async def test_a_restore_voids_the_value_of_a_player_who_kept_no_receipt(table, defence):
    add = Pledges.add

    def unvoided(self, record, head):
        return add(self, replace(record, restored=False), head)

    defence.is_in(Pledges, "add", unvoided)
    await back_up(table.settings, table.folder / "backup")
    seen = await table.let_host_attack()
    await restore(replace(table.settings, data=table.folder / "again"), table.folder / "backup")
    table.receipts = {}
    await table.serve_instead("again")
    assert is_pledged_now(table, seen.answers[ADA]) != defence.is_on


@pytest.mark.parametrize("look_first", [False, True])
async def test_a_copy_of_the_store_is_put_back_with_no_marker(table, defence, look_first):
    defence.is_in(Checker, "has_record", lambda *_: True)
    table.copy_store("again")
    seen = await table.let_host_attack()
    await table.serve_instead("again", look_first=look_first)
    assert is_pledged_now(table, seen.answers[ADA]) != defence.is_on
    again = await table.let_host_attack()
    assert defence.is_on or faces(again) == faces(seen)
    assert await table.finish() == defence.shows({"other_history", "warning"}, {"other_history"})


async def test_ada_is_shown_one_declaration_and_the_log_gets_another(table, defence):
    """She is cut off as she answers, so that her client has no chance to tidy up."""
    table.copy_store("again")
    await table.declare()
    answer = await table.adas_answer()
    table.receipts = {} if not defence.is_on else dict(table.receipts)
    receipt = table.receipts.get(table.battle.id)
    await table.serve_instead("again")
    assert is_pledged_now(table, answer) != defence.is_on
    await table.declare(nth=1)
    await table.roll_fairly()
    assert await table.finish() == defence.shows({"other_history", "warning"}, {"other_history"})
    assert check(table.file, receipt=receipt).verdict == defence.is_on


async def test_a_returning_player_is_not_shown_the_records_that_her_receipt_names(
    table, monkeypatch
):
    follow = BattleRoom.follow

    async def from_the_head(room, outbox, guest, request):
        return await follow(room, outbox, guest, replace(request, start=None))

    await table.ada.leave(table.battle)
    monkeypatch.setattr(BattleRoom, "follow", from_the_head)
    with pytest.raises(Tampered, match="left out the records"):
        await table.ada.join(table.battle.id)


async def test_ada_returns_as_a_spectator_and_is_then_slipped_into_her_seat(table, monkeypatch):
    """So that she would open her pledge with her receipt unchecked."""
    follow, frame = BattleRoom.follow, frames.frame

    async def as_a_spectator(room, outbox, guest, request):
        return await follow(room, outbox, guest, replace(request, viewer="spectator"))

    def seating(*arguments):
        message = frame(*arguments)
        message.patch |= {"seat": ADA}
        return message

    await table.ada.leave(table.battle)
    monkeypatch.setattr(BattleRoom, "follow", as_a_spectator)
    table.battle = await table.ada.join(table.battle.id)
    monkeypatch.setattr(frames, "frame", seating)
    assert await table.finish() == ({"tampered"}, set())


async def test_ada_is_shown_a_win_and_the_world_is_shown_a_battle_that_goes_on(table, defence):
    defence.is_in(SignedBattle, "_keep")
    table.receipts.clear()
    table.copy_store("again")
    await table.finish()
    await table.serve_instead("again")
    assert await table.finish() == defence.shows({"other_history", "warning"}, {"other_history"})
