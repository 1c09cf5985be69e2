"""Which of a room's work leaves the event loop, so that other rooms go on meanwhile."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from msgspec import msgpack

from warlog_engine.registry import BATTLE
from warlog_engine.vocabulary import Command, Refusal
from warlog_replay.journal import Journal

T = TypeVar("T")

LARGE_BATTLE = 60
"""Units. With more, one order may move hundreds; with fewer, a thread costs more than it saves."""
LONG_REQUEST = 1000
"""Bytes. A longer one may hold a list or a roster, which has to be parsed and spell-checked."""


def _is_large(journal: Journal) -> bool:
    return journal.summary.kind == BATTLE and journal.decider.units(journal.state) > LARGE_BATTLE


def _is_long(request: object) -> bool:
    return len(msgpack.encode(request)) > LONG_REQUEST


async def consult(journal: Journal, work: Callable[[], T], request: object = None) -> T:
    return await to_the_end(work) if _is_large(journal) or _is_long(request) else work()


async def resolve(journal: Journal, command: Command) -> Command | Refusal:
    work = partial(journal.decider.resolve, command)
    return await to_the_end(work) if _is_long(command) else work()


async def to_the_end(work: Callable[[], T]) -> T:
    """In a thread, for work on what a lock guards.

    A thread cannot be stopped, so a caller that is cancelled waits for it, and keeps its lock.
    """
    thread = asyncio.get_running_loop().run_in_executor(None, work)
    try:
        return await asyncio.shield(thread)
    finally:
        while not thread.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([thread])
