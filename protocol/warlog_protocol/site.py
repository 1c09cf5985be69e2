"""A web client, as it is handed to a server."""

from collections.abc import Callable

from msgspec import Struct


class StaticFile(Struct, frozen=True):
    headers: dict[str, str]
    body: bytes
    gzipped: bytes


Site = Callable[[str], StaticFile | None]
"""Gives the file at a URL's path."""
