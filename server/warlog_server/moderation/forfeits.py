"""Ending the battles of someone who cannot come back to them, so that nobody is left waiting."""

from warlog_engine.table.model import Cancel, Forfeit
from warlog_engine.vocabulary import Refused
from warlog_server.rooms import seating
from warlog_server.rooms.directory import Rooms
from warlog_server.rooms.room import PASSING
from warlog_server.store import indexes
from warlog_server.store.contract import Guest, Store

_ALL = 100_000


async def forfeit_all(rooms: Rooms, store: Store, guest: str) -> None:
    for status in ("open", "running"):
        for stored in await store.index(indexes.lobby(guest, status), _ALL, None):
            seat = seating.seat_of(stored.summary, Guest(guest, ""))
            is_unbegun = status == "open" and stored.info.creator == guest
            if not is_unbegun and seat is None:
                continue
            command = Cancel() if is_unbegun or seat is None else Forfeit(seat)
            try:
                await (await rooms.find(stored.info.id)).relay(f"forfeit/{guest}", command, None)
            except Refused as refusal:
                # Otherwise it has ended, or the guest's side has already left it.
                if refusal.code in PASSING:
                    raise
