"""What a ladder's archive says beside its battles, under the server's signature."""

from hashlib import sha256

import msgspec
from msgspec import Struct

from warlog_replay.ladder import Result, Standing
from warlog_replay.receipts import Receipt, Signer

LADDER, SIGNATURE = "ladder.json", "ladder-signature.json"
_NO_LOG = "the ladder"
"""It is signed as a log is sealed. No log's id has a space in it."""


class GameLadder(Struct, frozen=True):
    standings: list[Standing]
    results: list[Result]


class LadderFile(Struct, frozen=True):
    time: int
    warlog: str
    openskill: str
    ladders: dict[str, GameLadder]
    """By ruleset."""


def signed(file: LadderFile, signer: Signer) -> dict[str, bytes]:
    """Both files, by name."""
    data = msgspec.json.format(msgspec.json.encode(file))
    seal = signer.sign(_NO_LOG, 0, sha256(data).digest(), final=True)
    return {LADDER: data, SIGNATURE: seal.to_json()}


def is_signed(data: bytes, seal: Receipt) -> bool:
    return (seal.log, seal.hash) == (_NO_LOG, sha256(data).hexdigest()) and seal.is_genuine
