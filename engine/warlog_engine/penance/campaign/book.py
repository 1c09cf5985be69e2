"""What a campaign fixes when it opens: its rules, and the grounds to fight on."""

from typing import Annotated

from msgspec import Meta

from warlog_engine.penance.model.profiles import Setup, Slot
from warlog_engine.vocabulary import Data


class Rules(Data, frozen=True):
    pilots: Annotated[int, Meta(ge=1, le=12)] = 6
    """The most that one entrant may have alive."""


class Ground(Data, frozen=True):
    name: str
    battle: Setup

    @property
    def boss(self) -> Slot | None:
        return next((slot for slot in self.battle.slots if slot.loadout), None)


class Book(Data, frozen=True):
    rules: Rules
    grounds: dict[str, Ground]
