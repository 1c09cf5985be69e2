"""Blank names and look-alikes are refused wherever a name is taken."""

import pytest

from tests.support.campaigns import ADA, BRAM, LocalCampaign
from tests.support.logs import LocalBattle
from tests.support.tournaments import LocalTournament
from warlog_client import Refused, connect
from warlog_engine.text.names import same
from warlog_engine.vocabulary import SERVER

BLANKS = ["\u3164", "\uffa0\u115f", "\u2800", "\u200c\ufe0f", "\u00a0\u3000", "\u0301"]
ADAS = ["Ada\u200c", "A\u2063da", "Ada\ufe0f", "Ada\u034f", "Ada\u3164", "Ada\U000e0041"]
ENGLAND, SCOTLAND = (
    "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in f"{land}\x7f")
    for land in ("gbeng", "gbsct")
)
SOUND = ["نیک\u200cبخت", "👩\u200d🔬", "❤\ufe0f", "1\ufe0f\u20e3", "№ 1", ENGLAND, SCOTLAND]


def test_names_are_the_same_if_only_invisible_characters_differ():
    assert set(map(same, ADAS)) == {"ada"}


@pytest.mark.parametrize("blank", BLANKS[:2], ids=ascii)
async def test_a_guest_and_a_title_need_something_to_show(server, blank):
    with pytest.raises(Refused, match="no visible character"):
        await connect(server.url, name=blank).__aenter__()
    async with connect(server.url, name=SOUND[0]) as client:
        for opening in (client.create, client.organise, client.organise_campaign):
            with pytest.raises(Refused, match="title has no visible character"):
                await opening("penance", title=blank)


def test_a_seat_may_repeat_a_name_but_not_imitate_it():
    battle = LocalBattle(ruleset="penance")
    battle.do(0, {"type": "sit", "guest": "a", "name": "Ada"})
    sit = {"type": "sit", "guest": "b"}
    assert {battle.attempt(1, sit | {"name": name}).code for name in ADAS} == {"name_taken"}
    assert {battle.attempt(1, sit | {"name": name}).code for name in BLANKS} == {"bad_text"}
    battle.do(1, sit | {"name": "Ada"})


def test_a_tournament_enters_each_name_once():
    event = LocalTournament()
    event.do("enter", people=[{"name": name} for name in ("Ada", *SOUND)])
    assert [one.name for one in event.view.entrants.values()] == ["Ada", *SOUND]
    for names, code in ((ADAS, "name_taken"), (BLANKS, "bad_text")):
        for name in names:
            assert event.attempt("enter", people=[{"name": name}]).code == code
            assert event.attempt("amend", entrant=2, name=name).code == code
            assert event.attempt("sign_up", SERVER, name=name, club="", guest="g").code == code
            assert event.attempt("roster", text=f"name,club\nBo,x\nAda,x\n{name},x").code


def test_a_campaign_tells_its_players_and_sheets_apart():
    saga, casket = (
        LocalCampaign("penance", ("Ada", *SOUND)),
        {"faction": "church", "frame": "warden"},
    )
    for name in ("Ada", "Bo"):
        saga.do(ADA, "enlist", name=name, **casket)
    for names, code in ((ADAS, "name_taken"), (BLANKS, "bad_text")):
        for name in names:
            assert saga.attempt(SERVER, "sign_up", name=name, club="", guest="g") == code
            assert saga.attempt(BRAM, "enlist", name=name, **casket) == code
            assert saga.attempt(0, "correct", sheet=2, field="name", value=name, reason="x") == code


def test_so_does_a_campaign_of_armies():
    saga = LocalCampaign("damn")
    saga.do(ADA, "muster", list="army,unit,name\nAda,Leader,Tom")
    assert saga.attempt(BRAM, "muster", list=f"army,unit\n{ADAS[0]},Leader") == "name_taken"
    assert saga.attempt(ADA, "recruit", unit="Veterans", name="Tom\u2063") == "name_taken"
    assert saga.attempt(ADA, "recruit", unit="Veterans", name=BLANKS[0]) == "illegal_list"
    saga.do(ADA, "recruit", unit="Veterans", name="Tom")
    assert saga.card("Tom 2")


async def test_a_new_name_lasts_and_leaves_earlier_battles_alone(server):
    async with connect(server.url, name="Guest 1234") as client:
        earlier = await client.create("damn", guide="quick")
        with pytest.raises(Refused, match="limit is 40"):
            await client.rename("x" * 41)
        await client.rename("Ada")
        later = await client.create("damn", guide="tutorial")
    async with connect(server.url, token=client.token) as again:
        last = await again.create("damn")
    names = [battle.view.seats[0].name for battle in (earlier, later, last)]
    assert names == ["Guest 1234", "Ada", "Ada"]
    async with connect(server.url) as nobody:
        with pytest.raises(Refused, match="say hello with a name"):
            await nobody.rename("Bo")
