"""The book as data: units, abilities, gear, themes, factions and maps."""

from functools import cache
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from warlog_engine.damn.model.abilities import Ability
from warlog_engine.damn.model.pack import Pack, PackList, PackUnit
from warlog_engine.damn.model.profiles import STATS, Map, Profile, Theme
from warlog_engine.files.datafiles import load
from warlog_engine.vocabulary import Data, Json

ABILITY_COST = 5
UNIT_GROUPS = ("core", "soldiers", "leaders", "vehicles", "beasts")
PACK_GROUP = "homebrew"


class Pricing(Data, frozen=True):
    """What a list needs to know of an ability. None of it is logged."""

    cost: int | None = None
    fits: str = ""
    """Tags, any of which will do. A rule that fits a unit is given to it."""
    armor: int = 0
    also: tuple[str, ...] = ()
    """Abilities that come with it."""
    aliases: tuple[str, ...] = ()


class Faction(Data, frozen=True):
    name: str
    leader: str
    tag: str = ""
    """Its units, other than vehicles, have it."""


class Entry(Struct, frozen=True):
    profile: Profile
    group: str
    printed: tuple[str, ...]
    """Its abilities, without its gear."""
    aliases: tuple[str, ...]


class Catalogue(Struct, eq=False):
    units: dict[str, Entry] = field(default_factory=dict)
    summons: dict[str, Profile] = field(default_factory=dict)
    abilities: dict[str, Ability] = field(default_factory=dict)
    pricing: dict[str, Pricing] = field(default_factory=dict)
    themes: dict[str, Theme] = field(default_factory=dict)
    factions: dict[str, Faction] = field(default_factory=dict)
    maps: dict[str, Map] = field(default_factory=dict)
    lists: dict[str, PackList] = field(default_factory=dict)
    """A pack's."""

    def of_kind(self, kind: str) -> dict[str, Ability]:
        return {rule: ability for rule, ability in self.abilities.items() if ability.kind == kind}


@cache
def catalogue() -> Catalogue:
    book = Catalogue()
    for group in (*UNIT_GROUPS, "gear", "rules", "maps"):
        data = load("warlog_engine.damn", group)
        for id, row in data.get("units", {}).items():
            book.units[id] = _entry(id, row, group, data)
        for id, row in data.get("summons", {}).items():
            book.summons[id] = _entry(id, row, group, data).profile
        for id, row in data.get("abilities", {}).items():
            sale = {name: row.pop(name) for name in Pricing.__struct_fields__ if name in row}
            book.abilities[id] = msgspec.convert(row, Ability)
            book.pricing[id] = msgspec.convert(sale, Pricing)
        book.themes |= msgspec.convert(data.get("themes", {}), dict[str, Theme])
        book.factions |= msgspec.convert(data.get("factions", {}), dict[str, Faction])
        book.maps |= msgspec.convert(data.get("maps", {}), dict[str, Map])
    return book


def _entry(id: str, row: dict[str, Any], group: str, shared: Json) -> Entry:
    stats, printed, aliases = row.pop("stats"), row.get("abilities", []), row.pop("aliases", [])
    row |= dict(zip(STATS, stats, strict=True))
    row["tags"] = f"{shared.get('tags', '')} {row.get('tags', '')}".split()
    row["abilities"] = [*printed, *row.pop("gear", [])]
    defaults = {
        "id": id,
        "cost": unprinted_cost(stats, len(printed)),
        "size": shared.get("size", (1, 1)),
    }
    return Entry(msgspec.convert(defaults | row, Profile), group, tuple(printed), tuple(aliases))


def unprinted_cost(stats: list[int], abilities: int) -> int:
    return sum(stats) + ABILITY_COST * abilities


def with_pack(pack: Pack | None) -> Catalogue:
    if pack is None:
        return catalogue()
    book = catalogue()
    book = replace(book, abilities={**book.abilities}, pricing={**book.pricing}, lists=pack.lists)
    for id, one in pack.abilities.items():
        book.abilities[id] = Ability(*(getattr(one, name) for name in Ability.__struct_fields__))
        book.pricing[id] = Pricing(one.cost, "" if one.fits == "any" else one.fits, one.armor)
    book.units = book.units | {
        id: Entry(_profile(id, one, book), PACK_GROUP, one.abilities, ())
        for id, one in pack.units.items()
    }
    called = {id: replace(_profile(id, one, book), cost=0) for id, one in pack.summons.items()}
    book.summons = book.summons | called
    return book


def _profile(id: str, unit: PackUnit, book: Catalogue) -> Profile:
    fields, rules = asdict(unit), (*unit.abilities, *unit.gear)
    del fields["text"], fields["gear"]
    prices = {rule: book.pricing.get(rule, Pricing()) for rule in rules}
    cost = unprinted_cost([fields[stat] for stat in STATS], len(unit.abilities))
    fields["cost"] = unit.cost or cost + sum(prices[rule].cost or 0 for rule in unit.gear)
    fields["armor"] = max([unit.armor, *(one.armor for one in prices.values())])
    if unit.domain == "air" and unit.land_movement is None:
        fields["land_movement"] = min(1, unit.movement)
    fields["abilities"] = rules
    return Profile(id, **fields)
