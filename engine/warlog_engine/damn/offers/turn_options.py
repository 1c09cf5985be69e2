"""The steps of one unit's turn: a quick ability, a square, a facing, an action."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.commands import Activate, Quick, Turn
from warlog_engine.damn.offers import previews
from warlog_engine.damn.rules import moments, movement, paths, turns
from warlog_engine.damn.rules.aiming import Deed, is_hostile
from warlog_engine.damn.rules.movement import Intent, Move
from warlog_engine.damn.scenarios import advice
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.squares import Facing, Rect
from warlog_engine.vocabulary import Refusal, plain

_INTENTS: tuple[Intent, ...] = ("", "run", "charge")


def ways_in(battle: Battle, unit: Unit) -> list[Option]:
    if turns.opens_with_dice(battle, unit):
        label = f"{unit.name} (starts with a roll)"
        return [Option(label, plain(Activate(unit.id)), done=True, piece=unit.id)]
    options = [Option(unit.name, plain(Turn(unit.id)), done=False, piece=unit.id)]
    if any(one.quick for one in unit.kit.abilities.values()) and any(_quick_deeds(battle, unit)):
        label = f"{unit.name}: a quick ability first"
        options.append(Option(label, plain(Quick(unit.id)), done=False, piece=unit.id))
    return options


def _quick_deeds(battle: Battle, unit: Unit) -> Iterator[Deed]:
    here = battle.rect(unit)
    for rule, ability in previews.usable(battle, unit, here, False):
        if ability.quick:
            yield from _first_if_leap(previews.deeds(battle, unit, here, False, rule))


def _first_if_leap(deeds: Iterator[Deed]) -> Iterator[Deed]:
    """Where a leap goes is a step of its own."""
    for deed in deeds:
        yield deed
        if previews.is_leap(deed.action):
            return


def _option(deed: Deed, order: Turn | Quick) -> Option:
    aim, unit = deed.order, deed.at.unit
    order = replace(order, using=aim.using, target=aim.target, at=aim.at)
    if isinstance(order, Turn):
        order = replace(order, action="use" if deed.action else "attack", others=aim.others)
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


def _listed(deed: Deed, order: Turn | Quick) -> Option:
    option = _option(deed, order)
    if not previews.is_leap(deed.action):
        return option
    name = deed.at.unit.kit.abilities[deed.order.using or ""].name
    begun = {key: value for key, value in option.command.items() if key != "at"}
    return Option(f"{name} to…", begun, done=False, note=option.note)


def _landings(
    battle: Battle, prompt: Prompt, unit: Unit, order: Turn | Quick, move: Move
) -> Choice | None:
    ability = unit.kit.abilities.get(order.using or "")
    if ability is None or not previews.is_leap(ability.action) or order.at is not None:
        return None
    found = previews.deeds(battle, unit, move.rect, bool(move.route.cost), order.using)
    options = [replace(_option(deed, order), note="") for deed in found]
    return Choice(prompt.id, "cell", f"{ability.name}: where to?", options) if options else None


def quick_choice(battle: Battle, prompt: Prompt, order: Quick) -> Choice | Refusal:
    unit = turns.check_actor(battle, prompt.seat, order.unit)
    if isinstance(unit, Refusal):
        return unit
    if order == Quick(unit.id) and (
        options := [_listed(d, order) for d in _quick_deeds(battle, unit)]
    ):
        return Choice(prompt.id, "list", f"What does {unit.name} do first?", options)
    deed = turns.check_quick(battle, unit, order)
    if isinstance(deed, Deed):
        return _confirm(prompt, _option(deed, order))
    stay = Move(battle.rect(unit), unit.facing)
    return (deed.code == "bad_aim" and _landings(battle, prompt, unit, order, stay)) or deed


def _confirm(prompt: Prompt, option: Option) -> Choice:
    return Choice(prompt.id, "confirm", option.label, [option])


def turn_choice(battle: Battle, prompt: Prompt, order: Turn) -> Choice | Refusal:
    unit = turns.check_actor(battle, prompt.seat, order.unit)
    if isinstance(unit, Refusal):
        return unit
    if order == Turn(unit.id):
        return first_order(battle, prompt, unit)
    if order.action is not None:
        return _whole(battle, prompt, unit, order)
    order = Turn(unit.id, order.to, order.facing)
    if order.facing is None and unit.profile.size[0] != unit.profile.size[1]:
        return _facings(battle, prompt, unit, order)
    return _actions(battle, prompt, unit, order)


def _whole(battle: Battle, prompt: Prompt, unit: Unit, order: Turn) -> Choice | Refusal:
    plan = turns.check_plan(battle, unit, order)
    if isinstance(plan, turns.Plan):
        return _confirm(prompt, _option(plan.deed, order) if plan.deed else _wait(unit, order))
    move = movement.check_move(battle, unit, order.to, order.facing, "")
    if order.action == "use" and isinstance(move, Move):
        return _landings(battle, prompt, unit, order, move) or plan
    return plan


def first_order(battle: Battle, prompt: Prompt, unit: Unit) -> Choice | Refusal:
    here = battle.rect(unit)
    usual, running, charging = (movement.mobility(battle, unit, intent) for intent in _INTENTS)
    if not usual.reach:
        return _actions(battle, prompt, unit, Turn(unit.id))
    free = running.reach or 0
    furthest = max(free, (charging.reach or 0) * bool(_melee_weapons(unit)))
    found = movement.routes(battle, unit, usual.gait, furthest)
    # The one step that is always allowed is priced at the whole reach.
    near = movement.routes(battle, unit, usual.gait, free) if furthest > free else found
    options, taken = [], movement.taken(battle, unit, furthest // paths.STRAIGHT)
    for cell, route in (found | near).items():
        rect = (*cell, *here[2:])
        if cell != here[:2] and not (
            cell not in taken
            and movement.can_stop(battle, unit, rect, flattens=usual.gait.flattens)
            and (not usual.only_to_cover or movement.is_cover(battle, unit, rect))
            and (cell in near or _can_charge(battle, unit, rect))
        ):
            continue
        verb = "Move" if route.cost <= usual.reach else "Run" if cell in near else "Charge"
        label = f"{verb} {paths.inches(route.cost)} to {cell}" if route.cost else "Stay here"
        command = {"type": "turn", "unit": unit.id, "to": cell}
        group = "" if verb == "Move" else verb
        options.append(Option(label, command, False, cell, here[2:], group=group))
    label = f"Move {unit.name} up to {paths.inches(usual.reach)}"
    return Choice(prompt.id, "cell", label, options, goal=advice.goal(battle, unit))


def _melee_weapons(unit: Unit) -> list[str | None]:
    found = [
        rule for rule, one in unit.kit.abilities.items() if one.weapon and not one.weapon.range
    ]
    return [*([None] if not unit.kit.weapon.range else []), *found]


def _can_charge(battle: Battle, unit: Unit, rect: Rect) -> bool:
    if all(other.side == unit.side for other in moments.near(battle, rect, 1)):
        return False
    return any(any(previews.deeds(battle, unit, rect, True, rule)) for rule in _melee_weapons(unit))


def _facings(battle: Battle, prompt: Prompt, unit: Unit, order: Turn) -> Choice | Refusal:
    if isinstance(move := movement.check_move(battle, unit, order.to, None, "run"), Refusal):
        return move
    options = []
    for facing in sorted(get_args(Facing), key=lambda facing: facing != unit.facing):
        rect = unit.rect_at(move.rect[:2], facing)
        if isinstance(movement.check_move(battle, unit, order.to, facing, "run"), Move):
            command = plain(replace(order, facing=facing))
            label = f"Face {facing}"
            options.append(Option(label, command, False, rect[:2], rect[2:], facing=facing))
    return Choice(prompt.id, "list", f"Which way does {unit.name} face?", options)


def _actions(battle: Battle, prompt: Prompt, unit: Unit, order: Turn) -> Choice | Refusal:
    usual = movement.check_move(battle, unit, order.to, order.facing, "")
    # Running and charging only ever add to a move.
    running, charging = (
        usual
        if isinstance(usual, Move)
        else movement.check_move(battle, unit, order.to, order.facing, intent)
        for intent in _INTENTS[1:]
    )
    options = []
    if isinstance(move := usual if isinstance(usual, Move) else charging, Move):
        moved = bool(move.route.cost)
        rules = [None, *(rule for rule, _ in previews.usable(battle, unit, move.rect, moved))]
        for rule in rules if isinstance(usual, Move) else _melee_weapons(unit):
            found = _first_if_leap(previews.deeds(battle, unit, move.rect, moved, rule))
            options += [_listed(deed, order) for deed in found]
    if isinstance(running, Move):
        options += _waits(battle, unit, replace(order, action="wait"), running)
    if not options and isinstance(usual, Refusal):
        return usual
    return Choice(prompt.id, "list", f"What does {unit.name} do?", options)


def _waits(battle: Battle, unit: Unit, order: Turn, move: Move) -> list[Option]:
    options = [_wait(unit, order)]
    can_turn = order.facing is None and "stunned" not in unit.conditions
    if "flanking" in battle.setup.rules and can_turn and move.rect[2] == move.rect[3]:
        for facing in get_args(Facing):
            if facing != move.facing:
                command = plain(replace(order, facing=facing))
                label = f"End the turn, facing {facing}"
                options.append(Option(label, command, done=True, facing=facing))
    return options


def _wait(unit: Unit, order: Turn) -> Option:
    label = "Stunned: lose the turn" if "stunned" in unit.conditions else "End the turn"
    return Option(label, plain(order), done=True)
