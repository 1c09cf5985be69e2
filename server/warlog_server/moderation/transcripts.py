"""What people typed in a log. It reads no private part, and so can betray no secret."""

from collections.abc import Iterator, Sequence
from functools import partial

from warlog_engine.postgame.decider import postgame_id
from warlog_engine.text.placeholders import REMOVED, Texts, placeholders_in
from warlog_protocol.admin import TypedText
from warlog_replay.records import Entry, read_record
from warlog_replay.texts import opening_texts
from warlog_server.node import Node
from warlog_server.rooms.history import BATCH
from warlog_server.store.contract import StoredListing


class _Reader:
    def __init__(self, stored: StoredListing, names: dict[str, str]) -> None:
        self._stored, self._names = stored, names
        self._texts, self._met = Texts(), set[str]()

    def read(self, entries: Sequence[Entry]) -> list[TypedText]:
        return [text for entry in entries for text in self._read(entry)]

    def _read(self, entry: Entry) -> Iterator[TypedText]:
        if entry.number == 0:
            self._texts = opening_texts(entry)
        self._texts.add(entry.texts, entry.public)
        held = placeholders_in(entry.public) if self._texts.is_used else []
        new = [key for key in held if key not in self._met]
        self._met.update(new)
        # Log format 1 has its chat in the chain.
        if not new and b"said" not in entry.public:
            return
        record, seats = read_record(entry.public, entry.number), self._stored.summary.seats
        command = record.command or {}
        said = [event["text"] for event in record.events if event.get("type") == "said"]
        if not (shown := [self._texts.reveal(one) for one in said or new]):
            return
        if record.seat is not None and record.seat < len(seats):
            guest = seats[record.seat].guest
        else:
            guest = command.get("guest", self._stored.info.creator * (entry.number == 0))
        kind = "chat" if said else command.get("type", "secret" if entry.number else "opening")
        is_removed = self._texts.is_used and not any(map(self._texts.get, said or new))
        about = (self._stored.info.id, entry.number, record.time, kind)
        text = REMOVED if is_removed else " · ".join(shown)
        yield TypedText(*about, text, is_removed, guest, self._names.get(guest, ""))


async def of_log(node: Node, stored: StoredListing, names: dict[str, str]) -> list[TypedText]:
    reader, found, start = _Reader(stored, names), list[TypedText](), 0
    while entries := await node.store.read(stored.info.id, start, start + BATCH):
        found += await node.shares.run(partial(reader.read, entries), "browsing")
        start += BATCH
    return found


async def battle_of(node: Node, stored: StoredListing) -> StoredListing | None:
    """A postgame's battle. Any other log stands for itself."""
    if stored.summary.kind != "postgame":
        return stored
    (first,) = await node.store.read(stored.info.id, 0, 1)
    opening = read_record(first.public, 0).opening
    return await node.store.find(opening.setup["battle"]) if opening else None


async def whole(node: Node, log: str) -> list[TypedText] | None:
    """A battle and the chat after it, by the id of either. None if there is no such log."""
    if not (asked := await node.store.find(log)) or not (stored := await battle_of(node, asked)):
        return None
    names = {seat.guest: seat.name for seat in stored.summary.seats if seat.guest}
    found = await of_log(node, stored, names)
    if after := await node.store.find(postgame_id(stored.info.id)):
        found += [one for one in await of_log(node, after, names) if one.kind == "chat"]
    return found
