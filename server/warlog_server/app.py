"""Putting a server together, and taking it down cleanly."""

import asyncio
import errno
import os
import secrets
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import TypeVar, cast

import structlog
from websockets.asyncio.server import Server as SocketServer
from websockets.asyncio.server import ServerConnection, serve

from warlog_engine import __version__
from warlog_protocol.codec import CODECS
from warlog_protocol.messages import RESUME
from warlog_replay.receipts import Signer
from warlog_replay.texts import Salts, random_salt
from warlog_server import keys, process
from warlog_server.connections.listener import Connection, Listener
from warlog_server.connections.pages import Pages, Site
from warlog_server.connections.session import Session
from warlog_server.matchmaking.matchmaker import Matchmaker
from warlog_server.node import Node
from warlog_server.removal.remover import Remover
from warlog_server.rooms.creating import Mint, mint_securely
from warlog_server.rooms.directory import Rooms
from warlog_server.settings import Settings
from warlog_server.store import opening
from warlog_server.store.contract import Store, StoreError
from warlog_server.upkeep import Upkeep

logger = structlog.get_logger()
T = TypeVar("T")

_HTTP_SECONDS = 30
"""For a whole download over HTTP."""
_GOODBYE_SECONDS = 3


class CannotStart(Exception):
    pass


class Server:
    _sockets: SocketServer

    def __init__(self, node: Node, mint: Mint) -> None:
        self.node, self.settings, self.store = node, node.settings, node.store
        self.rooms = Rooms(node, mint)
        self._matchmaker = Matchmaker(node, self.rooms)
        self.remover = Remover(node, self.rooms)
        self.hurry = asyncio.Event()
        """Set it to cut a drain short."""
        self._listener = Listener(node)
        self._upkeep = Upkeep(
            node, self.rooms, self._matchmaker, self.remover, self._listener, self._dismiss
        )
        self._sessions: dict[Session, asyncio.Future[None]] = {}

    @property
    def signer(self) -> Signer:
        return self.node.signer

    @property
    def url(self) -> str:
        return self._address("ws", self._host)

    @property
    def port(self) -> int:
        return int(self._sockets.sockets[0].getsockname()[1])

    @property
    def page(self) -> str:
        """Where a browser finds it."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self._host, self._host)
        return self.node.address or self._address("http", host)

    @property
    def _host(self) -> str:
        return str(self._sockets.sockets[0].getsockname()[0])

    def _address(self, scheme: str, host: str) -> str:
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}"

    async def start(self, site: Site) -> None:
        settings, pages = self.settings, Pages(self.node, self.rooms, site)
        try:
            self._sockets = await serve(
                self._converse,
                settings.host,
                settings.port,
                create_connection=cast(type[Connection], partial(Connection, self._listener)),
                subprotocols=list(CODECS),
                compression=None,
                max_size=settings.max_message_bytes,
                process_request=lambda socket, asked: pages.respond(
                    cast(Connection, socket), asked
                ),
                open_timeout=_HTTP_SECONDS,
                close_timeout=_HTTP_SECONDS,
                server_header=None,
                backlog=1024,
            )
        except (OSError, UnicodeError) as error:
            place = f"port {settings.port} of {settings.host}"
            raise CannotStart(f"Cannot listen on {place}: {_why_not(error)}.") from error
        if settings.lan_host is not None:
            self.node.address = f"http://{settings.lan_host}:{self.port}"
        await self._upkeep.start()
        self.store.listen(self.rooms)

    async def _converse(self, socket: ServerConnection) -> None:
        session = Session(
            cast(Connection, socket), self.node, self.rooms, self._matchmaker, self.remover
        )
        self._sessions[session] = socket.connection_lost_waiter
        if self.node.draining:
            session.outbox.drain()
        try:
            await session.run()
        except Exception:
            logger.exception("connection failed")
            raise
        finally:
            del self._sessions[session]

    def _dismiss(self) -> None:
        for session in self._sessions:
            session.outbox.close(RESUME, "resume")

    async def stop(self) -> None:
        """Requests under way are answered. Clients are told to come back, and resend the rest."""
        self.node.draining = True
        await self._drain()
        self._sockets.close(close_connections=False)
        if self._sessions:
            await asyncio.wait(self._sessions.values(), timeout=_GOODBYE_SECONDS)
        for session in self._sessions:
            session.outbox.abort()
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await self._sockets.wait_closed()
        await self._upkeep.stop()
        await self._matchmaker.close()
        await self.rooms.close()
        await self.node.bots.close()
        self.node.shares.close()

    async def _drain(self) -> None:
        """A few at a time, so that the other nodes do not get them all at once."""
        loop, seconds = asyncio.get_running_loop(), self.settings.drain_seconds
        sessions, start = list(self._sessions), loop.time()
        if seconds:
            logger.info("draining", connections=len(sessions), seconds=seconds)
            for number, session in enumerate(sessions, 1):
                loop.call_at(start + seconds * number / (len(sessions) + 1), session.outbox.drain)
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self.hurry.wait()
        for session in self._sessions:
            session.outbox.drain()


def _why_not(error: OSError | UnicodeError) -> str:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return "another program has it. Give another --port, or 0 for any that is free"
    if number == errno.EACCES:
        return "this user may not. Give a --port above 1023"
    # With no number, every address was passed over. Those of a failed look-up are negative.
    if not number or number < 0 or number == errno.EADDRNOTAVAIL:
        return "this machine has no such address. Give --host 0.0.0.0 for all that it has"
    return os.strerror(number).lower()


async def _check_password(settings: Settings, store: Store) -> None:
    """A restart from a shell that lacks the variable must not open a club to everyone."""
    has_one, had_one = settings.password is not None, await store.needs_password()
    if had_one and not (has_one or settings.no_password):
        raise StoreError(
            "it was last served with a password. Set WARLOG_PASSWORD, "
            "or let anyone in with --no-password"
        )
    if has_one != had_one:
        await store.set_needs_password(has_one)


async def _signing_key(store: Store) -> bytes:
    fresh = secrets.token_bytes(32)
    key = await store.signing_key(fresh) or fresh
    if key == fresh and await store.last_change():
        logger.warning(
            "this store has battles and had no signing key, so it has a new one. "
            "Clients will refuse it if they pinned the old one, and the old one's seals"
        )
    return key


@asynccontextmanager
async def running(
    settings: Settings,
    *,
    site: Site = lambda *_: None,
    mint: Mint = mint_securely,
    salts: Salts = random_salt,
    open_store: Callable[[Settings], AbstractAsyncContextManager[Store]] = opening.open_store,
) -> AsyncIterator[Server]:
    """A server on its store, for as long as the block lasts."""
    async with AsyncExitStack() as stack:
        try:
            store = await stack.enter_async_context(open_store(settings))
            await _check_password(settings, store)
            own = await keys.load(store, await _signing_key(store))
        except StoreError as error:
            raise CannotStart(opening.cannot_use(settings, error)) from error
        server = Server(Node(settings, store, own, salts), mint)
        if settings.web_push or settings.webhooks:
            from warlog_server.notifications.notifying import notifying

            await stack.enter_async_context(notifying(server.node, server.rooms))
        await server.start(site)
        stack.push_async_callback(server.stop)
        yield server


async def serve_until_signalled(
    settings: Settings, site: Site, ready: Callable[[Server], None]
) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(handler: Callable[[], None]) -> None:
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(number, handler)

    process.prepare(settings.max_connections)
    async with running(settings, site=site) as server:
        on_signal(stopping.set)
        logger.info(
            "listening",
            url=server.url,
            version=__version__,
            store=opening.describe(settings),
            key=server.signer.public_key,
            guarded=bool(settings.password),
        )
        ready(server)
        await stopping.wait()
        on_signal(server.hurry.set)
    logger.info("stopped")


def run(main: Coroutine[object, object, T]) -> T:
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)
