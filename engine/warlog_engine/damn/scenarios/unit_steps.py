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
from warlog_engine.damn.scenarios import marching, table_steps
from warlog_engine.damn.scenarios.scope import Scope, can_afford, pick
from warlog_engine.view import NEUTRAL

EFFORT_OF_A_SEARCH = 100


def do(scope: Scope, step: script.Step) -> None:
    context, battle, rule = scope.context, scope.battle, scope.rule.key
    match step:
        case script.Harm():
            _harm(scope, step)
        case script.Heal():
            for unit in pick(scope, step):
                if amount := min(step.points, unit.max_health - unit.health):
                    context.emit(events.Healed(unit.id, amount, unit.health + amount, rule))
        case script.Mark():
            gives = cast(Gives, step.gives)
            amounts = "".join(f"/{stat}{gives[stat]:+}" for stat in sorted(gives))
            key = f"{rule}/{step.turns}{amounts}"
            marks.give(context, pick(scope, step), rule, gives, step.turns, key=key)
        case script.Unmark():
            giver = script.PREFIX + (step.rule or scope.rule.id)
            for unit in pick(scope, step):
                marks.remove(context, [unit], giver)
        case script.Afflict():
            for unit in pick(scope, step):
                marks.afflict(context, unit, step.condition, step.turns, rule)
        case script.Remove():
            for unit in pick(scope, step):
                arrivals.remove(context, unit, rule)
        case script.Recruit():
            for unit in pick(scope, step):
                if unit.side != scope.side and not unit.passengers and _is_playing(scope):
                    hiding.reveal(context, [unit])
                    context.emit(events.Defected(unit.id, scope.seat))
        case script.Unload():
            for carrier in pick(scope, step, flushes=True):
                hiding.unload(context, carrier, arrivals.NEAR)
        case script.Arrive():
            usual = "middle" if scope.side == NEUTRAL else "home"
            here = scope.here or objectives.rects_of(battle, usual, scope.side)
            count = sum(line.count for line in step.units)
            if _is_playing(scope) and can_afford(context, count * EFFORT_OF_A_SEARCH):
                arrivals.bring(context, scope.seats, step.units, here, battle.scenario.script)
        case script.Wander():
            areas = objectives.rects_of(battle, step.inside or "", scope.side)
            if scope.unit and can_afford(context, EFFORT_OF_A_SEARCH):
                marching.wander(context, scope.unit, areas or (battle.setup.map.bounds,))
        case _:
            table_steps.do(scope, step)


def _harm(scope: Scope, step: script.Harm) -> None:
    context, battle, rule = scope.context, scope.battle, scope.rule.key
    victims = [unit for unit in pick(scope, step, flushes=True) if not combat.is_immune(unit)]
    if not victims:
        return
    hiding.reveal(context, victims)
    if step.dealt and scope.unit:
        _deal(scope, scope.unit, step, victims)
    elif step.dice:
        roll = context.play.roll([(rule, step.dice)], "damage", battle.neutral_seat, need=SUCCESS)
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
        context.note_harm(at, victims, is_attack=False)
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


def _is_playing(scope: Scope) -> bool:
    return scope.side == NEUTRAL or scope.side in rounds.survivors(scope.battle)
