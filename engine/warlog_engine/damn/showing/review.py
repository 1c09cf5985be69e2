"""Each blow against its exact expectation, and what else is worth telling in a review."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from warlog_engine.damn.model import events
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import bonuses, objectives
from warlog_engine.damn.rules.damage import PLAIN, damage_odds
from warlog_engine.damn.rules.rounds import ROUNDS_TO_HOLD
from warlog_engine.reviews import MOST_DICE, Impact, mean_up_to
from warlog_engine.view import NEUTRAL, SIDE_NAMES
from warlog_engine.vocabulary import Event, Rolled

LUCK_NOTE = (
    "It counts all damage that dice were rolled for, up to the Health that its victim had left. "
    "Each victim of a blast is counted, and a second try is a blow of its own. "
    "It leaves out damage that needs no roll, such as what overkill spills onto a neighbour, "
    "and the dice for initiative, movement, morale, healing and checks."
)
_BEFORE_ANY_UNIT = 10_000


def impacts(battle: Battle, event: Event, record: Sequence[Event]) -> list[Impact]:
    if isinstance(event, events.Damaged):
        return [_blow(battle, event, record)]
    text = _news(battle, event)
    return [Impact(text=text, weight=_BEFORE_ANY_UNIT)] if text else []


def _blow(battle: Battle, wound: events.Damaged, record: Sequence[Event]) -> Impact:
    victim, (attack, armor) = battle.units[wound.unit], _rolls(wound, record)
    # Poison and the like are rolled by their own victim.
    roller = attack.piece if attack and attack.piece != victim.id else wound.by
    dealer, lost = battle.units.get(roller or ""), victim.health - wound.health
    cause = dealer.name if dealer else bonuses.rule_name(battle, wound.rule).capitalize()
    if wound.health:
        told = Impact(text=f"{cause} dealt {lost} damage to {victim.name}." if lost else "")
    else:
        told = Impact(text=f"{cause} slew {victim.name}.", weight=1 + victim.profile.cost)
    dice = [len(roll.faces) if roll else 0 for roll in (attack, armor)]
    if attack is None or max(dice) > MOST_DICE:
        return told
    odds = damage_odds(dice[0], dice[1], replace(wound.modifiers or PLAIN, again=False))
    expected, by = mean_up_to(odds, victim.health), attack.seat if dealer else None
    about = {"by": by, "to": victim.owner, "piece": victim.id}
    return replace(told, **about, amount=lost, expected=expected, luck=lost - expected)


def _rolls(wound: events.Damaged, record: Sequence[Event]) -> tuple[Rolled | None, Rolled | None]:
    """A roll of no dice has no number, so an attack of none is the last such before its wound."""
    if not wound.rolls:
        return None, None
    before = takewhile(lambda event: event is not wound, record)
    rolls = {
        (one.purpose.startswith("armor"), one.number): one
        for one in before
        if isinstance(one, Rolled) and one.purpose.startswith(("attack", "damage", "armor"))
    }
    return rolls.get((False, wound.rolls[0])), rolls.get((True, wound.rolls[1]))


def _news(battle: Battle, event: Event) -> str:
    scenario = battle.scenario
    match event:
        case events.ObjectiveHeld(rounds, int(side)):
            so_far = f"{rounds} of the {ROUNDS_TO_HOLD} rounds that win"
            return f"{SIDE_NAMES[side]} had held the objective for {so_far}."
        case events.ObjectiveHeld() if battle.objective.side is not None:
            return f"{SIDE_NAMES[battle.objective.side]} lost its hold on the objective."
        case events.Counted(counter, side, _, value) if side != NEUTRAL:
            return f"{SIDE_NAMES[side]}'s {scenario.counters[counter].name} went to {value}."
        case events.ZoneOwned(zone, side):
            return f"{SIDE_NAMES[side]} claimed {objectives.zone_name(battle, zone)}."
        case events.ItemMoved(item, id, how):
            thing = scenario.object_name(scenario.items[item].kind)
            return f"{battle.units[id].name} {'took' if how == 'taken' else how} {thing}."
        case events.Enlisted() | events.Summoned():
            return f"{event.recruit.profile.name} joined the battle."
        case events.Defected(id, seat):
            return f"{battle.units[id].name} went over to {SIDE_NAMES[battle.forces[seat].side]}."
        case events.Removed(id):
            return f"{battle.units[id].name} left the battle."
        case events.Withdrew(side):
            return f"{SIDE_NAMES[side]} withdrew."
    return ""
