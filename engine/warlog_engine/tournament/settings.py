"""What an organiser chooses when creating a tournament."""

from typing import Annotated, Literal

from msgspec import Meta, field

from warlog_engine.table import model as table
from warlog_engine.terms import Seconds, TimeControl, Witnessing
from warlog_engine.text.marks import AS_GIVEN, holds, typed
from warlog_engine.tournament.tiebreaks import TieBreak
from warlog_engine.vocabulary import Data, Json

MAX_ENTRANTS = 512
MAX_ROUND_ROBIN = 64
MAX_ROUNDS = 30
MAX_TITLE = 50


Format = Literal["swiss", "round_robin", "knockout"]
Halves = Annotated[float, Meta(ge=0, le=100, multiple_of=0.5)]
"""Halves and quarters are exact in floating point, so every sum of these is too."""
Rounds = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]

ROUND_ROBIN_TIEBREAKS: tuple[TieBreak, ...] = ("sonneborn_berger", "head_to_head", "margin")
"""Its default. Where all meet, Buchholz only mirrors a player's own points."""


class Points(Data, frozen=True):
    win: Halves = 3.0
    draw: Halves = 1.0
    loss: Halves = 0.0
    bye: Halves | None = None
    """With none, as much as a win."""

    @property
    def for_bye(self) -> float:
        return self.win if self.bye is None else self.bye


class Settings(Data, frozen=True):
    title: Annotated[str, typed("title")] = ""
    format: Format = "swiss"
    rounds: Rounds | None = None
    """Of Swiss. With none, as many as it takes to leave one player unbeaten."""
    cut: Annotated[int, Meta(ge=0, le=MAX_ENTRANTS)] = 0
    """How many go on to a knockout."""
    points: Points = Points()
    tiebreaks: tuple[TieBreak, ...] = ("buchholz", "sonneborn_berger", "head_to_head", "margin")
    drawn_knockout: Literal["seed", "scores", "dice", "replay"] = "seed"
    clock: TimeControl = TimeControl()
    """Of each battle. Its `limit` is the round's."""
    no_show: Seconds = 0
    delay: Seconds = 0
    lists: bool = False
    """Each entrant hands in one army list, which is locked when the tournament starts."""
    check_in: bool = True
    online: bool = True
    """False if every game is played on a real table."""
    automatic: bool = False
    """Once started, it goes from round to round and finishes by itself."""
    dispute_window: Seconds = 600
    """How long an automatic tournament waits after its last result before it finishes."""
    capacity: Annotated[int, Meta(ge=2, le=MAX_ENTRANTS)] = MAX_ENTRANTS
    options: Annotated[Json, AS_GIVEN] = field(default_factory=dict)
    """The battle options."""
    witness: Witnessing = "present"

    @property
    def room(self) -> int:
        return min(self.capacity, MAX_ROUND_ROBIN if self.format == "round_robin" else MAX_ENTRANTS)


class Setup(Data, frozen=True):
    log: str
    """This tournament's own id, from which those of its battles come."""
    settings: Settings
    battle: Annotated[Json, holds(table.Setup)]
    """The setup that each battle starts from."""
    ranking: Literal[1, 2] = 1
    """Which rules rank it. They never change once it exists: 1 is those of warlog 1.0.0."""
