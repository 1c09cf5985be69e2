"""Steps 1 to 6 of "Verifying", written from docs/log-format.md and docs/dice.md alone.

It shares no code with warlog, so that the two agree only if those pages are right.
"""

import hashlib
import hmac
from collections.abc import Iterator
from itertools import count, islice

import msgpack
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

HEADER = b"\x89WARLOG\n\x00\x00\x00\x01"
MAX_BYTES = 256 * 2**20
MAX_BLOCKS = 2_000_000


class Invalid(Exception):
    """The bytes are not a sound log."""


def check(data: bytes) -> dict:
    """Return {log, records, rolls, secret_draws, finished, key}, or raise Invalid."""
    try:
        return _check(data)
    except (AttributeError, LookupError, TypeError, ValueError, msgpack.UnpackException) as error:
        # Fields are used as they come, so one of the wrong shape lands here.
        raise Invalid(f"malformed: {error!r}") from error


def _check(data: bytes) -> dict:
    *blocks, (ending, signed) = _blocks(data)
    records, parts, head = _chain(blocks)
    opening, secret = records[0]["opening"], records[-1].get("secret")
    finished = secret is not None
    _require(ending == (b"S" if finished else b"H"), "the last block is of the wrong kind")

    dice = _Dice(opening, secret)
    for record, private in zip(records, parts, strict=True):
        try:
            _require(("opening" in record) == (record is records[0]), "a misplaced opening")
            _require("secret" not in record or record is records[-1], "records follow the secret")
            kinds = {event["type"] for event in record.get("events", [])}
            _require("secret" in record or "ended" not in kinds, "it ends without the secret")
            _require(not (record.get("fault") and kinds), "a fault has events")
            dice.check_entropy(record)
            dice.check_open(record)
            keeper = _keeper(record, private, secret)
            dice.check_hidden(record, keeper)
            # Until the end the keeper's part is unseen, and may hold a fault's hidden key.
            drew = "dice" in record or "hidden" in keeper or ("parts" in record and not finished)
            _require(drew or not record.get("fault"), "a fault uses up no key")
        except Invalid as error:
            raise Invalid(f"record {record['number']}: {error}") from None

    purpose = b"warlog/seal" if finished else b"warlog/receipt"
    message = purpose + _sized(opening["log"].encode()) + _u32(len(records) - 1) + head
    try:
        Ed25519PublicKey.from_public_bytes(signed[:32]).verify(signed[32:], message)
    except InvalidSignature:
        raise Invalid("the signature is wrong") from None
    return {
        "log": opening["log"],
        "records": len(records),
        "rolls": dice.rolls,
        "secret_draws": dice.secret_draws,
        "finished": finished,
        "key": signed[:32].hex(),
    }


def _blocks(data: bytes) -> list[tuple[bytes, bytes]]:
    _require(data[:12] in (HEADER, HEADER[:-1] + b"\x02"), "not a log")
    _require(len(data) <= MAX_BYTES, "too many bytes")
    blocks, at = [], len(HEADER)
    while at < len(data):
        end = at + 5 + int.from_bytes(data[at + 1 : at + 5], "big")
        _require(end <= len(data), "a block is cut short")
        _require(len(blocks) < MAX_BLOCKS, "too many blocks")
        blocks.append((data[at : at + 1], data[at + 5 : end]))
        at = end
    _require(len(blocks) >= 2, "a log needs a record and a signature")
    return blocks


def _chain(blocks: list[tuple[bytes, bytes]]) -> tuple[list[dict], list[list[bytes]], bytes]:
    """Return the records, the P blocks of each, and the last hash."""
    records, parts, head = [], [], bytes(32)
    for letter, body in blocks:
        if letter == b"P" and records:
            parts[-1].append(body)
            continue
        where = f"record {len(records)}"
        _require(letter == b"R", f"{where}: a {letter!r} block is in its place")
        head = _sha256(head + body[32:])
        _require(body[:32] == head, f"{where}: the hash is wrong")
        record = msgpack.unpackb(body[32:])
        _require(record["number"] == len(records), f"{where}: the number is wrong")
        earliest = records[-1]["time"] if records else 0
        _require(record["time"] >= earliest, f"{where}: the time goes back")
        records.append(record)
        parts.append([])
    return records, parts, head


def _keeper(record: dict, blocks: list[bytes], secret: bytes | None) -> dict:
    """Check a record's private parts, and return the keeper's, or {} if there is none to see."""
    if secret is None:
        _require(not blocks, "an unfinished log shows a private part")
        return {}
    digests = [_sha256(block) for block in blocks]
    _require(digests == record.get("parts", []), "the parts do not match their digests")
    if not blocks:
        return {}
    for index, block in enumerate(blocks):
        nonce = _hmac(secret, b"part" + _u32(record["number"]) + _u32(index))
        _require(block[:32] == nonce, "a nonce is not from the secret")
    *seats, keeper = (msgpack.unpackb(block[32:]) for block in blocks)
    # Only the keeper's draws are recomputed, so each seat must have been shown those same ones.
    for seat, part in enumerate(seats):
        events = [each for each in keeper.get("events", []) if seat in each.get("audience", [])]
        command = keeper.get("command") if seat == record.get("seat") else None
        shown = part.get("events", []), part.get("command"), part.get("hidden")
        _require(shown == (events, command, None), f"seat {seat}'s part is not as the keeper's")
    return keeper


class _Dice:
    def __init__(self, opening: dict, secret: bytes | None) -> None:
        self.log, self.promise, self.secret = opening["log"], opening["promise"], secret
        self.entropy: dict[int, str] = {}
        self.salt: bytes | None = None
        self.keys = self.hidden_keys = self.rolls = self.secret_draws = 0
        if secret is not None:
            commitment = _sha256(b"warlog/commit" + secret)
            _require(commitment == opening["commitment"], "the secret is not the one committed to")
        self._check_promise()

    def check_entropy(self, record: dict) -> None:
        for event in record.get("events", []):
            if event["type"] == "entropy":
                _require(self.salt is None, "entropy comes after the dice are fixed")
                _require(event["seat"] not in self.entropy, "a seat gives entropy twice")
                self.entropy[event["seat"]] = event["value"]
            elif event["type"] == "dice_fixed":
                _require(self.salt is None, "the dice are fixed twice")
                fixed = dict(enumerate(event["entropy"]))
                given = dict.fromkeys(fixed, "") | self.entropy
                _require(fixed == given, "dice_fixed disagrees with the entropy events")
                values = [bytes.fromhex(value) for value in fixed.values()]
                _require(all(len(value) <= 32 for value in values), "too much entropy")
                self.salt = _sha256(b"".join(map(_sized, [self.log.encode(), *values])))

    def check_open(self, record: dict) -> None:
        rolls = _draws(record.get("events", []))
        _require(all(roll["type"] == "roll" for roll in rolls), "a shuffle is public")
        if "dice" not in record:
            _require(not rolls, "it rolls with no key")
            return
        _require(rolls or record.get("fault"), "it uses up a key with no roll")
        dice = record["dice"]
        _require(dice["index"] == self.keys, "the key is not the next one")
        _require(_sha256(dice["key"]) == self.promise, "the key is not the one promised")
        self._replay(dice["key"], rolls)
        for roll in rolls:
            self.rolls += 1
            _require(roll.get("number") == self.rolls, "a roll's number is wrong")
        self.keys, self.promise = self.keys + 1, dice["promise"]
        self._check_promise()

    def check_hidden(self, record: dict, keeper: dict) -> None:
        draws = _draws([each["event"] for each in keeper.get("events", [])])
        if "hidden" not in keeper:
            _require(not draws, "it draws in secret with no key")
            return
        _require(draws or record.get("fault"), "it uses up a hidden key with no draw")
        _require(keeper["hidden"] == self.hidden_keys, "the hidden key is not the next one")
        self._replay(_hmac(self.secret, b"hidden" + _u32(self.hidden_keys)), draws)
        self.hidden_keys += 1
        self.secret_draws += len(draws)

    def _check_promise(self) -> None:
        # Every key shown must match its promise, so this ties the keys to the secret as well.
        if self.secret is not None:
            key = _hmac(self.secret, b"key" + _u32(self.keys))
            _require(_sha256(key) == self.promise, f"key {self.keys} is not from the secret")

    def _replay(self, key: bytes, draws: list[dict]) -> None:
        _require(self.salt is not None, "it draws before the dice are fixed")
        stream = _stream(key, self.salt)
        for draw in draws:
            if draw["type"] == "roll":
                faces = [_below(stream, draw["sides"]) + 1 for _ in draw["faces"]]
                _require(draw["faces"] == faces, "a roll's faces are not from its key")
            else:
                order = _shuffle(stream, len(draw["order"]))
                _require(draw["order"] == order, "a shuffle is not from its key")


def _draws(events: list[dict]) -> list[dict]:
    """Return the events that take a key: shuffles, and rolls of at least one die."""
    draws = []
    for event in events:
        if event["type"] == "roll":
            size = max(0, sum(amount for _, amount in event["pool"]))
            _require(len(event["faces"]) == size, "a roll's faces do not match its pool")
            _require(size or not event.get("number"), "a roll of no dice has a number")
            if size:
                draws.append(event)
        elif event["type"] == "shuffle":
            draws.append(event)
    return draws


def _stream(key: bytes, salt: bytes) -> Iterator[int]:
    for block in count():
        yield from _hmac(key, salt + _u32(block))


def _below(stream: Iterator[int], n: int) -> int:
    # Above 2**32 every value would be rejected, and this would never return.
    _require(1 <= n <= 2**32, f"a die cannot have {n} sides")
    width = 1 if n <= 256 else 4
    span = 256**width
    while True:
        value = int.from_bytes(bytes(islice(stream, width)), "big")
        if value < span - span % n:
            return value % n


def _shuffle(stream: Iterator[int], size: int) -> list[int]:
    order = list(range(size))
    for i in range(size - 1, 0, -1):
        j = _below(stream, i + 1)
        order[i], order[j] = order[j], order[i]
    return order


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise Invalid(problem)


def _u32(number: int) -> bytes:
    return number.to_bytes(4, "big")


def _sized(data: bytes) -> bytes:
    return _u32(len(data)) + data


def _sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _hmac(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, "sha256")
