"""One command being carried out."""

from collections.abc import Callable, Sequence

from warlog_engine.damn.abilities import Cue
from warlog_engine.damn.damage import SUCCESS
from warlog_engine.damn.moments import Moment
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.play import Play
from warlog_engine.squares import Rect
from warlog_engine.vocabulary import Pool, Rolled

Reactor = Callable[["Fray", Cue, Moment, Sequence[Rect]], None]


class Fray:
    __slots__ = ("_reactor", "acting", "battle", "emit", "is_reacting", "play")

    def __init__(self, battle: Battle, play: Play, reactor: Reactor) -> None:
        """Effects cause blows and blows cause effects, so one is handed to the other."""
        self.battle, self.play, self.emit, self._reactor = battle, play, play.emit, reactor
        self.is_reacting = False
        self.acting: Unit | None = None
        """The unit whose turn is under way, and too far gone for anything to count against it."""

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
