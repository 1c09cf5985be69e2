"""`warlog ruleset check`, with one fault at a time planted in the manual's card game."""

import gc
import json
import re
import shlex
import sys
import time
from itertools import count
from types import ModuleType

import pytest

from tests.examples.reader import blocks
from tests.support import race
from tests.support.processes import ROOT, warlog
from warlog_engine import registry
from warlog_lab.checking import check, playing
from warlog_lab.checking.breaches import RULES, Breach
from warlog_lab.checking.repeating import Plan

SOURCE = (race.TRICKS / "warlog_tricks.py").read_text()
NUMBERS = count()
REFUSE = 'return Refusal("not_in_hand", "You do not have that card.")'
LAID = "play.emit(Laid(seat))"
DEAL = 'play.shuffle(len(rest), "deck")'
SEEN = "player.hand if viewer in (seat, OMNISCIENT) else ()"
RESULT = 'return ("two_tricks", tricks.index(2)) if 2 in tricks else None'
ID = 'f"{seat}-{player.count}"'
BOARD = 'Scene(type(NO_BOARD)("square", (%s), {}, ())'

FAULTS = {
    "another id": ("names", "'trix', but", '"{id}", "Tricks"', '"trix", "Tricks"'),
    "the table's tag": ("names", "Holds has the tag 'held'", 'tag="holds"', 'tag="held"'),
    "random": ("same_log", r"`decide` \(tricks.py, line \d+\) calls `random.choice`",
               LAID, f"{LAID}; import random; random.choice(DECK)"),
    "a clock": ("same_log", "calls `time`", LAID, f"{LAID}; import time; time.time()"),
    "the date": ("same_log", "calls `date.today`",
                 LAID, f"{LAID}; import datetime; datetime.date.today()"),
    "a count outside the state": (
        "same_log", "the first time that it is played",
        DEAL, 'play.shuffle(len(rest), FACES.popitem()[0])',
    ),
    "decide changes the state": ("folding", r"`game.players\[.\].tricks` is 1 in play, but 0",
                                 LAID, f"{LAID}; table.players[seat].tricks += 1"),
    "an unlisted event": ("folding", "no event of type 'laid'", "(Holds, Laid, ", "(Holds, "),
    "a missing patch": ("patches", r"gives '1' for `panels.\w+.text`.* leave it '0'.*Turned",
                        ', "panels": scene.panels', ""),
    "None for a board": ("view", "got `null` .*board", "Scene(NO_BOARD", "Scene(None"),
    "a ragged board": ("view", "one length", "Scene(NO_BOARD", BOARD % '"..", "."'),
    "unknown terrain": ("view", "'x', which", "Scene(NO_BOARD", BOARD % '"x",'),
    "a bad scene": ("view", "Expected `str`, got `int`", "str(player.tricks)", "player.tricks"),
    "an id again": ("prompts", "used a second time", ID, "str(seat)"),
    "no such seat": ("prompts", "seat 2, which is no seat", f"{ID}, seat", f"{ID}, seat + 1"),
    "a bad default": ("legal", "the default .* refused: You do not have",
                      'min(player.hand, default="")', '"1"'),
    "a bad option": ("legal", "the option .* refused", "table.players[prompt.seat].hand", "DECK"),
    "no option": ("legal", "there are none", "table.players[prompt.seat].hand", "()"),
    "endless options": ("legal", "never come to one that is `done`", "card}, True", "card}, False"),
    "a refusal with a change": ("refusal", "has_laid` goes from False to True",
                                REFUSE, f"table.players[seat].has_laid = True; {REFUSE}"),
    "a refusal after an event": ("refusal", "before its first event", REFUSE, f"{LAID}; {REFUSE}"),
    "a refusal after a die": ("refusal", "before its first event",
                              REFUSE, f'play.roll([("luck", 1)], "luck", seat); {REFUSE}'),
    "a hand in the view": ("private", r"a spectator, `view.zones.Red.cards`", SEEN, "player.hand"),
    "the other's hand": ("private", r"seat 0, `view.zones.Blue.cards`",
                         SEEN, "() if viewer is None else player.hand"),
    "a card in the story": ("private", r"a spectator, `story\[0\].text`",
                            "lays a card face down", "lays {table.players[seat].laid}"),
    "a card in a label": ("private", r"`view.prompts\[0\].label`",
                          '"Lay a card"', 'f"Lay one of {player.hand}"'),
    "a card in an option": ("private", r"`choice.options\[0\].label`", 'f"Lay the {card}"',
                            'f"{card} against {table.players[1 - prompt.seat].hand}"'),
    "a public deal": ("private", "anyone can read it", 'else ""), (seat,))', 'else ""))'),
    "a public event": ("private", r"gives it away: `events\[0\]", ", audience=(seat,))", ")"),
    "the other's hand in a roll": (
        "private", "after one deal or another",
        LAID, f"{LAID}; play.roll([], str(table.players[1 - seat].hand), seat)",
    ),
    "a public command": ("private", "away: `command.card`", "bool] = True", "bool] = False"),
    "a deal by open dice": (
        "private", r"whether the dice at the start .* `events\[\d\].faces",
        DEAL, 'sorted(range(len(rest)), key=play.roll([("d", 9)], "d", 0).faces.__getitem__)',
    ),
    "a need for secrets": ("private", r"a spectator can see, `waiting` .* raises ValueError",
                           ', default="")', ")"),
    "dealing a seat's own hand": ("deal_again", r"view, `zones.\w+.cards",
                                  "if viewer in (seat, OMNISCIENT)]", "if False]"),
    "dealing nothing": ("deal_again", "turns on the secret",
                        "if seat not in seen:", "if viewer is None:"),
    "stuck": ("ending", "play is stuck", '"", False', '"", True'),
    "no refusal": ("crash", r"be legal, `decide` \(tricks.py, line \d+\) raises ValueError",
                   REFUSE, "hand.index(command.card)"),
    "no secrets": ("private", "`has_secrets` must be true", "return True", "return False"),
    "a crash on conceding": ("crash", "concedes, `finish`", "    def result(",
                             "    def finish(self, table, play):\n"
                             "        self.result(table)[0]\n\n    def result("),
}  # fmt: skip


def changed(source, old, new):
    assert source.count(old) == 1
    return source.replace(old, new)


@pytest.fixture
def planted(monkeypatch):
    """It checks the game as changed, in this process alone, and gives the breach."""
    monkeypatch.setattr(check, "repeat_elsewhere", lambda *_: None)

    def breach(*changes, seeds=range(1, 4), most=50):
        id = f"tricks{next(NUMBERS)}"
        source = changed(SOURCE, '"tricks", "Tricks"', '"{id}", "Tricks"')
        for old, new in changes:
            source = changed(source, old, new)
        monkeypatch.setitem(sys.modules, id, module := ModuleType(id))
        exec(compile(source.replace("{id}", id), "tricks.py", "exec"), vars(module))
        monkeypatch.setitem(registry.rulesets(), id, module.Tricks())
        try:
            check.check(Plan(id, {}, most), seeds)
        except Breach as found:
            return found
        return None

    return breach


def test_the_page_shows_the_files():
    page = ROOT / "docs/authors/rulesets.md"
    assert SOURCE in blocks(page, "python")
    assert (race.FOLDER / "pyproject.toml").read_text() in blocks(page, "toml")


def test_the_game_as_it_stands_keeps_the_rules(planted):
    assert planted(seeds=range(8)) is None


def test_the_collectors_look_at_a_clock_is_not_blamed_on_the_rules(planted):
    thresholds = gc.get_threshold()
    gc.callbacks.append(timing := lambda *_: time.time())
    gc.set_threshold(10)
    try:
        assert planted(seeds=[1]) is None
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(timing)


def test_a_state_may_be_of_a_plain_class(planted):
    plain = "class Table:\n    def __init__(self, players):\n"
    plain += "        self.players, self.turned = players, ()\n\n\nclass Unused(Struct):"
    assert planted(("class Table(Struct):", plain)) is None


def test_every_rule_has_a_planted_fault():
    assert {rule for rule, *_ in FAULTS.values()} == set(RULES)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_with_a_seed_that_repeats_it(planted, fault):
    rule, words, *change = FAULTS[fault]
    found = planted(change)
    assert (found.rule, bool(re.search(words, found.text))) == (rule, True), found.text
    if found.seed is not None:
        again = planted(change, seeds=[found.seed])
        assert (again.rule, again.record, again.text) == (rule, found.record, found.text)


def test_has_secrets_may_not_turn_false_while_hands_are_hidden(planted, monkeypatch):
    # Or plain play would stop first, at the next private event.
    monkeypatch.setattr(check, "repeat_here", lambda *_: None)
    found = planted(("return True", "return not table.turned"))
    assert (found.rule, "`has_secrets` is false, yet" in found.text) == ("private", True)


def test_a_game_that_never_ends_is_reported(planted):
    found = planted((RESULT, "return None"), ("if command.card not in hand:", "if False:"),
                    ("table.players[prompt.seat].hand", "DECK"))  # fmt: skip
    assert (found.rule, found.record, "after 50 decisions" in found.text) == ("ending", 54, True)


def test_a_rule_that_never_returns_is_reported(planted, monkeypatch):
    monkeypatch.setattr(playing, "PATIENCE", 0.3)
    found = planted((LAID, "while True: pass"))
    assert (found.rule, found.text.startswith("`decide` (tricks.py")) == ("ending", True)


def test_the_command_finds_a_loop_over_a_set_and_says_how_to_repeat_it(monkeypatch, tmp_path):
    project = (race.TRICKS / "pyproject.toml").read_text().replace("warlog_tricks", "unsorted")
    (tmp_path / "pyproject.toml").write_text(project)
    (tmp_path / "unsorted.py").write_text(changed(SOURCE, "in DECK if", "in set(DECK) if"))
    race.install(monkeypatch, tmp_path / "site", tmp_path)
    done = warlog("ruleset", "check", "tricks", "--games", 1, "--seed", 7, PYTHONHASHSEED="1")
    heading, text, *_, command = done.stdout.splitlines()
    assert (done.returncode, "a loop over a set" in text) == (1, True)
    assert heading == "tricks breaks the rule that the same seed gives the same log."
    again = warlog(*shlex.split(command)[1:], "--json", PYTHONHASHSEED="2")
    breach = {"rule": "same_log", "text": text, "seed": 7, "record": 4}
    assert json.loads(again.stdout) == {"ruleset": "tricks", "breach": breach}


@pytest.mark.parametrize(
    ("words", "said"),
    [(["chess"], "There is no ruleset"), (["penance", "--option", "colour=red"], "colour")],
)
def test_bad_input_is_no_breach(words, said):
    done = warlog("ruleset", "check", *words)
    assert (done.returncode, done.stdout, said in done.stderr) == (2, "", True)
