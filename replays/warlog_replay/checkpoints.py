"""Copies of a journal, so that reaching a record need not begin at record 0."""

import pickle
from copy import copy
from io import BytesIO
from types import FunctionType, NoneType

from msgspec import Struct

from warlog_replay.journal import Journal

_RECORDS_APART, _BYTES_APART = 400, 256 << 10
"""Either is about ten milliseconds of folding."""
_MOST_KEPT = 128
_CONSTANTS = frozenset((str, int, bool, float, bytes, NoneType, FunctionType))


class _Pickler(pickle.Pickler):
    """Whatever cannot change is shared and not copied.

    It must be. msgspec leaves a field out of a record only if it is the default object itself, so
    a state of equal objects would go on to write other bytes than `verify` does.
    """

    def __init__(self, file: BytesIO, shared: list[object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared = shared

    def persistent_id(self, value: object) -> int | None:
        if type(value) in _CONSTANTS or _is_constant(value):
            self._shared.append(value)
            return len(self._shared) - 1
        return None


def _is_constant(value: object) -> bool:
    if type(value) is tuple:
        return _CONSTANTS.issuperset(map(type, value)) or all(map(_is_constant, value))
    if isinstance(value, Struct) and value.__struct_config__.frozen:
        try:
            hash(value)
        except TypeError:
            return False
        return True
    return type(value) in _CONSTANTS or isinstance(value, type)


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared: list[object]) -> None:
        super().__init__(BytesIO(data))
        self._shared = shared

    def persistent_load(self, place: int) -> object:
        return self._shared[place]


class Checkpoint:
    """It never leaves this process, so `pickle` reads only what it wrote."""

    def __init__(self, journal: Journal) -> None:
        self.number = journal.number
        self.has_secrets = journal.decider.has_secrets(journal.state)
        self._shared: list[object] = []
        changing = (journal.state, journal.dice, journal.open_dice, journal.secret_dice)
        _Pickler(file := BytesIO(), self._shared).dump(changing)
        self._pickled, self._journal = file.getvalue(), copy(journal)
        self._journal.state = None

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return len(self._pickled) + 8 * len(self._shared)

    def open(self) -> Journal:
        """A journal of the caller's own."""
        journal, changing = copy(self._journal), _Unpickler(self._pickled, self._shared).load()
        journal.state, journal.dice, journal.open_dice, journal.secret_dice = changing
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
