"""No pack that passes the check breaks the rules or the bots, and no file breaks the check."""

import random
import re

import pytest
from msgspec import convert

from tests.support import bulk
from tests.support.logs import as_sent, with_typed_facts
from tests.support.packs import EXAMPLES, random_damn_pack, random_penance_pack
from warlog_engine.registry import rulesets
from warlog_engine.view import View, apply_patch
from warlog_engine.vocabulary import Refusal
from warlog_lab import Game
from warlog_replay import logfile
from warlog_replay.verify import Verdict, verify

CLOSE_QUARTERS = {
    "name": "Yard",
    "rows": ["....*.....:...", "..............", "......#.......", *["......~......."] * 6],
    "zones": [[0, 0, 6, 9], [8, 0, 6, 9]],
}
MOST_RECORDS = 3000
ODD_VALUES = (
    '""',
    "-1",
    "1e99",
    "true",
    "[]",
    "[[]]",
    "{}",
    "{ a = {} }",
    "[{}]",
    "1979-05-27",
    '"x"',
)


def fight(game, bots):
    patched = as_sent(game.view(0))
    while (seat := game.seat) is not None:
        step = game.step(game.choose(bots[seat], seat), seat)
        apply_patch(patched, as_sent(game.journal.present(step, 0).whole_patch()))
        assert len(game.steps) < MOST_RECORDS
    assert with_typed_facts(convert(patched, View), game.journal).pieces == game.view(0).pieces
    assert verify(logfile.load(game.file())).verdict is Verdict.VERIFIED


def bots_for(seed):
    return ("random", "searching" if seed % 10 == 9 else "sensible")


@pytest.mark.parametrize("seed", range(bulk(4, soak=300)))
def test_bots_play_a_random_damn_pack_to_its_end(seed):
    options = {"pack": random_damn_pack(random.Random(seed)), "squads": ["Things", "Things"]}
    options |= {"map": CLOSE_QUARTERS, "rounds": 4, "groups": seed % 3 == 0}
    rules = {"preset": "full", "crews": False} if seed % 2 else {}
    game = Game("damn", options | rules, seed)
    assert all(one.rule.startswith("unit-pack-") for one in game.view(None).pieces.values())
    fight(game, bots_for(seed))


@pytest.mark.parametrize("seed", range(bulk(3, soak=200)))
def test_bots_play_a_random_penance_pack_to_its_end(seed):
    pack = random_penance_pack(random.Random(seed))
    game = Game("penance", {"pack": pack, "rounds": 8, "grit": seed % 2 == 0}, seed)
    for seat in (0, 1):
        game.step({"type": "pick_deck", "deck": "pack-6"}, seat)
    fight(game, bots_for(seed))


@pytest.mark.parametrize("game", EXAMPLES)
def test_any_value_in_any_place_is_read_or_named_as_a_fault(game):
    text, rng = EXAMPLES[game], random.Random(1)
    places = list(re.finditer(r'(?<== )("[^"]*"|-?\d+|\[[^]\[]*\]|\{[^{}]*\})', text))
    for _ in range(bulk(40, soak=2000)):
        place = rng.choice(places)
        changed = text[: place.start()] + rng.choice(ODD_VALUES) + text[place.end() :]
        report = rulesets()[game].query("pack", {"pack": changed})
        if isinstance(report, Refusal):
            assert report.code == "wrong_game"
        else:
            assert report["playable"] == (report["faults"] == [])
            assert all(fault["place"].startswith("line ") for fault in report["faults"])
