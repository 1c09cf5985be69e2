"""A deed's form offers what the rules accept, and no more."""

import random

import pytest

from tests.engine.campaign.test_armies import correct, founded
from tests.support import bulk
from tests.support.campaigns import ADA, BRAM, LocalCampaign
from warlog_engine.hosting.roles import ORGANISER
from warlog_replay.copies import copied


def trial(saga, deed, entrant=ADA, **fields):
    command = {"type": deed, "entrant": entrant, **fields}
    return saga.journal.decider.trial(saga.journal.state, command, with_choices=True)


def pilots(*counts):
    saga = LocalCampaign("penance", ("Ada", "Bram", "Cleo")[: len(counts)])
    for entrant, count in enumerate(counts, 1):
        for number in range(count):
            saga.do(entrant, "enlist", name=f"P{entrant}{number}", faction="church", frame="warden")
    return saga


def fill_in(saga, deed, command, rng):
    """As a player does: from top to bottom, picking any of what is offered."""

    def offer():
        return saga.journal.decider.trial(saga.journal.state, command, with_choices=True)

    for field in deed.blanks:
        name = field.name
        if field.kind == "sheets" or (field.kind == "text" and field.choices):
            picked = []
            while more := [one for one in offer().choices[name] if one not in picked]:
                picked.append(rng.choice(more))
                command[name] = picked if field.kind == "sheets" else ",".join(picked)
                is_whole = saga.journal.decider.trial(saga.journal.state, command).refusal is None
                if is_whole and rng.random() < 0.5:
                    break
        elif field.kind == "number":
            if field.is_optional and deed.who == "organiser" and rng.random() < 0.8:
                continue
            most = offer().most.get(name, field.most)
            command[name] = rng.randint(min(1, most), most)
        elif field.kind == "text":
            command[name] = None if field.is_optional else f"Name {saga.journal.number}"
        else:
            command[name] = rng.choice(offer().choices.get(name) or [field.choices[0][0]])
    return {name: value for name, value in command.items() if value is not None}


@pytest.mark.parametrize("seed", range(bulk(1, soak=20)))
@pytest.mark.parametrize("game", ["damn", "penance"])
def test_whatever_a_form_offers_is_accepted(game, seed):
    rng, done = random.Random(seed), set()
    saga = founded(("Ada", "Bram", "Cleo"), 13) if game == "damn" else pilots(3, 1, 0)
    if game == "damn":
        correct(saga, ADA, points=200)
        for _ in range(3):
            saga.do(ADA, "diplomacy", other=BRAM, pay=True)
        saga.correct("Leader", ADA, xp=40)
    endless = [one for one in saga.view.deeds if one.type not in ("correct", "finish", "goal_met")]
    for deed in rng.choices(endless, k=bulk(60, soak=200)):
        seat = rng.choice((1, 1, 2, 3)) if deed.who == "entrant" else ORGANISER
        command = {"type": deed.type, **({"entrant": seat} if seat else {"reason": "A whim"})}
        if saga.journal.decider.trial(saga.journal.state, command).refusal is None:
            assert saga.send(seat, filled := fill_in(saga, deed, command, rng)) is None, filled
            done.add(deed.type)
    assert "challenge" in done and len(done) > len(endless) / 2


def test_an_attack_is_offered_on_the_islands_in_reach_until_the_action_is_used():
    saga = founded(islands=13)
    before = copied(saga.journal.state)
    offered = trial(saga, "challenge").choices["ground"]
    assert saga.journal.state == before
    (home,) = saga.view.owned_by(ADA, "island")
    near = dict(home.cells)["Next to"].split(", ")
    assert offered == [saga.card(name).facts["ground"] for name in near]
    saga.do(ADA, "rest")
    assert trial(saga, "challenge").refusal.code == "used_up"
    assert trial(saga, "challenge", BRAM).refusal is None


def test_recruits_their_gear_and_their_number_are_held_to_the_purse():
    saga = founded()
    correct(saga, ADA, points=17)
    offered = trial(saga, "recruit", unit="veterans")
    assert "tank" in offered.choices["unit"] and "pistol" in offered.choices["gear"]
    assert offered.most == {"count": 2}
    assert trial(saga, "recruit", unit="veterans", gear="pistol").most == {"count": 1}
    assert "pistol" not in trial(saga, "recruit", unit="tank").choices["gear"]
    correct(saga, ADA, points=0)
    assert trial(saga, "recruit").refusal.code == "over_budget"


def test_a_duel_has_no_more_pilots_than_the_rival_can_meet():
    saga = pilots(2, 1)
    duel = {"ground": "cloister", "against": BRAM}
    assert trial(saga, "challenge", ground="cloister").choices["against"] == [BRAM]
    assert trial(saga, "challenge", **duel).choices["sheets"] == [1, 2]
    assert trial(saga, "challenge", **duel, sheets=[1]).choices["sheets"] == [1]
    refusal = trial(saga, "challenge", **duel, sheets=[1, 2]).refusal
    assert refusal.message == "Bram has only 1 pilot."
