import asyncio
from base64 import b64decode

from tests.support.wire import record_of, seated
from warlog_client import connect
from warlog_engine.damn import ruleset
from warlog_engine.text.placeholders import placeholder
from warlog_replay.records import read_record


async def test_a_seat_needs_its_invitation_unless_the_battle_is_in_the_lobby(server, dial):
    host, friend, stranger = [await dial(server.url, name) for name in ("Host", "Friend", "Other")]
    private = await host.ask("create", id="1", ruleset="damn")
    public = await host.ask("create", id="2", ruleset="damn", lobby=True, seat=1)
    log, code = private["log"], private["invitations"][0]["code"]
    assert (await stranger.ask("join", log=log))["code"] == "invitation_required"
    assert (await stranger.ask("join", log=public["log"], invitation=code))[
        "code"
    ] == "bad_invitation"
    assert (await host.ask("join", log=log, invitation=code))["seat"] == 0
    assert (await friend.ask("join", log=log, invitation=code))["seat"] == 1
    assert (await friend.ask("join", log=log, invitation=code))["seat"] == 1
    assert (await stranger.ask("join", log=log, invitation=code))["code"] == "seat_taken"
    assert (await stranger.ask("join", log=public["log"]))["seat"] == 0
    assert (await friend.ask("join", log=public["log"]))["code"] == "seat_taken"


async def test_two_guests_racing_for_a_seat_leave_one_in_it(server, dial):
    host, *rivals = [await dial(server.url, name) for name in ("Host", "One", "Two")]
    log = (await host.ask("create", id="1", ruleset="damn", lobby=True))["log"]
    replies = await asyncio.gather(*(rival.ask("join", log=log) for rival in rivals))
    assert sorted(reply["type"] for reply in replies) == ["joined", "refused"]


async def test_a_token_brings_a_guest_back_to_their_seat(server, dial):
    match = await seated(dial, server.url)
    again = await dial(server.url, token=match.players[1].token)
    assert (again.welcome["name"], again.welcome["token"]) == ("Blue player", None)
    assert (await again.ask("follow", log=match.log))["seat"] == 1


async def test_creating_twice_makes_one_battle_but_ids_are_each_guests_own(server, dial):
    one, two = await dial(server.url, "One"), await dial(server.url, "Two")
    first, again, other = [await w.ask("create", id="1", ruleset="damn") for w in (one, one, two)]
    assert first == again != other
    assert len((await one.ask("list"))["battles"]) == 2


async def test_the_lobby_follows_each_battles_status(server, dial):
    running, ended = await seated(dial, server.url), await seated(dial, server.url)
    await ended.players[0].command(ended.log, {"type": "concede"})
    host = await dial(server.url, "Host")
    waiting = await host.ask("create", id="1", ruleset="damn", title="Anyone?", lobby=True)

    async def listed(wire, **filters):
        return [battle["log"] for battle in (await wire.ask("list", **filters))["battles"]]

    assert await listed(host) == [waiting["log"], ended.log, running.log]
    assert await listed(host, status="running") == [running.log]
    assert await listed(ended.players[1], mine=True) == [ended.log]
    (listing,) = (await host.ask("list", status="ended"))["battles"]
    text = "Victory for Blue player, playing Blue. Red player conceded."
    assert listing["summary"]["outcome"]["text"] == text


async def test_chat_is_logged_and_reaches_a_later_spectator(server, dial):
    match = await seated(dial, server.url)
    await match.players[1].command(match.log, {"type": "chat", "text": "<b>gl</b> hf"})
    spectator = await dial(server.url)
    await spectator.ask("follow", log=match.log, start=0)
    assert spectator.frames[-1]["lines"] == ["Chat from Blue player (Blue): <b>gl</b> hf"]
    (text,) = map(b64decode, spectator.frames[-1]["texts"])
    assert text[32:] == b"<b>gl</b> hf"
    assert record_of(spectator.frames[-1])["events"][0]["text"] == placeholder(text)


async def test_a_house_bot_gives_no_entropy_and_plays_its_seat(server):
    async with connect(server.url, name="Player") as client:
        battle = await client.create("damn", bots=["sensible"], seat=1, options={"rounds": 1})
        outcome = await battle.play(lambda view, ask, rng: first_option(ask))
    assert outcome.reason == "round_limit"
    story = [line for update in battle.history for line in update.lines]
    events = [
        one for update in battle.history for one in read_record(update.record, update.number).events
    ]
    assert [one["seat"] for one in events if one["type"] == "entropy"] == [1]
    assert any(" R" in line and " moves " in line for line in story)


def first_option(ask):
    option = ask({}).options[0]
    while not option.done:
        option = ask(option.command).options[0]
    return option.command


async def test_a_broken_house_bot_gives_default_answers(server, monkeypatch):
    def broken(view, ask, rng):
        return {"type": "dance"} if rng.randrange(2) else 1 / 0

    monkeypatch.setattr(ruleset, "sensible_bot", broken)
    async with connect(server.url, name="Player") as client:
        battle = await client.create("damn", bots=[None, "sensible"], options={"rounds": 1})
        assert (await battle.play(lambda view, ask, rng: first_option(ask))).reason == "round_limit"


async def test_only_its_players_can_set_a_battles_game_up_again(server, dial):
    match, stranger = await seated(dial, server.url), await dial(server.url, "Other")
    blue, like = match.players[1], {"id": "again", "ruleset": "damn", "like": match.log}
    assert (await stranger.ask("create", **like))["code"] == "unknown_log"
    for wrong in ({"ruleset": "penance"}, {"options": {"rounds": 3}}):
        assert (await blue.ask("create", **like | wrong))["code"] == "bad_setup"
    await blue.ask("follow", log=(await blue.ask("create", **like))["log"])
    assert (blue.view["status"], blue.view["board"]["rows"]) == ("open", ["." * 8] * 8)


async def test_an_entrants_seat_is_given_up_only_by_whoever_has_it(server, dial):
    ada, other = await dial(server.url, "Ada"), await dial(server.url, "Other")
    for kind in ("tournament", "campaign"):
        log = (await other.ask("organise", id=kind, kind=kind, ruleset="damn", lobby=True))["log"]
        link = {"log": log, "invitation": (await ada.ask("sign_up", log=log, name="Ada"))["code"]}
        for leaver, entrant in ((other, 1), (ada, None)):
            await leaver.ask("enter", release=True, **link)
            assert (await ada.ask("enter", log=log))["entrant"] == entrant
