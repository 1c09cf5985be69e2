"""One unit's turn: its conditions, a move, an action, the end phase."""

from msgspec import Struct

from warlog_engine.damn import combat, events, movement, pools, rounds
from warlog_engine.damn.commands import Activate, Turn
from warlog_engine.damn.profiles import Facing
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.damn.terrain import can_stand
from warlog_engine.play import Play
from warlog_engine.squares import Rect
from warlog_engine.text import quoted
from warlog_engine.vocabulary import Refusal

_HALF_INCHES_PER_M = {"3in": 6, "6in": 12, "1in": 2}
_STAY = movement.Route(0, wades=False)


class Move(Struct, frozen=True):
    rect: Rect
    facing: Facing
    route: movement.Route


def own_unit(battle: Battle, seat: int, unit_id: str) -> Unit | Refusal:
    unit = battle.units.get(unit_id)
    if unit is None:
        return Refusal("unknown_unit", f"There is no unit {quoted(unit_id)}.")
    if unit.seat != seat:
        return Refusal("not_your_unit", f"{unit.name} is not yours to command.")
    return unit


def check_actor(battle: Battle, seat: int, unit_id: str) -> Unit | Refusal:
    if battle.round == 0:
        return Refusal("wrong_phase", "Units act only once both armies are deployed.")
    if battle.side_of[seat] != battle.to_act:
        return Refusal("not_your_turn", "It is the other side's turn.")
    unit = own_unit(battle, seat, unit_id)
    if isinstance(unit, Refusal):
        return unit
    if battle.active is not None and battle.active.unit != unit.id:
        busy = battle.units[battle.active.unit]
        return Refusal("unit_not_ready", f"{busy.name} must finish its turn first.")
    if unit.id not in battle.sides[unit.side].ready:
        if unit.id not in battle.places.rects:
            return Refusal("unit_not_ready", f"{unit.name} is not on the table.")
        if unit.spent:
            return Refusal("unit_not_ready", f"{unit.name} has already acted this round.")
        return Refusal(
            "unit_not_ready", f"Units of Notoriety {battle.band} act before {unit.name} does."
        )
    return unit


def reach(battle: Battle, unit: Unit) -> int | None:
    """How far a unit may move this turn, or None while its Movement has yet to be rolled."""
    if battle.active is not None:
        return battle.active.reach
    if "stunned" in unit.conditions or unit.profile.movement == 0:
        return 0
    per_point = _HALF_INCHES_PER_M.get(battle.setup.movement)
    return None if per_point is None else unit.profile.movement * per_point


def opens_with_dice(battle: Battle, unit: Unit) -> bool:
    afflicted = any(condition in pools.CONDITION_DICE for condition in unit.conditions)
    return battle.active is None and (afflicted or reach(battle, unit) is None)


def check_move(battle: Battle, unit: Unit, order: Turn) -> Move | Refusal:
    here = battle.rect(unit)
    to = order.to or here[:2]
    moving, turning = to != here[:2], order.facing not in (None, unit.facing)
    if "stunned" in unit.conditions and (moving or turning or order.action == "attack"):
        return Refusal("stunned", f"{unit.name} is stunned: it can only wait this turn.")
    if not (moving or turning):
        return Move(here, unit.facing, _STAY)
    facing = order.facing or _natural_facing(unit, here, unit.rect_at(to))
    rect = unit.rect_at(to, facing)
    if not can_stand(battle.setup.map, rect, unit.profile.domain):
        return Refusal("impassable", f"{unit.name} cannot stand at {to}: check ground and edges.")
    if not movement.has_room(battle, unit, rect):
        return Refusal("occupied", f"Another unit is in the way at {to}.")
    if not moving:
        return Move(rect, facing, _STAY)
    allowed = reach(battle, unit)
    if allowed is None:
        return Refusal("roll_first", f"Movement is rolled: activate {unit.name} before moving it.")
    route = movement.routes(battle, unit, allowed, to).get(to)
    if route is None:
        return Refusal(
            "too_far", f"{unit.name} has no route to {to} within {movement.inches(allowed)}."
        )
    return Move(rect, facing, route)


def _natural_facing(unit: Unit, start: Rect, towards: Rect) -> Facing:
    """Units turn by themselves, unless turning would change the squares they cover."""
    width, depth = unit.profile.size
    return movement.heading(start, towards, unit.facing) if width == depth else unit.facing


def activate(battle: Battle, seat: int, order: Activate, play: Play) -> Refusal | None:
    unit = check_actor(battle, seat, order.unit)
    if isinstance(unit, Refusal):
        return unit
    if battle.active is not None:
        return Refusal("unit_not_ready", f"{unit.name} has already begun its turn.")
    _suffer_conditions(unit, play)
    if unit.health == 0:
        _end_turn(battle, unit, play)
        return None
    allowed = reach(battle, unit)
    if allowed is None:
        pool = [("movement", unit.profile.movement)]
        allowed = 2 * play.roll(pool, "movement", seat, piece=unit.id).result
    play.emit(events.Activated(unit.id, allowed))
    return None


def take_turn(battle: Battle, seat: int, order: Turn, play: Play) -> Refusal | None:
    unit = check_actor(battle, seat, order.unit)
    if isinstance(unit, Refusal):
        return unit
    move = check_move(battle, unit, order)
    if isinstance(move, Refusal):
        return move
    attack = check_action(battle, unit, move, order)
    if isinstance(attack, Refusal):
        return attack

    if battle.active is None:
        _suffer_conditions(unit, play)
    if unit.health:
        _move(battle, unit, move, play)
        if attack is not None:
            aim, victims = attack
            facing = order.facing or _natural_facing(unit, move.rect, aim)
            play.emit(events.Attacked(unit.id, facing, order.target, order.at))
            combat.strike(battle, unit, victims, play)
    _end_turn(battle, unit, play)
    return None


def check_action(
    battle: Battle, unit: Unit, move: Move, order: Turn
) -> tuple[Rect, list[Unit]] | Refusal | None:
    if order.action == "attack":
        return combat.check_attack(battle, unit, move.rect, order.target, order.at)
    if order.action is None:
        return Refusal("incomplete", 'A turn needs an `action`: "attack" or "wait".')
    if order.target is not None or order.at is not None:
        return Refusal("bad_aim", "A unit that waits aims at nothing.")
    return None


def _suffer_conditions(unit: Unit, play: Play) -> None:
    for condition, dice in pools.CONDITION_DICE.items():
        if condition in unit.conditions:
            pool = [(str(condition), dice)]
            rolled = play.roll(pool, condition, unit.seat, piece=unit.id, need=pools.SUCCESS)
            combat.hurt(unit, rolled.result, condition, play)


def _move(battle: Battle, unit: Unit, move: Move, play: Play) -> None:
    if move.rect != battle.rect(unit) or move.facing != unit.facing:
        play.emit(events.Moved(unit.id, move.rect[:2], move.facing, move.route.cost))
    if move.route.wades and "burning" in unit.conditions:
        play.emit(events.ConditionSet(unit.id, "burning", 0, "water"))


def _end_turn(battle: Battle, unit: Unit, play: Play) -> None:
    for condition, turns in list(unit.conditions.items()):
        play.emit(events.ConditionSet(unit.id, condition, turns - 1, "end_phase"))
    play.emit(events.TurnEnded(unit.id))
    rounds.advance(battle, play)
