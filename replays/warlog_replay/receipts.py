"""The server's signature over a log's head: a receipt, or the seal of a finished log."""

from typing import Annotated, Self

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta, Struct

from warlog_engine.dice import u32
from warlog_replay.records import Count

_Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
_Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]


class Receipt(Struct, frozen=True):
    log: str
    number: Count
    hash: _Hex32
    final: bool
    key: _Hex32
    signature: _Hex64

    @property
    def is_genuine(self) -> bool:
        """Whether `key` signed it. Whose key that is, is for the caller to judge."""
        message = _message(self.log, self.number, bytes.fromhex(self.hash), self.final)
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.key))
            key.verify(bytes.fromhex(self.signature), message)
        except InvalidSignature:
            return False
        return True

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        return msgspec.json.decode(text, type=cls)


def _message(log: str, number: int, head: bytes, final: bool) -> bytes:
    name = log.encode()
    purpose = b"warlog/seal" if final else b"warlog/receipt"
    return purpose + u32(len(name)) + name + u32(number) + head


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def sign(self, log: str, number: int, head: bytes, *, final: bool) -> Receipt:
        signature = self._key.sign(_message(log, number, head, final))
        return Receipt(log, number, head.hex(), final, self.public_key, signature.hex())
