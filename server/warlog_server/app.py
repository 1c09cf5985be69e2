"""Putting a server together, and taking it down cleanly."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar

import structlog
from filelock import FileLock, Timeout
from websockets.asyncio.server import Server as Listener
from websockets.asyncio.server import ServerConnection, serve
from websockets.frames import CloseCode

from warlog_client.codec import CODECS, MSGPACK
from warlog_replay.receipts import Signer
from warlog_server.identity import load_signer
from warlog_server.outbox import Outbox
from warlog_server.pages import Pages
from warlog_server.rooms import Mint, Rooms, mint_securely
from warlog_server.session import Session
from warlog_server.settings import Settings
from warlog_server.store.contract import Store, StoreError
from warlog_server.store.sqlite import SqliteStore

logger = structlog.get_logger()
T = TypeVar("T")

_HTTP_SECONDS = 30
"""For a handshake, or a whole download over HTTP."""
_GOODBYE_SECONDS = 2


class CannotStart(Exception):
    pass


class Server:
    _listener: Listener

    def __init__(self, settings: Settings, store: Store, signer: Signer, mint: Mint) -> None:
        self.settings, self.store, self.signer = settings, store, signer
        self.rooms = Rooms(settings, store, signer, mint)
        self._outboxes: set[Outbox] = set()

    @property
    def url(self) -> str:
        host, port = self._listener.sockets[0].getsockname()[:2]
        return f"ws://[{host}]:{port}" if ":" in host else f"ws://{host}:{port}"

    async def start(self) -> None:
        settings = self.settings
        pages = Pages(self.store, self.rooms, settings.origins)
        try:
            self._listener = await serve(
                self._converse,
                settings.host,
                settings.port,
                subprotocols=list(CODECS),
                compression=None,
                max_size=settings.max_message_bytes,
                process_request=lambda _, request: pages.respond(request),
                open_timeout=_HTTP_SECONDS,
                close_timeout=_HTTP_SECONDS,
                server_header=None,
            )
        except (OSError, UnicodeError) as error:
            raise CannotStart(
                f"Cannot listen on {settings.host}:{settings.port}: {error}."
            ) from error
        self._sweeper = asyncio.create_task(self.rooms.sweep())

    async def _converse(self, socket: ServerConnection) -> None:
        codec = CODECS[socket.subprotocol or MSGPACK.subprotocol]
        outbox = Outbox(socket, codec, self.settings)
        self._outboxes.add(outbox)
        try:
            await Session(outbox, self.settings, self.store, self.rooms, self.signer).run(socket)
        finally:
            self._outboxes.discard(outbox)

    async def stop(self) -> None:
        """Appends under way finish. Clients are told to come back, and resend the rest."""
        self._sweeper.cancel()
        self._listener.close(close_connections=False)
        outboxes = list(self._outboxes)
        if goodbyes := [out.close(CloseCode.SERVICE_RESTART, "resume") for out in outboxes]:
            await asyncio.wait(goodbyes, timeout=_GOODBYE_SECONDS)
        for outbox in list(self._outboxes):
            outbox.abort()
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await self._listener.wait_closed()
        await self.rooms.close()


@asynccontextmanager
async def running(
    settings: Settings,
    *,
    mint: Mint = mint_securely,
    open_store: Callable[[Path], Store] = SqliteStore,
) -> AsyncIterator[Server]:
    """A server on its data folder, for as long as the block lasts."""
    async with AsyncExitStack() as stack:
        folder = settings.data
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "lock", timeout=0))
            signer = load_signer(folder / "signing.key")
            store = open_store(folder / "warlog.db")
        except Timeout as error:
            raise CannotStart(f"Another server is already using {folder}.") from error
        except (OSError, StoreError) as error:
            raise CannotStart(f"Cannot use the data folder {folder}: {error}.") from error
        except ValueError as error:
            raise CannotStart(f"{folder / 'signing.key'} is not 64 hex digits.") from error
        stack.push_async_callback(store.close)
        server = Server(settings, store, signer, mint)
        await server.start()
        stack.push_async_callback(server.stop)
        yield server


async def serve_until_signalled(settings: Settings, ready: Callable[[Server], None]) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    if sys.platform != "win32":
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stopping.set)
    async with running(settings) as server:
        logger.info(
            "listening", url=server.url, data=str(settings.data), key=server.signer.public_key
        )
        ready(server)
        await stopping.wait()
    logger.info("stopped")


def run(main: Coroutine[object, object, T]) -> T:
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


def configure_logging(level: int = logging.INFO, *, as_json: bool = False) -> None:
    # format_exc_info gives plain tracebacks. The rich ones would print locals, secrets among them.
    console = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer() if as_json else console,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    # websockets reports every stray connection with a traceback.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
