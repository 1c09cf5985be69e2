"""The server's only requests to other hosts."""

from collections.abc import Mapping

import aiohttp
from msgspec import Struct

from warlog_engine import __version__

TIMEOUT_SECONDS = 10


class Answer(Struct, frozen=True):
    status: int
    """0 if there was none."""
    problem: str
    """Fit for the log: it has nothing of the address, which is a secret."""
    retry_after: int = 0
    """Seconds."""

    @property
    def is_accepted(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_passing(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


def session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        headers={"User-Agent": f"warlog/{__version__}"},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS),
    )


async def post(
    http: aiohttp.ClientSession, url: str, body: bytes, headers: Mapping[str, str]
) -> Answer:
    try:
        async with http.post(url, data=body, headers=headers, allow_redirects=False) as response:
            wait = response.headers.get("Retry-After", "").partition(".")[0][:9]
            seconds = int(wait) if wait.isdecimal() else 0
            return Answer(response.status, f"HTTP {response.status}", seconds)
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        return Answer(0, type(error).__name__)
