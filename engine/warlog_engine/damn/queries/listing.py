"""The catalogue as `warlog catalog` and clients get it."""

from warlog_engine.damn.catalogue import Catalogue, Entry
from warlog_engine.damn.lists import armies
from warlog_engine.damn.model.profiles import SIZES, STATS
from warlog_engine.damn.scenarios import library
from warlog_engine.damn.setup import islands
from warlog_engine.damn.showing.scene import icon
from warlog_engine.packs import is_packs
from warlog_engine.vocabulary import Json


def _ability(book: Catalogue, rule: str) -> Json:
    ability = book.abilities[rule]
    return {"id": rule, "name": ability.name, "text": ability.description}


def _unit(book: Catalogue, entry: Entry) -> Json:
    profile = entry.profile
    numbers = (*STATS, "cost", "range", "area", "domain")
    return {
        "id": profile.id,
        "name": profile.name,
        "group": entry.group,
        "icon": icon(profile),
        **{name: getattr(profile, name) for name in numbers},
        "size": list(profile.size),
        "land_movement": profile.land_movement,
        "tags": [tag for tag in profile.tags if not is_packs(tag)],
        "abilities": [_ability(book, rule) for rule in entry.printed],
        "gear": [_ability(book, rule) for rule in profile.abilities if rule not in entry.printed],
    }


def _priced(id: str, name: str, cost: int | None, fits: str, text: str) -> Json:
    return {"id": id, "name": name, "cost": cost, "for": fits, "text": text}


def _for_sale(book: Catalogue, kind: str) -> list[Json]:
    return [
        _priced(rule, ability.name, pricing.cost, pricing.fits or "any", ability.description)
        for rule, ability in book.of_kind(kind).items()
        if (pricing := book.pricing[rule]).cost is not None
    ]


def listing(book: Catalogue) -> Json:
    vehicles = [entry.profile for entry in book.units.values() if entry.group == "gear"]
    return {
        "units": [_unit(book, entry) for entry in book.units.values() if entry.group != "gear"],
        "gear": _for_sale(book, "gear")
        + [
            _priced(one.id, one.name, one.cost, "a unit", book.abilities[one.abilities[0]].text)
            for one in vehicles
        ],
        "perks": _for_sale(book, "perk"),
        "abilities": _for_sale(book, "ability"),
        "traits": [_ability(book, rule) for rule in book.of_kind("trait")],
        "themes": [
            {"id": id, "name": theme.name, "roll": roll}
            | {stat: getattr(theme, stat) for stat in STATS}
            | {"makes": theme.tag, "clashes": ", ".join(theme.clashes)}
            for roll, (id, theme) in enumerate(book.themes.items(), 5)
        ],
        "factions": [
            {
                "id": id,
                "name": one.name,
                "leader": book.units[one.leader].profile.name,
                "makes": one.tag,
            }
            for id, one in book.factions.items()
        ],
        "rules": [
            {"id": rule, "name": one.name, "option": one.option, "text": one.description}
            for rule, one in book.of_kind("rule").items()
            if book.pricing[rule].fits
        ],
        "sizes": [
            {"id": size, "name": size.capitalize(), "cost": bp} for size, bp in SIZES.items()
        ],
        "squads": [
            {"id": id, "name": army.name, "cost": army.cost, "units": armies.describe(army)}
            for id, army in armies.examples().items()
        ],
        "maps": [{"id": id, "name": table.name} for id, table in book.maps.items()]
        + [{"id": id, "name": name} for id, name in islands.NAMES.items()],
        "scenarios": library.listing(),
    }
