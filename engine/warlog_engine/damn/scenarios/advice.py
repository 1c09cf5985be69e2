"""What the objectives ask of a unit. Bots and group orders go by it, and it reads no secret."""

from warlog_engine.damn.rules import moments, sight
from warlog_engine.damn.rules.aiming import Deed
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.scenarios import facts
from warlog_engine.damn.scenarios.script import Goal, Rule
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.grids.squares import Rect, distance_squared, grown
from warlog_engine.view import NEUTRAL

HUNTED, SPARED = 2, -1


def on_enemy(battle: Battle, side: int, enemy: Unit) -> int:
    plot = battle.plot
    if side < len(plot.script.roles):
        role, at = plot.script.roles[side], moments.moment(battle, enemy)
        if role.hunts and moments.holds(role.hunts, at):
            return HUNTED
        if role.spares and moments.holds(role.spares, at):
            return SPARED
    is_harmless = enemy.is_inert or plot.are_allied(side, enemy.side)
    return SPARED if is_harmless and side != NEUTRAL else 0


def on_deed(deed: Deed) -> int:
    battle, unit = deed.at.battle, deed.at.unit
    rule = battle.plot.printed.get(deed.order.using or "")
    if isinstance(rule, Rule):
        zone = moments.zone_for(deed.at, rule) or ""
        is_advised = moments.holds(facts.bound(rule.advised, unit.side, zone), deed.at)
        return rule.worth if is_advised and rule.worth else SPARED
    if battle.setup.script is None:
        return 0
    victims = [other for part in deed.parts or [deed] for other in part.units]
    verdicts = [on_enemy(battle, unit.side, other) for other in victims if other.side != unit.side]
    return SPARED if SPARED in verdicts else max(verdicts, default=0)


def goal(battle: Battle, unit: Unit) -> Rect | None:
    """Where it should be: anywhere that overlaps this."""
    here = battle.rect(unit)
    for one in battle.plot.script.goals:
        at = Moment(battle, unit, here)
        if (
            battle.plot.is_for(one.roles, unit.side)
            and (one.roles or unit.side != NEUTRAL)
            and moments.holds(facts.bound(one.when, unit.side, ""), at)
            and (found := [rect for name in one.to for rect in _places(at, here, one, name)])
        ):
            if one.spread:
                return found[int(unit.id[1:]) % len(found)]
            return min(found, key=lambda rect: distance_squared(here, rect))
    return None if unit.side == NEUTRAL else battle.setup.map.objective


def _places(at: Moment, here: Rect, goal: Goal, name: str) -> list[Rect]:
    battle, unit, bounds = at.battle, at.unit, at.battle.setup.map.bounds
    where = facts.bound(goal.where, unit.side, name)
    if zone := facts.rects_of(battle, name, unit.side):
        return list(zone) if moments.holds(where, at) else []
    items = [item for item in battle.plot.items.values() if item.kind == name]
    loose = [grown((*item.cell, 1, 1), 1, bounds) for item in items if item.carrier is None]
    others = [battle.units[item.carrier] for item in items if item.carrier]
    return loose + [
        grown(rect, _keeping_off(battle, unit, here, other), bounds)
        for other in (others if items else facts.tagged(battle, name))
        if other is not unit
        and (rect := battle.places.rects.get(other.id))
        and moments.holds(where, moments.moment(battle, other))
    ]


def _keeping_off(battle: Battle, unit: Unit, here: Rect, other: Unit) -> int:
    """Two thirds of its range is in range at the corners too."""
    if other.side == unit.side:
        return 2
    is_shot = on_enemy(battle, unit.side, other) == HUNTED and (
        unit.airborne or sight.sees(battle.rows, here, battle.rect(other))
    )
    return max(1, is_shot * (2 * unit.profile.range // 3))
