"""Whether the attacks that make up Rapid Fire or Coordinate are allowed, and with what weapons."""

from collections.abc import Iterable

from msgspec.structs import replace

from warlog_engine.damn.model.abilities import HARMFUL, ActionSpec, Weapon
from warlog_engine.damn.model.state import Unit
from warlog_engine.damn.rules import aiming
from warlog_engine.damn.rules.aiming import Action, Aim
from warlog_engine.damn.rules.predicates import NEARBY, Situation
from warlog_engine.grids.squares import Rect, within
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refusal

OWN = "own"
"""How a command names the weapon in a unit's own profile."""
_SHOTS = 2


def _first_allowed(tries: Iterable[Action | Refusal], otherwise: Refusal) -> Action | Refusal:
    """Or else the first refusal."""
    refusals = []
    for one in tries:
        if isinstance(one, Action):
            return one
        refusals.append(one)
    return refusals[0] if refusals else otherwise


def volley_weapons(unit: Unit, named: str | None = None) -> dict[str, Weapon]:
    """The one named; or else those that it picks from by itself, strongest first."""
    found = {rule or OWN: weapon for rule, weapon in aiming.weapons(unit)}
    if named is not None:
        weapon = aiming.weapon_of(unit, None if named == OWN else named)
        found = {named: weapon} if weapon else {}
    return {name: weapon for name, weapon in found.items() if _fires_twice(unit, name)}


def _fires_twice(unit: Unit, name: str) -> bool:
    if (ability := unit.kit.abilities.get(name)) is None:
        return True
    is_short = ability.uses and ability.uses - unit.used.get(name, 0) < _SHOTS
    return not (is_short or ability.quick or ability.rests)


def check_volley(at: Situation, standing: Rect, spec: ActionSpec, aim: Aim) -> Action | Refusal:
    if len(aim.others) > (aim.at is None):
        return Refusal("bad_aim", "`others` names one second target, and only after a `target`.")
    tries = (
        _check_volley_with(at, standing, spec, aim, None if name == OWN else name, weapon)
        for name, weapon in volley_weapons(at.unit, aim.weapon).items()
    )
    lack = f"{at.unit.name} has no {quoted(aim.weapon)} that it can attack with twice."
    return _first_allowed(tries, Refusal("unknown_ability", lack))


def _check_volley_with(
    at: Situation, standing: Rect, spec: ActionSpec, aim: Aim, rule: str | None, weapon: Weapon
) -> Action | Refusal:
    if weapon.range and (refusal := aiming.check_ammo(at.unit, _SHOTS)):
        return refusal
    parts = []
    for target in dict.fromkeys((aim.target, *aim.others)):
        part = _check_shot(at, standing, Aim(rule, target, aim.at), weapon)
        if isinstance(part, Refusal):
            return part
        parts.append(part)
    first, second = parts[0], parts[-1]
    caught = {unit.id: unit for part in parts for unit in part.units}
    return Action(at, aim, first.aim, list(caught.values()), spec, [first, second])


def _check_shot(at: Situation, standing: Rect, aim: Aim, weapon: Weapon) -> Action | Refusal:
    """An area that is aimed at a unit lies where it catches the fewest friends, then most foes."""
    battle, unit = at.battle, at.unit
    if not weapon.area or aim.at is not None:
        return aiming.check_attack(battle, unit, standing, at.moved, aim)
    if isinstance(enemy := aiming.check_enemy(at, aim, weapon.range), Refusal):
        return enemy
    tries = list(aiming.attacks_on(battle, unit, standing, at.moved, aim.using, enemy))
    return min(
        (one for one in tries if isinstance(one, Action)),
        key=lambda action: (
            sum(other.side == unit.side for other in action.units),
            -len(action.units),
        ),
        default=tries[0],
    )


def check_coordinate(action: Action, standing: Rect) -> Action | Refusal:
    """The stronger weapon comes first, since what it ignores or adds holds for both."""
    aim, parts = action.order, []
    for name in sorted(set(aim.others)):
        if isinstance(part := check_helper(action.at, standing, name, aim.target), Refusal):
            return part
        parts.append(part)
    if len(parts) != 2:
        return Refusal("bad_aim", "Name the two units that attack together, as `others`.")
    parts.sort(key=lambda part: -aiming.strength(part.at.unit, part.at.weapon or Weapon()))
    return replace(action, parts=parts)


def check_helper(at: Situation, standing: Rect, name: str, target: str | None) -> Action | Refusal:
    battle = at.battle
    rect = battle.places.rects.get(name)
    helper = battle.units[name] if rect and within(standing, rect, NEARBY) else None
    is_own = helper and helper is not at.unit and helper.seat == at.unit.seat
    if not (rect and helper and is_own) or helper.spent or helper.is_inert:
        return Refusal(
            "bad_aim",
            f"{quoted(name)} is not a unit of yours within {NEARBY}″ that has yet to act.",
        )
    if helper.stress or any(condition in HARMFUL for condition in helper.conditions):
        return Refusal("bad_aim", f"{helper.name} has dice to roll first, so it cannot join in.")
    tries = (
        aiming.check_attack(battle, helper, rect, False, Aim(rule, target))
        for rule, weapon in aiming.weapons(helper)
        if not (weapon.area or weapon.radius)
    )
    lack = f"{helper.name} can only attack an area, so it cannot join in."
    return _first_allowed(tries, Refusal("bad_aim", lack))
