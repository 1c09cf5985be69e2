"""Work that is too slow for the event loop, and each guest's fair share of it.

Python runs one thread at a time, so a busy thread slows every room. While others are playing,
whoever has had more than their share waits before their next piece of work.
"""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from time import thread_time
from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")

Purpose = Literal["play", "bot", "browsing"]
"""Each has its own threads. A bot that nobody watches counts as browsing."""
_THREADS: dict[Purpose, int] = {"play": 2, "bot": 1, "browsing": 2}
_CREDIT = {True: 10, False: 1}
"""The seconds of waiting that may be owed before any is done: in play, and in browsing."""
_PLAYING_SECONDS = 60


class Payer(NamedTuple):
    address: str
    guest: str = ""
    """Those at an address who gave no name are one payer."""


CALLER = ContextVar("caller", default=Payer(""))  # noqa: B039
"""Whose request is being answered."""


class _Account:
    def __init__(self, payer: Payer, *, is_play: bool) -> None:
        self.payer, self.is_play = payer, is_play
        self.turn = asyncio.Lock()
        """Or many connections would all start before the first was charged."""
        self.paid_at = 0.0


class Shares:
    def __init__(self, share: float) -> None:
        self._share, self._now = share, asyncio.get_running_loop().time
        self._threads = {name: ThreadPoolExecutor(n, name) for name, n in _THREADS.items()}
        self._rules = ThreadPoolExecutor(3, "rules")
        self._accounts: dict[tuple[Payer, bool], _Account] = {}
        self._played: dict[tuple[str, str], float] = {}

    def note_play(self, log: str) -> None:
        self._played[CALLER.get().guest, log] = self._now()

    async def run(
        self, work: Callable[[], T], purpose: Purpose, log: str = "", payer: Payer | None = None
    ) -> T:
        """In a thread, in the payer's turn. Those who play in `log` do not count as others."""
        account = self._account(purpose, payer)
        async with account.turn:
            await self._pay(account, log)
            return await self._run(work, self._threads[purpose], account)

    async def wait(self, purpose: Purpose, log: str = "") -> None:
        """For the caller's turn, before `run_now` or `charging`."""
        account = self._account(purpose, None)
        async with account.turn:
            await self._pay(account, log)

    async def run_now(self, rules: Callable[[], T]) -> T:
        """For a caller who holds a room's lock, and so must wait for nobody's share."""
        return await self._run(rules, self._rules, self._account("play", None))

    async def _run(self, work: Callable[[], T], threads: Executor, account: _Account) -> T:
        """A thread cannot be stopped, so a caller that is cancelled waits, and keeps its locks."""
        seconds = 0.0

        def timed() -> T:
            nonlocal seconds
            start = thread_time()
            try:
                return work()
            finally:
                seconds = thread_time() - start

        thread = asyncio.get_running_loop().run_in_executor(threads, timed)
        try:
            return await asyncio.shield(thread)
        finally:
            while not thread.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([thread])
            self._charge(account, seconds)

    @contextmanager
    def charging(self, purpose: Purpose, payer: Payer | None = None) -> Iterator[None]:
        """For work that must be done on the event loop."""
        start = thread_time()
        yield
        self._charge(self._account(purpose, payer), thread_time() - start)

    def _account(self, purpose: Purpose, payer: Payer | None) -> _Account:
        payer, is_play = payer or CALLER.get(), purpose != "browsing"
        if (payer, is_play) not in self._accounts:
            self._accounts[payer, is_play] = _Account(payer, is_play=is_play)
        return self._accounts[payer, is_play]

    def _charge(self, account: _Account, seconds: float) -> None:
        """Each address has a share for play, and all have one for browsing. Guests split theirs."""
        now, address = self._now(), account.payer.address
        busy = {account.payer} | {
            other.payer
            for other in self._accounts.values()
            if other.paid_at > now and other.is_play == account.is_play
        }
        guests = sum(payer.address == address for payer in busy)
        addresses = 1 if account.is_play else len({payer.address for payer in busy})
        owed = seconds * guests * addresses / self._share
        account.paid_at = max(account.paid_at, now - seconds) + owed

    async def _pay(self, account: _Account, log: str) -> None:
        while (wait := account.paid_at - self._now() - _CREDIT[account.is_play]) > 0:
            since = self._now() - _PLAYING_SECONDS
            if not any(
                time > since and guest != account.payer.guest and where != log
                for (guest, where), time in self._played.items()
            ):
                account.paid_at -= wait
                return
            await asyncio.sleep(min(wait, 1))

    def sweep(self) -> None:
        now = self._now()
        self._played = {
            k: time for k, time in self._played.items() if time > now - _PLAYING_SECONDS
        }
        self._accounts = {
            key: one
            for key, one in self._accounts.items()
            if one.paid_at > now or one.turn.locked()
        }

    def close(self) -> None:
        for threads in (self._rules, *self._threads.values()):
            threads.shutdown(wait=False)
