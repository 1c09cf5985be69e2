"""Which of a battle's work leaves the event loop, so that other rooms go on meanwhile."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from warlog_engine.registry import BATTLE
from warlog_replay.journal import Journal

T = TypeVar("T")

LARGE_BATTLE = 60
"""Units. With more, one order may move hundreds; with fewer, a thread costs more than it saves."""


def _is_large(journal: Journal) -> bool:
    return journal.summary.kind == BATTLE and journal.decider.units(journal.state) > LARGE_BATTLE


async def consult(journal: Journal, work: Callable[[], T]) -> T:
    return await asyncio.to_thread(work) if _is_large(journal) else work()
