"""The indexes that a log is in. Stores keep them without knowing what they mean."""

from typing import get_args

from warlog_engine.table.model import CANCELLED
from warlog_engine.view import Kind, Status
from warlog_server.store.contract import LogInfo, StoredListing


def _prefix(kind: Kind) -> str:
    return "" if kind == "battle" else f"{kind}/"


def lobby(guest: str | None, status: Status | None, kind: Kind = "battle") -> str:
    """One guest's logs, or with None the public ones."""
    return f"{_prefix(kind)}{f'guest/{guest}' if guest else 'public'}/{status or 'all'}"


def unfinished(owner: str, kind: Kind = "battle") -> str:
    """Opened by this guest, or from this network."""
    return f"{_prefix(kind)}unfinished/{owner}"


def sort_key(info: LogInfo) -> str:
    return f"{info.created:016}{info.id}"


def log_of(sort_key: str) -> str:
    return sort_key[16:]


def membership(stored: StoredListing) -> tuple[list[str], list[str]]:
    """The indexes that a log belongs in now, and those that it may have to leave."""
    info, status, kind = stored.info, stored.summary.status, stored.summary.kind
    if kind == "postgame":
        return [], []
    audiences = [*stored.guests, *([None] if info.visibility == "public" else [])]
    outcome = stored.summary.outcome
    is_listed = not (kind == "battle" and outcome and outcome.reason == CANCELLED)
    belongs = {
        lobby(audience, wanted, kind): is_listed and wanted in (None, status)
        for audience in audiences
        for wanted in (None, *get_args(Status))
    }
    for owner in filter(None, (info.creator, info.network)):
        belongs[unfinished(owner, kind)] = status != "ended"
    return [name for name in belongs if belongs[name]], [n for n in belongs if not belongs[n]]
