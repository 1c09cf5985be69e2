"""Links to a battle. The code sits in the fragment, which browsers never send to a server."""

from typing import Self
from urllib.parse import urlsplit

from msgspec import Struct

_PATH = "/battles/"


class Invitation(Struct, frozen=True):
    server: str | None
    log: str
    code: str | None = None

    def __str__(self) -> str:
        base = "" if self.server is None else "http" + self.server[2:].rstrip("/") + _PATH
        return base + self.log + (f"#{self.code}" if self.code else "")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a link, `ID#CODE`, or a bare battle id."""
        address, _, code = text.strip().partition("#")
        base, found, log = address.partition("?")[0].rpartition(_PATH)
        server = None
        if found and urlsplit(base).scheme in ("http", "https"):
            server = "ws" + base[len("http") :]
        return cls(server, log.rstrip("/"), code or None)
