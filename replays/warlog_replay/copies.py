"""Copying a state."""

import pickle
from io import BytesIO
from types import FunctionType, NoneType
from typing import Generic, TypeVar, cast

from msgspec import Struct

T = TypeVar("T")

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


class Frozen(Generic[T]):
    """It never leaves this process, so `pickle` reads only what it wrote."""

    def __init__(self, value: T) -> None:
        self._shared: list[object] = []
        _Pickler(file := BytesIO(), self._shared).dump(value)
        self._pickled = file.getvalue()

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return len(self._pickled) + 8 * len(self._shared)

    def thaw(self) -> T:
        return cast(T, _Unpickler(self._pickled, self._shared).load())


def copied(value: T) -> T:
    return value if _is_constant(value) else Frozen(value).thaw()
