"""Copies of a journal, so that reaching a record need not begin at record 0."""

from copy import copy

from warlog_replay.copies import Frozen
from warlog_replay.journal import Journal

_RECORDS_APART, _BYTES_APART = 400, 256 << 10
"""Either is about ten milliseconds of folding."""
_MOST_KEPT = 128
_CHANGING = ("state", "dice", "pledges", "open_dice", "secret_dice", "texts")
"""The parts of a journal that change in place."""


class Checkpoint:
    def __init__(self, journal: Journal) -> None:
        self.number = journal.number
        self.has_secrets = journal.decider.has_secrets(journal.state)
        self._frozen = Frozen({name: getattr(journal, name) for name in _CHANGING})
        self._journal = copy(journal)
        self._journal.state = self._journal.twin = None

    @property
    def size(self) -> int:
        return self._frozen.size

    def open(self) -> Journal:
        """A journal of the caller's own."""
        journal = copy(self._journal)
        vars(journal).update(self._frozen.thaw())
        return journal


class Checkpoints:
    """So spaced that they take no more memory than their log. Losing any changes no result."""

    def __init__(self) -> None:
        self.kept: list[Checkpoint] = []
        self._number = self._size = self._cost = 0

    def offer(self, journal: Journal) -> None:
        grown = journal.size - self._size
        is_far = journal.number >= self._number + _RECORDS_APART or grown >= _BYTES_APART
        if is_far and grown >= self._cost:
            checkpoint = Checkpoint(journal)
            self._number, self._size, self._cost = journal.number, journal.size, checkpoint.size
            older = self.kept[::2] if len(self.kept) >= _MOST_KEPT else self.kept
            self.kept = [*older, checkpoint]
