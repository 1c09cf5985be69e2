"""Whether a list is legal by the book, what it costs, and the army that it makes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn.catalogue import ABILITY_COST, Catalogue, catalogue, unprinted_cost
from warlog_engine.damn.lists import expansion, workload
from warlog_engine.damn.lists.reading import Row, Sheet
from warlog_engine.damn.model.profiles import (
    MAX_UNITS,
    SIZES,
    Army,
    Domain,
    Line,
    Profile,
    Theme,
    size_for,
)
from warlog_engine.damn.rules import cohesion
from warlog_engine.damn.rules.deployment import CREW
from warlog_engine.damn.rules.mustering import themed
from warlog_engine.damn.rules.predicates import HIGH_COHESION
from warlog_engine.text.names import Index, composed, key, lookalike_fault, name_fault
from warlog_engine.text.strings import MAX_NAME, counted, quoted
from warlog_engine.vocabulary import Fault

T = TypeVar("T")

CAPS = {"damage": 10, "armor": 10, "movement": 5, "notoriety": 5}
KINDS = {
    "soldier": ("soldier people", 1, 12),
    "leader": ("leader people", 1, 12),
    "cavalry": ("cavalry people", 2, 0),
    "beast": ("beast", 2, 0),
    "vehicle": ("vehicle tank gun", 2, 18),
}
"""For a custom unit: its tags, its size and its range."""
MOST_BOUGHT = {"gear": 6, "perks": 3, "abilities": 4}
MOST_READ = 20
"""Of the things in one cell, which is well past what may be bought."""
_AIR_RANGE = 6
_NUMBER = re.compile(r"(?ai)[x×]? *(\d{1,6}(?:[.,]\d\d?|(?:[.,]\d+)?e[+-]\d\d)?) *[x×damn]?")
"""Not "1,000" or "1.000", which may be one or a thousand."""
_DOMAINS = Index[Domain](
    "domain",
    {
        "land": ("land",),
        "sea": ("sea", "water", "naval"),
        "air": ("air", "flying"),
        "amphibious": ("amphibious",),
    },
)


class Checked(Struct, frozen=True):
    name: str
    size: str
    faction: str | None
    themes: list[str]
    lines: list[Line]
    places: list[str]
    """Where each of the lines was typed."""
    cohesion: int
    faults: list[Fault]
    ignored: list[str]
    army: Army | None
    """Only if there are no faults."""

    @property
    def cost(self) -> int:
        return sum(line.profile.cost * line.count for line in self.lines)


@lru_cache(maxsize=8)
def indexes(book: Catalogue | None = None) -> dict[str, Index[str]]:
    book = book or catalogue()

    def of_kind(what: str, kind: str) -> Index[str]:
        found = book.of_kind(kind).items()
        sold = [(r, a) for r, a in found if book.pricing[r].cost is not None or kind == "trait"]
        return Index(what, {rule: (a.name, rule, *book.pricing[rule].aliases) for rule, a in sold})

    units = {id: (one.profile.name, id, *one.aliases) for id, one in book.units.items()}
    themes = {id: (one.name,) for id, one in book.themes.items()}
    return {
        "unit": Index("unit", units | {"custom": ("custom", "custom unit")}),
        "gear": of_kind("gear", "gear"),
        "perks": of_kind("perk", "perk"),
        "abilities": of_kind("ability for sale called", "ability"),
        "trait": of_kind("trait", "trait"),
        "themes": Index("theme", {**themes, "roll": ("roll", "rolled", "random")}),
        "faction": Index("faction", {id: (one.name,) for id, one in book.factions.items()}),
        "kind": Index("kind", {kind: (kind,) for kind in KINDS}),
        "size": Index("size", {size: (size.capitalize(), str(bp)) for size, bp in SIZES.items()}),
    }


class _Reader:
    """One row's fields, noting each fault and going on."""

    def __init__(self, row: Row, faults: list[Fault], book: Catalogue) -> None:
        self.fields, self._place, self._faults = row.fields, row.place, faults
        self.book, self.indexes = book, indexes(book)

    def fault(self, problem: str) -> None:
        self._faults.append(Fault(self._place, problem))

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        if isinstance(value, str | int):
            return " ".join(str(value).split())
        if value is not None:
            self.fault(f"The {name} should be text, not {quoted(value)}.")
        return ""

    def label(self, name: str, otherwise: str) -> str:
        text = composed(self.text(name)) or otherwise
        if problem := name_fault("name", text, MAX_NAME):
            self.fault(problem)
            return otherwise
        return text

    def number(self, name: str, least: int, most: int, otherwise: int | None = None) -> int:
        value = self.fields.get(name, otherwise)
        if value is None:
            self.fault(f"A custom unit needs its {name}.")
            return least
        number = whole_number(value)
        if number is None or not least <= number <= most:
            self.fault(
                f"The {name} is {quoted(value)}; it must be a whole number from {least} to {most}."
            )
            return least
        return number

    def one(self, name: str, index: Index[T]) -> T | None:
        if not (typed := self.text(name)):
            return None
        found = index.get(typed)
        if found is None and key(typed) != "none":
            self.fault(index.complaint(typed))
        return found

    def several(self, name: str) -> list[str]:
        index, found = self.indexes[name], []
        for typed in islice(items(self.fields.get(name), index), MOST_READ):
            if (id := index.get(typed)) is not None:
                found.append(id)
            elif others := [other for other in MOST_BOUGHT if self.indexes[other].get(typed)]:
                self.fault(f"{quoted(typed)} belongs under {others[0]}, not {name}.")
            elif key(typed) != "none":
                self.fault(index.complaint(typed))
        return found


def whole_number(value: object) -> int | None:
    match = None if isinstance(value, dict | list) else _NUMBER.fullmatch(str(value).strip())
    number = float(match[1].replace(",", ".")) if match else None
    return int(number) if number is not None and number.is_integer() else None


def items(value: object, index: Index[str], depth: int = 0) -> Iterator[str]:
    if isinstance(value, list) and depth < 2:
        for item in value:
            yield from items(item, index, depth + 1)
    elif value is not None:
        for item in re.split("[,;|+\n]", value if isinstance(value, str) else quoted(value)):
            # Some names have "and" or a slash of their own.
            parts = [item] if index.get(item) else re.split("/|&| and ", item)
            yield from (part.strip() for part in parts if part.strip())


def check(sheet: Sheet, book: Catalogue | None = None) -> Checked:
    book, faults = book or catalogue(), list(sheet.faults)
    top = _Reader(sheet.army, faults, book)
    name, size = top.label("army", "Unnamed army"), top.one("size", top.indexes["size"])
    faction, trait = (top.one(field, top.indexes[field]) for field in ("faction", "trait"))
    themes, rolled = _themes(top)
    placed = [(row, line) for row in sheet.rows if (line := line_of(row, faults, book))]
    faction = _check_named(placed, faction, faults, book)
    lines = [line for _, line in placed]
    cost = sum(line.profile.cost * line.count for line in lines)
    size = size or size_for(cost)
    for title, cells in sheet.ignored.items():
        if meaning := _meaning_of(cells, sheet, book):
            top.fault(
                f"The column {quoted(title)} looks like `{meaning}`. Call it that, or `notes`."
            )
    if not sheet.rows:
        top.fault("It has no units.")
    if cost > SIZES[size]:
        top.fault(
            f"It costs {cost} BP, {cost - SIZES[size]} more than {size.capitalize()} size allows."
        )
    if sum(line.count for line in lines) > MAX_UNITS // 2:
        top.fault(f"An army has at most {MAX_UNITS // 2} units.")
    alike = lookalike_fault(line.profile.name for line in lines)
    for problem in (crew_fault(lines), alike, *workload.faults(lines, book)):
        if problem:
            top.fault(problem)
    in_theme = [Line(themed(line.profile, themes), line.count) for line in lines]
    for (row, _), line in zip(placed, in_theme, strict=True):
        if "rapid-fire" in line.profile.abilities and not _is_armed(line.profile, book):
            problem = f"{line.profile.name} has no Damage, so it cannot use Rapid Fire."
            faults.append(Fault(row.place, problem))
    score = lines and cohesion.base(in_theme, len(themes) + rolled) - cohesion.clashes(themes, [])
    if trait is not None and lines and (score or 0) < HIGH_COHESION:
        top.fault(f"A trait needs cohesion {HIGH_COHESION}, and this army has {score}.")
    army = None if faults else expansion.army(name, lines, faction, trait, themes, rolled, book)
    names = [theme.name for theme in themes] + ["(rolled)"] * rolled
    shown = book.factions[faction].name if faction else None
    places, ignored = [row.place for row, _ in placed], list(sheet.ignored)
    return Checked(name, size, shown, names, lines, places, score or 0, faults, ignored, army)


def _is_armed(profile: Profile, book: Catalogue) -> bool:
    weapons = (book.abilities[rule].weapon for rule in profile.abilities)
    return profile.damage > 0 or any(one and isinstance(one.dice, int) for one in weapons)


def _meaning_of(cells: list[str], sheet: Sheet, book: Catalogue) -> str | None:
    """What a column with an unknown heading seems to hold, if the army would differ without it."""
    is_numbering = len(cells) > 1 and cells == [str(n) for n in range(1, len(cells) + 1)]
    has_counts = any("count" in row.fields for row in sheet.rows)
    if not (is_numbering or has_counts) and all(_NUMBER.fullmatch(cell) for cell in cells):
        return "count"
    for name in (*MOST_BOUGHT, "themes", "faction"):
        index = indexes(book)[name]
        if all(any(map(index.get, islice(items(cell, index), MOST_READ))) for cell in cells):
            return name
    return None


def _themes(top: _Reader) -> tuple[list[Theme], int]:
    ids = top.several("themes")
    if ids == ["roll"] and not isinstance(top.fields["themes"], list):
        ids *= 2
    picked = [catalogue().themes[id] for id in ids if id != "roll"]
    if len(ids) > 2 or len(set(picked)) < len(picked):
        top.fault("An army has at most two themes, and they differ.")
        return picked[:1], 0
    return picked, ids.count("roll")


def line_of(typed: Row, faults: list[Fault], book: Catalogue | None = None) -> Line | None:
    book = book or catalogue()
    row, before = _Reader(typed, faults, book), len(faults)
    if "unit" not in row.fields:
        row.fault("It names no unit.")
    id, count = row.one("unit", row.indexes["unit"]), row.number("count", 1, MAX_UNITS // 2, 1)
    domain, bought = row.one("domain", _DOMAINS), {name: row.several(name) for name in MOST_BOUGHT}
    if id is None:
        if "unit" in row.fields and len(faults) == before:
            row.fault("It names no unit.")
        return None
    profile = (
        _custom(row, domain) if id == "custom" else _printed(row, book.units[id].profile, domain)
    )
    for name, rules in bought.items():
        if len(rules) > MOST_BOUGHT[name]:
            row.fault(f"A unit may buy {MOST_BOUGHT[name]} of {name}, not {len(rules)}.")
        for rule in rules:
            profile = _buy(row, profile, rule)
    return Line(replace(profile, name=row.label("name", profile.name)), count)


def _printed(row: _Reader, profile: Profile, domain: Domain | None) -> Profile:
    for stat in CAPS:
        if stat in row.fields and row.number(stat, 0, 99) != getattr(profile, stat):
            row.fault(
                f"{profile.name} has {stat} {getattr(profile, stat)}. For another, make it custom."
            )
    if domain in (None, profile.domain):
        return profile
    if domain != "sea" or "land-or-sea" not in profile.tags:
        row.fault(f"{profile.name} cannot be {domain}.")
    return replace(profile, domain=domain or profile.domain)


def _custom(row: _Reader, domain: Domain | None) -> Profile:
    kind = row.one("kind", row.indexes["kind"]) or "soldier"
    tags, size, reach = KINDS[kind]
    stats = [row.number(stat, int(stat == "notoriety"), cap) for stat, cap in CAPS.items()]
    return Profile(
        f"custom-{kind}-{'-'.join(map(str, stats))}",
        f"Custom {kind}",
        *(stats[0], stats[1], stats[2], stats[3]),
        unprinted_cost(stats, 0) + ABILITY_COST * (domain in ("air", "amphibious")),
        (size, size),
        min(reach, _AIR_RANGE) if domain == "air" else reach,
        domain=domain or "land",
        land_movement=min(1, stats[2]) if domain == "air" else None,
        tags=(*tags.split(), "custom"),
    )


def misfit(profile: Profile, rule: str, book: Catalogue | None = None) -> str | None:
    """Why a unit cannot buy some gear, a perk or an ability."""
    book = book or catalogue()
    pricing, name = book.pricing[rule], book.abilities[rule].name
    if rule in profile.abilities:
        return f"{profile.name} already has {name}."
    if pricing.fits and pricing.fits not in profile.tags:
        whom = pricing.fits + "s" * (pricing.fits != "people")
        return f"{name} is for {whom}, not for {profile.name}."
    if pricing.armor and any(book.pricing[other].armor for other in profile.abilities):
        return f"{profile.name} can wear only one armor."
    return None


def for_sale(kind: str, book: Catalogue | None = None) -> list[str]:
    book = book or catalogue()
    return [rule for rule in book.of_kind(kind) if book.pricing[rule].cost is not None]


def _buy(row: _Reader, profile: Profile, rule: str) -> Profile:
    pricing = row.book.pricing[rule]
    if problem := misfit(profile, rule, row.book):
        row.fault(problem)
    return replace(
        profile,
        armor=max(profile.armor, pricing.armor),
        cost=profile.cost + (pricing.cost or 0),
        abilities=(*profile.abilities, rule),
    )


def _check_named(
    placed: list[tuple[Row, Line]], faction: str | None, faults: list[Fault], book: Catalogue
) -> str | None:
    """A faction's leader gives the list that faction, if it names none."""
    seen, has_leader = set(), False
    led = {one.leader: id for id, one in book.factions.items()}
    for row, line in placed:
        id = line.profile.id
        if "named" not in line.profile.tags:
            continue
        name, problem = book.units[id].profile.name, None
        if line.count > 1 or id in seen:
            problem = f"There is only one {name.removeprefix('The ')}."
        elif id in led and has_leader:
            problem = f"A list has one faction leader, and {name} is a second."
        elif id in led and faction not in (None, led[id]):
            problem = f"{name} leads {book.factions[led[id]].name}, not this list's faction."
        faults += [Fault(row.place, problem)] if problem else []
        seen.add(id)
        if id in led:
            has_leader, faction = True, faction or led[id]
    return faction


def crew_fault(lines: list[Line]) -> str | None:
    tanks = sum(line.count for line in lines if "crewed" in line.profile.tags)
    drivers = sum(line.count for line in lines if "tank-driver" in line.profile.abilities)
    soldiers = sum(line.count for line in lines if "soldier" in line.profile.tags) - drivers
    if drivers + soldiers // CREW >= tanks:
        return None
    return (
        f"Each Tank needs {CREW} soldiers or a Tank Crew. There are crews for "
        f"{drivers + soldiers // CREW} of {counted(tanks, 'Tank')}."
    )
