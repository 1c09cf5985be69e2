"""Who gets a connection, and when a connection has stopped behaving like a client."""

import asyncio
from collections import Counter
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.frames import Frame, Opcode
from websockets.protocol import Event

from warlog_server.connections.allowances import Bucket, Household, client_address, is_proxy
from warlog_server.node import Node
from warlog_server.refusals import Refuse

_SPARE_SOCKETS = 64
"""Beyond the limits on websockets, so that there is a way to say that a limit is reached."""
_CONTROL_FRAMES_PER_SECOND = 10
_MOST_FRAGMENTS = 1024


class Door:
    def __init__(self, node: Node) -> None:
        self.node = node
        self._households: dict[str, Household] = {}
        self._sockets = Counter[str]()
        self._socket_count = self._websockets = 0
        node.metrics.connections.set_function(lambda: self._websockets)

    def open_socket(self, peer: str) -> bool:
        settings = self.node.settings
        address = client_address(peer, (), ())
        self._sockets[address] += 1
        self._socket_count += 1
        return self._socket_count <= settings.max_connections + _SPARE_SOCKETS and (
            self._sockets[address] <= settings.max_connections_per_address + _SPARE_SOCKETS
            or is_proxy(peer, settings.proxies)
        )

    def close_socket(self, peer: str) -> None:
        address = client_address(peer, (), ())
        self._sockets[address] -= 1
        self._socket_count -= 1
        if not self._sockets[address]:
            del self._sockets[address]

    def household(self, peer: str, headers: Headers) -> Household:
        settings = self.node.settings
        address = client_address(peer, headers.get_all("X-Forwarded-For"), settings.proxies)
        if address not in self._households:
            self._households[address] = Household(address, settings)
        return self._households[address]

    def admit(self, household: Household, headers: Headers) -> None:
        """Let a websocket in, until `release`."""
        settings = self.node.settings
        if self.node.draining:
            raise Refuse("unavailable", "This node is stopping.")
        if self.node.is_cut_off:
            raise Refuse("unavailable", "This node's store is failing; try again.")
        if _is_foreign(headers, (*settings.origins, *filter(None, [self.node.address]))):
            raise Refuse("foreign_origin", "Pages from that origin may not connect.")
        if household.connections >= (limit := settings.max_connections_per_address):
            raise Refuse("too_many_connections", f"One address may have {limit} connections.")
        if self._websockets >= settings.max_connections:
            raise Refuse("server_full", "This server has all the connections it can take.")
        household.connections += 1
        self._websockets += 1

    def release(self, household: Household) -> None:
        household.connections -= 1
        self._websockets -= 1

    def sweep(self) -> None:
        self._households = {
            address: one for address, one in self._households.items() if not one.is_forgettable
        }


def _is_foreign(headers: Headers, origins: tuple[str, ...]) -> bool:
    own = [f"{scheme}://{host}" for host in headers.get_all("Host") for scheme in ("http", "https")]
    allowed = [origin.lower().rstrip("/") for origin in (*own, *origins)]
    return any(origin.lower() not in allowed for origin in headers.get_all("Origin"))


class Visitor(ServerConnection):
    """A socket, counted from the moment it opens. The library answers each ping at once, whether
    or not the peer is reading, and only its later versions bound fragments."""

    def __init__(self, door: Door, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._door = door
        self._admitted: Household | None = None
        self._control_frames = Bucket(_CONTROL_FRAMES_PER_SECOND)
        self._fragments = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # A socket that was reset before it was accepted has no peer.
        self._peer: str = (self.remote_address or ["0.0.0.0"])[0]
        seconds = self._door.node.settings.hello_seconds
        self._silence = self.loop.call_later(seconds, self._drop, "silent")
        if not self._door.open_socket(self._peer):
            self._drop("too_many_connections")

    def connection_lost(self, exc: Exception | None) -> None:
        self._silence.cancel()
        self._door.close_socket(self._peer)
        if self._admitted is not None:
            self._door.release(self._admitted)
        super().connection_lost(exc)

    @property
    def household(self) -> Household:
        headers = self.request.headers if self.request else Headers()
        return self._admitted or self._door.household(self._peer, headers)

    def admit(self, headers: Headers) -> None:
        if not self.connection_lost_waiter.done():
            self._door.admit(household := self.household, headers)
            self._admitted = household

    def process_event(self, event: Event) -> None:
        if type(event) is not Frame:
            self._silence.cancel()
        elif event.opcode is Opcode.BINARY or event.opcode is Opcode.TEXT:
            self._fragments = 0
        elif event.opcode is Opcode.CONT:
            self._fragments += 1
            if self._fragments > _MOST_FRAGMENTS:
                return self._drop("flood")
        elif not self._control_frames.take():
            return self._drop("flood")
        return super().process_event(event)

    def _drop(self, why: str) -> None:
        if not self.transport.is_closing():
            self._door.node.metrics.closed.labels(why).inc()
            self.transport.abort()
