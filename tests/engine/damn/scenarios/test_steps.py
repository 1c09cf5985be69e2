"""What the manual says of steps, tests and units, in scenarios of a rule or two."""

import random

import pytest

from tests.support.logs import LocalBattle
from tests.support.staged import Stage
from tests.support.tiny import TINY, changed, with_rule
from warlog_engine.damn.model import events
from warlog_engine.damn.rules import combat, objectives
from warlog_engine.damn.scenarios.files import reading

LEFT_HAS = '[0, 0, 2, 4]\nunits = ["Leader"]'


def left_has(text, units):
    return changed(text, (LEFT_HAS, f"[0, 0, 2, 4]\nunits = [{units}]"))


def each_round(steps):
    return with_rule(f'on = "round_end"\nroles = "Left"\nthen = [{steps}]')


def test_a_vehicle_of_its_own_is_no_tank_or_gun_unless_it_says_so():
    cart = '{ kind = "vehicle", name = "Cart", stats = "1/1/1/1"'
    (role, _) = reading.read(left_has(TINY, f'{cart} }}, {cart}, tags = "gun" }}, "Tank"')).roles
    tags = [{"vehicle", "tank", "gun"} & set(line.profile.tags) for line in role.units]
    assert tags == [{"vehicle"}, {"vehicle", "gun"}, {"vehicle", "tank", "gun"}]


def test_a_rules_different_marks_neither_replace_nor_grow_each_other():
    marks = (
        f'{{ do = "mark", units = "role own", gives = {{ {gift} }} }}'
        for gift in ("damage = 2", "armor = 1", "immune = false")
    )
    stage = Stage(each_round(", ".join(marks)))
    stage.end_round()
    leader = stage.unit(stage.one("leader", "left"))
    held = [(mark.gives, mark.stacks) for mark in leader.marks.values()]
    assert held[:2] == [({"damage": 2}, 1), ({"armor": 1}, 1)]
    assert not combat.is_immune(leader)


@pytest.mark.parametrize("on", ["attack", "slew", "slain"])
@pytest.mark.parametrize(("unit", "kind"), [("Heavy Cavalry", "melee"), ("Tank", "ranged")])
def test_a_rule_knows_the_kind_of_attack_that_set_it_off(on, unit, kind):
    say = '{ do = "if", when = "%s", then = { do = "say", text = "%s" } }'
    steps = ", ".join(say % (one, one) for one in ("melee", "ranged"))
    text = with_rule(f'on = "{on}"\nwhen = "{kind}"\nthen = [{steps}]')
    stage = Stage(left_has(text, f'"{unit}"'))
    attacker, victim = stage.put("R1", (4, 0)), stage.put("B1", (6, 0))
    stage.unit(victim).health = 1
    assert stage.act(attacker, {"armor": 1}, target=victim) is None
    assert [news for _, news in stage.battle.scenario.news] == [kind]


def test_a_wanderer_keeps_to_the_part_of_its_zone_that_it_is_in():
    wander = '{ do = "each", units = "role own", then = { do = "wander", inside = "Old Mill" } }'
    stage = Stage(changed(each_round(wander), ("[4, 0, 1, 1]", "[[4, 0, 1, 1], [1, 3, 1, 1]]")))
    leader = stage.put(stage.one("leader", "left"), (1, 3))
    stage.end_round()
    assert stage.rolls("movement") and stage.cell(leader) == (1, 3)


def test_an_if_does_not_tell_where_a_hidden_unit_is():
    ask = '{ do = "if", when = "zone home", then = { do = "say", text = "{Unit} is home." } }'
    text = each_round(f'{{ do = "each", units = "role own", then = {ask} }}')
    stage = Stage(left_has(text, '"Leader", "Special Forces"'))
    assert stage.unit(stage.one("special-forces")).hidden
    stage.end_round()
    assert [news for _, news in stage.battle.scenario.news] == ["Leader R1 is home."]


def test_units_are_counted_once_between_two_events(monkeypatch):
    stage, scans, tagged = Stage(TINY), [], objectives.tagged
    monkeypatch.setattr(objectives, "tagged", lambda *asked: scans.append(1) or tagged(*asked))

    def two_live():
        return objectives.SIDE_PREDICATES["alive"](stage.battle, 0, "2", "leader")

    assert (two_live(), two_live(), len(scans)) == (True, True, 1)
    stage.remove(stage.one("leader"))
    assert not two_live()


def test_a_claim_is_the_new_owners_without_roles():
    text = with_rule('on = "claim"\nthen = { do = "count", counter = "Score", add = 2 }')
    stage = Stage(changed(text, ("[4, 0, 1, 1]", "[4, 0, 1, 1]\nclaim = true")))
    stage.put(stage.one("leader", "right"), (4, 0))
    stage.end_round()
    assert (stage.count("score", "left"), stage.count("score", "right")) == (0, 2)


def test_an_army_that_is_all_recruited_is_not_led_and_keeps_its_panel():
    steps = (
        '{ do = "recruit", units = "role Right" }, '
        '{ do = "if", role = "Right", when = "not led", then = { do = "say", text = "Lost." } }'
    )
    battle = LocalBattle(options={"scenario": each_round(steps), "cohesion": True})
    journal = battle.shadowed().start().journal
    while waiting := journal.decider.waiting(journal.state):
        battle.do(waiting[0].seat, waiting[0].default)
    assert journal.view(None).mission.events == ((1, "Lost."),)


@pytest.mark.parametrize(("on", "acts_in"), [("start", 1), ("round_start", 2), ("round_end", 2)])
def test_when_an_arrival_first_acts(on, acts_in):
    rule = f'on = "{on}"\nroles = "Left"\nonce = true\nthen = {{ do = "arrive", units = "Medic" }}'
    stage = Stage(with_rule(rule))
    while not any(id in band.units for band in stage.battle.bands for id in stage.ids("medic")):
        stage.end_round()
    assert stage.battle.round == acts_in


@pytest.mark.parametrize(
    ("scenario", "tag", "far", "lost"),
    [
        ("capture-the-relic", "medic", (21, 24), 1),
        ("march-to-the-capital", "raiders", (15, 33), 0),
        ("empires-fall", "firebrand", (41, 11), 0),
    ],
)
def test_a_scenario_may_turn_isolation_off(scenario, tag, far, lost):
    stage = Stage(scenario)
    assert stage.act(stage.put(stage.one(tag), far), 6, action="wait") is None
    changes = [event.rule for event in stage.events if isinstance(event, events.CohesionSet)]
    assert changes == ["isolation"] * lost


def test_a_bot_sends_the_unarmed_on_when_their_comrades_attack():
    porters = '{ unit = "Infantry", name = "Porter", count = 4, damage = 0, range = 0 }'
    brawlers = '{ unit = "Infantry", count = 4, range = 0 }'
    text = left_has(f"groups = true\n{TINY}", f"{porters}, {brawlers}")
    battle = LocalBattle(options={"scenario": text}).start()
    journal, decider = battle.journal, battle.journal.decider
    while (prompt := decider.waiting(journal.state)[0]).kind != "turn" or prompt.seat:
        battle.do(prompt.seat, prompt.default)

    def ask(partial):
        return decider.options(journal.state, prompt, partial)

    order = decider.bots["sensible"](journal.view(0), ask, random.Random(0))
    assert (order["units"], order["order"]) == (["R1", "R2", "R3", "R4"], "advance")


def test_a_posted_lurker_starts_hidden_and_slips_away_from_a_wall_that_rises_at_once():
    wall = 'on = "start"\nthen = { do = "terrain", at = "Old Mill", into = "wall" }'
    text = left_has(with_rule(wall), '{ unit = "Special Forces", at = [4, 0] }')
    text = changed(text, ('units = ["Leader"]', 'units = [{ unit = "Leader", at = [7, 3] }]'))
    journal = LocalBattle(options={"scenario": text}).start().journal
    assert journal.view(1).board.rows[0] == "....#..."
    assert [journal.view(seat).pieces["R1"].cell for seat in (0, 1)] == [(3, 0), None]
