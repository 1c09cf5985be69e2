"""What follows a finished battle: its chat, and the offer of a rematch."""

import secrets

from msgspec.structs import replace

from warlog_client.connection import Connection
from warlog_client.followed import Followed
from warlog_engine.postgame.model import PostgameView
from warlog_protocol import messages
from warlog_protocol.links import Invitation


class Postgame(Followed[PostgameView]):
    """Made by `Client.postgame`."""

    def __init__(self, connection: Connection, log: str, code: str | None) -> None:
        link = Invitation(connection.shared_url, log, code, "postgame")
        super().__init__(connection, link, code, PostgameView)

    @property
    def view(self) -> PostgameView:
        """Without the chat of those whom this guest has muted or blocked."""
        view = super().view
        return replace(view, chat={n: one for n, one in view.chat.items() if self._hears(one.seat)})

    @property
    def seat(self) -> int | None:
        """None for a spectator. The battle's own referee has the one after the players'."""
        return self._following.seat if self._following else None

    @property
    def rematch(self) -> Invitation | None:
        """Once it is open: the link for players to `join`, and for spectators to `watch`."""
        opened = self.view.rematch
        return Invitation(self.link.server, opened.log, opened.watch_code) if opened else None

    async def chat(self, text: str) -> int:
        return await self._submit({"type": "chat", "text": text})

    async def offer(self) -> None:
        """Offer a rematch, or agree to the offer that stands."""
        await self._answer("offer")

    async def accept(self) -> None:
        """It is refused if the offer has gone."""
        await self._answer("accept")

    async def decline(self) -> None:
        """Decline the offer, or take back your own."""
        await self._answer("decline")

    async def _answer(self, answer: messages.RematchAnswer) -> None:
        request = messages.Rematch(self.view.battle, secrets.token_urlsafe(9), answer, self._code)
        await self.reach((await self._connection.request(request, messages.Ack)).number)
