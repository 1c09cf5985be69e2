"""A battle of Penance with scripted dice, for tests that read like the rules.

R1 stands at (3, 4) facing east, B1 next to it at (4, 4) facing west, and it is R1's turn. Both
are Wardens of a faction with no Taint rules of its own, with no hand and 30 blanks to draw.
"""

from copy import deepcopy

import msgspec
from msgspec.structs import replace

from tests.support.scripted import ScriptedDice
from warlog_engine.penance.catalogue import catalogue
from warlog_engine.penance.model import events
from warlog_engine.penance.model.events import Task
from warlog_engine.penance.model.profiles import Card, Faction, Loadout, Map, Pilot, Setup, Slot
from warlog_engine.penance.model.state import new_battle
from warlog_engine.penance.rules import stats
from warlog_engine.penance.ruleset import Penance
from warlog_engine.play import Play
from warlog_engine.vocabulary import Refusal, Rolled, Vocabulary

RULES = Penance()
COMMANDS = Vocabulary("command", RULES.commands)
SHIELD, ABSORB, FLESH, CRITICAL, PIERCE, HEAT = range(1, 7)
NORMAL = Faction("plain", "Plain")
CARDS = {
    **catalogue().cards,
    "blank": Card("blank", "Blank", "support"),
    # A free attack of any damage from 0 to 20, at any range.
    **{f"hit-{n}": Card(f"hit-{n}", "Hit", "attack", power=n, range=20) for n in range(21)},
}
PLACES = {
    "R1": ((3, 4), "east"),
    "B1": ((4, 4), "west"),
    "R2": ((0, 0), "east"),
    "B2": ((13, 9), "west"),
}


def attack_dice(*values):
    """The faces that give these Attack Dice, which count from 0 to 5."""
    return [value + 1 for value in values]


HIT = attack_dice(2, 3)


class UnshuffledDice(ScriptedDice):
    def order(self, count):
        return list(range(count))


class Arena:
    def __init__(
        self, *, terrain=None, heights=None, grit=False, exploit_any=False, rounds=20, **caskets
    ):
        """Each of `caskets`, such as R1={"faction": "elves", "taint": 4}, changes or adds one."""

        def rows(marks, blank):
            return tuple(
                "".join(str((marks or {}).get((x, y), blank)) for x in range(14)) for y in range(10)
            )

        wanted = dict(
            sorted(({"R1": {}, "B1": {}} | caskets).items(), key=lambda item: item[0][0] == "B")
        )
        slots = tuple(
            Slot(
                int(name[0] == "B"),
                int(name[0] == "B"),
                pilot=spec.get("pilot", Pilot(spec.get("grit", 3))),
            )
            for name, spec in wanted.items()
        )
        table = Map("Arena", rows(terrain, "."), rows(heights, 0), ((0, 0, 1, 1), (13, 9, 1, 1)))
        self.battle = new_battle(Setup(table, slots, rounds, grit, exploit_any))
        self.events, self.private = [], []
        for name, spec in wanted.items():
            self._field(name, **spec)
        self.battle.round = 1
        self.give_turn("R1")

    def _field(self, name, faction=None, frame="warden", at=None, facing=None, boss=False, **spec):
        book = catalogue()
        deck = tuple((card, 1) for card in CARDS.values())
        loadout = Loadout(
            "Casket", book.factions.get(faction, NORMAL), book.frames[frame], deck, boss
        )
        RULES.evolve(self.battle, events.Mustered(name, loadout, 10))
        RULES.evolve(
            self.battle, events.Deployed(name, at or PLACES[name][0], facing or PLACES[name][1])
        )
        casket = self[name]
        casket.hand, casket.draw = (
            list(spec.pop("hand", ())),
            list(spec.pop("draw", ["blank"] * 30)),
        )
        casket.hand_count, casket.draw_count, casket.ready = (
            len(casket.hand),
            len(casket.draw),
            True,
        )
        # Harmless wounds first, unless the test says otherwise.
        order = (
            "burns",
            "broken_hand",
            "bleeding",
            "concussion",
            "dislocation",
            *stats.SEVERE,
            *stats.TRAUMA,
        )
        casket.wound_deck = list(spec.pop("wound_deck", order))
        casket.wounds_left = len(casket.wound_deck)
        for pile in ("discard", "graveyard", "broken", "wounds", "mutations"):
            getattr(casket, pile).extend(spec.pop(pile, ()))
        casket.counters = {
            key: value for key, value in spec.items() if key not in ("grit", "pilot")
        }
        # Taint that it starts with has had its Grit checks.
        casket.counters |= {
            "danger_checked": casket["taint"] >= 5,
            "critical_checked": casket["taint"] >= 8,
        }

    def __getitem__(self, name):
        return self.battle.caskets[name]

    def give_turn(self, name):
        """Skip to the middle of a Casket's turn, with full SP. The other side's first goes next."""
        other = "B1" if name[0] == "R" else "R1"
        self.battle.active, self.battle.spent = name, []
        self.battle.agenda = [
            Task("act", name),
            Task("end_turn", name),
            Task("refresh", other),
            Task("round"),
        ]
        self[name].counters["half_sp"] = 2 * stats.max_sp(self.battle, self[name])

    def refresh(self, name, dice=()):
        """Play the start of a Casket's turn, by ending an enemy's. Returns its SP."""
        self.give_turn("B1" if name == "R1" else "R1")
        del self.battle.agenda[1]
        self.do("end_turn", dice)
        return self[name]["half_sp"] / 2

    @property
    def prompt(self):
        return next(iter(RULES.waiting(self.battle)), None)

    def attempt(self, type, faces=(), /, seat=None, **fields):
        """Returns a refusal's code, having checked that it changed nothing."""
        before, script = deepcopy(self.battle), UnshuffledDice(faces)
        play = Play(RULES.evolve, self.battle, script)
        command = COMMANDS.read({"type": type, **fields})
        assert not isinstance(command, Refusal), command
        refusal = RULES.decide(
            self.battle, self.prompt.seat if seat is None else seat, command, play
        )
        assert not script.left, f"{script.left} were scripted and never rolled"
        self.events, self.private = play.public, play.private
        assert refusal is None or self.battle == before
        return refusal and refusal.code

    def do(self, type, dice=(), **fields):
        code = self.attempt(type, dice, **fields)
        assert code is None, code

    def _order(self, card, fields):
        casket = self[self.prompt.piece]
        if card not in casket.hand:
            casket.hand.append(card)
            casket.hand_count += 1
        if CARDS[card].type == "attack":
            fields = {"target": "R1" if casket.id[0] == "B" else "B1", "component": "legs"} | fields
        return {"card": card, **fields}

    def try_card(self, card, dice=(), **fields):
        """Play a card, dealing it first if need be. An attack is on the enemy's legs by default."""
        return self.attempt("play", dice, **self._order(card, fields))

    def play(self, card, dice=(), **fields):
        assert self.try_card(card, dice, **fields) is None

    def wound(self, damage, then=(), **fields):
        """A plain hit that nothing blocks."""
        self.play(f"hit-{damage}", HIT + [FLESH] * damage + list(then), **fields)

    def preview(self, card="hit-4", **fields):
        """The (totals, damage) odds of an attack."""
        order = {"type": "play", **self._order(card, {"spends": []} | fields)}
        return RULES.options(self.battle, self.prompt, order).options[0].odds

    def options(self, partial=None):
        return RULES.options(self.battle, self.prompt, msgspec.to_builtins(partial or {}))

    def last(self, kind):
        return [event for event in self.events if isinstance(event, kind)][-1]

    def roll(self, purpose):
        return next(e for e in self.events if isinstance(e, Rolled) and e.purpose == purpose)

    def lost(self, name="B1"):
        return len(self[name].graveyard)


def carrying(**fields):
    return {"pilot": replace(Pilot(), **fields)}
