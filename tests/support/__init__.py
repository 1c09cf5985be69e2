import asyncio
import inspect
import os


def bulk(usual, *, soak):
    """How many seeded cases to run: a sample, or under `make soak` the lot."""
    return soak if os.environ.get("WARLOG_SOAK") else usual


async def eventually(condition):
    """Wait for a condition, plain or async, to give something true."""
    async with asyncio.timeout(60):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.01)
