"""Players' reports. One points at a record, and holds no copy of its text."""

from collections.abc import Callable
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.vocabulary import Refused
from warlog_server.store.contract import Store
from warlog_server.store.tables import TEMPORARY, Table

OPEN_PER_GUEST, OPEN_PER_ADDRESS = 10, 100


class Report(Struct, frozen=True):
    time: int
    reporter: str
    reason: str
    guest: str
    log: str
    record: int | None
    is_open: bool = True

    @property
    def key(self) -> str:
        return f"{self.reporter}/{self.log}/{self.guest if self.record is None else self.record}"

    @property
    def id(self) -> str:
        return sha256(self.key.encode()).hexdigest()[:10]


REPORTS = Table("reports", Report)
"""A closed one stays, without its reason, so that no restore opens it again."""
_BY_ADDRESS = Table(f"{TEMPORARY}reports", list[str])


async def open_ones(store: Store, reporter: str | None = None) -> list[Report]:
    """Newest first."""
    found = REPORTS.scan(store, f"{reporter}/" if reporter else "")
    return sorted([one async for _, one in found if one.is_open], key=lambda one: -one.time)


async def file(store: Store, report: Report, address: str) -> None:
    """To repeat one changes nothing while it is open."""
    own = await open_ones(store, report.reporter)
    if any(one.key == report.key for one in own):
        return
    keys = await _BY_ADDRESS.get(store, address) or []
    shared = [one.key for one in await REPORTS.get_all(store, keys) if one and one.is_open]
    for found, most, who in (
        (own, OPEN_PER_GUEST, "You have"),
        (shared, OPEN_PER_ADDRESS, "Your address has"),
    ):
        if len(found) >= most:
            why = f"{who} {most} reports that the operator has yet to close."
            raise Refused("too_many_reports", why)
    closed = {*keys} - {*shared}
    await _BY_ADDRESS.update(
        store, address, lambda had: [*({*(had or ())} - closed | {report.key})]
    )
    await REPORTS.put(store, report.key, report)


async def close(store: Store, which: Callable[[Report], bool]) -> None:
    for report in filter(which, await open_ones(store)):
        await REPORTS.put(store, report.key, replace(report, reason="", is_open=False))


async def reword(
    store: Store, which: Callable[[Report], bool], change: Callable[[str], str]
) -> None:
    for report in filter(which, await open_ones(store)):
        if change(report.reason) != report.reason:
            await REPORTS.update(
                store, report.key, lambda had: had and replace(had, reason=change(had.reason))
            )
