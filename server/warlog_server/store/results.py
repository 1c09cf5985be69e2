"""The results of the battles that count on a ladder, numbered as they came."""

from contextlib import suppress

from warlog_replay.ladder import Result
from warlog_server.store.contract import Conflict, Store
from warlog_server.store.tables import TEMPORARY, Table

# A restore rebuilds these from the logs that it adds, so a ladder never rests on one that is gone.
_RESULTS = Table(f"{TEMPORARY}results", Result)
_TOTALS = Table(f"{TEMPORARY}result-totals", int)
_COUNTED = Table(f"{TEMPORARY}counted-battles", bool)


def _key(ruleset: str, number: int) -> str:
    return f"{ruleset}/{number:010}"


async def add(store: Store, result: Result) -> None:
    """Once, however often it is asked, and by however many nodes."""
    total = 0

    def one_more(old: int | None) -> int:
        nonlocal total
        return (total := (old or 0) + 1)

    while True:
        swaps = dict(await _COUNTED.plan(store, result.battle, lambda _: True))
        if any(old is not None for old, _ in swaps.values()):
            return None
        swaps |= await _TOTALS.plan(store, result.ruleset, one_more)
        swaps |= await _RESULTS.plan(store, _key(result.ruleset, total), lambda _: result)
        with suppress(Conflict):
            return await store.swap_rows(swaps)


async def since(store: Store, ruleset: str, number: int) -> list[Result]:
    """From that one on. The first is number 1."""
    after = _key(ruleset, max(0, number - 1))
    return [result async for _, result in _RESULTS.scan(store, f"{ruleset}/", after)]
