"""The shared store: a Redis stream for each log, and indexes kept by redis.lua."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

import msgspec
import structlog

from warlog_engine.view import Summary
from warlog_protocol.messages import Head
from warlog_replay.records import BadRecord, Entry
from warlog_server import clock
from warlog_server.store import contract, indexes, redis_link
from warlog_server.store.contract import (
    Conflict,
    Guest,
    LogInfo,
    StoredListing,
    StoreError,
    Subscriber,
)
from warlog_server.store.redis_link import LAYOUT_VERSION, VERSION_KEY, Declined, RedisLink
from warlog_server.store.redis_wakeups import Wakeups

logger = structlog.get_logger()

OLDEST_REDIS = 7
_PAGE = 500
_KEY, _GUESTS = "warlog:signing-key", "warlog:guests"
_DEADLINES, _CHANGES = "warlog:deadlines", "warlog:changes"
_HEARTBEAT, _OUTAGES = "warlog:heartbeat", "warlog:outages"
_NEEDS_PASSWORD = "warlog:needs-password"


def _log_key(log: str) -> str:
    return f"warlog:{{{log}}}:log"


def _records_key(log: str) -> str:
    return f"warlog:{{{log}}}:records"


def _index_key(name: str) -> str:
    return f"warlog:shelf:{name}"


class RedisStore:
    shared = True

    def __init__(self, url: str, *, unsafe: bool, trusted: bool) -> None:
        self._link = RedisLink(url)
        self._wakeups = Wakeups(self._link.pool, self._link.database)
        self._call, self._step = self._link.play.call, self._link.play.step
        self._browse = self._link.browsing.call
        self._unsafe, self._trusted = unsafe, trusted
        self._objection: str | None = None

    @classmethod
    async def open(
        cls, url: str, *, unsafe: bool = False, trusted: bool = False, only_to_read: bool = False
    ) -> Self:
        """`trusted` allows hidden settings, and `unsafe` even those that may lose moves."""
        store = cls(url, unsafe=unsafe, trusted=trusted)
        try:
            info = await store._await_loading()
            if info.get("cluster_enabled") == "1":
                raise StoreError("it is a Redis Cluster, and warlog needs a single primary")
            await store.check()
            if not only_to_read:
                await store._prepare_to_write(info)
        except BaseException:
            await store.aclose()
            raise
        return store

    async def _await_loading(self) -> dict[str, str]:
        if (info := await self._link.info()).get("loading") == "1":
            logger.info("waiting for Redis to load its data")
        while info.get("loading") == "1":
            await asyncio.sleep(0.1)
            info = await self._link.info()
        return info

    async def _prepare_to_write(self, info: dict[str, str]) -> None:
        if info.get("role") == "slave":
            raise StoreError("it is a replica, and warlog needs the primary")
        if (version := info.get("redis_version")) and int(version.split(".")[0]) < OLDEST_REDIS:
            raise StoreError(f"it is version {version}, and warlog needs {OLDEST_REDIS} or later")
        settings = await self._check_settings()
        if risks := redis_link.risks(settings):
            logger.warning("this Redis may lose acknowledged moves", settings="; ".join(risks))
        await self._step("set_default", [VERSION_KEY], LAYOUT_VERSION)

    async def _check_settings(self) -> dict[str, str]:
        settings = await self._link.settings()
        self._objection = None
        if not self._unsafe and (risks := redis_link.risks(settings)):
            self._objection = (
                f"it could lose acknowledged moves: {'; '.join(risks)}. "
                "Change that, or accept the risk with --unsafe-redis"
            )
        elif not (self._unsafe or self._trusted) and (unknown := redis_link.unknown(settings)):
            self._objection = (
                f"it will not tell whether it has {', '.join(unknown)}, and without them it could "
                "lose acknowledged moves. Allow CONFIG GET, or check them and give --trust-redis"
            )
        if self._objection is not None:
            raise StoreError(self._objection)
        return settings

    async def create(
        self, stored: StoredListing, entries: Sequence[Entry], due: int | None
    ) -> None:
        fields = [field for entry in entries for field in _fields(entry)]
        await self._add(
            "create", stored.info, stored, due, contract.encode(stored.info), len(entries), *fields
        )

    async def append(
        self, info: LogInfo, follows: bytes, entry: Entry, summary: Summary | None, due: int | None
    ) -> None:
        stored = StoredListing(info, summary) if summary else None
        wake = (self._wakeups.channel(info.id), self._wakeups.writer)
        await self._add("append", info, stored, due, follows, *wake, *_fields(entry))

    async def _add(
        self,
        step: str,
        info: LogInfo,
        stored: StoredListing | None,
        due: int | None,
        *arguments: object,
    ) -> None:
        if self._objection is not None:
            raise StoreError(self._objection)
        keys = [_records_key(info.id), _log_key(info.id), _DEADLINES, _CHANGES]
        if stored is not None:
            on, off = indexes.arrange(stored)
            keys += map(_index_key, on + off)
            summary = contract.encode(stored.summary)
            arguments += (summary, indexes.place(info), len(on), self._wakeups.lobby, clock.now())
        if not await self._step(step, keys, info.id, "" if due is None else due, *arguments):
            raise Conflict(info.id)

    async def read(self, log: str, start: int = 0, stop: int | None = None) -> list[Entry]:
        entries: list[Entry] = []
        last = "+" if stop is None else stop - 1
        # A read to the end is a room catching up. In pages, so that Redis is never long busy.
        call = self._call if start and stop is None else self._browse
        while stop is None or start < stop:
            try:
                page = await call("XRANGE", _records_key(log), start, last, "COUNT", _PAGE)
            except Declined as error:
                if "WRONGTYPE" in str(error):
                    raise BadRecord(start, "its key in Redis is not a stream") from error
                raise
            for stream_id, fields in page:
                named = dict(_pairs(fields))
                number = int(stream_id.partition(b"-")[0])
                values = (named.get(name) for name in (b"hash", b"public", b"parts"))
                entries.append(contract.decode_entry(number, *values))
            if len(page) < _PAGE:
                break
            start = entries[-1].number + 1
        return entries

    async def _log_fields(self, logs: Sequence[str], *names: str) -> list[list[Any]]:
        lane = self._link.play if len(logs) == 1 else self._link.browsing
        rows = []
        for start in range(0, len(logs), _PAGE):
            rows += await lane.step("fields", [*map(_log_key, logs[start : start + _PAGE])], *names)
        return rows

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        return [
            Head(int(number), head) if head and (number or b"").isdigit() else None
            for number, head in await self._log_fields(logs, "number", "hash")
        ]

    async def find(self, log: str) -> StoredListing | None:
        (row,) = await self._log_fields([log], "info", "summary")
        return None if row == [None, None] else contract.require_listing(*row)

    async def _listings(self, logs: Sequence[str]) -> list[StoredListing | None]:
        rows = await self._log_fields(logs, "info", "summary")
        return [contract.decode_listing(*row) for row in rows]

    async def log_ids(self) -> list[str]:
        return [log.decode() for log in await self._browse("ZRANGE", _CHANGES, 0, -1)]

    async def index(self, name: str, limit: int, before: LogInfo | None) -> list[StoredListing]:
        top = f"({indexes.place(before)}" if before else "+"
        places = await self._browse("ZREVRANGEBYLEX", _index_key(name), top, "-", "LIMIT", 0, limit)
        found = await self._listings([indexes.log_at(place.decode()) for place in places])
        return [stored for stored in found if stored]

    async def count(self, index: str) -> int:
        return int(await self._call("ZCARD", _index_key(index)))

    async def changes(self, after: int, limit: int) -> list[tuple[int, StoredListing | None]]:
        reply = await self._browse(
            "ZRANGEBYSCORE", _CHANGES, f"({after}", "+inf", "WITHSCORES", "LIMIT", 0, limit
        )
        found = await self._listings([log.decode() for log in reply[::2]])
        return list(zip(map(int, reply[1::2]), found, strict=True))

    async def last_change(self) -> int:
        last = await self._call("ZRANGE", _CHANGES, -1, -1, "WITHSCORES")
        return int(last[1]) if last else 0

    async def claim_due(self, now: int, until: int, limit: int) -> list[str]:
        logs = await self._step("claim_due", [_DEADLINES], now, until, limit)
        return [log.decode() for log in logs]

    async def reschedule(self, log: str, claimed_until: int, due: int | None) -> None:
        await self._step("reschedule", [_DEADLINES], log, claimed_until, "" if due is None else due)

    async def beat(self, now: int, gap: int) -> None:
        # Redis may have come back with other settings.
        await self._check_settings()
        await self._step("beat", [_HEARTBEAT, _OUTAGES], now, gap)

    async def is_alone(self) -> bool:
        # Every running node listens to the lobby.
        with suppress(Declined):
            return not (await self._call("PUBSUB", "NUMSUB", self._wakeups.lobby))[1]
        return False

    async def add_outage(self, start: int, stop: int) -> None:
        await self._call("ZADD", _OUTAGES, "GT", stop, start)

    async def outages(self, since: int) -> list[tuple[int, int]]:
        reply = await self._call("ZRANGEBYSCORE", _OUTAGES, f"({since}", "+inf", "WITHSCORES")
        return [(int(start), int(float(stop))) for start, stop in _pairs(reply)]

    async def add_guests(self, guests: dict[bytes, Guest]) -> None:
        fields = [part for key, guest in guests.items() for part in (key, contract.encode(guest))]
        for start in range(0, len(fields), 2 * _PAGE):
            await self._step("add_guests", [_GUESTS], *fields[start : start + 2 * _PAGE])

    async def guest(self, token_hash: bytes) -> Guest | None:
        data = await self._call("HGET", _GUESTS, token_hash)
        return msgspec.msgpack.decode(data, type=Guest) if data else None

    async def guests(self) -> dict[bytes, Guest]:
        guests, cursor = {}, None
        while cursor != b"0":
            cursor, fields = await self._browse("HSCAN", _GUESTS, cursor or 0, "COUNT", _PAGE)
            for token_hash, data in _pairs(fields):
                guests[token_hash] = msgspec.msgpack.decode(data, type=Guest)
        return guests

    async def signing_key(self, offered: bytes | None, *, replace: bool = False) -> bytes | None:
        if offered is None:
            key: bytes | None = await self._call("GET", _KEY)
        elif replace:
            await self._call("SET", _KEY, key := offered)
        else:
            key = await self._step("set_default", [_KEY], offered)
        if key is not None and len(key) != 32:
            raise StoreError(f"{_KEY} is not 32 bytes")
        return key

    async def needs_password(self) -> bool:
        return bool(await self._call("EXISTS", _NEEDS_PASSWORD))

    async def set_needs_password(self, needed: bool) -> None:
        await self._call(*(("SET", _NEEDS_PASSWORD, 1) if needed else ("DEL", _NEEDS_PASSWORD)))

    def listen(self, subscriber: Subscriber) -> None:
        self._wakeups.start(subscriber)

    def watch(self, log: str) -> None:
        self._wakeups.want(log, True)

    def unwatch(self, log: str) -> None:
        self._wakeups.want(log, False)

    async def check(self) -> None:
        await self._step("check", [])

    async def aclose(self) -> None:
        await self._wakeups.stop()
        await self._link.close()


def _fields(entry: Entry) -> tuple[object, ...]:
    return (entry.number, entry.hash, entry.public, contract.encode_parts(entry))


def _pairs(flat: list[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(flat[::2], flat[1::2], strict=True)
