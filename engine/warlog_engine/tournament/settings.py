"""What an organiser chooses when creating a tournament."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from warlog_engine.table import model as table
from warlog_engine.terms import Seconds, TimeControl, Witnessing
from warlog_engine.text.marks import AS_GIVEN, holds, typed
from warlog_engine.tournament.tiebreaks import TIEBREAKS, TieBreak
from warlog_engine.vocabulary import Data, Json

MAX_ENTRANTS = 512
MAX_ROUND_ROBIN = 64
MAX_ROUNDS = 30
MAX_TITLE = 50


Knockout = Literal["knockout", "double_elimination"]
Format = Literal["swiss", "round_robin", Knockout]
KNOCKOUTS: tuple[Format, ...] = get_args(Knockout)
BestOf = Literal[1, 3]
Moment = Annotated[int, Meta(ge=0)]
"""Milliseconds since 1970, in UTC."""
Halves = Annotated[float, Meta(ge=0, le=100, multiple_of=0.5)]
"""Halves and quarters are exact in floating point, so every sum of these is too."""
Rounds = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]


def to_win(best_of: int) -> int:
    return best_of // 2 + 1


def usual_tiebreaks(format: Format, best_of: BestOf) -> tuple[TieBreak, ...]:
    """Where all meet, Buchholz only mirrors a player's own points."""
    wanted = {"buchholz": format != "round_robin", "game_difference": best_of > 1}
    return tuple(name for name in TIEBREAKS if wanted.get(name, True))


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
    cut_format: Knockout = "knockout"
    grand_final_reset: bool = True
    """In double elimination, the grand final is played again if the unbeaten player loses it."""
    best_of: BestOf = 1
    cut_best_of: BestOf | None = None
    """With none, as in the rounds before."""
    starts_at: Moment | None = None
    """As it was first set. The view has it as it stands."""

    @property
    def is_knockout(self) -> bool:
        return self.format in KNOCKOUTS

    def games_in(self, format: Format) -> int:
        """The most in a match, in a round of that format."""
        return self.best_of if format == self.format else self.cut_best_of or self.best_of

    @property
    def room(self) -> int:
        return min(self.capacity, MAX_ROUND_ROBIN if self.format == "round_robin" else MAX_ENTRANTS)

    @property
    def fault(self) -> str | None:
        points = self.points
        faults = {
            "Only a Swiss tournament has a number of rounds.": (
                self.rounds and self.format != "swiss"
            ),
            "A cut is to two players or more, and follows Swiss or a round robin.": (
                self.cut == 1 or (self.cut and self.is_knockout)
            ),
            "Say how many make the cut, since it has a format or a number of games.": (
                not self.cut and (self.cut_format != "knockout" or self.cut_best_of)
            ),
            "Only double elimination has a grand final to reset.": not (
                self.grand_final_reset or "double_elimination" in (self.format, self.cut_format)
            ),
            "A win is worth more than a loss, and a draw and a bye no more than a win.": not (
                points.loss <= points.draw <= points.win > points.loss
                and points.for_bye <= points.win
            ),
            "Name each tie-break once.": len(set(self.tiebreaks)) < len(self.tiebreaks),
        }
        return next((fault for fault, is_so in faults.items() if is_so), None)


class Setup(Data, frozen=True):
    log: str
    """This tournament's own id, from which those of its battles come."""
    settings: Settings
    battle: Annotated[Json, holds(table.Setup)]
    """The setup that each battle starts from."""
    ranking: Literal[1, 2] = 1
    """Which rules rank it. They never change once it exists: 1 is those of warlog 1.0.0."""
