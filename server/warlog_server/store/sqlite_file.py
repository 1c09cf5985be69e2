"""Opening a SQLite file, once it is known to be a store that this warlog may use."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from warlog_server.store.contract import StoreError, other_version
from warlog_server.store.durable_files import make_private

SCHEMA_VERSION = 3
_SCRIPTS = {2: "sqlite.sql", 3: "sqlite_3.sql"}
"""Each makes its version from the one before."""
_ONLY_TO_WRITE = "-- The rest changes"
_ALMOST_NO_BYTES = 1 << 20


class NotAStore(StoreError):
    """The file is some other kind, or too damaged to tell."""


def inspect(path: Path) -> set[str]:
    """The names of its tables, read without changing it. StoreError if another version wrote it."""
    return _inspect(path)[1]


def is_older(path: Path) -> bool:
    """Whether opening it to write would upgrade it."""
    return 0 < _inspect(path)[0] < SCHEMA_VERSION


def _inspect(path: Path) -> tuple[int, set[str]]:
    with _opening(path):
        if not path.exists():
            return 0, set()
        if not os.access(path, os.R_OK):
            raise StoreError(f"{path} may not be read by this user")
        # Otherwise closing would fold the journal into the file, or leave an empty one beside it.
        with closing(_connect(path, "mode=ro" if _has_journal(path) else "immutable=1")) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version not in (0, *_SCRIPTS):
                raise other_version(str(path), version, SCHEMA_VERSION)
            tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    if tables and not version:
        raise NotAStore(f"{path} is some other program's database")
    return version, {name for (name,) in tables}


def open_to_write(path: Path) -> list[sqlite3.Connection]:
    """Three connections: for writing, for reading meanwhile, and for `checkpoint`."""
    version, tables = _inspect(path)
    if "backup" in tables:
        raise StoreError(f"{path} is a backup: move it away, and give it to `warlog restore`")
    with _opening(path), ExitStack() as on_failure:
        # The file holds the secrets of running battles.
        make_private(path)
        connections = [on_failure.enter_context(closing(_connect(path))) for _ in range(3)]
        for connection in connections:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA wal_autocheckpoint = 0")
            connection.execute("PRAGMA synchronous = FULL")
            # On macOS a plain fsync stops at the drive's cache. Elsewhere this changes nothing.
            connection.execute("PRAGMA fullfsync = ON")
            # Or a text that is removed would stay in the file's free space.
            connection.execute("PRAGMA secure_delete = ON")
        if version < SCHEMA_VERSION:
            steps = f"{_steps_from(version)} PRAGMA user_version = {SCHEMA_VERSION};"
            connections[0].executescript(f"BEGIN; {steps} COMMIT;")
        on_failure.pop_all()
    return connections


def _steps_from(version: int) -> str:
    names = (name for makes, name in _SCRIPTS.items() if makes > version)
    return "".join(files(__package__).joinpath(name).read_text() for name in names)


def checkpoint(writer: sqlite3.Connection, other: sqlite3.Connection) -> None:
    """Move the journal into the file, while holding the lock that every writer needs.

    SQLite's own checkpoints do not hold it. Before 3.51.3, one that meets another process's
    commit can corrupt the file (its "WAL-reset bug"), and a restore is such a process.
    """
    # After a failure the journal still has it all, for the next try.
    with suppress(sqlite3.Error), writer:
        writer.execute("BEGIN IMMEDIATE")
        other.execute("PRAGMA wal_checkpoint(PASSIVE)")


def purge(writer: sqlite3.Connection, *, records: bool) -> bool:
    """False if another process's reading kept the journal from being emptied.

    `secure_delete` misses the copies that a page is left with when its rows are moved. It does
    blank a page that is freed, so the few tables that hold text are emptied and filled again.
    """
    if records:
        writer.execute("VACUUM")
    else:
        with writer:
            writer.execute("BEGIN IMMEDIATE")
            for table in ("texts", "logs", "small_rows"):
                writer.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
                writer.execute(f"DELETE FROM {table}")
                writer.execute(f"INSERT INTO {table} SELECT * FROM kept")
                writer.execute("DROP TABLE kept")
    # Unlike a passive one, it holds the writers' lock itself.
    is_busy, _, _ = writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_busy


def open_to_read(path: Path) -> sqlite3.Connection:
    """Even on a disk that is full or read-only, which is when a backup is most wanted."""
    version, _ = _inspect(path)
    with _opening(path):
        connection = _connect(path)
        try:
            connection.execute("PRAGMA user_version")
        except sqlite3.OperationalError:
            connection.close()
            if _has_journal(path):
                raise
            # It could not make the files that users of a database share, so it has no other user.
            connection = _connect(path, "immutable=1")
        # An older file is left as it is. The tables that it lacks are made in memory.
        steps = _steps_from(version).partition(_ONLY_TO_WRITE)[0] if version else ""
        temporary = steps.replace("CREATE ", "CREATE TEMP ")
        connection.executescript(f"PRAGMA temp_store = MEMORY; {temporary} PRAGMA query_only = ON;")
        return connection


def identities(path: Path) -> dict[Path, os.stat_result]:
    """Those of an open database's files."""
    return {file: file.stat() for file in (path, _journal(path)) if file.exists()}


def moved(opened: dict[Path, os.stat_result]) -> str | None:
    """SQLite goes on writing to a file that has lost its name, where a restart will not look."""
    for file, identity in opened.items():
        with suppress(OSError):
            if os.path.samestat(file.stat(), identity):
                continue
        return f"{file} was deleted, moved or replaced while the server ran"
    return None


def explain(error: Exception, path: Path) -> str:
    """SQLite calls a full disk an I/O error, unless it was a plain write that failed."""
    words = str(getattr(error, "strerror", error))
    if getattr(error, "sqlite_errorname", "").startswith("SQLITE_IOERR") and _is_full(path.parent):
        return "the disk is full"
    return words[:1].lower() + words[1:]


def _is_full(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free < _ALMOST_NO_BYTES
    except OSError:
        return False


def _journal(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f"{real.name}-wal")


def _has_journal(path: Path) -> bool:
    journal = _journal(path)
    return journal.exists() and journal.stat().st_size > 0


def _connect(path: Path, how: str = "mode=rw") -> sqlite3.Connection:
    uri = f"{path.resolve().as_uri()}?{how}"
    return sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(f"{path} cannot be opened ({explain(error, path)})") from error
    except (UnicodeDecodeError, sqlite3.Error) as error:
        raise NotAStore(f"{path} is damaged, or is not warlog's ({error})") from error
