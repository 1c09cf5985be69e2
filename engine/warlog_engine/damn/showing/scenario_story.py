"""A scenario's own events, as lines of the story."""

from warlog_engine.damn.model import events
from warlog_engine.damn.model.scenario_state import FOR_GOOD
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import objectives
from warlog_engine.damn.rules.bonuses import rule_name
from warlog_engine.damn.showing.scene import player
from warlog_engine.view import NEUTRAL, SIDE_NAMES
from warlog_engine.vocabulary import Event

_PLACED = {"terrain": "places terrain", "beast": "places a beast", "nothing": "places nothing"}


def _side(battle: Battle, side: int) -> str:
    role = battle.scenario.role_name(side)
    return SIDE_NAMES[side] + f" ({role})" * (role != SIDE_NAMES[side])


def line(battle: Battle, event: Event) -> str | None:
    # Every line opens with our words, so that a scenario's text cannot pass for a roll or a result.
    scenario = battle.scenario
    match event:
        case events.Narrated():
            return f"Event: {event.text}"
        case events.PlacingDone(seat, what):
            return f"{player(battle, seat)} {_PLACED[what]}."
        case events.RuleUsed(rule, side, _, True, story):
            told = f" The story: {story}" * bool(story)
            return f"{_side(battle, side)} uses {rule_name(battle, rule)}.{told}"
        case events.Counted(counter, side, change, value, rule):
            whose = "The battle" if side == NEUTRAL else _side(battle, side)
            name = scenario.counters[counter].name
            return f"{whose} now has {name} {value} ({change:+}, {rule_name(battle, rule)})."
        case events.ZoneOwned(zone, side):
            return f"{_side(battle, side)} takes {objectives.zone_name(battle, zone)}."
        case events.ZoneClosed(zone, None):
            return f"Open again: {objectives.zone_name(battle, zone)}."
        case events.ZoneClosed(zone, until):
            span = "for good" if until == FOR_GOOD else f"until round {until} ends"
            return f"Closed {span}: {objectives.zone_name(battle, zone)}."
        case events.ItemMoved(item, unit, how):
            verb = "picks up" if how == "taken" else "puts down"
            return f"{battle.units[unit].name} {verb} {scenario.object_name(item.split('/')[0])}."
        case events.ItemDestroyed(item):
            return f"Destroyed: {scenario.object_name(item.split('/')[0])}."
        case events.Overrun():
            return (
                "The scenario's rules have done all that one command allows; the rest is skipped."
            )
    return _secret_line(battle, event) or _alliance_line(battle, event)


def _secret_line(battle: Battle, event: Event) -> str | None:
    scenario = battle.scenario
    match event:
        case events.TrapLaid(kind):
            return f"A trap is laid: {scenario.traps[kind].name}."
        case events.TrapHidden(_, kind, cell):
            return f"Secret: {scenario.traps[kind].name} is at {cell}."
        case events.TrapFound(_, kind, cell, None):
            return f"A trap at {cell} is found and made safe: {scenario.traps[kind].name}."
        case events.TrapFound(_, kind, cell, str(unit)):
            return (
                f"{battle.units[unit].name} springs a trap at {cell}: {scenario.traps[kind].name}."
            )
        case events.SecretDealt(side, rule):
            return f"Secret: the objective of {_side(battle, side)} is {rule_name(battle, rule)}."
        case events.SecretShown(side, rule, is_met):
            verb = "achieves" if is_met else "missed"
            return f"{_side(battle, side)} {verb} its secret objective: {rule_name(battle, rule)}."
    return None


def _alliance_line(battle: Battle, event: Event) -> str | None:
    match event:
        case events.AllianceOffered(side, to):
            return f"{_side(battle, side)} offers an alliance to {_side(battle, to)}."
        case events.AllianceMade((one, other), until):
            both = f"{_side(battle, one)} and {_side(battle, other)}"
            return f"{both} are allies until round {until} ends."
        case events.AllianceEnded((one, other), "betrayed"):
            return f"{_side(battle, one)} betrays {_side(battle, other)}."
        case events.AllianceEnded((one, other), why):
            verb = "has run its course" if why == "lapsed" else "falls apart"
            return f"The alliance of {_side(battle, one)} and {_side(battle, other)} {verb}."
    return None
