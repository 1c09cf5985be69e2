"""Whether a scenario's map is sound, and all that stands on it has room."""

from collections.abc import Iterator, Sequence
from typing import Any

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.model import script, terrain
from warlog_engine.damn.model.profiles import MAX_LINES, Line
from warlog_engine.damn.scenarios.files import rule_checks
from warlog_engine.damn.scenarios.files.schema import Scenario
from warlog_engine.files.datafiles import check_layout
from warlog_engine.files.parser import Parser, entry, within
from warlog_engine.grids.squares import contains, squares
from warlog_engine.text.strings import quoted
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Fault

WIDEST, TALLEST = 120, 72
MOST_NEUTRALS = 60


def drawing(parser: Parser, value: Any, place: str) -> list[str]:
    """Rows of symbols, in one string or a list. Spaces and empty lines mean nothing."""
    if not all(isinstance(row, str) for row in (value if isinstance(value, list) else [value])):
        parser.fault(place, f"It should be rows of terrain in quotes, not {quoted(value)}.")
        return []
    text = "\n".join(value) if isinstance(value, list) else value
    text = text.replace("\u2026", "...")  # as a word processor leaves three dots
    rows = [row for line in text.split("\n") if (row := "".join(line.split()))]
    if not rows or len(rows) > TALLEST or max(map(len, rows)) > WIDEST:
        parser.fault(place, f"A map has 1 to {TALLEST} rows of up to {WIDEST} squares.")
    return rows


def faults(scenario: Scenario) -> Iterator[Fault]:
    arrivals = [s.units for s in rule_checks.every_step(scenario) if isinstance(s, script.Arrive)]
    if not scenario.map:
        fixed = scenario.homes or scenario.zones or scenario.objects or scenario.objective
        if fixed or scenario.neutrals or any(line.at for lines in arrivals for line in lines):
            yield Fault("the file", "It puts things on the table, so it needs a `map`.")
        elif scenario.is_only_a_map:
            yield Fault("the file", "It needs a `map`, or some `rules`.")
    elif scenario.roles and scenario.deploy:
        yield Fault("deploy", "Each role has a `deploy` of its own, so leave this one out.")
    elif len(scenario.homes) < 2:
        yield Fault("the file", "It needs two to four `roles`, or a `deploy` area for each side.")
    else:
        areas = [scenario.objective] if scenario.objective else []
        symbols = "".join(terrain.GROUNDS)
        if refusal := check_layout(scenario.name, scenario.map, symbols, scenario.homes, areas):
            yield Fault("map", refusal.message)
        else:
            yield from _on_the_map(scenario, arrivals)
    for lines in arrivals:
        yield from _of_passengers(lines, "an `arrive` step")
    if any(line.at or line.aboard or line.profile.domain == "sea" for line in scenario.beasts):
        yield Fault("beasts", "The players place these on land, so they have no `at` or `aboard`.")


def _on_the_map(scenario: Scenario, arrivals: list[tuple[Line, ...]]) -> Iterator[Fault]:
    bounds, taken = terrain.bounds(scenario.map), dict[Cell, str]()
    for number, zone in enumerate(scenario.zones, 1):
        for area in zone.area:
            if min(area[2:]) < 1 or not contains(bounds, area):
                yield Fault(entry("zones", number, zone), f"{list(area)} does not lie on the map.")
    for number, thing in enumerate(scenario.objects, 1):
        for cell in thing.at:
            if not terrain.can_stand(scenario.map, (*cell, 1, 1), "land"):
                yield Fault(
                    entry("objects", number, thing), f"{list(cell)} is not dry ground on the map."
                )
    for number, role in enumerate(scenario.roles, 1):
        place = entry("roles", number, role)
        yield from _standing(scenario, role.units, place, taken)
        yield from _of_passengers(role.units, place)
        if sum(line.count for line in role.units) > MAX_LINES:
            yield Fault(place, f"A role has at most {MAX_LINES} units.")
        if role.units and all(line.profile.is_inert for line in role.units):
            yield Fault(place, "It needs a unit that can act.")
    yield from _standing(scenario, scenario.neutrals, "neutrals", taken)
    yield from _of_passengers(scenario.neutrals, "neutrals")
    if not all(line.at or line.aboard for line in scenario.neutrals):
        yield Fault("neutrals", "Each needs an `at`.")
    if sum(line.count for line in scenario.neutrals) > MOST_NEUTRALS:
        yield Fault("neutrals", f"There may be {MOST_NEUTRALS} at the start.")
    for lines in arrivals:
        yield from _standing(scenario, lines, "an `arrive` step", {})


def _standing(
    scenario: Scenario, lines: Sequence[Line], above: str, taken: dict[Cell, str]
) -> Iterator[Fault]:
    for profile, cell in ((line.profile, cell) for line in lines for cell in line.at):
        rect, place = (*cell, *profile.size), within(above, f"{profile.name} at {list(cell)}")
        if not terrain.can_stand(scenario.map, rect, profile.domain):
            yield Fault(place, "It cannot stand there: check the ground and the map's edges.")
        elif other := next((taken[one] for one in squares(rect) if one in taken), None):
            yield Fault(place, f"It overlaps {other}.")
        else:
            taken |= dict.fromkeys(squares(rect), profile.name)


def _of_passengers(lines: Sequence[Line], place: str) -> Iterator[Fault]:
    abilities, can_carry = catalogue().abilities, False
    for line in lines:
        if not line.aboard:
            gifts = (
                bonus.gives for rule in line.profile.abilities for bonus in abilities[rule].bonuses
            )
            can_carry = not line.profile.is_inert and any("carries" in gives for gives in gifts)
        elif line.at or line.profile.is_inert or not can_carry:
            problem = "`aboard` is for troops with no `at`, in the line after their transports."
            yield Fault(within(place, line.profile.name), problem)
