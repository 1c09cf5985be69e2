"""The context in which one command is decided, with the small acts that every rule is made of."""

from collections.abc import Sequence
from typing import Any

from warlog_engine.penance.model import events
from warlog_engine.penance.model.events import Counter, Task
from warlog_engine.penance.model.state import Attack, Battle, Casket
from warlog_engine.play import Play
from warlog_engine.vocabulary import Pool, Rolled

ANY = 99
"""The top of a table's last band."""


class Context:
    def __init__(self, battle: Battle, play: Play) -> None:
        self.battle = battle
        self.play, self.emit = play, play.emit
        self.agenda = list(battle.agenda)

    @property
    def attack(self) -> Attack:
        if self.battle.attack is None:
            raise RuntimeError("no attack is under way")
        return self.battle.attack

    @property
    def attacker(self) -> Casket:
        return self.battle.caskets[self.attack.declared.casket]

    @property
    def defender(self) -> Casket:
        return self.battle.caskets[self.attack.declared.target]

    def then(self, *tasks: Task) -> None:
        """Do these next, in this order. Whatever is added later comes before them."""
        self.agenda[:0] = tasks

    def set(self, casket: Casket, counter: Counter, value: int, rule: str) -> None:
        if change := value - casket[counter]:
            self.emit(events.Counted(casket.id, counter, value, change, rule))

    def add(self, casket: Casket, counter: Counter, amount: int, rule: str) -> None:
        self.set(casket, counter, max(0, casket[counter] + amount), rule)

    def roll(self, casket: Casket, purpose: str, pool: Pool | None = None, **how: Any) -> Rolled:
        """Whoever controls it rolls the pool, or one die. `how` goes to `Play.roll`."""
        pool = [(purpose, 1)] if pool is None else pool
        return self.play.roll(pool, purpose, casket.controller, piece=casket.id, **how)

    def table(
        self,
        casket: Casket,
        name: str,
        bands: Sequence[tuple[int, str]],
        *,
        pool: Pool | None = None,
        keep: int = 0,
        cause: str = "",
    ) -> str:
        """Roll a die on a table of (highest face, result), lowest first."""
        rolled = self.roll(casket, name, pool, keep=keep)
        low = 1
        for high, result in bands:
            if rolled.result <= high:
                self.emit(events.Ruled(casket.id, name, result, low, min(high, 6), cause))
                return result
            low = max(low, high + 1)
        raise RuntimeError(f"the {name} table has no result for {rolled.result}")
