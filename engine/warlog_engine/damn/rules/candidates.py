"""Every attack and ability that a unit could use from a place."""

from collections.abc import Iterator
from itertools import islice

from warlog_engine.damn.model.abilities import Ability, ActionSpec
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import aiming, joint_actions, legality, paths
from warlog_engine.damn.rules.aiming import Action, Aim
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect, squares
from warlog_engine.vocabulary import Refusal


def usable(battle: Battle, unit: Unit, standing: Rect, moved: bool) -> list[tuple[str, Ability]]:
    at = Situation(battle, unit, standing, moved=moved, hidden=unit.hidden)
    return [
        (rule, ability)
        for rule, ability in unit.kit.abilities.items()
        if (ability.weapon or ability.action)
        and not isinstance(aiming.check_usable(at, rule), Refusal)
    ]


def actions(
    battle: Battle,
    unit: Unit,
    standing: Rect,
    moved: bool,
    rule: str | None,
    tries: int | None = None,
) -> Iterator[Action]:
    """Areas that catch the same units are the same deed, so one of them is enough."""
    if rule is not None and joint_actions.is_joint(unit, rule):
        return joint_actions.Offer(battle, unit, standing, moved, rule).every()
    return _single_actions(
        battle, unit, standing, moved, islice(_aims(battle, unit, standing, rule), tries)
    )


def _single_actions(
    battle: Battle, unit: Unit, standing: Rect, moved: bool, aims: Iterator[Aim]
) -> Iterator[Action]:
    seen: set[tuple[str, ...]] = set()
    for aim in aims:
        action = legality.check_action(battle, unit, standing, moved, aim)
        if isinstance(action, Refusal):
            continue
        if aim.at is not None and not is_leap(action.spec):
            if (caught := tuple(other.id for other in action.units)) in seen:
                continue
            seen.add(caught)
        yield action


def is_leap(spec: ActionSpec | None) -> bool:
    return spec is not None and spec.aim == "place"


def _aims(battle: Battle, unit: Unit, standing: Rect, rule: str | None) -> Iterator[Aim]:
    ability = unit.kit.abilities[rule] if rule else None
    spec = ability.action if ability else None
    shape = spec or (ability and ability.weapon) or unit.kit.weapon
    kind = spec.aim if spec else "area" if shape.area else "enemy"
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
        about = battle.near(standing, reach)
        friends = [other.id for other in about if other.side == unit.side and other is not unit]
        yield from (Aim(rule, id) for id in (unit.id, *friends))
    else:
        about = battle.near(standing, reach + 2 * shape.area)
        enemies = [other for other in about if other.side != unit.side]
        if kind == "area":
            size = (shape.area, shape.area)
            corners = {
                at: None for enemy in enemies for at in paths.touching(battle.rect(enemy), size)
            }
            yield from (Aim(rule, at=corner) for corner in corners)
        else:
            yield from (Aim(rule, enemy.id) for enemy in enemies)
