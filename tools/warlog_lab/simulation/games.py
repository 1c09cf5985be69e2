"""One game of a simulation. It turns on the seed and its own number, and on nothing else."""

from collections.abc import Callable
from functools import partial
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.contract import Competitive, Listed, Measurable, Showing, TakesPacks
from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_engine.view import OMNISCIENT
from warlog_engine.vocabulary import Json, Refusal, Refused, accepted
from warlog_lab.bots import find_bots
from warlog_replay.game import Game


class Experiment(Struct, frozen=True):
    ruleset: str
    names: tuple[str, str]
    setups: list[Json]
    """Taken in turn. In the odd ones, the second contender has the first seat."""
    bots: tuple[str, str]
    seed: int


class Played(Struct, frozen=True):
    """Its seats are the contenders', whichever they sat in."""

    number: int
    winner: int | None
    reason: str
    rounds: int
    pieces: list[Showing]
    log: bytes = b""


def design(
    ruleset: str, texts: tuple[str, str], options: Json, bots: tuple[str, str], seed: int
) -> Experiment:
    find_bots(ruleset, bots)
    decider, game = accepted(find_decider(BATTLE, ruleset)), rulesets()[ruleset]
    if not (isinstance(game, Measurable) and isinstance(game, Competitive)):
        raise Refused("bad_setup", f"{game.name} has no lists to match.")
    contenders: Callable[[str], tuple[str, list[Listed]] | Refusal] = game.contenders
    if options.get("pack") and isinstance(game, TakesPacks):
        contenders = partial(game.contenders_from, options["pack"])
    (one, ones), (other, others) = (accepted(contenders(text)) for text in texts)
    setups = []
    for turn in range(max(len(ones), len(others))):
        pair: list[Listed] = [ones[turn % len(ones)], others[turn % len(others)]]
        for lists in (pair, pair[::-1]):
            request = {"title": "Simulation", "options": game.arena(pair) | options}
            setup = accepted(decider.prepare(request))
            if len(setup["seats"]) != 2:
                raise Refused("bad_setup", "A simulation is between two seats.")
            for seat, listed in enumerate(lists):
                setup["game"] = accepted(game.with_list(setup["game"], seat, listed.army))
            setups.append(setup)
    names = (one, other) if one != other else (f"{one} (first)", f"{other} (second)")
    return Experiment(ruleset, names, setups, bots, seed)


def play(experiment: Experiment, number: int, *, keeps_log: bool = False) -> Played:
    """Games are numbered from 1."""
    swap, setup = (number - 1) % 2, experiment.setups[(number - 1) % len(experiment.setups)]
    seed, order = f"simulation/{experiment.seed}/{number}", (swap, 1 - swap)
    game = Game(experiment.ruleset, seed=seed, setup=setup, names=[f"Bot {n + 1}" for n in order])
    outcome = game.play(*(experiment.bots[n] for n in order))
    happened = [event for step in game.steps for event in step.seen_by(OMNISCIENT)]
    ruleset = cast(Measurable, rulesets()[experiment.ruleset])
    rounds, showings = ruleset.showings(game.journal.state.game, happened)
    winner = None if outcome.winner is None else outcome.winner ^ swap
    pieces = [replace(one, seat=one.seat ^ swap) for one in showings]
    return Played(number, winner, outcome.reason, rounds, pieces, game.file() if keeps_log else b"")
