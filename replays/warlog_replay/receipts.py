"""The server's signature over a log's head: a receipt, or the seal of a finished log."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from nacl.bindings import crypto_core_ed25519_is_valid_point
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

from warlog_engine.chance.dice import u32
from warlog_replay.records import Count

_LARGEST_FILE = 1 << 16
_IDENTITY = b"warlog/identity"
Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
_Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]


class Receipt(Struct, frozen=True):
    log: str
    number: Count
    hash: Hex32
    final: bool
    key: Hex32
    signature: _Hex64

    @property
    def is_genuine(self) -> bool:
        """Whether `key` signed it. Whose key that is, is for the caller to judge."""
        message = _message(self.log, self.number, bytes.fromhex(self.hash), self.final)
        return _is_signed(self.key, message, bytes.fromhex(self.signature))

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


class BadReceipt(Exception):
    pass


def read_receipt(path: Path) -> Receipt:
    """Only a genuine one, so that a forged receipt cannot accuse an honest log."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            receipt = msgspec.json.decode(file.read(_LARGEST_FILE), type=Receipt)
    except OSError as error:
        raise BadReceipt(str(error.strerror).lower()) from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadReceipt(str(error)) from error
    if not receipt.is_genuine:
        raise BadReceipt("its signature is not valid")
    return receipt


def _message(log: str, number: int, head: bytes, final: bool) -> bytes:
    name = log.encode()
    purpose = b"warlog/seal" if final else b"warlog/receipt"
    return purpose + u32(len(name)) + name + u32(number) + head


def _is_signed(key: str, message: bytes, signature: bytes) -> bool:
    point = bytes.fromhex(key)
    try:
        VerifyKey(point).verify(message, signature)
    except CryptoError:
        return False
    # Libraries disagree about keys outside the group of prime order, and no honest key is.
    return crypto_core_ed25519_is_valid_point(point)


def proves_identity(key: str, nonce: bytes, signature: bytes) -> bool:
    return _is_signed(key, _IDENTITY + nonce, signature)


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._key = SigningKey(seed)
        self.public_key = bytes(self._key.verify_key).hex()

    def prove_identity(self, nonce: bytes) -> bytes:
        return self._key.sign(_IDENTITY + nonce).signature

    def sign(self, log: str, number: int, head: bytes, *, final: bool) -> Receipt:
        signature = self._key.sign(_message(log, number, head, final)).signature
        return Receipt(log, number, head.hex(), final, self.public_key, signature.hex())
