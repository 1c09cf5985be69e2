"""Where each die comes from. The roll, its explanation and the odds all start here."""

from fractions import Fraction

from warlog_engine.damn.profiles import Bonus, Condition
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.damn.terrain import GROUNDS, OPEN, Ground, grounds_of
from warlog_engine.odds import Distribution, opposed_successes
from warlog_engine.squares import Rect
from warlog_engine.vocabulary import Pool

SUCCESS = 4
CONDITION_DICE: dict[Condition, int] = {"poisoned": 1, "burning": 2}

_RULE_NAMES = {
    "damage": "Damage",
    "armor": "Armor",
    "movement": "Movement",
    "initiative": "Initiative",
    "poisoned": "Poison",
    "burning": "Fire",
    **{ground.id: ground.name for ground in GROUNDS.values()},
}


def rule_name(rule: str, unit: Unit | None) -> str:
    for ability in unit.profile.abilities if unit else ():
        if ability.id == rule:
            return ability.name
    return _RULE_NAMES.get(rule, rule)


def named(pool: Pool, unit: Unit | None) -> list[tuple[str, int]]:
    return [(rule_name(rule, unit), amount) for rule, amount in pool]


def _grounds(battle: Battle, unit: Unit, rect: Rect) -> list[Ground]:
    return [] if unit.airborne else grounds_of(battle.setup.map.rows, rect)


def _bonuses(battle: Battle, unit: Unit, rect: Rect, stat: str) -> Pool:
    return [
        (ability.id, effect.amount)
        for ability in unit.profile.abilities
        for effect in ability.effects
        if isinstance(effect, Bonus)
        and effect.stat == stat
        and any(ground.id == effect.terrain for ground in _grounds(battle, unit, rect))
    ]


def notoriety(battle: Battle, unit: Unit) -> int:
    bonuses = _bonuses(battle, unit, battle.rect(unit), "notoriety")
    return unit.profile.notoriety + sum(amount for _, amount in bonuses)


def attack_pool(battle: Battle, attacker: Unit, standing: Rect) -> Pool:
    return [("damage", attacker.profile.damage), *_bonuses(battle, attacker, standing, "damage")]


def best_cover(grounds: list[Ground], *, ranged: bool) -> Ground:
    cover = OPEN
    for ground in grounds:
        if ground.armor > cover.armor and (ranged or not ground.ranged_only):
            cover = ground
    return cover


def armor_pool(battle: Battle, target: Unit, attacker: Unit) -> Pool:
    rect = battle.rect(target)
    pool = [("armor", target.profile.armor)]
    cover = best_cover(_grounds(battle, target, rect), ranged=attacker.profile.range > 0)
    if cover.armor:
        pool.append((cover.id, cover.armor))
    return pool + _bonuses(battle, target, rect, "armor")


def share(amount: int, *, ally: bool) -> int:
    """An ally caught in an area suffers half, rounded down."""
    return amount // 2 if ally else amount


def damage_odds(attack_dice: int, armor_dice: int, *, ally: bool = False) -> Distribution:
    odds: Distribution = {}
    for damage, chance in opposed_successes(attack_dice, armor_dice, 6, SUCCESS).items():
        dealt = share(damage, ally=ally)
        odds[dealt] = odds.get(dealt, Fraction()) + chance
    return odds
