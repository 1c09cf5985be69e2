"""Tournaments through a real server, on both stores."""

import asyncio
import json
import sqlite3
from contextlib import AsyncExitStack, closing

import pytest

from tests.support import eventually
from tests.support.logs import check
from tests.support.served_tournaments import cup, unzipped
from tests.support.timed import commands
from tests.support.wire import get
from warlog_client import Refused, connect
from warlog_engine.tournament.settings import MAX_ENTRANTS
from warlog_replay import wording
from warlog_replay.verifyfile import verify_path
from warlog_server import backup
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.settings import Settings


@pytest.fixture
async def server(either_store, time):
    async with running(either_store(tick_seconds=60, abandon_seconds=86_400)) as server:
        yield server


async def refused(work):
    with pytest.raises(Refused) as refusal:
        await work
    return refusal.value.code


async def test_from_sign_up_to_a_verified_archive(server, stack, tmp_path):
    host = await stack.enter_async_context(connect(server.url, name="Host"))
    event = await host.organise("damn", title="Cup", lists=True, rounds=1)
    entrants = []
    for name, army in (("Ada", "outriders"), ("Bo", "line-company")):
        client = await stack.enter_async_context(connect(server.url, name=name))
        assert await refused(client.sign_up(event.link, name)) == "invitation_required"
        for _ in range(2):
            own = await client.sign_up((await event.links()).sign_up, name, "Club")
        assert await refused(own.check_in()) == "list_required"
        await own.send("list", text=army)
        await own.check_in()
        entrants.append(own)
    assert b"utriders" not in await host.download(event.link)
    (match,) = await event.pair()
    assert await refused(entrants[0].send("list", text="line-company")) == "list_locked"
    await event.begin()
    ada, bo = [await own.next_battle() for own in entrants]
    await ada.next_prompt()
    assert ada.view.title == "Cup, round 1, table 1"
    assert any("Outriders" in line for update in ada.history for line in update.lines)
    assert await refused(event.send("pair")) == "round_unfinished"
    await bo.concede()
    await event.until(lambda: event.view.next == "finish")
    assert event.view.matches[str(match.number)].hash == bo.last_receipt.hash
    assert (await event.finish()).text == "The tournament is won by Ada."
    assert await entrants[1].next_battle() is None
    (tmp_path / "e.zip").write_bytes(await event.export())
    assert verify_path(tmp_path / "e.zip", host.server.key).verdict == 0


async def test_each_link_gives_its_own_role_and_no_more(server, stack):
    day = await cup(stack, server.url)
    links = await day.event.links()
    stranger = await stack.enter_async_context(connect(server.url, name="Stranger"))
    roles = {}
    for link in (day.event.link, links.sign_up, links.entrants[1], links.referee):
        visit = await stranger.enter(link)
        roles[visit.role] = await refused(visit.send("pair")), await refused(visit.links())
    assert roles == {
        "spectator": ("not_seated", "not_allowed"),
        "entrant": ("not_allowed", "not_allowed"),
        "referee": ("not_allowed", "not_allowed"),
    }
    borrowed = str(links.entrants[1]).replace("#1-", "#2-")
    for forged in (borrowed, borrowed.replace("#2-", "#organiser-"), borrowed + "é"):
        assert await refused(stranger.enter(forged)) == "bad_invitation"
    assert len(await (await stranger.enter(day.event.own_link)).pair()) == 1


async def test_a_reissued_link_takes_the_seat_from_the_dead_phone_in_mid_battle(server, stack):
    day = await cup(stack, server.url, ruleset="penance", options={})
    (match,) = await day.begin()
    old, other = await day.sit(match)
    old_link = day.entrants[match.first].own_link
    await day.event.send("reissue", link=match.first, reason="A dead phone")
    assert await refused(old.result()) == "seat_moved"
    thief = day.clients[match.first]
    assert await refused(day.entrants[match.first].send("withdraw")) == "bad_invitation"
    assert await refused(thief.enter(old_link)) == "bad_invitation"
    assert (await thief.enter(day.event.link)).role == "spectator"
    assert await refused(thief.join(match.battle)) == "seat_taken"
    assert await thief.lobby(mine=True) == []

    spare = await stack.enter_async_context(connect(server.url, name="Spare"))
    again = await spare.enter((await day.event.links()).entrants[match.first])
    battle = await again.next_battle()
    assert (battle.seat, (await battle.next_prompt()).kind) == (0, "muster")
    await battle.concede()
    assert (await other.result()).winner == 1


async def test_pausing_stops_every_clock_and_time_can_be_given_back(server, stack, time):
    day = await cup(stack, server.url, 4, clock={"bank": 60, "limit": 900})
    battles = [(await day.sit(match))[0] for match in await day.begin()]
    await time.pass_while_up(server, seconds=10)
    await day.event.send("pause", reason="A fire alarm")
    for battle in battles:
        await battle.until(lambda battle=battle: battle.view.holds)
    await time.pass_while_up(server, 48)
    await day.event.send("give_time", seconds=30, reason="To find their seats")
    await day.event.send("resume")
    for battle in battles:
        await battle.next_prompt()
        assert (battle.view.clocks.banks, battle.view.clocks.limit) == ((80_000, 80_000), 920_000)
        assert "Referee's act, by the organiser: A fire alarm" in battle.history[-3].lines
    assert day.event.view.timer.limit == 920_000


async def test_at_the_rounds_limit_time_is_called_and_downtime_does_not_count(server, stack, time):
    day = await cup(stack, server.url, clock={"limit": 900})
    battle, _ = await day.sit((await day.begin())[0])
    await time.pass_while_down(server, 1)
    await time.pass_while_up(server, seconds=899)
    await battle.receipt()
    assert "call_time" not in commands(battle)
    await time.pass_while_up(server, seconds=1)
    await battle.until(
        lambda: battle.history[-1].lines == ["Time is called.", "Round 1 is the last."]
    )
    await day.event.until(lambda: day.event.view.timer.limit is None)
    assert "resumed" in commands(day.event)


async def test_a_no_show_forfeits_and_is_paired_no_more(server, stack, time):
    day = await cup(stack, server.url, 3, no_show=600)
    match, _ = await day.begin()
    await day.entrants[match.second].next_battle()
    await time.pass_while_up(server, seconds=600)
    result = (await day.settled(match)).result
    assert (result.winner, result.is_played, result.source) == ("second", False, "battle")
    assert match.first not in (await day.event.pair())[0].players


async def test_a_dispute_reaches_the_referee_whose_ruling_reaches_both_logs(
    server, stack, tmp_path
):
    day = await cup(stack, server.url, 4, rounds=1, delay=600)
    first, second = await day.begin()
    judge = await stack.enter_async_context(connect(server.url, name="Judge"))
    desk = await judge.enter((await day.event.links()).referee)
    red, _ = await day.sit(first)
    flagged = await red.dispute("I never deployed there", record=3)
    await desk.until(lambda: desk.view.cases)
    assert check(await desk.battle_file(first.number)).records == flagged + 1
    own = await day.entrants[second.first].battle(first.number)
    assert await refused(own.rule("stands", "Says a rival")) == "not_seated"
    await desk.rule(1, "adjusted", "Fair point", piece="R1", health=-1)
    await red.next_prompt()
    assert red.view.pieces["R1"].health == red.view.pieces["R1"].max_health - 1
    await red.dispute("And again", record=3)
    await desk.until(lambda: "2" in desk.view.cases)
    await desk.rule(2, "awarded", "Slow play", winner="second")

    await day.play(second)
    await day.entrants[second.second].send("dispute", match=second.number, record=2, reason="Oh")
    assert await refused(day.event.finish()) == "dispute_open"
    await desk.until(lambda: "3" in desk.view.cases)
    await desk.rule(3, "stands", "It is sound")
    await day.event.finish()
    report = await day.verified(tmp_path)
    assert [(row["match"], row["winner"], row["source"]) for row in report.tournament.by_hand] == [
        (first.number, "second", "awarded")
    ]
    assert (report.verdict, "Fair point" in report.tournament.notes[1]) == (0, True)


async def test_battles_that_are_overtaken_by_hand_are_closed_and_archived(server, stack, tmp_path):
    day = await cup(stack, server.url, 6, rounds=1)
    one, two, three = await day.begin()
    red, _ = await day.sit(one)
    await day.event.send("pair_by_hand", first=one.first, second=two.first, reason="Siblings")
    assert (await red.result()).reason == "closed"
    one, two, _ = day.matches
    await day.play(one)
    await day.event.enter_result(two.number, "draw", "On a real table", scores=[5, 5])
    await day.entrants[three.first].send("withdraw")
    await day.event.reach(day.entrants[three.first].number)
    await day.event.finish()
    report = await day.verified(tmp_path)
    assert (report.verdict, report.tournament.battles) == (0, 5)
    assert [row["reason"] for row in report.tournament.by_hand] == ["On a real table"]
    # Nobody moved in the other three, so they prove nothing.
    assert "In 2 of 2 battles, every move is signed" in "".join(wording.details(report))
    assert await day.host.lobby() == []


async def test_a_running_archive_holds_spectators_behind_too(server, stack, tmp_path):
    day = await cup(stack, server.url, delay=600)
    (match,) = await day.begin()
    red, _ = await day.sit(match)
    latest = await red.send({"type": "deploy_rest"})
    _, public = await get(server, f"/tournaments/{day.event.id}/archive.zip")
    for data, records in ((public, latest), (await day.event.export(), latest + 1)):
        assert check(unzipped(data)[f"battles/{match.battle}.warlog"]).records == records
    assert (await day.verified(tmp_path)).verdict == 3


async def test_tournaments_have_their_own_lists_limit_and_pages(either_store, stack, dial):
    settings = either_store(max_tournaments_per_address=1)
    server = await stack.enter_async_context(running(settings))
    deaf, keen = await dial(server.url, "Deaf"), await dial(server.url)
    await deaf.ask("feed")
    await keen.ask("feed", tournaments=True)
    day = await cup(stack, server.url)
    assert (await keen.receive())["battle"]["log"] == day.event.id
    assert (await deaf.ask("list"))["battles"] == []
    assert [one.summary.entrants for one in await day.host.lobby(kind="tournament")] == [2]
    assert await refused(day.host.organise("damn")) == "too_many_tournaments"
    assert await refused(day.clients[1].join(day.event.id)) == "wrong_kind"
    assert await refused(day.clients[1].watch(day.event.id)) == "wrong_kind"
    status, body = await get(server, f"/tournaments/{day.event.id}/results.json")
    assert (status, [row["name"] for row in json.loads(body)["standings"]]) == (200, ["Ada", "Bo"])
    await day.event.finish("Nobody came")
    await day.host.organise("damn")


async def test_neither_a_tournament_nor_its_paused_battles_are_abandoned(server, stack, time):
    day = await cup(stack, server.url)
    await time.pass_while_up(server, 900)
    (match,) = await day.begin()
    battle, _ = await day.sit(match)
    await day.event.send("pause", reason="The holidays")
    await battle.until(lambda: battle.view.holds)
    await time.pass_while_up(server, 900)
    await day.event.send("resume")
    await battle.next_prompt()
    await time.pass_while_up(server, 23)
    await battle.concede()
    assert (await day.settled(match)).result.reason == "Concession"


async def test_organiser_and_players_on_different_nodes_log_everything_once(node, stack, tmp_path):
    one, two = await node(tick_seconds=0.05), await node(tick_seconds=0.05)
    day = await cup(stack, one.url, 4, entrants_at=two.url, automatic=True, cut=2, dispute_window=1)
    await day.event.send("pair")
    for _ in range(5):
        await day.play(await day.event.until(lambda: day.unplayed))
    await day.event.result()
    report = await day.verified(tmp_path)
    assert (report.verdict, report.tournament.battles) == (0, 5)
    assert commands(day.event).count("report_end") == 5


async def test_a_tournament_restored_in_mid_round_goes_on(server, stack, tmp_path, time):
    day = await cup(stack, server.url, 4, rounds=1)
    one, two = await day.begin()
    await day.play(one)
    await back_up(server.settings, tmp_path / "copy")
    settings = Settings(port=0, data=tmp_path / "new")
    await restore(settings, tmp_path / "copy")
    async with running(settings) as new, connect(new.url) as client:
        day.event = await client.enter(day.event.own_link)
        await day.event.enter_result(two.number, "first", "Finished on paper")
        await day.event.finish()
        report = await day.verified(tmp_path)
    assert (report.verdict, len(report.restores)) == (0, 1)
    assert "restored from a backup" in report.tournament.notes[-1]


async def test_the_largest_field_is_paired_in_another_process(tmp_path, stack, monkeypatch):
    monkeypatch.setattr("rustworkx.max_weight_matching", None)
    server = await stack.enter_async_context(running(Settings(port=0, data=tmp_path / "data")))
    host = await stack.enter_async_context(connect(server.url, name="Host"))
    event = await host.organise("damn", check_in=False, online=False)
    roster = "\n".join(f"Player {number}" for number in range(MAX_ENTRANTS))
    await event.send("roster", text=f"name\n{roster}")
    assert len(await event.pair()) == MAX_ENTRANTS // 2


async def test_an_official_who_plays_does_not_referee_their_own_table(server, stack):
    day = await cup(stack, server.url)
    (match,) = await day.begin()
    await (await day.host.enter(day.entrants[1].own_link)).next_battle()
    own = await (await day.host.enter(day.event.own_link)).battle(match.number)
    award = {"type": "award", "winner": own.seat, "reason": "Mine", "by": "Host"}
    assert (own.is_referee, await refused(own.send(award))) == (False, "not_allowed")


async def test_a_held_spectator_who_is_given_the_seat_catches_up_at_once(node, stack):
    server = await node(tick_seconds=0.05)
    day = await cup(stack, server.url, delay=600)
    (match,) = await day.begin()
    _, blue = await day.sit(match)
    moved = await blue.send({"type": "deploy_rest"})
    spare = await stack.enter_async_context(connect(server.url, name="Spare"))
    watched = await spare.watch(match.battle)
    assert watched.number < moved
    await spare.enter(day.entrants[match.first].own_link, claim=True)
    await watched.until(lambda: watched.view.seats[0].guest == spare.server.guest)


async def test_a_replaced_link_is_held_behind_at_once(node, stack, dial):
    server = await node()
    day = await cup(stack, server.url, delay=600)
    (match,) = await day.begin()
    await day.sit(match)
    links = await day.event.links()
    referee, player = await dial(server.url), await dial(server.url, token=day.clients[1].token)
    for wire, link, asked in (
        (player, 1, {"viewer": "spectator"}),
        (referee, "referee", {"invitation": links.referee.code}),
    ):
        assert (await wire.ask("follow", log=match.battle, **asked))["delay"] == 0
        await day.event.send("reissue", link=link, reason="It was shared")
        await asyncio.wait_for(wire.socket.wait_closed(), 30)
        again = await dial(server.url, token=wire.token)
        assert (await again.ask("follow", log=match.battle, **asked))["delay"] == 600


async def test_no_referee_lifts_the_organisers_pause(server, stack):
    day = await cup(stack, server.url)
    (match,) = await day.begin()
    await day.event.send("pause", reason="Lunch")
    battle = await day.event.battle(match.number)
    await battle.until(lambda: battle.view.holds)
    lifting = {"on": False, "reason": "Back early", "by": "the organiser"}
    codes = [await refused(battle.send({"type": type, **lifting})) for type in ("hold", "hold_all")]
    assert (codes, battle.view.holds) == (["wrong_phase", "not_seated"], ("tournament",))


async def test_an_entrant_with_no_table_to_come_is_not_left_waiting(server, stack):
    day = await cup(stack, server.url, 6, rounds=1, cut=2)
    await day.entrants[6].send("withdraw")
    assert await day.entrants[6].next_battle() is None
    one, two, _ = await day.begin()
    await day.event.enter_result(one.number, "first", "Never came", no_show=True)
    await day.entrants[one.second].reach(day.event.number)
    assert await refused(day.entrants[one.second].next_battle()) == "not_checked_in"
    await day.play(two)
    await day.begin()
    await day.entrants[two.second].reach(day.event.number)
    assert await day.entrants[two.second].next_battle() is None


async def test_verify_tells_of_every_way_that_the_organiser_took_a_hand(server, stack, tmp_path):
    day = await cup(stack, server.url, 4)
    one, two = await day.begin()
    await day.event.send("withdraw", entrant=one.second, reason="Rude")
    await day.event.send("pair_by_hand", first=two.first, reason="A favour")
    await day.event.finish("Enough")
    found = (await day.verified(tmp_path)).tournament
    assert [row["reason"] for row in found.by_hand] == ["Rude"]
    assert [note.split(": ")[-1] for note in found.notes[1:]] == ["Rude", "A favour", "Enough"]


async def test_a_full_log_can_still_be_given_its_results_and_finished(
    either_store, stack, tmp_path
):
    server = await stack.enter_async_context(running(either_store(max_records=7)))
    day = await cup(stack, server.url, rounds=1, online=False)
    (match,) = await day.begin()
    assert await refused(day.event.send("pause", reason="No room")) == "log_full"
    await day.event.enter_result(match.number, "draw", "On paper")
    await day.event.finish()


@pytest.mark.parametrize(("is_sealed", "verdict"), [(False, 3), (True, 1)])
async def test_a_damaged_battle_holds_up_neither_the_end_nor_the_archive(
    tmp_path, is_sealed, verdict
):
    settings = Settings(port=0, data=tmp_path / "data")
    async with running(settings) as server, AsyncExitStack() as stack:
        day = await cup(stack, server.url, 4, rounds=1)
        broken, sound = await day.begin()
        await day.play(sound)
        await (day.play if is_sealed else day.sit)(broken)
    with closing(sqlite3.connect(settings.data / "warlog.db")) as db, db:
        db.execute("DELETE FROM records WHERE log = ? AND number = 2", (broken.battle,))
    async with running(settings) as server, connect(server.url) as client:
        day.event = await client.enter(day.event.own_link)
        if not is_sealed:
            await day.event.enter_result(broken.number, "draw", "The disk failed")
        await day.event.finish()
        assert f"battles/{sound.battle}.warlog" in unzipped(await day.event.export())
        report = await day.verified(tmp_path)
    assert report.verdict == verdict
    assert "round 1, table 1" in (report.problem or report.unchecked[0])


async def test_a_restore_beside_a_running_server_loses_no_game(node, stack, tmp_path, monkeypatch):
    old = await stack.enter_async_context(running(Settings(port=0, data=tmp_path / "old")))
    day = await cup(stack, old.url, 4)
    playing, over = await day.begin()
    copy_one, put_back = backup.saving.read_log, backup.restoring._put_back

    async def ending_meanwhile(store, log):
        read = await copy_one(store, log)
        if log == day.event.id:
            await day.play(over)
            await day.sit(playing)
        return read

    async def slowly(*arguments):
        await put_back(*arguments)
        await asyncio.sleep(0.2)

    with monkeypatch.context() as patch:
        patch.setattr(backup.saving, "read_log", ending_meanwhile)
        await back_up(old.settings, tmp_path / "copy")
    monkeypatch.setattr(backup.restoring, "_put_back", slowly)
    new = await node(tick_seconds=0.02)
    assert (await restore(new.settings, tmp_path / "copy")).problems == []
    client = await stack.enter_async_context(connect(new.url))
    day.event = await client.enter(day.event.own_link)
    assert (await day.settled(over)).result.winner == "first"
    assert (await day.event.battle(playing.number)).view.status == "running"
    # The battle's copy has the orders that seated its players, which the tournament's lacks.
    await day.event.send("pause", reason="To take stock")
    battle = await day.event.battle(playing.number)
    await battle.until(lambda: battle.view.holds)


@pytest.mark.parametrize("leaving", [(3, 4), (1, 2)], ids=["the same pair", "another pair"])
async def test_a_tournament_older_than_its_battles_takes_only_those_of_the_same_players(
    tmp_path, leaving
):
    async def begin_without(entrants):
        for number in entrants:
            await day.event.send("withdraw", entrant=number, reason="Gone home")
        return (await day.begin())[0]

    old, new = (Settings(port=0, data=tmp_path / name, tick_seconds=0.02) for name in "ab")
    async with running(old) as server, AsyncExitStack() as stack:
        day = await cup(stack, server.url, 4, rounds=1)
        await back_up(old, tmp_path / "earlier")
        played = await day.play(await begin_without((3, 4)))
        await back_up(old, tmp_path / "later")
    assert (await restore(new, tmp_path / "earlier")).tournaments == 1
    assert (await restore(new, tmp_path / "later")).battles == 1
    async with running(new) as server, connect(server.url) as client:
        day.event = await client.enter(day.event.own_link)
        # Its two arrivals and its end are reported too soon, and refused.
        battle = await server.rooms.find(played.battle)
        await eventually(lambda: len(battle._replica.delivered) == 3)
        await begin_without(leaving)
        await eventually(lambda: day.matches[0].hash or day.matches[0].is_lost)
        if leaving == (3, 4):
            assert day.matches == [played]
        else:
            assert (day.matches[0].is_lost, day.matches[0].result) == (True, None)


async def test_the_organisers_link_cannot_replace_itself(server, stack):
    day = await cup(stack, server.url)
    assert await refused(day.event.send("reissue", link=0, reason="Seen")) == "not_allowed"
