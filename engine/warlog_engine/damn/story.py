"""Each event as a patch to the view and a line of the story."""

from collections.abc import Callable
from typing import Any

from warlog_engine.damn import events, scene
from warlog_engine.damn.movement import inches
from warlog_engine.damn.rounds import ROUNDS_TO_HOLD
from warlog_engine.damn.state import Battle
from warlog_engine.text import counted
from warlog_engine.view import SIDE_NAMES, Presentation
from warlog_engine.vocabulary import Event, Rolled


def present(battle: Battle, event: Event, out: Presentation) -> None:
    if tell := _TELLERS.get(type(event)):
        tell(battle, event, out)


def _result(roll: Rolled) -> str:
    if roll.purpose == "armor":
        return counted(roll.result, "block")
    if roll.purpose == "movement":
        return f"{roll.result}″"
    return counted(roll.result, "hit") if roll.need else str(roll.result)


def _rolled(battle: Battle, roll: Rolled, out: Presentation) -> None:
    if not roll.faces:
        out.lines.append(f"{roll.piece} has no {roll.purpose} dice.")
        return
    line = f"Roll {roll.number}, {roll.piece or SIDE_NAMES[battle.side_of[roll.seat]]}"
    line += f" {roll.purpose}: {' '.join(map(str, roll.faces))}"
    out.lines.append(f"{line} ({_result(roll)})." if roll.piece else f"{line}.")


def _mustered(battle: Battle, event: events.Mustered, out: Presentation) -> None:
    for recruit in event.units:
        out.put("pieces", recruit.id, scene.piece(battle, battle.units[recruit.id]))
    out.lines.append(
        f"{SIDE_NAMES[battle.side_of[event.seat]]} fields {event.army}: "
        f"{counted(len(event.units), 'unit')}, {sum(u.profile.cost for u in event.units)} BP."
    )


def _placed(battle: Battle, event: events.Deployed | events.Moved, out: Presentation) -> None:
    unit = battle.units[event.unit]
    size = unit.profile.footprint(event.facing)
    out.change("pieces", unit.id, {"cell": event.to, "facing": event.facing, "size": size})
    if isinstance(event, events.Deployed):
        out.lines.append(f"{unit.name} deploys at {event.to}.")
    elif event.cost:
        out.lines.append(f"{unit.name} moves {inches(event.cost)} to {event.to}.")
    else:
        out.lines.append(f"{unit.name} turns to face {event.facing}.")


def _left_behind(battle: Battle, event: events.LeftBehind, out: Presentation) -> None:
    out.lines.append(f"{battle.units[event.unit].name} finds no room, and is left behind.")


def _round_began(battle: Battle, event: events.RoundBegan, out: Presentation) -> None:
    for band in event.bands:
        for unit in band.units:
            out.change("pieces", unit, {"spent": False})
    out.lines.append(f"Round {event.round} begins.")


def _band_began(battle: Battle, event: events.BandBegan, out: Presentation) -> None:
    out.put("panels", "round", scene.round_panel(battle))
    lead = "goes first" if len(event.order) > 1 else "acts alone"
    out.lines.append(f"Notoriety {event.notoriety}: {SIDE_NAMES[event.order[0]]} {lead}.")


def _attacked(battle: Battle, event: events.Attacked, out: Presentation) -> None:
    out.change("pieces", event.unit, {"facing": event.facing})
    aim = battle.units[event.target].name if event.target else f"the area at {event.at}"
    out.lines.append(f"{battle.units[event.unit].name} attacks {aim}.")


def _damaged(battle: Battle, event: events.Damaged, out: Presentation) -> None:
    unit = battle.units[event.unit]
    if event.amount == 0:
        out.lines.append(f"{unit.name} is unharmed.")
        return
    halved = " (halved for an ally)" if event.rule == "friendly_fire" else ""
    taken = f"{unit.name} takes {event.amount} damage{halved}"
    out.change("pieces", unit.id, {"health": event.health})
    if event.health:
        out.lines.append(f"{taken}: {event.health} of {unit.max_health} Health left.")
    else:
        out.change("pieces", unit.id, {"cell": None, "tags": scene.tags(unit)})
        out.put("panels", "losses", scene.losses_panel(battle))
        out.lines.append(f"{taken}, and is slain.")


def _condition_set(battle: Battle, event: events.ConditionSet, out: Presentation) -> None:
    unit = battle.units[event.unit]
    out.change("pieces", unit.id, {"tags": scene.tags(unit)})
    if event.rule == "water":
        out.lines.append(f"Water puts out the fire on {unit.name}.")
    elif event.turns == 0:
        out.lines.append(f"{unit.name} is no longer {event.condition}.")
    elif event.rule != "end_phase":
        out.lines.append(f"{unit.name} is {event.condition} for {counted(event.turns, 'turn')}.")


def _turn_ended(battle: Battle, event: events.TurnEnded, out: Presentation) -> None:
    out.change("pieces", event.unit, {"spent": True})
    if not out.lines:
        out.lines.append(f"{battle.units[event.unit].name} waits.")


def _objective_held(battle: Battle, event: events.ObjectiveHeld, out: Presentation) -> None:
    out.put("panels", "objective", scene.objective_panel(battle))
    if event.side is None:
        out.lines.append("Nobody holds the objective now.")
    else:
        held = f"{event.rounds} of {ROUNDS_TO_HOLD} rounds"
        out.lines.append(f"{SIDE_NAMES[event.side]} holds the objective: {held}.")


_TELLERS: dict[type[Event], Callable[[Battle, Any, Presentation], None]] = {
    Rolled: _rolled,
    events.Mustered: _mustered,
    events.Deployed: _placed,
    events.Moved: _placed,
    events.LeftBehind: _left_behind,
    events.RoundBegan: _round_began,
    events.BandBegan: _band_began,
    events.Attacked: _attacked,
    events.Damaged: _damaged,
    events.ConditionSet: _condition_set,
    events.TurnEnded: _turn_ended,
    events.ObjectiveHeld: _objective_held,
}
