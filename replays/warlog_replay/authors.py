"""Whose typed text a log holds. It reads the records alone, and consults no rule."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from warlog_engine.text.placeholders import placeholder, placeholders_in
from warlog_engine.vocabulary import Json
from warlog_replay.folding import NO_PART, read_opening
from warlog_replay.records import Entry, Record, encode, read_part, read_record

_REFEREES_ID = re.compile("([0-9a-f]{16})/")


def _held(value: Any) -> set[str]:
    return set(placeholders_in(encode(value)))


def _read(entries: Sequence[Entry]) -> Iterator[tuple[Record[Json], Json, list[Json]]]:
    """Each record, with its command and its events, secret or not."""
    for entry in entries:
        record = read_record(entry.public, entry.number)
        keeper = read_part(entry.parts[-1], entry.number) if entry.parts else NO_PART
        events = record.events + [one.event for one in keeper.events]
        yield record, record.command or keeper.command or {}, events


def _referee(record: Record[Json]) -> str:
    found = _REFEREES_ID.match(record.id) if record.seat is None else None
    return found[1] if found else ""


def is_typed_there(record: Record[Json]) -> bool:
    """Someone sent it to this very log. The server's own records hold copies from elsewhere."""
    return bool(_referee(record) or (record.id and record.seat is not None))


def first_held(entries: Sequence[Entry]) -> list[set[str]]:
    """By record, the placeholders that it is the first to hold, or that it has the texts of."""
    met, found = set[str](), []
    for entry in entries:
        held = set(placeholders_in(entry.public, *entry.parts))
        found.append(held - met | set(map(placeholder, entry.texts)))
        met |= held
    return found


def unseated_guests(entries: Sequence[Entry]) -> set[str]:
    """A host's entrants and a battle's referees, whom no listing names."""
    records = [read_record(entry.public, entry.number) for entry in entries]
    claims = (event for one in records for event in one.events if event["type"] == "claimed")
    return {*map(_referee, records), *(event.get("guest", "") for event in claims)} - {""}


def battles_opened(entries: Sequence[Entry]) -> list[str]:
    """By a tournament or a campaign."""
    events = (event for _, _, events in _read(entries) for event in events)
    return [event["battle"] for event in events if event["type"] == "opened"]


def texts_of(guest: str, entries: Sequence[Entry], *, is_creator: bool) -> set[str]:
    """The placeholders of a guest's names, and of what they typed."""
    opening, _ = read_opening(read_record(entries[0].public, 0))
    if opening.decider == "battle":
        return _in_battle(guest, entries) | _held(opening.setup if is_creator else None)
    if opening.decider == "postgame":
        return _in_postgame(guest, entries, opening.setup["members"])
    title = opening.setup["settings"].get("title") if is_creator else None
    return _in_host(guest, entries) | _held(title)


def _in_battle(guest: str, entries: Sequence[Entry]) -> set[str]:
    found, holders, names = set[str](), dict[int, str](), dict[int, str]()
    for record, command, events in _read(entries):
        if is_typed_there(record) and (_referee(record) or holders.get(record.sender)) == guest:
            found |= _held(command)
        for event in events:
            if event["type"] in ("seated", "reseated"):
                holders[seat := event["seat"]] = event["guest"]
                name = names.setdefault(seat, event.get("name", ""))
                found |= _held(name if event["guest"] == guest else None)
    return found


def _in_postgame(guest: str, entries: Sequence[Entry], members: list[Json]) -> set[str]:
    own = {seat: one for seat, one in enumerate(members) if one.get("guest") == guest}
    said = [command for record, command, _ in _read(entries) if record.seat in own]
    return _held([*own.values(), *said])


def _in_host(guest: str, entries: Sequence[Entry]) -> set[str]:
    """Those of every entrant whose seat they have held, whoever typed them."""
    read = list(_read(entries))
    events = [event for _, _, events in read for event in events]
    claims = (event for event in events if event["type"] == "claimed")
    own = {event["entrant"] for event in claims if event.get("guest") == guest}
    found, others = _held([sent for record, sent, _ in read if record.seat in own]), set[str]()
    for event in events:
        if event["type"] == "enrolled" and event["sheet"].get("owner") in own:
            found |= _held(event["sheet"])
        elif "entrant" in event:
            (found if event["entrant"] in own else others).update(_held(event))
    # The members of a club may share its placeholder.
    return found - others
