"""Attacks and abilities as options, and the steps of those with too many ways to list."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.model.commands import Quick, Turn
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.offers import previews
from warlog_engine.damn.rules import candidates, movement, objective_advice, turns
from warlog_engine.damn.rules.aiming import Action
from warlog_engine.damn.rules.legality import is_hostile
from warlog_engine.damn.rules.movement import Move
from warlog_engine.vocabulary import Refusal, Refused, accepted, plain

_MOST_LISTED = 24
"""With more ways than this to use Rapid Fire or Coordinate, they are chosen in steps."""


def first_if_leap(actions: Iterator[Action]) -> Iterator[Action]:
    """Where a leap goes is a step of its own."""
    for action in actions:
        yield action
        if candidates.is_leap(action.spec):
            return


def _with_aim(action: Action, order: Turn) -> Turn:
    aim, verb = action.order, "use" if action.spec else "attack"
    return replace(order, action=verb, using=aim.using, others=aim.others, weapon=aim.weapon)


def whole(action: Action, order: Turn | Quick) -> Option:
    aim, unit = action.order, action.at.unit
    order = replace(order, using=aim.using, target=aim.target, at=aim.at)
    if isinstance(order, Turn):
        order = _with_aim(action, order)
    note = unit.kit.abilities[aim.using].description if aim.using else ""
    label, cell, size = previews.label(action), action.aim[:2], action.aim[2:]
    scenario = action.at.battle.scenario
    hits_ally = scenario.alliances and any(
        scenario.are_allied(unit.side, o.side) for o in action.units
    )
    if hits_ally and (action.spec is None or is_hostile(action.spec)):
        label = f"Betray your ally: {label}"
    odds, advised = previews.odds(action), objective_advice.on_action(action)
    command, rule = plain(order), aim.using or ""
    return Option(
        label, command, True, cell, size, aim.target, odds, note, advice=advised, rule=rule
    )


def listed(action: Action, order: Turn | Quick) -> Option:
    option = whole(action, order)
    if not candidates.is_leap(action.spec):
        return option
    name = action.at.unit.kit.abilities[action.order.using or ""].name
    begun = {key: value for key, value in option.command.items() if key != "at"}
    return Option(f"{name} to…", begun, done=False, note=option.note, rule=option.rule)


def after_move(
    battle: Battle, unit: Unit, order: Turn, move: Move, *, is_charge: bool
) -> list[Option]:
    moved, options = bool(move.route.cost), []
    for rule in [None, *dict(candidates.usable(battle, unit, move.rect, moved))]:
        found = candidates.actions(battle, unit, move.rect, moved, rule)
        found = found if rule is None else first_if_leap(found)
        found = filter(_is_melee, found) if is_charge else found
        if rule is None or not candidates.is_joint(unit, rule):
            for action in found:
                options.append(listed(action, order))
        elif len(few := list(islice(found, _MOST_LISTED + 1))) <= _MOST_LISTED:
            options += [whole(action, order) for action in few]
        else:
            firsts = candidates.JointActions(battle, unit, move.rect, moved, rule).first_on_each()
            options += [whole(one, order) for _, one in firsts if not is_charge or _is_melee(one)]
            ability, begun = unit.kit.abilities[rule], plain(replace(order, using=rule))
            label = f"{ability.name}, another way…"
            options.append(Option(label, begun, False, note=ability.text, rule=rule))
    return options


def joint_step(battle: Battle, prompt: Prompt, unit: Unit, order: Turn) -> Choice:
    """The target, then for Coordinate one of the two units, and then the rest of the order."""
    move = accepted(movement.check_move(battle, unit, order.to, order.facing, "charge"))
    rule = order.using or ""
    offer = candidates.JointActions(battle, unit, move.rect, bool(move.route.cost), rule)
    is_charge = isinstance(movement.check_move(battle, unit, order.to, order.facing, ""), Refusal)

    def actions_on(enemy: Unit) -> Iterator[Action]:
        return (action for action in offer.on(enemy) if not is_charge or _is_melee(action))

    def step(piece: Unit, partial: Turn) -> Option:
        return Option(piece.name, plain(partial), done=False, piece=piece.id)

    if order.target is None or order.target not in battle.places.rects:
        question = "at which enemy?"
        enemies = [enemy for enemy, _ in offer.first_on_each() if any(actions_on(enemy))]
        options = [step(enemy, replace(order, target=enemy.id)) for enemy in enemies]
    elif offer.is_volley:
        question = "which second target?"
        options = [whole(action, order) for action in actions_on(battle.units[order.target])]
    elif not order.others:
        question, ids = "by which unit?", offer.helpers(battle.units[order.target])
        options = [step(battle.units[id], replace(order, others=(id,))) for id in ids]
    else:
        question, enemy = "and which other?", battle.units[order.target]
        pairs = [offer.with_pair(enemy, order.others[0], id) for id in offer.helpers(enemy)]
        options = [whole(action, order) for action in pairs if action]
    name = unit.kit.abilities[rule].name
    if not options:
        raise Refused("bad_aim", f"{unit.name} cannot use {name} that way.")
    return Choice(prompt.id, "list", f"{name}: {question}", options)


def _is_melee(action: Action) -> bool:
    """Only such an attack may follow a move that is too long for anything but a charge."""
    return turns.intent_of(action.at.unit, _with_aim(action, Turn(action.at.unit.id))) == "charge"
