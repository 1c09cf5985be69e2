"""Talking to Redis: pipelines shared by every room, and the settings that durability needs."""

import asyncio
from hashlib import sha1
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool
from redis.asyncio.connection import parse_url
from redis.exceptions import NoScriptError, ResponseError

from warlog_server.store.batching import Batcher
from warlog_server.store.contract import StoreError, other_version

Command = tuple[Any, ...]

LAYOUT_VERSION = 1
VERSION_KEY = "warlog:version"
_FIXED_OPTIONS: dict[str, Any] = {"protocol": 2, "decode_responses": False, "max_connections": 8}
"""In the library a URL's options beat the caller's, and a hosted Redis's URL may have these."""
_SCRIPT = files(__package__).joinpath("redis.lua").read_text()
_SCRIPT_SHA = sha1(_SCRIPT.encode(), usedforsecurity=False).hexdigest()
_SAFE_SETTINGS = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}


class Declined(StoreError):
    """Redis answered with an error."""


class Lane:
    """One pipeline at a time, on a connection of its own."""

    def __init__(self, pool: ConnectionPool) -> None:
        self._pool = pool
        self._commands = Batcher[Command](self._send)
        self.finish = self._commands.finish

    def call(self, *command: object) -> "asyncio.Future[Any]":
        """The reply as Redis sends it, in RESP2."""
        return self._commands.submit(command)

    def step(self, name: str, keys: list[str], *arguments: object) -> "asyncio.Future[Any]":
        """Run a step of redis.lua."""
        keys = [*keys, VERSION_KEY]
        return self.call("EVALSHA", _SCRIPT_SHA, len(keys), *keys, LAYOUT_VERSION, name, *arguments)

    async def _send(self, commands: list[Command]) -> list[Any]:
        replies = await self._exchange(commands)
        # The script cache empties when Redis restarts. These did not run, so they can go again.
        if missed := [n for n, reply in enumerate(replies) if isinstance(reply, NoScriptError)]:
            again = [("SCRIPT", "LOAD", _SCRIPT), *(commands[n] for n in missed)]
            loaded, *repeated = await self._exchange(again)
            for n, reply in zip(missed, repeated, strict=True):
                replies[n] = loaded if isinstance(loaded, Exception) else reply
        return [_declined(str(one)) if isinstance(one, Exception) else one for one in replies]

    async def _exchange(self, commands: list[Command]) -> list[Any]:
        pool, replies = self._pool, []
        connection = await pool.get_connection()  # type: ignore[no-untyped-call]
        try:
            await connection.send_packed_command(connection.pack_commands(commands))
            for _ in commands:
                try:
                    replies.append(await connection.read_response())
                except ResponseError as error:
                    replies.append(error)
        except BaseException:
            # Unread replies would be taken for those of the next commands.
            await connection.disconnect(nowait=True)
            raise
        finally:
            await pool.release(connection)
        return replies


def _declined(words: str) -> StoreError:
    code, _, version = words.partition(" ")
    if code == "VERSION" and version.isdecimal():
        return other_version("it", int(version), LAYOUT_VERSION)
    # The rest gives a line of the script, which is no help to an operator.
    return Declined(words.partition(" script: ")[0])


class RedisLink:
    def __init__(self, url: str) -> None:
        try:
            # A bare pool never retries, and its socket timeout is 5 s unless the URL says.
            self.pool = ConnectionPool(**{**parse_url(url), **_FIXED_OPTIONS})
            self.database = int(self.pool.connection_kwargs.get("db", 0))
            self.pool.make_connection()  # type: ignore[no-untyped-call]
            # The library would take any other path for database 0, which may be another site's.
            if not url.startswith("unix:"):
                int(urlsplit(url).path.strip("/") or 0)
        except (ValueError, TypeError) as error:
            # Not the library's words, which may quote the password.
            raise StoreError("its URL is not like redis://HOST:PORT/0?socket_timeout=5") from error
        self.play, self.browsing = Lane(self.pool), Lane(self.pool)
        """Two, so that no list or download stands in front of a move."""

    async def settings(self) -> dict[str, str]:
        """Those of `_SAFE_SETTINGS` that Redis will tell. A hosted one may forbid CONFIG."""
        known = {}
        try:
            for name in _SAFE_SETTINGS:
                if reply := await self.play.call("CONFIG", "GET", name):
                    known[name] = reply[1].decode()
        except Declined:
            info = await self.info()
            if "aof_enabled" in info:
                known["appendonly"] = "yes" if info["aof_enabled"] == "1" else "no"
            if "maxmemory_policy" in info:
                known["maxmemory-policy"] = info["maxmemory_policy"]
        return known

    async def info(self) -> dict[str, str]:
        try:
            lines = (await self.play.call("INFO")).decode().splitlines()
        except Declined:
            return {}
        return dict(line.split(":", 1) for line in lines if ":" in line)

    async def close(self) -> None:
        await self.play.finish()
        await self.browsing.finish()
        await self.pool.aclose()


def risks(settings: dict[str, str]) -> list[str]:
    return [
        f"`{name} {value}` should be `{_SAFE_SETTINGS[name]}`"
        for name, value in settings.items()
        if value != _SAFE_SETTINGS[name]
    ]


def unknown(settings: dict[str, str]) -> list[str]:
    return [f"`{name} {value}`" for name, value in _SAFE_SETTINGS.items() if name not in settings]
