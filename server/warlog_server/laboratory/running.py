"""Sharing a simulation's games among the cores."""

import os
import signal
from collections.abc import Iterator
from functools import partial
from multiprocessing import get_context

from warlog_server.laboratory.games import Experiment, Game, play

_GAMES_AT_A_TIME = 4


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def games(experiment: Experiment, count: int, workers: int) -> Iterator[Game]:
    """In the order of their numbers."""
    numbers, one = range(1, count + 1), partial(play, experiment)
    if min(workers, count) == 1:
        yield from map(one, numbers)
        return
    # Not forked, since a progress bar has a thread of its own.
    with get_context("spawn").Pool(min(workers, count), _leave_interrupts_to_the_parent) as pool:
        yield from pool.imap(one, numbers, max(1, min(_GAMES_AT_A_TIME, count // (4 * workers))))
