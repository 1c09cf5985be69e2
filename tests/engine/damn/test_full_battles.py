"""Bots with random legal lists, under every rule."""

import random
from functools import partial

import pytest

from tests.support import bulk
from tests.support.lists import random_list
from tests.support.logs import check
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.model import events
from warlog_engine.damn.model.terrain import can_stand
from warlog_lab import Game
from warlog_lab.checking.inspecting import inspect
from warlog_replay import logfile, rebuild
from warlog_replay.audit import audit
from warlog_replay.verify import Verdict

COVERING_SEEDS = 8
"""Each fields two faction leaders and a share of the other units."""


def wanted(seed, seat):
    units = catalogue().units
    leaders = [id for id, entry in units.items() if entry.group == "leaders"]
    share = (2 * seed + seat) % (2 * COVERING_SEEDS)
    return [leaders[share], *[id for id in units if id not in leaders][share :: 2 * COVERING_SEEDS]]


def lists_for(seed, seats, size):
    return [random_list(random.Random(f"{seed}/{n}"), size, wanted(seed, n)) for n in range(seats)]


def check_places(played):
    game, events = played.journal.state.game, played.steps[-1].public
    for unit in filter(game.is_present, game.units.values()):
        rect = game.rect(unit)
        assert game.places.near(rect) + game.hidden_places.near(rect) == [unit.id], events
        assert can_stand(game.rows, rect, unit.domain), events
        assert rect == unit.rect_at(rect[:2]), events


def mustered(seed, options):
    game = Game("damn", {"preset": "full"} | options, seed)
    for seat, data in enumerate(lists_for(seed, len(game.sides), options["size"])):
        game.step({"type": "bring_list", "list": data}, seat)
    return game


def fight(seed, options, bots):
    start, viewers = partial(mustered, seed, options), bulk((seed % 2,), soak=None)
    return inspect(start, seed, 50_000, bots=bots, viewers=viewers, share=0.01, after=check_places)


def test_the_first_seeds_field_every_unit():
    fielded = [one for seed in range(COVERING_SEEDS) for one in lists_for(seed, 2, "gang")]
    assert {line["unit"] for one in fielded for line in one["units"]} >= set(catalogue().units)


@pytest.mark.parametrize("seed", range(bulk(COVERING_SEEDS, soak=96)))
def test_a_gang_battle_of_random_lists_ends_rebuilds_and_explains_every_roll(seed, record_property):
    rng = random.Random(seed)
    options = {
        "size": "gang",
        "rounds": bulk(2, soak=10),
        "movement": rng.choice(["3in", "3in", "rolled", "6in"]),
        "light": rng.choice(["day", "night"]),
        "weather": rng.choice(["clear", "clear", "storm"]),
    }
    bots = [("sensible",), ("random", "sensible")][seed % 2]
    game = fight(seed, options, bots)
    assert all(roll.why for roll in audit(logfile.load(game.file())).rolls)
    used = [e.ability for step in game.steps for e in step.public if isinstance(e, events.Used)]
    abilities = sum(name in catalogue().abilities for name in used)
    assert abilities
    record_property(
        "figures", {"battles": 1, "abilities used": abilities, "records": len(game.entries)}
    )


@pytest.mark.parametrize("seed", range(bulk(2, soak=45)))
def test_teams_and_three_or_four_sides_fight_to_an_end(seed):
    shape = [{"team": 2}, {"sides": 3}, {"sides": 4, "team": 2}][seed % 3]
    options = {"size": "squad", "map": "island", "groups": True, "rounds": bulk(3, soak=10)}
    fight(seed, options | shape, ("random", "sensible", "random"))


@pytest.mark.soak
def test_empire_fights_empire(record_property):
    options = {"size": "empire", "rounds": 10}
    (battle := mustered(0, options)).play("sensible")
    assert check(battle.file()).verdict is Verdict.VERIFIED
    assert rebuild.fold(battle.entries).state == battle.journal.state
    game = battle.journal.state.game
    assert all(sum(game.units[id].profile.cost for id in f.units) > 2900 for f in game.players)
    assert sum(game.scores) > 0
    record_property(
        "figures", {"Empire units": len(game.units), "Empire records": len(battle.entries)}
    )
