"""The shared store: a Redis stream for each log, and indexes kept by redis.lua."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, cast

import msgspec
import structlog

from warlog_engine.view import Summary
from warlog_protocol.messages import Head
from warlog_replay.receipts import Receipt
from warlog_replay.records import BadRecord, Entry
from warlog_server import clock
from warlog_server.settings import Settings
from warlog_server.store import contract, indexes, redis_files
from warlog_server.store.contract import Conflict, Guest, LogInfo, StoredListing, StoreError, Swaps
from warlog_server.store.redis_client import (
    AutoPipeline,
    ErrorReply,
    connection_pool,
)
from warlog_server.store.redis_wakeups import Wakeups

logger = structlog.get_logger()

OLDEST_REDIS = 7
_SAFE_CONFIG = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
_PAGE = 500
_KEY, _GUESTS = "warlog:signing-key", "warlog:guests"
_DEADLINES, _CHANGES = "warlog:deadlines", "warlog:changes"
_HEARTBEAT, _OUTAGES = "warlog:heartbeat", "warlog:outages"
_NEEDS_PASSWORD = "warlog:needs-password"
_SUCCESSIONS, _UPGRADING = "warlog:successions", "warlog:upgrading"
_ROWS, _ROW_KEYS = "warlog:{rows}:values", "warlog:{rows}:keys"
_decode_guest = msgspec.msgpack.Decoder(Guest).decode


def _log_key(log: str) -> str:
    return f"warlog:{{{log}}}:log"


def _records_key(log: str) -> str:
    return f"warlog:{{{log}}}:records"


def _answers_key(log: str) -> str:
    return f"warlog:{{{log}}}:answers"


def _log_keys(log: str) -> list[str]:
    return [_records_key(log), _log_key(log), _answers_key(log)]


def _index_key(name: str) -> str:
    return f"warlog:shelf:{name}"


class RedisStore:
    shared = True

    def __init__(self, url: str, settings: Settings) -> None:
        self._settings, self._pool = settings, connection_pool(url)
        self._play, self._browsing = AutoPipeline(self._pool), AutoPipeline(self._pool)
        """Two, so that no list or download stands in front of a move."""
        self._wakeups = wakeups = Wakeups(self._pool)
        self.listen, self.watch, self.unwatch = wakeups.listen, wakeups.watch, wakeups.unwatch
        self._why_unwritable: str | None = None

    async def connect(self, *, only_to_read: bool) -> None:
        if (info := await self._info()).get("loading"):
            logger.info("waiting for Redis to load its data")
        while info.get("loading"):
            await asyncio.sleep(0.1)
            info = await self._info()
        if info.get("cluster_enabled"):
            raise StoreError("it is a Redis Cluster, and warlog needs a single primary")
        await self.check()
        if only_to_read:
            return
        if info.get("role") == "slave":
            raise StoreError("it is a replica, and warlog needs the primary")
        version = str(info.get("redis_version", OLDEST_REDIS))
        if int(version.partition(".")[0]) < OLDEST_REDIS:
            raise StoreError(f"it is version {version}, and warlog needs {OLDEST_REDIS} or later")
        if risks := await self._check_config():
            logger.warning("this Redis may lose acknowledged moves", settings=risks)
        await self._play.run("take_over", [_UPGRADING])

    async def _info(self) -> dict[str, Any]:
        with suppress(ErrorReply):
            return await self._play.info()
        return {}

    async def _config(self) -> dict[Any, Any]:
        """As much as Redis will tell. A hosted one may forbid CONFIG."""
        with suppress(ErrorReply):
            return await self._play.config_get(*_SAFE_CONFIG)
        info = await self._info()
        return {
            "appendonly": {0: "no", 1: "yes"}.get(info.get("aof_enabled", -1)),
            "maxmemory-policy": info.get("maxmemory_policy"),
        }

    async def _check_config(self) -> str:
        """Gives the risks that the operator has accepted. Any other stops all writes."""
        config, settings = await self._config(), self._settings
        risks = "; ".join(
            f"`{name} {config[name]}` should be `{safe}`"
            for name, safe in _SAFE_CONFIG.items()
            if config.get(name) not in (None, safe)
        )
        hidden = [f"`{name} {safe}`" for name, safe in _SAFE_CONFIG.items() if not config.get(name)]
        self._why_unwritable = None
        if risks and not settings.unsafe_redis:
            self._why_unwritable = (
                f"it could lose acknowledged moves: {risks}. "
                "Change that, or accept the risk with --unsafe-redis"
            )
        elif hidden and not (settings.unsafe_redis or settings.trust_redis):
            self._why_unwritable = (
                f"it will not tell whether it has {', '.join(hidden)}, and without them it could "
                "lose acknowledged moves. Allow CONFIG GET, or check them and give --trust-redis"
            )
        if self._why_unwritable:
            raise StoreError(self._why_unwritable)
        return risks

    async def create(
        self,
        stored: StoredListing,
        entries: Sequence[Entry],
        due: int | None,
        seal: Receipt | None = None,
    ) -> None:
        fields = [field for entry in entries for field in _fields(entry)]
        info = contract.encode(stored.info)
        await self._write(
            "create", stored.info, stored.summary, due, seal, info, len(entries), *fields
        )

    async def append(
        self,
        info: LogInfo,
        follows: bytes,
        entry: Entry,
        summary: Summary | None,
        due: int | None,
        seal: Receipt | None = None,
        turns: bytes = b"",
    ) -> None:
        wake = (self._wakeups.channel(info.id), self._wakeups.writer)
        rest = (follows, *wake, info.edition, turns, *_fields(entry))
        await self._write("append", info, summary, due, seal, *rest)

    async def _write(
        self,
        function: str,
        info: LogInfo,
        summary: Summary | None,
        due: int | None,
        seal: Receipt | None,
        *rest: object,
    ) -> None:
        if self._why_unwritable:
            raise StoreError(self._why_unwritable)
        keys = [*_log_keys(info.id), _DEADLINES, _CHANGES]
        if summary is not None:
            inside, outside = indexes.membership(StoredListing(info, summary))
            keys += map(_index_key, inside + outside)
            rest += self._summary_arguments(info, summary, inside)
        sealed = contract.encode(seal) if seal else b""
        if not await self._play.run(function, keys, info.id, _or_blank(due), sealed, *rest):
            raise Conflict(info.id)

    def _summary_arguments(
        self, info: LogInfo, summary: Summary, inside: Sequence[str]
    ) -> tuple[object, ...]:
        about = (contract.encode(summary), indexes.sort_key(info), len(inside))
        return *about, self._wakeups.lobby, clock.now()

    async def texts(self, log: str) -> dict[int, tuple[bytes, ...]]:
        fields = self._browsing.hscan_iter(_log_key(log), "texts:*", _PAGE)
        found = {int(name.partition(b":")[2]): data async for name, data in fields}
        return {n: own for n, data in found.items() if (own := contract.decode_texts(n, data))}

    async def rewrite(
        self,
        before: StoredListing,
        after: StoredListing,
        texts: Mapping[int, Sequence[bytes]],
        swaps: Swaps,
    ) -> None:
        fields = {f"texts:{number}": contract.encode(own) for number, own in texts.items()}
        fields |= {"info": contract.encode(after.info), "edition": b"%d" % after.info.edition}
        rest: tuple[object, ...] = (len(fields), *chain.from_iterable(fields.items()))
        inside, outside = indexes.moves(before, after)
        if after.listing != before.listing:
            rest += self._summary_arguments(after.info, after.summary, inside)
        await self._change("rewrite", before.info.id, before, swaps, inside + outside, *rest)

    async def delete(self, log: str, stored: StoredListing | None, swaps: Swaps) -> None:
        key = indexes.sort_key(stored.info) if stored else ""
        await self._change("delete", log, stored, swaps, indexes.moves(stored, None)[1], key)

    async def _change(
        self,
        function: str,
        log: str,
        stored: StoredListing | None,
        swaps: Swaps,
        names: Sequence[str],
        *rest: object,
    ) -> None:
        """By the stored bytes, since an older warlog encoded the same listing otherwise."""
        if self._why_unwritable:
            raise StoreError(self._why_unwritable)
        (row,) = await self._log_fields([log], "info", "summary")
        keys = [*_log_keys(log), _DEADLINES, _CHANGES, *map(_index_key, names), _ROWS, _ROW_KEYS]
        checks = (*(one or b"" for one in row), *_swap_fields(swaps), self._wakeups.lobby)
        is_same = contract.decode_listing(*row) == stored
        if not (is_same and await self._play.run(function, keys, *checks, log, *rest)):
            raise Conflict(log)

    async def purge(self, *, records: bool) -> None:
        await redis_files.rewrite(self._browsing)

    async def read(self, log: str, start: int = 0, stop: int | None = None) -> list[Entry]:
        entries: list[Entry] = []
        last = "+" if stop is None else stop - 1
        # A read to the end is a room catching up. In pages, so that Redis is never long busy.
        client = self._play if start and stop is None else self._browsing
        while stop is None or start < stop:
            try:
                page: Any = await client.xrange(_records_key(log), start, last, _PAGE)
            except ErrorReply as error:
                if "WRONGTYPE" in str(error):
                    raise BadRecord(start, "its key in Redis is not a stream") from error
                raise
            names = [fields[b"texts"] for _, fields in page if b"texts" in fields]
            found: Any = await client.hmget(_log_key(log), names) if names else []
            texts = dict(zip(names, found, strict=True))
            for stream_id, fields in page:
                number, typed = int(stream_id.partition(b"-")[0]), texts.get(fields.get(b"texts"))
                head, public, parts = map(fields.get, (b"hash", b"public", b"parts"))
                entries.append(contract.decode_entry(number, head, public, parts, typed))
            if len(page) < _PAGE:
                break
            start = entries[-1].number + 1
        return entries

    async def seal(self, log: str) -> Receipt | None:
        seal: Any = await self._play.hget(_log_key(log), "seal")
        return contract.decode_seal(seal) if seal else None

    async def add_seal(self, seal: Receipt) -> None:
        await self._play.run("add_seal", _log_keys(seal.log), contract.encode(seal))

    async def add_answer(self, log: str, declaration: bytes, seat: int, answer: bytes) -> None:
        if self._why_unwritable:
            raise StoreError(self._why_unwritable)
        await self._play.run("add_answer", _log_keys(log), declaration, seat, answer)

    async def answers(self, log: str, declaration: bytes) -> dict[int, bytes]:
        fields: Any = await self._play.hgetall(_answers_key(log))
        if fields.get(b"declaration") != declaration:
            return {}
        return {int(seat): answer for seat, answer in fields.items() if seat.isdigit()}

    async def _log_fields(self, logs: Sequence[str], *names: str) -> list[list[Any]]:
        client = self._play if len(logs) == 1 else self._browsing
        rows = []
        for start in range(0, len(logs), _PAGE):
            keys = [_log_key(log) for log in logs[start : start + _PAGE]]
            rows += await client.run("fields", keys, *names)
        return rows

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        return [
            Head(int(number), head) if head and (number or b"").isdigit() else None
            for number, head in await self._log_fields(logs, "number", "hash")
        ]

    async def turns(self, logs: Sequence[str]) -> list[bytes | None]:
        return [turns or None for turns, _ in await self._log_fields(logs, "turns", "number")]

    async def find(self, log: str) -> StoredListing | None:
        (row,) = await self._log_fields([log], "info", "summary")
        return None if row == [None, None] else contract.require_listing(*row)

    async def _listings(self, logs: Sequence[str]) -> list[StoredListing | None]:
        rows = await self._log_fields(logs, "info", "summary")
        return [contract.decode_listing(*row) for row in rows]

    async def log_ids(self) -> list[str]:
        return _texts(await self._browsing.zrange(_CHANGES, 0, -1))

    async def index(self, name: str, limit: int, before: LogInfo | None) -> list[StoredListing]:
        top = f"({indexes.sort_key(before)}" if before else "+"
        keys = _texts(await self._browsing.zrevrangebylex(_index_key(name), top, "-", 0, limit))
        return [stored for stored in await self._listings([*map(indexes.log_of, keys)]) if stored]

    async def count(self, index: str) -> int:
        return await self._play.zcard(_index_key(index))

    async def changes(self, after: int, limit: int) -> list[tuple[int, StoredListing | None]]:
        rows: Any = await self._browsing.zrangebyscore(
            _CHANGES, f"({after}", "+inf", 0, limit, withscores=True
        )
        found = await self._listings([log.decode() for log, _ in rows])
        return [(int(position), stored) for (_, position), stored in zip(rows, found, strict=True)]

    async def last_change(self) -> int:
        last: Any = await self._play.zrange(_CHANGES, -1, -1, withscores=True)
        return int(last[0][1]) if last else 0

    async def claim_due(self, now: int, until: int, limit: int) -> list[str]:
        return _texts(await self._play.run("claim_due", [_DEADLINES], now, until, limit))

    async def reschedule(self, log: str, claimed_until: int, due: int | None) -> None:
        await self._play.run("reschedule", [_DEADLINES], log, claimed_until, _or_blank(due))

    async def beat(self, now: int, gap: int) -> None:
        # Redis may have come back with other settings.
        await self._check_config()
        await self._play.run("beat", [_HEARTBEAT, _OUTAGES, _UPGRADING], now, gap)

    async def is_alone(self) -> bool:
        # Every running node listens to the lobby.
        with suppress(ErrorReply):
            return not (await self._play.pubsub_numsub(self._wakeups.lobby))[0][1]
        return False

    async def watched(self, names: Sequence[str]) -> set[str]:
        if not names:
            return set()
        counts = await self._browsing.pubsub_numsub(*map(self._wakeups.channel, names))
        return {name for name, (_, count) in zip(names, counts, strict=True) if count}

    async def add_outage(self, start: int, stop: int) -> None:
        await self._play.zadd(_OUTAGES, {str(start): stop}, gt=True)

    async def outages(self, since: int) -> list[tuple[int, int]]:
        rows: Any = await self._play.zrangebyscore(_OUTAGES, f"({since}", "+inf", withscores=True)
        return [(int(start), int(stop)) for start, stop in rows]

    async def old_guests(self) -> dict[bytes, Guest]:
        rows = self._browsing.hscan_iter(_GUESTS, count=_PAGE)
        return {token_hash: _decode_guest(data) async for token_hash, data in rows}

    async def drop_old_guests(self) -> None:
        await self._play.delete(_GUESTS)

    async def rows(self, keys: Sequence[str]) -> list[bytes | None]:
        found: Any = await self._play.hmget(_ROWS, keys) if keys else []
        return list(found)

    async def scan_rows(self, prefix: str, after: str, limit: int) -> list[tuple[str, bytes]]:
        bounds = (f"({max(prefix, after)}", f"({prefix}\x7f")
        found = await self._browsing.run("scan_rows", [_ROWS, _ROW_KEYS], *bounds, limit)
        return [(key.decode(), value) for key, value in found]

    async def swap_rows(self, swaps: Swaps) -> None:
        if self._why_unwritable:
            raise StoreError(self._why_unwritable)
        if not await self._play.run("swap_rows", [_ROWS, _ROW_KEYS], *_swap_fields(swaps)):
            raise Conflict(", ".join(swaps))

    async def signing_key(self, offered: bytes | None, *, replace: bool = False) -> bytes | None:
        if offered is None:
            key: Any = await self._play.get(_KEY)
        elif replace:
            await self._play.set(_KEY, key := offered)
        else:
            key = await self._play.run("set_default", [_KEY], offered)
        if key is not None and len(key) != 32:
            raise StoreError(f"{_KEY} is not 32 bytes")
        return cast(bytes | None, key)

    async def swap_signing_key(self, old: bytes, new: bytes) -> None:
        if not await self._play.run("swap", [_KEY], old, new):
            raise Conflict(_KEY)

    async def add_successions(self, successions: Sequence[bytes]) -> None:
        if successions:
            await self._play.sadd(_SUCCESSIONS, *successions)

    async def successions(self) -> set[bytes]:
        return cast(set[bytes], await self._play.smembers(_SUCCESSIONS))

    async def is_upgrading(self) -> bool:
        return bool(await self._play.exists(_UPGRADING))

    async def end_upgrade(self) -> None:
        await self._play.delete(_UPGRADING)

    async def needs_password(self) -> bool:
        return bool(await self._play.exists(_NEEDS_PASSWORD))

    async def set_needs_password(self, needed: bool) -> None:
        await (self._play.set(_NEEDS_PASSWORD, 1) if needed else self._play.delete(_NEEDS_PASSWORD))

    async def check(self) -> None:
        await self._play.run("check", [])

    async def aclose(self) -> None:
        await self._wakeups.stop()
        await self._play.commands.finish()
        await self._browsing.commands.finish()
        await self._pool.aclose()


def _fields(entry: Entry) -> tuple[object, ...]:
    return *contract.encode_entry(entry), contract.encode(entry.texts) if entry.texts else b""


def _swap_fields(swaps: Swaps) -> list[object]:
    rows = ((key, old or b"", new or b"") for key, (old, new) in swaps.items())
    return [len(swaps), *chain.from_iterable(rows)]


def _or_blank(due: int | None) -> int | str:
    return "" if due is None else due


def _texts(reply: Any) -> list[str]:
    return [value.decode() for value in reply]
