"""Whether a unit may take an action, and on whom. Nothing hidden is consulted."""

from warlog_engine.damn import abilities
from warlog_engine.damn.abilities import Action, Effect, Weapon
from warlog_engine.damn.rules import aiming, bonuses, joint, movement
from warlog_engine.damn.rules.aiming import Aim, Deed
from warlog_engine.damn.rules.moments import Moment, holds
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.grids.squares import Rect, within
from warlog_engine.vocabulary import Refusal

MOST_SUMMONS = 3


def check_deed(battle: Battle, unit: Unit, standing: Rect, moved: bool, aim: Aim) -> Deed | Refusal:
    ability = unit.kit.abilities.get(aim.using or "")
    if aim.using is None or ability is None or (action := ability.action) is None:
        return aiming.check_attack(battle, unit, standing, moved, aim)
    at = Moment(battle, unit, standing, using=aim.using, moved=moved, hidden=unit.hidden)
    usable = aiming.check_fit(at, attacks=is_hostile(action)) or aiming.check_usable(at, aim.using)
    if isinstance(usable, Refusal):
        return usable
    effect = action.effects[0]
    if isinstance(effect, abilities.Volley):
        return joint.check_volley(at, standing, action, aim)
    if aim.weapon is not None or (aim.others and not isinstance(effect, abilities.Coordinate)):
        return Refusal(
            "bad_aim", f"{ability.name} names no {'`others`' if aim.others else '`weapon`'}."
        )
    deed = _check_action(at, standing, action, aim)
    if isinstance(deed, Deed) and isinstance(effect, abilities.Coordinate):
        return joint.check_coordinate(deed, standing)
    return deed if isinstance(deed, Refusal) else _check_effect(deed, action, effect) or deed


def is_hostile(action: Action) -> bool:
    sides = [action.who.side, *(effect.who.side for effect in action.effects if effect.who)]
    first = action.effects[0]
    is_granted_attack = isinstance(first, abilities.Enact) and first.attacks
    return action.aim in ("enemy", "area") or "enemies" in sides or is_granted_attack


def _check_action(at: Moment, standing: Rect, action: Action, aim: Aim) -> Deed | Refusal:
    battle, unit = at.battle, at.unit
    found = _aim_of(at, standing, action, aim)
    if isinstance(found, Refusal):
        return found
    rect, target = found
    name = target.name if target else "That place"
    at.weapon = Weapon(range=max(action.range, 1), tags=action.tags)
    refusal = aiming.check_range(at, standing, rect, action.range, name)
    # What is done to an enemy needs to be seen, and what is thrown goes over all but smoke.
    if action.aim in ("enemy", "area"):
        needs = aiming.sight_of([target] if target else [])
        refusal = refusal or aiming.check_sight(at, standing, rect, name, needs)
    elif isinstance(action.effects[0], abilities.Lay) and rect != standing:
        refusal = refusal or aiming.check_sight(at, standing, rect, name, "air")
    if refusal:
        return refusal
    subject = Moment(battle, target or unit, rect)
    if not holds(action.on, subject, aim.using or ""):
        text = unit.kit.abilities[aim.using or ""].text
        return Refusal("bad_target", f"{name} will not do. {text}")
    at.foe, at.foe_rect = target, rect if target else None
    deed = Deed(at, aim, rect, aiming.select(at, action.who, rect), action)
    if action.who.side != "self" and not deed.units:
        return Refusal("bad_target", "There is nobody for that to affect.")
    if action.aim == "area" and all(other.side == unit.side for other in deed.units):
        return Refusal("bad_target", "An area must cover at least one enemy.")
    return deed


def _aim_of(
    at: Moment, standing: Rect, action: Action, aim: Aim
) -> tuple[Rect, Unit | None] | Refusal:
    battle, unit = at.battle, at.unit
    if action.aim == "none":
        is_aimed = aim.target is not None or aim.at is not None
        return (
            Refusal("bad_aim", "That ability is aimed at nothing.")
            if is_aimed
            else (standing, None)
        )
    if action.aim == "area":
        area = aiming.check_area(at, standing, aim, action.area)
        return area if isinstance(area, Refusal) else (area, None)
    if action.aim == "place":
        if aim.at is None or aim.target is not None:
            return Refusal("bad_aim", "Give `at`, the square that it goes to.")
        rect = unit.rect_at(aim.at)
        is_near = within((*standing[:2], 1, 1), (*aim.at, 1, 1), action.range)
        if rect == standing or not is_near or not movement.has_room(battle, unit, rect):
            return Refusal("bad_aim", f"{unit.name} cannot go to {aim.at} that way.")
        return movement.check_jump(battle, unit, rect) or (rect, None)
    if action.aim == "fallen":
        fallen = battle.units.get(aim.target or "")
        if not (fallen and fallen.fell_at) or fallen.health or fallen.revived or aim.at is not None:
            return Refusal("bad_target", "Give `target`: a slain unit that has not been revived.")
        if fallen.side != unit.side:
            return Refusal("bad_target", f"{fallen.name} is not on your side.")
        return fallen.fell_at, fallen
    target = (
        aiming.check_enemy(at, aim, action.range)
        if action.aim == "enemy"
        else aiming.named_unit(at, aim)
    )
    if isinstance(target, Refusal):
        return target
    if action.aim == "ally" and target.side != unit.side:
        return Refusal("bad_target", f"{target.name} is not on your side.")
    return standing if target is unit else battle.rect(target), target


def _check_effect(deed: Deed, action: Action, effect: Effect) -> Refusal | None:
    battle, unit, target = deed.at.battle, deed.at.unit, deed.at.foe
    match effect:
        case abilities.Board() if target is not None:
            is_own = target is not unit and target.owner == unit.owner == unit.seat == target.seat
            if not is_own or len(target.passengers) >= bonuses.has(battle, target, "carries"):
                return Refusal("no_room", f"{target.name} has no room for {unit.name}.")
        case abilities.Heal() | abilities.Revive() if target and target.profile.is_structure:
            return Refusal("bad_target", f"{target.name} is a structure, and cannot be healed.")
        case abilities.Revive() if target is not None:
            summoner = next((u for u in battle.units.values() if target.id in u.summons), None)
            return _check_summons(battle, summoner) if summoner else None
        case abilities.Summon():
            return _check_summons(battle, unit)
        case abilities.Enact(shoots=True):
            return aiming.check_ammo(unit)
    if any(map(shields, action.effects)) and all(was_shielded(battle, u) for u in deed.units):
        return Refusal("too_soon", f"{unit.name} cannot be untargetable two turns running.")
    return None


def summons_left(battle: Battle, unit: Unit) -> int:
    return MOST_SUMMONS - sum(bool(battle.units[id].health) for id in unit.summons)


def _check_summons(battle: Battle, unit: Unit) -> Refusal | None:
    if summons_left(battle, unit) <= 0:
        return Refusal("not_now", f"{unit.name} already has {MOST_SUMMONS} summoned units.")
    return None


def shields(effect: Effect) -> bool:
    """Whether it makes a unit untargetable."""
    is_immunity = isinstance(effect, abilities.Boost) and "immune" in effect.gives
    return is_immunity or isinstance(effect, abilities.Hide)


def was_shielded(battle: Battle, unit: Unit) -> bool:
    """Whether it has been made untargetable too lately to be made so again."""
    return unit.shielded_in > 0 and unit.shielded_in >= battle.round - 1
