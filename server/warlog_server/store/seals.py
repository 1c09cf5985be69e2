"""A finished log's one seal. Those that ended under warlog 1.0.0, which stored none, get one."""

import asyncio
from contextlib import suppress

from warlog_replay.receipts import Receipt, Signer
from warlog_replay.records import BadRecord, Entry, read_record
from warlog_server.store.contract import Store

_AT_ONCE = 500


async def find(store: Store, log: str, last: Entry, signer: Signer) -> Receipt | None:
    """None unless `last` ends the log. `signer` signs only if the store has no seal."""
    # Most records can be passed over without decoding them.
    if b"secret" not in last.public or read_record(last.public, last.number).secret is None:
        return None
    seal = await store.seal(log) or signer.sign(log, last.number, last.hash, final=True)
    sealed = (seal.log, seal.number, seal.hash, seal.final)
    if sealed != (log, last.number, last.hash.hex(), True) or not seal.is_genuine:
        raise BadRecord(last.number, "the stored seal is not over it")
    return seal


async def keep(store: Store, log: str, last: Entry, signer: Signer) -> Receipt | None:
    """As `find`, but a seal that it has to make is stored."""
    seal = await find(store, log, last, signer)
    if seal is None or await store.seal(log):
        return seal
    await store.add_seal(seal)
    return await find(store, log, last, signer)


async def finish_upgrade(store: Store) -> None:
    """It comes before anything that could change the key, and is safe to repeat or to race."""
    if not await store.is_upgrading() or (key := await store.signing_key(None)) is None:
        return
    signer, logs = Signer(key), await store.log_ids()

    async def seal(log: str) -> None:
        # A damaged log gets its seal if it is ever mended and loaded.
        with suppress(BadRecord):
            (head,) = await store.heads([log])
            for last in await store.read(log, head.number) if head else ():
                if head and last.hash == head.hash:
                    await keep(store, log, last, signer)

    for start in range(0, len(logs), _AT_ONCE):
        await asyncio.gather(*map(seal, logs[start : start + _AT_ONCE]))
    await store.end_upgrade()
