"""Seals for the logs that ended under warlog 1.0.0, which stored none."""

import asyncio
from contextlib import suppress

from warlog_replay.receipts import Receipt, Signer
from warlog_replay.records import BadRecord
from warlog_server.store.contract import Store

_AT_ONCE = 500


async def finish(store: Store) -> None:
    """It comes before anything that could change the key, and is safe to repeat or to race."""
    if not await store.is_upgrading() or (key := await store.signing_key(None)) is None:
        return
    signer, logs = Signer(key), await store.log_ids()
    for start in range(0, len(logs), _AT_ONCE):
        await asyncio.gather(*(_seal(store, signer, log) for log in logs[start : start + _AT_ONCE]))
    await store.end_upgrade()


async def _seal(store: Store, signer: Signer, log: str) -> None:
    # A damaged log gets its seal if it is ever mended and loaded.
    with suppress(BadRecord):
        if seal := await _make_seal(store, signer, log):
            await store.add_seal(seal)


async def _make_seal(store: Store, signer: Signer, log: str) -> Receipt | None:
    """None unless the log has ended, and its last record is the one that the store names."""
    stored = await store.find(log)
    if stored is None or stored.summary.outcome is None:
        return None
    (head,) = await store.heads([log])
    if head is None or [last.hash for last in await store.read(log, head.number)] != [head.hash]:
        return None
    return signer.sign(log, head.number, head.hash, final=True)
