"""Orders for many units at once. Each unit then takes a turn that it could have been given."""

from msgspec.structs import replace

from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.commands import EVERY_KIND, LARGEST_GROUP, CarryOn, Group, Standing
from warlog_engine.damn.model.events import Order
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import effects, group_abilities, phases, rounds, tactics, turns
from warlog_engine.damn.rules.context import Context
from warlog_engine.grids.squares import contains
from warlog_engine.text.placeholders import as_typed
from warlog_engine.text.strings import quoted
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Refusal, Refused

TURNS_PER_COMMAND = 60
"""Standing orders pause after this many, to bound a record's size and the time that it takes."""


def _require_orders(battle: Battle, seat: int, order: str | None, to: Cell | None) -> None:
    if not battle.setup.groups:
        raise Refused("no_groups", "In this battle units are ordered one at a time.")
    turns.require_between_turns(battle, seat)
    if order is None:
        raise Refused("incomplete", 'Give an `order`: "advance", "attack" or "hold".')
    if to is not None and not (
        order == "advance" and contains(terrain.bounds(battle.rows), (*to, 1, 1))
    ):
        raise Refused("bad_aim", "`to` is a square on the table, for an order to advance.")


def grouped_units(battle: Battle, seat: int, order: Group) -> list[Unit]:
    _require_orders(battle, seat, order.order, order.to)
    names = dict.fromkeys(order.units) or battle.forces[seat].ready
    units = [turns.require_actor(battle, seat, name) for name in names]
    return _of_kind(units, order.kind, LARGEST_GROUP)


def with_kind_as_held(battle: Battle, seat: int, order: Group | Standing) -> Group | Standing:
    """A kind is given as it was typed, and its units hold a placeholder for that."""
    if order.kind in ("", EVERY_KIND):
        return order
    names = (unit.profile.name for unit in battle.units.values() if seat in (unit.seat, unit.owner))
    return replace(order, kind=next((n for n in names if as_typed(n) == order.kind), order.kind))


def _of_kind(units: list[Unit], kind: str, most: int | None = None) -> list[Unit]:
    found = [unit for unit in units if kind in ("", EVERY_KIND, unit.profile.name)]
    if not found:
        raise Refused("unknown_unit", f"None of those units is a {quoted(kind)}.")
    return found[:most]


def standing_units(battle: Battle, seat: int, order: Standing) -> list[Unit]:
    _require_orders(battle, seat, order.order, order.to)
    units = []
    for name in dict.fromkeys(order.units):
        if (unit := battle.units.get(name)) is None or not unit.health:
            raise Refused("unknown_unit", f"There is no unit {quoted(name)} in play.")
        if unit.owner != seat:
            why = "is yours for one turn only" if unit.seat == seat else "is not yours to command"
            raise Refused("not_your_unit", f"{unit.name} {why}.")
        units.append(unit)
    mine = (battle.units[id] for id in battle.forces[seat].units)
    return _of_kind(units or [unit for unit in mine if unit.health], order.kind)


def under_orders(battle: Battle, seat: int) -> list[Unit]:
    """Its ready units that have a standing order from it."""
    ready = (battle.units[id] for id in battle.forces[seat].ready)
    return [unit for unit in ready if unit.standing and unit.owner == seat]


def order_group(context: Context, seat: int, order: Group) -> None:
    units = grouped_units(context.battle, seat, order)
    context.play.is_secret = any(unit.hidden for unit in units)
    orders = [(unit, Order(order.order or "hold", order.to)) for unit in units]
    act(context, orders, with_abilities=order.abilities)
    context.play.is_secret |= context.is_cut_short


def set_standing(context: Context, seat: int, order: Standing) -> None:
    battle = context.battle
    units = standing_units(battle, seat, order)
    given = None if order.order is None or order.order == "none" else Order(order.order, order.to)
    # An order says where hidden units are heading, and those that something hidden may stop.
    context.play.is_secret = battle.has_secrets
    audience = battle.team(battle.forces[seat].side) if battle.has_secrets else None
    context.emit(events.StandingSet([unit.id for unit in units], given), audience)
    context.emit(events.CarriedOn(seat, given is not None))


def carry_on(context: Context, seat: int, _: CarryOn) -> None:
    _require_orders(context.battle, seat, "hold", None)
    if not under_orders(context.battle, seat):
        raise Refused("no_orders", "None of your units that can act now has a standing order.")
    context.emit(events.CarriedOn(seat))


def standing_orders(battle: Battle) -> list[tuple[Unit, Order]]:
    """Those that run next by themselves."""
    if battle.active is not None or not battle.forces[battle.to_act].carrying_on:
        return []
    units = under_orders(battle, battle.to_act)[:LARGEST_GROUP]
    return [(unit, unit.standing) for unit in units if unit.standing]


def act(
    context: Context, orders: list[tuple[Unit, Order]], *, with_abilities: bool = False
) -> None:
    battle = context.battle
    ready = battle.forces[battle.to_act].ready
    for unit, order in orders:
        if unit.id not in ready or rounds.is_decided(battle):
            continue
        if battle.active is not None or phases.open_turn(context, unit):
            if battle.setup.movement == "rolled" and order.kind != "hold" and not battle.active:
                turns.stay_active(context, unit)
            boost = group_abilities.quick_boost(battle, unit) if with_abilities else None
            if boost and boost.spec:
                effects.perform(context, boost, boost.spec)
            turn = tactics.turn_for(battle, unit, order)
            # Stepping round a hidden friend would show the enemy where it is.
            plan = turns.check_plan(battle, unit, turn, openly=not unit.hidden)
            if isinstance(plan, Refusal):
                raise RuntimeError(f"a group order came to an illegal turn: {plan.message}")
            if with_abilities:
                plan = group_abilities.improved(battle, unit, plan)
            turns.carry_out(context, unit, plan)
        phases.close_turn(context, unit)
    rounds.advance(context)
