"""What a player is shown before confirming: an action's label, and its exact odds."""

from functools import lru_cache

from warlog_engine.chance.odds import at_least, percent, ratio
from warlog_engine.choices import Choice, NamedPool, Odds, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.model.events import Modifiers
from warlog_engine.damn.rules import attacks, bonuses, candidates
from warlog_engine.damn.rules.aiming import Action
from warlog_engine.damn.rules.damage import damage_odds
from warlog_engine.text.strings import listed


def confirm(prompt: Prompt, option: Option) -> Choice:
    """The last step, for a command that is whole."""
    return Choice(prompt.id, "confirm", option.label, [option])


def label(action: Action) -> str:
    unit, order = action.at.unit, action.order
    if order.using is None and len(action.units) == 1 and not order.at:
        return f"Attack {action.units[0].name}"
    shown = list(dict.fromkeys(other.name for other in action.affected if other is not unit))
    names = listed(shown) if len(shown) <= 3 else f"{len(shown)} units"
    if order.using is None:
        return f"Shell {names}" if order.at else f"Attack {names}"
    name = unit.kit.abilities[order.using].name
    if action.spec is None:
        return f"Attack {names} with {name}"
    if candidates.is_leap(action.spec):
        return f"{name} to {order.at}"
    if action.spec.aim == "ally" and action.at.foe is not None:
        names = action.at.foe.name
    parts = action.parts or []
    helpers = [_attacker(part) for part in parts if part.at.unit is not unit]
    if not helpers and parts and parts[0].order.using:
        name += f" with {unit.kit.abilities[parts[0].order.using].name}"
    return name + f" on {names}" * bool(names) + f" by {' and '.join(helpers)}" * bool(helpers)


def _attacker(action: Action) -> str:
    unit, rule = action.at.unit, action.order.using
    return f"{unit.name} ({unit.kit.abilities[rule].name})" if rule else unit.name


def odds(action: Action) -> tuple[Odds, ...]:
    battle, found = action.at.battle, []
    for blow in attacks.blows(action):
        attack = NamedPool.of("Attack", blow.pool, bonuses.named(battle, blow.pool))
        for save in blow.saves:
            victim = save.victim
            title = f"Damage to {'your own ' * save.modifiers.ally}{victim.name}"
            if blow.slays_by is not None:
                found.append(
                    Odds(title, victim.id, [], {str(victim.health): "1/1"}, "slain, with no roll")
                )
                continue
            armor = NamedPool.of("Armor", save.pool, bonuses.named(battle, save.pool))
            chances, summary = _chances(attack.dice, armor.dice, save.modifiers, victim.health)
            found.append(Odds(title, victim.id, [attack, armor], chances, summary))
    return tuple(found)


@lru_cache(maxsize=4096)
def _chances(
    attack: int, armor: int, modifiers: Modifiers, health: int
) -> tuple[dict[str, str], str]:
    odds = damage_odds(attack, armor, modifiers)
    mean = sum(damage * chance for damage, chance in odds.items())
    return (
        {str(damage): ratio(chance) for damage, chance in odds.items()},
        f"{percent(at_least(odds, 1))} to wound, {percent(at_least(odds, health))} to slay, "
        f"{float(mean):.2f} damage on average{''.join(f'; {note}' for note in modifiers.notes)}",
    )
