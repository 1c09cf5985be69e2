"""What follows a command or a withdrawal: the staging, standing orders, and the neutral forces."""

from warlog_engine.damn.model import events
from warlog_engine.damn.model.events import Order
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import (
    deployment,
    groups,
    mustering,
    objective_advice,
    rounds,
    staging,
)
from warlog_engine.damn.rules.context import Context
from warlog_engine.view import NEUTRAL


def resume(context: Context) -> None:
    """After anything but a unit's turn, which may have left nobody to take the next."""
    battle = context.battle
    context.run_script()
    if not battle.round:
        deployment.begin_if_ready(context)
    elif rounds.is_decided(battle) or not (battle.active or battle.forces[battle.to_act].ready):
        rounds.advance(context)


def settle(context: Context, *, by_standing_orders: bool = True) -> None:
    battle = context.battle
    if battle.setup.script is not None and not battle.scenario.is_staged and battle.is_mustered:
        staging.set_stage(context)
        deployment.begin_if_ready(context)
    left = groups.TURNS_PER_COMMAND * by_standing_orders
    while battle.result is None and battle.round:
        force = battle.forces[battle.to_act]
        if force.side == NEUTRAL and not battle.referee_runs_neutrals:
            ids = [battle.active.unit] if battle.active else list(force.ready)
            run_neutrals(context, [battle.units[id] for id in ids])
        elif left > 0 and force.carrying_on and (orders := groups.standing_orders(battle)):
            groups.act(context, orders)
            left -= len(orders)
        else:
            return


def staying(battle: Battle) -> list[int]:
    return sorted({force.side for force in battle.players if not force.withdrawn})


def withdraw(context: Context, side: int) -> None:
    battle = context.battle
    for unit in battle.units.values():
        if unit.side == side and unit.seat != unit.owner:
            context.emit(events.Controlled(unit.id, unit.owner))
    for name in [name for name, zone in battle.zones.items() if zone.side == side]:
        context.emit(events.ZoneSet(name))
    context.emit(events.Withdrew(side))
    if len(sides := staying(battle)) == 1:
        context.emit(events.Decided("concession", sides[0]))
    elif battle.mustering:
        mustering.muster_if_ready(battle, context.play)
    else:
        resume(context)
    settle(context, by_standing_orders=False)


def run_neutrals(context: Context, units: list[Unit]) -> None:
    groups.act(context, [(unit, _neutral_order(context.battle, unit)) for unit in units])


def _neutral_order(battle: Battle, unit: Unit) -> Order:
    if "guard" in unit.profile.tags:
        return Order("hold")
    return Order("advance" if objective_advice.goal(battle, unit) else "attack")
