"""The live lobby: one subscription, however many loops read it."""

import asyncio
from collections.abc import AsyncGenerator

from warlog_client.connection import Connection
from warlog_engine.vocabulary import WarlogError
from warlog_protocol import messages

_PAGE = 500


class _Inbox:
    def __init__(self) -> None:
        # Only the latest of each battle is kept, so a slow reader holds little.
        self.unread: dict[str, messages.Listing] = {}
        self.arrived = asyncio.Event()
        self.failure: WarlogError | None = None


class LobbyFeed:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._inboxes: list[_Inbox] = []
        self._position: int | None = None

    async def listings(self) -> AsyncGenerator[messages.Listing, None]:
        self._inboxes.append(inbox := _Inbox())
        try:
            await self._subscribe()
            for listing in await self._unfinished():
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
            return messages.Feed(bool(self._inboxes), self._position)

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
            inbox.unread[news.battle.log] = news.battle
            inbox.arrived.set()

    def resume(self) -> None:
        if self._inboxes:
            self._connection.in_background(self._subscribe(), self.fail)

    def fail(self, error: WarlogError) -> None:
        for inbox in self._inboxes:
            inbox.failure = error
            inbox.arrived.set()
