from tests.support import bulk

collect_ignore = bulk(["test_balance.py"], soak=[])
