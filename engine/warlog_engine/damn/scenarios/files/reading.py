"""A scenario's or map's file into a scenario, or into all that is wrong with it."""

import tomllib
from typing import Any

import msgspec
from msgspec.structs import replace

from warlog_engine.damn.lists import expansion
from warlog_engine.damn.model import script
from warlog_engine.damn.model.profiles import Line
from warlog_engine.damn.scenarios.files import map_checks, rule_checks, troops
from warlog_engine.damn.scenarios.files.references import Resolver
from warlog_engine.damn.scenarios.files.schema import Scenario
from warlog_engine.files import typed
from warlog_engine.files.parser import EnoughFaults, Parser, TooMuch, layout
from warlog_engine.text.names import key
from warlog_engine.vocabulary import Fault, Json, Refusal

MAX_CHARACTERS = 50_000
MOST_LINES = 150
MOST_RULES, MOST_COUNTERS = 60, 12
"""The script itself has room for these and the optional rules' as well."""
_WRITTEN_BY_THE_READER = ("abilities", "summons", "brings_lists")


def _unreadable(why: str) -> Refusal:
    return Refusal("unreadable_scenario", f"That is not a scenario or map that can be read: {why}.")


def read(text: str) -> Scenario | list[Fault] | Refusal:
    if len(text) > MAX_CHARACTERS or len(text := typed.cleaned(text)) > MAX_CHARACTERS:
        return _unreadable(f"it has more than {MAX_CHARACTERS:,} characters")
    try:
        data = typed.toml(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        hint = "Text goes in quotes, a title after #, and a { table } on one line"
        return _unreadable(f"it is not TOML ({str(error)[:200]}). {hint}")
    if not data:
        return _unreadable("it is empty")
    lines: list[Line] = []

    def line(parser: Parser, value: Any, place: str) -> object:
        if len(lines) == MOST_LINES:
            raise TooMuch(f"it has more than {MOST_LINES} lines of units")
        found = troops.line(parser, value, place)
        lines.extend([found] if found else [])
        return found

    parser = Parser({Line: line, "drawing": map_checks.drawing}, _WRITTEN_BY_THE_READER)
    try:
        return _from_data(parser, data, lines)
    except EnoughFaults:
        return parser.faults
    except TooMuch as error:
        return _unreadable(str(error))


def _from_data(parser: Parser, data: Json, lines: list[Line]) -> Scenario | list[Fault]:
    shaped = parser.shape(_as_meant(data), layout(Scenario), "")
    if parser.faults:
        return parser.faults
    resolver = Resolver(parser, shaped, lines)
    resolved = resolver.resolved(shaped)
    for name, most in (("rules", MOST_RULES), ("counters", MOST_COUNTERS)):
        if len(resolved.get(name, ())) > most:
            parser.fault(name, f"There may be {most}.")
    if parser.faults:
        return parser.faults
    scenario = msgspec.convert(msgspec.to_builtins(resolved), Scenario)
    if faults := [*map_checks.faults(scenario), *rule_checks.faults(scenario)]:
        return faults
    return _completed(scenario, keeps_score=resolver.refers_to_score)


def _as_meant(data: Json) -> Json:
    """A map's `zones` are bare areas, as in the `map` option, and say where the sides deploy."""

    def is_deploy(name: str, value: Any) -> bool:
        are_areas = isinstance(value, list) and value and isinstance(value[0], list)
        return bool(are_areas and key(name) == "zone" and "deploy" not in data)

    return {"deploy" if is_deploy(name, value) else name: value for name, value in data.items()}


def _completed(scenario: Scenario, *, keeps_score: bool) -> Scenario:
    steps = list(rule_checks.every_step(scenario))
    later = [line for step in steps if isinstance(step, script.Arrive) for line in step.units]
    profiles = [line.profile for line in (*scenario.neutrals, *scenario.beasts, *later)]
    abilities, summons = expansion.written_out(profiles)
    counters, options = scenario.counters, scenario.options
    if keeps_score and all(counter.id != script.SCORE for counter in counters):
        counters = (script.Counter(name="Score", id=script.SCORE), *counters)
    if any(isinstance(step, script.Cohesion) for step in steps):
        options += ("cohesion",)
    return replace(
        scenario, counters=counters, options=options, abilities=abilities, summons=summons
    )
