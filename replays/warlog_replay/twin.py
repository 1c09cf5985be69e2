"""A second copy of a state, on which to learn whether a command will roll."""

from collections.abc import Callable, Sequence
from typing import Any

from warlog_engine.vocabulary import Event, Rolled, Shuffled
from warlog_replay.copies import copied


class Twin:
    """A trial that stops at a die leaves it part of the way through a command.

    It goes the rest of the way by that command's events, which is far cheaper than a fresh copy.
    """

    def __init__(self, state: Any, evolve: Callable[[Any, Event], None]) -> None:
        self.state, self._evolve = copied(state), evolve
        self.ahead_by: list[Event] = []

    def evolve(self, state: Any, event: Event) -> None:
        self.ahead_by.append(event)
        self._evolve(state, event)

    def follow(self, events: Sequence[Event]) -> bool:
        """Take in a record's events. False if it has gone another way."""
        changes = [event for event in events if type(event) not in (Rolled, Shuffled)]
        done, self.ahead_by = self.ahead_by, []
        if changes[: len(done)] != done:
            return False
        for event in changes[len(done) :]:
            # A state may keep a list from an event, and change it.
            self._evolve(self.state, copied(event))
        return True
