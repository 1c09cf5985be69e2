"""Closing a guest's connections on every node, so that each has to say hello again."""

import secrets
from collections.abc import Callable

from msgspec import Struct

from warlog_server.store.contract import Store
from warlog_server.store.tables import TEMPORARY, Table

_KEPT = 200


class _Dismissal(Struct, frozen=True, array_like=True):
    id: str
    guest: str
    spared: str


_LATEST = Table(f"{TEMPORARY}dismissals", list[_Dismissal])


class Dismissals:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._heeded: set[str] = set()
        self._connections: dict[str, tuple[str, Callable[[], None]]] = {}

    def enrol(self, connection: str, guest: str, close: Callable[[], None]) -> None:
        """Before reading whether the guest may come in, or a dismissal could fall between."""
        self._connections[connection] = guest, close

    def release(self, connection: str) -> None:
        self._connections.pop(connection, None)

    async def dismiss(self, guest: str, spared: str = "") -> None:
        """At once on this node, and within a tick on the others. `spared` names a connection."""
        new = _Dismissal(secrets.token_hex(6), guest, spared)
        await _LATEST.update(self._store, "all", lambda old: [*(old or []), new][-_KEPT:])
        await self.poll()

    async def poll(self) -> None:
        latest = await _LATEST.get(self._store, "all") or []
        news = [one for one in latest if one.id not in self._heeded]
        self._heeded = {one.id for one in latest}
        guests = {one.guest for one in news}
        for connection, (guest, close) in [*self._connections.items()] if news else ():
            is_named = guest in guests and any(
                one.guest == guest and one.spared != connection for one in news
            )
            # If all are new, some may have been missed.
            if is_named or len(news) == _KEPT:
                close()
