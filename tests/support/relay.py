"""A websocket relay that can alter or lose what passes between a JSON client and its server."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

CUT = object()
"""Return this from a filter to lose the message, and the connection with it."""


@asynccontextmanager
async def relay(url, *, up=lambda message: message, down=lambda message: message):
    async def pump(source, sink, alter):
        with suppress(ConnectionClosed):
            async for text in source:
                if (message := alter(json.loads(text))) is CUT:
                    break
                if message is not None:
                    await sink.send(json.dumps(message))
        source.transport.abort()
        sink.transport.abort()

    async def join(client):
        async with connect(url, subprotocols=["warlog.v1.json"], proxy=None) as server:
            await asyncio.gather(pump(client, server, up), pump(server, client, down))

    async with serve(join, "127.0.0.1", 0, subprotocols=["warlog.v1.json"]) as listener:
        yield f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
