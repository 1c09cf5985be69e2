"""A real Redis of the test's own, with the settings that docker-compose.yml gives it."""

import asyncio
import shutil
import subprocess
from contextlib import suppress

import pytest
from redis import Redis, RedisError

from deploy.cluster import SEARCH_PATH, free_port, redis_settings


def need(program, how=None):
    if not (found := shutil.which(program, path=SEARCH_PATH)):
        pytest.skip(f"{program} is missing; install it with: {how or f'apt install {program}'}")
    return found


class RedisProcess:
    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = Redis.from_url(self.url, protocol=2)
        folder.mkdir()

    async def start(self, *options):
        (self.folder / "redis.conf").write_text(redis_settings(self.port))
        self.process = subprocess.Popen(  # noqa: ASYNC220
            [need("redis-server"), "redis.conf", *options],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
        )
        async with asyncio.timeout(60):
            while self.process.poll() is None:
                with suppress(RedisError):
                    return self.client.ping()
                await asyncio.sleep(0.01)
        raise RuntimeError("Redis did not start")

    async def kill(self):
        self.client.connection_pool.disconnect()
        if self.process is not None:
            self.process.kill()
            await asyncio.to_thread(self.process.wait)
