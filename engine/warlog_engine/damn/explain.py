"""A roll in plain words, for the audit."""

from collections.abc import Sequence
from fractions import Fraction

from warlog_engine.contract import Explanation
from warlog_engine.damn import events, pools
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.vocabulary import Event, Rolled


def explain(battle: Battle, record: Sequence[Event], roll: Rolled) -> Explanation:
    unit = battle.units.get(roll.piece)
    sources = pools.named(roll.pool, unit)
    later = record[next(index for index, event in enumerate(record) if event is roll) :]
    if unit is None:
        band = next(event for event in later if isinstance(event, events.BandBegan))
        why = f"the roll-off for first turn among units of Notoriety {band.notoriety}"
        return Explanation("", why, sources, [])
    if roll.purpose in ("attack", "armor"):
        return _explain_attack(battle, record, roll, unit)
    if roll.purpose == "movement":
        return Explanation(unit.name, "its movement in inches this turn", sources, [])
    why = f"the damage it takes for being {roll.purpose}: 1 for each success, with no armor roll"
    return Explanation(unit.name, why, sources, [])


def _explain_attack(
    battle: Battle, record: Sequence[Event], roll: Rolled, unit: Unit
) -> Explanation:
    rolls = [event for event in record if isinstance(event, Rolled)]
    attack = next(other for other in rolls if other.purpose == "attack")
    saves = [roll] if roll is not attack else [save for save in rolls if save.purpose == "armor"]
    wounds = {
        event.unit: event
        for event in record
        if isinstance(event, events.Damaged) and event.rule in ("attack", "friendly_fire")
    }
    if roll is attack:
        why = "its attack on " + " and ".join(battle.units[save.piece].name for save in saves)
    else:
        why = f"its armor against the attack of {battle.units[attack.piece].name}"
    consequences = [_wound(battle, attack, save, wounds[save.piece]) for save in saves]
    return Explanation(unit.name, why, pools.named(roll.pool, unit), consequences)


def _wound(
    battle: Battle, attack: Rolled, save: Rolled, wound: events.Damaged
) -> tuple[str, Fraction]:
    ally = wound.rule == "friendly_fire"
    odds = pools.damage_odds(len(attack.faces), len(save.faces), ally=ally)
    text = (
        f"{battle.units[wound.unit].name} took {wound.amount} damage "
        f"(hits {attack.result}, blocks {save.result}{', halved for an ally' * ally})"
    )
    return text + ", and was slain" * (wound.health == 0), odds.get(wound.amount, Fraction())
