"""Links to a log. The code sits in the fragment, which browsers never send to a server."""

import re
from collections.abc import Iterable
from typing import Self, get_args

from msgspec import Struct

from warlog_engine.view import Kind


class Identity(Struct, frozen=True):
    """A link that carries a player to another device."""

    server: str
    key: str
    """How the server's key begins."""
    token: str
    seed: str | None

    def __str__(self) -> str:
        secrets = ".".join(filter(None, (self.token, self.seed)))
        return f"http{self.server[2:].rstrip('/')}/me?key={self.key}#{secrets}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        shape = r"http(s?://[^#?]+)/me\?key=([0-9a-f]{32,64})#(.+?)(?:\.([0-9a-f]{64}))?"
        found = re.fullmatch(shape, text.strip())
        return cls(f"ws{found[1]}", found[2], found[3], found[4]) if found else None


class OperatorLink(Struct, frozen=True):
    server: str
    code: str

    def __str__(self) -> str:
        return f"http{self.server[2:].rstrip('/')}/admin#{self.code}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = re.fullmatch(r"http(s?://[^#?]+)/admin#(.{1,64})", text.strip())
        return cls(f"ws{found[1]}", found[2]) if found else None


class Invitation(Struct, frozen=True):
    server: str | None
    log: str
    code: str | None = None
    kind: Kind = "battle"

    def __str__(self) -> str:
        base = f"http{self.server[2:].rstrip('/')}/{self.kind}s/" if self.server else ""
        return base + self.log + (f"#{self.code}" if self.code else "")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a link, `ID#CODE`, or a bare id."""
        address, _, code = text.strip().partition("#")
        address = address.partition("?")[0]
        kind: Kind = next((one for one in get_args(Kind) if f"/{one}s/" in address), "battle")
        base, found, log = address.rpartition(f"/{kind}s/")
        server = None
        if found and base.startswith(("http://", "https://")):
            server = "ws" + base[len("http") :]
        return cls(server, log.rstrip("/"), code or None, kind)


def server_of(links: Iterable[str]) -> str | None:
    """That of the first to name one."""
    read = (
        Identity.parse(one) or OperatorLink.parse(one) or Invitation.parse(one) for one in links
    )
    return next(filter(None, (link.server for link in read)), None)
