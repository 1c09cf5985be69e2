"""redis-py's client, with the commands of all rooms gathered into pipelines."""

from hashlib import sha1
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import parse_url
from redis.exceptions import NoScriptError, ResponseError

from warlog_server.store.batching import Batcher
from warlog_server.store.contract import StoreError, other_version

LAYOUT_VERSION = 2
VERSION_KEY = "warlog:version"
_FIXED_OPTIONS: dict[str, Any] = {
    "protocol": 2,
    "decode_responses": False,
    "legacy_responses": True,
    "max_connections": 8,
    # A retry would send a whole pipeline again, though some of it may have run.
    "retry_on_timeout": False,
    "retry_on_error": [],
}
"""In the library a URL's options beat the caller's, and a hosted Redis's URL may have these."""
_SCRIPT = files(__package__).joinpath("redis.lua").read_text()
_SCRIPT_SHA = sha1(_SCRIPT.encode(), usedforsecurity=False).hexdigest()

_Command = tuple[tuple[Any, ...], dict[str, Any]]


class ErrorReply(StoreError):
    """Redis answered with an error."""


class _NoScript(ErrorReply):
    pass


def connection_pool(url: str) -> ConnectionPool:
    try:
        # Its socket timeout is 5 s unless the URL says.
        pool = ConnectionPool(**{**parse_url(url), **_FIXED_OPTIONS})
        pool.make_connection()  # type: ignore[no-untyped-call]
        # The library would take any other path for database 0, which may be another site's.
        if not url.startswith("unix:"):
            int(urlsplit(url).path.strip("/") or 0)
    except (ValueError, TypeError) as error:
        # Not the library's words, which may quote the password.
        raise StoreError("its URL is not like redis://HOST:PORT/0?socket_timeout=5") from error
    return pool


class AutoPipeline(Redis):
    """It has one pipeline under way at a time, and raises only StoreError."""

    def __init__(self, pool: ConnectionPool) -> None:
        super().__init__(connection_pool=pool)
        self.commands = Batcher[_Command](self._send)

    async def execute_command(self, *arguments: Any, **options: Any) -> Any:
        return await self.commands.submit((arguments, options))

    async def run(self, function: str, keys: list[str], *arguments: Any) -> Any:
        """Call a function of redis.lua."""
        values = (len(keys) + 1, *keys, VERSION_KEY, LAYOUT_VERSION, function, *arguments)
        command = ("EVALSHA", _SCRIPT_SHA, *values)
        try:
            return await self.commands.submit((command, {}))
        except _NoScript:
            # Redis forgets its scripts when it restarts. This did not run, so it can go again.
            await self.script_load(_SCRIPT)
            return await self.execute_command(*command)

    async def _send(self, commands: list[_Command]) -> list[Any]:
        pipeline = self.pipeline(transaction=False)
        for arguments, options in commands:
            pipeline.execute_command(*arguments, **options)
        return [_translated(reply) for reply in await pipeline.execute(raise_on_error=False)]


def _translated(reply: object) -> object:
    if not isinstance(reply, ResponseError):
        return reply
    if isinstance(reply, NoScriptError):
        return _NoScript(str(reply))
    code, _, version = str(reply).partition(" ")
    if code == "VERSION" and version.isdecimal():
        return other_version("it", int(version), LAYOUT_VERSION)
    # The rest gives a line of the script, which is no help to an operator.
    return ErrorReply(str(reply).partition(" script: ")[0])
