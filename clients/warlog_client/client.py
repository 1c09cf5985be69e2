"""A connection to a server: the lobby, and the battles followed through it."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from warlog_client import messages
from warlog_client.battle import Battle
from warlog_client.codec import JSON, MSGPACK
from warlog_client.errors import Disconnected, WarlogError
from warlog_client.feed import LobbyFeed
from warlog_client.invitations import Invitation
from warlog_client.link import Link
from warlog_engine.view import Status
from warlog_engine.vocabulary import Json

DEFAULT_SERVER = "ws://127.0.0.1:8765"


class Client:
    def __init__(self, link: Link, entropy: Callable[[int], bytes]) -> None:
        self._link = link
        self._entropy = entropy
        self._battles: dict[str, Battle] = {}
        self._entering = asyncio.Lock()
        self._feed = LobbyFeed(link)
        self._downloads: list[tuple[messages.Download, bytearray]] = []
        link.on_push, link.on_reconnect, link.on_failure = self._receive, self._resume, self._fail

    @property
    def token(self) -> str | None:
        """Pass it to `connect` to be the same guest again."""
        return self._link.token

    @property
    def server(self) -> messages.Welcome:
        return self._link.welcome

    @property
    def connected(self) -> bool:
        return self._link.connected

    async def lobby(
        self,
        status: Status | None = None,
        *,
        mine: bool = False,
        limit: int = 100,
        before: str | None = None,
    ) -> list[messages.Listing]:
        """Battles, newest first. Pass the last one's id as `before` for the next page."""
        request = messages.ListBattles(status, mine, limit, before)
        return (await self._link.request(request, messages.Battles)).battles

    def feed(self) -> AsyncGenerator[messages.Listing, None]:
        """Each unfinished battle in the lobby, then each one again whenever its listing changes."""
        return self._feed.listings()

    async def create(
        self,
        ruleset: str,
        *,
        title: str = "",
        options: Json | None = None,
        bots: Sequence[str | None] = (),
        seat: int | None = 0,
        lobby: bool = False,
        visibility: messages.Visibility = "public",
    ) -> Battle:
        """Open a battle and take `seat`. `bots` names, by seat, the house bots that play."""
        origin = secrets.token_urlsafe(12)
        request = messages.Create(
            origin, ruleset, title, options or {}, list(bots), seat, lobby, visibility
        )
        return await self._enter(await self._link.request(request, messages.Joined))

    async def join(self, battle: str | Invitation) -> Battle:
        """Take a seat, or return to one, by invitation or by a battle's id."""
        invitation = Invitation.parse(str(battle))
        request = messages.Join(invitation.log, invitation.code)
        return await self._enter(await self._link.request(request, messages.Joined))

    async def watch(self, log: str | Invitation, *, start: int | None = 0) -> Battle:
        """Follow a battle from record `start`, or with None from where it stands now."""
        link = Invitation.parse(str(log))
        async with self._entering:
            return await self._follow(link.log, link.code, start)

    async def _follow(self, log: str, code: str | None, start: int | None) -> Battle:
        if (earlier := self._battles.pop(log, None)) is not None:
            earlier.fail(Disconnected("This battle was opened again on the same client."))
        # Once this is answered, nothing from an earlier attempt is still on its way.
        await self._link.request(messages.Unfollow(log), messages.Done)
        battle = self._battles[log] = Battle(self._link, log, code)
        try:
            await battle.follow(start)
        except BaseException:
            self._battles.pop(log, None)
            raise
        return battle

    async def leave(self, battle: Battle) -> None:
        """Stop following a battle. The seat, if any, is kept."""
        battle.fail(Disconnected("This battle is no longer followed."))
        if self._battles.get(battle.id) is battle:
            del self._battles[battle.id]
            await self._link.request(messages.Unfollow(battle.id), messages.Done)

    async def download(self, log: str | Invitation) -> bytes:
        """The `.warlog` file of a battle, finished or not."""
        link = Invitation.parse(str(log))
        if link.code is None and link.log in self._battles:
            link = self._battles[link.log].link
        download = (messages.Download(link.log, link.code), bytearray())
        self._downloads.append(download)
        try:
            await self._link.request(download[0], messages.Done)
        finally:
            self._downloads.remove(download)
        return bytes(download[1])

    async def query(self, ruleset: str, name: str, arguments: Json | None = None) -> Json:
        request = messages.Query(ruleset, name, arguments or {})
        return (await self._link.request(request, messages.Answer)).answer

    async def _enter(self, joined: messages.Joined) -> Battle:
        async with self._entering:
            battle = self._battles.get(joined.log)
            if battle is None or battle.is_lost or battle.seat != joined.seat:
                battle = await self._follow(joined.log, joined.watch_code, 0)
            battle.invitations = [
                Invitation(self._link.shared_url, joined.log, seat.code)
                for seat in joined.invitations
            ]
            # Only now, with the server's commitment in hand.
            await battle.give_entropy(self._entropy(32))
            return battle

    def _receive(self, push: messages.Push) -> None:
        if isinstance(push, messages.Chunk):
            for request, data in self._downloads:
                if request.ref == push.ref:
                    data[push.offset :] = push.data
        elif isinstance(push, messages.News):
            self._feed.receive(push)
        elif isinstance(push, messages.Snapshot | messages.Frame) and push.log in self._battles:
            self._battles[push.log].receive(push)

    def _resume(self) -> None:
        for battle in self._battles.values():
            battle.resume()
        self._feed.resume()

    def _fail(self, error: WarlogError) -> None:
        for battle in self._battles.values():
            battle.fail(error)
        self._feed.fail(error)


@asynccontextmanager
async def connect(
    url: str = DEFAULT_SERVER,
    *,
    name: str | None = None,
    token: str | None = None,
    password: str | None = None,
    key: str | None = None,
    json: bool = False,
    patience: float = 60,
    entropy: Callable[[int], bytes] = secrets.token_bytes,
) -> AsyncIterator[Client]:
    """Connect as a new guest (`name`), a returning one (`token`), or with neither, to look on.

    `key` pins the server's signing key; otherwise the first one seen is pinned. After a drop the
    client keeps trying for `patience` seconds.
    """
    hello = messages.Hello(name, token, password)
    link = Link(url, hello, JSON if json else MSGPACK, key and key.lower(), patience)
    client = Client(link, entropy)
    await link.open()
    try:
        yield client
    finally:
        await link.close()
