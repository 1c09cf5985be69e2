import pytest

from tests.support.abilities import Stage
from tests.support.logs import LocalBattle
from warlog_engine.damn.model import events
from warlog_engine.damn.model.evolve import evolve
from warlog_engine.vocabulary import Rolled


def stage(*rules, **hero):
    return (
        Stage(objective=(0, 0, 1, 1))
        .set(*rules or ["morale"])
        .hero("infantry", **{"notoriety": 3} | hero)
    )


def checked(t, successes=9, unit="R1"):
    """Why it checked at the start of its turn and with what result, if it did."""
    t.give_turn(unit)
    t.spare_dice, dice = True, 3
    t.command(
        t.unit(unit).seat,
        {"type": "activate", "unit": unit},
        [6] * min(successes, dice) + [1] * (dice - successes) + [5] * 9,
    )
    found = [(e.rule, e.result) for e in t.events if isinstance(e, events.MoraleChecked)]
    t.do(unit)
    return found[0] if found else None


def outranked(t):
    return t.foe(9, notoriety=6, damage=1).do("B1", target="R1")


def outnumbered(t):
    return t.foe(6).foe((10, 16))


def frightened(t):
    return t.foe(9, tags=("fearsome",), damage=1).do("B1", target="R1")


def ambushed(t):
    return t.foe(9, damage=1).hide("B1").do("B1", target="R1")


def bereaved(t):
    t.friend((30, 0), "leader", health=1).friend((0, 20)).foe((31, 0))
    return t.do("B1", target="R2")


def decimated(t):
    t.friend((30, 0), health=1).friend((31, 0), health=1).foe((40, 0), "artillery")
    return t.do("B1", at=(30, 0))


def dislodged(t):
    evolve(t.battle, events.ObjectiveHeld(1, 0))
    return t.foe((0, 0)).next_round()


@pytest.mark.parametrize(
    ("trigger", "rule", "need"),
    [
        (outranked, "outranked", 1),
        (outnumbered, "outnumbered", 1),
        (ambushed, "ambushed", 2),
        (decimated, "losses", 2),
        (dislodged, "objective_lost", 2),
        (bereaved, "leader_lost", 3),
    ],
)
def test_each_trigger_needs_its_successes(trigger, rule, need):
    assert checked(trigger(stage()), need) == (rule, "passed")
    assert checked(trigger(stage()), need - 1) == (rule, "hesitation")
    assert checked(trigger(stage("flanking"))) is None


def test_a_unit_checks_once_at_its_worst_trigger_and_is_outranked_once_by_each_enemy():
    t = stage().foe(9, notoriety=6, damage=1).hide("B1").do("B1", target="R1")
    assert (checked(t)[0], checked(t.do("B1", target="R1"))) == ("ambushed", None)


def pool(t):
    t.do()
    return next(e.pool for e in t.events if isinstance(e, Rolled) and e.purpose == "morale")


def test_the_modifiers():
    assert pool(ambushed(stage()).friend(kind="leader"))[1:] == [("leader", 1)]
    assert pool(ambushed(stage(tags=("zealous",))))[1:] == [("zeal", 1)]
    assert pool(outranked(stage(tags=("zealous",))))[1:] == []
    assert pool(frightened(stage()))[1:] == [("fear", -2)]
    assert pool(frightened(stage(notoriety=1)))[1:] == [("fear", -2), ("one_die", 2)]
    t = stage().friend((0, 20), "leader").friend((30, 0), "hq").wound("R3", 60)
    assert pool(ambushed(t))[1:] == [("lost_hq", -1)]


def test_a_unit_never_needs_more_successes_than_it_has_dice():
    t = bereaved(stage(notoriety=1)).do()
    assert events.MoraleChecked("R1", "leader_lost", "passed") in t.events


def test_the_difficulty_sets_the_face_that_is_needed():
    t = outranked(stage().set("morale", difficulty=6)).do()
    assert events.MoraleChecked("R1", "outranked", "hesitation") in t.events


@pytest.mark.parametrize(("gap", "result"), [(3, "passed"), (4, "hesitation")])
def test_the_iron_will_of_magnus_adds_one_to_morale_dice_too(gap, result):
    t = outranked(Stage("iron-will").set("morale").hero("infantry", notoriety=3))
    t.friend((10, 10 + gap), "magnus").quick("R2").do("R2").do(dice={"morale": 3})
    assert events.MoraleChecked("R1", "outranked", result) in t.events


def failed(face, **order):
    t = outranked(stage().ground("*", 10, 12, 1, 1))
    return t.do(dice={"morale": 1, "failure": face, "direction": 3}, **order)


def test_panic_flees_six_inches_and_its_move_and_ends_the_turn():
    t = failed(1, target="B1")
    assert (t.cell("R1"), t.lost("B1"), t.unit("R1").spent) == ((10, 19), 0, True)


@pytest.mark.parametrize("face", [2, 3])
def test_disarray_spoils_the_order_and_allows_only_a_move_into_cover(face):
    t = failed(face, target="B1")
    assert (t.battle.active.unit, t.reachable("R1")) == ("R1", {(10, 10), (10, 12)})
    assert (t.act("R1", target="B1"), t.act("R1", to=(10, 11))) == ("cannot_act", "in_disarray")


@pytest.mark.parametrize(("face", "damage", "armor"), [(4, 1, 1), (5, 1, 1), (6, 3, 2)])
def test_hesitation_and_resolve_change_its_dice(face, damage, armor):
    t = failed(face, target="B1").foe(3)
    assert (t.lost("B1"), t.armor(attacker="B2")) == (damage, armor)


@pytest.mark.parametrize(("face", "dealt"), [(2, 0), (6, 4 + 1)])
def test_a_unit_in_disarray_makes_no_free_attack(face, dealt):
    t = Stage().set("morale").ground("+", 10, 13).hero("stormrider").foe((12, 13)).foe((8, 13))
    t.do(dice={"morale": 1, "failure": face}, to=(10, 13))
    assert (t.cell("R1"), sum(t.lost("B1", "B2"))) == ((10, 13), dealt)


def test_a_unit_that_is_in_disarray_or_prone_cannot_jump_instead_of_moving():
    def dash(t, to):
        return t.command(0, {"type": "quick", "unit": "R1", "using": "lightning-speed", "at": to})

    shaken = Stage().set("morale").ground("+", 10, 20).hero("stormrider").foe(2).foe(4)
    shaken.do(dice={"morale": 1, "failure": 2}, to=(5, 10))
    assert (dash(shaken, (5, 10)), dash(shaken, (10, 20))) == ("in_disarray", None)
    prone = Stage("seismic-slam").hero("stormrider").foe(2, "earthshaker").use("B1")
    prone.give_turn("R1")
    assert dash(prone, (5, 10)) == "cannot_act"


def cohesion_of(units, themes=(), ally=()):
    lists = [
        {"units": units, "themes": list(themes)},
        "solo",
        {"units": ["beast"], "themes": list(ally)},
        "solo",
    ]
    options = {"squads": lists, "team": 2, "cohesion": True}
    return LocalBattle(options=options).start().journal.state.game.forces[0].cohesion


def test_cohesion_is_the_leader_and_likeness_and_themes_less_clashes():
    units = ["leader", {"unit": "infantry", "count": 7}, {"unit": "beast", "count": 2}]
    assert cohesion_of(units) == 5 + 2
    assert cohesion_of(units[1:]) == 2 + 2
    assert cohesion_of(units, ["cats", "knives"]) == 5 + 2 + 2
    assert cohesion_of(units, ["cats", "dogs"], ally=["fish"]) == 5 + 2 + 2 - 2


def test_cohesion_breaks_when_the_leader_falls_and_when_a_unit_strays():
    assert bereaved(stage("cohesion")).battle.forces[0].cohesion == 7 - 3
    assert [
        stage("cohesion").friend(gap).foe(30).do().battle.forces[0].cohesion for gap in (11, 12)
    ] == [7, 6]


def test_at_low_cohesion_a_unit_must_check_or_lose_its_action_and_none_combine():
    t = stage("cohesion", "commands").friend(kind="leader").friend((9, 10)).foe(9)
    evolve(t.battle, events.CohesionSet(0, 4, ""))
    assert (t.deals(), t.deals(dice={"morale": 1}), t.act("R1", target="B1")) == (
        2,
        0,
        "cannot_act",
    )
    assert t.act("R2", using="coordinate", target="B1", others=["R1", "R3"]) == "not_now"
