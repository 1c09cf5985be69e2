"""Sending to one connection, without ever waiting for it on a room's time."""

import asyncio
from contextlib import suppress
from struct import pack

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode
from websockets.protocol import OPEN

from warlog_protocol.codec import Codec
from warlog_protocol.messages import RESUME
from warlog_protocol.sockets import abort
from warlog_server.node import Node

_GRACE_SECONDS = 10
_MOMENT_SECONDS = 0.2
_MOST_HELD = 8 << 10
_TEXT, _BINARY = 0x81, 0x82
"""The first byte of a whole message (RFC 6455, section 5.2)."""


def packet(codec: Codec, message: object) -> bytes:
    """A message as websocket bytes. With compression off they are the same for every reader."""
    # The library's `Frame.serialize` takes longer than encoding the message does.
    data, first = codec.encode(message), _TEXT if codec.text else _BINARY
    if (size := len(data)) < 126:
        return pack("!BB", first, size) + data
    return (
        pack("!BBH", first, 126, size) if size < 1 << 16 else pack("!BBQ", first, 127, size)
    ) + data


class Outbox:
    """The queue is the transport's own write buffer.

    What a client asked for may be of any size, and holds up its next request. Only pushes that
    pile up behind that make it a slow reader.
    """

    def __init__(self, socket: ServerConnection, codec: Codec, node: Node) -> None:
        self.codec = codec
        self._socket, self._closed, settings = socket, node.metrics.closed, node.settings
        self._transport, self._loop = socket.transport, socket.loop
        self._max_backlog, self._stall_seconds = settings.max_backlog_bytes, settings.stall_seconds
        self._closing: asyncio.Task[None] | None = None
        self._draining: tuple[int, str] | None = None
        self.answering = 0
        """How many replies are on their way."""
        self.is_pledging = False
        """Its client signs its moves, and so is sent the server's signature in turn."""
        self._held = b""
        """What is to be written once every room has done its work in this pass of the event loop.

        A frame then shares a system call with its acknowledgement, and the calls come in one run,
        which leaves Python more of the processor's caches.
        """
        self._is_due = self._is_timed = False
        self._excused = 0
        """The bytes in the buffer that do not count as backlog."""

    @property
    def is_closing(self) -> bool:
        return self._closing is not None

    @property
    def is_full(self) -> bool:
        return self._unsent > self._max_backlog

    @property
    def _unsent(self) -> int:
        return 0 if self._transport.is_closing() else self._transport.get_write_buffer_size()

    def push(self, data: bytes, *, at_once: bool = False) -> None:
        if self._transport.is_closing():
            return
        unsent = self._transport.get_write_buffer_size()
        if self._excused:
            self._excused = min(self._excused, unsent + len(self._held))
        if unsent - self._excused > self._max_backlog:
            self.close(RESUME, "slow")
            return
        if len(data) > self._max_backlog >= unsent:
            # No reader could take it at once.
            self._excused += len(data)
        self._held += data
        if at_once or len(self._held) > _MOST_HELD:
            self._flush()
        elif not self._is_due:
            self._is_due = True
            self._loop.call_soon(self._flush)

    def push_soon(self, data: bytes) -> None:
        """For a frame that another will follow in a moment, so that one system call sends both."""
        self._held += data
        if not self._is_timed:
            self._is_timed = True
            self._loop.call_later(_MOMENT_SECONDS, self._flush_late)

    def _flush_late(self) -> None:
        self._is_timed = False
        self._flush()

    def _flush(self) -> None:
        data, self._held, self._is_due = self._held, b"", False
        is_open = not self._closing and self._socket.protocol.state is OPEN
        if data and is_open and not self._transport.is_closing():
            self._transport.write(data)

    def send(self, message: object) -> None:
        """Part of the answer to a request."""
        data = packet(self.codec, message)
        self._excused = min(self._excused, self._unsent + len(self._held)) + len(data)
        self._held += data
        if not self._is_due or len(self._held) > _MOST_HELD:
            self._flush()

    async def send_paced(self, message: object) -> None:
        """The same, but it waits for the reader, and raises ConnectionClosed if that has gone."""
        self._flush()
        data = self.codec.encode(message)
        self._excused = min(self._excused, self._unsent) + len(data)
        # Keepalive cannot drop a reader that has stalled: its ping waits behind the same buffer.
        stalled = self._loop.call_later(self._stall_seconds, self.abort)
        try:
            await self._socket.send(data, text=self.codec.text)
        finally:
            stalled.cancel()

    def answered(self) -> None:
        self.answering -= 1
        if self._draining:
            self.drain(*self._draining)

    def drain(self, code: int = CloseCode.SERVICE_RESTART, reason: str = "stopping") -> None:
        """Answer the request under way, and then send the client elsewhere."""
        self._draining = code, reason
        if not self.answering:
            self.close(code, reason)

    def close(self, code: int, reason: str) -> None:
        self._flush()
        if self._closing is None:
            self._closed.labels(reason).inc()
            self._closing = asyncio.create_task(self._close(code, reason))

    def abort(self) -> None:
        abort(self._socket)

    async def _close(self, code: int, reason: str) -> None:
        # close() first waits for the buffer to drain, and its own timeout does not cover that.
        with suppress(TimeoutError):
            async with asyncio.timeout(_GRACE_SECONDS):
                await self._socket.close(code, reason)
        self.abort()
