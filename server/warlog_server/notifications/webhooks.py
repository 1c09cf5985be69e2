"""One webhook. Its announcements wait in the store, and whichever node is free sends the next."""

from base64 import b64encode
from contextlib import suppress
from hashlib import sha256

import structlog
from aiohttp import ClientSession
from msgspec import Struct
from msgspec.structs import replace

from warlog_replay.folding import Step
from warlog_replay.journal import Journal
from warlog_replay.records import BadRecord
from warlog_server import clock
from warlog_server.background import BackgroundTask
from warlog_server.node import Node
from warlog_server.notifications import announcements, posting
from warlog_server.notifications.announcements import Announcement
from warlog_server.ratelimits import TokenBucket
from warlog_server.store.contract import Conflict, LogInfo, StoredListing
from warlog_server.store.tables import TEMPORARY, Table

logger = structlog.get_logger()

MOST_WAITING = 500
BEHIND_PER_MINUTE = 3
"""Posts about logs past their share of the lobby: enough for a club, and no flood."""
_MOST_REFUSALS = 3
_OLDEST = 86_400_000
_CLAIM = 3000 * posting.TIMEOUT_SECONDS
_LONGEST_WAIT_SECONDS = 600


class _Queue(Struct, frozen=True):
    waiting: tuple[Announcement, ...] = ()
    due: int = 0
    """A node that is sending the first moves this ahead, so that no other does."""
    tries: int = 0
    refusals: int = 0


_QUEUES = Table(f"{TEMPORARY}webhooks", _Queue)
"""By a digest of the address."""


class Webhook:
    def __init__(self, node: Node, http: ClientSession, url: str) -> None:
        self._node, self._store, self._http, self._url = node, node.store, http, url
        self._key = sha256(url.encode()).hexdigest()
        self._logger = logger.bind(webhook=node.settings.webhooks.index(url) + 1)
        self._unsaved: list[Announcement] = []
        self._behind = TokenBucket(BEHIND_PER_MINUTE, 60)
        self.saving, self.sending = BackgroundTask(node), BackgroundTask(node)

    def note(self, info: LogInfo, journal: Journal, step: Step | None) -> None:
        stored = StoredListing(info, journal.summary)
        new = announcements.of(stored, step, clock.now())
        if (
            new
            and announcements.is_announced(stored)
            and (stored.place == "front" or self._behind.take())
        ):
            self._unsaved += new
            self.saving.request(self._save)

    async def _save(self) -> None:
        new = [*self._unsaved]

        def add(old: _Queue | None) -> _Queue:
            queue = old or _Queue()
            waiting = tuple(dict.fromkeys([*queue.waiting, *new]))
            return replace(queue, waiting=waiting[-MOST_WAITING:])

        await _QUEUES.update(self._store, self._key, add)
        del self._unsaved[: len(new)]
        self.wake()

    def wake(self) -> None:
        self.sending.request(self._send_all)

    async def _send_all(self) -> None:
        while not self._node.draining and (queue := await self._claim()):
            await self._settle(queue, await self._send(queue.waiting[0]))

    async def _claim(self) -> _Queue | None:
        """None if nothing is due, or another node got there first."""
        due: list[_Queue] = []

        def claim(queue: _Queue | None) -> _Queue | None:
            if queue is not None and queue.due <= clock.now():
                due.append(queue)
            return queue and replace(queue, due=clock.now() + _CLAIM)

        swaps = await _QUEUES.plan(self._store, self._key, claim)
        if due:
            with suppress(Conflict):
                await self._store.swap_rows(swaps)
                return due[0]
        return None

    async def _send(self, told: Announcement) -> posting.Answer | None:
        """None if it is no longer to be sent."""
        if clock.now() - told.time > _OLDEST:
            self._logger.warning("a webhook's post is given up", log=told.log, problem="a day old")
            return None
        try:
            stored = await self._store.find(told.log)
        except BadRecord:
            return None
        if stored is None or not announcements.is_announced(stored):
            return None
        if told.event == "opened" and not announcements.seeks_players(stored):
            return None
        node, seconds = self._node, clock.now() // 1000
        body = announcements.body(told, stored.summary, node.address)
        signature = b64encode(node.signer.sign_webhook(told.id, seconds, body)).decode()
        headers = {
            "Content-Type": "application/json",
            "webhook-id": told.id,
            "webhook-timestamp": str(seconds),
            "webhook-signature": f"v1a,{signature}",
        }
        return await posting.post(self._http, self._url, body, headers)

    async def _settle(self, claimed: _Queue, answer: posting.Answer | None) -> None:
        told, retry = claimed.waiting[0], None
        if answer is not None and not answer.is_accepted:
            if (refusals := claimed.refusals + (not answer.is_passing)) < _MOST_REFUSALS:
                backoff = self._node.settings.tick_seconds * 2 ** min(claimed.tries, 20)
                wait = min(max(backoff, answer.retry_after), _LONGEST_WAIT_SECONDS)
                retry = _Queue((), clock.now() + round(1000 * wait), claimed.tries + 1, refusals)
            what = "will be tried again" if retry else "is given up"
            self._logger.warning(f"a webhook's post {what}", log=told.log, problem=answer.problem)

        def settle(stored: _Queue | None) -> _Queue | None:
            waiting = tuple(one for one in (stored or _Queue()).waiting if retry or one != told)
            return replace(retry or _Queue(), waiting=waiting) if waiting else None

        await _QUEUES.update(self._store, self._key, settle)
