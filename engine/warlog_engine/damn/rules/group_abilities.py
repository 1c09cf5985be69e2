"""The abilities that a unit uses for itself, under a group order that allows them."""

from functools import lru_cache
from itertools import islice

from warlog_engine.damn.model import abilities
from warlog_engine.damn.model.events import Modifiers
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import aiming, attacks, candidates, legality, objective_advice
from warlog_engine.damn.rules.aiming import Action
from warlog_engine.damn.rules.damage import damage_odds
from warlog_engine.damn.rules.predicates import NEARBY
from warlog_engine.damn.rules.tactics import as_turn
from warlog_engine.damn.rules.turns import Plan, check_plan
from warlog_engine.vocabulary import pool_size

# All worth is in points of Health.
_NEW_UNIT = 3.0
_HINDRANCE = 0.4
_PER_HEALING_DIE = 0.5
_THRIFT = 0.5
"""What a limited use must add to a plain attack."""
_AIMS_TRIED = 40
_WAYS_WEIGHED = 6
_WEIGHED = (
    *(abilities.Harm, abilities.Volley, abilities.Resist, abilities.Boost, abilities.Afflict),
    *(abilities.Heal, abilities.Revive, abilities.Summon),
)


def quick_boost(battle: Battle, unit: Unit) -> Action | None:
    """One to use before its move, once an enemy is near."""
    here = battle.rect(unit)
    for rule, ability in unit.kit.abilities.items():
        if (
            ability.quick
            and ability.action
            and all(isinstance(effect, abilities.Boost) for effect in ability.effects)
            and not (unit.hidden or legality.is_hostile(ability.action))
            and _is_engaged(battle, unit)
            and (action := next(candidates.actions(battle, unit, here, False, rule), None))
        ):
            return action
    return None


def _is_engaged(battle: Battle, unit: Unit) -> bool:
    near = aiming.harmable(battle.near(battle.rect(unit), 2 * NEARBY))
    return any(
        other.side != unit.side and objective_advice.on_enemy(battle, unit.side, other) >= 0
        for other in near
    )


def improved(battle: Battle, unit: Unit, plan: Plan) -> Plan:
    """With the ability that is worth most after the same move, if one beats its action."""
    if plan.action and plan.action.spec:
        return plan
    rect, moved = plan.move.rect, bool(plan.move.route.cost)
    ways = [
        (_worth(action) - _THRIFT * bool(ability.uses), action)
        for rule, ability in unit.kit.abilities.items()
        if (ability.weapon and ability.uses)
        or (not ability.quick and isinstance(unit.kit.first_effect(rule), _WEIGHED))
        for action in islice(
            candidates.actions(battle, unit, rect, moved, rule, _AIMS_TRIED), _WAYS_WEIGHED
        )
    ]
    if not ways:
        return plan
    worth, action = max(ways, key=lambda way: way[0])
    if worth <= (_worth(plan.action) if plan.action else 0):
        return plan
    # A run or a charge may have taken it too far for this.
    checked = check_plan(battle, unit, as_turn(unit, rect, action), openly=not unit.hidden)
    return checked if isinstance(checked, Plan) else plan


def _worth(action: Action) -> float:
    battle, unit, spec = action.at.battle, action.at.unit, action.spec
    effect, advice = spec and spec.effects[0], objective_advice.on_action(action)
    if isinstance(effect, abilities.Heal):
        amount = effect.points + _PER_HEALING_DIE * effect.dice
        return sum(min(amount, one.max_health - one.health) for one in action.units)
    if isinstance(effect, abilities.Revive | abilities.Summon):
        return _NEW_UNIT * _is_engaged(battle, unit)
    caught = action.affected
    if any(one.side == unit.side for one in caught) or (spec and not legality.is_hostile(spec)):
        return 0
    harm = sum(
        min(save.victim.health, _mean(pool_size(blow.pool), pool_size(save.pool), save.modifiers))
        for blow in attacks.blows(action)
        for save in blow.saves
    )
    hindrances = sum(
        not isinstance(one, abilities.Harm | abilities.Volley)
        for one in (spec.effects if spec else ())
    )
    return (harm + _HINDRANCE * hindrances * len(caught)) * (1 + advice)


@lru_cache(maxsize=4096)
def _mean(dice: int, armor: int, modifiers: Modifiers) -> float:
    return float(sum(damage * p for damage, p in damage_odds(dice, armor, modifiers).items()))
