"""Taking everything that people typed out of a position, for a practice battle.

A string is kept if the game's own data has it. Any other name is numbered, and so is any id or tag,
since those are made from names. Other prose is removed.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import json, to_builtins
from msgspec.structs import replace

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.lists import armies, checking
from warlog_engine.damn.model import events
from warlog_engine.damn.model.setup import Setup
from warlog_engine.damn.rules import objectives, predicates
from warlog_engine.damn.scenarios import library
from warlog_engine.damn.setup import islands
from warlog_engine.packs import is_packs
from warlog_engine.practice import Past
from warlog_engine.text.placeholders import REMOVED, as_typed
from warlog_engine.vocabulary import Json

_WORD = re.compile(r"[\w-]+")
_NEVER_TYPED = frozenset(("abilities", "themes", "theme_table"))
_PROSE = {"text": REMOVED, "objective": REMOVED, "house": "", "victory": "", "story": ""}
_NOUNS = {
    **{f"{noun.lower()}s": noun for noun in ("Role", "Zone", "Counter", "Object", "Trap", "Rule")},
    "map": "Map",
    "script": "Scenario",
    "armies": "Army",
    "army": "Army",
    "home": "Home",
    "pack": "Pack",
    "abilities": "Ability",
    "lists": "Army",
}
"""By the field that holds it, what a thing is called. Anything else with a name is a unit."""


def for_practice(setup: Json, past: list[Past]) -> tuple[Json, list[Past]]:
    # A scenario's news is made of its words and the names of units.
    past = [one for one in past if one.event["type"] != "told" or _is_ours(one.event["text"])]
    renamer = _Renamer([setup, *(one.event for one in past)])
    return renamer.walk(setup), [replace(one, event=renamer.walk(one.event)) for one in past]


def _strings(data: Any, field: str = "") -> Iterator[tuple[str, str]]:
    """Each with the field that holds it. A key has none."""
    if isinstance(data, dict):
        for key, one in data.items():
            yield "", key
            yield from _strings(one, key)
    elif isinstance(data, list | tuple):
        for one in data:
            yield from _strings(one, field)
    elif isinstance(data, str):
        yield field, data


@cache
def _own_strings() -> frozenset[str]:
    folders = ("scenarios", "extras")
    scenarios = [library.shipped(id, folder) for folder in folders for id in library.texts(folder)]
    data = [catalogue(), armies.examples(), scenarios, islands.NAMES, checking.KINDS]
    return frozenset(text for _, text in _strings(to_builtins(data)))


@cache
def _own_words() -> frozenset[str]:
    """With every word that the rules themselves give a meaning to."""
    shapes = (text for _, text in _strings(json.schema_components([Setup, *events.EVENTS])))
    places = (*objectives.EVERY_BATTLES_ZONES, objectives.OWN, objectives.HERE)
    known = (*_own_strings(), *shapes, *places, *predicates.WORDS, "custom")
    return frozenset(word for text in known for word in _WORD.findall(text))


def _is_ours(text: str) -> bool:
    return as_typed(text) in _own_strings()


class _Renamer:
    def __init__(self, data: list[Json]) -> None:
        ids = dict.fromkeys(text for field, text in _strings(data) if field in ("id", "tags"))
        # The rules make their own ids with capitals, and a test may hold any small number.
        typed = (id for id in ids if id == id.lower() and not re.fullmatch(r"(pack-)?\d{1,3}", id))
        self._ids: dict[str, str] = {}
        for number, id in enumerate((id for id in typed if id not in _own_words()), 1):
            self._ids |= {id: f"id-{number}", f"{id}-home": f"id-{number}-home"}
        self._names: dict[str, dict[str, int]] = {}

    def walk(self, data: Any, path: tuple[str, ...] = ("",)) -> Any:
        if isinstance(data, dict):
            return {self._with_ids(key): self.walk(one, (*path, key)) for key, one in data.items()}
        if isinstance(data, list | tuple):
            return [self.walk(one, path) for one in data]
        if not isinstance(data, str):
            return data
        *_, holder, field = path
        if is_of_pack := is_packs(holder):
            holder = path[-3]
        is_typed = is_of_pack or _NEVER_TYPED.isdisjoint(path)
        if field not in ("name", "army", "home", *_PROSE) or not is_typed:
            return self._with_ids(data)
        if _is_ours(data):
            return as_typed(data)
        if field in _PROSE:
            return _PROSE[field]
        noun = _NOUNS.get(holder if field == "name" else field, "Unit")
        numbers = self._names.setdefault(noun, {})
        return f"{noun} {numbers.setdefault(data, len(numbers) + 1)}"

    def _with_ids(self, text: str) -> str:
        return _WORD.sub(lambda word: self._ids.get(word[0], word[0]), text) if self._ids else text
