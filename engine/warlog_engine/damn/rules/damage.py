"""From hits and blocks to damage. The roll, its explanation and the odds all use this."""

from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from warlog_engine.chance.odds import Distribution, at_least, pool_results
from warlog_engine.damn.model.events import Modifiers

PLAIN = Modifiers()


def share(amount: int, *, ally: bool) -> int:
    """An ally caught in an area suffers half, rounded down."""
    return amount // 2 if ally else amount


def dealt(hits: int, blocks: int, critical_dice: int, modifiers: Modifiers) -> int:
    return share(max(0, hits + modifiers.hits - blocks) + critical_dice, ally=modifiers.ally)


def _successes(dice: int, need: int, *, worse_of_two: bool) -> Distribution:
    once = pool_results(dice, 6, need)
    if not worse_of_two:
        return once
    return {n: at_least(once, n) ** 2 - at_least(once, n + 1) ** 2 for n in once}


@lru_cache(maxsize=4096)
def damage_odds(attack_dice: int, armor_dice: int, modifiers: Modifiers = PLAIN) -> Distribution:
    if modifiers.again:
        once = damage_odds(attack_dice, armor_dice, replace(modifiers, again=False))
        miss = once.get(0, Fraction())
        return {n: chance * (miss + (n > 0)) for n, chance in once.items()}
    attack = _successes(attack_dice, modifiers.attack_need, worse_of_two=modifiers.worse_attack)
    throws = {(hits, 0): chance for hits, chance in attack.items()}
    if modifiers.criticals and attack_dice:
        # Of two rolls with equal hits the less critical is the worse, so both must be all sixes.
        sixes = Fraction(1, 6 ** (attack_dice * (1 + modifiers.worse_attack)))
        throws[attack_dice, 0] -= sixes
        throws[attack_dice, attack_dice] = sixes
    armor = _successes(armor_dice, modifiers.armor_need, worse_of_two=modifiers.worse_armor)
    odds: Distribution = {}
    for (hits, critical_dice), chance in throws.items():
        for blocks, other in armor.items():
            damage = dealt(hits, blocks, critical_dice, modifiers)
            odds[damage] = odds.get(damage, Fraction()) + chance * other
    return dict(sorted(odds.items()))
