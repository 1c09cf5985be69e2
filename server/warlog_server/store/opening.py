"""Opening the store that the settings name."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from filelock import FileLock, Timeout

from warlog_server.settings import Settings
from warlog_server.store.contract import Store, StoreError
from warlog_server.store.sqlite import SqliteStore

DATABASE = "warlog.db"
_ADDRESS = re.compile(r"(?:\w+://)?([\w.-]+(?::\d+)?(?:/\d+)?)/?(?:\?|$)")


def describe(settings: Settings) -> str:
    """Without the password that a URL may hold."""
    if settings.redis is None:
        return f"the data folder {settings.data}"
    address = _ADDRESS.match(settings.redis.rpartition("@")[2])
    return f"Redis at {address[1]}" if address else "Redis"


def cannot_use(settings: Settings, error: StoreError) -> str:
    return f"Cannot use {describe(settings)}: {str(error).rstrip('.')}."


@asynccontextmanager
async def open_store(settings: Settings, *, to_serve: bool = True) -> AsyncIterator[Store]:
    """Raises StoreError. Only one server may use a folder, but tools may work beside it."""
    async with AsyncExitStack() as stack:
        store: Store
        if settings.redis is not None:
            # Imported here because it is slow to import, and a club never needs it.
            from warlog_server.store.redis import RedisStore

            store = await RedisStore.open(settings.redis, unsafe=settings.unsafe_redis)
        else:
            try:
                settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
                if to_serve:
                    stack.enter_context(FileLock(settings.data / "lock", timeout=0))
            except Timeout as error:
                raise StoreError("another server is already using it") from error
            except OSError as error:
                raise StoreError(str(error.strerror).lower()) from error
            store = SqliteStore(settings.data / DATABASE)
        stack.push_async_callback(store.aclose)
        yield store
