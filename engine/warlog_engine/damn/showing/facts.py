"""The view's facts, from the state. `patches` keeps them current."""

from warlog_engine.damn.model.abilities import Weapon
from warlog_engine.damn.model.facts import Facts, UnitFacts, ZoneFacts
from warlog_engine.damn.model.state import Battle, Unit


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
    bays = unit.kit.own.get("carries", ()) if "transport" in unit.profile.tags else ()
    return UnitFacts(
        unit.domain,
        unit.profile.area,
        unit.is_inert,
        conditions,
        unit.ammo,
        carries,
        capacity=sum(bonus.gives["carries"] for _, bonus in bays),
        can_board="embark" in unit.kit.abilities,
        aboard=unit.aboard,
    )


def counters(battle: Battle) -> dict[str, tuple[int, ...]]:
    scenario, sides = battle.scenario, range(len(battle.scores))
    return {id: tuple(scenario.count(id, side) for side in sides) for id in scenario.counters}


def weapons(battle: Battle) -> dict[str, Weapon]:
    return {rule: one.weapon for rule, one in battle.abilities.items() if one.weapon}
