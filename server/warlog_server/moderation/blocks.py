"""Whom each guest has muted or blocked."""

from warlog_engine.vocabulary import Refused
from warlog_protocol.messages import Ignoring
from warlog_server.moderation import sanctions
from warlog_server.store.contract import Store
from warlog_server.store.tables import Table

MOST_IGNORED = 200

IGNORED = Table("ignored", dict[str, Ignoring])
"""By guest. The row stays when it is emptied, so that no restore brings a block back."""


async def ignored_by(store: Store, guest: str) -> dict[str, Ignoring]:
    return await IGNORED.get(store, guest) or {}


async def ignore(store: Store, guest: str, other: str, how: Ignoring | None) -> None:
    def change(had: dict[str, Ignoring] | None) -> dict[str, Ignoring]:
        rest = {one: its for one, its in (had or {}).items() if one != other}
        if how is not None and len(rest) >= MOST_IGNORED:
            why = f"You may mute or block {MOST_IGNORED} players: undo one first."
            raise Refused("too_many_ignored", why)
        return rest if how is None else rest | {other: how}

    await IGNORED.update(store, guest, change)


async def may_meet(store: Store, one: str, other: str) -> bool:
    """Whether two guests may be brought to one table: neither blocks the other, or is banned."""
    for guest, opposite in ((one, other), (other, one)):
        if (await ignored_by(store, guest)).get(opposite) == "block":
            return False
        if (await sanctions.in_force(store, guest)).ban is not None:
            return False
    return True
