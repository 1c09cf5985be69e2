"""Processes for the house bots that packages add. A thread that spins could never be stopped."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, cast
from weakref import WeakValueDictionary

from msgspec import json

from warlog_engine.vocabulary import Json
from warlog_replay.records import Entry
from warlog_server import botworker
from warlog_server.botworker import START_SECONDS, Fold, Forget, Reply, Think
from warlog_server.settings import Settings
from warlog_server.shares import CALLER

_LOGS_KEPT, _RECORDS_AT_A_TIME = 16, 256
_STARTING_NICENESS = 5
_RUN = f"from {botworker.__name__} import run; run()"


class BotFailed(Exception):
    pass


class PackagedBot(NamedTuple):
    name: str
    target: str
    """Its module:function, or nothing if it is one of a ruleset's own."""


class Question(NamedTuple):
    log: str
    records: int
    seat: int
    read: Callable[[int, int], Awaitable[list[Entry]]]


class _Worker:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.folded: dict[str, int] = {}
        """How many records it has of each log, with the one that it last thought about last."""
        self.retiring: asyncio.TimerHandle | None = None

    async def ask(self, question: Question, seconds: float) -> Reply:
        log, records = question.log, question.records
        late = f"It was not ready in {START_SECONDS} seconds."
        try:
            async with asyncio.timeout(START_SECONDS):
                for start in range(self.folded.pop(log, 0), records, _RECORDS_AT_A_TIME):
                    stop = min(start + _RECORDS_AT_A_TIME, records)
                    await self._send(Fold(log, await question.read(start, stop)))
                self.folded[log] = records
                if len(self.folded) > _LOGS_KEPT:
                    del self.folded[oldest := next(iter(self.folded))]
                    await self._send(Forget(oldest))
                await self._send(Think(log, question.seat, seconds))
                if (ready := await self._receive()).problem:
                    return ready
            late = f"It gave no answer in {seconds:g} seconds."
            async with asyncio.timeout(seconds):
                return await self._receive()
        except TimeoutError as error:
            raise BotFailed(late) from error

    async def _send(self, request: Fold | Forget | Think) -> None:
        pipe = cast(asyncio.StreamWriter, self.process.stdin)
        # If it has ended, reading says so. uvloop raises RuntimeError for a closed pipe.
        with suppress(OSError, RuntimeError):
            pipe.write(pickle.dumps(request))
            await pipe.drain()

    async def _receive(self) -> Reply:
        try:
            line = await cast(asyncio.StreamReader, self.process.stdout).readline()
            return json.decode(line, type=Reply)
        except ValueError as error:
            raise BotFailed("Its process ended, or its answer was too long.") from error


class BotPool:
    """Each bot has processes of its own, so that one never waits for another."""

    def __init__(self, settings: Settings) -> None:
        self._settings, most = settings, settings.max_bot_processes
        self._room = defaultdict[PackagedBot, asyncio.Semaphore](lambda: asyncio.Semaphore(most))
        self._halves = WeakValueDictionary[object, asyncio.Semaphore]()
        self._idle = defaultdict[PackagedBot, list[_Worker]](list)
        self._ending: set[asyncio.Task[object]] = set()

    async def ask(self, bot: PackagedBot, question: Question) -> Json:
        """One guest's battles take at most half of a bot's processes."""
        half = asyncio.Semaphore(max(1, self._settings.max_bot_processes // 2))
        async with self._halves.setdefault((bot, CALLER.get()), half), self._room[bot]:
            worker = self._take(bot, question.log) or await self._start(bot)
            try:
                reply = await worker.ask(question, self._settings.bot_seconds)
            except BaseException:
                self._end(worker)
                raise
            self._idle[bot].append(worker)
            rest = self._settings.idle_seconds
            worker.retiring = asyncio.get_running_loop().call_later(rest, self._retire, bot, worker)
        if reply.command is None:
            raise BotFailed(reply.problem)
        return reply.command

    def _take(self, bot: PackagedBot, log: str) -> _Worker | None:
        while idle := self._idle[bot]:
            idle.remove(worker := next((one for one in idle if log in one.folded), idle[-1]))
            cast(asyncio.TimerHandle, worker.retiring).cancel()
            if worker.process.returncode is None:
                return worker
        return None

    async def _start(self, bot: PackagedBot) -> _Worker:
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _RUN, bot.target),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                limit=self._settings.max_message_bytes,
            )
        except OSError as error:
            raise BotFailed(f"Its process could not be started: {error}") from error
        if sys.platform != "win32":
            # A bot that keeps being stopped keeps starting, and that too must give way to play.
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + _STARTING_NICENESS)
        return _Worker(process)

    def _retire(self, bot: PackagedBot, worker: _Worker) -> None:
        """The last one stays, since a bot may take long to import."""
        if len(self._idle[bot]) > 1:
            self._idle[bot].remove(worker)
            self._end(worker)

    def _end(self, worker: _Worker) -> None:
        if worker.retiring is not None:
            worker.retiring.cancel()
        with suppress(ProcessLookupError):
            worker.process.kill()
        # Until its output has been read, the process does not count as ended.
        self._ending.add(ending := asyncio.create_task(worker.process.communicate()))
        ending.add_done_callback(self._ending.discard)

    async def close(self) -> None:
        for idle in self._idle.values():
            while idle:
                self._end(idle.pop())
        if self._ending:
            await asyncio.wait(self._ending, timeout=1)
