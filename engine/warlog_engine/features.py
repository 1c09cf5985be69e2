"""What a ruleset may tell a bot of a view: lines of sight, and numbers to learn from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, runtime_checkable

from msgspec import Struct

from warlog_engine.choices import Option
from warlog_engine.grids.squares import Rect
from warlog_engine.view import View


@runtime_checkable
class WithSight(Protocol):
    def sees(self, view: View, one: Rect, other: Rect, pieces: Sequence[str]) -> bool:
        """`pieces` are those of the two that are pieces, and not bare cells."""


class Features(Struct, frozen=True):
    """A ruleset's `features`: its own columns of an observation, each scaled to about 1."""

    terrain: str = ""
    """Every symbol that a board may have."""
    game: Mapping[str, Callable[[View], float]] = {}
    piece: Mapping[str, Callable[[View, str], float]] = {}
    option: Mapping[str, Callable[[View, Option], float]] = {}


def own_side(view: View) -> int:
    return view.seats[view.seat or 0].side


def stat(name: str, scale: int) -> Callable[[View, str], float]:
    return lambda view, piece: view.pieces[piece].stats[name] / scale
