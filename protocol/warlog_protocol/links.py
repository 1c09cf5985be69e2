"""Links to a log. The code sits in the fragment, which browsers never send to a server."""

from typing import Self, get_args

from msgspec import Struct

from warlog_engine.view import Kind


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
