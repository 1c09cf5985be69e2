"""Who is who: the server's signing key, guests, and invitations to seats."""

import hmac
import os
import secrets
from hashlib import sha256
from pathlib import Path

from warlog_engine.dice import u32
from warlog_engine.text import MAX_NAME, text_fault
from warlog_replay.receipts import Signer
from warlog_server.refusals import Refuse
from warlog_server.store.contract import Guest, Store


def load_signer(path: Path) -> Signer:
    """The key is made on first start. It appears whole or not at all."""
    if not path.exists():
        draft = path.with_suffix(".new")
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(secrets.token_hex(32) + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return Signer(bytes.fromhex(path.read_text()))


async def new_guest(store: Store, name: str) -> tuple[Guest, str]:
    if fault := text_fault("name", name, MAX_NAME):
        raise Refuse("bad_text", fault)
    guest, token = Guest(secrets.token_hex(8), name.strip(" ")), secrets.token_urlsafe(32)
    await store.add_guest(sha256(token.encode()).digest(), guest)
    return guest, token


async def returning_guest(store: Store, token: str) -> Guest:
    guest = await store.guest(sha256(token.encode()).digest())
    if guest is None:
        raise Refuse("bad_token", "This server does not know that token.")
    return guest


def invitation(secret: bytes, seat: int) -> str:
    """Derived rather than stored. By the time the secret is out, there is no seat to take."""
    return hmac.digest(secret, b"invitation" + u32(seat), "sha256")[:12].hex()


def invited_seat(secret: bytes, seats: int, code: str) -> int:
    for seat in range(seats):
        if hmac.compare_digest(invitation(secret, seat).encode(), code.encode()):
            return seat
    raise Refuse("bad_invitation", "That invitation is not for this battle.")
