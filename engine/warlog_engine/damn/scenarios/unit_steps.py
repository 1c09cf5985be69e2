"""The steps of a scenario's rules that act on units."""

from typing import cast

from warlog_engine.damn.model import events, script
from warlog_engine.damn.model.abilities import Gives, Harm, Weapon
from warlog_engine.damn.model.events import SUCCESS, Modifiers
from warlog_engine.damn.model.state import Unit
from warlog_engine.damn.rules import (
    arrivals,
    combat,
    damage,
    hiding,
    marks,
    morale,
    objectives,
    pools,
    rounds,
)
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.damn.scenarios import marching
from warlog_engine.damn.scenarios.scope import Scope, can_afford, does, pick, places, run
from warlog_engine.view import NEUTRAL

_EFFORT_OF_A_SEARCH = 100


@does(script.Harm)
def _harm(scope: Scope, step: script.Harm) -> None:
    context, battle, rule = scope.context, scope.battle, scope.rule.key
    victims = [unit for unit in pick(scope, step, flushes=True) if not combat.is_immune(unit)]
    if not victims:
        return
    hiding.reveal(context, victims)
    if step.dealt and scope.unit:
        _deal(scope, scope.unit, step, victims)
    elif step.dice:
        nobody = len(battle.setup.sides)
        roll = context.play.roll([(rule, step.dice)], "damage", nobody, need=SUCCESS)
        for victim in (one for one in victims if one.health):
            save = pools.shelter(battle, victim)
            armor = context.roll(victim, save.pool, "armor", save.modifiers.armor_need)
            amount = damage.dealt(roll.result, armor.result, 0, save.modifiers)
            combat.hurt(
                context, victim, amount, rule, None, save.modifiers, (roll.number, armor.number)
            )
    else:
        for victim in (one for one in victims if one.health):
            combat.hurt(context, victim, step.points, rule)


def _deal(scope: Scope, dealer: Unit, step: script.Harm, victims: list[Unit]) -> None:
    """As an ability does. Friends suffer half of an area, and all of what is aimed at them."""
    context, rule = scope.context, scope.rule
    is_area = step.units is not None or step.within is not None
    at = Situation.of(scope.battle, dealer)
    at.using, at.weapon = rule.key, Weapon(range=0 if rule.is_melee else 1)
    if isinstance(rule, script.Rule) and rule.on == "action":
        context.note_harm(dealer, victims, is_attack=False)
    if step.dice:
        harm = Harm(step.dice, friends_in_full=not is_area)
        combat.blast(context, at, pools.blast(at, harm, victims, resisted=True), rule.key)
        return
    for victim in (one for one in victims if one.health):
        modifiers = Modifiers(ally=is_area and victim.side == dealer.side)
        combat.hurt(
            context, victim, damage.share(step.points, ally=modifiers.ally), rule.key, at, modifiers
        )
        morale.note_attack(context, at, victim)


@does(script.Heal)
def _heal(scope: Scope, step: script.Heal) -> None:
    for unit in pick(scope, step):
        if amount := min(step.points, unit.max_health - unit.health):
            scope.context.emit(events.Healed(unit.id, amount, unit.health + amount, scope.rule.key))


@does(script.Mark)
def _mark(scope: Scope, step: script.Mark) -> None:
    rule, gives = scope.rule.key, cast(Gives, step.gives)
    key = f"{rule}/{step.turns}" + "".join(f"/{stat}{gives[stat]:+}" for stat in sorted(gives))
    marks.give(scope.context, pick(scope, step), rule, gives, step.turns, key=key)


@does(script.Unmark)
def _unmark(scope: Scope, step: script.Unmark) -> None:
    rule = script.PREFIX + (step.rule or scope.rule.id)
    for unit in pick(scope, step):
        for key in [key for key, mark in unit.marks.items() if mark.rule == rule]:
            scope.context.emit(events.Marked([unit.id], key))


@does(script.Afflict)
def _afflict(scope: Scope, step: script.Afflict) -> None:
    for unit in pick(scope, step):
        marks.afflict(scope.context, unit, step.condition, step.turns, scope.rule.key)


@does(script.Remove)
def _remove(scope: Scope, step: script.Remove) -> None:
    for unit in pick(scope, step):
        arrivals.remove(scope.context, unit, scope.rule.key)


@does(script.Recruit)
def _recruit(scope: Scope, step: script.Recruit) -> None:
    for unit in pick(scope, step):
        if unit.side != scope.side and not unit.passengers and _is_playing(scope):
            hiding.reveal(scope.context, [unit])
            scope.context.emit(events.Defected(unit.id, scope.seat))


@does(script.Unload)
def _unload(scope: Scope, step: script.Unload) -> None:
    battle = scope.battle
    for carrier in pick(scope, step, flushes=True):
        for passenger in [battle.units[id] for id in carrier.passengers]:
            hiding.put_near(
                scope.context, passenger, battle.rect(carrier), arrivals.NEAR, "unloaded"
            )


def _is_playing(scope: Scope) -> bool:
    return scope.side == NEUTRAL or scope.side in rounds.survivors(scope.battle)


@does(script.Arrive)
def _arrive(scope: Scope, step: script.Arrive) -> None:
    battle = scope.battle
    here = scope.here or objectives.rects_of(
        battle, "middle" if scope.side == NEUTRAL else "home", scope.side
    )
    count = sum(line.count for line in step.units)
    if _is_playing(scope) and can_afford(scope.context, count * _EFFORT_OF_A_SEARCH):
        arrivals.bring(scope.context, scope.seats, step.units, here, battle.scenario.script)


@does(script.March)
def _march(scope: Scope, step: script.March) -> None:
    goals = places(scope.battle, scope.zone if step.to == objectives.HERE else step.to, scope.side)
    if scope.unit is None or not goals or not can_afford(scope.context, _EFFORT_OF_A_SEARCH):
        return
    if marching.march(scope.context, scope.unit, goals):
        run(scope.about(scope.unit), step.blocked)


@does(script.Wander)
def _wander(scope: Scope, step: script.Wander) -> None:
    inside = objectives.rects_of(scope.battle, step.inside or "", scope.side)
    if scope.unit and can_afford(scope.context, _EFFORT_OF_A_SEARCH):
        marching.wander(scope.context, scope.unit, (*inside, scope.battle.setup.map.bounds)[0])
