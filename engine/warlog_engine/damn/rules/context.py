"""One command being carried out."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from msgspec import Struct

from warlog_engine.damn.model.abilities import Hook, Weapon
from warlog_engine.damn.model.events import SUCCESS, AllianceEnded, Counted
from warlog_engine.damn.model.script import Occasion
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules.paths import STEPS
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect
from warlog_engine.play import Play
from warlog_engine.view import NEUTRAL, Cell
from warlog_engine.vocabulary import Pool, Rolled

T = TypeVar("T")
_MOST_SIDES = 1000
LONGEST_CHAIN = 10
"""Of deaths, each caused by a reaction to the one before."""
Reactor = Callable[["Context", Hook, Situation, Sequence[Rect]], None]


class Occurrence(Struct, frozen=True):
    """Something for a scenario's rules to answer, once it is safe to change the table."""

    on: Occasion | Literal["trap"]
    unit: Unit | None = None
    targets: Sequence[Unit] = ()
    path: Sequence[Rect] = ()
    rule: str = ""
    """If it is for one rule alone."""
    zone: str = ""
    """One that has just been claimed."""
    weapon: Weapon | None = None
    """Of the attack that it is, or that caused it."""


class Context:
    def __init__(
        self, battle: Battle, play: Play, reactor: Reactor, run_script: Callable[["Context"], None]
    ) -> None:
        """Effects cause blows and blows cause effects, so one is handed to the other."""
        self.battle, self.play, self.emit = battle, play, play.emit
        self._reactor, self._run_script = reactor, run_script
        self.is_reacting = self.is_in_script = self.is_between_rounds = self.is_overrun = False
        self.acting: set[str] = set()
        """Units whose turns are under way, and too far gone for anything to count against them."""
        self.is_cut_short = False
        """Something hidden has stopped a move, so its order must not say where it was going."""
        self.occurrences: deque[Occurrence] = deque()
        self.effort = self._chain = 0

    def note(self, occurrence: Occurrence) -> None:
        if self.battle.setup.script is not None:
            self.occurrences.append(occurrence)

    def run_script(self) -> None:
        if self.occurrences and not self.is_in_script:
            self.is_in_script = True
            self._run_script(self)
            self.is_in_script = False

    def announce(self, occasion: Occasion, unit: Unit | None = None) -> None:
        if self.battle.setup.script is not None:
            self.occurrences.append(Occurrence(occasion, unit))
            self.run_script()

    def note_harm(self, by: Situation, victims: Sequence[Unit], *, is_attack: bool = True) -> None:
        """A unit has chosen to do these harm."""
        scenario, unit = self.battle.scenario, by.unit
        for victim in victims if scenario.alliances and not self.is_reacting else ():
            if scenario.are_allied(unit.side, victim.side):
                self.emit(AllianceEnded((unit.side, victim.side), "betrayed"))
                self.note(Occurrence("betrayal", unit, (victim,), weapon=by.weapon))
        if is_attack and "attack" in scenario.rules_on and not self.is_reacting:
            self.note(Occurrence("attack", unit, victims, weapon=by.weapon))

    def set_counter(self, id: str, side: int, value: int, rule: str) -> None:
        scenario = self.battle.scenario
        counter, before = scenario.counters[id], scenario.count(id, side)
        value = max(0, min(counter.most, value))
        if value != before and (counter.shared or side != NEUTRAL):
            self.emit(Counted(id, NEUTRAL if counter.shared else side, value - before, value, rule))

    @property
    def logged(self) -> int:
        return len(self.play.public) + len(self.play.private)

    def roll(self, unit: Unit, pool: Pool, purpose: str, need: int = SUCCESS) -> Rolled:
        return self.play.roll(pool, purpose, unit.seat, piece=unit.id, need=need)

    def roll_direction(self, unit: Unit, rule: str) -> Cell:
        roll = self.play.roll([(rule, 1)], "direction", unit.seat, piece=unit.id, sides=len(STEPS))
        return STEPS[roll.result - 1]

    def roll_among(
        self,
        among: Sequence[T],
        rule: str,
        purpose: str,
        seat: int,
        audience: tuple[int, ...] | None = None,
        piece: str = "",
    ) -> T:
        """By one die with a side for each; of too many for that, for every second or third."""
        among = among[:: -(-len(among) // _MOST_SIDES)]
        if len(among) == 1:
            return among[0]
        pool, sides = [(rule, 1)], len(among)
        roll = self.play.roll(pool, purpose, seat, piece=piece, sides=sides, audience=audience)
        return among[roll.result - 1]

    def awaits(self, hook: Hook, unit: Unit) -> bool:
        """Whether anything may react to it. Mostly nothing does, so it is asked first."""
        return hook in unit.kit.triggers or bool(self.battle.watchers)

    def react(self, hook: Hook, at: Situation, path: Sequence[Rect] = ()) -> None:
        """A reaction triggers no reaction, except by killing."""
        is_awaited = self.awaits(hook, at.unit)
        if is_awaited and (hook == "slain" or not self.is_reacting) and self._chain < LONGEST_CHAIN:
            self.is_reacting, self._chain = True, self._chain + 1
            self._reactor(self, hook, at, path)
            self._chain -= 1
            self.is_reacting = self._chain > 0
