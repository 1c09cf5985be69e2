"""What the terminal remembers of each address: the keys seen there, and its guests under each."""

import math
import os
import re
import secrets
import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from hashlib import sha256
from pathlib import Path

from platformdirs import user_config_path

from warlog_client import Client, Refused, Tampered, connect
from warlog_client.errors import WrongKey
from warlog_client.terminal.keeping import ReceiptFolder, keep, keep_first, recall
from warlog_protocol.links import Identity
from warlog_replay.signing import SEED_BYTES

_KEY_FILE = "server.key"


def _digest(text: str) -> str:
    """So that no address or name can steer a path."""
    return sha256(text.encode()).hexdigest()[:16]


def _folder(url: str) -> Path:
    # It has one small file for each fact, so that two terminals never overwrite one another.
    home = Path(os.environ.get("WARLOG_HOME") or user_config_path("warlog"))
    return home / _digest(url.rstrip("/"))


def _keys(folder: Path) -> list[str]:
    """The pinned key, and then those that it took over from."""
    return (recall(folder / _KEY_FILE) or "").split()


def _known_servers(url: str) -> list[tuple[Path, list[str]]]:
    folders = sorted(file.parent for file in _folder(url).rglob(_KEY_FILE))
    return [(folder, keys) for folder in folders if (keys := _keys(folder))]


def trust(url: str, key: str) -> None:
    """Accept another key at this address. Its guests are kept in a folder of their own."""
    for folder, keys in _known_servers(url):
        if key in keys:
            # The same server, restored from before a rotation.
            return keep(folder / _KEY_FILE, "\n".join(keys[keys.index(key) :]))
    return keep(_folder(url) / key / _KEY_FILE, key)


def _seed(file: Path) -> str:
    if not re.fullmatch("[0-9a-f]{64}", seed := keep_first(file, secrets.token_hex(SEED_BYTES))):
        raise Refused("malformed", f"{file} is damaged. Restore it, or delete it for a new key.")
    return seed


def has_played(url: str, name: str) -> bool:
    return any(_folder(url).rglob(f"{_digest(name)}.token"))


@asynccontextmanager
async def connect_by_link(identity: Identity, password: str | None) -> AsyncIterator[Client]:
    """As a browser's player. Only its receipts are kept here."""
    if identity.seed is None:
        why = "That link holds no key. Copy it afresh from the browser that you play in."
        raise Refused("malformed", why)
    async with connect_as(identity.server, None, password=password) as nobody:
        key = next((key for key in nobody.own_keys if key.startswith(identity.key)), None)
    if key is None:
        raise Tampered("That link is for another server, or another data folder at this address.")
    async with connect(
        identity.server,
        token=identity.token,
        password=password,
        key=key,
        patience=math.inf,
        seed=identity.seed,
        receipts=ReceiptFolder(_folder(identity.server) / f"{_digest(identity.token)}.receipts"),
    ) as client:
        yield client


@asynccontextmanager
async def connect_as(
    url: str, name: str | None, patience: float = 60, password: str | None = None
) -> AsyncIterator[Client]:
    """Connect as the guest that this name was before on that server, or with None as nobody."""
    async with AsyncExitStack() as stack:

        async def enter(folder: Path) -> Client:
            token_file = folder / f"{_digest(name or '')}.token"
            key = next(iter(_keys(folder)), None) if name is not None or password else None
            token = recall(token_file) if key and name is not None else None
            seed = None if name is None else _seed(token_file.with_suffix(".seed"))
            receipts = ReceiptFolder(token_file.with_suffix(".receipts"))
            try:
                client = await stack.enter_async_context(
                    connect(
                        url,
                        name=name,
                        token=token,
                        password=password,
                        key=key,
                        patience=patience,
                        seed=seed,
                        receipts=receipts,
                    )
                )
            except Refused as refusal:
                if refusal.code != "bad_token":
                    raise
                raise Tampered(f"{refusal} To start afresh, delete {token_file}.") from refusal
            if client.token or password:
                keep(folder / _KEY_FILE, "\n".join(client.own_keys))
            if client.token:
                keep(token_file, client.token)
            return client

        try:
            client = await enter(_folder(url))
        except WrongKey as other:
            known = [folder for folder, keys in _known_servers(url) if keys[0] in other.keys]
            if not known:
                command = shlex.join(["warlog", "trust", other.keys[0], "--server", url])
                raise Tampered(
                    f"{other} If you expect another server there, as from another data folder, "
                    f"run: {command}"
                ) from other
            client = await enter(known[0])
        yield client
