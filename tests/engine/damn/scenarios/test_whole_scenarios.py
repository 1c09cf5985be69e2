"""Every scenario played out. `tests/cli/test_scenarios.py` does the same through a server."""

import random

import pytest

from tests.support import bulk
from tests.support.logs import LocalBattle, check
from warlog_engine.damn.scenarios import library
from warlog_engine.view import OMNISCIENT, REFEREE
from warlog_engine.vocabulary import SERVER, Refusal
from warlog_replay import logfile
from warlog_replay.audit import audit
from warlog_replay.verify import Verdict

SCENARIOS = list(library.texts())


def test_there_are_twelve_and_each_is_found_by_its_name():
    names = [library.shipped(id).name for id in SCENARIOS]
    assert len(names) == 12
    assert [library.text_of(name) for name in names] == list(library.texts().values())


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_ends_within_what_its_rules_may_do(scenario):
    battle = LocalBattle(options={"scenario": scenario}).start().play(("sensible",))
    assert battle.journal.summary.outcome.reason in ("objective", "round_limit", "elimination")
    assert "overrun" not in [e["type"] for r in battle.records() for e in r.get("events", ())]


@pytest.mark.parametrize("seed", range(bulk(1, soak=4)))
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_shared_sides_with_every_option_rebuild_from_their_log_and_patches(scenario, seed):
    options = {"scenario": scenario, "team": 2, "preset": "full", "placing": bulk(0, soak=1)}
    battle = LocalBattle(seed, options=options | bulk({"rounds": 1}, soak={}))
    battle.shadowed(*bulk((1,), soak=(1, OMNISCIENT)))
    battle.start().play(("random", "random", "sensible"), until=bulk(45, soak=10_000))
    found = audit(logfile.load(battle.file()))
    assert found.verification.verdict is not Verdict.INVALID
    assert not [roll for roll in found.rolls + found.secret_rolls if roll.who.startswith("seat ")]


def any_act(rng, view, acts):
    act = rng.choice(acts)
    fill = {
        "text": lambda _: "Words",
        "number": lambda blank: rng.randint(blank["least"], min(blank["most"], 6)) % 7,
        "choice": lambda blank: rng.choice(blank["choices"])[0],
        "piece": lambda _: rng.choice(list(view.pieces) or ["R1"]),
        "cell": lambda _: [rng.randrange(len(view.board.rows[0])), rng.randrange(24)],
        "seat": lambda _: rng.randrange(len(view.seats)),
        "side": lambda _: rng.randrange(4),
        "counter": lambda _: "Score",
    }
    blanks = [b for b in act["blanks"] if not (b.get("is_optional") and rng.random() < 0.6)]
    fields = {blank["name"]: fill[blank["kind"]](blank) for blank in blanks}
    return {"type": act["type"], "by": "GM", "reason": "A whim", **fields}


@pytest.mark.parametrize("seed", range(bulk(4, soak=120)))
def test_a_referee_who_does_anything_at_any_time_never_strands_a_battle(seed):
    rng = random.Random(seed)
    options = {
        "scenario": [None, *SCENARIOS][seed % (1 + len(SCENARIOS))],
        "preset": "full",
        "placing": seed % 2,
    }
    options |= {"rounds": bulk(2, soak=4), "movement": rng.choice(["3in", "rolled"])}
    battle = LocalBattle(seed, options=options, terms={"referee": "GM"}).shadowed(OMNISCIENT)
    journal, decider = battle.start().journal, battle.journal.decider
    acts, done = decider.query("acts", {})["acts"], 0
    while journal.summary.outcome is None:
        if rng.random() < 0.4:
            step = battle.attempt(SERVER, any_act(rng, journal.view(REFEREE), acts))
            done += not isinstance(step, Refusal)
            continue
        prompt = decider.waiting(journal.state)[0]

        def ask(partial, prompt=prompt):
            return decider.options(journal.state, prompt, partial)

        battle.do(prompt.seat, decider.bots["random"](journal.view(prompt.seat), ask, rng))
    assert done
    assert check(battle.file()).verdict is Verdict.VERIFIED
