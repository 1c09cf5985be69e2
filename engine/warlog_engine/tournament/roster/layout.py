"""What an organiser can say about how a roster is laid out, and the questions that it answers."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.tournament.roster.rows import bad
from warlog_engine.vocabulary import Data, Refused

Line = Annotated[int, Meta(ge=1)]
Column = int | str
"""Its number, from 1, or its heading."""
Question = Literal["columns", "heading", "line"]


class Layout(Data, frozen=True):
    name_columns: Annotated[tuple[Column, ...], Meta(max_length=4)] = ()
    """Their cells are joined in this order."""
    club_column: Column | None = None
    """0 is none."""
    heading: bool | None = None
    """Whether the first line is one."""
    stop_at: Line | None = None
    """Neither this line nor any below it is read."""
    skip_lines: Annotated[tuple[Line, ...], Meta(max_length=1000)] = ()
    keep_lines: Annotated[tuple[Line, ...], Meta(max_length=1000)] = ()
    """These are players, whatever they look like."""

    @property
    def names_a_heading(self) -> bool:
        return any(isinstance(one, str) for one in (*self.name_columns, self.club_column))


NO_LAYOUT = Layout()


class Ambiguous(Refused):
    """The roster can be read in two ways, and a `Layout` would settle it."""

    def __init__(self, question: Question, why: str, line: int) -> None:
        super().__init__("bad_roster", bad(why, line).refusal.message)
        self.question, self.line = question, line
