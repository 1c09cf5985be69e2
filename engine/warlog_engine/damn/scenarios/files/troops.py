"""A scenario's line of units: a line of an army list, with any stats, and a place."""

import re
from typing import Annotated, Any

from msgspec import Meta, inspect
from msgspec.structs import replace

from warlog_engine.damn.catalogue import Catalogue
from warlog_engine.damn.lists import checking, expansion, reading
from warlog_engine.damn.model.profiles import MAX_LINES, STATS, Army, Line, Profile, Rating, Span
from warlog_engine.files.parser import (
    MOST_FAULTS,
    EnoughFaults,
    Parser,
    TooMuch,
    within,
)
from warlog_engine.text.names import Index, key, slug
from warlog_engine.text.strings import counted, quoted
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Json, Refused

_INERT = Index("kind", {"structure": ("structure", "building"), "civilian": ("civilian",)})
_OF_THE_PROFILE: dict[str, Any] = {
    **dict.fromkeys(STATS, Rating),
    "notoriety": Annotated[int, Meta(ge=1, le=30)],
    "health": Annotated[int, Meta(ge=1, le=60)],
    "size": tuple[Span, Span],
    "range": Annotated[int, Meta(ge=0, le=60)],
    "area": Annotated[int, Meta(ge=0, le=12)],
    "cost": Annotated[int, Meta(ge=0, le=300)],
}
_OF_THE_LINE: dict[str, Any] = {
    "at": Annotated[tuple[Cell, ...], Meta(max_length=MAX_LINES)],
    "aboard": bool,
    "player": Annotated[int, Meta(ge=1, le=4)],
}
_Tags = Annotated[
    tuple[Annotated[str, Meta(max_length=40, extra={"is": "id"})], ...], Meta(max_length=8)
]
_TYPES = {
    name: inspect.type_info(kind)
    for name, kind in (_OF_THE_PROFILE | _OF_THE_LINE | {"tags": _Tags}).items()
}
_FIELDS = Index(
    "field", reading.UNIT_FIELDS | {n: (n,) for n in (*_TYPES, "stats") if n not in STATS}
)
_SHORT = re.compile(r"(?s)\s*(?:(\d{1,4})\s*[x×]?\s+)?(.*)")
_STAT_LINE = re.compile(r"(?i)\W*(\d+) ?d?\W+(\d+) ?a?\W+(\d+) ?m?\W+(\d+) ?n?\W*")
_LONGEST_STAT_LINE = 40
_CUSTOM = ("custom", "customunit")


def line(parser: Parser, value: Any, place: str, book: Catalogue | None = None) -> Line | None:
    before, fields = len(parser.faults), _fields(parser, value, place)
    extras = {
        name: parser.shape(fields.pop(name), kind, within(place, name))
        for name, kind in _TYPES.items()
        if name in fields
    }
    inert = _INERT.get(str(fields.get("kind", fields.get("unit"))))
    if inert:
        unit = str(fields.get("unit", "custom"))
        if not (_INERT.get(unit) or key(unit) in _CUSTOM):
            parser.fault(place, f"A {inert} has no `unit`. Give {quoted(unit)} as its `name`.")
        fields |= {
            "unit": "custom",
            "kind": "soldier",
            "name": fields.get("name", inert.capitalize()),
        }
    elif "kind" in fields:
        fields.setdefault("unit", "custom")
    if key(str(fields.get("unit"))) in _CUSTOM:
        if not inert and (missing := [stat for stat in STATS if stat not in extras]):
            parser.fault(place, f'A custom unit needs its {missing[0]}, or stats = "3D/3A/2M/3N".')
        fields |= dict(zip(STATS, (0, 0, 0, 1), strict=True))
    base = checking.line_of(reading.Row(place, fields), parser.faults, book)
    if len(parser.faults) >= MOST_FAULTS:
        raise EnoughFaults
    if base is None or len(parser.faults) > before:
        return None
    at = tuple((x, y) for x, y in extras.get("at", ()))
    if at and len(at) != base.count:
        parser.fault(
            place, f"`at` has {counted(len(at), 'square')} for {counted(base.count, 'unit')}."
        )
    profile = expansion.with_rules(_changed(base.profile, extras, inert), book=book)
    return Line(profile, base.count, at, extras.get("aboard", False), extras.get("player", 0))


def _fields(parser: Parser, value: Any, place: str) -> Json:
    if not isinstance(value, dict):
        return short_line(str(value))
    fields: Json = {}
    for typed, given in list(value.items())[:40]:
        if (name := _FIELDS.get(typed)) is None:
            parser.fault(place, _FIELDS.complaint(typed))
            continue
        found = {name: given}
        if name == "stats":
            found = stats_of(parser, given, place)
        if twice := found.keys() & fields.keys():
            parser.fault(place, f"The {min(twice)} is given twice.")
        fields |= found
    return fields


def short_line(text: str) -> Json:
    """Such as "3 Infantry"."""
    count, name = re.findall(_SHORT, text)[0]
    return {"unit": name, "count": count or 1}


def stats_of(parser: Parser, given: object, place: str) -> Json:
    if match := _STAT_LINE.fullmatch(str(given)[:_LONGEST_STAT_LINE]):
        return dict(zip(STATS, match.groups(), strict=True))
    parser.fault(place, f'The stats should be as "3D/3A/2M/3N", not {quoted(given)}.')
    return {}


def _changed(base: Profile, extras: Json, inert: str | None) -> Profile:
    changes = {name: extras[name] for name in _OF_THE_PROFILE if name in extras}
    if "size" in changes:
        changes["size"] = tuple(changes["size"])
    profile = replace(base, **({"range": 0} if inert else {}) | changes)
    cost = base.cost + sum(getattr(profile, stat) - getattr(base, stat) for stat in STATS)
    is_custom = "custom" in base.tags
    # A scenario's tanks come with their crews, and its own vehicles may be carts or boats.
    dropped = ("custom", "tank", "gun") if is_custom else ("crewed",)
    kept = ("inert", inert) if inert else [tag for tag in base.tags if tag not in dropped]
    names = (base.name, *(() if is_custom else (base.id,)), *extras.get("tags", ()))
    return replace(
        profile,
        id=(slug(base.name) or base.id) if is_custom else base.id,
        cost=extras.get("cost", max(1, cost)),
        land_movement=min(1, profile.movement)
        if is_custom and base.domain == "air"
        else base.land_movement,
        tags=tuple(dict.fromkeys([*kept, *filter(None, map(slug, names))])),
    )


def lone(fields: Json, name: str, book: Catalogue | None = None) -> Army:
    """One unit, written out in full."""
    parser = Parser({})
    try:
        found = line(parser, fields | ({"name": name} if name else {}), "the unit", book)
    except (EnoughFaults, TooMuch):
        found = None
    if found is None or parser.faults:
        raise Refused("unknown_unit", " ".join(fault.problem for fault in parser.faults[:3]))
    if found != Line(found.profile):
        raise Refused("unknown_unit", "Place one unit at a time, and give its square as `to`.")
    return Army(found.profile.name, (found,), *expansion.written_out([found.profile], book=book))
