"""One connection: reading its requests, serving them in order, and closing it."""

import asyncio
from collections import deque
from contextlib import suppress
from functools import partial

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from warlog_protocol import messages
from warlog_protocol.codec import CODECS, MSGPACK
from warlog_server.connections.identity import Identity
from warlog_server.connections.listener import Connection
from warlog_server.connections.requests import Requests
from warlog_server.matchmaking.matchmaker import Matchmaker
from warlog_server.node import Node
from warlog_server.removal.remover import Remover
from warlog_server.rooms.directory import Rooms
from warlog_server.rooms.outbox import Outbox

_MOST_UNSERVED = 16


class Session:
    def __init__(
        self, socket: Connection, node: Node, rooms: Rooms, matchmaker: Matchmaker, remover: Remover
    ) -> None:
        self.outbox = Outbox(socket, CODECS[socket.subprotocol or MSGPACK.subprotocol], node)
        self._socket, self._node = socket, node
        identity = Identity(socket, node, partial(self.outbox.drain, messages.RESUME, "dismissed"))
        self._requests = Requests(socket, self.outbox, identity, node, rooms, matchmaker, remover)
        self._in_order = deque[messages.Request | messages.RefusedReply]()
        """The first is being served."""
        self._overtaking: dict[int, asyncio.Task[None]] = {}
        self._arrival: asyncio.Future[None] = socket.loop.create_future()

    async def run(self) -> None:
        socket, in_order = self._socket, self._in_order
        silence = socket.loop.call_later(self._node.settings.hello_seconds, self._close_if_silent)
        socket.reader = self._read
        try:
            with suppress(ConnectionClosed):
                self._read()
                while in_order or socket.unread or not socket.connection_lost_waiter.done():
                    if not in_order:
                        self._arrival = socket.loop.create_future()
                        await self._arrival
                        continue
                    if not self.outbox.is_closing:
                        await self._serve(in_order[0])
                    in_order.popleft()
                    if in_order or socket.unread:
                        self._read()
                        # Serving need not have waited, and a burst must not hold up other rooms.
                        await asyncio.sleep(0)
        finally:
            silence.cancel()
            socket.reader = None
            socket.unread.clear()
            if self._overtaking:
                await asyncio.wait(self._overtaking.values())
            await self._requests.release()

    def _read(self) -> None:
        """A witness's answer overtakes other requests, which may be waiting for that very roll."""
        socket, outbox, in_order = self._socket, self.outbox, self._in_order
        most = _MOST_UNSERVED if outbox.is_pledging else 1
        while socket.unread and len(in_order) + len(self._overtaking) < most:
            data = socket.read()
            # Reading goes on while closing, since the peer's goodbye is behind the rest.
            if outbox.is_closing:
                continue
            request = outbox.codec.read_request(data)
            if type(request) is messages.Witness and outbox.is_pledging:
                task = socket.loop.create_task(
                    self._overtake(request), context=self._requests.context
                )
                self._overtaking[id(request)] = task
            else:
                in_order.append(request)
        if (in_order or socket.connection_lost_waiter.done()) and not self._arrival.done():
            self._arrival.set_result(None)

    async def _overtake(self, request: messages.Witness) -> None:
        try:
            if not self.outbox.is_closing:
                await self._serve(request)
        except ConnectionClosed:
            pass
        finally:
            del self._overtaking[id(request)]
            if self._socket.unread:
                self._read()

    async def _serve(self, request: messages.Request | messages.RefusedReply) -> None:
        self.outbox.answering += 1
        reply = await self._requests.reply(request)
        reply.ref = request.ref
        if self.outbox.is_full:
            await self.outbox.send_paced(reply)
        else:
            self.outbox.send(reply)
        self.outbox.answered()
        if type(reply) is messages.RefusedReply:
            self._node.metrics.refusals.labels(reply.code).inc()
            if self._requests.limits.is_flooding:
                self.outbox.close(CloseCode.POLICY_VIOLATION, "flood")

    def _close_if_silent(self) -> None:
        if not self._requests.is_greeted:
            self.outbox.close(CloseCode.POLICY_VIOLATION, "silent")
