"""The rules for people to read: `data/reference.toml`, and an entry for all that is catalogued."""

from functools import cache

from warlog_engine.damn.catalogue import UNIT_GROUPS, catalogue
from warlog_engine.damn.model.abilities import Ability
from warlog_engine.damn.model.profiles import SIZES, STATS, Profile
from warlog_engine.damn.model.terrain import GROUNDS, Ground
from warlog_engine.damn.scenarios import library
from warlog_engine.damn.scenarios.files.schema import Scenario
from warlog_engine.damn.setup.islands import TABLES
from warlog_engine.reference import Entry, Reference, Stat, read
from warlog_engine.text.strings import listed

_SECTIONS = {"gear": "gear", "perk": "perks", "trait": "traits", "ability": "for-sale"}
_EXTRAS = {"events": (), "secrets": ("secret",), "tokens": (), "placing": ("placing",)}
"""The optional rules that are written as scenarios, and the dice that each explains."""


@cache
def reference() -> Reference:
    book = catalogue()
    made: dict[str, list[Entry]] = {
        "catalogue": [_sizes()],
        "terrain": [_ground(mark, ground) for mark, ground in GROUNDS.items()],
        "optional": [
            _scenario(f"option-{id}", library.shipped(id, "extras"), dice)
            for id, dice in _EXTRAS.items()
        ],
        "scenarios": [_scenario(id, library.shipped(id)) for id in library.texts()],
        "factions": [_faction(id) for id in book.factions],
        "summoned": [_unit(profile) for profile in book.summons.values()],
        "themes": [_theme(id, roll) for roll, id in enumerate(book.themes, 5)],
    }
    for unit in book.units.values():
        section = unit.group if unit.group in UNIT_GROUPS else "vehicles"
        made.setdefault(section, []).append(_unit(unit.profile))
    for id, ability in book.abilities.items():
        made.setdefault(_section_of(id, ability), []).append(_ability(id, ability))
    return read("warlog_engine.damn", made)


def _sizes() -> Entry:
    rows = [(id.capitalize(), str(bp), "×".join(map(str, TABLES[id]))) for id, bp in SIZES.items()]
    text = "A battle's size sets each player's budget, and how large a table is made for it."
    return Entry("sizes", "Sizes of battle", text, table=(("Size", "BP", "Table"), *rows))


def _ground(mark: str, ground: Ground) -> Entry:
    see = ["cover"] * (ground.armor > 0) + ["sight"] * ground.screens + ["moving"]
    return Entry(
        ground.id, ground.name, ground.text, stats=(Stat("Map symbol", mark),), see=tuple(see)
    )


def _scenario(id: str, scenario: Scenario, dice: tuple[str, ...] = ()) -> Entry:
    rules = [one for one in (*scenario.rules, *scenario.traps) if one.text]
    goals = [f"{role.name}: {role.objective}" for role in scenario.roles]
    text = "\n\n".join([scenario.text, *goals, *(f"{one.name}. {one.text}" for one in rules)])
    house = "\n\n".join(f"{one.name}. {one.house}" for one in rules if one.house)
    return Entry(id, scenario.name, text, house, covers=dice)


def _faction(id: str) -> Entry:
    faction = catalogue().factions[id]
    leader = catalogue().units[faction.leader].profile
    stats = (Stat("Leader", leader.name), Stat("Its people and beasts are", faction.tag))
    return Entry(id, faction.name, stats=stats, see=(f"unit-{leader.id}",))


def _theme(id: str, roll: int) -> Entry:
    theme = catalogue().themes[id]
    changes = [f"{n:+} {stat.capitalize()}" for stat in STATS if (n := getattr(theme, stat))]
    text = f"Every unit has {listed(changes).replace('-', '−')}."
    house = [f"It makes its units {theme.tag}."] * bool(theme.tag)
    house += [f"It clashes with {listed(theme.clashes)}."] if theme.clashes else []
    stats = (Stat("Roll", str(roll)),)
    return Entry(f"theme-{id}", theme.name, text, " ".join(house), stats, see=("theme",))


def _unit(profile: Profile) -> Entry:
    kinds = [
        *[f"{profile.area}×{profile.area} area"] * (profile.area > 0),
        *[profile.domain] * (profile.domain != "land"),
        *[f"Movement {profile.land_movement} on land"] * bool(profile.land_movement),
        *(tag for tag in profile.tags if tag not in ("people", "named")),
    ]
    stats = (
        *(Stat(stat.capitalize(), str(getattr(profile, stat)), stat) for stat in STATS),
        Stat("BP", str(profile.cost), "cost"),
        Stat("Size", "×".join(map(str, profile.size))),
        Stat("Range", f"{profile.range}″" if profile.range else "melee", "range"),
        Stat("Kind", ", ".join(kinds)),
    )
    id, see = f"unit-{profile.id}", ("printed",)
    return Entry(id, profile.name, stats=stats, includes=profile.abilities, see=see)


def _section_of(id: str, ability: Ability) -> str:
    pricing = catalogue().pricing[id]
    if ability.kind == "trait" or pricing.cost is not None:
        return _SECTIONS[ability.kind]
    return "rules" if ability.kind == "rule" and pricing.fits else "innate"


def _ability(id: str, ability: Ability) -> Entry:
    pricing = catalogue().pricing[id]
    stats = {
        "BP": "" if pricing.cost is None else str(pricing.cost),
        "For": ", ".join(pricing.fits.split()),
        "Option": ability.option,
    }
    see = [
        *["quick"] * ability.quick,
        *["weapons"] * (ability.kind == "gear" and ability.weapon is not None),
        f"option-{ability.option}" if ability.option else "abilities",
    ]
    shown = tuple(Stat(label, value) for label, value in stats.items() if value)
    return Entry(id, ability.name, ability.description, stats=shown, see=tuple(see))
