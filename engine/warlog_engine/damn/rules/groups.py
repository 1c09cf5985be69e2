"""Orders for many units at once, and how a unit carries one out by itself."""

from itertools import count

from msgspec.structs import replace

from warlog_engine.damn import events
from warlog_engine.damn.abilities import Weapon
from warlog_engine.damn.commands import EVERY_KIND, LARGEST_GROUP, Group, Standing
from warlog_engine.damn.events import Order
from warlog_engine.damn.offers import previews
from warlog_engine.damn.rules import aiming, moments, movement, paths, pools, rounds, terrain, turns
from warlog_engine.damn.rules.aiming import Aim, Deed
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.movement import Move
from warlog_engine.damn.rules.paths import Route
from warlog_engine.damn.scenarios import advice
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.squares import Rect, contains, distance_squared, within
from warlog_engine.text import quoted
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Refusal

TURNS_PER_COMMAND = 60
"""Standing orders pause after this many, to bound a record's size and the time that it takes."""
_TARGETS_TRIED = 6
_ERRANDS_TRIED = 60
_PLACES_TRIED = 150


def _check_orders(battle: Battle, seat: int, order: str | None, to: Cell | None) -> Refusal | None:
    if not battle.setup.groups:
        return Refusal("no_groups", "In this battle units are ordered one at a time.")
    if refusal := turns.check_turn(battle, seat):
        return refusal
    if battle.active is not None:
        return Refusal("unit_not_ready", f"{battle.active.unit} must finish its turn first.")
    if order is None:
        return Refusal("incomplete", 'Give an `order`: "advance", "attack" or "hold".')
    if to is not None and not (
        order == "advance" and contains(terrain.bounds(battle.rows), (*to, 1, 1))
    ):
        return Refusal("bad_aim", "`to` is a square on the table, for an order to advance.")
    return None


def check_group(battle: Battle, seat: int, order: Group) -> list[Unit] | Refusal:
    if refusal := _check_orders(battle, seat, order.order, order.to):
        return refusal
    units = []
    for name in dict.fromkeys(order.units) or battle.forces[seat].ready:
        if isinstance(unit := turns.check_actor(battle, seat, name), Refusal):
            return unit
        units.append(unit)
    return _of_kind(units, order.kind, LARGEST_GROUP)


def _of_kind(units: list[Unit], kind: str, most: int | None = None) -> list[Unit] | Refusal:
    found = [unit for unit in units if kind in ("", EVERY_KIND, unit.profile.name)]
    return found[:most] or Refusal("unknown_unit", f"None of those units is a {quoted(kind)}.")


def check_standing(battle: Battle, seat: int, order: Standing) -> list[Unit] | Refusal:
    if refusal := _check_orders(battle, seat, order.order, order.to):
        return refusal
    units = []
    for name in dict.fromkeys(order.units):
        if isinstance(unit := turns.own_unit(battle, seat, name), Refusal):
            return unit
        if unit.owner != seat:
            return Refusal("not_your_unit", f"{unit.name} is yours for one turn only.")
        units.append(unit)
    mine = (battle.units[id] for id in battle.forces[seat].units)
    return _of_kind(units or [unit for unit in mine if unit.health], order.kind)


def under_orders(battle: Battle, seat: int) -> list[Unit]:
    """Its ready units that have a standing order from it."""
    ready = (battle.units[id] for id in battle.forces[seat].ready)
    return [unit for unit in ready if unit.standing and unit.owner == seat]


def check_carry_on(battle: Battle, seat: int) -> Refusal | None:
    if refusal := _check_orders(battle, seat, "hold", None):
        return refusal
    if not under_orders(battle, seat):
        return Refusal("no_orders", "None of your units that can act now has a standing order.")
    return None


def order_group(fray: Fray, seat: int, order: Group) -> Refusal | None:
    if isinstance(units := check_group(fray.battle, seat, order), Refusal):
        return units
    fray.play.is_secret = any(unit.hidden for unit in units)
    act(fray, [(unit, Order(order.order or "hold", order.to)) for unit in units])
    return None


def set_standing(fray: Fray, seat: int, order: Standing) -> Refusal | None:
    battle = fray.battle
    if isinstance(units := check_standing(battle, seat, order), Refusal):
        return units
    given = None if order.order is None or order.order == "none" else Order(order.order, order.to)
    # An order says where hidden units are heading.
    fray.play.is_secret = battle.can_hide
    audience = battle.team(battle.forces[seat].side) if battle.can_hide else None
    fray.emit(events.StandingSet([unit.id for unit in units], given), audience)
    fray.emit(events.CarriedOn(seat, given is not None))
    return None


def carry_on(fray: Fray, seat: int) -> Refusal | None:
    if refusal := check_carry_on(fray.battle, seat):
        return refusal
    fray.emit(events.CarriedOn(seat))
    return None


def standing_orders(battle: Battle) -> list[tuple[Unit, Order]]:
    """Those that run next by themselves."""
    if battle.active is not None or not battle.forces[battle.to_act].carrying_on:
        return []
    units = under_orders(battle, battle.to_act)[:LARGEST_GROUP]
    return [(unit, unit.standing) for unit in units if unit.standing]


def act(fray: Fray, orders: list[tuple[Unit, Order]]) -> None:
    battle = fray.battle
    ready = battle.forces[battle.to_act].ready
    for unit, order in orders:
        if unit.id not in ready or rounds.is_decided(battle):
            continue
        if battle.active is not None or turns.open_turn(fray, unit):
            if battle.setup.movement == "rolled" and order.kind != "hold" and not battle.active:
                turns.stay_active(fray, unit)
            turns.carry_out(fray, unit, _plan(battle, unit, order))
        turns.close_turn(fray, unit)
    rounds.advance(fray)


def _plan(battle: Battle, unit: Unit, order: Order) -> turns.Plan:
    stay = Move(battle.rect(unit), unit.facing)
    deed = None if order.kind == "advance" else _best_attack(battle, unit, stay)
    move = stay
    if deed is None and order.kind != "hold":
        goal, gap = _goal(battle, unit, order)
        move = _approach(battle, unit, goal, gap) if goal else stay
        deed = _errand(battle, unit, move) if order.kind == "advance" else None
        deed = deed or _best_attack(battle, unit, move)
    if deed is None and unit.ammo == 0:
        reload = aiming.check_deed(battle, unit, move.rect, move is not stay, Aim("resupply"))
        deed = reload if isinstance(reload, Deed) else None
    return turns.Plan(move, deed)


def _errand(battle: Battle, unit: Unit, move: Move) -> Deed | None:
    """The scenario's action that is most advised, if any is."""
    moved = bool(move.route.cost)
    deeds = (
        deed
        for rule in sorted(battle.plot.rules_on.get("action", ()), key=lambda one: -one.worth)
        for deed in previews.deeds(battle, unit, move.rect, moved, rule.key, _ERRANDS_TRIED)
    )
    return next((deed for deed in deeds if advice.on_deed(deed) > 0), None)


def _weapons(unit: Unit) -> list[tuple[str | None, Weapon]]:
    """Strongest first. Those with only a few uses are left to the player."""
    found = [(rule, a.weapon) for rule, a in unit.kit.abilities.items() if a.weapon and not a.uses]
    weapons: list[tuple[str | None, Weapon]] = [(None, unit.kit.weapon), *found]
    return sorted(weapons, key=lambda pair: -pools.weapon_dice(unit, pair[1]) - pair[1].pierce)


def _goal(battle: Battle, unit: Unit, order: Order) -> tuple[Rect | None, int]:
    if order.kind == "advance" and (
        goal := (*order.to, 1, 1) if order.to else advice.goal(battle, unit)
    ):
        return goal, 0
    here, reach = battle.rect(unit), 0 if unit.ammo == 0 else _weapons(unit)[0][1].range
    enemies = (
        rect
        for id, rect in battle.places.rects.items()
        if _is_quarry(battle, unit, battle.units[id])
        and (reach or unit.airborne or not battle.units[id].airborne)
    )
    nearest = min(enemies, key=lambda rect: distance_squared(here, rect), default=None)
    gap = aiming.range_of(battle, reach)
    # If it is in range and still has no shot, something is in the way.
    return nearest, 1 if nearest and within(here, nearest, gap) else gap


def _is_quarry(battle: Battle, unit: Unit, other: Unit) -> bool:
    is_plain = battle.setup.script is None
    return other.side != unit.side and (is_plain or advice.on_enemy(battle, unit.side, other) >= 0)


def _approach(battle: Battle, unit: Unit, goal: Rect, gap: int) -> Move:
    """Greedy, and cut short, since hundreds of units may do this in a round."""
    here, can = battle.rect(unit), movement.mobility(battle, unit)
    if not can.reach or within(here, goal, gap):
        return Move(here, unit.facing)
    size, flattens, tried = here[2:], can.gait.flattens, count()
    # For a goal that stays put, the way round obstacles is worked out once and kept.
    field = paths.steps_to(battle.rows, replace(can.gait, ease=0), goal) if gap == 0 else {}

    def distance(cell: Cell, _cost: int = 0) -> int:
        return (field.get(cell, 0) << 16) + distance_squared((*cell, *size), goal)

    def is_fit(cell: Cell) -> bool:
        rect = (*cell, *size)
        is_free = movement.has_room if unit.hidden else movement.seems_free
        return is_free(battle, unit, rect, flattens=flattens) and (
            not can.only_to_cover or movement.is_cover(battle, unit, rect)
        )

    def is_done(cell: Cell) -> bool:
        return next(tried) > _PLACES_TRIED or (within((*cell, *size), goal, gap) and is_fit(cell))

    search = movement.search(battle, unit, can.gait, can.reach)
    found = search.run(here[:2], distance, is_done, prunes=False)
    ranked = sorted(found, key=lambda cell: (distance(cell), found[cell].cost))
    to = next(cell for cell in ranked if cell == here[:2] or is_fit(cell))
    rect = (*to, *size)
    route = Route(found[to].cost, found[to].wades, search.path_to(to))
    return Move(rect, movement.natural_facing(unit, here, rect), route, flattens)


def _best_attack(battle: Battle, unit: Unit, move: Move) -> Deed | None:
    for rule, weapon in _weapons(unit):
        about = moments.near(battle, move.rect, aiming.range_of(battle, weapon.range))
        enemies = [other for other in about if _is_quarry(battle, unit, other)]
        enemies.sort(key=lambda other: distance_squared(move.rect, battle.rect(other)))
        enemies = sorted(enemies[:_TARGETS_TRIED], key=lambda e: e.profile.armor + e.health)
        for enemy in sorted(enemies, key=lambda e: -advice.on_enemy(battle, unit.side, e)):
            aim = Aim(rule, at=battle.rect(enemy)[:2]) if weapon.area else Aim(rule, enemy.id)
            deed = aiming.check_deed(battle, unit, move.rect, bool(move.route.cost), aim)
            if isinstance(deed, Deed) and all(
                _is_quarry(battle, unit, other) for other in deed.units
            ):
                return deed
    return None
