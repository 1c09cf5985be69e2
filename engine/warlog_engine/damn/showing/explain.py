"""A roll in plain words, for the audit."""

from collections.abc import Sequence
from fractions import Fraction

from warlog_engine.chance.odds import at_least
from warlog_engine.contract import Explanation
from warlog_engine.damn.model import events
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import bonuses
from warlog_engine.damn.rules.damage import PLAIN, damage_odds
from warlog_engine.damn.showing import story
from warlog_engine.text.strings import listed
from warlog_engine.vocabulary import Event, Rolled

_WHY = {
    "theme": "a theme: the row of the table is the total less 4",
    "movement": "its movement in inches this turn",
    "hiding": "which of the free places in its zone it hides in",
    "failure": "the morale failure table: 1 panic, 2-3 disarray, 4-5 hesitation, 6 resolve",
    "direction": "the way that it goes: 1-4 north, east, south, west; 5-8 the diagonals between",
    "healing": "{rule}: 1 Health for each success",
    "resistance": "resisting: it needs two successes, or one with a single die",
    "chance": "{rule}, which takes effect on a success",
    "rally": "regrouping: 1 cohesion for each success",
    "event": "{rule}: which of its results happens",
    "square": "{rule}: which square, counting those that can be walked on in reading order",
    "block": "{rule}: which block of the ground moves, counting in reading order",
    "trap": "{rule}: which square of its zone it is laid on, counting in reading order",
    "secret": "which of the secret objectives its side is dealt",
    "placing": "which player places first",
    "collapse": "whether the ruins collapse on it, as they do on a 1",
}


def explain(battle: Battle, record: Sequence[Event], roll: Rolled) -> Explanation:
    unit = battle.units.get(roll.piece)
    who, sources = unit.name if unit else "", bonuses.named(battle, roll.pool)
    later = record[next(index for index, event in enumerate(record) if event is roll) :]
    if roll.purpose in _WHY:
        return Explanation(who, _WHY[roll.purpose].format(rule=sources[0][0]), sources, [])
    if roll.purpose == "initiative":
        band = next(event for event in later if isinstance(event, events.BandBegan))
        why = f"the roll-off for first turn among units of Notoriety {band.notoriety}"
        return Explanation(who, why, sources, [])
    if roll.purpose == "check":
        asked = next(event for event in later if isinstance(event, events.Checked))
        return Explanation(who, story.check(battle, asked), sources, [])
    if roll.purpose == "morale":
        check = next(event for event in later if isinstance(event, events.MoraleChecked))
        return Explanation(who, f"its morale, facing {story.STRESSES[check.rule]}", sources, [])
    rolls = {event.number: event for event in record if isinstance(event, Rolled) and event.number}
    wounds = [e for e in later if isinstance(e, events.Damaged) and roll.number in e.rolls]
    why = _why(battle, roll, wounds, rolls, sources[0][0])
    return Explanation(who, why, sources, [_wound(battle, wound, rolls) for wound in wounds])


def _why(
    battle: Battle, roll: Rolled, wounds: list[events.Damaged], rolls: dict[int, Rolled], rule: str
) -> str:
    if not wounds:
        return f"its {roll.purpose.split()[0]}: the better of two rolls, so it did not count"
    victims = listed(battle.units[wound.unit].name for wound in wounds)
    if roll.purpose.startswith("attack"):
        return f"its attack on {victims}"
    if roll.purpose == "damage":
        return f"the damage of {rule} to {victims}"
    attack = rolls.get(wounds[0].rolls[0])
    if attack is not None and not attack.piece:
        return f"its armor against {bonuses.rule_name(battle, attack.pool[0][0])}"
    return "its armor" + (
        f" against the attack of {battle.units[attack.piece].name}" if attack else ""
    )


def _wound(battle: Battle, wound: events.Damaged, rolls: dict[int, Rolled]) -> tuple[str, Fraction]:
    modifiers, pair = wound.modifiers or PLAIN, [rolls.get(number) for number in wound.rolls]
    hits, blocks = (roll.result if roll else 0 for roll in pair)
    attack_dice, armor_dice = (len(roll.faces) if roll else 0 for roll in pair)
    notes = [f"hits {hits}, blocks {blocks}", *modifiers.notes]
    notes += ["halved for an ally"] * modifiers.ally
    name, took = battle.units[wound.unit].name, f"took {wound.amount} damage ({', '.join(notes)})"
    odds = damage_odds(attack_dice, armor_dice, modifiers)
    if wound.health:
        return f"{name} {took}", odds.get(wound.amount, Fraction())
    had = battle.health_when_slain[wound.unit, wound.rolls]
    return f"{name} was slain: it had {had} Health, and {took}", at_least(odds, had)
