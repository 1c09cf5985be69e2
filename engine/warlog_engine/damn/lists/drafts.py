"""A list as an editor holds it: legal or not, with every field kept and spelt as in the book."""

from functools import partial
from typing import get_args

import tomli_w

from warlog_engine.damn.catalogue import Catalogue
from warlog_engine.damn.lists import checking, reading
from warlog_engine.damn.lists.reading import Row
from warlog_engine.damn.model.profiles import SIZES, Domain, Profile
from warlog_engine.files.typed import normalised
from warlog_engine.text.names import Index, key
from warlog_engine.vocabulary import Json, accepted

_UPGRADES = {"gear": "gear", "perks": "perk", "abilities": "ability"}
_ROWS_OFFERED = 100


def draft(given: str | Json, book: Catalogue | None = None) -> Json:
    sheet = accepted(reading.read(given))
    result, indexes = checking.check(sheet, book), checking.indexes(book)
    army, units = _tidied(sheet.army, indexes), [_tidied(row, indexes) for row in sheet.rows]
    army = {"name" if name == "army" else name: value for name, value in army.items()}
    numbers = {row.place: number for number, row in enumerate(sheet.rows)}
    profiles = {place: one.profile for place, one in zip(result.places, result.lines, strict=True)}
    by_row = [profiles.get(row.place) for row in sheet.rows]
    return {
        "fields": army | {"units": units},
        "text": "\n[[units]]\n".join(map(tomli_w.dumps, (army, *units))),
        "cost": result.cost,
        "size": result.size,
        "budget": SIZES[result.size],
        "cohesion": result.cohesion,
        "costs": [profile and profile.cost for profile in by_row],
        "upgrades": list(map(partial(_upgrades, book), by_row[:_ROWS_OFFERED], units)),
        "faction": result.faction,
        "faults": [{"row": numbers.get(f.place), "problem": f.problem} for f in result.faults],
        "unread": [f"{fault.place.capitalize()}: {fault.problem}" for fault in sheet.faults]
        + [f"The column {title!r} is not used." for title in sheet.ignored],
        "custom": {"kinds": list(checking.KINDS), "domains": get_args(Domain), **checking.CAPS},
    }


def _upgrades(book: Catalogue | None, profile: Profile | None, fields: Json) -> list[str]:
    """Those that a line could be given next."""
    return [
        rule
        for name, kind in _UPGRADES.items()
        if profile and len(fields.get(name, ())) < checking.MOST_BOUGHT[name]
        for rule in checking.for_sale(kind, book)
        if not checking.misfit(profile, rule, book)
    ]


def _tidied(row: Row, indexes: dict[str, Index[str]]) -> Json:
    given = {name: value for name, value in row.fields.items() if value is not None}
    fields = {name: _value(name, value, indexes) for name, value in given.items()}
    return {name: value for name, value in fields.items() if value not in ("", [])}


def _value(name: str, value: object, indexes: dict[str, Index[str]]) -> object:
    if name in reading.SEVERAL:
        index = indexes[name]
        found = [_spelt(typed, index) for typed in checking.items(value, index)]
        # Alone, and not in a list, it stands for both themes.
        is_both = name == "themes" and found == ["roll"] and not isinstance(value, list)
        return list(filter(None, found)) * (1 + is_both)
    text = " ".join(normalised(str(value)).split())
    if name in indexes:
        return _spelt(text, indexes[name])
    number = checking.whole_number(value) if name == "count" or name in checking.CAPS else None
    return text if number is None else number


def _spelt(typed: str, index: Index[str]) -> str:
    return index.spelling(typed) or ("" if key(typed) == "none" else normalised(typed))
