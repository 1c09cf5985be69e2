"""Copies of a journal, so that reaching a record need not begin at record 0."""

import pickle
from copy import copy, deepcopy

from warlog_replay.journal import Journal

_LEAST_APART = 32 << 10
"""Bytes of log."""
_MOST_KEPT = 128


class Checkpoint:
    """It never leaves this process, so `pickle` reads only what it wrote."""

    def __init__(self, journal: Journal) -> None:
        self.number = journal.number
        self.has_secrets = journal.decider.has_secrets(journal.state)
        self._journal = copy(journal)
        changing = (journal.state, journal.dice, journal.open_dice, journal.secret_dice)
        try:
            self._pickled = pickle.dumps(changing, pickle.HIGHEST_PROTOCOL)
            self._journal.state = None
        except (pickle.PicklingError, AttributeError, TypeError):
            # A ruleset's state may hold a lambda. This is ten times slower.
            self._pickled, self._copied = b"", deepcopy(changing)

    @property
    def size(self) -> int:
        return len(self._pickled)

    def open(self) -> Journal:
        """A journal of the caller's own."""
        journal = copy(self._journal)
        changing = pickle.loads(self._pickled) if self._pickled else deepcopy(self._copied)
        journal.state, journal.dice, journal.open_dice, journal.secret_dice = changing
        return journal


class Checkpoints:
    """So spaced that they take no more memory than their log. Losing any changes no result."""

    def __init__(self) -> None:
        self.kept: list[Checkpoint] = []
        self._due = _LEAST_APART

    def offer(self, journal: Journal) -> None:
        if journal.size >= self._due:
            checkpoint = Checkpoint(journal)
            self._due = journal.size + max(_LEAST_APART, checkpoint.size)
            older = self.kept[::2] if len(self.kept) >= _MOST_KEPT else self.kept
            self.kept = [*older, checkpoint]
