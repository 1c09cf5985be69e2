"""Whether a scenario's rules can do what they say: each has the unit, place and side it needs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn.model import script
from warlog_engine.damn.model.abilities import MOST_GROWTH, When
from warlog_engine.damn.model.script import BY_THE_CLOCK, Rule, Step
from warlog_engine.damn.rules import objectives, predicates
from warlog_engine.damn.scenarios.files import phrases
from warlog_engine.damn.scenarios.files.schema import Scenario
from warlog_engine.files.parser import entry, within
from warlog_engine.vocabulary import Fault

MOST_GIVEN = 40
"""Of one stat, by all rules together."""
MOST_ACTIONS = 12
"""A group's order tries each of them, on every unit in its range."""
_WITH_A_TARGET = ("attack", "slain", "slew", "betrayal")
_FOR_ACTIONS = {"target": None, "friendly": False, "range": 1, "quick": False, "story": False}
_NEEDING_A_SIDE = (script.Win, script.Cohesion, script.Dissolve)
_NEEDING_A_UNIT = (script.March, script.Wander, script.Take, script.Drop)
_OF_ONE_SIDE = ("role", "holds", "owns", "ally-owns", "keeps", "led", "allied", "leading")
_SWITCHES = ("half_move", "no_move", "no_attack", "no_action", "ignore_cover", "immune")
_NO_UNIT = "There is no unit here. Put it inside an `each` step"


class _Given(Struct, frozen=True):
    """What a step can count on."""

    unit: bool = False
    target: bool = False
    here: bool = False
    zone: bool = False
    side: bool = False


def steps_of(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for _, inner in _branches(step):
            yield from steps_of(inner)


def every_step(scenario: Scenario) -> Iterator[Step]:
    return steps_of([step for one in (*scenario.rules, *scenario.traps) for step in one.then])


def _branches(step: Step) -> list[tuple[str, Sequence[Step]]]:
    if isinstance(step, script.Roll):
        return [("then", result.then) for result in step.table]
    return [(name, getattr(step, name, ())) for name in ("then", "otherwise", "blocked")]


def faults(scenario: Scenario) -> Iterator[Fault]:
    for number, rule in enumerate(scenario.rules, 1):
        place = entry("rules", number, rule)
        yield from (Fault(place, problem) for problem in _of_rule(scenario, rule))
        yield from _of_steps(scenario, rule.then, "then", _given_by(rule), place)
    for number, trap in enumerate(scenario.traps, 1):
        place = entry("traps", number, trap)
        yield from (Fault(place, problem) for problem in _unbound(trap.when, "a trap's `when`"))
        yield from _of_steps(
            scenario, trap.then, "then", _Given(True, False, True, False, True), place
        )
    for number, role in enumerate(scenario.roles, 1):
        for problem in _unbound((*role.hunts, *role.spares), "`hunts` or `spares`"):
            yield Fault(entry("roles", number, role), problem)
    if sum(rule.on == "action" for rule in scenario.rules) > MOST_ACTIONS:
        yield Fault("the rules", f"At most {MOST_ACTIONS} of them may be actions.")
    given = Counter[str]()
    marks = (step for step in every_step(scenario) if isinstance(step, script.Mark))
    gifts = [(mark.gives, 1 if mark.turns else MOST_GROWTH) for mark in marks]
    for gives, times in [(rule.gives, 1) for rule in scenario.rules] + gifts:
        given.update({stat: times * max(0, amount) for stat, amount in gives.items()})
    for stat in (stat for stat, total in given.items() if total > MOST_GIVEN):
        yield Fault("the rules", f"Together they may give at most {MOST_GIVEN} {stat}.")


def _given_by(rule: Rule) -> _Given:
    has_unit = rule.on not in BY_THE_CLOCK and (rule.on != "order" or rule.target is not None)
    has_zone = bool(rule.zones)
    return _Given(
        has_unit,
        rule.on in _WITH_A_TARGET or (rule.on == "action" and rule.target is not None),
        has_unit or has_zone,
        has_zone,
        rule.on not in BY_THE_CLOCK or rule.on == "claim" or bool(rule.roles) or rule.secret,
    )


def _words(when: When) -> list[list[str]]:
    return [[word, *rest] for test in when for word, rest, _ in predicates.split(test)]


def _unbound(when: When, where: str) -> Iterator[str]:
    if any({objectives.OWN, objectives.HERE} & set(words) for words in _words(when)):
        yield f"`own` and `here` mean nothing in {where}."


def _is_shared(scenario: Scenario, counter: str) -> bool:
    return any(one.shared and one.id == counter for one in scenario.counters)


def _of_gifts(gives: script.Gifts) -> Iterator[str]:
    for name in (name for name, amount in gives.items() if name in _SWITCHES and amount < 0):
        yield f"`{name}` is given with 1. No rule takes it away."


def _of_tests(scenario: Scenario, when: When, given: _Given) -> Iterator[str]:
    owned = {zone.id for zone in scenario.zones if zone.claim or zone.owner} | {objectives.HERE}
    for word, *rest in _words(when):
        is_own_count = word == "has" and not rest[2:] and not _is_shared(scenario, rest[1])
        is_of_a_side = word in _OF_ONE_SIDE or is_own_count
        if not given.side and (objectives.OWN in rest or (is_of_a_side and not given.unit)):
            yield f"`{word}` tests a side, and there is none here. Give the rule `roles`."
        if word in ("owns", "owned", "ally-owns") and not owned.intersection(rest[1:]):
            yield f"`{word}` needs a zone with `claim = true` or an `owner`. Did you mean `holds`?"
        if word in phrases.OF_A_UNIT and not given.unit:
            yield f"`{word}` tests a unit, and there is none here."
        elif objectives.HERE in rest and not given.zone:
            yield "`here` in a test needs the rule to have `zones`."


def _of_rule(scenario: Scenario, rule: Rule) -> Iterator[str]:
    given = _given_by(rule)
    before = replace(given, unit=False) if rule.on == "order" else given
    yield from _of_tests(scenario, (*rule.when, *rule.advised), before)
    yield from _of_gifts(rule.gives)
    claimed = {zone.id for zone in scenario.zones if zone.claim}
    if rule.on == "claim" and not claimed.intersection(rule.zones or claimed):
        yield "It never happens: give its zones `claim = true`."
    yield from _unbound(rule.target or (), "`target`")
    if rule.on == "always" and (rule.then or rule.once):
        yield "Say when it happens, with `on`."
    if rule.gives and rule.on != "always":
        yield "`gives` holds all the time, so leave out `on`, or use a `mark` step."
    if rule.on != "always" and not (rule.then or rule.secret):
        yield "It does nothing: give it `then`."
    if "immune" in rule.gives:
        yield "Only a `mark` step can give `immune`."
    ranks = {"high", "low", "outranks"}
    if "notoriety" in rule.gives and any(ranks & set(words) for words in _words(rule.when)):
        yield "A rule that gives Notoriety cannot also test it."
    if rule.secret and rule.on in ("always", "action", "order"):
        yield "A secret objective needs an `on` such as round_end."
    if rule.on == "order" and rule.zones:
        yield "An order has no `zones`. Give its steps an `at`."
    allowed = {"action": ("target", "friendly", "range", "quick"), "order": ("target", "story")}
    for name, default in _FOR_ACTIONS.items():
        if getattr(rule, name) != default and name not in allowed.get(rule.on, ()):
            yield f'`{name}` does nothing with on = "{rule.on}".'


def _of_steps(
    scenario: Scenario, steps: Sequence[Step], field: str, outer: _Given, above: str
) -> Iterator[Fault]:
    for number, step in enumerate(steps, 1):
        place, given = within(above, entry(field, number)), outer
        if step.role not in (None, objectives.OWN):
            given = replace(given, side=True)
        if step.at not in (None, objectives.HERE):
            is_zone = any(zone.id == step.at for zone in scenario.zones)
            given = replace(given, here=True, zone=given.zone or is_zone)
        yield from (Fault(place, problem) for problem in _of_step(scenario, step, given))
        if isinstance(step, script.Each | script.Check):
            given = replace(given, unit=True, target=given.unit, here=True)
        given = replace(given, here=given.here or isinstance(step, script.Somewhere))
        for name, inner in _branches(step):
            yield from _of_steps(scenario, inner, name, given, place)


def _of_step(scenario: Scenario, step: Step, given: _Given) -> Iterator[str]:
    if isinstance(step, script.If):
        yield from _of_tests(scenario, step.when, given)
    if isinstance(step, script.OnUnits):
        yield from _of_tests(scenario, step.units or (), replace(given, unit=True))
        if step.units is None and step.within is None and not getattr(given, step.who):
            yield f"There is no {step.who} here. Pick some with `units` or `within`."
    if isinstance(step, _NEEDING_A_UNIT) and not given.unit:
        yield f"{_NO_UNIT}."
    if isinstance(step, script.Harm) and bool(step.dice) == bool(step.points):
        yield "Give it either `dice` or `points`."
    if isinstance(step, script.Harm) and step.dealt and not given.unit:
        yield f"{_NO_UNIT}, or leave out `dealt`."
    is_local = getattr(step, "within", None) is not None or step.at == objectives.HERE
    if is_local and not given.here:
        yield "It needs a place: give it `at`, or put it inside a `somewhere` step."
    if not given.zone and (
        isinstance(step, script.Close) or getattr(step, "to", "") == objectives.HERE
    ):
        yield "It needs a zone: give it `at`, or give the rule `zones`."
    if isinstance(step, script.Mark):
        yield from _of_gifts(step.gives)
    if isinstance(step, script.Add) and not step.add and step.set is None:
        yield "It does nothing: give it `add` or `set`."
    is_own_count = isinstance(step, script.Add) and not _is_shared(scenario, step.counter)
    if (is_own_count or isinstance(step, _NEEDING_A_SIDE)) and not given.side:
        yield "It is for no side: give it `role`, or give the rule `roles`."
