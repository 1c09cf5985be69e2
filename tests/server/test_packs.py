"""A homebrew pack through the server: who can pick from it, and what becomes of its words."""

import asyncio
import re
from random import Random

import pytest

from tests.support.browsers import bot, together
from tests.support.logs import check
from tests.support.packs import ASH, EXAMPLES, MARSH
from warlog_client import Refused, connect
from warlog_engine.registry import rulesets
from warlog_replay import logfile
from warlog_server.app import running
from warlog_server.settings import Settings

TYPED = re.compile(rb"(?i)marsh|reed|witch|toad|harpoon|fens?\b|ember|pilgrim|ash.veil")
OWN = {
    "damn": 'name = "Guest list"\nunits = ["Reed Stalker", { unit = "Leader", gear = "Harpoon" }]',
    "penance": rulesets()["penance"].query("example", {"name": "Ash Pilgrim", "pack": ASH})["text"],
}


@pytest.mark.parametrize("game", EXAMPLES)
async def test_a_guest_picks_from_a_pack_whose_words_can_be_removed(server, guests, tmp_path, game):
    ada, bo = await guests(server, "Ada", "Bo")
    red = await ada.create(game, options={"pack": EXAMPLES[game], "rounds": 1}, lobby=True)
    assert [one.summary.has_pack for one in await bo.lobby()] == [True]
    blue = await bo.join(red.id)
    (tmp_path / "own.toml").write_text(OWN[game])
    await blue.bring(tmp_path / "own.toml")
    await together(red.play(bot(game), Random(1)), blue.play(bot(game), Random(1)))
    names = " ".join(piece.name for piece in red.view.pieces.values())
    assert re.search("Fen Witch R.*Reed Stalker B|Ash Pilgrim R1.*B1|Ash Pilgrim B1.*R1", names)
    log = logfile.load(file := await bo.download(red.id))
    assert check(file).verdict == 0
    assert not TYPED.search(b"".join(b"".join((one.public, *one.parts)) for one in log.entries))

    practice = await bo.practice(red.id, 12)
    await practice.concede()
    assert not TYPED.search(await bo.download(practice.id))

    again, _ = await asyncio.gather(ada.rematch(red), bo.rematch(blue))
    assert again.view.pack == red.view.pack

    await server.remover.redact(red.id, 0)
    assert not TYPED.search(file := await bo.download(red.id))
    assert check(file).verdict == 0


async def test_a_list_from_a_pack_keeps_to_the_servers_limit_of_units(tmp_path):
    settings = Settings(port=0, data=tmp_path, max_units=8)
    async with running(settings) as server, connect(server.url, name="Ada") as ada:
        battle = await ada.create("damn", options={"pack": MARSH})
        async with connect(server.url, name="Bo") as bo:
            await bo.join(battle.invitations[0])
            await battle.next_prompt()
            with pytest.raises(Refused, match="in one army here"):
                await battle.send((await battle.options()).options[0].command)
