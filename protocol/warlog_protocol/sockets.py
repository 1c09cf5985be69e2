"""What both ends need of a websocket beyond its library."""

from websockets.asyncio.connection import Connection


def abort(socket: Connection) -> None:
    """Drop it at once. asyncio's own abort can raise if the connection is already lost."""
    if not socket.connection_lost_waiter.done():
        socket.transport.abort()
