"""Every attack and ability that a unit could use from a place, with its exact odds."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from warlog_engine.chance.odds import at_least, percent, ratio
from warlog_engine.choices import NamedPool, Odds
from warlog_engine.damn import abilities
from warlog_engine.damn.abilities import Ability, Action
from warlog_engine.damn.offers import joint_deeds
from warlog_engine.damn.rules import actions, aiming, attacks, bonuses, effects, moments, paths
from warlog_engine.damn.rules.aiming import Aim, Deed
from warlog_engine.damn.rules.damage import Twists, damage_odds
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.rules.pools import Blow
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.grids.squares import Rect, squares
from warlog_engine.text.strings import listed
from warlog_engine.vocabulary import Refusal, pool_size


def usable(battle: Battle, unit: Unit, standing: Rect, moved: bool) -> list[tuple[str, Ability]]:
    at = Moment(battle, unit, standing, moved=moved, hidden=unit.hidden)
    return [
        (rule, ability)
        for rule, ability in unit.kit.abilities.items()
        if (ability.weapon or ability.action)
        and not isinstance(aiming.check_usable(at, rule), Refusal)
    ]


def deeds(
    battle: Battle,
    unit: Unit,
    standing: Rect,
    moved: bool,
    rule: str | None,
    tries: int | None = None,
) -> Iterator[Deed]:
    """Areas that catch the same units are the same deed, so one of them is enough."""
    if rule is not None and joint_deeds.is_joint(unit, rule):
        return joint_deeds.Offer(battle, unit, standing, moved, rule).every()
    return _single_deeds(
        battle, unit, standing, moved, islice(_aims(battle, unit, standing, rule), tries)
    )


def _single_deeds(
    battle: Battle, unit: Unit, standing: Rect, moved: bool, aims: Iterator[Aim]
) -> Iterator[Deed]:
    seen: set[tuple[str, ...]] = set()
    for aim in aims:
        deed = actions.check_deed(battle, unit, standing, moved, aim)
        if isinstance(deed, Refusal):
            continue
        if aim.at is not None and not is_leap(deed.action):
            if (caught := tuple(other.id for other in deed.units)) in seen:
                continue
            seen.add(caught)
        yield deed


def is_leap(action: Action | None) -> bool:
    return action is not None and action.aim == "place"


def _aims(battle: Battle, unit: Unit, standing: Rect, rule: str | None) -> Iterator[Aim]:
    ability = unit.kit.abilities[rule] if rule else None
    action = ability.action if ability else None
    shape = action or (ability and ability.weapon) or unit.kit.weapon
    kind = action.aim if action else "area" if shape.area else "enemy"
    reach = aiming.range_of(battle, shape.range)
    if kind == "none":
        yield Aim(rule)
    elif kind == "place":
        (x, y), reach = standing[:2], shape.range
        yield from (
            Aim(rule, at=cell)
            for cell in squares((x - reach, y - reach, 2 * reach + 1, 2 * reach + 1))
        )
    elif kind == "fallen":
        yield from (Aim(rule, other.id) for other in battle.units.values() if not other.health)
    elif kind == "ally":
        about = moments.near(battle, standing, reach)
        friends = [other.id for other in about if other.side == unit.side and other is not unit]
        yield from (Aim(rule, id) for id in (unit.id, *friends))
    else:
        about = moments.near(battle, standing, reach + 2 * shape.area)
        enemies = [other for other in about if other.side != unit.side]
        if kind == "area":
            size = (shape.area, shape.area)
            corners = {
                at: None for enemy in enemies for at in paths.touching(battle.rect(enemy), size)
            }
            yield from (Aim(rule, at=corner) for corner in corners)
        else:
            yield from (Aim(rule, enemy.id) for enemy in enemies)


def label(deed: Deed) -> str:
    unit, order = deed.at.unit, deed.order
    affected = [other for part in deed.parts or [deed] for other in part.units if other is not unit]
    shown = list(dict.fromkeys(other.name for other in affected))
    names = listed(shown) if len(shown) <= 3 else f"{len(shown)} units"
    if order.using is None:
        return f"Shell {names}" if order.at else f"Attack {names}"
    name = unit.kit.abilities[order.using].name
    if deed.action is None:
        return f"Attack {names} with {name}"
    if is_leap(deed.action):
        return f"{name} to {order.at}"
    if deed.action.aim == "ally" and deed.at.foe is not None:
        names = deed.at.foe.name
    parts = deed.parts or []
    helpers = [_attacker(part) for part in parts if part.at.unit is not unit]
    if not helpers and parts and parts[0].order.using:
        name += f" with {unit.kit.abilities[parts[0].order.using].name}"
    return name + f" on {names}" * bool(names) + f" by {' and '.join(helpers)}" * bool(helpers)


def _attacker(deed: Deed) -> str:
    unit, rule = deed.at.unit, deed.order.using
    return f"{unit.name} ({unit.kit.abilities[rule].name})" if rule else unit.name


def _blows(deed: Deed) -> list[Blow]:
    rule, action = deed.order.using or "", deed.action
    if action is None:
        return [attacks.blow_of(deed.at, deed.units)]
    effect, blows = action.effects[0], [attacks.blow_of(p.at, p.units) for p in deed.parts or ()]
    if isinstance(effect, abilities.Volley):
        return [attacks.half([blow], rule, first=not n) for n, blow in enumerate(blows)]
    if isinstance(effect, abilities.Coordinate):
        return [attacks.combined(blows, rule)]
    if isinstance(effect, abilities.Harm):
        return [effects.blast_of(deed.at, effect, deed.units, action.who.within is not None)]
    return []


def odds(deed: Deed) -> tuple[Odds, ...]:
    battle, found = deed.at.battle, []
    for blow in _blows(deed):
        attack = NamedPool("Attack", pool_size(blow.pool), bonuses.named(battle, blow.pool))
        for save in blow.saves:
            victim = save.victim
            title = f"Damage to {'your own ' * save.twists.ally}{victim.name}"
            if blow.slays_by is not None:
                found.append(
                    Odds(title, victim.id, [], {str(victim.health): "1/1"}, "slain, with no roll")
                )
                continue
            armor = NamedPool("Armor", pool_size(save.pool), bonuses.named(battle, save.pool))
            chances, summary = _chances(attack.dice, armor.dice, save.twists, victim.health)
            found.append(Odds(title, victim.id, [attack, armor], chances, summary))
    return tuple(found)


@lru_cache(maxsize=4096)
def _chances(attack: int, armor: int, twists: Twists, health: int) -> tuple[dict[str, str], str]:
    odds = damage_odds(attack, armor, twists)
    mean = sum(damage * chance for damage, chance in odds.items())
    return (
        {str(damage): ratio(chance) for damage, chance in odds.items()},
        f"{percent(at_least(odds, 1))} to wound, {percent(at_least(odds, health))} to slay, "
        f"{float(mean):.2f} on average{''.join(f'; {note}' for note in twists.notes)}",
    )
