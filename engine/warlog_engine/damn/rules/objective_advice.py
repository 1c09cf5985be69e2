"""What the objectives ask of a unit. Bots and group orders go by it, and it reads no secret."""

from warlog_engine.damn.model.script import Goal, Rule
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import objectives, predicates, sight
from warlog_engine.damn.rules.aiming import Action
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect, distance_squared, grown
from warlog_engine.view import NEUTRAL

HUNTED, SPARED = 2, -1


def on_enemy(battle: Battle, side: int, enemy: Unit) -> int:
    scenario = battle.scenario
    if side < len(scenario.script.roles):
        role, at = scenario.script.roles[side], Situation.of(battle, enemy)
        if role.hunts and predicates.holds(role.hunts, at):
            return HUNTED
        if role.spares and predicates.holds(role.spares, at):
            return SPARED
    is_harmless = enemy.is_inert or scenario.are_allied(side, enemy.side)
    return SPARED if is_harmless and side != NEUTRAL else 0


def on_action(action: Action) -> int:
    battle, unit = action.at.battle, action.at.unit
    rule = battle.scenario.by_key.get(action.order.using or "")
    if isinstance(rule, Rule):
        zone = predicates.zone_for(action.at, rule) or ""
        is_advised = predicates.holds(objectives.bound(rule.advised, unit.side, zone), action.at)
        return rule.worth if is_advised and rule.worth else SPARED
    if battle.setup.script is None:
        return 0
    victims = action.affected
    verdicts = [on_enemy(battle, unit.side, other) for other in victims if other.side != unit.side]
    return SPARED if SPARED in verdicts else max(verdicts, default=0)


def goal(battle: Battle, unit: Unit) -> Rect | None:
    """Where it should be: anywhere that overlaps this."""
    here = battle.rect(unit)
    for one in battle.scenario.script.goals:
        at = Situation(battle, unit, here)
        if (
            battle.scenario.is_for(one.roles, unit.side)
            and (one.roles or unit.side != NEUTRAL)
            and predicates.holds(objectives.bound(one.when, unit.side, ""), at)
            and (found := [rect for name in one.to for rect in _places(at, here, one, name)])
        ):
            if one.spread:
                return found[int(unit.id[1:]) % len(found)]
            return min(found, key=lambda rect: distance_squared(here, rect))
    return None if unit.side == NEUTRAL else battle.setup.map.objective


def _places(at: Situation, here: Rect, goal: Goal, name: str) -> list[Rect]:
    battle, unit, bounds = at.battle, at.unit, at.battle.setup.map.bounds
    where = objectives.bound(goal.where, unit.side, name)
    if zone := objectives.rects_of(battle, name, unit.side):
        return list(zone) if predicates.holds(where, at) else []
    items = [item for item in battle.scenario.items.values() if item.kind == name]
    loose = [grown(item.rect, 1, bounds) for item in items if item.carrier is None]
    others = [battle.units[item.carrier] for item in items if item.carrier]
    return loose + [
        grown(rect, _keeping_off(battle, unit, here, other), bounds)
        for other in (others if items else objectives.tagged(battle, name))
        if other is not unit
        and (rect := battle.places.rects.get(other.id))
        and predicates.holds(where, Situation.of(battle, other))
    ]


def _keeping_off(battle: Battle, unit: Unit, here: Rect, other: Unit) -> int:
    """Two thirds of its range is in range at the corners too."""
    if other.side == unit.side:
        return 2
    is_shot = on_enemy(battle, unit.side, other) == HUNTED and (
        unit.airborne or sight.sees(battle.rows, here, battle.rect(other))
    )
    return max(1, is_shot * (2 * unit.profile.range // 3))
