"""The embedded store: one SQLite file, one writer thread, commits grouped across rooms."""

import asyncio
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from warlog_client.messages import Listing
from warlog_engine.view import Status, Summary
from warlog_replay.records import GENESIS, Entry
from warlog_server.store.contract import Conflict, Guest, LogInfo, StoreError

SCHEMA_VERSION = 1
_LARGEST_GROUP = 128

_SCHEMA = f"""
BEGIN;
CREATE TABLE guests (token_hash BLOB PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL);
CREATE TABLE logs (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    secret BLOB NOT NULL,
    created INTEGER NOT NULL,
    lobby INTEGER NOT NULL,
    status TEXT NOT NULL,
    summary BLOB NOT NULL
);
CREATE INDEX logs_by_status ON logs (status, position);
CREATE TABLE members (guest TEXT, log TEXT, PRIMARY KEY (guest, log)) WITHOUT ROWID;
CREATE TABLE records (
    log TEXT NOT NULL,
    number INTEGER NOT NULL,
    hash BLOB NOT NULL,
    public BLOB NOT NULL,
    parts BLOB,
    UNIQUE (log, number)
);
-- Inserting here checks the head inside SQLite, so a whole group of appends is one statement.
CREATE VIEW appends (log, number, follows, hash, public, parts) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TRIGGER append INSTEAD OF INSERT ON appends BEGIN
    SELECT RAISE(ABORT, 'not the head') WHERE NEW.number > 0 AND NOT EXISTS (
        SELECT 1 FROM records WHERE log = NEW.log AND number = NEW.number - 1 AND hash = NEW.follows
    );
    INSERT INTO records VALUES (NEW.log, NEW.number, NEW.hash, NEW.public, NEW.parts);
END;
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""

Statement = tuple[str, Sequence[object]]


class _Write(Struct):
    appends: list[tuple[object, ...]]
    statements: Sequence[Statement]
    done: "asyncio.Future[None]"


class SqliteStore:
    def __init__(self, path: Path) -> None:
        try:
            # The file holds the secrets of running battles.
            path.touch(mode=0o600)
            self._writer, self._reader = _connect(path), _connect(path)
            version = self._writer.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                self._writer.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"{path} cannot be opened: {error}") from error
        if version > SCHEMA_VERSION:
            raise StoreError(f"{path} was written by a newer warlog (store version {version})")
        self._write_thread = ThreadPoolExecutor(1, "sqlite-writer")
        self._read_thread = ThreadPoolExecutor(1, "sqlite-reader")
        self._waiting: list[_Write] = []
        self._flushing: asyncio.Task[None] | None = None

    async def create(self, info: LogInfo, entries: Sequence[Entry], summary: Summary) -> None:
        follows = [GENESIS, *(entry.hash for entry in entries)]
        insert = (
            "INSERT INTO logs VALUES (NULL, ?, ?, ?, ?, '', '')",
            (info.id, info.secret, info.created, info.lobby),
        )
        rows = [_row(info.id, *pair) for pair in zip(follows, entries, strict=False)]
        await self._write(rows, [insert, *_index(info.id, summary)])

    async def append(
        self, log: str, follows: bytes, entry: Entry, summary: Summary | None = None
    ) -> None:
        await self._write([_row(log, follows, entry)], _index(log, summary) if summary else ())

    async def read(self, log: str, start: int = 0, stop: int | None = None) -> list[Entry]:
        rows = await self._select(
            "SELECT number, hash, public, parts FROM records"
            " WHERE log = ? AND number >= ? AND number < ? ORDER BY number",
            (log, start, 1 << 62 if stop is None else stop),
        )
        return [
            Entry(number, head, public, tuple(msgspec.msgpack.decode(parts)) if parts else ())
            for number, head, public, parts in rows
        ]

    async def info(self, log: str) -> LogInfo | None:
        rows = await self._select("SELECT secret, created, lobby FROM logs WHERE id = ?", (log,))
        return LogInfo(log, rows[0][0], rows[0][1], bool(rows[0][2])) if rows else None

    async def listings(
        self, status: Status | None, guest: str | None, limit: int, before: str | None
    ) -> list[Listing]:
        filters = {
            "status = ?": status,
            "id IN (SELECT log FROM members WHERE guest = ?)": guest,
            "position < (SELECT position FROM logs WHERE id = ?)": before,
        }
        wanted = {clause: value for clause, value in filters.items() if value is not None}
        rows = await self._select(
            f"SELECT id, created, lobby, summary FROM logs WHERE {' AND '.join(wanted) or 1}"
            " ORDER BY position DESC LIMIT ?",
            (*wanted.values(), limit),
        )
        return [
            Listing(log, created, bool(lobby), msgspec.msgpack.decode(summary, type=Summary))
            for log, created, lobby, summary in rows
        ]

    async def add_guest(self, token_hash: bytes, guest: Guest) -> None:
        values = (token_hash, guest.id, guest.name)
        await self._write([], [("INSERT INTO guests VALUES (?, ?, ?)", values)])

    async def guest(self, token_hash: bytes) -> Guest | None:
        rows = await self._select("SELECT id, name FROM guests WHERE token_hash = ?", (token_hash,))
        return Guest(*rows[0]) if rows else None

    async def check(self) -> None:
        await self._select("SELECT 1 FROM logs LIMIT 1", ())

    async def close(self) -> None:
        if self._flushing is not None:
            await self._flushing
        for thread in (self._read_thread, self._write_thread):
            thread.shutdown()
        self._reader.close()
        self._writer.close()

    async def _select(self, sql: str, values: Sequence[object]) -> list[Any]:
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._read_thread, lambda: self._reader.execute(sql, values).fetchall()
            )
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error

    def _write(
        self, appends: list[tuple[object, ...]], statements: Sequence[Statement]
    ) -> "asyncio.Future[None]":
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(appends, statements, done))
        if self._flushing is None:
            self._flushing = asyncio.create_task(self._flush())
        return done

    async def _flush(self) -> None:
        """Whatever gathers during one commit goes into the next."""
        loop = asyncio.get_running_loop()
        while self._waiting:
            group, self._waiting = self._waiting[:_LARGEST_GROUP], self._waiting[_LARGEST_GROUP:]
            errors = await loop.run_in_executor(self._write_thread, self._commit, group)
            for write, error in zip(group, errors, strict=True):
                if write.done.cancelled():
                    continue
                if error is None:
                    write.done.set_result(None)
                else:
                    write.done.set_exception(error)
        self._flushing = None

    def _commit(self, group: list[_Write]) -> list[Exception | None]:
        statements = [statement for write in group for statement in write.statements]
        if rows := [row for write in group for row in write.appends]:
            marks = ",".join(["(?,?,?,?,?,?)"] * len(rows))
            values = [value for row in rows for value in row]
            statements.append((f"INSERT INTO appends VALUES {marks}", values))
        try:
            with self._writer:
                # Each statement hands the GIL over and back, so a lone one skips BEGIN and COMMIT.
                if len(statements) > 1:
                    self._writer.execute("BEGIN IMMEDIATE")
                for statement in statements:
                    self._writer.execute(*statement)
        except sqlite3.IntegrityError as error:
            if len(group) == 1:
                return [Conflict(str(error))]
            return [self._commit([write])[0] for write in group]
        except Exception as error:
            return [StoreError(str(error)) for _ in group]
        return [None] * len(group)


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    # On macOS a plain fsync stops at the drive's cache. Elsewhere this changes nothing.
    connection.execute("PRAGMA fullfsync = ON")
    return connection


def _row(log: str, follows: bytes, entry: Entry) -> tuple[object, ...]:
    parts = msgspec.msgpack.encode(entry.parts) if entry.parts else None
    return (log, entry.number, follows, entry.hash, entry.public, parts)


def _index(log: str, summary: Summary) -> list[Statement]:
    values = (summary.status, msgspec.msgpack.encode(summary), log)
    return [
        ("UPDATE logs SET status = ?, summary = ? WHERE id = ?", values),
        *(
            ("INSERT OR IGNORE INTO members VALUES (?, ?)", (seat.guest, log))
            for seat in summary.seats
            if seat.guest
        ),
    ]
