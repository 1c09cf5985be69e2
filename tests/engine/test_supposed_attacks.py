"""The odds of a supposed attack are those that play shows and rolls."""

from fractions import Fraction

import pytest

from tests.support.arena import RULES as PENANCE
from tests.support.arena import Arena
from tests.support.logs import as_sent
from tests.support.scripted import RULES as DAMN
from tests.support.scripted import ScriptedTable
from warlog_engine.damn.catalogue import UNIT_GROUPS, catalogue
from warlog_engine.vocabulary import Refusal


def damn(attacker, target, theirs=None, **situation):
    parties = {"attacker": {"unit": attacker}, "target": {"unit": target, **(theirs or {})}}
    return DAMN.query("attack_odds", parties | situation)


def dice(answer):
    return [pool["dice"] for pool in answer["odds"][0]["pools"]]


def test_three_dice_against_two_kill_two_health_three_times_in_sixteen():
    answer = damn("Veterans", "Infantry")
    assert (dice(answer), answer["health"], answer["kill"]) == ([3, 2], 2, "3/16")
    assert damn("3D/0A/1M/1N", "Infantry", {"health": 1})["kill"] == "1/2"


def test_a_supposed_attack_has_the_pools_that_are_rolled_in_play():
    table = ScriptedTable("..........**\n" * 2, rules=("flanking",))
    table.place("R1", "veterans", (1, 0), perks=["sharpshooter"])
    table.place("B1", "tank", (10, 0), facing="east")
    table.act("R1", 1, target="B1")
    situation = {"distance": 9, "flank": True, "options": {"flanking": True}}
    answer = damn("veterans + sharpshooter", "Tank", {"terrain": "Forest"}, **situation)
    assert dice(answer) == [sum(n for _, n in pool) for pool in table.pools()] == [5, 6]


def test_a_friends_aura_counts():
    party = {"unit": "Veterans", "friends": ["Leader"]}
    asked = {"attacker": party, "target": {"unit": "Infantry"}, "options": {"notoriety": True}}
    assert dice(DAMN.query("attack_odds", asked)) == [4, 2]


@pytest.mark.parametrize(
    ("attacker", "target", "situation", "code"),
    [
        ("Infantry", "Tank", {"distance": 13}, "out_of_range"),
        ("Infantry", "Tank", {"distance": 9, "options": {"weather": "storm"}}, "out_of_range"),
        ("Armored Transport", "Tank", {}, "unarmed"),
        ("Infantry + Ray Gun 9", "Tank", {}, "unknown_unit"),
        ("Infantry", "Tank", {"using": "Fireball"}, "unknown_ability"),
        ("Infantry", "Tank", {"options": {"rounds": 3}}, "bad_setup"),
    ],
)
def test_what_play_would_refuse_is_refused(attacker, target, situation, code):
    assert damn(attacker, target, **situation).code == code


def test_every_unit_can_be_supposed_on_either_side():
    units = [id for id, entry in catalogue().units.items() if entry.group in UNIT_GROUPS]
    answers = [damn(one, other) for one, other in zip(units, units[::-1], strict=True)]
    refused = [one for one in answers if isinstance(one, Refusal)]
    assert {one.code for one in refused} <= {"unarmed", "bad_target", "out_of_range"}
    assert len(refused) < len(units) / 4
    for answer in (one for one in answers if one not in refused):
        assert sum(map(Fraction, answer["odds"][0]["chances"].values())) == 1


def test_a_supposed_attack_in_penance_has_the_odds_that_play_shows():
    arena = Arena(
        terrain={(4, 4): "*"},
        heights={(3, 4): 1},
        R1={"heat": 5},
        B1={"facing": "east", "guard": 1},
    )
    shown = as_sent(arena.preview("cleave"))
    parties = {
        "attacker": {"casket": "church warden", "heat": 5, "height": 1},
        "target": {"casket": "elves scout", "terrain": "forest", "guard": 1, "health": 7},
    }
    answer = as_sent(PENANCE.query("attack_odds", parties | {"side": "rear", "using": "Cleave"}))
    assert [(one["pools"], one["chances"]) for one in answer["odds"]] == [
        (one["pools"], one["chances"]) for one in shown
    ]
    lethal = [
        Fraction(chance) for damage, chance in shown[1]["chances"].items() if int(damage) >= 7
    ]
    assert Fraction(answer["kill"]) == sum(lethal) > 0
    assert PENANCE.query("attack_odds", parties | {"spends": ["exposed_weakness"]}).code
