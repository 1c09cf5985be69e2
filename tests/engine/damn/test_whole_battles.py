import random
from functools import partial

import msgspec
import pytest

from tests.support import bulk
from tests.support.logs import MAPS, LocalBattle, check
from warlog_engine.vocabulary import Refusal
from warlog_lab import Game
from warlog_lab.checking.inspecting import inspect


def seeded_options(seed):
    rng = random.Random(seed)
    return {"map": rng.choice(MAPS), "movement": rng.choice(["3in", "3in", "6in", "1in", "rolled"])}


@pytest.mark.parametrize("seed", range(bulk(4, soak=200)))
def test_a_seeded_battle_keeps_the_rules(seed):
    start = partial(Game, "damn", seeded_options(seed), seed)
    inspect(start, seed, bots=["sensible" if seed % 3 == 2 else "random"], viewers=(), share=0.02)


def test_the_sensible_bot_beats_the_random_one_in_80_of_100():
    games, wins = bulk(10, soak=100), 0
    for seed in range(games):
        side = seed % 2
        bots = ("random", "sensible") if side else ("sensible", "random")
        battle = LocalBattle(seed, options={"map": MAPS[seed % 5]}).start().play(bots)
        wins += battle.journal.summary.outcome.winner == side
    print(f"The sensible bot won {wins} of {games}.")
    assert wins >= 0.8 * games


@pytest.mark.parametrize("seed", range(bulk(4, soak=100)))
def test_wild_commands_are_judged_as_their_options_are_and_a_refusal_changes_nothing(seed):
    rng = random.Random(seed)
    battle = (
        LocalBattle(seed, options=seeded_options(seed)).start().play(("sensible",) * 2, until=30)
    )
    journal, codes = battle.journal, set()
    for _ in range(600):
        if not (waiting := journal.decider.waiting(journal.state)):
            break
        places = journal.state.game.places.rects | journal.state.game.hidden_places.rects
        unit, other = rng.choice([*places]), rng.choice([*places])
        unit = rng.choice([unit, waiting[0].default["unit"]])

        def beside(piece, places=places):
            return [value + rng.randint(-3, 3) for value in places[piece][:2]]

        fields = {"to": beside(unit), "facing": "east", "target": other, "at": beside(other)}
        command = {"type": "turn", "unit": unit, "action": rng.choice(["attack"] * 4 + ["wait"])}
        command |= {name: value for name, value in fields.items() if rng.random() < 0.4}
        before = msgspec.msgpack.encode([journal.state, journal.dice, journal.number])
        offered = journal.decider.options(journal.state, waiting[0], command)
        answer = battle.attempt(waiting[0].seat, command)
        if isinstance(answer, Refusal):
            assert offered == answer
            assert msgspec.msgpack.encode([journal.state, journal.dice, journal.number]) == before
            codes.add(answer.code)
        else:
            assert offered.kind == "confirm"
    assert len(codes) >= 4


def test_a_thousand_units_deploy_fight_and_verify():
    table = {"name": "Plain", "rows": ["." * 120] * 72, "zones": [[0, 26, 120, 7], [0, 39, 120, 7]]}
    horde = {"name": "Horde", "units": [{"unit": "infantry", "count": 500}]}
    options = {"map": table, "squads": [horde] * 2, "budget": 3000, "groups": False}
    battle = LocalBattle(options=options).start()
    battle.play(("sensible",) * 2, until=16)
    battle.do(0, {"type": "concede"})
    report = check(battle.file())
    assert (report.verdict, battle.journal.state.game.forces[0].standing > 490) == (0, True)
    assert report.rolls >= 20
