"""One unit's turn: its opening dice, quick abilities, a move, an action, and the end phase."""

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn import events
from warlog_engine.damn.abilities import HARMFUL, Volley
from warlog_engine.damn.commands import Activate, Quick, Turn
from warlog_engine.damn.rules import (
    actions,
    aiming,
    attacks,
    effects,
    joint,
    moments,
    morale,
    movement,
    phases,
    rounds,
    walking,
)
from warlog_engine.damn.rules.aiming import Aim, Deed
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.movement import Intent, Move
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refusal


class Plan(Struct, frozen=True):
    move: Move
    deed: Deed | None = None


def own_unit(battle: Battle, seat: int, unit_id: str) -> Unit | Refusal:
    unit = battle.units.get(unit_id)
    if unit is None:
        return Refusal("unknown_unit", f"There is no unit {quoted(unit_id)}.")
    if unit.seat != seat:
        return Refusal("not_your_unit", f"{unit.name} is not yours to command.")
    return unit


def check_turn(battle: Battle, seat: int) -> Refusal | None:
    if battle.round == 0:
        return Refusal("wrong_phase", "Units act only once every army is deployed.")
    if seat != battle.to_act:
        return Refusal("not_your_turn", "It is another player's turn.")
    return None


def check_actor(battle: Battle, seat: int, unit_id: str) -> Unit | Refusal:
    unit = check_turn(battle, seat) or own_unit(battle, seat, unit_id)
    if isinstance(unit, Refusal):
        return unit
    if battle.active is not None:
        busy = battle.units[battle.active.unit]
        if busy is not unit:
            return Refusal("unit_not_ready", f"{busy.name} must finish its turn first.")
    elif unit.id not in battle.forces[seat].ready:
        if not battle.is_present(unit):
            return Refusal("unit_not_ready", f"{unit.name} is not on the table.")
        if unit.spent:
            return Refusal("unit_not_ready", f"{unit.name} has already acted this round.")
        return Refusal(
            "unit_not_ready", f"Units of Notoriety {battle.band} act before {unit.name} does."
        )
    return unit


def opens_with_dice(battle: Battle, unit: Unit) -> bool:
    return battle.active is None and (
        any(condition in HARMFUL for condition in unit.conditions)
        or morale.owed(battle, unit) is not None
        or any(
            not rule.secret and moments.zone_for(moments.moment(battle, unit), rule) is not None
            for rule in battle.plot.rules_on.get("turn_start", ())
        )
        or (battle.setup.movement == "rolled" and movement.mobility(battle, unit).reach is None)
    )


def intent_of(unit: Unit, order: Turn) -> Intent:
    if order.action == "wait":
        return "run"
    weapons = [aiming.weapon_of(unit, order.using)]
    ability = unit.kit.abilities.get(order.using or "")
    if ability and ability.action and isinstance(ability.action.effects[0], Volley):
        weapons = list(joint.volley_weapons(unit, order.weapon).values())
    return "charge" if all(weapon and not weapon.range for weapon in weapons) else ""


def check_plan(battle: Battle, unit: Unit, order: Turn, *, openly: bool = False) -> Plan | Refusal:
    """A move that is made `openly` takes no account of hidden friends."""
    intent = intent_of(unit, order)
    move = movement.check_move(battle, unit, order.to, order.facing, intent, openly=openly)
    if isinstance(move, Refusal):
        return move
    aim = Aim(order.using, order.target, order.at, order.others, order.weapon)
    if order.action is None:
        return Refusal("incomplete", 'A turn needs an `action`: "attack", "use" or "wait".')
    if order.action == "wait":
        is_aimed = aim != Aim()
        return Refusal("bad_aim", "A unit that waits aims at nothing.") if is_aimed else Plan(move)
    deed = actions.check_deed(battle, unit, move.rect, bool(move.route.cost), aim)
    if isinstance(deed, Refusal):
        return deed
    if (deed.action is None) != (order.action == "attack"):
        return Refusal(
            "bad_aim", 'The `action` is "attack" for a weapon, and "use" for an ability.'
        )
    return Plan(move, replace(deed, facing=order.facing))


def check_quick(battle: Battle, unit: Unit, order: Quick) -> Deed | Refusal:
    ability = unit.kit.abilities.get(order.using or "")
    if order.using is None or (ability is not None and not ability.quick):
        return Refusal("not_quick", "Give `using`: an ability that is quick.")
    aim = Aim(order.using, order.target, order.at)
    return actions.check_deed(battle, unit, battle.rect(unit), False, aim)


def check_activate(battle: Battle, seat: int, order: Activate) -> Unit | Refusal:
    unit = check_actor(battle, seat, order.unit)
    if isinstance(unit, Unit) and battle.active is not None:
        return Refusal("unit_not_ready", f"{unit.name} has already begun its turn.")
    return unit


def activate(fray: Fray, seat: int, order: Activate) -> Refusal | None:
    if isinstance(unit := check_activate(fray.battle, seat, order), Refusal):
        return unit
    fray.play.is_secret = unit.hidden
    if phases.open_turn(fray, unit):
        stay_active(fray, unit)
    else:
        _finish(fray, unit)
    return None


def quick(fray: Fray, seat: int, order: Quick) -> Refusal | None:
    battle = fray.battle
    unit = check_actor(battle, seat, order.unit)
    deed = unit if isinstance(unit, Refusal) else check_quick(battle, unit, order)
    if isinstance(deed, Refusal):
        return deed
    unit = deed.at.unit
    fray.play.is_secret = unit.hidden
    if battle.active is None:
        if not phases.open_turn(fray, unit):
            _finish(fray, unit)
            return None
        stay_active(fray, unit)
        deed = check_quick(battle, unit, order)
    _do(fray, unit, deed)
    fray.unfold()
    if not battle.is_present(unit) or unit.seat != battle.to_act or rounds.is_decided(battle):
        _finish(fray, unit)
    return None


def take_turn(fray: Fray, seat: int, order: Turn) -> Refusal | None:
    battle = fray.battle
    unit = check_actor(battle, seat, order.unit)
    if isinstance(unit, Refusal):
        return unit
    plan = check_plan(battle, unit, order)
    if isinstance(plan, Refusal):
        return plan
    fray.play.is_secret, before = unit.hidden, fray.logged
    if battle.active is not None or phases.open_turn(fray, unit):
        if fray.logged != before:
            plan = check_plan(battle, unit, order)
        if isinstance(plan, Refusal):
            # Its opening dice have spoilt the order, so the player is asked again.
            fray.emit(events.Thwarted(unit.id))
            stay_active(fray, unit)
            return None
        carry_out(fray, unit, plan)
        fray.play.is_secret |= fray.is_cut_short
    _finish(fray, unit)
    return None


def stay_active(fray: Fray, unit: Unit) -> None:
    can, rolled, dice = movement.mobility(fray.battle, unit), 0, 0
    if can.reach is None:
        roll = fray.roll(unit, can.pool, "movement", need=0)
        rolled, dice = roll.result, len(roll.faces)
    fray.emit(events.Activated(unit.id, rolled, dice))


def carry_out(fray: Fray, unit: Unit, plan: Plan) -> None:
    battle, deed = fray.battle, plan.deed
    fray.acting.add(unit.id)
    moved, is_upset = walking.walk(fray, unit, plan.move)
    if not battle.is_present(unit) or battle.result is not None:
        return
    if deed is not None:
        again = (
            actions.check_deed(battle, unit, battle.rect(unit), moved, deed.order)
            if is_upset
            else deed
        )
        _do(fray, unit, again)
    elif moved:
        fray.react("ran", moments.moment(battle, unit))


def _do(fray: Fray, unit: Unit, deed: Deed | Refusal) -> None:
    if isinstance(deed, Refusal):
        fray.emit(events.Thwarted(unit.id))
    elif deed.action is not None:
        effects.perform(fray, deed, deed.action)
    else:
        attacks.attack(fray, [deed])


def _finish(fray: Fray, unit: Unit) -> None:
    phases.close_turn(fray, unit)
    rounds.advance(fray)
