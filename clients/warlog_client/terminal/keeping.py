"""Small private files, which several processes may read and write at once."""

import os
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from urllib.parse import quote, unquote

from filelock import BaseFileLock, FileLock

from warlog_replay.receipts import BadReceipt, Receipt, read_receipt

_RECEIPT = ".receipt.json"


def recall(path: Path) -> str | None:
    return (path.read_text().strip() or None) if path.exists() else None


def _lock(path: Path) -> BaseFileLock:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(path.with_name("lock"), mode=0o600)


def _write(path: Path, value: str) -> None:
    """Under the lock. Neither a reader nor a crash meets half a file."""
    (draft := path.with_name("draft")).touch(mode=0o600)
    with draft.open("w") as file:
        print(value, file=file, flush=True)
        os.fsync(file.fileno())
    draft.replace(path)


def keep(path: Path, value: str) -> None:
    if recall(path) != value:
        with _lock(path):
            _write(path, value)


def keep_first(path: Path, value: str) -> str:
    """Whatever was kept first, by any process."""
    if not path.exists():
        with _lock(path):
            if not path.exists():
                _write(path, value)
    return recall(path) or ""


class ReceiptFolder(MutableMapping[str, Receipt]):
    """Each is a file that `warlog verify --receipt` reads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _path(self, log: str) -> Path:
        return self._folder / (quote(log, safe="") + _RECEIPT)

    def __getitem__(self, log: str) -> Receipt:
        try:
            return read_receipt(self._path(log))
        except BadReceipt as error:
            raise KeyError(log) from error

    def __setitem__(self, log: str, receipt: Receipt) -> None:
        with _lock(path := self._path(log)):
            # Another process may have seen further.
            if (kept := self.get(log)) is None or kept.number <= receipt.number:
                _write(path, receipt.to_json().decode().strip())

    def __delitem__(self, log: str) -> None:
        self._path(log).unlink(missing_ok=True)

    def __iter__(self) -> Iterator[str]:
        files = self._folder.glob(f"*{_RECEIPT}")
        return (unquote(file.name.removesuffix(_RECEIPT)) for file in files)

    def __len__(self) -> int:
        return sum(1 for _ in self)
