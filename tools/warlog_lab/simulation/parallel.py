"""Sharing a simulation's games among the cores."""

import logging
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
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


def _play_all(experiments: list[Experiment], numbers: list[int]) -> list[Played]:
    return [*map(play, experiments, numbers)]


def games(experiments: Sequence[Experiment], each: int, workers: int) -> Iterator[Played]:
    """In order, an experiment at a time. BrokenExecutor if a worker dies."""
    played = [one for one in experiments for _ in range(each)]
    numbers = [one.first + number for one in experiments for number in range(each)]
    if min(workers, count := len(played)) == 1:
        yield from map(play, played, numbers)
        return
    # Not forked, since a progress bar has a thread of its own.
    pool = ProcessPoolExecutor(min(workers, count), get_context("spawn"), _start_worker)
    others = set(active_children())
    try:
        chunk = max(1, min(_GAMES_AT_A_TIME, count // (4 * workers)))
        parts = (slice(start, start + chunk) for start in range(0, count, chunk))
        # Not `pool.map`: in Python 3.11 its cancelling races a broken pool's own thread.
        pending = deque(pool.submit(_play_all, played[part], numbers[part]) for part in parts)
        while pending:
            yield from pending.popleft().result()
    finally:
        # Or an interrupt would wait for the games under way.
        for worker in set(active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)
