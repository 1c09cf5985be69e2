"""What the log of a tournament or campaign claims, for its archive to bear out."""

from collections.abc import Callable

from msgspec import Struct

from warlog_engine.vocabulary import Command, Json


class Claim(Struct, frozen=True):
    battle: str
    place: str
    """Which match it is, in words."""
    hash: str
    players: list[str]
    has_setup: Callable[[Json], bool]
    fault_in: Callable[[list[Command]], str | None]
    """Given what the battle reports."""


class Claims(Struct, frozen=True):
    log: str
    battles: list[Claim]
    lost: list[str]
    by_hand: list[Json]
    notes: list[str]
