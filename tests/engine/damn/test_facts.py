"""What programs read: the view's facts, the story's typed lines, and a refusal's faults."""

import pickle

from tests.support.abilities import Stage
from tests.support.logs import LocalBattle
from tests.support.scripted import RULES, ScriptedTable
from warlog_engine.damn.model import events
from warlog_engine.damn.model.facts import UnitFacts
from warlog_engine.damn.rules import objectives
from warlog_engine.view import Presentation


def presented(table):
    out = Presentation()
    for event in table.events:
        RULES.present(table.battle, event, 0, out)
    return out


def test_the_facts_give_the_round_the_objective_and_what_each_unit_is():
    table = ScriptedTable(objective=(18, 8, 4, 4), rounds=7)
    table.place("R1", "artillery-specialist", (2, 2))
    table.place("B1", "infantry", (9, 9), gear=["pistol"])
    table.give_turn("R1")
    table.afflict("B1", "poisoned", 2)
    RULES.evolve(table.battle, events.ObjectiveHeld(2, 1))
    facts = RULES.scene(table.battle, None).facts
    assert (facts.round, facts.last_round) == (1, 7)
    assert (facts.objective, facts.holder, facts.rounds_held) == ((18, 8, 4, 4), 1, 2)
    assert facts.units == {
        "R1": UnitFacts("land", 2, False, (), can_board=True),
        "B1": UnitFacts("land", 0, False, (("poisoned", 2),), can_board=True),
    }
    assert facts.weapons["pistol"] == table.battle.abilities["pistol"].weapon


def test_an_attack_is_told_in_typed_lines_and_patches_no_fact_unless_it_kills():
    table = Stage().hero("infantry").foe(armor=1).do(target="B1")
    out = presented(table)
    assert [(line.kind, line.seat, line.pieces, line.roll) for line in out.story][:4] == [
        ("attacked", None, ("R1", "B1"), 0),
        ("roll", 0, ("R1",), 1),
        ("roll", 1, ("B1",), 2),
        ("damaged", None, ("B1",), 0),
    ]
    assert "facts" not in out.patch
    table = Stage().hero("infantry").foe(health=1).foe(5).do(target="B1")
    assert presented(table).patch["facts"]["destroyed"] == (table.unit("B1").profile.cost, 0)


def test_a_list_with_several_faults_lists_them():
    refusal = RULES.read_list('[[units]]\nunit = "leeder"\n[[units]]\nunit = "tanc"')
    assert [fault.place for fault in refusal.faults] == ["line 1", "line 3"]


def test_a_scenario_survives_pickling_whole_and_leaves_its_cache_behind():
    battle = LocalBattle(options={"scenario": "great-harvest"}).start().play(until=12)
    game = battle.journal.state.game
    objectives.holders(game, "middle", 0)
    copy = pickle.loads(pickle.dumps(game))
    assert (copy, len(copy.scenario.memo), bool(game.scenario.memo)) == (game, 0, True)
