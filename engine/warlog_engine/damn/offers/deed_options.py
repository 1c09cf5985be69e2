"""Attacks and abilities as options, and the steps of those with too many ways to list."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.commands import Quick, Turn
from warlog_engine.damn.offers import joint_deeds, previews
from warlog_engine.damn.rules import movement, turns
from warlog_engine.damn.rules.actions import is_hostile
from warlog_engine.damn.rules.aiming import Deed
from warlog_engine.damn.rules.movement import Move
from warlog_engine.damn.scenarios import advice
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.vocabulary import Refusal, plain

_MOST_LISTED = 24
"""With more ways than this to use Rapid Fire or Coordinate, they are chosen in steps."""


def first_if_leap(deeds: Iterator[Deed]) -> Iterator[Deed]:
    """Where a leap goes is a step of its own."""
    for deed in deeds:
        yield deed
        if previews.is_leap(deed.action):
            return


def _with_aim(deed: Deed, order: Turn) -> Turn:
    aim, action = deed.order, "use" if deed.action else "attack"
    return replace(order, action=action, using=aim.using, others=aim.others, weapon=aim.weapon)


def whole(deed: Deed, order: Turn | Quick) -> Option:
    aim, unit = deed.order, deed.at.unit
    order = replace(order, using=aim.using, target=aim.target, at=aim.at)
    if isinstance(order, Turn):
        order = _with_aim(deed, order)
    note = unit.kit.abilities[aim.using].description if aim.using else ""
    label, cell, size = previews.label(deed), deed.aim[:2], deed.aim[2:]
    plot = deed.at.battle.plot
    if any(plot.are_allied(unit.side, other.side) for other in deed.units):
        label = (
            f"Betray your ally: {label}"
            if deed.action is None or is_hostile(deed.action)
            else label
        )
    odds, advised = previews.odds(deed), advice.on_deed(deed)
    return Option(label, plain(order), True, cell, size, aim.target, odds, note, advice=advised)


def listed(deed: Deed, order: Turn | Quick) -> Option:
    option = whole(deed, order)
    if not previews.is_leap(deed.action):
        return option
    name = deed.at.unit.kit.abilities[deed.order.using or ""].name
    begun = {key: value for key, value in option.command.items() if key != "at"}
    return Option(f"{name} to…", begun, done=False, note=option.note)


def after_move(
    battle: Battle, unit: Unit, order: Turn, move: Move, *, is_charge: bool
) -> list[Option]:
    moved, options = bool(move.route.cost), []
    for rule in [None, *(rule for rule, _ in previews.usable(battle, unit, move.rect, moved))]:
        found = first_if_leap(previews.deeds(battle, unit, move.rect, moved, rule))
        found = filter(_is_melee, found) if is_charge else found
        if rule is None or not joint_deeds.is_joint(unit, rule):
            options += [listed(deed, order) for deed in found]
        elif len(few := list(islice(found, _MOST_LISTED + 1))) <= _MOST_LISTED:
            options += [whole(deed, order) for deed in few]
        else:
            firsts = joint_deeds.Offer(battle, unit, move.rect, moved, rule).first_on_each()
            options += [whole(d, order) for _, d in firsts if not is_charge or _is_melee(d)]
            ability, begun = unit.kit.abilities[rule], plain(replace(order, using=rule))
            options.append(Option(f"{ability.name}, another way…", begun, False, note=ability.text))
    return options


def joint_step(battle: Battle, prompt: Prompt, unit: Unit, order: Turn) -> Choice | Refusal:
    """The target, then for Coordinate one of the two units, and then the rest of the order."""
    move = movement.check_move(battle, unit, order.to, order.facing, "charge")
    if isinstance(move, Refusal):
        return move
    rule = order.using or ""
    offer = joint_deeds.Offer(battle, unit, move.rect, bool(move.route.cost), rule)
    is_charge = isinstance(movement.check_move(battle, unit, order.to, order.facing, ""), Refusal)

    def deeds_on(enemy: Unit) -> Iterator[Deed]:
        return (deed for deed in offer.on(enemy) if not is_charge or _is_melee(deed))

    def step(piece: Unit, partial: Turn) -> Option:
        return Option(piece.name, plain(partial), done=False, piece=piece.id)

    if order.target is None or order.target not in battle.places.rects:
        question = "at which enemy?"
        enemies = [enemy for enemy, _ in offer.first_on_each() if any(deeds_on(enemy))]
        options = [step(enemy, replace(order, target=enemy.id)) for enemy in enemies]
    elif offer.is_volley:
        question = "which second target?"
        options = [whole(deed, order) for deed in deeds_on(battle.units[order.target])]
    elif not order.others:
        question, ids = "by which unit?", offer.helpers(battle.units[order.target])
        options = [step(battle.units[id], replace(order, others=(id,))) for id in ids]
    else:
        question, enemy = "and which other?", battle.units[order.target]
        pairs = [offer.with_pair(enemy, order.others[0], id) for id in offer.helpers(enemy)]
        options = [whole(deed, order) for deed in pairs if deed]
    name = unit.kit.abilities[rule].name
    if not options:
        return Refusal("bad_aim", f"{unit.name} cannot use {name} that way.")
    return Choice(prompt.id, "list", f"{name}: {question}", options)


def _is_melee(deed: Deed) -> bool:
    """Only such an attack may follow a move that is too long for anything but a charge."""
    return turns.intent_of(deed.at.unit, _with_aim(deed, Turn(deed.at.unit.id))) == "charge"
