"""From a battle's options to a setup that needs no catalogue."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from warlog_engine import forms
from warlog_engine.damn.catalogue import Catalogue, catalogue, with_pack
from warlog_engine.damn.lists import armies
from warlog_engine.damn.model import profiles
from warlog_engine.damn.model.profiles import MAX_SEATS, RULES, SIZES, Army, Map
from warlog_engine.damn.model.setup import Placings, Setup
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.packs import reading as packs
from warlog_engine.damn.rules import mustering
from warlog_engine.damn.scenarios import compiling, library
from warlog_engine.damn.scenarios.files.schema import Scenario
from warlog_engine.damn.setup import islands
from warlog_engine.files.datafiles import check_layout, find
from warlog_engine.vocabulary import Data, Json, Refused, accepted, parse, plain

Team = Annotated[int, Meta(ge=1, le=4)]

_USUAL_ROUNDS = 10
_EXTRAS = ("events", "secrets", "tokens")
_NO_SCENARIO = Scenario(name="")


class Options(Data, frozen=True):
    """What is left out is as the scenario has it, if there is one."""

    scenario: str | None = None
    size: Literal["solo", "squad", "gang", "army", "nation", "empire"] = "squad"
    budget: profiles.Budget | None = None
    map: str | Map | None = None
    sides: Annotated[int, Meta(ge=2, le=4)] | None = None
    team: Team | Annotated[tuple[Team, ...], Meta(min_length=2, max_length=4)] = 1
    squads: Annotated[tuple[str | Json | None, ...], Meta(max_length=MAX_SEATS)] = ()
    rounds: profiles.Rounds | None = None
    movement: profiles.Pace = "3in"
    difficulty: profiles.Difficulty = 4
    groups: bool | None = None
    light: Literal["day", "night"] | None = None
    weather: Literal["clear", "storm"] | None = None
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
    events: bool | None = None
    secrets: bool | None = None
    tokens: bool | None = None
    placing: Placings = 0
    pack: str | Json | None = None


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
            "placing": "Terrain or beasts each player places",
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
            "map": maps | islands.NAMES,
            "preset": {"basic": "Basic", "full": "Every optional rule"},
            "movement": {"3in": "3″", "6in": "6″", "1in": "1″", "rolled": "A d6 of inches"},
        },
        takes_lists=True,
        files=("map", "pack"),
        scenarios=library.listing(),
    )


def prepare(asked: Options) -> Setup:
    has_map_file = isinstance(asked.map, str) and not armies.is_a_name(asked.map)
    given = [text for text in (asked.scenario, has_map_file and asked.map) if isinstance(text, str)]
    found = [library.scenario(text) for text in given]
    if has_map_file and not found[-1].is_only_a_map:
        raise Refused("bad_setup", f"{found[-1].name} is more than a map: give it as `scenario`.")
    if has_map_file:
        asked = replace(asked, map=_map_of(found[-1]) if len(found) > 1 else None)
    return with_scenario(asked, found[0] if found else _NO_SCENARIO)


def with_scenario(asked: Options, scenario: Scenario) -> Setup:
    if scenario.map and asked.map is not None:
        raise Refused("bad_setup", f"{scenario.name} has a map of its own, so leave out `map`.")
    own_map = _map_of(scenario) if scenario.map else asked.map
    teams = _teams(asked, own_map)
    sides = tuple(side for turn in range(max(teams)) for side, n in enumerate(teams) if turn < n)
    if len(sides) > MAX_SEATS or len(asked.squads) > len(sides):
        wanted, most = max(len(sides), len(asked.squads)), min(len(sides), MAX_SEATS)
        raise Refused("bad_setup", f"That is {wanted} armies; it can be {most}.")
    budget = asked.budget or scenario.budget or SIZES[asked.size]
    table = _table(own_map, budget * max(teams), len(teams))
    pack = packs.pack(asked.pack)
    chosen = _armies(asked, scenario, sides, with_pack(pack))
    wanted_rules = _rules(asked, scenario.options)
    names = [
        *(name for name in _EXTRAS if name in wanted_rules),
        *["placing"] * bool(asked.placing),
    ]
    extras = [library.shipped(name, "extras") for name in names]
    script = compiling.script(table.name, None if scenario.is_only_a_map else scenario, extras)
    groups = scenario.groups if asked.groups is None else asked.groups
    setup = Setup(
        table,
        budget,
        asked.rounds or scenario.rounds or _USUAL_ROUNDS,
        asked.movement,
        chosen,
        sides,
        _rules(asked, [rule for one in (scenario, *extras) for rule in one.options]),
        asked.difficulty,
        budget > SIZES["squad"] if groups is None else groups,
        asked.light or scenario.light or "day",
        asked.weather or scenario.weather or "clear",
        asked.unit_cap,
        (*(() if asked.named else ("named",)), *(() if asked.custom else ("custom",))),
        script,
        asked.placing,
        pack,
    )
    require_legal(setup)
    if any(army is None and not ready_made(setup, seat) for seat, army in enumerate(chosen)):
        raise Refused("bad_setup", f"No ready-made army fits {budget} BP and this battle.")
    return setup


def _map_of(scenario: Scenario) -> Map:
    return Map(scenario.name, scenario.map, scenario.homes, scenario.objective)


def _teams(asked: Options, table: str | Map | None) -> tuple[int, ...]:
    """How many players each side has."""
    drawn = len(table.zones) if isinstance(table, Map) else 0
    if isinstance(asked.team, int):
        teams = (asked.team,) * (asked.sides or max(2, drawn))
    elif asked.sides in (None, len(asked.team)):
        teams = asked.team
    else:
        raise Refused("bad_setup", f"`team` needs {asked.sides} numbers, one for each side.")
    if isinstance(table, Map) and drawn > 1 and drawn != len(teams):
        raise Refused("bad_setup", f"That map is for {drawn} sides, not {len(teams)}.")
    return teams


def _rules(asked: Options, needed: Sequence[str]) -> tuple[profiles.Rule, ...]:
    usual = RULES if asked.preset == "full" else needed
    return tuple(
        r for r in RULES if (r in usual if getattr(asked, r) is None else getattr(asked, r))
    )


def _armies(
    asked: Options, scenario: Scenario, sides: tuple[int, ...], book: Catalogue
) -> tuple[Army | None, ...]:
    chosen: list[Army | None] = [None] * len(sides)
    for side, role in enumerate(scenario.roles):
        seats = [seat for seat, own in enumerate(sides) if own == side]
        dealt = compiling.armies(role, len(seats)) if role.units else []
        for seat, one in zip(seats, dealt, strict=False):
            chosen[seat] = one
    for seat, given in enumerate(asked.squads):
        if given is not None and chosen[seat] is not None:
            raise Refused("bad_setup", f"{scenario.name} has its own forces for seat {seat}.")
        if given is not None:
            army = (
                armies.example(given, book) if isinstance(given, str) else armies.army(given, book)
            )
            chosen[seat] = accepted(army)
    return tuple(chosen)


def _table(given: str | Map | None, budget: int, sides: int) -> Map:
    if isinstance(given, Map):
        return given
    size = (min(SIZES["empire"], budget), sides)
    if given is None:
        is_small = budget <= SIZES["squad"] and sides == 2
        return catalogue().maps["crossroads"] if is_small else islands.island(*size)
    made = {"island": islands.island(*size), "open-field": islands.open_field(*size)}
    return accepted(find("map", given, catalogue().maps | made))


def require_legal(setup: Setup) -> None:
    table, sides = setup.map, sorted(set(setup.sides))
    if sides != list(range(max(2, len(sides)))) or len(setup.armies) != len(setup.sides):
        raise Refused("bad_setup", "Every side needs a seat, and every seat an army or a null.")
    if len(table.zones) != len(sides):
        raise Refused("bad_setup", f"The map needs {len(sides)} zones, one for each side.")
    objective = [table.objective] if table.objective else []
    accepted(check_layout(table.name, table.rows, "".join(GROUNDS), table.zones, objective))
    for seat, army in enumerate(setup.armies):
        is_given = setup.has_scenario_army(seat)
        check_army = mustering.check_room if is_given else mustering.check_army
        if army is not None:
            accepted(check_army(setup, seat, army))


def ready_made(setup: Setup, seat: int) -> dict[str, Army]:
    """The examples that this battle allows, of the largest size that has any."""
    return _ready_made(replace(setup, armies=(), script=None, pack=None), seat)


def from_pack(setup: Setup, seat: int, book: Catalogue) -> dict[str, Army]:
    """Those of its pack's lists that this battle allows, unless they are of a smaller size."""
    usual = max((armies.size_of(army.cost) for army in ready_made(setup, seat).values()), default=0)
    return {
        id: army
        for id, army in armies.of_pack(book).items()
        if armies.size_of(army.cost) >= usual and mustering.check_army(setup, seat, army) is None
    }


@lru_cache(maxsize=64)
def _ready_made(setup: Setup, seat: int) -> dict[str, Army]:
    allowed = {
        id: army
        for id, army in armies.examples().items()
        if mustering.check_army(setup, seat, army) is None
    }
    largest = max((armies.size_of(army.cost) for army in allowed.values()), default=0)
    return {id: army for id, army in allowed.items() if armies.size_of(army.cost) == largest}


def with_list(plan: Json, seat: int, given: Json) -> Json:
    setup = accepted(parse(plan, Setup, "setup"))
    if setup.script and setup.has_scenario_army(seat):
        raise Refused("bad_setup", f"{setup.script.name} has its own forces, and takes no lists.")
    army = accepted(parse(given, Army, "army"))
    chosen = (*setup.armies[:seat], army, *setup.armies[seat + 1 :])
    accepted(mustering.check_army(setup, seat, army))
    return plain(replace(setup, armies=chosen))
