"""What follows a command by itself: the staging, standing orders, and the neutral forces."""

from warlog_engine.damn.events import Order
from warlog_engine.damn.rules import deployment, effects, groups, rounds
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios import advice, running, staging
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.play import Play
from warlog_engine.view import NEUTRAL


def fray_of(battle: Battle, play: Play) -> Fray:
    return Fray(battle, play, effects.react, running.unfold)


def resume(fray: Fray) -> None:
    """After anything but a unit's turn, which may have left nobody to take the next."""
    battle = fray.battle
    fray.unfold()
    if not battle.round:
        deployment.begin_if_ready(fray)
    elif rounds.is_decided(battle) or not (battle.active or battle.forces[battle.to_act].ready):
        rounds.advance(fray)


def settle(fray: Fray, *, by_standing_orders: bool = True) -> None:
    battle = fray.battle
    if battle.setup.script is not None and not battle.plot.is_staged and battle.is_mustered:
        staging.set_stage(fray)
        deployment.begin_if_ready(fray)
    left = groups.TURNS_PER_COMMAND * by_standing_orders
    while battle.result is None and battle.round:
        force = battle.forces[battle.to_act]
        if force.side == NEUTRAL and not battle.is_directed:
            units = (
                [battle.units[battle.active.unit]]
                if battle.active
                else [battle.units[id] for id in force.ready]
            )
            run_neutrals(fray, units)
        elif left > 0 and (orders := groups.standing_orders(battle)):
            groups.act(fray, orders)
            left -= len(orders)
        else:
            return


def run_neutrals(fray: Fray, units: list[Unit]) -> None:
    groups.act(fray, [(unit, _instinct(fray.battle, unit)) for unit in units])


def _instinct(battle: Battle, unit: Unit) -> Order:
    if "guard" in unit.profile.tags:
        return Order("hold")
    return Order("advance" if advice.goal(battle, unit) else "attack")
