"""What every ruleset's data needs: reading its files, finding by id, and checking a map."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import combinations
from typing import TypeVar

from warlog_engine.grids.squares import Rect, contains, distance_squared
from warlog_engine.text.strings import MAX_NAME, quoted, text_fault
from warlog_engine.vocabulary import Json, Refusal

T = TypeVar("T")


def load(package: str, *names: str) -> Json:
    data: Json = {}
    for name in names:
        data |= tomllib.loads((files(package) / "data" / f"{name}.toml").read_text("utf-8"))
    return data


def find(what: str, wanted: str, among: Mapping[str, T]) -> T | Refusal:
    if wanted in among:
        return among[wanted]
    return Refusal(
        f"unknown_{what}", f"There is no {what} {quoted(wanted)}; try {', '.join(among)}."
    )


def check_layout(
    name: str, rows: Sequence[str], symbols: str, zones: Sequence[Rect], areas: Sequence[Rect] = ()
) -> Refusal | None:
    """Whether a map is a rectangle of known terrain, with its zones and areas on it."""
    if fault := text_fault("map's name", name, MAX_NAME):
        return Refusal("bad_text", fault)
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            return Refusal("bad_setup", f"Row {number} of the map is not as long as row 0.")
        if strange := [symbol for symbol in row if symbol not in symbols]:
            known = " ".join(symbols)
            return Refusal(
                "bad_setup", f"Row {number} of the map has {quoted(strange[0])}; use {known}"
            )
    for area in (*zones, *areas):
        if min(area[2:]) < 1 or not contains((0, 0, len(rows[0]), len(rows)), area):
            return Refusal("bad_setup", f"The area {area} does not lie on the map.")
    if any(distance_squared(one, other) == 0 for one, other in combinations(zones, 2)):
        return Refusal("bad_setup", "Deployment zones may not overlap.")
    return None
