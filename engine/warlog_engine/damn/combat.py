"""Attacks: who may be attacked, and what the dice then do."""

from warlog_engine.damn import events, pools
from warlog_engine.damn.profiles import Inflict
from warlog_engine.damn.sight import sees
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.damn.terrain import is_wet
from warlog_engine.play import Play
from warlog_engine.squares import Rect, contains, distance_squared
from warlog_engine.text import quoted
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Refusal

_ADJACENT = 2
"""The squared distance to a square that touches at a corner."""


def in_range(weapon_range: int, standing: Rect, aim: Rect) -> bool:
    return distance_squared(standing, aim) <= max(weapon_range * weapon_range, _ADJACENT)


def check_attack(
    battle: Battle, attacker: Unit, standing: Rect, target: str | None, at: Cell | None
) -> tuple[Rect, list[Unit]] | Refusal:
    """What an attack made from `standing` is aimed at, and whom it would catch."""
    profile = attacker.profile
    if profile.damage == 0:
        return Refusal("unarmed", f"{attacker.name} has no Damage, so it cannot attack.")
    if profile.area:
        if at is None or target is not None:
            return Refusal(
                "bad_aim", f"{attacker.name} attacks an area: give `at`, its top left square."
            )
        return _check_area(battle, attacker, standing, (*at, profile.area, profile.area))
    if target is None or at is not None:
        return Refusal("bad_aim", f"{attacker.name} attacks one unit: give `target`, its id.")
    return _check_target(battle, attacker, standing, target)


def _check_target(
    battle: Battle, attacker: Unit, standing: Rect, target_id: str
) -> tuple[Rect, list[Unit]] | Refusal:
    aim = battle.places.rects.get(target_id)
    if aim is None:
        return Refusal("unknown_unit", f"There is no unit {quoted(target_id)} on the table.")
    target = battle.units[target_id]
    if target.side == attacker.side:
        return Refusal("bad_target", f"{target.name} is on your own side.")
    if target.airborne and attacker.profile.range == 0:
        return Refusal("bad_target", f"Melee cannot reach {target.name}, which is airborne.")
    refusal = _check_reach(battle, attacker, standing, aim, target.name, target.airborne)
    return refusal or (aim, [target])


def _check_area(
    battle: Battle, attacker: Unit, standing: Rect, aim: Rect
) -> tuple[Rect, list[Unit]] | Refusal:
    if not contains(battle.setup.map.bounds, aim):
        return Refusal("bad_aim", "The whole area must lie on the table.")
    if distance_squared(standing, aim) == 0:
        return Refusal("bad_aim", "A unit cannot aim an area at its own squares.")
    caught = [battle.units[unit] for unit in battle.places.near(aim) if unit != attacker.id]
    enemies = [unit for unit in caught if unit.side != attacker.side]
    if not enemies:
        return Refusal("bad_target", "An area must cover at least one enemy.")
    skyward = all(unit.airborne for unit in caught)
    return _check_reach(battle, attacker, standing, aim, "That area", skyward) or (aim, caught)


def _check_reach(
    battle: Battle, attacker: Unit, standing: Rect, aim: Rect, name: str, skyward: bool
) -> Refusal | None:
    reach = attacker.profile.range
    if not in_range(reach, standing, aim):
        limit = f"{reach}″" if reach else "adjacent squares"
        return Refusal("out_of_range", f"{name} is out of range: {attacker.name} reaches {limit}.")
    if not (skyward or attacker.airborne or sees(battle.setup.map.rows, standing, aim)):
        return Refusal("no_sight", f"{name} is out of the line of sight of {attacker.name}.")
    return None


def strike(battle: Battle, attacker: Unit, victims: list[Unit], play: Play) -> None:
    """One attack roll, then an armor roll for each unit caught."""
    pool = pools.attack_pool(battle, attacker, battle.rect(attacker))
    hits = play.roll(pool, "attack", attacker.seat, piece=attacker.id, need=pools.SUCCESS).result
    for victim in victims:
        pool = pools.armor_pool(battle, victim, attacker)
        blocks = play.roll(pool, "armor", victim.seat, piece=victim.id, need=pools.SUCCESS).result
        ally = victim.side == attacker.side
        damage = pools.share(max(0, hits - blocks), ally=ally)
        hurt(victim, damage, "friendly_fire" if ally else "attack", play)
        if damage and victim.health and attacker.profile.abilities:
            _inflict(battle, attacker, victim, play)


def hurt(unit: Unit, amount: int, rule: str, play: Play) -> None:
    play.emit(events.Damaged(unit.id, amount, max(0, unit.health - amount), rule))


def _inflict(battle: Battle, attacker: Unit, victim: Unit, play: Play) -> None:
    soaked = not victim.airborne and is_wet(battle.setup.map.rows, battle.rect(victim))
    for ability in attacker.profile.abilities:
        for effect in ability.effects:
            if not isinstance(effect, Inflict) or (soaked and effect.condition == "burning"):
                continue
            turns = pools.share(effect.turns, ally=victim.side == attacker.side)
            if turns > victim.conditions.get(effect.condition, 0):
                play.emit(events.ConditionSet(victim.id, effect.condition, turns, ability.id))
