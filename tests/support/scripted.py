"""A table of DAMN! with scripted dice, for tests that read like the book's examples."""

from copy import deepcopy

import msgspec
from msgspec.structs import replace

from warlog_engine.damn import events
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.profiles import Map, Setup
from warlog_engine.damn.rounds import advance
from warlog_engine.damn.ruleset import Damn
from warlog_engine.damn.state import Battle, Side
from warlog_engine.play import Play
from warlog_engine.vocabulary import Refusal, Rolled, Vocabulary

RULES = Damn()
COMMANDS = Vocabulary("command", RULES.commands)
FIELD = ("." * 40,) * 20


class ScriptedDice:
    def __init__(self, faces):
        self.left = list(faces)
        self.rolls = 0

    def next_roll_number(self):
        self.rolls += 1
        return self.rolls

    def faces(self, count, sides, *, hidden):
        assert count <= len(self.left), f"{count} dice are rolled, and {self.left} are scripted"
        drawn, self.left = self.left[:count], self.left[count:]
        return drawn


class ScriptedTable:
    """Units whose ids start with R are Red's (seat 0), and those with B are Blue's."""

    def __init__(self, drawing=None, *, objective=None, rounds=10, movement="3in", zones=()):
        rows = tuple(drawing.split()) if drawing else FIELD
        setup = Setup(Map("Test", rows, zones, objective), 80, rounds, movement, (None, None))
        self.battle = Battle(setup, [0, 1], [Side(), Side()], [None, None])
        self.events = []

    def place(self, unit_id, kind, at, *, facing="north", abilities=(), health=None, **stats):
        book = catalogue()
        extra = tuple(book.abilities[name] for name in abilities)
        profile = replace(book.units[kind], abilities=extra, **stats)
        recruit = events.Recruit(unit_id, health or 2 * profile.notoriety, profile)
        RULES.evolve(self.battle, events.Mustered("RB".index(unit_id[0]), "Test", [recruit]))
        RULES.evolve(self.battle, events.Deployed(unit_id, at, facing))

    def afflict(self, unit_id, condition, turns):
        RULES.evolve(self.battle, events.ConditionSet(unit_id, condition, turns, "test"))

    def begin(self, dice=()):
        """Start round 1 by the rules."""
        self._run(lambda play: advance(self.battle, play), dice)

    def give_turn(self, unit_id):
        """Make it this unit's turn, with every other unit still to act after it."""
        side = self.unit(unit_id).side
        for other in self.battle.sides:
            other.ready.clear()
        everyone = events.Band(0, list(self.battle.places.rects))
        RULES.evolve(self.battle, events.RoundBegan(self.battle.round or 1, [everyone]))
        RULES.evolve(self.battle, events.BandBegan(0, [side, 1 - side]))

    def unit(self, unit_id):
        return self.battle.units[unit_id]

    def cell(self, unit_id):
        return self.battle.places.rects[unit_id][:2]

    def command(self, seat, command, dice=()):
        """Returns the refusal's code, having checked that a refusal changed nothing."""
        before = deepcopy(self.battle)
        read = RULES.resolve(COMMANDS.read(command))
        if isinstance(read, Refusal):
            return read.code
        refusal = self._run(lambda play: RULES.decide(self.battle, seat, read, play), dice)
        if refusal is not None:
            assert (self.battle, self.events) == (before, [])
        return refusal and refusal.code

    def turn(self, unit_id, dice=(), **order):
        action = "attack" if "target" in order or "at" in order else "wait"
        command = {"type": "turn", "unit": unit_id, "action": action, **order}
        return self.command(self.unit(unit_id).seat, command, dice)

    def act(self, unit_id, dice=(), **order):
        """`turn`, skipping initiative."""
        self.give_turn(unit_id)
        return self.turn(unit_id, dice, **order)

    def options(self, partial=None, seat=None):
        prompt = next(p for p in RULES.waiting(self.battle) if seat in (None, p.seat))
        return RULES.options(self.battle, prompt, msgspec.to_builtins(partial or {}))

    def reachable(self, unit_id):
        self.give_turn(unit_id)
        choice = self.options({"type": "turn", "unit": unit_id})
        return {option.cell for option in choice.options if choice.kind == "cell"}

    def pools(self):
        return [event.pool for event in self.events if isinstance(event, Rolled)]

    def _run(self, act, dice):
        script = ScriptedDice(dice)
        play = Play(RULES.evolve, self.battle, script)
        refusal = act(play)
        assert not script.left, f"{script.left} were scripted and never rolled"
        self.events = play.public
        return refusal
