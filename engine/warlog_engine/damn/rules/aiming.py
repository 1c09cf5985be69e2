"""Whether a unit may make an attack or use an ability, and on whom. Nothing hidden is consulted."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn import abilities
from warlog_engine.damn.abilities import Ability, Action, Stat, Weapon, Who
from warlog_engine.damn.rules import bonuses, moments, movement, pools, sight, terrain
from warlog_engine.damn.rules.combat import is_immune
from warlog_engine.damn.rules.moments import NEARBY, Moment, holds
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.squares import Rect, contains, distance_squared, within
from warlog_engine.text import quoted
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Refusal

Sight = Literal["nothing", "air", "line"]
"""What must be clear to reach a target."""

STORM_RANGE = 8
MOST_SUMMONS = 3
_FITNESS: frozenset[Stat] = frozenset(("no_attack", "no_action"))


class Aim(Struct, frozen=True):
    """What a command says of its action."""

    using: str | None = None
    target: str | None = None
    at: Cell | None = None
    others: tuple[str, ...] = ()


class Deed(Struct, frozen=True):
    """An attack or an ability that is allowed."""

    at: Moment
    order: Aim
    aim: Rect
    units: list[Unit]
    """Those in plain sight whom it would affect."""
    action: Action | None = None
    parts: list["Deed"] | None = None
    """The attacks that a volley or a combined attack is made of."""


def check_usable(at: Moment, rule: str) -> Ability | Refusal:
    unit = at.unit
    ability = unit.kit.abilities.get(rule)
    if ability is None or not (ability.weapon or ability.action):
        known = [name for name, one in unit.kit.abilities.items() if one.weapon or one.action]
        hint = f"; try {', '.join(known)}" if known else ""
        return Refusal("unknown_ability", f"{unit.name} has no {quoted(rule)} to use{hint}.")
    if ability.uses and unit.used.get(rule, 0) >= ability.uses:
        return Refusal("used_up", f"{unit.name} has used up {ability.name}.")
    last = unit.used_on.get(rule)
    if (ability.quick and last == unit.turns) or (ability.rests and last == unit.turns - 1):
        return Refusal("too_soon", f"{unit.name} has only just used {ability.name}.")
    if not holds(ability.when, at, rule):
        return Refusal("not_now", f"{unit.name} cannot use {ability.name} now: {ability.text}")
    return ability


def check_deed(battle: Battle, unit: Unit, standing: Rect, moved: bool, aim: Aim) -> Deed | Refusal:
    if "stunned" in unit.conditions:
        return Refusal("stunned", f"{unit.name} is stunned: it can only wait this turn.")
    at = Moment(battle, unit, standing, using=aim.using, moved=moved, hidden=unit.hidden)
    ability = None if aim.using is None else check_usable(at, aim.using)
    if isinstance(ability, Refusal):
        return ability
    fitness = bonuses.gather(at, _FITNESS)
    action = ability.action if ability else None
    barred = [("suppression", 1)] * ("suppressed" in unit.conditions) + fitness.pool("no_action")
    if action is None or is_hostile(action):
        barred += fitness.pool("no_attack")
    if barred:
        why = bonuses.rule_name(battle, barred[0][0])
        return Refusal("cannot_act", f"{unit.name} cannot do that this turn, because of {why}.")
    if action is not None:
        return _check_action(at, standing, action, aim)
    if aim.others:
        return Refusal("bad_aim", "An attack names no `others`.")
    weapon = ability.weapon if ability and ability.weapon else unit.kit.weapon
    return _check_attack(at, standing, weapon, aim)


def is_hostile(action: Action) -> bool:
    sides = [action.who.side, *(effect.who.side for effect in action.effects if effect.who)]
    return action.aim in ("enemy", "area") or "enemies" in sides


def _check_attack(at: Moment, standing: Rect, weapon: Weapon, aim: Aim) -> Deed | Refusal:
    battle, unit = at.battle, at.unit
    if pools.weapon_dice(unit, weapon) == 0:
        return Refusal("unarmed", f"{unit.name} has no Damage, so it cannot attack.")
    if weapon.range and unit.ammo == 0:
        return Refusal("no_ammo", f"{unit.name} is out of ammo.")
    if weapon.area:
        rect = _check_area(at, standing, aim, weapon.area)
        if isinstance(rect, Refusal):
            return rect
        caught = harmable(other for other in moments.near(battle, rect, 0) if other is not unit)
        foe = next((other for other in caught if other.side != unit.side), None)
        if foe is None:
            return Refusal("bad_target", "An area must cover at least one enemy.")
        name, needs = "That area", _sight_of(caught)
    else:
        target = _check_enemy(at, aim, weapon.range)
        if isinstance(target, Refusal):
            return target
        foe, rect, name, caught = target, battle.rect(target), target.name, [target]
        needs = _sight_of(caught)
        if weapon.radius:
            about = moments.near(battle, rect, weapon.radius)
            caught += harmable(other for other in about if other is not unit and other is not foe)
    if refusal := _check_reach(at, standing, rect, weapon.range, name, needs):
        return refusal
    at.foe, at.foe_rect, at.weapon = foe, battle.rect(foe), weapon
    return Deed(at, aim, rect, caught)


def harmable(units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if not is_immune(unit)]


def _check_area(at: Moment, standing: Rect, aim: Aim, side: int) -> Rect | Refusal:
    if aim.at is None or aim.target is not None:
        return Refusal(
            "bad_aim", f"{at.unit.name} aims at an area: give `at`, its top left square."
        )
    rect = (*aim.at, side, side)
    if not contains(terrain.bounds(at.battle.rows), rect):
        return Refusal("bad_aim", "The whole area must lie on the table.")
    if distance_squared(standing, rect) == 0:
        return Refusal("bad_aim", "A unit cannot aim an area at its own squares.")
    return rect


def _named_unit(at: Moment, aim: Aim) -> Unit | Refusal:
    if aim.target is None or aim.at is not None:
        return Refusal("bad_aim", f"{at.unit.name} aims at one unit: give `target`, its id.")
    if aim.target not in at.battle.places.rects and aim.target != at.unit.id:
        return Refusal("unknown_unit", f"There is no unit {quoted(aim.target)} on the table.")
    return at.battle.units[aim.target]


def _check_enemy(at: Moment, aim: Aim, reach: int) -> Unit | Refusal:
    target = _named_unit(at, aim)
    if isinstance(target, Refusal):
        return target
    if target.side == at.unit.side:
        return Refusal("bad_target", f"{target.name} is on your own side.")
    if target.airborne and reach == 0:
        return Refusal("bad_target", f"Melee cannot reach {target.name}, which is airborne.")
    if is_immune(target):
        return Refusal("bad_target", f"{target.name} cannot be attacked this round.")
    return target


def _sight_of(units: list[Unit]) -> Sight:
    return "air" if units and all(unit.airborne for unit in units) else "line"


def range_of(battle: Battle, printed: int) -> int:
    return max(1, min(printed, STORM_RANGE) if battle.setup.weather == "storm" else printed)


def _check_reach(
    at: Moment, standing: Rect, aim: Rect, printed: int, name: str, needs: Sight
) -> Refusal | None:
    battle, unit = at.battle, at.unit
    if not within(standing, aim, reach := range_of(battle, printed)):
        limit = f"{reach}″" if reach > 1 else "adjacent squares"
        return Refusal("out_of_range", f"{name} is out of range: {unit.name} reaches {limit}.")
    if needs == "nothing":
        return None
    is_smoked = printed > 1 and sight.is_smoked(battle.zones.values(), standing, aim)
    if is_smoked or not (needs == "air" or unit.airborne or sight.sees(battle.rows, standing, aim)):
        return Refusal("no_sight", f"{name} is out of the line of sight of {unit.name}.")
    return None


def _check_action(at: Moment, standing: Rect, action: Action, aim: Aim) -> Deed | Refusal:
    battle, unit = at.battle, at.unit
    found = _aim_of(at, standing, action, aim)
    if isinstance(found, Refusal):
        return found
    rect, target = found
    name = target.name if target else "That place"
    # Only what is done to an enemy needs to be seen.
    needs = _sight_of([target] if target else []) if action.aim in ("enemy", "area") else "nothing"
    if refusal := _check_reach(at, standing, rect, action.range, name, needs):
        return refusal
    subject = Moment(battle, target or unit, rect)
    if not holds(action.on, subject, aim.using or ""):
        text = unit.kit.abilities[aim.using or ""].text
        return Refusal("bad_target", f"{name} will not do. {text}")
    at.foe, at.foe_rect = target, rect if target else None
    at.weapon = Weapon(range=max(action.range, 1), tags=action.tags)
    deed = Deed(at, aim, rect, select(at, action.who, rect), action)
    if action.who.side != "self" and not deed.units:
        return Refusal("bad_target", "There is nobody for that to affect.")
    if action.aim == "area" and all(other.side == unit.side for other in deed.units):
        return Refusal("bad_target", "An area must cover at least one enemy.")
    return _check_special(deed, standing, action.effects[0])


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
        area = _check_area(at, standing, aim, action.area)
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
    target = _check_enemy(at, aim, action.range) if action.aim == "enemy" else _named_unit(at, aim)
    if isinstance(target, Refusal):
        return target
    if action.aim == "ally" and target.side != unit.side:
        return Refusal("bad_target", f"{target.name} is not on your side.")
    return standing if target is unit else battle.rect(target), target


def select(at: Moment, who: Who, aim: Rect, path: Sequence[Rect] = ()) -> list[Unit]:
    """Hidden units are among them only for what reaches a whole army."""
    battle, source = at.battle, at.unit
    if who.side == "self":
        return [source]
    if who.side == "target":
        is_fit = (
            at.foe
            and not (who.others and at.foe is source)
            and holds(who.when, moments.moment(battle, at.foe))
        )
        return [at.foe] if at.foe and is_fit else []
    units: Iterable[Unit] = filter(battle.is_present, battle.units.values())
    if who.within is not None:
        centres = path if who.of == "path" else [aim if who.of == "aim" else at.rect]
        about = {o.id: o for rect in centres for o in moments.near(battle, rect, who.within)}
        # It is judged where it will be standing.
        about.pop(source.id, None)
        units = [source] * (who.of == "self") + list(about.values())
    found = list(moments.chosen(battle, who, source, units))
    return (harmable(found) if who.side in ("enemies", "all") else found)[: who.most or None]


def _check_special(deed: Deed, standing: Rect, effect: object) -> Deed | Refusal:
    at, aim = deed.at, deed.order
    battle, unit, target = at.battle, at.unit, at.foe
    if isinstance(effect, abilities.Volley):
        if unit.ammo == 1:
            return Refusal("no_ammo", f"{unit.name} has only one shot left.")
        attacks = [
            check_deed(battle, unit, standing, at.moved, Aim(target=name))
            for name in (aim.target, *(aim.others[:1] or [aim.target]))
        ]
    elif isinstance(effect, abilities.Coordinate):
        attacks = [_check_helper(at, standing, name, aim) for name in dict.fromkeys(aim.others)]
        if len(attacks) != 2:
            return Refusal("bad_aim", "Name the two units that attack together, as `others`.")
    elif aim.others:
        return Refusal("bad_aim", "That ability names no `others`.")
    elif isinstance(effect, abilities.Board) and target is not None:
        is_own = target is not unit and target.owner == unit.owner == unit.seat == target.seat
        if not is_own or len(target.passengers) >= bonuses.has(battle, target, "carries"):
            return Refusal("no_room", f"{target.name} has no room for {unit.name}.")
        return deed
    elif isinstance(effect, abilities.Summon) and living_summons(battle, unit) >= MOST_SUMMONS:
        return Refusal("not_now", f"{unit.name} already has {MOST_SUMMONS} summoned units.")
    else:
        return deed
    refusal = next((attack for attack in attacks if isinstance(attack, Refusal)), None)
    return refusal or replace(deed, parts=[one for one in attacks if isinstance(one, Deed)])


def living_summons(battle: Battle, unit: Unit) -> int:
    return sum(bool(battle.units[id].health) for id in unit.summons)


def _check_helper(at: Moment, standing: Rect, name: str, aim: Aim) -> Deed | Refusal:
    battle = at.battle
    rect = battle.places.rects.get(name)
    helper = battle.units[name] if rect and within(standing, rect, NEARBY) else None
    if not (rect and helper) or helper is at.unit or helper.seat != at.unit.seat or helper.spent:
        return Refusal(
            "bad_aim",
            f"{quoted(name)} is not a unit of yours within {NEARBY}″ that has yet to act.",
        )
    if helper.stress or any(condition in abilities.HARMFUL for condition in helper.conditions):
        return Refusal("bad_aim", f"{helper.name} has dice to roll first, so it cannot join in.")
    return check_deed(battle, helper, rect, False, Aim(target=aim.target))
