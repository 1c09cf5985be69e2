"""Traps and secret objectives."""

import copy
import random

import msgspec
import pytest

from tests.support import bulk
from tests.support.logs import LocalBattle, assert_alike
from tests.support.processes import ROOT
from warlog_engine.damn.model.scenario_state import LaidTrap
from warlog_engine.damn.rules import traps
from warlog_engine.damn.scenarios import library

VILLAGE = (ROOT / "docs/examples/lost-village.toml").read_text("utf-8")
TRAPPED = [VILLAGE, *(id for id in library.texts() if library.shipped(id).traps)]


def otherwise(rng, state, viewer):
    """The same battle, but with other traps and objectives wherever the viewer cannot see."""
    other = copy.copy(state)
    game = other.game = copy.copy(state.game)
    scenario = game.scenario = copy.copy(game.scenario)
    scenario.laid_traps, scenario.secrets = dict(scenario.laid_traps), dict(scenario.secrets)
    side = None if viewer is None else game.forces[viewer].side
    for id, laid in scenario.laid_traps.items():
        if viewer is None or traps.owner(game, laid.kind) != side:
            cells = traps.squares_for(game, scenario.traps[laid.kind])
            scenario.laid_traps[id] = LaidTrap(laid.kind, rng.choice(cells))
    for whose in scenario.secrets.keys() - {side} - scenario.disclosed.keys():
        scenario.secrets[whose] = rng.choice([r.key for r in scenario.script.rules if r.secret])
    return other


@pytest.mark.parametrize("seed", range(bulk(3, soak=40)))
def test_nothing_that_a_seat_gets_depends_on_others_traps_or_secret_objectives(seed):
    rng, swapped = random.Random(seed), set()

    def compare(battle, step):
        journal = battle.journal
        state = journal.state
        record = msgspec.msgpack.decode(step.entry.public)
        assert record.get("command", {}).get("type") != "lay_trap"
        for event in record.get("events", ()):
            assert event["type"] not in ("trap_hidden", "secret_dealt")
            assert event.get("purpose") not in ("trap", "secret")
        for viewer in (None, 0, 1):
            other = otherwise(rng, state, viewer)
            states = (state.game.scenario, other.game.scenario)
            swapped.update(
                name
                for name in ("laid_traps", "secrets")
                if len({str(getattr(p, name)) for p in states}) > 1
            )
            assert_alike(journal, other, step, viewer, rng)

    options = {"scenario": TRAPPED[seed % len(TRAPPED)], "secrets": True, "tokens": True}
    battle = LocalBattle(seed, options=options | {"rounds": bulk(2, soak=5)}, on_step=compare)
    battle.shadowed().start().play(("random", "sensible"))
    assert swapped == {"laid_traps", "secrets"}


def test_where_a_trap_is_laid_changes_no_byte_that_the_enemy_can_read():
    def after_laying(cell):
        battle = LocalBattle(options={"scenario": VILLAGE}).start()
        step = battle.do(0, {"type": "lay_trap", "trap": "pit", "to": cell})
        record = msgspec.msgpack.decode(step.entry.public)
        own = [area.cell for area in battle.journal.view(0).board.areas if area.kind == "trap"]
        assert own == [cell]
        return record | {"parts": record["parts"][1]}, step.entry.parts[1]

    assert after_laying((14, 3)) == after_laying((23, 10))
