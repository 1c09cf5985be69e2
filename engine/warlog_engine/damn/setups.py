"""From a battle's options to a setup that needs no catalogue."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from warlog_engine import forms
from warlog_engine.damn import mustering, profiles
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.islands import island
from warlog_engine.damn.lists import armies
from warlog_engine.damn.profiles import MAX_SEATS, RULES, SIZES, Army, Map, Setup
from warlog_engine.damn.terrain import GROUNDS
from warlog_engine.datafiles import check_layout, find
from warlog_engine.vocabulary import Data, Json, Refusal


class Options(Data, frozen=True):
    size: Literal["solo", "squad", "gang", "army", "nation", "empire"] = "squad"
    budget: profiles.Budget | None = None
    map: str | Map | None = None
    sides: Annotated[int, Meta(ge=2, le=4)] = 2
    team: Annotated[int, Meta(ge=1, le=4)] = 1
    squads: Annotated[tuple[str | Json | None, ...], Meta(max_length=MAX_SEATS)] = ()
    rounds: profiles.Rounds = 10
    movement: profiles.Pace = "3in"
    difficulty: profiles.Difficulty = 4
    groups: bool | None = None
    light: Literal["day", "night"] = "day"
    weather: Literal["clear", "storm"] = "clear"
    unit_cap: profiles.Budget | None = None
    named: bool = True
    custom: bool = True
    preset: Literal["basic", "full"] = "basic"
    notoriety: bool | None = None
    criticals: bool | None = None
    overkill: bool | None = None
    flanking: bool | None = None
    suppression: bool | None = None
    commands: bool | None = None
    morale: bool | None = None
    cohesion: bool | None = None
    traits: bool | None = None
    ammo: bool | None = None
    supplies: bool | None = None
    crews: bool | None = None
    hazards: bool | None = None


def options_form() -> Json:
    maps = {id: table.name for id, table in catalogue().maps.items()}
    return forms.form(
        Options,
        "A d6 wargame of soldiers, tanks and beasts, from a squad to an empire.",
        main={"size": "Size", "map": "Map", "preset": "Rules"},
        more={
            "sides": "Sides",
            "team": "Players a side",
            "budget": "BP, in place of a size",
            "rounds": "Rounds",
            "movement": "A point of Movement",
            "difficulty": "Morale dice need",
            "light": "Light",
            "weather": "Weather",
            "groups": "Group orders",
            "unit_cap": "Most BP for a unit",
            "named": "Named units",
            "custom": "Custom units",
            **{rule: f"Rule: {rule}" for rule in RULES},
        },
        names={
            "size": {size: f"{size.capitalize()}, {budget} BP" for size, budget in SIZES.items()},
            "map": maps | {"island": "The Island"},
            "preset": {"basic": "Basic", "full": "Every optional rule"},
            "movement": {"3in": "3″", "6in": "6″", "1in": "1″", "rolled": "A d6 of inches"},
        },
        takes_lists=True,
    )


def prepare(asked: Options) -> Setup | Refusal:
    budget, seats = asked.budget or SIZES[asked.size], asked.sides * asked.team
    if seats > MAX_SEATS or len(asked.squads) > seats:
        wanted = max(seats, len(asked.squads))
        return Refusal("bad_setup", f"That is {wanted} armies; it can be {min(seats, MAX_SEATS)}.")
    if isinstance(table := _table(asked, budget), Refusal):
        return table
    chosen: list[Army | None] = [None] * seats
    for seat, given in enumerate(asked.squads):
        if given is not None:
            army = armies.example(given) if isinstance(given, str) else armies.army(given)
            if isinstance(army, Refusal):
                return army
            chosen[seat] = army
    is_full = asked.preset == "full"
    setup = Setup(
        table,
        budget,
        asked.rounds,
        asked.movement,
        tuple(chosen),
        tuple(seat % asked.sides for seat in range(seats)),
        tuple(r for r in RULES if (is_full if getattr(asked, r) is None else getattr(asked, r))),
        asked.difficulty,
        budget > SIZES["squad"] if asked.groups is None else asked.groups,
        asked.light,
        asked.weather,
        asked.unit_cap,
        (*(() if asked.named else ("named",)), *(() if asked.custom else ("custom",))),
    )
    if refusal := check(setup):
        return refusal
    if any(army is None and not ready_made(setup, seat) for seat, army in enumerate(chosen)):
        return Refusal("bad_setup", f"No ready-made army fits {budget} BP and this battle.")
    return setup


def _table(asked: Options, budget: int) -> Map | Refusal:
    if isinstance(asked.map, Map):
        return asked.map
    roomy = island(min(SIZES["empire"], budget * asked.team), asked.sides)
    if asked.map is None:
        is_small = budget * asked.team <= SIZES["squad"] and asked.sides == 2
        return catalogue().maps["crossroads"] if is_small else roomy
    return find("map", asked.map, catalogue().maps | {"island": roomy})


def check(setup: Setup) -> Refusal | None:
    table, sides = setup.map, sorted(set(setup.sides))
    if sides != list(range(max(2, len(sides)))) or len(setup.armies) != len(setup.sides):
        return Refusal("bad_setup", "Every side needs a seat, and every seat an army or a null.")
    if len(table.zones) != len(sides):
        return Refusal("bad_setup", f"The map needs {len(sides)} zones, one for each side.")
    objective = [table.objective] if table.objective else []
    if refusal := check_layout(table.name, table.rows, "".join(GROUNDS), table.zones, objective):
        return refusal
    for seat, army in enumerate(setup.armies):
        if army is not None and (refusal := mustering.check_army(setup, seat, army)):
            return refusal
    return None


def ready_made(setup: Setup, seat: int) -> dict[str, Army]:
    """The examples that this battle allows, of the largest size that has any."""
    return _ready_made(replace(setup, armies=()), seat)


@lru_cache(maxsize=64)
def _ready_made(setup: Setup, seat: int) -> dict[str, Army]:
    allowed = {
        id: army
        for id, army in armies.examples().items()
        if mustering.check_army(setup, seat, army) is None
    }
    largest = max((armies.size_of(army.cost) for army in allowed.values()), default=0)
    return {id: army for id, army in allowed.items() if armies.size_of(army.cost) == largest}
