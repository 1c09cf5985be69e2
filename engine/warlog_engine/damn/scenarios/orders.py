"""What a player may do in their turn besides ordering units: a scenario's orders, and alliances."""

from warlog_engine.damn.model import events
from warlog_engine.damn.model.commands import MAX_STORY, Ally, Decree
from warlog_engine.damn.model.scenario_state import use
from warlog_engine.damn.model.script import Rule
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import alliances, objectives, predicates, turns
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.damn.scenarios.interpreter import run
from warlog_engine.damn.scenarios.scope import Scope
from warlog_engine.text.strings import quoted, text_fault
from warlog_engine.view import NEUTRAL
from warlog_engine.vocabulary import Refusal, Refused, accepted


def _require_timing(battle: Battle, seat: int) -> None:
    turns.require_turn(battle, seat)
    if battle.forces[seat].side == NEUTRAL:
        raise Refused("not_allowed", "Neutral forces give no orders and make no alliances.")
    turns.require_between_turns(battle, seat)


def available(battle: Battle, side: int) -> dict[str, Rule]:
    scenario = battle.scenario
    return {r.id: r for r in scenario.rules_on.get("order", ()) if scenario.is_for(r.roles, side)}


def check_rule(battle: Battle, seat: int, id: str) -> Rule | Refusal:
    side = battle.forces[seat].side
    _require_timing(battle, seat)
    if (rule := available(battle, side).get(id)) is None:
        known = ", ".join(available(battle, side))
        return Refusal(
            "unknown_order", f"You have no order {quoted(id)}{known and '; try ' + known}."
        )
    last = battle.scenario.fired.get(use(rule.key, side))
    if last is not None and (rule.once or last == battle.round):
        return Refusal(
            "used_up", f"{rule.name} is given once a {'battle' if rule.once else 'round'}."
        )
    when = objectives.bound(rule.when, side, "")
    if battle.round % rule.every or not predicates.side_holds(when, battle, side):
        return Refusal("not_now", f"{rule.name} cannot be given now. {rule.text}".strip())
    return rule


def targets(battle: Battle, seat: int, rule: Rule) -> list[Unit]:
    """Its own units in plain sight."""
    units = (battle.units[id] for id in battle.places.rects)
    return [
        unit
        for unit in units
        if unit.seat == seat
        and not unit.is_inert
        and predicates.holds(rule.target or (), Situation.of(battle, unit))
    ]


def require_legal(battle: Battle, seat: int, order: Decree) -> Rule:
    rule = accepted(check_rule(battle, seat, order.order))
    if rule.target is None and order.unit is not None:
        raise Refused("bad_aim", f"{rule.name} names no `unit`.")
    if rule.target is not None and order.unit not in [u.id for u in targets(battle, seat, rule)]:
        raise Refused("bad_target", f"Give `unit`: one of yours that {rule.name} can be for.")
    if order.story and not rule.story:
        raise Refused("bad_text", f"{rule.name} takes no `story`.")
    if fault := order.story and text_fault("story", order.story, MAX_STORY):
        raise Refused("bad_text", fault)
    return rule


def decree(context: Context, seat: int, order: Decree) -> None:
    battle, side = context.battle, context.battle.forces[seat].side
    rule = require_legal(battle, seat, order)
    context.emit(events.RuleUsed(rule.key, side, is_order=True, story=order.story))
    scope = Scope(context, rule, side, giver=seat)
    run(scope.about(battle.units[order.unit]) if order.unit else scope, rule.then)


def ally(context: Context, seat: int, order: Ally) -> None:
    battle, side = context.battle, context.battle.forces[seat].side
    _require_timing(battle, seat)
    accepted(alliances.check(battle, side, order.side))
    alliances.offer(context, side, order.side)
