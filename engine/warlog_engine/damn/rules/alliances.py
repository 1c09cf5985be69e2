"""Alliances between sides. Allies share zones, and to strike one is to betray it."""

from warlog_engine.damn.model import events
from warlog_engine.damn.model.scenario_state import alliance, pair
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import objectives, rounds
from warlog_engine.damn.rules.context import Context
from warlog_engine.vocabulary import Refusal


def is_offered(battle: Battle, side: int, to: int) -> bool:
    """An offer stands until the end of the next round."""
    return battle.scenario.offers.get(pair(side, to), -2) >= battle.round - 1


def check(battle: Battle, side: int, other: int) -> Refusal | None:
    scenario, sides = battle.scenario, rounds.survivors(battle)
    if not scenario.script.alliances:
        return Refusal("not_allowed", "This battle has no alliances.")
    if other == side or other not in sides or side not in sides:
        return Refusal(
            "bad_target", "An alliance is with another side that is still in the battle."
        )
    if len(sides) < 3:
        return Refusal("not_now", "The last two sides have nobody to ally against.")
    if scenario.allies(side) or scenario.allies(other):
        return Refusal("not_now", "A side has one ally at a time.")
    if is_offered(battle, side, other) and not is_offered(battle, other, side):
        return Refusal("too_soon", "Your offer still stands.")
    return None


def offer(context: Context, side: int, other: int) -> None:
    battle = context.battle
    if is_offered(battle, other, side):
        context.emit(
            events.AllianceMade((side, other), battle.round + battle.scenario.script.alliances)
        )
    else:
        context.emit(events.AllianceOffered(side, other))


def is_advised(battle: Battle, side: int, other: int) -> bool:
    """Against a third side that is ahead of both, and never again after a betrayal."""
    if alliance(side, other) in battle.scenario.betrayals:
        return False
    standings = list(zip(objectives.scores(battle), battle.scores, strict=True))
    best = max(standings[one] for one in rounds.survivors(battle))
    return best > max(standings[side], standings[other])


def lapse(context: Context) -> None:
    battle = context.battle
    sides = rounds.survivors(battle)
    for key, until in list(battle.scenario.alliances.items()):
        one, other = map(int, key.split("/"))
        if until <= battle.round or len(sides) < 3 or not {one, other} <= set(sides):
            context.emit(events.AllianceEnded((one, other), "lapsed"))
