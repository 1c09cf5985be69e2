"""Writing a legal list out in full, so that its battle never needs the catalogue."""

from functools import cache

from msgspec.structs import replace

from warlog_engine.damn.catalogue import Catalogue, catalogue
from warlog_engine.damn.model.abilities import Ability, Hide, Summon
from warlog_engine.damn.model.profiles import Army, Line, Profile, Theme


@cache
def _rules() -> list[tuple[str, list[str]]]:
    book = catalogue()
    return [
        (rule, fits) for rule in book.of_kind("rule") if (fits := book.pricing[rule].fits.split())
    ]


def tags_in_faction(profile: Profile, tag: str) -> tuple[str, ...]:
    return (*profile.tags, *([tag] if tag and "vehicle" not in profile.tags else []))


def with_rules(
    profile: Profile, tag: str = "", trait: str | None = None, book: Catalogue | None = None
) -> Profile:
    """With the abilities that come with its own, and the rules that fit it."""
    book = book or catalogue()
    own = [rule for first in profile.abilities for rule in (first, *book.pricing[first].also)]
    tags = tags_in_faction(profile, tag)
    fitting = {"any", profile.domain, *tags}
    if "people" in tags and profile.size == (1, 1) and profile.domain != "air":
        fitting.add("foot")
    if any(isinstance(e, Hide) for rule in own for e in book.abilities[rule].effects):
        fitting.add("stealthy")
    rules = [rule for rule, fits in _rules() if not fitting.isdisjoint(fits)]
    return replace(profile, tags=tags, abilities=(*own, *rules, *([trait] if trait else [])))


def army(
    name: str,
    lines: list[Line],
    faction: str | None,
    trait: str | None,
    themes: list[Theme],
    rolled: int,
    book: Catalogue | None = None,
) -> Army:
    book = book or catalogue()
    tag = book.factions[faction].tag if faction else ""
    lines = [Line(with_rules(line.profile, tag, trait, book), line.count) for line in lines]
    used, summons = written_out([line.profile for line in lines], trait, book)
    table = tuple(book.themes.values()) if rolled else ()
    return Army(
        name, tuple(lines), used, summons, tuple(themes), rolled, table, faction=faction or ""
    )


def written_out(
    profiles: list[Profile], trait: str | None = None, book: Catalogue | None = None
) -> tuple[dict[str, Ability], dict[str, Profile]]:
    """Their abilities, and the units that those summon."""
    book = book or catalogue()
    used = {rule: book.abilities[rule] for profile in profiles for rule in profile.abilities}
    called = [e.unit for one in used.values() for e in one.effects if isinstance(e, Summon)]
    summons = {id: with_rules(book.summons[id], trait=trait, book=book) for id in called}
    used |= {rule: book.abilities[rule] for one in summons.values() for rule in one.abilities}
    return used, summons
