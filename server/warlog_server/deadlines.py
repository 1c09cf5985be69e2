"""When a log next needs a node, though no client asks anything of it."""

from warlog_replay.journal import Journal
from warlog_server import housebots
from warlog_server.settings import Settings
from warlog_server.store.contract import Store

HOUSE_GRACE = 5000
"""Milliseconds in which a house bot's move is left to the node that wrote the record before."""


def next_due(journal: Journal, settings: Settings) -> int | None:
    """The earliest it could be. Outages are allowed for when that time comes."""
    if journal.summary.outcome is not None:
        return None
    if housebots.owed_by_house(journal):
        return journal.time + HOUSE_GRACE
    return _lapse(journal, settings)


def _lapse(journal: Journal, settings: Settings) -> int | None:
    seconds = settings.abandon_seconds
    return journal.waiting_since + 1000 * seconds if seconds else None


async def abandoned_at(journal: Journal, settings: Settings, store: Store) -> int | None:
    """Time for which no node was up is not held against anyone."""
    if (lapse := _lapse(journal, settings)) is None:
        return None
    since = journal.waiting_since
    return lapse + sum(stop - max(start, since) for start, stop in await store.outages(since))
