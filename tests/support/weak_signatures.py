"""Signatures that some Ed25519 library accepts, though no honest signer makes them."""

from hashlib import sha512

from nacl import bindings as sodium

_ORDER = 2**252 + 27742317777372353535851937790883648493
_NEUTRAL = (1).to_bytes(32, "little")
_OF_ORDER_2 = (2**255 - 20).to_bytes(32, "little")


def _point(scalar):
    if not scalar:
        return _NEUTRAL
    return sodium.crypto_scalarmult_ed25519_base_noclamp(scalar.to_bytes(32, "little"))


def _signed(message, secret, key_offset, r_offset, nonces=range(1, 99)):
    key = sodium.crypto_core_ed25519_add(_point(secret), key_offset)
    for nonce in nonces:
        r = sodium.crypto_core_ed25519_add(_point(nonce), r_offset)
        challenge = int.from_bytes(sha512(r + key + message).digest(), "little") % _ORDER
        # An even challenge cancels the key's offset.
        if challenge % 2 == 0 or key_offset == _NEUTRAL:
            return key, r + ((nonce + challenge * secret) % _ORDER).to_bytes(32, "little")
    raise AssertionError("no nonce will do")


def honest(message):
    return _signed(message, 7, _NEUTRAL, _NEUTRAL)


def weak(message):
    """A key and a signature, by what is wrong with them."""
    return {
        "neutral key": _signed(message, 0, _NEUTRAL, _NEUTRAL),
        "key of small order": _signed(message, 0, _OF_ORDER_2, _NEUTRAL),
        "key of mixed order": _signed(message, 7, _OF_ORDER_2, _NEUTRAL),
        "neutral R": _signed(message, 7, _NEUTRAL, _NEUTRAL, nonces=[0]),
        "R of mixed order": _signed(message, 7, _NEUTRAL, _OF_ORDER_2),
    }
