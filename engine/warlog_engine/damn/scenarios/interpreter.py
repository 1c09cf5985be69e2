"""Firing a scenario's rules, and the steps that steer them.

Rules fire in the order that they are written, for each role and then each zone. What a rule causes
is dealt with after it, and so chains never nest.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from warlog_engine.damn.model import events, script, terrain
from warlog_engine.damn.model.scenario_state import use
from warlog_engine.damn.model.script import Rule, Scripted
from warlog_engine.damn.model.state import Unit
from warlog_engine.damn.rules import (
    aiming,
    alliances,
    attacks,
    hiding,
    objectives,
    rounds,
    unit_checks,
)
from warlog_engine.damn.rules.context import Context, Occurrence
from warlog_engine.damn.scenarios import marching, unit_steps
from warlog_engine.damn.scenarios.scope import (
    Scope,
    can_afford,
    pick,
    places,
    starts_attacks,
    whereabouts,
)
from warlog_engine.view import NEUTRAL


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
        holder, *_ = (zone.claim and objectives.holders(battle, zone.id, NEUTRAL)) or [NEUTRAL]
        friends = (holder, *scenario.allies(holder))
        if holder != NEUTRAL and scenario.owners.get(zone.id) not in friends:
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
                    here = objectives.rects_of(battle, zone, side)
                    yield Scope(context, rule, side, here=here, zone=zone)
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
                scope = Scope(
                    context, rule, unit.side, unit, target, here, zone, weapon=occurrence.weapon
                )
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


def run(scope: Scope, steps: Sequence[script.Step]) -> None:
    for step in steps:
        if scope.battle.result is not None or not can_afford(scope.context, 1):
            return
        if (inner := scope.of_step(step)) is None:
            continue
        if scope.unit and _may_attack(scope, step):
            if not _can_attack(scope.rule, scope.unit):
                if isinstance(step, script.Harm):
                    continue
            elif _has_a_target(inner, step):
                hiding.reveal(scope.context, [scope.unit])
                if not scope.rule.is_melee:
                    attacks.spend_shot(scope.context, scope.unit)
                scope, inner = (replace(one, has_attacked=True) for one in (scope, inner))
        _do(inner, step)


def _may_attack(scope: Scope, step: script.Step) -> bool:
    """An attack begins with its first die, so that a miss costs a shot too."""
    is_first = not (scope.has_attacked or isinstance(step, script.If))
    return is_first and starts_attacks(scope.rule) and any(script.dealt_in([step]))


def _can_attack(rule: Scripted, unit: Unit) -> bool:
    return "stunned" not in unit.conditions and (rule.is_melee or not aiming.check_ammo(unit))


def _has_a_target(scope: Scope, step: script.Step) -> bool:
    if isinstance(step, script.Harm):
        return bool(pick(scope, step, flushes=True))
    return isinstance(step, script.Somewhere) or any(
        (inner := scope.of_step(harm)) and pick(inner, harm) for harm in script.dealt_in([step])
    )


def _do(scope: Scope, step: script.Step) -> None:
    context, battle, rule = scope.context, scope.battle, scope.rule.key
    match step:
        case script.Say():
            _say(scope, step)
        case script.If():
            run(scope, step.then if scope.meets(step.when) else step.otherwise)
        case script.Roll():
            face = context.play.roll([(rule, 1)], "event", scope.seat).result
            for result in step.table:
                if face in result.faces:
                    run(scope, result.then)
        case script.Somewhere():
            cells = terrain.land_in(battle.rows, scope.here or (battle.setup.map.bounds,))
            if cells and can_afford(context, len(cells) // 10):
                cell = context.roll_among(cells, rule, "square", scope.seat)
                run(replace(scope, here=((*cell, 1, 1),)), step.then)
        case script.Each():
            for unit in pick(scope, step):
                if battle.is_present(unit):
                    run(scope.about(unit), step.then)
        case script.Check():
            for unit in pick(scope, step):
                if battle.is_present(unit) and can_afford(context, 1):
                    is_passed = unit_checks.passes(context, unit, step, rule, step.extra)
                    run(scope.about(unit), step.then if is_passed else step.otherwise)
        case script.March():
            to = scope.zone if step.to == objectives.HERE else step.to
            if scope.unit and (goals := places(battle, to, scope.side)):
                can_go = can_afford(context, unit_steps.EFFORT_OF_A_SEARCH)
                if can_go and marching.march(context, scope.unit, goals):
                    run(scope.about(scope.unit), step.blocked)
        case _:
            unit_steps.do(scope, step)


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
