"""What the log of a tournament or campaign claims, for its archive to bear out."""

from collections.abc import Callable

from msgspec import Struct

from warlog_engine.vocabulary import Command, Json


class Logged(Struct, frozen=True):
    """The public side of one of its records."""

    number: int
    seat: int | None
    command: Json
    events: list[Json]


class BattleClaim(Struct, frozen=True):
    match: int
    place: str
    """Which match it is, in words."""
    has_setup: Callable[[Json], bool]
    fault_in: Callable[[list[Command], bool], str | None]
    """Given what the battle reports, and whether it ended under the installed rules."""


class Claims(Struct, frozen=True):
    battles: list[BattleClaim]
    lost: list[str]
    by_hand: list[Json]
    notes: list[str]
    omits_referees: bool = False
    """The notes do not say what referees did in the battles."""
