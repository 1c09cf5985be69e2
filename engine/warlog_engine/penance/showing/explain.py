"""A roll in plain words, for the audit."""

from collections.abc import Sequence
from fractions import Fraction

from warlog_engine.chance.odds import results_of
from warlog_engine.contract import Explanation
from warlog_engine.penance.model import events
from warlog_engine.penance.model.state import Battle
from warlog_engine.penance.rules import pools
from warlog_engine.penance.showing import story
from warlog_engine.penance.words import named, named_sources, rule_name
from warlog_engine.vocabulary import Event, Rolled

_REASONS = {
    "initiative": "initiative, to which its class is added",
    "roll_off": "a roll-off after tied initiative",
    "defense": "its Defense Dice, one for each point of damage left; 1 and 2 block",
    "reroll": "Defense Dice that had blocked, and that the attacker forced it to reroll",
    "grit": "a Grit check, which it must roll under",
    "save": "its save against corruption, at 10 Taint",
    "corruption": "the corruption table",
    "mutation": "the mutation table",
    "nova": "the damage of its Taint Nova",
    "strain": "Strain, to which its Heat is added",
    "strained_part": "which of its remaining components Strain damages",
    "dislocation": "which type of card a Dislocation locks",
    "dissociation": "whether Dissociation costs it 1 SP",
}


def _span(results: Sequence[int]) -> str:
    return f"{results[0]} to {results[-1]}" if len(results) > 1 else str(results[0])


def explain(battle: Battle, record: Sequence[Event], roll: Rolled) -> Explanation:
    name = battle.caskets[roll.piece].name
    place = next(index for index, event in enumerate(record) if event is roll)
    following = record[place + 1] if place + 1 < len(record) else None
    reading = story.reading(roll) if roll.scores or roll.keep else ""
    odds = results_of(roll)
    if isinstance(following, events.Struck):
        declared = next(e for e in reversed(record[:place]) if isinstance(e, events.Declared))
        target = battle.caskets[declared.target].name
        totals = sorted(total for total in odds if pools.tier(total) == following.tier)
        outcome = f"{named(following.tier)}, on a total of {_span(totals)}"
        chance = sum((odds[total] for total in totals), Fraction())
        why = f"its attack on {target}, where each die counts one less than its face"
        sources = named_sources(declared, roll.pool)
        return Explanation(name, why, sources, [(outcome, chance)], reading)
    consequences = []
    if isinstance(following, events.Ruled) and following.table == roll.purpose and following.high:
        band = range(following.low, following.high + 1)
        chance = sum((p for result, p in odds.items() if result in band), Fraction())
        consequences.append((f"on {_span(band)}, {name} {story.ruling(following)}", chance))
    sources = [(rule_name(battle, rule), amount) for rule, amount in roll.pool]
    return Explanation(name, _REASONS[roll.purpose], sources, consequences, reading)
