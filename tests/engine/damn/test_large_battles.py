"""Groups, standing orders, teams, and more than two sides."""

import pytest

from tests.support.abilities import Stage
from tests.support.logs import LocalBattle, as_sent, check
from tests.support.scripted import RULES, LoadedPlay, ScriptedTable
from warlog_engine.damn.model.commands import LARGEST_GROUP


def line(**options):
    """Three Red in a row, and Blue far to the east."""
    t = Stage(groups=True, **options).hero("infantry", notoriety=3, movement=2, damage=20)
    t.friend((10, 11)).friend((10, 12)).foe(16).foe((50, 20))
    t.give_turn("R1")
    return t


def order(t, kind="group", **fields):
    return t.command(0, {"type": kind, **fields}, 5)


@pytest.mark.parametrize(
    ("fields", "cell", "damage"),
    [
        ({"order": "hold"}, (10, 10), 0),
        ({"order": "attack"}, (14, 10), 40),
        ({"order": "advance"}, (10, 4), 0),
        ({"order": "advance", "to": (40, 10)}, (16, 10), 40),
    ],
)
def test_a_group_takes_its_turns_at_once_and_then_the_other_side_goes(fields, cell, damage):
    t = line(objective=(10, 0, 1, 1))
    assert order(t, units=["R1", "R2"], **fields) is None
    assert (t.cell("R1"), t.lost("B1"), t.battle.to_act) == (cell, damage, 1)
    assert list(t.battle.forces[0].ready) == ["R3"]


def test_a_group_goes_round_a_wall_and_never_shells_a_friend():
    t = Stage(groups=True).ground("#", 12, 5, 1, 19).hero("heavy-cavalry", movement=5).foe((40, 0))
    t.friend((20, 0), "artillery").friend((41, 0))
    t.give_turn("R1")
    order(t, units=["R1", "R2"], order="advance", to=(20, 10))
    assert (t.cell("R1")[0] > 12, t.lost("R3")) == (True, 0)


@pytest.mark.parametrize(("allowed", "lost"), [(False, (2, 5, 0)), (True, (0, 5, 5))])
def test_a_group_that_may_use_abilities_heals_and_throws_grenades(allowed, lost):
    t = Stage(groups=True).hero("marine", notoriety=3).foe(8).foe(9)
    t.friend((0, 0), "medic").friend((0, 1), damage=0).wound("R3", 2)
    t.give_turn("R1")
    assert order(t, units=["R1", "R2"], order="hold", abilities=allowed) is None
    assert t.lost("R3", "B1", "B2") == lost


@pytest.mark.parametrize("friend", [9, 30])
def test_a_group_throws_no_grenade_at_a_friend_or_for_nothing(friend):
    t = Stage(groups=True).hero("marine", notoriety=3).foe(8).friend(friend)
    t.give_turn("R1")
    order(t, units=["R1"], order="hold", abilities=True)
    assert (t.unit("R1").used, t.lost("B1", "R2")) == ({}, (5, 0))


@pytest.mark.parametrize(("inches", "used"), [(8, {"stoneform": 1}), (30, {})])
def test_a_group_keeps_a_quick_bonus_until_an_enemy_is_near(inches, used):
    t = Stage(groups=True).hero("infantry", notoriety=3, abilities=["stoneform"]).foe(inches)
    t.give_turn("R1")
    step = {"type": "group", "units": ["R1"]}
    (freed,) = [one for one in t.options(step).options if one.command.get("abilities")]
    order(t, **t.options(as_sent(freed.command)).options[2].command)
    assert t.unit("R1").used == used


def test_bad_group_orders_are_refused():
    t = line()
    assert [
        order(t, units=["R1"]),
        order(t, units=["R1", "B1"], order="hold"),
        order(t, order="hold", to=(1, 1)),
        order(t, order="advance", to=(99, 1)),
        order(t, "carry_on"),
    ] == ["incomplete", "not_your_unit", "bad_aim", "bad_aim", "no_orders"]
    t = Stage().hero("infantry").foe()
    t.give_turn("R1")
    assert order(t, order="hold") == "no_groups"


def test_a_standing_order_runs_until_it_is_changed_at_one_command_a_round():
    t = line()
    order(t, "standing", order="advance", to=(10, 23))
    assert (t.cell("R1"), t.battle.forces[0].ready) == ((10, 16), {})
    t.turn("B1", 5), t.turn("B2", 5)
    assert (t.battle.round, t.options().options[0].command) == (2, {"type": "carry_on"})
    order(t, "standing", units=["R1"], order="none")
    order(t, "carry_on")
    assert (t.cell("R1"), t.cell("R3")[1] > 20) == ((10, 16), True)
    t.turn("B1", 5)
    assert [option.piece for option in t.options().options if option.piece] == ["R1"]


def test_a_gang_battle_on_standing_orders_takes_about_a_command_a_round():
    options = {"size": "gang", "squads": ["legion-of-war-eternal", "wild-riders"], "preset": "full"}
    battle = LocalBattle(options=options).start()
    for seat in (0, 1):
        battle.do(seat, {"type": "deploy_rest"})
    journal, ordered = battle.journal, set()
    while waiting := journal.decider.waiting(journal.state):
        seat = waiting[0].seat
        battle.do(
            seat,
            {"type": "carry_on"} if seat in ordered else {"type": "standing", "order": "attack"},
        )
        ordered.add(seat)
    assert (journal.number < 50, sum(journal.state.game.scores) > 100) == (True, True)
    assert check(battle.file()).verdict == 0


def test_a_group_is_the_first_thirty_that_are_ready():
    horde = {"units": [{"unit": "infantry", "count": 40}]}
    battle = LocalBattle(options={"size": "gang", "squads": [horde, "solo"]}).start()
    for seat in (0, 1):
        battle.do(seat, {"type": "deploy_rest"})
    battle.do(1, {"type": "group", "order": "hold"})
    battle.do(0, {"type": "group", "order": "hold", "kind": "Infantry"})
    assert len(battle.journal.state.game.forces[0].ready) == 40 - LARGEST_GROUP


def test_sides_alternate_and_team_mates_take_turns_with_their_own_units():
    t = ScriptedTable(sides=(0, 1, 0))
    for unit, seat in (("R1", 0), ("R2", 0), ("R3", 2), ("B1", 1), ("B2", 1), ("B3", 1)):
        t.place(unit, "infantry", (3 * len(t.battle.units), 0), seat=seat)
    t.begin([6, 1])
    assert t.command(0, {"type": "turn", "unit": "R3", "action": "wait"}) == "not_your_unit"
    assert t.turn("R1", target="R3") == "bad_target"
    assert [t.turn(unit) for unit in ("R1", "B1", "R3", "B2", "R2")] == [None] * 5


def test_with_three_sides_the_one_that_destroyed_most_wins_at_the_limit():
    t = ScriptedTable(sides=(0, 1, 2), rounds=1)
    t.place("G1", "leader", (0, 0))
    for x, unit in enumerate(("R1", "R2", "B1"), 2):
        t.place(unit, "infantry", (x, 0))
    t.begin()
    t.turn("G1", {"armor": 1}, target="R1")
    t.turn("R2"), t.turn("B1")
    assert (t.battle.scores, RULES.result(t.battle)) == ([0, 0, 6], ("round_limit", 2))


@pytest.mark.parametrize(
    "until", [0, 9, 11, 24], ids=["mustering", "mustered", "deploying", "fighting"]
)
def test_when_one_of_three_sides_concedes_the_others_play_on(until):
    battle = LocalBattle(options={"sides": 3}).start().play(("sensible",), until=until)
    journal = battle.journal
    leaver = journal.decider.waiting(journal.state)[0].seat
    battle.do(leaver, {"type": "concede"})
    assert battle.attempt(leaver, {"type": "concede"}).code == "wrong_phase"
    battle.play(("sensible",), until=journal.number + 12)
    assert not any(p.cell for p in journal.view(None).pieces.values() if p.seat == leaver)
    assert journal.view(None).out == (leaver,)
    battle.do((leaver + 1) % 3, {"type": "concede"})
    outcome = journal.summary.outcome
    assert (outcome.reason, outcome.winner, check(battle.file()).verdict) == (
        "concession",
        (leaver + 2) % 3,
        0,
    )


def test_a_borrowed_unit_takes_no_standing_order_and_goes_back_when_its_master_is_out():
    t = Stage("madness-of-the-void", groups=True, sides=(0, 1, 2))
    t.hero("seraphis", health=1).foe(3).add("G1", 9).use(dice={"resistance": 1})
    t.give_turn("B1")
    assert order(t, "standing", units=["B1"], order="attack") == "not_your_unit"
    assert t.do("G1", target="R1").unit("B1").seat == 1


@pytest.mark.parametrize(("leaver", "lost"), [(0, 0), (2, 1)])
def test_a_cloud_leaves_the_table_with_the_side_that_made_it(leaver, lost):
    t = Stage("plaguebringer", sides=(0, 1, 2))
    t.hero("morthal").foe(3).add("G1", 20).use()
    assert RULES.withdraw(t.battle, leaver, LoadedPlay(t.battle, 5)) is None
    assert t.do("B1").lost("B1") == lost
