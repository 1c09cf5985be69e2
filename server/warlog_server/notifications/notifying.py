"""Running Web Push and the webhooks. Only a server that has either imports this."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from warlog_server.background import attempt
from warlog_server.node import Node
from warlog_server.notifications import posting
from warlog_server.notifications.webhooks import Webhook
from warlog_server.rooms.directory import Rooms

_GOODBYE_SECONDS = 3


@asynccontextmanager
async def notifying(node: Node, rooms: Rooms) -> AsyncIterator[None]:
    async with posting.session() as for_hooks, posting.session() as for_pushes:
        hooks, pusher = [Webhook(node, for_hooks, url) for url in node.settings.webhooks], None
        node.observers += [hook.note for hook in hooks]
        if node.settings.web_push:
            from warlog_server.notifications.pushes import Pusher

            pusher = Pusher(node, rooms, for_pushes)
            node.observers.append(pusher.note)
            node.on_challenge = pusher.note_challenge
        stopping = asyncio.Event()

        async def run() -> None:
            while not stopping.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(stopping.wait(), node.settings.tick_seconds)
                for hook in hooks:
                    hook.wake()
                if pusher is not None:
                    await attempt(node, pusher.look)
            for task in tasks:
                await task.finish()
            await asyncio.gather(*pusher.sending if pusher else ())

        tasks = [*(hook.saving for hook in hooks), *(hook.sending for hook in hooks)]
        running = asyncio.create_task(run())
        try:
            yield
        finally:
            stopping.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(running, _GOODBYE_SECONDS)
            for task in tasks:
                await task.close()
            for push in pusher.sending if pusher else ():
                push.cancel()
