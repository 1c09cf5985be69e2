"""Sharing a simulation's games among the cores."""

import logging
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import active_children, get_context, parent_process
from threading import Thread

from warlog_lab.simulation.games import Experiment, Played, play

_GAMES_AT_A_TIME = 4


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    # The parent sees to interrupts, and has named any broken ruleset.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable()
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if (parent := parent_process()) is not None:
        parent.join()
        os._exit(1)


def games(experiment: Experiment, count: int, workers: int) -> Iterator[Played]:
    """In the order of their numbers. BrokenExecutor if a worker dies."""
    numbers, one = range(1, count + 1), partial(play, experiment)
    if min(workers, count) == 1:
        yield from map(one, numbers)
        return
    # Not forked, since a progress bar has a thread of its own.
    pool = ProcessPoolExecutor(min(workers, count), get_context("spawn"), _start_worker)
    others = set(active_children())
    try:
        chunk = max(1, min(_GAMES_AT_A_TIME, count // (4 * workers)))
        yield from pool.map(one, numbers, chunksize=chunk)
    finally:
        # Or an interrupt would wait for the games under way.
        for worker in set(active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)
