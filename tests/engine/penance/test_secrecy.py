"""Two states that differ only in what a viewer may not know must look the same to that viewer."""

import random
from copy import deepcopy

import pytest

from tests.support import bulk
from tests.support.duels import mixed_options
from tests.support.logs import LocalBattle
from warlog_engine.penance.catalogue import catalogue
from warlog_engine.penance.model import events
from warlog_engine.penance.rules import piles
from warlog_engine.vocabulary import Refusal
from warlog_replay.records import read_part, read_record

# What play itself brings to light from a secret pile.
REVEALING = (events.Lost, events.Discarded, events.Took, events.Shown, events.Wounded)


def fork(journal):
    return deepcopy(journal, {id(journal.decider): journal.decider})


def redeal(journal, viewer, rng, *, spare_top=0, spare_hand=()):
    """A twin, with every secret that the viewer does not hold shuffled afresh."""
    twin = fork(journal)
    for casket in twin.state.game.caskets.values():
        held = viewer in piles.readers(casket)
        fixed = [place for place, card in enumerate(casket.hand) if held or card in spare_hand]
        spots = [(casket.hand, place) for place in range(len(casket.hand)) if place not in fixed]
        spots += [(casket.draw, place) for place in range(spare_top, len(casket.draw))]
        cards = [pile[place] for pile, place in spots]
        rng.shuffle(cards)
        for (pile, place), card in zip(spots, cards, strict=True):
            pile[place] = card
        unseen = casket.wound_deck[spare_top // 4 :]
        casket.wound_deck[spare_top // 4 :] = rng.sample(unseen, len(unseen))
    return twin


def option_tree(journal, prompt, partial, depth=4):
    choice = journal.decider.options(journal.state, prompt, partial)
    steps = [option for option in choice.options if not option.done] if depth else []
    steps = steps[:2] if choice.kind == "cell" or partial else steps
    return choice, [option_tree(journal, prompt, step.command, depth - 1) for step in steps]


def probes(rng):
    """Commands that name cards and Caskets at random, as a prying player would."""
    cards, names = list(catalogue().cards), ["R1", "R2", "B1", "B2"]
    for _ in range(4):
        card, target = rng.choice(cards), rng.choice(names)
        yield {"type": "play", "card": card, "target": target, "component": "head"}
        yield {"type": "react", "cards": [card]}
        yield {"type": "lose", "from_hand": [card]}
        yield {"type": "spend", "spend": "taint_overload", "target": target}


def refusal(journal, viewer, command):
    prompt = journal.prompt(viewer, None)
    if isinstance(prompt, Refusal):
        return journal.write(None, viewer, "", "", journal.decider.commands.read(command), 0)
    answer = journal.decider.options(journal.state, prompt, command)
    return answer if isinstance(answer, Refusal) else None


def standing_knowledge(journal, viewer, commands):
    prompt = journal.prompt(viewer, None)
    return (
        journal.view(viewer),
        prompt,
        None if isinstance(prompt, Refusal) else option_tree(journal, prompt, {}),
        [] if viewer is None else [refusal(journal, viewer, command) for command in commands],
    )


def frame(journal, keys, seat, prompt, command, viewer):
    """What the command reveals to the viewer, and all that the viewer is sent, digests masked."""
    read = journal.decider.resolve(journal.decider.commands.read(command))
    step = journal.write(keys, seat, "id", prompt, read, 0)
    if isinstance(step, Refusal):
        return step, None
    record, shown = read_record(step.entry.public, 0), journal.present(step, viewer)
    record.parts[:] = [None for _ in record.parts]
    part = None if viewer is None else read_part(step.entry.parts[viewer], 0)
    revealed = [event for event in step.seen_by(viewer) if isinstance(event, REVEALING)]
    return revealed, (record, part, shown.patch, shown.lines)


@pytest.mark.parametrize("seed", range(bulk(4, soak=40)))
def test_a_viewer_cannot_tell_two_deals_apart(seed):
    rng = random.Random(seed)
    battle = LocalBattle(seed, "penance", mixed_options(seed) | {"rounds": 5}).start()
    journal, decider = battle.journal, battle.journal.decider
    viewers = [None, *range(len(journal.summary.seats))]
    differed = frames_compared = 0
    while (waiting := decider.waiting(journal.state)) and journal.number < 90:
        prompt = waiting[0]
        bot = decider.bots[rng.choice(["sensible", "sensible", "random"])]
        command = bot(
            journal.view(prompt.seat),
            lambda p, at=prompt: decider.options(journal.state, at, p),
            rng,
        )
        viewer, commands = rng.choice([prompt.seat, *viewers]), list(probes(rng))

        twin = redeal(journal, viewer, rng)
        differed += twin.state != journal.state
        assert standing_knowledge(twin, viewer, commands) == standing_knowledge(
            journal, viewer, commands
        )

        # For frames, the twins agree on the cards that this command is about to turn face up.
        named = [command.get("card"), *command.get("cards", ()), *command.get("from_hand", ())]
        twins = (fork(journal), redeal(journal, viewer, rng, spare_top=8, spare_hand=named))
        one, other = (frame(t, battle.keys, prompt.seat, prompt.id, command, viewer) for t in twins)
        if one[0] == other[0]:
            assert one[1] == other[1]
            frames_compared += 1
        battle.do(prompt.seat, command)
    assert min(differed, frames_compared) > 0.6 * (journal.number - 2 * len(viewers))
