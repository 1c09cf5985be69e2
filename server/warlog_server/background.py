"""Background work that no client is waiting on."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from warlog_engine.vocabulary import Refused
from warlog_protocol.messages import TRY_AGAIN
from warlog_server.node import Node
from warlog_server.store.contract import StoreError

logger = structlog.get_logger()

_RETRY_SECONDS = 0.5

Work = Callable[[], Awaitable[object]]


async def attempt(node: Node, work: Work) -> bool:
    """False if it is worth trying again. No failure escapes."""
    try:
        await work()
    except StoreError as error:
        node.store_failed(error)
        return False
    except Refused as refusal:
        if refusal.code in TRY_AGAIN:
            return False
        logger.warning("background work was refused", code=refusal.code, why=refusal.message)
    except Exception:
        logger.exception("background work failed")
    return True


class BackgroundTask:
    """Runs one at a time, until it succeeds, and once more if it is asked for meanwhile."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._wanted = self._closed = False
        self._task: asyncio.Task[None] | None = None

    def request(self, work: Work) -> None:
        # The work is not kept, as that would keep its owner in memory.
        self._wanted = True
        if self._task is None and not self._closed:
            self._task = asyncio.create_task(self._run(work))

    async def _run(self, work: Work) -> None:
        try:
            while self._wanted:
                self._wanted = False
                if not await attempt(self._node, work):
                    self._wanted = True
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._task = None

    async def finish(self) -> None:
        if self._task is not None:
            await asyncio.wait([self._task])

    async def close(self) -> None:
        self._closed = True
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])
