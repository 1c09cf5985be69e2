"""Redis pub/sub. It carries no records, only word that there are some to read."""

import asyncio
import secrets
from contextlib import suppress

import structlog
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection

from warlog_server.store.contract import Subscriber

logger = structlog.get_logger()

_RETRY_SECONDS = 0.5
_PING_SECONDS = 10


class Wakeups:
    def __init__(self, pool: ConnectionPool) -> None:
        self.writer = secrets.token_hex(4)
        """Marks this node's own appends, which need wake nobody here."""
        self._pool = pool
        # Channels are shared by all the databases of a Redis.
        database = pool.connection_kwargs.get("db", 0)
        self._prefix = f"warlog:{database}:log:"
        self.lobby = f"warlog:{database}:lobby"
        self._wanted = {self.lobby}
        self._commands = asyncio.Queue[tuple[str, str]]()
        self._task: asyncio.Task[None] | None = None

    def channel(self, log: str) -> str:
        return self._prefix + log

    def watch(self, log: str) -> None:
        self._wanted.add(channel := self.channel(log))
        self._commands.put_nowait(("SUBSCRIBE", channel))

    def unwatch(self, log: str) -> None:
        self._wanted.discard(channel := self.channel(log))
        self._commands.put_nowait(("UNSUBSCRIBE", channel))

    def listen(self, subscriber: Subscriber) -> None:
        self._task = asyncio.create_task(self._keep_listening(subscriber))

    async def stop(self) -> None:
        while self._task is not None and self._task.cancel():
            await asyncio.wait([self._task], timeout=_RETRY_SECONDS)

    async def _keep_listening(self, subscriber: Subscriber) -> None:
        warned = False
        while True:
            connection = self._pool.make_connection()  # type: ignore[no-untyped-call]
            try:
                self._commands = asyncio.Queue()
                await connection.send_command("SUBSCRIBE", *self._wanted)
                self._dispatch(await connection.read_response(), subscriber)
                warned = False
                # With a timeout a send uses wait_for, which in Python 3.11 can lose a cancellation.
                connection.socket_timeout = None
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._send_commands(connection))
                    while True:
                        message = await connection.read_response(timeout=2 * _PING_SECONDS)
                        if message is None:
                            raise TimeoutError("Redis has not answered a ping")
                        self._dispatch(message, subscriber)
            except Exception as error:
                if not warned:
                    cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                    logger.warning("pub/sub is cut, so records come late", problem=str(cause))
                warned = True
            finally:
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _send_commands(self, connection: AbstractConnection) -> None:
        while True:
            command: tuple[str, ...] = ("PING",)
            with suppress(TimeoutError):
                async with asyncio.timeout(_PING_SECONDS):
                    command = await self._commands.get()
            await connection.send_command(*command)

    def _dispatch(self, message: list[bytes], subscriber: Subscriber) -> None:
        kind, channel = message[0], message[1].decode()
        # A new subscription wakes too, for whatever was published before it took effect.
        if kind not in (b"message", b"subscribe"):
            return
        if channel == self.lobby:
            if kind == b"subscribe" or message[2]:
                subscriber.log_rewritten()
            subscriber.lobby_changed()
        elif kind == b"subscribe":
            subscriber.log_changed(channel.removeprefix(self._prefix), None)
        else:
            writer, _, number = message[2].decode().partition(" ")
            if writer != self.writer:
                subscriber.log_changed(channel.removeprefix(self._prefix), int(number))
