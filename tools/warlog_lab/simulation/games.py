"""One game of a simulation. It turns on the seed and its own number, and on nothing else."""

import random
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.choices import Choice
from warlog_engine.contract import Competitive, Listed, Measurable, Prompt, Showing
from warlog_engine.decider.deliveries import log_id
from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_engine.view import OMNISCIENT, Outcome, View
from warlog_engine.vocabulary import Event, Json, Refused, accepted
from warlog_lab.bots import find_bots
from warlog_replay import logfile
from warlog_replay.dealer import Keys
from warlog_replay.journal import Journal, opening_with
from warlog_replay.receipts import Signer


class Experiment(Struct, frozen=True):
    ruleset: str
    names: tuple[str, str]
    setups: list[Json]
    """Taken in turn. In the odd ones, the second contender has the first seat."""
    bots: tuple[str, str]
    seed: int


class Game(Struct, frozen=True):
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
    (one, ones), (other, others) = (accepted(game.contenders(text)) for text in texts)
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


def play(experiment: Experiment, number: int, *, keeps_log: bool = False) -> Game:
    """Games are numbered from 1."""
    origin, swap = f"simulation/{experiment.seed}/{number}", (number - 1) % 2
    rng, log = random.Random(origin), log_id(origin)
    keys, setup = Keys(rng.randbytes(32)), experiment.setups[(number - 1) % len(experiment.setups)]
    entries = [accepted(opening_with(log, BATTLE, experiment.ruleset, setup, keys.secret, 0))]
    journal, happened = Journal.open(entries[0]), list[Event]()
    decider = journal.decider

    def send(seat: int, prompt: str, command: Json) -> None:
        read = accepted(decider.resolve(accepted(decider.commands.read(command))))
        step = accepted(journal.write(keys, seat, "", prompt, read, 0))
        entries.append(step.entry)
        happened.extend(step.seen_by(OMNISCIENT))

    for seat in (0, 1):
        send(seat, "", {"type": "sit", "guest": f"bot-{seat}", "name": f"Bot {(seat ^ swap) + 1}"})
    while waiting := decider.waiting(journal.state):
        prompt = waiting[0]

        def ask(partial: Json, prompt: Prompt = prompt) -> Choice:
            return accepted(decider.options(journal.state, prompt, partial))

        if prompt.kind == "entropy":
            send(prompt.seat, prompt.id, {"type": "entropy", "value": rng.randbytes(16).hex()})
        else:
            bot = decider.bots[experiment.bots[prompt.seat ^ swap]]
            send(prompt.seat, prompt.id, bot(cast(View, journal.view(prompt.seat)), ask, rng))
    outcome = cast(Outcome, journal.summary.outcome)
    game = cast(Measurable, rulesets()[experiment.ruleset])
    rounds, showings = game.showings(journal.state.game, happened)
    file = b""
    if keeps_log:
        seal = Signer(rng.randbytes(32)).sign(log, journal.number, journal.hash, final=True)
        file = logfile.dump(entries, seal)
    winner = None if outcome.winner is None else outcome.winner ^ swap
    pieces = [replace(one, seat=one.seat ^ swap) for one in showings]
    return Game(number, winner, outcome.reason, rounds, pieces, file)
