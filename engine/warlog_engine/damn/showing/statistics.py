"""What each unit did in a battle, for simulations."""

from collections import Counter
from collections.abc import Sequence

from warlog_engine.contract import Showing
from warlog_engine.damn.model import events
from warlog_engine.damn.model.state import Battle
from warlog_engine.vocabulary import Event, Rolled


def showings(battle: Battle, happened: Sequence[Event]) -> tuple[int, list[Showing]]:
    """Damage counts up to what its victim had left. That of poison and fire is nobody's."""
    rollers = {one.number: one.piece for one in happened if isinstance(one, Rolled) and one.number}
    health = {id: unit.max_health for id, unit in battle.units.items()}
    dealt = Counter[str]()
    for event in happened:
        if isinstance(event, events.Damaged):
            by = event.by or rollers.get(event.rolls[0] if event.rolls else 0, "")
            if by in battle.units and battle.units[by].side != battle.units[event.unit].side:
                dealt[by] += health[event.unit] - event.health
        if isinstance(event, events.Damaged | events.Healed):
            health[event.unit] = event.health
    found = []
    armies = {one.seat: one.units for one in happened if isinstance(one, events.Mustered)}
    for seat in range(len(battle.players)):
        for id in (id for recruit in armies.get(seat, ()) for id in recruit.ids):
            unit, profile = battle.units[id], battle.units[id].profile
            damage = sum(dealt[one] for one in (id, *unit.summons))
            found.append(Showing(seat, profile.name, profile.cost, damage, bool(unit.health)))
    return battle.round, found
