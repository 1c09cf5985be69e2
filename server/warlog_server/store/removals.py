"""What a store remembers of removals: enough that no restore undoes one, and every node hears."""

from msgspec import Struct, field

from warlog_server import clock
from warlog_server.store.contract import Store, Swaps
from warlog_server.store.tables import TEMPORARY, Table

_KEPT = 200


class Notice(Struct, frozen=True):
    log: str
    leaves_lobby: bool = False
    guests: tuple[str, ...] = ()
    """Whose it is. It stays in their own lists unless it is deleted."""
    is_deleted: bool = False
    time: int = field(default_factory=lambda: clock.now())

    def unlists_for(self, guest: str) -> bool:
        return self.is_deleted if guest in self.guests else self.leaves_lobby


TEXTS = Table("removed-texts", frozenset[str])
"""By log, their placeholders."""
DELETED = Table("deleted-logs", tuple[str, ...])
"""By log, the battles that go with it."""
_COUNT = Table(f"{TEMPORARY}removal-count", int)
_LATEST = Table(f"{TEMPORARY}removals", Notice)


async def is_deleted(store: Store, log: str) -> bool:
    return await DELETED.get(store, log) is not None


async def since(store: Store, time: int) -> list[Notice]:
    """As far back as any are kept."""
    return [notice async for _, notice in _LATEST.scan(store) if notice.time >= time]


async def plan_notice(store: Store, notice: Notice) -> Swaps:
    number = 0

    def count(had: int | None) -> int:
        nonlocal number
        return (number := (had or 0) + 1)

    counting = await _COUNT.plan(store, "all", count)
    return {**counting, **await _LATEST.plan(store, str(number % _KEPT), lambda _: notice)}


class Notices:
    """One node's place among them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._heard: int | None = None

    async def read(self) -> tuple[list[Notice], bool]:
        """The new ones, and whether any may have been missed."""
        store, heard = self._store, self._heard
        count = await _COUNT.get(store, "all") or 0
        numbers = range(count if heard is None else heard, count)
        keys = [str((number + 1) % _KEPT) for number in numbers[-_KEPT:]]
        found = await _LATEST.get_all(store, keys) if keys else []
        self._heard = count
        # More may have come between the two reads, and taken the places of the oldest.
        is_lossy = count > 0 if heard is None else count < heard or len(numbers) > _KEPT // 2
        return [one for one in found if one], is_lossy
