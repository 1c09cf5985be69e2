"""Firing a scenario's rules, and the steps that steer them.

Rules fire in the order that they are written, for each role and then each zone. What a rule causes
is dealt with after it, and so chains never nest.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from warlog_engine.damn.model import events, script, terrain
from warlog_engine.damn.model.scenario_state import use
from warlog_engine.damn.model.script import Rule
from warlog_engine.damn.rules import alliances, checks, hiding, objectives, rounds
from warlog_engine.damn.rules.context import Context, Occurrence
from warlog_engine.damn.scenarios import table_steps, unit_steps
from warlog_engine.damn.scenarios.scope import Scope, can_afford, does, pick, run, whereabouts
from warlog_engine.view import NEUTRAL

STEP_MODULES = (table_steps, unit_steps)
"""Importing them is what teaches `run` their steps."""


def run_script(context: Context) -> None:
    battle = context.battle
    while context.occurrences:
        occurrence = context.occurrences.popleft()
        if battle.result is not None:
            continue
        if occurrence.on == "round_end":
            _keep_zones(context)
            alliances.lapse(context)
        elif occurrence.on == "round_start":
            _reopen_zones(context)
        if occurrence.on == "trap":
            here = tuple(occurrence.path)
            trap, unit = battle.scenario.by_key[occurrence.rule], occurrence.unit
            run(Scope(context, trap, unit.side if unit else NEUTRAL, unit, None, here), trap.then)
            continue
        for rule in battle.scenario.rules_on.get(occurrence.on, ()):
            if occurrence.rule in ("", rule.key) and battle.round % rule.every == 0:
                for scope in _scopes(context, rule, occurrence):
                    _fire(scope, rule)


def _keep_zones(context: Context) -> None:
    battle, scenario = context.battle, context.battle.scenario
    for zone in scenario.zones.values():
        holder = next(
            iter(objectives.holders(battle, zone.id, NEUTRAL) if zone.claim else ()), NEUTRAL
        )
        if holder != NEUTRAL and scenario.owners.get(zone.id) not in (
            holder,
            *scenario.allies(holder),
        ):
            context.emit(events.ZoneOwned(zone.id, holder))
            context.note(Occurrence("claim", zone=zone.id))


def _reopen_zones(context: Context) -> None:
    for zone, until in list(context.battle.scenario.closed.items()):
        if until < context.battle.round:
            context.emit(events.ZoneClosed(zone))


def _scopes(context: Context, rule: Rule, occurrence: Occurrence) -> Iterator[Scope]:
    battle, unit = context.battle, occurrence.unit
    if claimed := occurrence.zone:
        owner = battle.scenario.owners[claimed]
        if battle.scenario.is_for(rule.roles, owner) and claimed in (rule.zones or (claimed,)):
            here = objectives.rects_of(battle, claimed, owner)
            yield Scope(context, rule, owner, here=here, zone=claimed if rule.zones else "")
        return
    if unit is None:
        is_for_sides = rule.roles or rule.secret
        for side in (*rounds.survivors(battle), NEUTRAL) if is_for_sides else (NEUTRAL,):
            if battle.scenario.is_for(rule.roles, side):
                for zone in rule.zones or ("",):
                    yield Scope(
                        context, rule, side, here=objectives.rects_of(battle, zone, side), zone=zone
                    )
        return
    if not battle.scenario.is_for(rule.roles, unit.side):
        return
    rect = whereabouts(battle, unit)
    start, *path = occurrence.path or (None, rect)
    here = (rect,) if rect else ()
    for zone in rule.zones or ("",):
        is_inside = any(objectives.is_in(battle, step, zone, unit.side) for step in path)
        if not zone or (is_inside and not objectives.is_in(battle, start, zone, unit.side)):
            for target in occurrence.targets or (None,):
                scope = Scope(context, rule, unit.side, unit, target, here, zone)
                if scope.meets(rule.when, flushes=True):
                    yield scope
                    return


def _fire(scope: Scope, rule: Rule) -> None:
    context, scenario, side = scope.context, scope.battle.scenario, scope.side
    if not can_afford(context, 1) or scope.battle.result is not None:
        return
    if rule.secret and (scenario.secrets.get(side) != rule.key or side in scenario.disclosed):
        return
    is_spent = rule.once and use(rule.key, side, scope.zone) in scenario.fired
    if is_spent or (scope.unit is None and not scope.meets(rule.when)):
        return
    hiding.reveal(context, [scope.unit] if scope.unit else [])
    if rule.secret:
        context.emit(events.SecretShown(side, rule.key, is_met=True))
    elif rule.once:
        context.emit(events.RuleUsed(rule.key, side, scope.zone))
    run(scope, rule.then)


@does(script.Say)
def _say(scope: Scope, step: script.Say) -> None:
    words = {
        "{role}": scope.battle.scenario.role_name(scope.side),
        "{zone}": objectives.zone_name(scope.battle, scope.zone),
        "{unit}": scope.unit.name if scope.unit else "",
        "{target}": scope.target.name if scope.target else "",
    }
    text = re.sub(r"\{[A-Za-z]+\}", lambda blank: words.get(blank[0].lower(), blank[0]), step.text)
    if can_afford(scope.context, len(text) // 20):
        scope.context.emit(events.Narrated(scope.rule.key, text))


@does(script.If)
def _if(scope: Scope, step: script.If) -> None:
    run(scope, step.then if scope.meets(step.when) else step.otherwise)


@does(script.Roll)
def _roll(scope: Scope, step: script.Roll) -> None:
    face = scope.context.play.roll([(scope.rule.key, 1)], "event", scope.seat).result
    for result in step.table:
        if face in result.faces:
            run(scope, result.then)


@does(script.Somewhere)
def _somewhere(scope: Scope, step: script.Somewhere) -> None:
    cells = terrain.land_in(scope.battle.rows, scope.here or (scope.battle.setup.map.bounds,))
    if cells and can_afford(scope.context, len(cells) // 10):
        cell = scope.context.roll_among(cells, scope.rule.key, "square", scope.seat)
        run(replace(scope, here=((*cell, 1, 1),)), step.then)


@does(script.Each)
def _each(scope: Scope, step: script.Each) -> None:
    for unit in pick(scope, step):
        if scope.battle.is_present(unit):
            run(scope.about(unit), step.then)


@does(script.Check)
def _check(scope: Scope, step: script.Check) -> None:
    for unit in pick(scope, step):
        if scope.battle.is_present(unit) and can_afford(scope.context, 1):
            asked = checks.Asked(
                scope.rule.key, step.stat, step.difficulty, step.successes, step.extra
            )
            run(
                scope.about(unit),
                step.then if checks.passes(scope.context, unit, asked) else step.otherwise,
            )
