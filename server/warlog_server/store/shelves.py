"""The lists that a log is on. Stores keep them without knowing what they mean."""

from typing import get_args

from warlog_engine.view import Status
from warlog_server.store.contract import Filed, LogInfo


def lobby(guest: str | None, status: Status | None) -> str:
    """One guest's battles, or with None the public ones."""
    return f"{f'guest/{guest}' if guest else 'public'}/{status or 'all'}"


def unfinished(owner: str) -> str:
    """Opened by this guest, or from this network."""
    return f"unfinished/{owner}"


def place(info: LogInfo) -> str:
    """Sorts by age on a shelf."""
    return f"{info.created:016}{info.id}"


def log_at(place: str) -> str:
    return place[16:]


def arrange(filed: Filed) -> tuple[list[str], list[str]]:
    """The shelves that a log belongs on now, and those that it may have to leave."""
    info, status = filed.info, filed.summary.status
    audiences = [*filed.guests, *([None] if info.visibility == "public" else [])]
    belongs = {
        lobby(audience, wanted): wanted in (None, status)
        for audience in audiences
        for wanted in (None, *get_args(Status))
    }
    for owner in filter(None, (info.creator, info.network)):
        belongs[unfinished(owner)] = status != "ended"
    return [name for name in belongs if belongs[name]], [n for n in belongs if not belongs[n]]
