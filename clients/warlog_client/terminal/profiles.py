"""What the terminal remembers of each server: its key, and a guest token for each name."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from hashlib import sha256
from pathlib import Path

from platformdirs import user_config_path

from warlog_client import Client, Refused, Tampered, connect


def _file(url: str, what: str) -> Path:
    # One small file each, so that two terminals never overwrite one another. Named by hash, so
    # that no address or name can steer the path.
    home = Path(os.environ.get("WARLOG_HOME") or user_config_path("warlog"))
    return home / sha256(url.rstrip("/").encode()).hexdigest()[:16] / what


def _recall(path: Path) -> str | None:
    return (path.read_text().strip() or None) if path.exists() else None


def _keep(path: Path, value: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text(value + "\n")


@asynccontextmanager
async def connect_as(
    url: str, name: str, patience: float, password: str | None = None
) -> AsyncIterator[Client]:
    """Connect as the guest that this name was before, to the server that this address was."""
    key_file = _file(url, "server.key")
    token_file = _file(url, sha256(name.encode()).hexdigest()[:16] + ".token")
    key, token = _recall(key_file), _recall(token_file)
    async with AsyncExitStack() as stack:
        try:
            # Look before giving the token away.
            async with connect(url, password=password, key=key) as onlooker:
                key = onlooker.server.key
            client = await stack.enter_async_context(
                connect(url, name=name, token=token, password=password, key=key, patience=patience)
            )
        except (Tampered, Refused) as error:
            if isinstance(error, Refused) and error.code != "bad_token":
                raise
            raise Tampered(f"{error} If it was reset, delete {key_file.parent}.") from error
        _keep(key_file, key)
        _keep(token_file, client.token or "")
        yield client
