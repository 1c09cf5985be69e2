"""Prompts, and the step-by-step choices that answer them."""

from functools import lru_cache

from msgspec.structs import replace

from warlog_engine.choices import Choice, NamedPool, Odds, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn import catalogue, combat, deployment, movement, pools, turns
from warlog_engine.damn.commands import Activate, Deploy, DeployRest, PickSquad, Turn
from warlog_engine.damn.profiles import Army, Facing, Setup
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.odds import at_least, percent, ratio
from warlog_engine.squares import Rect, squares
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Command, Json, Refusal, plain, pool_size

_FACINGS: tuple[Facing, ...] = ("north", "east", "south", "west")
_DEPLOY_REST = {"type": "deploy_rest"}


@lru_cache(maxsize=64)
def legal_squads(setup: Setup, side: int) -> dict[str, Army]:
    return {
        name: army
        for name, army in catalogue.ready_made().items()
        if deployment.check_army(setup, side, army) is None
    }


def waiting(battle: Battle) -> list[Prompt]:
    if battle.result is not None:
        return []
    if battle.round:
        return [_turn_prompt(battle)]
    if None in battle.reserves:
        return [
            Prompt(f"muster-{seat}", seat, "muster", "Choose your squad", _any_squad(battle, seat))
            for seat, reserve in enumerate(battle.reserves)
            if reserve is None
        ]
    return [
        Prompt(f"deploy-{seat}-{len(reserve)}", seat, "deploy", "Deploy your units", _DEPLOY_REST)
        for seat, reserve in enumerate(battle.reserves)
        if reserve
    ]


def _any_squad(battle: Battle, seat: int) -> Json:
    first = next(iter(legal_squads(battle.setup, battle.side_of[seat])), None)
    return plain(PickSquad(first)) if first else {"type": "concede"}


def _turn_prompt(battle: Battle) -> Prompt:
    active = battle.active
    unit = battle.units[active.unit if active else next(iter(battle.sides[battle.to_act].ready))]
    wait = {"type": "turn", "unit": unit.id, "action": "wait"}
    if active:
        return Prompt(
            f"orders-{battle.turns}", unit.seat, "turn", f"Order {unit.name}", wait, unit.id
        )
    return Prompt(f"turn-{battle.turns}", unit.seat, "turn", "Choose a unit to act", wait)


def next_choice(battle: Battle, prompt: Prompt, partial: Command | None) -> Choice | Refusal:
    if partial is None:
        return _first_choice(battle, prompt)
    if isinstance(partial, Turn):
        return _turn_choice(battle, prompt, partial)
    if isinstance(partial, Deploy):
        return _deploy_choice(battle, prompt, partial)
    # The rest are whole commands, offered at the first step.
    if isinstance(partial, PickSquad | DeployRest | Activate):
        for option in _first_choice(battle, prompt).options:
            if option.command == plain(partial):
                return Choice(prompt.id, "confirm", option.label, [option])
    return Refusal("wrong_phase", f"That is not among your options now: {prompt.label.lower()}.")


def _first_choice(battle: Battle, prompt: Prompt) -> Choice:
    if prompt.kind == "muster":
        squads = [
            Option(f"{army.name}: {catalogue.describe(army)}", plain(PickSquad(name)), done=True)
            for name, army in legal_squads(battle.setup, battle.side_of[prompt.seat]).items()
        ]
        return Choice(prompt.id, "list", prompt.label, squads)
    if prompt.kind == "deploy":
        return Choice(prompt.id, "piece", prompt.label, _deploy_units(battle, prompt.seat))
    if battle.active is not None:
        return _first_order(battle, prompt, battle.units[battle.active.unit])
    ready = [battle.units[unit] for unit in battle.sides[battle.to_act].ready]
    return Choice(prompt.id, "piece", prompt.label, [_unit_option(battle, unit) for unit in ready])


def _deploy_units(battle: Battle, seat: int) -> list[Option]:
    options = [Option("Deploy the rest for me", _DEPLOY_REST, done=True)]
    fits: dict[tuple[Cell, str], bool] = {}
    for unit_id in battle.reserves[seat] or ():
        unit = battle.units[unit_id]
        shape = (unit.profile.size, unit.profile.domain)
        if shape not in fits:
            fits[shape] = any(deployment.free_places(battle, unit))
        if fits[shape]:
            options.append(Option(unit.name, plain(Deploy(unit.id)), done=False, piece=unit.id))
    return options


def _deploy_choice(battle: Battle, prompt: Prompt, order: Deploy) -> Choice | Refusal:
    unit = deployment.check_reserve(battle, prompt.seat, order.unit)
    if isinstance(unit, Refusal):
        return unit
    if order.to is not None:
        placed = deployment.check_place(battle, unit, order)
        if isinstance(placed, Refusal):
            return placed
        label = f"Deploy {unit.name} at {order.to}"
        return Choice(prompt.id, "confirm", label, [Option(label, plain(order), done=True)])
    options = [
        Option(f"At {rect[:2]}", plain(Deploy(unit.id, rect[:2])), True, rect[:2], rect[2:])
        for rect in deployment.free_places(battle, unit)
    ]
    return Choice(prompt.id, "cell", f"Where does {unit.name} deploy?", options)


def _unit_option(battle: Battle, unit: Unit) -> Option:
    if turns.opens_with_dice(battle, unit):
        label = f"{unit.name} (starts with a roll)"
        return Option(label, plain(Activate(unit.id)), done=True, piece=unit.id)
    return Option(unit.name, plain(Turn(unit.id)), done=False, piece=unit.id)


def _turn_choice(battle: Battle, prompt: Prompt, order: Turn) -> Choice | Refusal:
    unit = turns.check_actor(battle, prompt.seat, order.unit)
    if isinstance(unit, Refusal):
        return unit
    if order == Turn(unit.id):
        return _first_order(battle, prompt, unit)
    move = turns.check_move(battle, unit, order)
    if isinstance(move, Refusal):
        return move
    if order.action is not None:
        attack = turns.check_action(battle, unit, move, order)
        if isinstance(attack, Refusal):
            return attack
        option = _attack(battle, unit, move.rect, order, *attack) if attack else _wait(unit, order)
        return Choice(prompt.id, "confirm", option.label, [option])
    if order.facing is None and unit.profile.size[0] != unit.profile.size[1]:
        return _facings(battle, prompt, unit, order, move.rect[:2])
    return _actions(battle, prompt, unit, move.rect, order)


def _first_order(battle: Battle, prompt: Prompt, unit: Unit) -> Choice:
    here, reach = battle.rect(unit), turns.reach(battle, unit)
    if not reach:
        return _actions(battle, prompt, unit, here, Turn(unit.id))
    options = [
        Option(
            f"Move {movement.inches(route.cost)} to {cell}" if route.cost else "Stay here",
            {"type": "turn", "unit": unit.id, "to": cell},
            done=False,
            cell=cell,
            size=here[2:],
        )
        for cell, route in movement.routes(battle, unit, reach).items()
        if movement.has_room(battle, unit, (*cell, *here[2:]))
    ]
    return Choice(prompt.id, "cell", f"Move {unit.name} up to {movement.inches(reach)}", options)


def _facings(battle: Battle, prompt: Prompt, unit: Unit, order: Turn, to: Cell) -> Choice:
    options = []
    for facing in sorted(_FACINGS, key=lambda facing: facing != unit.facing):
        rect = unit.rect_at(to, facing)
        if movement.has_room(battle, unit, rect):
            command = plain(replace(order, facing=facing))
            options.append(Option(f"Face {facing}", command, False, to, rect[2:]))
    return Choice(prompt.id, "list", f"Which way does {unit.name} face?", options)


def _actions(battle: Battle, prompt: Prompt, unit: Unit, standing: Rect, order: Turn) -> Choice:
    options = []
    seen: set[tuple[str, ...]] = set()
    for target, at in () if "stunned" in unit.conditions else _aims(battle, unit, standing):
        attack = combat.check_attack(battle, unit, standing, target, at)
        if isinstance(attack, Refusal):
            continue
        # Areas that catch the same units are the same attack, so one is enough.
        caught = tuple(victim.id for victim in attack[1])
        if caught not in seen:
            seen.add(caught)
            aimed = replace(order, action="attack", target=target, at=at)
            options.append(_attack(battle, unit, standing, aimed, *attack))
    options.append(_wait(unit, replace(order, action="wait", target=None, at=None)))
    return Choice(prompt.id, "list", f"What does {unit.name} do?", options)


def _aims(battle: Battle, unit: Unit, standing: Rect) -> list[tuple[str | None, Cell | None]]:
    area = unit.profile.area
    nearby = battle.places.near(standing, max(1, unit.profile.range) + area)
    enemies = [other for other in nearby if battle.units[other].side != unit.side]
    if not area:
        return [(enemy, None) for enemy in enemies]
    corners: dict[Cell, None] = {}
    for enemy in enemies:
        x, y, width, height = battle.places.rects[enemy]
        touching = (x - area + 1, y - area + 1, width + area - 1, height + area - 1)
        corners |= dict.fromkeys(squares(touching))
    return [(None, corner) for corner in corners]


def _wait(unit: Unit, order: Turn) -> Option:
    label = "Stunned: lose the turn" if "stunned" in unit.conditions else "End the turn"
    return Option(label, plain(order), done=True)


def _attack(
    battle: Battle, unit: Unit, standing: Rect, order: Turn, aim: Rect, victims: list[Unit]
) -> Option:
    pool = pools.attack_pool(battle, unit, standing)
    attack = NamedPool("Attack", pool_size(pool), pools.named(pool, unit))
    odds = []
    for victim in victims:
        pool = pools.armor_pool(battle, victim, unit)
        armor = NamedPool("Armor", pool_size(pool), pools.named(pool, victim))
        ally = victim.side == unit.side
        chances, summary = _damage_chances(attack.dice, armor.dice, ally, victim.health)
        label = f"Damage to {'your own ' * ally}{victim.name}"
        odds.append(Odds(label, victim.id, [attack, armor], chances, summary))
    names = " and ".join(victim.name for victim in victims)
    label = f"Shell {names}" if order.at else f"Attack {names}"
    return Option(label, plain(order), True, aim[:2], aim[2:], order.target, tuple(odds))


@lru_cache(maxsize=4096)
def _damage_chances(attack: int, armor: int, ally: bool, health: int) -> tuple[dict[str, str], str]:
    odds = pools.damage_odds(attack, armor, ally=ally)
    mean = sum(damage * chance for damage, chance in odds.items())
    return (
        {str(damage): ratio(chance) for damage, chance in odds.items()},
        f"{percent(at_least(odds, 1))} to wound, {percent(at_least(odds, health))} to slay, "
        f"{float(mean):.2f} on average",
    )
