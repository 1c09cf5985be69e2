"""A scenario's zones, objects and scores, and the predicates that it has of a whole side."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Concatenate, ParamSpec, TypeVar, cast

from warlog_engine.damn.model.abilities import When
from warlog_engine.damn.model.script import SCORE
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.grids.squares import Rect, within
from warlog_engine.view import NEUTRAL

P = ParamSpec("P")
T = TypeVar("T")

OWN, HERE = "own", "here"
EVERY_BATTLES_ZONES = ("home", "rival-home", "middle")


def rects_of(battle: Battle, zone: str, side: int) -> tuple[Rect, ...]:
    scenario, table = battle.scenario, battle.setup.map
    if zone in scenario.zones:
        return scenario.zones[zone].area
    if zone == "middle":
        return (table.middle,)
    if zone == "rival-home":
        return tuple(rect for other, rect in enumerate(table.zones) if other != side)
    home = side if zone == "home" else scenario.sides.get(zone.removesuffix("-home"), NEUTRAL)
    return table.zones[home : home + 1]


def is_in(battle: Battle, rect: Rect | None, zone: str, side: int) -> bool:
    return rect is not None and any(within(rect, area, 0) for area in rects_of(battle, zone, side))


def zone_name(battle: Battle, zone: str) -> str:
    return battle.scenario.zones[zone].name if zone in battle.scenario.zones else zone


def bound(when: When, side: int, zone: str) -> When:
    """With "own" and "here" spelled out."""
    meant = {OWN: str(side), HERE: zone or HERE}
    return tuple(" ".join([meant.get(word, word) for word in test.split(" ")]) for test in when)


def _remembered(find: Callable[Concatenate[Battle, P], T]) -> Callable[Concatenate[Battle, P], T]:
    """For what looks at every unit, since a rule may ask it of every target of every unit."""

    def recall(battle: Battle, /, *args: P.args, **kwargs: P.kwargs) -> T:
        memo, key = battle.scenario.memo, (find, *args, *kwargs.items())
        if key not in memo:
            memo[key] = find(battle, *args, **kwargs)
        return cast(T, memo[key])

    return recall


@_remembered
def holders(battle: Battle, zone: str, side: int) -> list[int]:
    """The sides with a unit on the ground in a zone, and none there but their allies'."""
    units = (
        battle.units[id] for rect in rects_of(battle, zone, side) for id in battle.places.near(rect)
    )
    there = sorted({unit.side for unit in units if not (unit.airborne or unit.is_inert)})
    return [
        one
        for one in there
        if all(one == other or battle.scenario.are_allied(one, other) for other in there)
    ]


def tagged(battle: Battle, *tags: str) -> Iterator[Unit]:
    """Those still in the battle, though perhaps hidden or aboard."""
    for unit in battle.units.values():
        if battle.is_in_play(unit) and any(t in unit.profile.tags for t in tags):
            yield unit


@_remembered
def _census(battle: Battle, tags: tuple[str, ...]) -> Counter[int]:
    return Counter(unit.side for unit in tagged(battle, *tags))


def scores(battle: Battle) -> list[int]:
    return battle.scenario.counts.get(SCORE, [0] * NEUTRAL)[: len(battle.scores)]


def _is_leading(battle: Battle, side: int) -> bool:
    points = scores(battle)
    return side != NEUTRAL and sum(other >= points[side] for other in points) == 1


def _has(battle: Battle, side: int, least: str, counter: str, role: str = "") -> bool:
    whose = battle.scenario.sides[role] if role else side
    return battle.scenario.count(counter, whose) >= int(least)


def _of_zones(holds: Callable[[Battle, int, str], bool]) -> Callable[..., bool]:
    return lambda battle, side, least, *zones: (
        sum(holds(battle, side, zone) for zone in zones) >= int(least)
    )


SIDE_PREDICATES: dict[str, Callable[..., bool]] = {
    "round": lambda battle, _, least: battle.round >= int(least),
    "final": lambda battle, _: battle.round >= battle.setup.rounds,
    "role": lambda battle, side, *roles: battle.scenario.is_for(roles, side),
    "has": _has,
    "owns": _of_zones(lambda battle, side, zone: battle.scenario.owners.get(zone) == side),
    "holds": _of_zones(lambda battle, side, zone: side in holders(battle, zone, side)),
    "owned": _of_zones(lambda battle, _, zone: zone in battle.scenario.owners),
    "ally-owns": _of_zones(
        lambda battle, side, zone: battle.scenario.owners.get(zone) in battle.scenario.allies(side)
    ),
    "closed": _of_zones(lambda battle, _, zone: zone in battle.scenario.closed),
    "alive": lambda battle, _, least, *tags: _census(battle, tags).total() >= int(least),
    "keeps": lambda battle, side, least, *tags: _census(battle, tags)[side] >= int(least),
    "led": lambda battle, side: any(
        battle.units[force.leader].health and force.leader in force.units
        for force in battle.forces
        if force.side == side and force.leader
    ),
    "allied": lambda battle, side: bool(battle.scenario.allies(side)),
    "leading": _is_leading,
    "exists": lambda battle, _, *kinds: any(
        one.kind in kinds for one in battle.scenario.items.values()
    ),
}


def loose_near(battle: Battle, rect: Rect | None, kinds: tuple[str, ...]) -> list[str]:
    loose = ((id, item) for id, item in battle.scenario.items.items() if item.carrier is None)
    return [id for id, item in loose if rect and item.kind in kinds and within(rect, item.rect, 1)]
