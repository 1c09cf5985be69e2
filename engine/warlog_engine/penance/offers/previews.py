"""The exact odds of an attack before it is made. They use nothing that is hidden."""

from functools import lru_cache

from warlog_engine.chance.odds import at_least, percent, ratios
from warlog_engine.choices import NamedPool, Odds
from warlog_engine.penance.model import events
from warlog_engine.penance.model.state import Battle
from warlog_engine.penance.rules import pools
from warlog_engine.penance.words import named_sources, rule_name

_MOST_DAMAGE = 100
"""Beyond this, which only hoarded boosts reach, exact odds are too long to work out and send."""


def attack_odds(battle: Battle, declared: events.Declared) -> tuple[Odds, ...]:
    target = battle.caskets[declared.target]
    pool, keep = pools.attack_pool(declared.sources_for, declared.sources_against)
    net = pools.net_advantage(declared.sources_for, declared.sources_against)
    label = f"Keep the {'best' if keep > 0 else 'worst'} 2 of" if net else "Roll"
    dice = NamedPool.of(label, pool, named_sources(declared, pool))
    total = Odds("Attack total", target.id, [dice], *_totals(net), is_damage=False)
    if (base := sum(amount for _, amount in declared.damage)) > _MOST_DAMAGE:
        return (total,)
    parts = [(rule_name(battle, rule), amount) for rule, amount in declared.damage]
    damage = NamedPool.of("Damage", declared.damage, parts)
    losses = _losses(net, base, pools.defense(target, declared.side), target["numb"])
    return total, Odds(
        f"Damage to {target.name}, if it does not react", target.id, [damage], *losses
    )


@lru_cache
def _totals(net: int) -> tuple[dict[str, str], str]:
    odds = pools.totals(net)
    hit, execution, jam = map(percent, (at_least(odds, 5), odds[10], odds[0]))
    extremes = f"{execution} for a 10, which nothing blocks; {jam} for a 0, which jams your weapon"
    return ratios(odds), f"{hit} to hit; {extremes}"


@lru_cache(maxsize=4096)
def _losses(net: int, base: int, defense: int, numb: int) -> tuple[dict[str, str], str]:
    odds = pools.losses(net, base, defense, numb)
    return ratios(odds), f"{float(pools.mean(odds)):.2f} cards lost on average"
