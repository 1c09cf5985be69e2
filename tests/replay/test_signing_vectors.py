import json

import pytest

from tests.support import second_verifier_keys as second
from warlog_client.browser import sources
from warlog_engine.chance import dice
from warlog_replay import signing
from warlog_replay.receipts import Receipt, Succession
from warlog_replay.records import OtherHistory
from warlog_replay.signing import PlayerKey, Seen

VECTORS = json.loads(sources.read("proof/signing-vectors.json"))
raw = bytes.fromhex


def optional(text):
    return None if text is None else raw(text)


@pytest.mark.parametrize("vector", VECTORS["players"], ids=lambda vector: vector["log"])
def test_a_seed_gives_the_values_and_signatures_of_the_vectors(vector):
    key, log, seat = PlayerKey(raw(vector["seed"])), vector["log"], vector["seat"]
    seen, nonce = Seen(log, seat, vector["seen"], raw(vector["seen_hash"])), raw(vector["nonce"])
    assert key.public.hex() == vector["key"]
    assert signing.fingerprint(key.public) == vector["fingerprint"]
    assert key.value(log, seat, nonce).hex() == vector["value"]
    assert signing.pledged(raw(vector["value"])).hex() == vector["hash"]

    given = vector["move"]
    move = key.move(seen, given["prompt"], given["id"], raw(given["written"]))
    assert move.digest.hex() == given["digest"]
    made = {"move": (move, signing.move_message(seen, given["prompt"], given["id"], move.digest))}
    if other := vector["pledge"]["other_history"]:
        signed = (raw(other[name]) for name in ("hash", "key", "signature"))
        other = OtherHistory(other["number"], *signed)
        second.check_receipt(log, other.number, other.hash, False, other.key + other.signature)
    pledge = key.pledge(seen, nonce, optional(vector["pledge"]["missed"]), other)
    made["pledge"] = (pledge, signing.pledge_message(seen, pledge))
    handover = key.handover(seen, optional(vector["handover"]["key"]))
    made["handover"] = (handover, signing.handover_message(seen, handover.key))
    declaration, following = (raw(vector["answer"][name]) for name in ("declaration", "nonce"))
    answer = key.answer(log, seat, declaration, nonce, following)
    assert answer.hash.hex() == vector["answer"]["hash"]
    made["answer"] = (answer, signing.answer_message(log, declaration, answer))
    for name, (signed, message) in made.items():
        assert message.hex() == vector[name]["message"]
        assert signed.signature.hex() == vector[name]["signature"]
        second.check_signature(key.public, signed.signature, message)


@pytest.mark.parametrize("vector", VECTORS["rolls"])
def test_values_give_the_salts_and_faces_of_the_vectors(vector):
    values = [(one["seat"], raw(one["value"])) for one in vector["answers"]]
    salt = dice.witnessed_salt(raw(vector["salt"]), values)
    assert salt.hex() == vector["witnessed_salt"]
    assert dice.Stream(raw(vector["key"]), salt).faces(12, vector["sides"]) == vector["faces"]


def test_the_vector_of_a_succession_is_genuine():
    one = VECTORS["receipt"]
    assert Receipt(**one | {"successions": (Succession(**one["successions"][0]),)}).is_genuine
    block = raw(one["key"] + one["signature"] + "".join(one["successions"][0].values()))
    second.check_receipt(one["log"], one["number"], raw(one["hash"]), one["final"], block)
    with pytest.raises(second.Invalid):
        second.check_receipt(one["log"], one["number"], raw(one["hash"]), True, block[:-1] + b"!")
