"""One command being carried out."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from warlog_engine.damn.abilities import Cue
from warlog_engine.damn.rules.damage import SUCCESS
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.scenarios.events import PactEnded
from warlog_engine.damn.scenarios.script import Occasion
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.grids.squares import Rect
from warlog_engine.play import Play
from warlog_engine.vocabulary import Pool, Rolled

Reactor = Callable[["Fray", Cue, Moment, Sequence[Rect]], None]


class Happening(Struct, frozen=True):
    """Something for a scenario's rules to answer, once it is safe to change the table."""

    on: Occasion | Literal["trap"]
    unit: Unit | None = None
    targets: Sequence[Unit] = ()
    path: Sequence[Rect] = ()
    rule: str = ""
    """If it is for one rule alone."""
    zone: str = ""
    """One that has just been claimed."""


class Fray:
    __slots__ = (
        *("_reactor", "_unfold", "acting", "battle", "effort", "emit", "happenings"),
        *("is_between_rounds", "is_cut_short", "is_overrun", "is_reacting", "is_unfolding", "play"),
    )

    def __init__(
        self, battle: Battle, play: Play, reactor: Reactor, unfold: Callable[["Fray"], None]
    ) -> None:
        """Effects cause blows and blows cause effects, so one is handed to the other."""
        self.battle, self.play, self.emit = battle, play, play.emit
        self._reactor, self._unfold = reactor, unfold
        self.is_reacting = self.is_unfolding = self.is_between_rounds = self.is_overrun = False
        self.acting = set[str]()
        """Units whose turns are under way, and too far gone for anything to count against them."""
        self.is_cut_short = False
        """Something hidden has stopped a move, so its order must not say where it was going."""
        self.happenings = deque[Happening]()
        self.effort = 0

    def note(self, happening: Happening) -> None:
        if self.battle.setup.script is not None:
            self.happenings.append(happening)

    def unfold(self) -> None:
        if self.happenings and not self.is_unfolding:
            self.is_unfolding = True
            self._unfold(self)
            self.is_unfolding = False

    def reach(self, occasion: Occasion, unit: Unit | None = None) -> None:
        if self.battle.setup.script is not None:
            self.happenings.append(Happening(occasion, unit))
            self.unfold()

    def offend(self, unit: Unit, victims: Sequence[Unit], *, is_attack: bool = True) -> None:
        """A unit has chosen to do these harm."""
        plot = self.battle.plot
        for victim in victims if plot.pacts and not self.is_reacting else ():
            if plot.are_allied(unit.side, victim.side):
                self.emit(PactEnded((unit.side, victim.side), "betrayed"))
                self.note(Happening("betrayal", unit, (victim,)))
        if is_attack and "attack" in plot.rules_on and not self.is_reacting:
            self.note(Happening("attack", unit, victims))

    @property
    def logged(self) -> int:
        return len(self.play.public) + len(self.play.private)

    def roll(self, unit: Unit, pool: Pool, purpose: str, need: int = SUCCESS) -> Rolled:
        return self.play.roll(pool, purpose, unit.seat, piece=unit.id, need=need)

    def react(self, cue: Cue, at: Moment, path: Sequence[Rect] = ()) -> None:
        """A reaction triggers no reaction, except by killing."""
        is_awaited = cue in at.unit.kit.triggers or self.battle.watchful
        if is_awaited and (cue == "slain" or not self.is_reacting):
            was, self.is_reacting = self.is_reacting, True
            self._reactor(self, cue, at, path)
            self.is_reacting = was
