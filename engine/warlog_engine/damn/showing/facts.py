"""What a view tells programs, besides its pieces and board. All of it is public."""

from msgspec import Struct

from warlog_engine.damn.model.abilities import Condition, Weapon
from warlog_engine.damn.model.profiles import Domain
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.grids.squares import Rect


class UnitFacts(Struct, frozen=True):
    domain: Domain
    """As it moves now: a flier that has landed is of the land."""
    area: int
    """The side of the square that its own attack covers; 0 is a single target."""
    is_inert: bool
    """A structure or a bystander: it takes no turns, and holds nothing."""
    conditions: tuple[tuple[Condition, int], ...]
    """Each with the turns that are left of it."""
    ammo: int | None = None
    carries: str | None = None
    """The id of one of the scenario's objects."""


class ZoneFacts(Struct, frozen=True):
    area: tuple[Rect, ...]
    owner: int | None = None


class Facts(Struct, frozen=True):
    round: int
    """0 until every army is deployed."""
    last_round: int
    destroyed: tuple[int, ...]
    """By side: the Build Points that it has destroyed."""
    counters: dict[str, tuple[int, ...]]
    """The scenario's, such as `score`, by id and then by side."""
    zones: dict[str, ZoneFacts]
    """The scenario's."""
    units: dict[str, UnitFacts]
    weapons: dict[str, Weapon]
    """By the id of the ability, as in a command's `using`."""
    rounds_held: int
    objective: Rect | None = None
    holder: int | None = None
    """The side that held the objective as the last round ended, for `rounds_held` in a row."""


def of(battle: Battle) -> Facts:
    zones, owners = battle.scenario.zones, battle.scenario.owners
    return Facts(
        round=battle.round,
        last_round=battle.setup.rounds,
        destroyed=tuple(battle.scores),
        counters=counters(battle),
        zones={id: ZoneFacts(one.area, owners.get(id)) for id, one in zones.items()},
        units={unit.id: of_unit(battle, unit) for unit in battle.units.values()},
        weapons=weapons(battle),
        rounds_held=battle.objective.rounds,
        objective=battle.setup.map.objective,
        holder=battle.objective.side,
    )


def of_unit(battle: Battle, unit: Unit) -> UnitFacts:
    conditions, carries = tuple(unit.conditions.items()), battle.scenario.kind_carried_by(unit.id)
    return UnitFacts(unit.domain, unit.profile.area, unit.is_inert, conditions, unit.ammo, carries)


def counters(battle: Battle) -> dict[str, tuple[int, ...]]:
    scenario, sides = battle.scenario, range(len(battle.scores))
    return {id: tuple(scenario.count(id, side) for side in sides) for id in scenario.counters}


def weapons(battle: Battle) -> dict[str, Weapon]:
    return {rule: one.weapon for rule, one in battle.abilities.items() if one.weapon}
