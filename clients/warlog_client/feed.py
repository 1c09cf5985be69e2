"""The live lobby: one subscription, however many loops read it."""

import asyncio
from collections.abc import AsyncGenerator

from warlog_client.connection import Connection
from warlog_engine.vocabulary import Refused, WarlogError
from warlog_protocol import messages

_PAGE = 500


class _Inbox:
    def __init__(self, *, is_mine: bool) -> None:
        self.is_mine = is_mine
        # Only the latest of each battle is kept, so a slow reader holds little.
        self.unread: dict[str, messages.Listing] = {}
        self.arrived = asyncio.Event()
        self.failure: WarlogError | None = None
        self._own: dict[str, messages.Listing] = {}

    def take(self, news: messages.News) -> None:
        listing = news.battle
        if self.is_mine:
            # Each subscription repeats them. One whose seat has moved away comes a last time.
            known = self._own.pop(listing.log, None)
            if news.is_own and listing.summary.outcome is None:
                self._own[listing.log] = listing
            if known == listing or not (known or news.is_own):
                return
        self.unread[listing.log] = listing
        self.arrived.set()


class LobbyFeed:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._inboxes: list[_Inbox] = []
        self._position: int | None = None

    async def listings(self, *, mine: bool) -> AsyncGenerator[messages.Listing, None]:
        if mine and self._connection.welcome.guest is None:
            raise Refused("guest_required", "For your own battles, connect with a name or a token.")
        self._inboxes.append(inbox := _Inbox(is_mine=mine))
        try:
            await self._subscribe()
            # A guest's own come as news.
            for listing in [] if mine else await self._unfinished():
                # Any news that came meanwhile is, or will be, at least as fresh.
                inbox.unread.setdefault(listing.log, listing)
            while True:
                while inbox.unread:
                    yield inbox.unread.pop(next(iter(inbox.unread)))
                if inbox.failure is not None:
                    raise inbox.failure
                inbox.arrived.clear()
                await inbox.arrived.wait()
        finally:
            self._inboxes.remove(inbox)
            if not self._inboxes:
                self._position = None
                self._connection.in_background(self._subscribe(), self.fail)

    async def _subscribe(self) -> None:
        """Or unsubscribe, if nobody is reading by the time it is sent."""

        def build() -> messages.Feed:
            turns = any(inbox.is_mine for inbox in self._inboxes)
            return messages.Feed(bool(self._inboxes), self._position, turns=turns)

        position = (await self._connection.request(build, messages.Feeding)).position
        if self._inboxes and self._position is None:
            self._position = position

    async def _unfinished(self) -> list[messages.Listing]:
        found: list[messages.Listing] = []
        for mine in (False, True) if self._connection.welcome.guest else (False,):
            for status in ("open", "running"):
                before = None
                while page := await self._page(messages.ListBattles(status, mine, _PAGE, before)):
                    found += page
                    before = page[-1].log
        return sorted({one.log: one for one in found}.values(), key=lambda one: one.created)

    async def _page(self, request: messages.ListBattles) -> list[messages.Listing]:
        return (await self._connection.request(request, messages.Battles)).battles

    def receive(self, news: messages.News) -> None:
        for inbox in self._inboxes:
            self._position = news.position
            inbox.take(news)

    def drop(self, log: str) -> None:
        for inbox in self._inboxes:
            inbox.unread.pop(log, None)

    def resume(self) -> None:
        if self._inboxes:
            self._connection.in_background(self._subscribe(), self.fail)

    def fail(self, error: WarlogError) -> None:
        for inbox in self._inboxes:
            inbox.failure = error
            inbox.arrived.set()
