"""Giving a scenario's parts their ids, and finding what each name in it stands for."""

from collections.abc import Iterable
from typing import Any

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.lists.checking import KINDS
from warlog_engine.damn.model.profiles import Line
from warlog_engine.damn.model.script import SCORE
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.rules import objectives, predicates
from warlog_engine.damn.scenarios.files import phrases
from warlog_engine.files.parser import Parser, Reference, entry
from warlog_engine.text.names import Index, slug
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Json

Names = dict[str, tuple[str, ...]]

_PARTS = ("roles", "zones", "counters", "objects", "traps", "rules")
_RESERVED = (objectives.OWN, objectives.HERE, "neutral", "or", *objectives.EVERY_BATTLES_ZONES)
_CALLED = {"actor": "role", "area": "zone", "kind": "kind of unit", "tag": "kind of unit"}


def _give_ids(parser: Parser, data: Json) -> dict[str, Names]:
    named: dict[str, Names] = {field: {} for field in _PARTS}
    for field in _PARTS:
        for number, part in enumerate(data.get(field, ()), 1):
            name, place = part.get("name", ""), entry(field, number, part)
            id = wanted = slug(part.get("id") or name)[:50]
            taken = named[field] | (named["traps"] if field == "rules" else {})
            # One printed rule is often several here, under one name.
            if field == "rules" and "id" not in part and id in taken:
                id = f"{wanted}-{number}"
            if id in taken:
                parser.fault(place, "Another has the same name. Change one, or give it an `id`.")
            elif name and (not id.strip("0123456789") or id in _RESERVED or id.endswith("-home")):
                parser.fault(
                    place, f"{quoted(wanted or name)} means something else. Give it an `id`."
                )
            part["id"] = id
            is_first = all(name not in names for names in named[field].values())
            named[field][id] = (name, id) if is_first else (id,)
    return named


def _plain(ids: Iterable[str]) -> Names:
    return {id: (id,) for id in ids}


class Resolver:
    """Everything that a scenario's names can mean."""

    def __init__(self, parser: Parser, data: Json, lines: list[Line]) -> None:
        self._parser, book, named = parser, catalogue(), _give_ids(parser, data)
        self._found: dict[tuple[str, str], str | None] = {}
        fielded = _plain(tag for line in lines for tag in line.profile.tags)
        tags = _plain(tag for entry in book.units.values() for tag in entry.profile.tags)
        tags |= {id: (id, entry.profile.name) for id, entry in book.units.items()}
        tags |= _plain(tag for kind in KINDS.values() for tag in kind[0].split())
        tags |= _plain(theme.tag for theme in book.themes.values() if theme.tag)
        tags |= _plain(("inert", "structure", "civilian")) | fielded
        homes = {
            f"{id}-home": tuple(f"{n} home" for n in names) for id, names in named["roles"].items()
        }
        zones = _plain(objectives.EVERY_BATTLES_ZONES) | homes | named["zones"]
        roles = named["roles"] | _plain(["neutral"])
        here = _plain([objectives.HERE])
        self._names: dict[str, Names] = {
            "role": roles,
            "actor": roles | _plain([objectives.OWN]),
            "zone": zones,
            "area": zones | here,
            "object": named["objects"],
            "counter": {SCORE: ("Score",)} | named["counters"],
            "rule": named["rules"] | named["traps"],
            "trap": named["traps"],
            "terrain": {one.id: (one.id, one.name) for one in GROUNDS.values()},
            "theme": {id: (one.name,) for id, one in book.themes.items()},
            "tag": tags,
            "kind": tags | _plain(predicates.KINDS),
            "place": tags | named["objects"] | zones | here,
        }
        self._indexes = {
            kind: Index(_CALLED.get(kind, kind), names, "manual")
            for kind, names in self._names.items()
        }

    def _find(self, kind: str, text: str) -> str | None:
        if (kind, text) not in self._found:
            id = slug(text)
            self._found[kind, text] = (
                id if id in self._names[kind] else self._indexes[kind].get(text)
            )
        return self._found[kind, text]

    @property
    def refers_to_score(self) -> bool:
        return any((kind, id) == ("counter", SCORE) for (kind, _), id in self._found.items())

    def resolved(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self.resolved(one) for name, one in value.items()}
        if isinstance(value, list):
            return [self.resolved(one) for one in value]
        return self._meaning(value) if isinstance(value, Reference) else value

    def _meaning(self, reference: Reference) -> str:
        try:
            if reference.kind == "test":
                return phrases.test(reference.text, self._find)
            if found := self._find(reference.kind, reference.text):
                return found
            raise phrases.Unclear(reference.kind, reference.text)
        except phrases.Unclear as unclear:
            *kind, text = unclear.args
            problem = self._indexes[kind[0]].complaint(text) if kind else text
            self._parser.fault(reference.place, problem)
            return ""
