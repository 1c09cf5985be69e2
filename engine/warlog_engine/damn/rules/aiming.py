"""Whether a unit may attack with a weapon, and whom it would catch. Nothing hidden is consulted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn.model import terrain
from warlog_engine.damn.model.abilities import Ability, ActionBar, ActionSpec, Weapon, Who
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import bonuses, paths, pools, predicates, sight
from warlog_engine.damn.rules.combat import is_immune
from warlog_engine.damn.rules.predicates import Situation, holds
from warlog_engine.grids.squares import Facing, Rect, contains, distance_squared, within
from warlog_engine.text.strings import quoted
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Refusal

Sight = Literal["air", "line"]
"""What must be clear to reach a target."""

STORM_RANGE = 8
_FITNESS = frozenset(get_args(ActionBar))


class Aim(Struct, frozen=True):
    """What a command says of its action."""

    using: str | None = None
    target: str | None = None
    at: Cell | None = None
    others: tuple[str, ...] = ()
    weapon: str | None = None


class Action(Struct, frozen=True):
    """An attack or an ability that is allowed."""

    at: Situation
    order: Aim
    aim: Rect
    units: list[Unit]
    """Those in plain sight whom it would affect."""
    spec: ActionSpec | None = None
    """None for an attack with a weapon."""
    parts: list["Action"] | None = None
    """The attacks that a volley or a combined attack is made of."""
    facing: Facing | None = None
    """If the player has said."""
    free_by: str = ""
    """For a free attack, the ability that gives it."""

    @property
    def affected(self) -> list[Unit]:
        """Its `units`, once for each of its `parts` that catches them."""
        return [unit for part in self.parts for unit in part.units] if self.parts else self.units


def check_usable(at: Situation, rule: str) -> Ability | Refusal:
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


def weapons(unit: Unit) -> list[tuple[str | None, Weapon]]:
    """Strongest first, without those that have only a few uses. None is the unit's own."""
    found = [(rule, a.weapon) for rule, a in unit.kit.abilities.items() if a.weapon and not a.uses]
    every: list[tuple[str | None, Weapon]] = [(None, unit.kit.weapon), *found]
    return sorted(every, key=lambda pair: -strength(unit, pair[1]))


def strength(unit: Unit, weapon: Weapon) -> int:
    return pools.weapon_dice(unit, weapon) + weapon.pierce


def weapon_of(unit: Unit, rule: str | None) -> Weapon | None:
    ability = unit.kit.abilities.get(rule or "")
    return unit.kit.weapon if rule is None else ability.weapon if ability else None


def check_fit(at: Situation, *, attacks: bool, is_free: bool = False) -> Refusal | None:
    """What takes a unit's action away leaves it a free attack."""
    unit = at.unit
    if "stunned" in unit.conditions:
        return Refusal("stunned", f"{unit.name} is stunned: it can only wait this turn.")
    fitness = bonuses.gather(at, _FITNESS)
    if not (fitness or unit.conditions):
        return None
    idle = [("suppression", 1)] * ("suppressed" in unit.conditions) + fitness.pool("no_action")
    if barred := idle * (not is_free) + fitness.pool("no_attack") * attacks:
        why = bonuses.rule_name(at.battle, barred[0][0])
        return Refusal("cannot_act", f"{unit.name} cannot do that this turn, because of {why}.")
    return None


def check_attack(
    battle: Battle, unit: Unit, standing: Rect, moved: bool, aim: Aim
) -> Action | Refusal:
    at = Situation(battle, unit, standing, using=aim.using, moved=moved, hidden=unit.hidden)
    if refusal := check_fit(at, attacks=True):
        return refusal
    ability = None if aim.using is None else check_usable(at, aim.using)
    if isinstance(ability, Refusal):
        return ability
    if aim.others or aim.weapon is not None:
        return Refusal("bad_aim", "An attack names no `others` or `weapon`.")
    weapon = ability.weapon if ability and ability.weapon else unit.kit.weapon
    return _check_shot(at, standing, weapon, aim, weapon.range)


def check_free_attack(
    battle: Battle, unit: Unit, standing: Rect, foe: Unit, rule: str, reach: int | None
) -> Action | Refusal:
    """One that an ability gives, with its weapon or else the unit's, and perhaps at its `reach`."""
    own = unit.kit.abilities[rule].weapon
    weapon, aim = own or unit.kit.weapon, Aim(rule if own else None, foe.id)
    at = Situation(battle, unit, standing, using=aim.using)
    action = check_fit(at, attacks=True, is_free=True) or _check_shot(
        at, standing, replace(weapon, area=0), aim, weapon.range if reach is None else reach
    )
    return action if isinstance(action, Refusal) else replace(action, free_by=rule)


def attacks_on(
    battle: Battle, unit: Unit, standing: Rect, moved: bool, rule: str | None, enemy: Unit
) -> Iterator[Action | Refusal]:
    """With an area, one for each way of laying it over the enemy."""
    side, rect = (weapon_of(unit, rule) or Weapon()).area, battle.rect(enemy)
    corners = dict.fromkeys([rect[:2], *paths.touching(rect, (side, side))]) if side else ()
    for aim in [Aim(rule, at=corner) for corner in corners] or [Aim(rule, enemy.id)]:
        yield check_attack(battle, unit, standing, moved, aim)


def check_ammo(unit: Unit, shots: int = 1) -> Refusal | None:
    if unit.ammo is None or unit.ammo >= shots:
        return None
    left = "has only one shot left" if unit.ammo else "is out of ammo"
    return Refusal("no_ammo", f"{unit.name} {left}.")


def _check_shot(
    at: Situation, standing: Rect, weapon: Weapon, aim: Aim, reach: int
) -> Action | Refusal:
    battle, unit = at.battle, at.unit
    if pools.weapon_dice(unit, weapon) == 0:
        return Refusal("unarmed", f"{unit.name} has no Damage, so it cannot attack.")
    if weapon.range and (refusal := check_ammo(unit)):
        return refusal
    at.weapon = weapon
    if weapon.area:
        return _check_shell(at, standing, weapon.area, aim, reach)
    target = check_enemy(at, aim, weapon.range)
    if isinstance(target, Refusal):
        return target
    rect, name, caught = battle.rect(target), target.name, [target]
    too_far = check_range(at, standing, rect, reach, name)
    if refusal := too_far or check_sight(at, standing, rect, name, sight_of(target)):
        return refusal
    if weapon.radius:
        about = battle.near(rect, weapon.radius)
        caught += exposed(
            at, [other for other in about if other is not unit and other is not target]
        )
    at.foe, at.foe_rect = target, rect
    return Action(at, aim, rect, caught)


def _check_shell(
    at: Situation, standing: Rect, side: int, aim: Aim, reach: int
) -> Action | Refusal:
    battle, unit, name = at.battle, at.unit, "That area"
    rect = check_area(at, standing, aim, side)
    if isinstance(rect, Refusal):
        return rect
    caught = harmable(other for other in battle.near(rect, 0) if other is not unit)
    if all(other.side == unit.side for other in caught):
        return Refusal("bad_target", "An area must cover at least one enemy.")
    too_far = check_range(at, standing, rect, reach, name)
    if refusal := too_far or check_sight(at, standing, rect, name, sight_of(*caught)):
        return refusal
    caught = exposed(at, caught)
    if (foe := next((other for other in caught if other.side != unit.side), None)) is None:
        return Refusal("no_sight", f"Smoke hides every enemy in that area from {unit.name}.")
    at.foe, at.foe_rect = foe, battle.rect(foe)
    return Action(at, aim, rect, caught)


def harmable(units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if not is_immune(unit)]


def exposed(at: Situation, units: Iterable[Unit]) -> list[Unit]:
    """Those that the blast of an attack can harm. It reaches nobody whom smoke hides."""
    return [unit for unit in harmable(units) if not sight.is_screened(at, at.battle.rect(unit))]


def check_area(at: Situation, standing: Rect, aim: Aim, side: int) -> Rect | Refusal:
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


def named_unit(at: Situation, aim: Aim) -> Unit | Refusal:
    if aim.target is None or aim.at is not None:
        return Refusal("bad_aim", f"{at.unit.name} aims at one unit: give `target`, its id.")
    if aim.target not in at.battle.places.rects and aim.target != at.unit.id:
        return Refusal("unknown_unit", f"There is no unit {quoted(aim.target)} on the table.")
    return at.battle.units[aim.target]


def check_enemy(at: Situation, aim: Aim, reach: int) -> Unit | Refusal:
    target = named_unit(at, aim)
    if isinstance(target, Refusal):
        return target
    if target.side == at.unit.side:
        return Refusal("bad_target", f"{target.name} is on your own side.")
    if target.airborne and reach == 0:
        return Refusal("bad_target", f"Melee cannot reach {target.name}, which is airborne.")
    if is_immune(target):
        return Refusal("bad_target", f"{target.name} cannot be attacked this round.")
    return target


def sight_of(*units: Unit) -> Sight:
    for unit in units:
        if not unit.airborne:
            return "line"
    return "air" if units else "line"


def range_of(battle: Battle, printed: int) -> int:
    return (min(printed, STORM_RANGE) if battle.setup.weather == "storm" else printed) or 1


def check_range(
    at: Situation, standing: Rect, aim: Rect, printed: int, name: str
) -> Refusal | None:
    if not within(standing, aim, reach := range_of(at.battle, printed)):
        limit = f"{reach}″" if reach > 1 else "adjacent squares"
        return Refusal("out_of_range", f"{name} is out of range: {at.unit.name} reaches {limit}.")
    return None


def check_sight(
    at: Situation, standing: Rect, aim: Rect, name: str, needs: Sight
) -> Refusal | None:
    is_clear = needs == "air" or at.unit.airborne or sight.sees(at.battle.rows, standing, aim)
    if sight.is_screened(at, aim) or not is_clear:
        return Refusal("no_sight", f"{name} is out of the line of sight of {at.unit.name}.")
    return None


def select(at: Situation, who: Who, aim: Rect, path: Sequence[Rect] = ()) -> list[Unit]:
    """Hidden units are among them only for what reaches a whole army."""
    battle, source = at.battle, at.unit
    if who.side == "self":
        return [source]
    if who.side == "target":
        if at.foe is None or (who.others and at.foe is source):
            return []
        return [at.foe] if holds(who.when, Situation.of(battle, at.foe)) else []
    units: Iterable[Unit] = filter(battle.is_present, battle.units.values())
    if who.within is not None:
        centres = path if who.of == "path" else [aim if who.of == "aim" else at.rect]
        about = {o.id: o for rect in centres for o in battle.near(rect, who.within)}
        # It is judged where it will be standing.
        about.pop(source.id, None)
        units = [source] * (who.of == "self") + list(about.values())
        if who.of == "aim":
            units = exposed(at, units)
    found = list(predicates.chosen(battle, who, source, units))
    return (harmable(found) if who.side in ("enemies", "all") else found)[: who.most or None]
