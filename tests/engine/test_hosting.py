"""What tournaments and campaigns do alike."""

import re

import pytest

from tests.support.campaigns import LocalCampaign
from tests.support.tournaments import LocalTournament
from warlog_client.browser.sources import modules
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.tournament.tiebreaks import TIEBREAKS
from warlog_engine.vocabulary import SERVER
from warlog_replay import rebuild
from warlog_replay.checkpoints import Checkpoint


def tournament():
    event = LocalTournament(2)
    event.do("pair")
    event.do("begin")
    return event, lambda seat, type, **fields: event.do(type, seat, **fields)


def campaign():
    saga = LocalCampaign("penance")
    for seat in (1, 2):
        saga.do(seat, "enlist", name=f"Pilot {seat}", faction="church", frame="warden")
    (ground, _), *_ = saga.view.deeds[1].blanks[0].choices
    saga.do(1, "challenge", ground=ground, against=2)
    saga.do(2, "accept")
    return saga, saga.do


both = pytest.mark.parametrize("in_battle", [tournament, campaign])


@both
def test_every_line_of_the_story_has_a_kind_and_names_its_entrant_and_roll(in_battle):
    host, _ = in_battle()
    steps = rebuild.steps(host.entries)
    story = [line for j, step in steps if j.number for line in j.present(step, None).story]
    assert all(line.kind for line in story)
    assert [line.seat for line in story if line.kind == "entered"] == [1, 2]
    rolls = [line.roll for line in story if line.kind == "roll"]
    assert rolls == list(range(1, host.journal.dice.rolls + 1))


@both
def test_a_state_from_a_checkpoint_goes_on_giving_its_battle_orders(in_battle):
    host, do = in_battle()
    host.journal = journal = Checkpoint(host.journal).open()
    do(SERVER, "claim", entrant=2, guest="another")
    do(ORGANISER, "reissue", link="referee", reason="It was shown to the room")
    opening, *orders = journal.decider.deliveries(journal.state, journal.hash)
    assert [type(one.command).__name__ for one in orders] == ["Reseat", "ReplaceReferees"]
    assert {one.log for one in orders} == {opening.log}
    assert orders[0].command.guest == "another"


def test_the_browser_names_every_tie_break():
    named = re.findall(r"^  (\w+): ", modules()["tournament/tiebreaks.js"], re.MULTILINE)
    assert named == list(TIEBREAKS)
