"""A position that a practice battle begins from, and what a ruleset may do about it."""

from typing import Any, Protocol, runtime_checkable

from warlog_engine.play import Play
from warlog_engine.view import Viewer
from warlog_engine.vocabulary import Data, Json


class Past(Data, frozen=True):
    """One of the game's events on the way to a position."""

    event: Json
    is_private: bool = False


@runtime_checkable
class PreparesPractice(Protocol):
    def for_practice(self, setup: Json, past: list[Past]) -> tuple[Json, list[Past]]:
        """The same position, with nothing that anyone typed, and none of the players' settings.

        Typed text may be in the open, as it is in log format 1. `as_typed` reads a placeholder, and
        any that is left becomes "[removed]". It is never re-run, so it may use the catalogue.
        """


@runtime_checkable
class DealsAgain(Protocol):
    def deal_again(self, state: Any, viewer: Viewer, play: Play) -> None:
        """Deal afresh, by private events, whatever this viewer cannot see. Its view stays the same.

        What is dealt must not turn on the secret that it replaces, nor on the order of one.
        For OMNISCIENT, as in a practice battle, that is only the order of the decks.
        """


@runtime_checkable
class DismissesReferee(Protocol):
    def dismiss_referee(self, state: Any, play: Play) -> None:
        """Let the rules take over whatever a referee was doing by hand."""
