"""Typed tables over a store's rows, for what is small, changes in place, and is no log."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar
from urllib.parse import quote, unquote

import msgspec
import structlog

from warlog_engine.vocabulary import Refused
from warlog_replay.records import UNDECODABLE
from warlog_server.store.contract import Conflict, Store, Swaps
from warlog_server.store.encoding import encode

logger = structlog.get_logger()

T = TypeVar("T")

TEMPORARY = "temporary/"
"""A table whose name begins so is left out of backups."""
_PAGE = 200


class Table(Generic[T]):
    """A key is any text. Rows come in the order of their keys."""

    def __init__(self, name: str, kind: type[T]) -> None:
        self._prefix, self._decoder = f"{name}:", msgspec.msgpack.Decoder(kind)

    def decode(self, data: bytes) -> T | None:
        """None if it is damaged."""
        try:
            return self._decoder.decode(data)
        except (*UNDECODABLE, TypeError):  # SQLite lets any column hold any type
            return None

    def _read(self, stored: str, data: bytes | None) -> T | None:
        """A damaged row is not taken for no row, or it would lift a ban."""
        if data is None:
            return None
        if (value := self.decode(data)) is None:
            logger.error("a row is damaged", row=stored)
            raise Refused("fault", f"The stored row {stored} is damaged.")
        return value

    def _key(self, key: str) -> str:
        return self._prefix + quote(key)

    def key_of(self, stored: str) -> str | None:
        """From a key as the store has it. None if that is another table's."""
        return unquote(stored[len(self._prefix) :]) if stored.startswith(self._prefix) else None

    async def get(self, store: Store, key: str) -> T | None:
        (data,) = await store.rows([stored := self._key(key)])
        return self._read(stored, data)

    async def get_all(self, store: Store, keys: Sequence[str]) -> list[T | None]:
        stored = [*map(self._key, keys)]
        return [*map(self._read, stored, await store.rows(stored))]

    async def plan(self, store: Store, key: str, change: Callable[[T | None], T | None]) -> Swaps:
        """For `swap_rows`, which can take the plans of several tables at once."""
        (data,) = await store.rows([stored := self._key(key)])
        new = change(self._read(stored, data))
        return {stored: (data, None if new is None else encode(new))}

    async def update(self, store: Store, key: str, change: Callable[[T | None], T | None]) -> None:
        """`change` is called again if another writer got there first. None is no row."""
        while True:
            with suppress(Conflict):
                return await store.swap_rows(await self.plan(store, key, change))

    async def put(self, store: Store, key: str, value: T | None) -> None:
        await self.update(store, key, lambda _: value)

    async def scan(
        self, store: Store, prefix: str = "", after: str = ""
    ) -> AsyncIterator[tuple[str, T]]:
        """It passes over damaged rows, as a list does over damaged logs."""
        async for key, data in scan_rows(store, self._key(prefix), self._key(after)):
            if (value := self.decode(data)) is not None:
                yield unquote(key.removeprefix(self._prefix)), value


async def scan_rows(
    store: Store, prefix: str = "", after: str = ""
) -> AsyncIterator[tuple[str, bytes]]:
    while page := await store.scan_rows(prefix, after, _PAGE):
        for row in page:
            yield row
        after = page[-1][0]
