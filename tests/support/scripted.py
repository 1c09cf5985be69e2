"""A table of DAMN! with scripted dice, for tests that read like the book's examples."""

from copy import deepcopy

import msgspec
from msgspec.structs import replace

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.lists import armies
from warlog_engine.damn.lists.expansion import with_rules
from warlog_engine.damn.model import events
from warlog_engine.damn.model.profiles import SUPPLY_ROUNDS, Map
from warlog_engine.damn.model.setup import Setup
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import mustering
from warlog_engine.damn.rules.rounds import advance
from warlog_engine.damn.ruleset import Damn, context_of
from warlog_engine.play import Play
from warlog_engine.vocabulary import Refusal, Rolled, Vocabulary, pool_size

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


class LoadedPlay(Play):
    """Every die shows one face, or one for each purpose. Red wins each roll-off."""

    def __init__(self, battle, faces):
        self.script, self.faces = ScriptedDice([]), faces
        super().__init__(RULES.evolve, battle, self.script)

    def roll(self, pool, purpose, seat, **options):
        face = self.faces if isinstance(self.faces, int) else self.faces.get(purpose, 5)
        self.script.left = [6 - seat if purpose == "initiative" else face] * pool_size(pool)
        return super().roll(pool, purpose, seat, **options)


class ScriptedTable:
    """Units whose ids start with R are Red's (seat 0), and those with B are Blue's.

    `dice` is the faces in order, or one face for every die, or one for each purpose.
    """

    def __init__(
        self, drawing=None, *, objective=None, rounds=10, movement="3in", zones=(), **more
    ):
        rows = tuple(drawing.split()) if drawing else FIELD
        seats = (None,) * len(more.get("sides", "RB"))
        self.battle = Battle.of(
            Setup(Map("Test", rows, zones, objective), 80, rounds, movement, seats, **more)
        )
        self.events, self.without, self.spare_dice = [], None, False

    def place(self, unit_id, kind, at, *, facing="north", health=None, seat=None, **changes):
        """`gear`, `perks` and `abilities` are bought as in a list. The rest change its profile."""
        book, battle = catalogue(), self.battle
        bought = {
            name: [rule for rule in changes.pop(name, ()) if rule != self.without]
            for name in ("gear", "perks", "abilities")
        }
        trait = changes.pop("trait", None)
        (line,) = armies.checked({"units": [{"unit": kind, **bought}]}).lines
        profile = with_rules(replace(line.profile, **changes), trait=trait)
        summons = {id: self._in_force(with_rules(one)) for id, one in book.summons.items()}
        profile = self._in_force(profile)
        recruit = replace(mustering.recruit(battle, 0, profile, 1), ids=[unit_id])
        seat = "RBGY".index(unit_id[0]) if seat is None else seat
        force = battle.forces[seat]
        known = {
            rule: book.abilities[rule]
            for one in (profile, *summons.values())
            for rule in one.abilities
        }
        leader = force.leader or (unit_id if "leader" in profile.tags else "")
        score = force.full_cohesion or 7
        RULES.evolve(
            battle,
            events.Mustered(
                seat, "Test", [recruit], known, summons, (), leader, score, SUPPLY_ROUNDS
            ),
        )
        RULES.evolve(battle, events.Deployed(unit_id, at, facing))
        if health:
            self.unit(unit_id).health = self.unit(unit_id).max_health = health

    def _in_force(self, profile):
        options, book = ("", *self.battle.setup.rules), catalogue()
        rules = [rule for rule in profile.abilities if book.abilities[rule].option in options]
        return replace(profile, abilities=tuple(rule for rule in rules if rule != self.without))

    def afflict(self, unit_id, condition, turns):
        RULES.evolve(self.battle, events.ConditionSet(unit_id, condition, turns, "test"))

    def start(self, dice=()):
        """Ask for the lists."""
        self._run(lambda play: RULES.start(self.battle, play), dice)

    def begin(self, dice=()):
        """Start round 1 by the rules."""
        self._run(lambda play: advance(context_of(self.battle, play)), dice)

    def give_turn(self, unit_id):
        """Make it this unit's turn, with every other unit still to act after it."""
        battle, unit = self.battle, self.unit(unit_id)
        if battle.active is not None and battle.active.unit == unit_id:
            return
        for force in battle.forces:
            force.ready.clear()
        everyone = events.Band(0, list(battle.units))
        RULES.evolve(battle, events.RoundBegan(battle.round or 1, [everyone]))
        RULES.evolve(battle, events.BandBegan(0, [unit.side]))
        battle.to_act, battle.active = unit.seat, None

    def unit(self, unit_id):
        return self.battle.units[unit_id]

    def cell(self, unit_id):
        return self.battle.rect(self.unit(unit_id))[:2]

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
        if (ability := catalogue().abilities.get(order.get("using"))) and ability.action:
            action = "use"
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
        if isinstance(dice, int | dict):
            script = (play := LoadedPlay(self.battle, dice)).script
        else:
            play = Play(RULES.evolve, self.battle, script := ScriptedDice(dice))
        refusal = act(play)
        assert self.spare_dice or not script.left, f"{script.left} were scripted and never rolled"
        self.events = play.public
        return refusal
