"""A pack's file into a pack, or into all that is wrong with it."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, cast

from msgspec import inspect
from msgspec.structs import replace

from warlog_engine import packs
from warlog_engine.damn.catalogue import Catalogue, catalogue, with_pack
from warlog_engine.damn.lists import armies, checking
from warlog_engine.damn.model.abilities import Summon
from warlog_engine.damn.model.pack import MOST_TAGS, Pack, PackAbility, PackLine, PackList, PackUnit
from warlog_engine.damn.model.profiles import STATS
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.packs import ability_checks, sampler
from warlog_engine.damn.rules import predicates
from warlog_engine.damn.scenarios.files import phrases, troops
from warlog_engine.files.parser import Parser, Reader, entry, layout, within
from warlog_engine.packs import Item, Outline
from warlog_engine.text.names import Index, key
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Fault, Json, accepted

GAME = "damn"
MOST = {"units": 30, "summons": 6, "abilities": 30, "gear": 20, "perks": 10, "lists": 6}
LARGEST = {
    **dict.fromkeys(("dice", "points", "within", "inches"), 12),
    **dict.fromkeys(("pierce", "area", "radius", "turns", "rounds", "gives", "uses"), 6),
    "range": 36,
}
"""By the name of its field, how large a number of an ability may be."""
_KINDS = {"abilities": "ability", "gear": "gear", "perks": "perk"}
_TESTS = phrases.Words(
    {
        **dict.fromkeys(("is", "foe"), "kind+"),
        **{word: phrases.OF_A_UNIT[word] for word in ("in", "near", "by", "enemy-within")},
        **dict.fromkeys(("beyond", "at-least", "within", "round"), "number"),
        "fields": "1 kind+",
        "weapon": "tag",
        **dict.fromkeys(("melee", "ranged", "with-it", "own-weapon", "direct", "flanking"), ""),
        **dict.fromkeys(("moved", "charging", "running", "escaping", "can-land"), ""),
        **dict.fromkeys(("hidden", "concealed", "covered", "dark", "sunlit", "final"), ""),
        **dict.fromkeys(("outranks", "foe-marked", "unused", "fresh"), ""),
        **dict.fromkeys(("cohesive", "disorganised", "shaken", "unsupplied"), ""),
    }
)
_BODIES = ("people", "beast", "vehicle", "hq")
_LONGEST_TEST = 200


def read(given: str | Json) -> Pack | list[Fault]:
    reader = _PackReader()
    return packs.read(given, GAME, reader, reader.pack)


def pack(given: str | Json | None) -> Pack | None:
    return None if given is None else packs.playable(read(given))


def book(given: str | Json | None) -> Catalogue:
    return with_pack(pack(given))


@cache
def _built_in_tags() -> tuple[str, ...]:
    book = catalogue()
    profiles = [*(one.profile for one in book.units.values()), *book.summons.values()]
    tags = [tag for profile in profiles for tag in profile.tags]
    tags += [one.tag for one in book.themes.values()] + [one.tag for one in book.factions.values()]
    return tuple(filter(None, dict.fromkeys([*tags, "heavy"])))


def _flat(names: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(name for known in names.values() for name in known)


class _PackReader(Parser):
    def __init__(self) -> None:
        named = ("tag", "summon", "ability", "unit", *_KINDS, "size", "faction", "trait", "themes")
        readers: dict[object, Reader] = {name: partial(self._named, name) for name in named}
        super().__init__(readers | {"test": self._test, PackLine: self._line}, ("option",))
        self._indexes: dict[str, Index[str]] = {}

    def pack(self, data: Json) -> Pack | None:
        outline = Outline(self, data, MOST)
        sections = outline.sections
        for section in ("gear", "perks"):
            for item in sections[section]:
                item.fields.setdefault("kind", _KINDS[section])
        upgrades = [item for section in _KINDS for item in sections[section]]
        self._learn_names(outline, upgrades)
        abilities = {item.id: one for item in upgrades if (one := self._ability(item))}
        self.add(ability_checks.of_all(list(abilities.values())))
        units, summons = (
            {
                item.id: unit
                for item in sections[section]
                if (unit := self._unit(item, section, abilities))
            }
            for section in ("units", "summons")
        )
        is_sound = not self.faults
        lists = {
            item.id: listed
            for item in sections["lists"]
            if (listed := self.read(item.fields, PackList, item.place))
        }
        if not is_sound:
            return None
        found = Pack(**outline.head, units=units, summons=summons, abilities=abilities)
        book = with_pack(found)
        for item in (item for item in sections["lists"] if item.id in lists):
            self._check_list(lists[item.id], item.place, book)
        if not sections["lists"] and (sample := sampler.sample(found, book)):
            lists[outline.new_id()] = sample
        return replace(found, lists=lists)

    def _learn_names(self, outline: Outline, upgrades: list[Item]) -> None:
        book, sections = catalogue(), outline.sections
        units = {id: (one.profile.name, id, *one.aliases) for id, one in book.units.items()}
        summons: dict[str, tuple[str, ...]] = {
            id: (one.name, id) for id, one in book.summons.items()
        }
        rules = {
            id: (one.name, id, *book.pricing[id].aliases) for id, one in book.abilities.items()
        }
        squads = tuple(name for id, one in armies.examples().items() for name in (one.name, id))
        own_units = outline.claim(
            [*sections["units"], *sections["summons"]], _flat(units | summons)
        )
        own_rules = outline.claim(upgrades, _flat(rules))
        outline.claim(sections["lists"], squads)
        for item in (item for item in sections["summons"] if item.id in own_units):
            summons[item.id] = own_units.pop(item.id)
        # The rules that fit a unit are given to it unasked.
        given = {id for id in book.of_kind("rule") if book.pricing[id].fits}
        given |= book.of_kind("trait").keys()
        free = {id: names for id, names in rules.items() if id not in given}
        sold = {id: names for id, names in free.items() if book.pricing[id].cost is not None}
        tags = self._tags(outline)
        self._indexes = checking.indexes() | {
            "unit": Index("unit", units | own_units),
            "summon": Index("summoned unit", summons),
            "ability": Index("ability", free | own_rules),
            **dict.fromkeys(
                _KINDS, Index("gear, perk or ability for sale called", sold | own_rules)
            ),
            "tag": Index("tag", tags, "manual"),
            "kind": Index("kind or tag", {k: (k,) for k in predicates.KINDS} | tags, "manual"),
            "terrain": Index("terrain", {one.id: (one.id, one.name) for one in GROUNDS.values()}),
        }

    def _tags(self, outline: Outline) -> dict[str, tuple[str, ...]]:
        """A unit declares a tag of the pack's own by having it."""
        tags: dict[str, tuple[str, ...]] = {tag: (tag,) for tag in _built_in_tags()}
        known = set(map(key, (*tags, *predicates.KINDS)))
        for item in (*outline.sections["units"], *outline.sections["summons"]):
            for name in (name for name in item.fields if key(name) == "tag"):
                if isinstance(typed := item.fields[name], str):
                    typed = item.fields[name] = typed.replace(",", " ").split()
                for tag in map(str, typed[: MOST_TAGS + 2] if isinstance(typed, list) else ()):
                    if key(tag) not in known:
                        known.add(key(tag))
                        tags[outline.new_id()] = (tag,)
        return tags

    def _named(self, kind: str, _: Parser, value: Any, place: str) -> object:
        return self.among(value, self._indexes[kind], place)

    def _test(self, _: Parser, value: Any, place: str) -> object:
        try:
            if not isinstance(value, str) or not 0 < len(value.strip()) <= _LONGEST_TEST:
                raise phrases.Unclear(
                    f'A test is short text, such as "melee", not {quoted(value)}.'
                )
            return phrases.test(value, lambda kind, name: self._indexes[kind].get(name), _TESTS)
        except phrases.Unclear as unclear:
            *kind, text = unclear.args
            self.fault(place, self._indexes[kind[0]].complaint(text) if kind else text)
            return "final"

    def _line(self, _: Parser, value: Any, place: str) -> object:
        fields = troops.short_line(value) if isinstance(value, str) else value
        return self.table(fields, cast(inspect.StructType, layout(PackLine)), place)

    def _number(self, value: object, kind: inspect.IntType, place: str) -> int:
        if most := LARGEST.get(place.rpartition(", ")[2]):
            kind = replace(kind, ge=max(kind.ge or 0, -most), le=min(kind.le or most, most))
        return super()._number(value, kind, place)

    def _ability(self, item: Item) -> PackAbility | None:
        if ability := self.read(item.fields, PackAbility, item.place):
            self.add(ability_checks.faults(ability, item.place))
        return ability

    def _unit(self, item: Item, section: str, own: dict[str, PackAbility]) -> PackUnit | None:
        fields = dict(item.fields)
        for name in [name for name in fields if key(name) == "stat"]:
            self.note(place := within(item.place, "stats"), name)
            stats = troops.stats_of(self, fields.pop(name), place) or dict.fromkeys(STATS, 1)
            if twice := stats.keys() & fields.keys():
                self.fault(place, f"The {min(twice)} is given twice.")
            for stat in stats:
                self.note(within(item.place, stat), name)
            fields |= stats
        if section == "summons":
            fields = {name: one for name, one in fields.items() if name != "cost"}
        if (unit := self.read(fields, PackUnit, item.place)) is None:
            return None
        known, rules = catalogue().abilities | own, (*unit.abilities, *unit.gear)
        effects = [effect for rule in rules if rule in known for effect in known[rule].effects]
        problems = {
            f"It may have {MOST_TAGS} tags.": sum(t not in ("people", "soldier") for t in unit.tags)
            > MOST_TAGS,
            "It has one ability twice.": len(set(rules)) < len(rules),
            "A summoned unit cannot summon another.": section == "summons"
            and any(isinstance(effect, Summon) for effect in effects),
            "An `area` needs a `range`.": unit.area and not unit.range,
            "`land_movement` is for a unit of the air or the water.": unit.domain == "land"
            and unit.land_movement is not None,
        }
        for problem in (problem for problem, is_so in problems.items() if is_so):
            self.fault(item.place, problem)
        tags = unit.tags
        if not set(tags) & set(_BODIES):
            is_foot = not {"soldier", "leader", "cavalry"} & set(tags)
            tags = (*["soldier"] * is_foot, "people", *tags)
        return replace(unit, tags=tags)

    def _check_list(self, listed: PackList, place: str, book: Catalogue) -> None:
        rows = {entry("units", n): entry("units", n, one) for n, one in enumerate(listed.units, 1)}
        for fault in accepted(armies.checked(armies.fields_of(listed), book)).faults:
            is_of_row = fault.place in rows
            self.fault(within(place, rows[fault.place]) if is_of_row else place, fault.problem)
