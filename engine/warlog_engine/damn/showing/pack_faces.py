"""The rules text of a pack's entries, by the rule ids that name them."""

from warlog_engine.damn.catalogue import Catalogue, with_pack
from warlog_engine.damn.model.pack import Pack, PackList
from warlog_engine.damn.model.profiles import STATS, Profile
from warlog_engine.packs import is_packs
from warlog_engine.text.strings import listed
from warlog_engine.view import CardFace


def faces(pack: Pack) -> dict[str, CardFace]:
    book, found = with_pack(pack), {}
    for id, unit in (pack.units | pack.summons).items():
        profile = book.summons[id] if id in pack.summons else book.units[id].profile
        found[f"unit-{id}"] = CardFace(unit.name, f"{_unit(profile, book)} {unit.text}".rstrip())
    for id, one in pack.abilities.items():
        price = f" {one.kind.capitalize()}, {one.cost} BP." * bool(one.cost)
        found[id] = CardFace(one.name, one.description + price)
    return found | {id: CardFace(one.name, _list(one, book)) for id, one in pack.lists.items()}


def _unit(profile: Profile, book: Catalogue) -> str:
    notes = [
        *(f"{stat.capitalize()} {getattr(profile, stat)}" for stat in STATS),
        f"range {profile.range}″" if profile.range else "melee",
        *[f"{profile.area}×{profile.area} area"] * (profile.area > 0),
        *[profile.domain] * (profile.domain != "land"),
        "size " + "×".join(map(str, profile.size)),
        *(tag for tag in profile.tags if tag != "people" and not is_packs(tag)),
        f"{profile.cost} BP" if profile.cost else "summoned",
    ]
    rules = [book.abilities[rule].name for rule in profile.abilities if rule in book.abilities]
    return f"{', '.join(notes)}." + f" It has {listed(rules)}." * bool(rules)


def _list(one: PackList, book: Catalogue) -> str:
    parts = []
    for line in (line for line in one.units if line.unit in book.units):
        bought = (*line.gear, *line.perks, *line.abilities)
        rules = [book.abilities[rule].name for rule in bought if rule in book.abilities]
        name = book.units[line.unit].profile.name
        parts.append(f"{line.count} × {name}" + f" with {listed(rules)}" * bool(rules))
    return f"A list of {'; '.join(parts)}."
