"""What a player may do in their turn besides ordering units: a scenario's orders, and alliances."""

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.commands import Ally, Decree
from warlog_engine.damn.rules import moments, turns
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios import alliances, events, facts
from warlog_engine.damn.scenarios.plot import use
from warlog_engine.damn.scenarios.scope import Scope, run
from warlog_engine.damn.scenarios.script import Rule
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.text.strings import quoted, text_fault
from warlog_engine.view import NEUTRAL
from warlog_engine.vocabulary import Refusal, plain

MAX_STORY = 300


def _check_moment(battle: Battle, seat: int) -> Refusal | None:
    if refusal := turns.check_turn(battle, seat):
        return refusal
    if battle.forces[seat].side == NEUTRAL:
        return Refusal("not_allowed", "Neutral forces give no orders and make no alliances.")
    if battle.active is not None:
        return Refusal("unit_not_ready", f"{battle.active.unit} must finish its turn first.")
    return None


def _orders(battle: Battle, side: int) -> dict[str, Rule]:
    plot = battle.plot
    return {r.id: r for r in plot.rules_on.get("order", ()) if plot.is_for(r.roles, side)}


def _check_rule(battle: Battle, seat: int, id: str) -> Rule | Refusal:
    side = battle.forces[seat].side
    if refusal := _check_moment(battle, seat):
        return refusal
    if (rule := _orders(battle, side).get(id)) is None:
        known = ", ".join(_orders(battle, side))
        return Refusal(
            "unknown_order", f"You have no order {quoted(id)}{known and '; try ' + known}."
        )
    last = battle.plot.fired.get(use(rule.key, side))
    if last is not None and (rule.once or last == battle.round):
        return Refusal(
            "used_up", f"{rule.name} is given once a {'battle' if rule.once else 'round'}."
        )
    when = facts.bound(rule.when, side, "")
    if battle.round % rule.every or not moments.side_holds(when, battle, side):
        return Refusal("not_now", f"{rule.name} cannot be given now. {rule.text}".strip())
    return rule


def _targets(battle: Battle, seat: int, rule: Rule) -> list[Unit]:
    """Its own units in plain sight."""
    units = (battle.units[id] for id in battle.places.rects)
    return [
        unit
        for unit in units
        if unit.seat == seat
        and not unit.is_inert
        and moments.holds(rule.target or (), moments.moment(battle, unit))
    ]


def _check(battle: Battle, seat: int, order: Decree) -> Rule | Refusal:
    if isinstance(rule := _check_rule(battle, seat, order.order), Refusal):
        return rule
    if rule.target is None and order.unit is not None:
        return Refusal("bad_aim", f"{rule.name} names no `unit`.")
    if rule.target is not None and order.unit not in [u.id for u in _targets(battle, seat, rule)]:
        return Refusal("bad_target", f"Give `unit`: one of yours that {rule.name} can be for.")
    if order.story and not rule.story:
        return Refusal("bad_text", f"{rule.name} takes no `story`.")
    fault = order.story and text_fault("story", order.story, MAX_STORY)
    return Refusal("bad_text", fault) if fault else rule


def decree(fray: Fray, seat: int, order: Decree) -> Refusal | None:
    battle, side = fray.battle, fray.battle.forces[seat].side
    if isinstance(rule := _check(battle, seat, order), Refusal):
        return rule
    fray.emit(events.RuleUsed(rule.key, side, is_order=True, story=order.story))
    scope = Scope(fray, rule, side, giver=seat)
    run(scope.about(battle.units[order.unit]) if order.unit else scope, rule.then)
    return None


def ally(fray: Fray, seat: int, order: Ally) -> Refusal | None:
    battle, side = fray.battle, fray.battle.forces[seat].side
    if refusal := _check_moment(battle, seat) or alliances.check(battle, side, order.side):
        return refusal
    alliances.offer(fray, side, order.side)
    return None


def ways_in(battle: Battle, seat: int) -> list[Option]:
    side, options = battle.forces[seat].side, []
    for rule in _orders(battle, side).values():
        is_open = not isinstance(_check_rule(battle, seat, rule.id), Refusal)
        if is_open and (rule.target is None or _targets(battle, seat, rule)):
            options.append(_option(battle, side, rule, Decree(rule.id)))
    for other in range(len(battle.scores)) if battle.plot.script.alliances else ():
        if not (_check_moment(battle, seat) or alliances.check(battle, side, other)):
            verb = (
                "Accept an alliance with"
                if alliances.is_offered(battle, other, side)
                else "Offer an alliance to"
            )
            label, advice = (
                f"{verb} {battle.plot.role_name(other)}",
                alliances.is_advised(battle, side, other),
            )
            options.append(Option(label, plain(Ally(other)), done=True, advice=int(advice)))
    return options


def _option(battle: Battle, side: int, rule: Rule, order: Decree) -> Option:
    is_advised = moments.side_holds(facts.bound(rule.advised, side, ""), battle, side)
    is_whole = rule.target is None or order.unit is not None
    label = f"{rule.name}: {battle.units[order.unit].name}" if order.unit else rule.name
    return Option(
        label + "…" * (not is_whole),
        plain(order),
        is_whole,
        piece=order.unit,
        note=rule.text,
        advice=rule.worth * is_advised,
        asks="story" * (rule.story and is_whole),
    )


def choice(battle: Battle, prompt: Prompt, order: Decree) -> Choice | Refusal:
    seat, side = prompt.seat, battle.forces[prompt.seat].side
    if isinstance(rule := _check_rule(battle, seat, order.order), Refusal):
        return rule
    if rule.target is not None and order.unit is None and (units := _targets(battle, seat, rule)):
        options = [_option(battle, side, rule, Decree(rule.id, unit.id)) for unit in units]
        return Choice(prompt.id, "piece", f"{rule.name}: for which unit?", options)
    if isinstance(checked := _check(battle, seat, order), Refusal):
        return checked
    option = _option(battle, side, rule, order)
    return Choice(prompt.id, "confirm", option.label, [option])
