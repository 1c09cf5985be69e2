"""Firing a scenario's rules, and the steps that steer them.

Rules fire in the order that they are written, for each role and then each zone. What a rule causes
is dealt with after it, and so chains never nest.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from warlog_engine.damn.rules import checks, hiding, rounds
from warlog_engine.damn.rules.fray import Fray, Happening
from warlog_engine.damn.scenarios import alliances, events, facts, script, table_steps, unit_steps
from warlog_engine.damn.scenarios.plot import use
from warlog_engine.damn.scenarios.scope import (
    Scope,
    can_afford,
    does,
    land_in,
    pick,
    roll_among,
    run,
    whereabouts,
)
from warlog_engine.damn.scenarios.script import Rule
from warlog_engine.view import NEUTRAL

STEP_MODULES = (table_steps, unit_steps)
"""Importing them is what teaches `run` their steps."""


def unfold(fray: Fray) -> None:
    battle = fray.battle
    while fray.happenings:
        happening = fray.happenings.popleft()
        if battle.result is not None:
            continue
        if happening.on == "round_end":
            _keep_zones(fray)
            alliances.lapse(fray)
        elif happening.on == "round_start":
            _reopen_zones(fray)
        if happening.on == "trap":
            here = tuple(happening.path)
            trap, unit = battle.plot.printed[happening.rule], happening.unit
            run(Scope(fray, trap, unit.side if unit else NEUTRAL, unit, None, here), trap.then)
            continue
        for rule in battle.plot.rules_on.get(happening.on, ()):
            if happening.rule in ("", rule.key) and battle.round % rule.every == 0:
                for scope in _scopes(fray, rule, happening):
                    _fire(scope, rule)


def _keep_zones(fray: Fray) -> None:
    battle, plot = fray.battle, fray.battle.plot
    for zone in plot.zones.values():
        holder = next(iter(facts.holders(battle, zone.id, NEUTRAL) if zone.claim else ()), NEUTRAL)
        if holder != NEUTRAL and plot.owners.get(zone.id) not in (holder, *plot.allies(holder)):
            fray.emit(events.ZoneOwned(zone.id, holder))
            fray.note(Happening("claim", zone=zone.id))


def _reopen_zones(fray: Fray) -> None:
    for zone, until in list(fray.battle.plot.closed.items()):
        if until < fray.battle.round:
            fray.emit(events.ZoneClosed(zone))


def _scopes(fray: Fray, rule: Rule, happening: Happening) -> Iterator[Scope]:
    battle, unit = fray.battle, happening.unit
    if claimed := happening.zone:
        owner = battle.plot.owners[claimed]
        if battle.plot.is_for(rule.roles, owner) and claimed in (rule.zones or (claimed,)):
            here = facts.rects_of(battle, claimed, owner)
            yield Scope(fray, rule, owner, here=here, zone=claimed if rule.zones else "")
        return
    if unit is None:
        is_for_sides = rule.roles or rule.secret
        for side in (*rounds.survivors(battle), NEUTRAL) if is_for_sides else (NEUTRAL,):
            if battle.plot.is_for(rule.roles, side):
                for zone in rule.zones or ("",):
                    yield Scope(
                        fray, rule, side, here=facts.rects_of(battle, zone, side), zone=zone
                    )
        return
    if not battle.plot.is_for(rule.roles, unit.side):
        return
    rect = whereabouts(battle, unit)
    start, *path = happening.path or (None, rect)
    here = (rect,) if rect else ()
    for zone in rule.zones or ("",):
        is_inside = any(facts.is_in(battle, step, zone, unit.side) for step in path)
        if not zone or (is_inside and not facts.is_in(battle, start, zone, unit.side)):
            for target in happening.targets or (None,):
                scope = Scope(fray, rule, unit.side, unit, target, here, zone)
                if scope.meets(rule.when, flushes=True):
                    yield scope
                    return


def _fire(scope: Scope, rule: Rule) -> None:
    fray, plot, side = scope.fray, scope.battle.plot, scope.side
    if not can_afford(fray, 1) or scope.battle.result is not None:
        return
    if rule.secret and (plot.secrets.get(side) != rule.key or side in plot.disclosed):
        return
    is_spent = rule.once and use(rule.key, side, scope.zone) in plot.fired
    if is_spent or (scope.unit is None and not scope.meets(rule.when)):
        return
    hiding.reveal(fray, [scope.unit] if scope.unit else [])
    if rule.secret:
        fray.emit(events.SecretShown(side, rule.key, is_met=True))
    elif rule.once:
        fray.emit(events.RuleUsed(rule.key, side, scope.zone))
    run(scope, rule.then)


@does(script.Say)
def _say(scope: Scope, step: script.Say) -> None:
    words = {
        "{role}": scope.battle.plot.role_name(scope.side),
        "{zone}": facts.zone_name(scope.battle, scope.zone),
        "{unit}": scope.unit.name if scope.unit else "",
        "{target}": scope.target.name if scope.target else "",
    }
    text = re.sub(r"\{[A-Za-z]+\}", lambda blank: words.get(blank[0].lower(), blank[0]), step.text)
    if can_afford(scope.fray, len(text) // 20):
        scope.fray.emit(events.Told(scope.rule.key, text))


@does(script.If)
def _if(scope: Scope, step: script.If) -> None:
    run(scope, step.then if scope.meets(step.when) else step.otherwise)


@does(script.Roll)
def _roll(scope: Scope, step: script.Roll) -> None:
    face = scope.fray.play.roll([(scope.rule.key, 1)], "event", scope.seat).result
    for result in step.table:
        if face in result.faces:
            run(scope, result.then)


@does(script.Somewhere)
def _somewhere(scope: Scope, step: script.Somewhere) -> None:
    cells = land_in(scope.battle, scope.here or (scope.battle.setup.map.bounds,))
    if cells and can_afford(scope.fray, len(cells) // 10):
        cell = roll_among(scope.fray, cells, scope.rule.key, "square", scope.seat)
        run(replace(scope, here=((*cell, 1, 1),)), step.then)


@does(script.Each)
def _each(scope: Scope, step: script.Each) -> None:
    for unit in pick(scope, step):
        if scope.battle.is_present(unit):
            run(scope.about(unit), step.then)


@does(script.Check)
def _check(scope: Scope, step: script.Check) -> None:
    for unit in pick(scope, step):
        if scope.battle.is_present(unit) and can_afford(scope.fray, 1):
            asked = checks.Asked(
                scope.rule.key, step.stat, step.difficulty, step.successes, step.extra
            )
            run(
                scope.about(unit),
                step.then if checks.passes(scope.fray, unit, asked) else step.otherwise,
            )
