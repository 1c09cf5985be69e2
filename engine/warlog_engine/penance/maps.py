"""A map from its file, and whether a map is sound."""

from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta

from warlog_engine.files import located
from warlog_engine.files.datafiles import check_layout
from warlog_engine.files.parser import EnoughFaults, Parser
from warlog_engine.grids.squares import Rect
from warlog_engine.packs import Name, in_order, unplayable
from warlog_engine.penance.model.profiles import Map
from warlog_engine.penance.rules import mustering
from warlog_engine.penance.rules.terrain import GROUNDS
from warlog_engine.text.names import key
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Data, Fault, Json, Refusal, accepted

MAX_CHARACTERS = 10_000
LARGEST = 30
_BAD_HEIGHTS = Refusal("bad_setup", "The map's `heights` need one digit for each hex.")

Drawing = Annotated[tuple[str, ...], Meta(extra={"is": "drawing"})]


class _File(Data, frozen=True):
    name: Name
    map: Drawing
    deploy: Annotated[tuple[Rect, ...], Meta(min_length=2, max_length=2)]
    heights: Drawing = ()


def is_a_file(given: str) -> bool:
    return "\n" in given or "=" in given


def _drawing(parser: Parser, value: Any, place: str) -> list[str] | None:
    """Rows in one string or a list. Spaces mean nothing, so odd rows may be indented."""
    lines = value if isinstance(value, list) else [value]
    if not all(isinstance(line, str) for line in lines):
        parser.fault(place, f"It should be rows in quotes, not {quoted(value)}.")
        return None
    text = "\n".join(lines).replace("\u2026", "...")  # as a word processor leaves three dots
    rows = [row for line in text.split("\n") if (row := "".join(line.split()))]
    if not rows or max(len(rows), *map(len, rows)) > LARGEST:
        parser.fault(place, f"It has 1 to {LARGEST} rows of up to {LARGEST} hexes.")
        return None
    return rows


def check(table: Map) -> Refusal | None:
    if refusal := check_layout(table.name, table.rows, "".join(GROUNDS), table.zones):
        return refusal
    if [len(row) for row in table.heights] != [len(row) for row in table.rows] or any(
        digit not in "0123456789" for row in table.heights for digit in row
    ):
        return _BAD_HEIGHTS
    return None


def _faults(table: Map) -> list[Fault]:
    if refusal := check(table):
        return [Fault("heights" if refusal is _BAD_HEIGHTS else "map", refusal.message)]
    full = (side for side in (0, 1) if not mustering.zone_cells(table, side))
    return [Fault("deploy", f"Zone {side} has too little room for its Caskets.") for side in full]


def _read(text: str) -> Map | list[Fault]:
    data, parser = located.read(text, "map", MAX_CHARACTERS), Parser({"drawing": _drawing})
    # As the `map` option and the built-in maps call them.
    for typed in [typed for typed in data if key(typed) == "zone" and "deploy" not in data]:
        parser.note("deploy", typed)
        data["deploy"] = data.pop(typed)
    with suppress(EnoughFaults):
        if file := parser.read(data, _File, ""):
            flat = tuple("0" * len(row) for row in file.map)
            table = Map(file.name, file.map, file.heights or flat, (file.deploy[0], file.deploy[1]))
            parser.add(_faults(table))
            if not parser.faults:
                return table
    return in_order(parser.faults)


def from_file(text: str) -> Map:
    found = _read(text)
    return accepted(
        Refusal.listing("bad_setup", "That map has faults.", found)
        if isinstance(found, list)
        else found
    )


def report(text: str) -> Json:
    """For `warlog scenario check` and the lobby. `lines` is the same in words."""
    if isinstance(found := _read(text), list):
        return unplayable(found)
    about = {"kind": "map", "name": found.name, "text": "", "roles": [], "decides": ["map"]}
    line = f"{found.name}: a map of {len(found.rows[0])} × {len(found.rows)} hexes."
    return about | {"playable": True, "faults": [], "lines": [line, "Playable."]}
