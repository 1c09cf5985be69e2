"""How well each side stands, by every way in which the battle can be won. It is an estimate."""

from collections.abc import Iterator, Sequence

from warlog_engine.damn.model import script
from warlog_engine.damn.model.abilities import When
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import objectives, predicates, rounds

LEAD_NOTE = (
    "It weighs the Build Points and Health that each side has left, how near it is to its "
    "objective, and, more heavily as the last round nears, Score or Build Points destroyed."
)
_OBJECTIVE = 2
"""What an objective that is all but won counts for, where all the armies together count for 1."""
_SCORE = 0.5
"""The least that Score counts for, once there is any."""


def lead(battle: Battle) -> list[float]:
    strength = _strength(battle)
    if not battle.round:
        return strength
    wins = [
        (rule, *win) for rule in battle.scenario.script.rules for win in _wins(rule.then, rule.when)
    ]
    is_settled = any(rule.on == "last_round" and not when for rule, _, when in wins)
    points = [0.0] * len(strength) if is_settled else _points(battle)
    playing = rounds.survivors(battle)
    return [
        own / (sum(strength) or 1) + points[side] + _OBJECTIVE * _progress(battle, side, wins) ** 2
        if side in playing
        else 0
        for side, own in enumerate(strength)
    ]


def _strength(battle: Battle) -> list[float]:
    """A wounded unit hits as hard as ever, so it keeps half its worth until it falls."""
    worth = [0.0] * len(battle.scores)
    for unit in battle.units.values():
        force = battle.forces[unit.owner]
        is_here = battle.is_in_play(unit) or unit.id in (force.reserve or ())
        if is_here and not unit.is_inert and force.side < len(worth):
            worth[force.side] += max(1, unit.profile.cost) * (1 + unit.health / unit.max_health) / 2
    return worth


def _points(battle: Battle) -> list[float]:
    """What decides it at the round limit. Each side starts with a few, so that 1 to 0 is close."""
    lateness = (battle.round / battle.setup.rounds) ** 2
    if any(scores := objectives.scores(battle)):
        weight, points = _SCORE + 2 * lateness, [score + 1.0 for score in scores]
    else:
        weight, points = lateness, [score + battle.setup.budget / 10 for score in battle.scores]
    return [weight * own / sum(points) for own in points]


def _wins(steps: Sequence[script.Step], when: When) -> Iterator[tuple[script.Win, When]]:
    """Each step that wins a scenario, with the tests on the way to it."""
    for step in steps:
        if isinstance(step, script.Win):
            yield step, when
        elif isinstance(step, script.If):
            yield from _wins(step.then, when + step.when)


def _progress(
    battle: Battle, side: int, wins: Sequence[tuple[script.Rule, script.Win, When]]
) -> float:
    """From 0 to 1, on whichever way to win it has gone furthest."""
    scenario, held = battle.scenario, battle.objective
    is_in_time = held.rounds + battle.setup.rounds - battle.round + 1 >= rounds.ROUNDS_TO_HOLD
    ways = [held.rounds / rounds.ROUNDS_TO_HOLD if held.side == side and is_in_time else 0]
    for rule, win, when in wins:
        winners = rule.roles if win.role in (None, objectives.OWN) else (win.role or "",)
        if not scenario.is_for(winners, side):
            continue
        if rule.on == "last_round" and not when:
            ways.append((battle.round - 1) / battle.setup.rounds / 2)
        elif parts := [part for test in when for part in _met(battle, side, rule, test)]:
            ways.append(min(parts))
    return max(ways)


def _met(battle: Battle, side: int, rule: script.Rule, test: str) -> list[float]:
    """How much of a test is met, if it is one that can be met by degrees."""
    scenario = battle.scenario
    match predicates.split(test):
        case [("round", [least], True)]:
            return [min(1, battle.round / max(1, int(least)))]
        case [("has", [least, counter], True)]:
            return [min(1, scenario.count(counter, side) / max(1, int(least)))]
        case [("owns" | "holds" as word, [least, *zones], True)]:
            count = sum(predicates.side_holds((f"{word} 1 {one}",), battle, side) for one in zones)
            return [min(1, count / max(1, int(least)))]
        case [("carrying", kinds, True)]:
            wanted = (one for one in scenario.items.values() if one.kind in (kinds or [one.kind]))
            return [
                any(one.carrier and battle.units[one.carrier].side == side for one in wanted) / 2
            ]
        case [("is", tags, True)] if rule.on == "slain":
            marked = (unit for unit in objectives.tagged(battle, *tags) if unit.side != side)
            return [max((1 - unit.health / unit.max_health for unit in marked), default=0)]
    return []
