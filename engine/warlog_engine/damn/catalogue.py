"""The units, squads and maps that ship with the game, and battle requests built from them."""

from functools import cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from warlog_engine.damn import profiles
from warlog_engine.damn.profiles import MAX_UNITS, Ability, Army, Map, Profile, Setup
from warlog_engine.datafiles import find, load
from warlog_engine.vocabulary import Data, Json, Refusal


class Line(Data, frozen=True):
    unit: str
    count: Annotated[int, Meta(ge=1, le=MAX_UNITS)] = 1
    abilities: Annotated[tuple[str, ...], Meta(max_length=4)] = ()
    domain: Literal["land", "sea"] | None = None


class Squad(Data, frozen=True):
    name: profiles.Name
    units: Annotated[tuple[Line, ...], Meta(min_length=1, max_length=MAX_UNITS)]


class Options(Data, frozen=True):
    map: str | Map = "crossroads"
    squads: tuple[str | Squad | None, ...] = ()
    budget: profiles.Budget = 80
    rounds: profiles.Rounds = 10
    movement: profiles.Pace = "3in"


class Catalogue(Data, frozen=True):
    units: dict[str, Profile]
    land_or_sea: tuple[str, ...]
    abilities: dict[str, Ability]
    squads: dict[str, Squad]
    maps: dict[str, Map]


@cache
def catalogue() -> Catalogue:
    data = load("warlog_engine.damn", "units", "abilities", "squads", "maps")
    for section in ("units", "abilities"):
        data[section] = {entry["id"]: entry for entry in data[section]}
    return msgspec.convert(data, Catalogue)


def _profile(line: Line) -> Profile | Refusal:
    profile = find("unit", line.unit, catalogue().units)
    if isinstance(profile, Refusal):
        return profile
    if line.domain is not None:
        if line.unit not in catalogue().land_or_sea:
            return Refusal("bad_setup", f"{profile.name} has no choice of land or sea.")
        profile = replace(profile, domain=line.domain)
    for name in dict.fromkeys(line.abilities):
        ability = find("ability", name, catalogue().abilities)
        if isinstance(ability, Refusal):
            return ability
        profile = replace(
            profile, cost=profile.cost + ability.cost, abilities=(*profile.abilities, ability)
        )
    return profile


def army(wanted: str | Squad) -> Army | Refusal:
    squad = find("squad", wanted, catalogue().squads) if isinstance(wanted, str) else wanted
    if isinstance(squad, Refusal):
        return squad
    if sum(line.count for line in squad.units) > MAX_UNITS:
        return Refusal("bad_setup", f"An army has at most {MAX_UNITS} units.")
    units: list[Profile] = []
    for line in squad.units:
        profile = _profile(line)
        if isinstance(profile, Refusal):
            return profile
        units += [profile] * line.count
    return Army(squad.name, tuple(units))


def setup(options: Options) -> Setup | Refusal:
    table = (
        find("map", options.map, catalogue().maps) if isinstance(options.map, str) else options.map
    )
    if isinstance(table, Refusal):
        return table
    if len(options.squads) > len(table.zones):
        return Refusal("bad_setup", f"{table.name} has room for {len(table.zones)} squads.")
    armies: list[Army | None] = [None] * len(table.zones)
    for seat, wanted in enumerate(options.squads):
        chosen = None if wanted is None else army(wanted)
        if isinstance(chosen, Refusal):
            return chosen
        armies[seat] = chosen
    return Setup(table, options.budget, options.rounds, options.movement, tuple(armies))


def listing() -> Json:
    book = catalogue()
    return {
        "units": [
            msgspec.to_builtins(msgspec.structs.asdict(unit)) for unit in book.units.values()
        ],
        "abilities": [
            {"id": item.id, "name": item.name, "cost": item.cost, "text": item.text}
            for item in book.abilities.values()
        ],
        "squads": [
            {"id": name, "name": built.name, "cost": built.cost, "units": describe(built)}
            for name, built in ready_made().items()
        ],
        "maps": [{"id": name, "name": table.name} for name, table in book.maps.items()],
        # The core rules have none of these, but scripts may rely on the keys.
        **{section: [] for section in ("themes", "gear", "perks", "factions", "scenarios")},
    }


def ready_made() -> dict[str, Army]:
    built = {name: army(name) for name in catalogue().squads}
    return {name: squad for name, squad in built.items() if isinstance(squad, Army)}


def describe(squad: Army) -> str:
    counts: dict[str, int] = {}
    for unit in squad.units:
        notes = [ability.name for ability in unit.abilities] + ["sea"] * (unit.domain == "sea")
        name = f"{unit.name} ({', '.join(notes)})" if notes else unit.name
        counts[name] = counts.get(name, 0) + 1
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in counts.items())
