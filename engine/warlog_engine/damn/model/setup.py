"""A battle's setup, as its opening record holds it."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.damn.model.profiles import (
    MAX_SEATS,
    Army,
    Budget,
    Difficulty,
    Map,
    Pace,
    Rounds,
    Rule,
)
from warlog_engine.damn.model.script import Script
from warlog_engine.vocabulary import Data

Placings = Annotated[int, Meta(ge=0, le=12)]


class Setup(Data, frozen=True):
    map: Map
    budget: Budget
    rounds: Rounds
    movement: Pace
    armies: tuple[Army | None, ...]
    """By seat. A seat without one brings its list when play starts."""
    sides: Annotated[tuple[int, ...], Meta(min_length=2, max_length=MAX_SEATS)] = (0, 1)
    """By seat."""
    rules: tuple[Rule, ...] = ()
    difficulty: Difficulty = 4
    """The face that a morale die needs."""
    groups: bool = False
    light: Literal["day", "night"] = "day"
    weather: Literal["clear", "storm"] = "clear"
    unit_cap: Budget | None = None
    barred: tuple[Literal["named", "custom"], ...] = ()
    script: Script | None = None
    placing: Placings = 0
    """How many pieces of terrain or beasts each player places before deploying."""
