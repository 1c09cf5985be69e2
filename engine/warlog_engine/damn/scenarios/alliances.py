"""Alliances between sides. Allies share zones, and to strike one is to betray it."""

from warlog_engine.damn.rules import rounds
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios import events, facts
from warlog_engine.damn.scenarios.plot import pair
from warlog_engine.damn.state import Battle
from warlog_engine.vocabulary import Refusal


def is_offered(battle: Battle, side: int, to: int) -> bool:
    """An offer stands until the end of the next round."""
    return battle.plot.offers.get(pair(side, to), -2) >= battle.round - 1


def check(battle: Battle, side: int, other: int) -> Refusal | None:
    plot, sides = battle.plot, rounds.survivors(battle)
    if not plot.script.alliances:
        return Refusal("not_allowed", "This battle has no alliances.")
    if other == side or other not in sides or side not in sides:
        return Refusal(
            "bad_target", "An alliance is with another side that is still in the battle."
        )
    if len(sides) < 3:
        return Refusal("not_now", "The last two sides have nobody to ally against.")
    if plot.allies(side) or plot.allies(other):
        return Refusal("not_now", "A side has one ally at a time.")
    if is_offered(battle, side, other) and not is_offered(battle, other, side):
        return Refusal("too_soon", "Your offer still stands.")
    return None


def offer(fray: Fray, side: int, other: int) -> None:
    battle = fray.battle
    if is_offered(battle, other, side):
        fray.emit(events.PactMade((side, other), battle.round + battle.plot.script.alliances))
    else:
        fray.emit(events.PactOffered(side, other))


def is_advised(battle: Battle, side: int, other: int) -> bool:
    """Against a third side that is ahead of both, and never again after a betrayal."""
    if pair(min(side, other), max(side, other)) in battle.plot.feuds:
        return False
    standings = list(zip(facts.scores(battle), battle.scores, strict=True))
    best = max(standings[one] for one in rounds.survivors(battle))
    return best > max(standings[side], standings[other])


def lapse(fray: Fray) -> None:
    battle = fray.battle
    sides = rounds.survivors(battle)
    for key, until in list(battle.plot.pacts.items()):
        one, other = map(int, key.split("/"))
        if until <= battle.round or len(sides) < 3 or not {one, other} <= set(sides):
            fray.emit(events.PactEnded((one, other), "lapsed"))
