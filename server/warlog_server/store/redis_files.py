"""Having Redis write its files afresh, since they keep what has been deleted until it does."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from warlog_server.store.contract import CannotPurge, StoreError
from warlog_server.store.redis_client import AutoPipeline, ErrorReply

_LOOK_SECONDS = 0.02
_BUSY = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")


async def rewrite(client: AutoPipeline) -> None:
    """The snapshot too, whatever `save` says now: one may be left from earlier."""
    try:
        if (await _at_rest(client)).get("aof_enabled"):
            await _run(client, client.bgrewriteaof, "aof_last_bgrewrite_status")
        await _run(client, lambda: client.bgsave(schedule=False), "rdb_last_bgsave_status")
    except ErrorReply as error:
        raise CannotPurge(
            f"Redis would not write them afresh ({error}): run BGREWRITEAOF and BGSAVE"
        ) from error


async def _run(client: AutoPipeline, start: Callable[[], Awaitable[object]], status: str) -> None:
    while True:
        await _at_rest(client)
        try:
            await start()
            break
        except ErrorReply as error:
            # Another node got in first.
            if "in progress" not in str(error) and "child process" not in str(error):
                raise
            await asyncio.sleep(_LOOK_SECONDS)
    if (await _at_rest(client)).get(status) == "err":
        raise StoreError("Redis failed to write its files afresh")


async def _at_rest(client: AutoPipeline) -> dict[str, Any]:
    while True:
        info: dict[str, Any] = await client.info("persistence")
        if not any(map(info.get, _BUSY)):
            return info
        await asyncio.sleep(_LOOK_SECONDS)
