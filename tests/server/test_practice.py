"""Reviews and practice battles, through the server."""

from random import Random

import pytest

from tests.cli.terminals import terminal
from tests.support.browsers import bot
from tests.support.logs import check
from warlog_client import Refused, connect
from warlog_engine.text.placeholders import placeholder
from warlog_replay import logfile, wording
from warlog_replay.review import review
from warlog_server.app import running
from warlog_server.settings import Settings

LIST = {"name": "Zorb host", "units": [{"unit": "leader", "name": "Zorb chief", "count": 2}]}


async def refusal(request):
    with pytest.raises(Refused) as caught:
        await request
    return caught.value.code


@pytest.mark.parametrize(
    ("ruleset", "options"), [("damn", {"squads": [LIST, LIST]}), ("penance", {})]
)
async def test_a_spectator_reviews_a_battle_and_plays_on_from_it(server, ruleset, options):
    async with connect(server.url, name="Zorb") as ada, connect(server.url, name="Bo") as bo:
        options = options | {"rounds": 2}
        source = await ada.create(ruleset, title="Zorb war", fill="sensible", options=options)
        await source.chat("Zorb says")
        await source.play(bot(ruleset), Random(1))
        log = logfile.load(await bo.download(source.id))
        assert await bo.review(source.id) == review(log)

        battle = await bo.practice(source.id, 9, seat=1)
        assert [seat.bot for seat in battle.view.seats] == ["sensible", ""]
        await battle.play(bot(ruleset), Random(1))
        report = check(file := await bo.download(battle.id))
        assert (report.verdict, report.practice.log) == (0, source.id)
        assert report.practice.hash == log.entries[9].hash.hex()
        own = report.players[1]
        assert (own.signed, own.rolls_witnessed) == (own.moves, report.rolls)
        assert wording.details(report)[0].startswith("Practice battle")
        assert b"zorb" not in file.lower()
        held = (text for entry in log.entries for text in entry.texts)
        assert not [text for text in held if placeholder(text).encode() in file]
        (listing,) = await bo.lobby(mine=True)
        assert (listing.summary.terms.practice.record, listing.visibility) == (9, "unlisted")
        assert await refusal(bo.rematch(battle)) == "no_rematch"


async def test_only_a_finished_battle_that_one_may_see_and_within_the_limits(tmp_path):
    async with (
        running(Settings(port=0, data=tmp_path, max_battles_per_guest=1)) as server,
        connect(server.url, name="Ada") as ada,
        connect(server.url, name="Bo") as bo,
    ):
        source = await ada.create("penance", fill="random", visibility="private")
        assert await refusal(ada.practice(source.id, 1)) == "not_ended"
        assert await refusal(ada.review(source.id)) == "not_ended"
        await source.concede()
        await source.result()
        assert await refusal(bo.practice(source.id, 1)) == "unknown_log"
        assert await refusal(bo.review(source.id)) == "unknown_log"
        assert await refusal(bo.practice(source.link, 99)) == "unknown_record"
        assert await refusal(bo.practice(source.link, 1, seat=2)) == "unknown_seat"
        assert await refusal(bo.practice(source.link, 1, bot="trainer")) == "unknown_bot"
        battle = await bo.practice(source.link, source.number)
        assert battle.view.terms.practice.record == source.number - 1
        assert await refusal(ada.watch(battle.id)) == "unknown_log"
        assert await refusal(bo.practice(source.link, 1)) == "too_many_battles"


async def test_the_command_plays_on_in_the_terminal(server, tmp_path):
    async with connect(server.url, name="Ada") as ada:
        source = await ada.create("penance", fill="random")
        await source.concede()
        await source.result()
    async with terminal("practice", str(source.link), "1", "--name", "Bo", home=tmp_path) as screen:
        await screen.shows(f"Practice, from record 1 of {source.id}")
        screen.type("\x11")
