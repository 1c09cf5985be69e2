"""A battle's setup, as its opening record holds it."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.damn.model import profiles
from warlog_engine.damn.model.pack import Pack
from warlog_engine.damn.model.script import Script
from warlog_engine.vocabulary import Data

Placings = Annotated[int, Meta(ge=0, le=12)]


class Setup(Data, frozen=True):
    map: profiles.Map
    budget: profiles.Budget
    rounds: profiles.Rounds
    movement: profiles.Pace
    armies: tuple[profiles.Army | None, ...]
    """By seat. A seat without one brings its list when play starts."""
    sides: Annotated[tuple[int, ...], Meta(min_length=2, max_length=profiles.MAX_SEATS)] = (0, 1)
    """By seat."""
    rules: tuple[profiles.Rule, ...] = ()
    difficulty: profiles.Difficulty = 4
    """The face that a morale die needs."""
    groups: bool = False
    light: Literal["day", "night"] = "day"
    weather: Literal["clear", "storm"] = "clear"
    unit_cap: profiles.Budget | None = None
    barred: tuple[Literal["named", "custom"], ...] = ()
    script: Script | None = None
    placing: Placings = 0
    """How many pieces of terrain or beasts each player places before deploying."""
    pack: Pack | None = None

    def has_scenario_army(self, seat: int) -> bool:
        """Whether its role has forces of its own, and so takes no list."""
        roles = self.script.roles if self.script else ()
        return bool(roles) and not roles[self.sides[seat]].brings_lists
