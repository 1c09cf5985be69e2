import json

import pytest

from warlog_client.browser import sources
from warlog_engine.chance import dice

VECTORS = json.loads(sources.read("proof/dice-vectors.json"))
each_vector = pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["battle"])


@each_vector
def test_commitment_and_salt_match_the_vectors(vector):
    assert dice.commitment(bytes.fromhex(vector["secret"])).hex() == vector["commitment"]
    assert (
        dice.salt(vector["battle"], map(bytes.fromhex, vector["entropy"])).hex() == vector["salt"]
    )


@each_vector
def test_keys_and_rolls_match_the_vectors(vector):
    secret, salt = bytes.fromhex(vector["secret"]), bytes.fromhex(vector["salt"])
    for command in vector["commands"]:
        key = dice.open_key(secret, command["key_index"])
        assert (key.hex(), dice.promise(key).hex()) == (command["key"], command["promise"])
        stream, fair_bytes = dice.Stream(key, salt), 0
        for roll in command["rolls"]:
            assert stream.faces(len(roll["faces"]), roll["sides"]) == roll["faces"]
            fair_bytes += len(roll["faces"]) * (1 if roll["sides"] <= 256 else 4)
        assert stream.position - fair_bytes == command["draws_rejected"]


@each_vector
def test_shuffles_match_the_vectors(vector):
    secret, salt = bytes.fromhex(vector["secret"]), bytes.fromhex(vector["salt"])
    for shuffle in vector["shuffles"]:
        stream = dice.Stream(dice.hidden_key(secret, shuffle["hidden_index"]), salt)
        assert stream.order(12) == shuffle["range_12_shuffled"]
