"""Other seats' views, explanations of rolls, and vacancies: never more than is the asker's."""

from base64 import b64encode

from tests.support.logs import as_sent
from tests.support.wire import deployed, seated
from warlog_replay import logfile
from warlog_replay.audit import audit

DUEL = {"caskets": [{"faction": "elves", "frame": "scout"}] * 2}
AMBUSH = {"squads": [{"units": [{"unit": "special forces"}]}] * 2, "preset": "full"}


def hands(wire):
    return [name for name, zone in wire.view["zones"].items() if zone["is_hand"] and zone["cards"]]


async def test_another_seats_view_is_refused_until_the_battle_ends(server, dial):
    match = await seated(dial, server.url, "penance", DUEL)
    (red, blue), log, stranger = match.players, match.log, await dial(server.url)
    for player in (red, blue):
        cell = (await player.ask("options", log=log))["choice"]["options"][0]["cell"]
        assert (await player.command(log, {"type": "deploy", "to": cell}))["type"] == "ack"
    for wire, viewer in ((red, 1), (red, "all"), (stranger, 0), (stranger, "all")):
        assert (await wire.ask("follow", log=log, viewer=viewer))["code"] == "not_ended"
    for viewer, seen in (("spectator", []), (0, ["R1-hand"])):
        await red.ask("follow", log=log, viewer=viewer)
        assert hands(red) == seen
    await red.command(log, {"type": "concede"})
    for viewer, seen in ((1, ["B1-hand"]), ("all", ["R1-hand", "B1-hand"]), (None, [])):
        await stranger.ask("follow", log=log, start=0, viewer=viewer)
        assert hands(stranger) == seen
    assert (await stranger.ask("follow", log=log, viewer=2))["code"] == "unknown_seat"


async def test_each_record_is_explained_just_as_the_audit_of_a_download_would(server, dial):
    match = await deployed(dial, server.url)
    await match.attack(3)
    wire, log = await dial(server.url), match.log
    last = await wire.head(log)
    whole = audit(logfile.load(await wire.download(log)))
    told = [(await wire.ask("audit", log=log, record=n))["audit"] for n in range(last + 1)]
    assert [roll for one in told for roll in one["rolls"]] == as_sent(whole.rolls) != []
    assert told[-1]["luck"] == as_sent(whole.luck)
    assert (await wire.ask("audit", log=log, record=last + 1))["code"] == "unknown_record"


async def test_a_secret_roll_is_explained_only_once_the_battle_ends(server, dial):
    match = await seated(dial, server.url, "damn", AMBUSH)
    red, log = match.players[0], match.log
    for player in match.players:
        await player.command(log, {"type": "deploy_rest"})
    last = await red.head(log)
    before = (await red.ask("audit", log=log, record=last))["audit"]
    await red.command(log, {"type": "concede"})
    after = (await red.ask("audit", log=log, record=last))["audit"]
    assert (before["secret_rolls"], {one["sides"] for one in before["luck"]}) == ([], {6})
    assert [roll["key_from_secret"] for roll in after["secret_rolls"]][-1:] == [True]


async def test_a_follower_is_told_of_a_seat_only_if_joining_would_give_it(server, dial):
    host, guest = await dial(server.url, "Host"), await dial(server.url, "Guest")
    other = await dial(server.url)
    made = await host.ask("create", id="1", ruleset="damn", visibility="private")
    log, code = made["log"], made["invitations"][0]["code"]

    async def vacancy(wire, invitation):
        reply = await wire.ask("follow", log=log, invitation=invitation)
        assert reply["watch_code"] == made["watch_code"]
        return reply["vacancy"]

    assert (await other.ask("audit", log=log, record=0))["code"] == "unknown_log"
    asked = ((other, code), (other, made["watch_code"]), (host, code))
    assert [await vacancy(*one) for one in asked] == [1, None, None]
    await guest.ask("join", log=log, invitation=code)
    assert await vacancy(other, code) is None


async def test_a_file_is_decoded_and_a_battle_previewed_without_opening_one(server, dial):
    wire = await dial(server.url)
    data = b64encode("Zoë".encode("utf-16")).decode()
    assert (await wire.ask("decode", data=data))["text"] == "Zoë"
    assert (await wire.ask("ping"))["type"] == "done"
    asked = {"ruleset": "damn", "name": "preview"}
    view = (await wire.ask("query", **asked, arguments={"sides": 3}))["answer"]["view"]
    assert [seat["side"] for seat in view["seats"]] == [0, 1, 2]
    assert "`sides`" in (await wire.ask("query", **asked, arguments={"sides": 9}))["message"]
    assert (await wire.ask("list"))["battles"] == []
