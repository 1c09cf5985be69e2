import pytest

from tests.support import weak_signatures
from warlog_replay.receipts import Receipt

SEALED = b"warlog/seal" + b"\0\0\0\1x" + bytes(4) + bytes(32)


def seal(key, signature):
    return Receipt("x", 0, "00" * 32, True, key.hex(), signature.hex())


@pytest.mark.parametrize("fault", weak_signatures.weak(SEALED))
def test_a_point_outside_the_group_of_prime_order_is_refused(fault):
    assert seal(*weak_signatures.honest(SEALED)).is_genuine
    assert not seal(*weak_signatures.weak(SEALED)[fault]).is_genuine
