"""Lists before both are in, and hidden units."""

import copy
import random

import msgspec
import pytest

from tests.engine.damn.scenarios.test_whole_scenarios import any_act
from tests.support import bulk
from tests.support.abilities import Stage
from tests.support.logs import LocalBattle, assert_alike, check
from tests.support.scripted import ScriptedTable
from warlog_engine.damn.model import events
from warlog_engine.damn.model.evolve import evolve
from warlog_engine.damn.rules import movement
from warlog_engine.grids.squares import squares
from warlog_engine.view import REFEREE
from warlog_engine.vocabulary import SERVER, Refusal
from warlog_replay.verify import Verdict

SHADOWS = {
    "units": [
        {"unit": "vex"},
        {"unit": "sky-tyrant"},
        {"unit": "special-forces", "count": 3, "gear": ["Combat Knife", "Energy Shield"]},
        {"unit": "large-beast", "abilities": ["Stealth"]},
        {"unit": "scout"},
        {"unit": "marine"},
        {"unit": "artillery"},
    ]
}
MEDDLING = ("hide_unit", "reveal_unit", "adjust_unit", "set_terrain", "call_check")


def elsewhere(rng, state, viewer):
    """The same battle, but with the units that a seat cannot see in other places."""
    other = copy.deepcopy(state)
    game = other.game
    for unit in game.units.values():
        if unit.hidden and unit.seat != viewer:
            free = (unit.rect_at(cell) for cell in rng.sample(squares(game.setup.map.bounds), 200))
            rect = next(
                r
                for r in free
                if movement.has_room(game, unit, r) and not game.hidden_places.near(r)
            )
            evolve(game, events.MovedHidden(unit.id, rect[:2], rng.choice(["east", "west"])))
    return other


@pytest.mark.parametrize("seed", range(bulk(3, soak=40)))
def test_nothing_that_a_seat_gets_depends_on_where_hidden_enemies_are(seed):
    rng, hidden_steps = random.Random(seed), []

    def compare(battle, step):
        journal = battle.journal
        state = journal.state
        hidden = [unit for unit in state.game.units.values() if unit.hidden]
        hidden_steps.extend(hidden[:1])
        record = msgspec.msgpack.decode(step.entry.public)
        assert "crept" not in [event["type"] for event in record.get("events", ())]
        command = record.get("command", {})
        if command.get("unit") in was_hidden and ("to" in command or "by" not in command):
            pytest.fail(f"the command of a hidden unit is public: {record['command']}")
        was_hidden[:] = [unit.id for unit in hidden]
        for seat in (0, 1) if hidden else ():
            other = elsewhere(rng, state, seat)
            assert_alike(journal, other, step, seat, rng)

    options = {
        "preset": "full",
        "budget": 200,
        "map": "crossroads",
        "rounds": 4,
        "groups": seed % 2 > 0,
    }
    battle = LocalBattle(seed, options=options, on_step=compare, terms={"referee": "GM"})
    journal, was_hidden = battle.journal, []
    battle.shadowed().start()
    for seat in (0, 1):
        battle.do(seat, {"type": "bring_list", "list": SHADOWS})
    acts = [act for act in journal.decider.query("acts", {})["acts"] if act["type"] in MEDDLING]
    while journal.summary.outcome is None:
        battle.play(("random", "sensible"), until=journal.number + 3)
        battle.attempt(SERVER, any_act(rng, journal.view(REFEREE), acts))
    assert len(hidden_steps) > 10


def test_a_list_is_secret_until_both_are_in():
    def after_red_brings(unit):
        battle = LocalBattle().start()
        step = battle.do(0, {"type": "bring_list", "list": {"name": unit, "units": [unit]}})
        journal = battle.journal
        assert unit.encode() not in battle.file() + step.entry.parts[1]
        choice = journal.decider.options(journal.state, journal.prompt(1, None), {})
        return battle, (journal.view(1), journal.view(None), choice, journal.present(step, 1).lines)

    (battle, seen), (_, other) = after_red_brings("bloodfang"), after_red_brings("frostbear")
    assert seen == other
    battle.do(1, {"type": "pick_squad", "squad": "outriders"})
    assert battle.journal.view(None).pieces["R1"].name == "The Bloodfang R1"


def with_a_lurker(at=(4, 0), mover="heavy-infantry"):
    table = ScriptedTable()
    table.place("R1", mover, (0, 0))
    table.place("B1", "infantry", (12, 0))
    table.place("B2", "special-forces", at)
    evolve(table.battle, events.Hid("B2"))
    table.give_turn("R1")
    return table


def test_options_odds_and_paths_near_a_hidden_unit_are_those_of_an_empty_square():
    near, far = with_a_lurker(), with_a_lurker((30, 15))
    for partial in (
        {"unit": "R1"},
        {"unit": "R1", "to": (4, 0)},
        {"unit": "R1", "to": (8, 0), "action": "attack", "target": "B1"},
        {"unit": "R1", "action": "attack", "target": "B2"},
    ):
        assert near.options({"type": "turn"} | partial) == far.options({"type": "turn"} | partial)
    assert isinstance(near.options({"type": "turn"} | partial), Refusal)


@pytest.mark.parametrize("to", [(4, 0), (8, 0)], ids=["onto it", "through it"])
def test_a_move_into_a_hidden_unit_is_accepted_and_stops_short(to):
    table = with_a_lurker()
    assert table.turn("R1", to=to) is None
    assert (table.cell("R1"), table.unit("B2").hidden) == ((3, 0), False)


def test_an_attack_that_the_stop_puts_out_of_reach_is_lost():
    table = with_a_lurker(mover="lancer")
    assert table.turn("R1", to=(11, 0), target="B1") is None
    assert events.Thwarted("R1") in table.events


def test_a_flier_passes_over_a_hidden_unit_but_cannot_stop_on_it():
    over, onto = (with_a_lurker(mover="tyrix") for _ in range(2))
    over.turn("R1", to=(8, 0))
    onto.turn("R1", to=(4, 0))
    assert (over.cell("R1"), over.unit("B2").hidden, onto.cell("R1")) == ((8, 0), True, (3, 0))


def test_an_area_catches_and_reveals_a_hidden_unit():
    table = with_a_lurker((13, 1), "artillery")
    table.turn("R1", at=(12, 0), dice=5)
    assert (table.unit("B2").hidden, table.unit("B2").health) == (False, 1)


def test_a_hidden_unit_moves_unseen_holds_nothing_and_is_revealed_by_striking():
    table = with_a_lurker()
    table.act("B2", to=(6, 3))
    assert [type(event) for event in table.events] == [events.TurnEnded, events.TurnPassed]
    table.act("B2", to=(3, 3), target="R1", dice=1)
    assert table.events[0] == events.Placed("B2", (3, 3), "west", "revealed")


def test_a_hidden_unit_keeps_the_abilities_that_do_not_turn_on_its_place():
    gaia = Stage().hero("hammer-of-gaia").foe(9).wound("R1", 5).hide("R1").do()
    assert (gaia.lost("R1"), gaia.unit("R1").hidden) == (4, True)
    lockhart = Stage().hero("lockhart").foe(9).hide("R1").next_round()
    assert lockhart.battle.band == 6 + 1
    trogax = Stage().hero("trogax").foe(9).hide("R1")
    trogax.afflict("R1", "poisoned", 1)
    assert trogax.deals() == 8 + 2
    for leader, rule in (("thorne", "plunder"), ("varek", "fleshforge")):
        t = Stage().hero(leader).friend(tags=("cybernetic",)).foe(health=1).foe(9).hide("R1")
        assert rule in t.do("R2", target="B1").unit("R2").marks


def test_no_ability_of_a_hidden_unit_says_where_it_is_or_that_it_has_moved():
    def seen(kind, to):
        t = Stage().set("notoriety").ground("*", 12, 10).hero(kind, abilities=["recon"])
        t.foe((12, 12)).foe((20, 10)).hide("B2").hide("R1").do(to=to)
        return t.events, t.do("B1").events

    for kind in ("infantry", "solar-lion", "vile-serpent", "inferno-hound"):
        assert seen(kind, None) == seen(kind, (12, 10))


def test_automatic_deployment_hides_a_unit_by_a_secret_die():
    def hideout(seed):
        battle = LocalBattle(seed, options={"squads": ["sky-raiders"] * 2}).start()
        battle.do(0, {"type": "deploy_rest"})
        assert battle.journal.view(1).pieces["R4"].cell is None
        return battle.journal.view(0).pieces["R4"].cell

    assert len({hideout(seed) for seed in range(6)}) > 3


def test_automatic_deployment_leaves_no_gap_where_a_friend_hides():
    def seen_by_blue(hideout):
        army = {"units": ["special-forces", {"unit": "infantry", "count": 11}]}
        battle = LocalBattle(options={"squads": [army, "solo"]}).start()
        battle.do(0, {"type": "deploy", "unit": "R1", "to": hideout})
        battle.do(0, {"type": "deploy_rest"})
        game = battle.journal.state.game
        assert game.places.near(game.hidden_places.rects["R1"]) == []
        return battle.journal.view(1)

    assert seen_by_blue((18, 3)) == seen_by_blue((4, 0))


def test_what_the_engine_places_or_moves_reveals_a_hidden_friend_sooner_than_step_round_it():
    summoning = Stage("natures-wrath-tala").hero("tala").friend((10, 9)).foe(20).hide("R2").use()
    advancing = Stage(groups=True).hero("infantry").friend(3).foe(30).hide("R2")
    advancing.give_turn("R1")
    advancing.command(0, {"type": "group", "units": ["R1"], "order": "advance", "to": (30, 10)})
    assert [table.unit("R2").hidden for table in (summoning, advancing)] == [False, False]


def refereed(*, deployed=True):
    """No unit in it can hide by itself."""
    army = {"units": [{"unit": "air-assault-soldier", "count": 2}]}
    options = {"squads": [army] * 2, "map": "open-field", "groups": True}
    battle = LocalBattle(options=options, terms={"referee": "GM"})
    battle.shadowed(0, 1, REFEREE).start()
    for seat in (0, 1) if deployed else (1,):
        battle.do(seat, {"type": "deploy_rest"})
    return battle


def officiate(battle, act, **fields):
    return battle.do(SERVER, {"type": act, "by": "GM", "reason": "Test", **fields})


def in_public(battle, step, viewer=0):
    """All that a record tells the enemy, but for the digests of its private parts."""
    record = msgspec.msgpack.decode(step.entry.public)
    shown = battle.journal.present(step, viewer)
    return record | {"parts": len(record["parts"])}, shown.lines, battle.journal.view(viewer)


def test_a_referee_hides_a_unit_moves_it_unseen_and_reveals_it():
    def moved(to):
        battle = refereed()
        officiate(battle, "hide_unit", unit="B1")
        return battle, in_public(battle, officiate(battle, "adjust_unit", unit="B1", to=to))

    (battle, seen), (_, other) = moved((8, 12)), moved((25, 9))
    assert seen == other
    assert [battle.journal.view(seat).pieces["B1"].cell for seat in (0, 1)] == [None, (8, 12)]
    officiate(battle, "reveal_unit", unit="B1")
    assert battle.journal.view(0).pieces["B1"].cell == (8, 12)
    assert check(battle.file()).verdict is not Verdict.INVALID


@pytest.mark.parametrize("depth", [1, 9])
def test_a_wall_over_a_hidden_unit_is_whole_and_the_unit_slips_aside(depth):
    def walled(hideout):
        battle = refereed()
        officiate(battle, "hide_unit", unit="B1")
        officiate(battle, "adjust_unit", unit="B1", to=hideout)
        at = (4, 12 - depth // 2)
        step = officiate(battle, "set_terrain", terrain="wall", at=at, width=9, height=depth)
        return battle.journal.view(1), in_public(battle, step)

    (own, seen), (_, other) = walled((8, 12)), walled((25, 9))
    x, y = own.pieces["B1"].cell
    assert (seen, own.board.rows[y][x]) == (other, ".")


def test_a_unit_deploys_where_a_hidden_enemy_was_put():
    battle = refereed(deployed=False)
    officiate(battle, "hide_unit", unit="B1")
    officiate(battle, "adjust_unit", unit="B1", to=(8, 4))
    battle.do(0, {"type": "deploy", "unit": "R1", "to": (8, 4)})
    game = battle.journal.state.game
    assert game.rect(game.units["R1"]) == (8, 4, 1, 1) != game.hidden_places.rects["B1"]


@pytest.mark.parametrize(
    "order",
    [
        {"type": "turn", "unit": "R1", "to": (8, 12), "action": "wait"},
        {"type": "group", "units": ["R1"], "order": "advance", "to": (8, 12)},
        {"type": "quick", "unit": "R1", "using": "jetpack", "at": (8, 12)},
    ],
    ids=lambda order: order["type"],
)
def test_the_log_says_where_a_move_stopped_and_not_where_it_was_making_for(order):
    battle = refereed()
    officiate(battle, "adjust_unit", unit="R1", to=(8, 9))
    officiate(battle, "set_terrain", terrain="urban", at=(8, 12))
    officiate(battle, "hide_unit", unit="B1")
    officiate(battle, "adjust_unit", unit="B1", to=(8, 12))
    if battle.journal.state.game.to_act:
        battle.do(1, {"type": "turn", "unit": "B2", "action": "wait"})
    record, *_ = in_public(battle, battle.do(0, order), 1)
    naming = [e["type"] for e in record["events"] if [8, 12] in e.values()]
    assert ("command" in record, naming) == (False, ["placed"])
    assert check(battle.file()).verdict is not Verdict.INVALID
