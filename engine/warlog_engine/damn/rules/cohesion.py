"""How well one player's army holds together."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from warlog_engine.damn.model import events
from warlog_engine.damn.model.profiles import Line, Theme
from warlog_engine.damn.model.state import Unit
from warlog_engine.damn.rules.context import Context
from warlog_engine.grids.squares import distance_squared

LEADER_DOWN = 3
ISOLATED = 12


def leading_line(lines: Sequence[Line]) -> Line:
    """An army with no leader follows its most notorious unit."""
    return max(
        lines,
        key=lambda line: (
            not line.profile.is_inert,
            "leader" in line.profile.tags,
            line.profile.notoriety,
        ),
    )


def base(lines: Sequence[Line], themes: int) -> int:
    kinds = Counter[str]()
    for line in lines:
        kinds[line.profile.id] += line.count
    return leading_line(lines).profile.notoriety + sum(n // 3 for n in kinds.values()) + themes


def clashes(own: Sequence[Theme], allied: Sequence[Theme]) -> int:
    pairs = [*combinations(own, 2), *((one, other) for one in own for other in allied)]
    return sum(one.name in other.clashes or other.name in one.clashes for one, other in pairs)


def change(context: Context, seat: int, amount: int, rule: str) -> None:
    force = context.battle.forces[seat]
    score = max(0, min(force.full_cohesion, force.cohesion + amount))
    if "cohesion" in context.battle.setup.rules and score != force.cohesion:
        context.emit(events.CohesionSet(seat, score, rule))


def check_isolation(context: Context, unit: Unit) -> None:
    """Hidden units are left out, both as strays and as company."""
    battle = context.battle
    rects = battle.places.rects
    applies = "cohesion" in battle.setup.rules and battle.scenario.script.isolation
    if not applies or (rect := rects.get(unit.id)) is None:
        return

    def is_company(other: Unit) -> bool:
        return other.owner == unit.owner and other is not unit and not other.is_inert

    for other in battle.near(rect, ISOLATED):
        if is_company(other) and distance_squared(rect, rects[other.id]) < ISOLATED**2:
            return
    if any(id in rects and is_company(battle.units[id]) for id in battle.forces[unit.owner].units):
        change(context, unit.owner, -1, "isolation")
