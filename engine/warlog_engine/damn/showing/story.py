"""Each event as a line of the story."""

from collections.abc import Callable
from typing import Any, TypeVar

from warlog_engine.damn.model import events
from warlog_engine.damn.model.abilities import LASTING
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.rules.bonuses import rule_name
from warlog_engine.damn.rules.paths import inches
from warlog_engine.damn.rules.rounds import ROUNDS_TO_HOLD
from warlog_engine.damn.showing import scenario_story
from warlog_engine.damn.showing.scene import player
from warlog_engine.text.strings import counted, listed
from warlog_engine.view import SIDE_NAMES
from warlog_engine.vocabulary import Event, Rolled

E = TypeVar("E", bound=Event)
_TELL: dict[type[Event], Callable[[Battle, Any], str | None]] = {}

STRESSES = {
    "low_cohesion": "low cohesion",
    "intimidated": "an intimidating enemy",
    "outranked": "being outranked",
    "outnumbered": "being outnumbered",
    "fear": "a fearsome enemy",
    "ambushed": "an ambush",
    "losses": "heavy losses",
    "objective_lost": "the lost objective",
    "leader_lost": "the fallen leader",
}
_MORALE = {
    "passed": "holds firm",
    "steadfast": "fails, but its army's Iron Will holds it",
    "wavered": "wavers, and loses its action",
    "panic": "panics",
    "disarray": "is in disarray: no attack, and no move but into cover",
    "hesitation": "hesitates: −1 Damage, Armor and Movement",
    "resolve": "finds its resolve: +1 Damage",
}
_SECRETS = {"hiding": "its hiding place", "trap": "a trap's square", "secret": "its objective"}
_COUNTED = {"attack": "hit", "damage": "hit", "armor": "block"}
_PLACED = {
    "revealed": "is revealed at",
    "unloaded": "gets down at",
    "arrived": "appears at",
    "reborn": "rises at",
    "put": "is put at",
}


def line(battle: Battle, event: Event) -> str | None:
    return _TELL.get(type(event), scenario_story.line)(battle, event)


def _tells(kind: type[E]) -> Callable[[Callable[[Battle, E], str | None]], None]:
    return lambda tell: _TELL.update({kind: tell})


def _name(battle: Battle, unit: str) -> str:
    return battle.units[unit].name


def _cause(battle: Battle, rule: str) -> str:
    return rule_name(battle, rule) if rule in battle.scenario.by_key else rule.replace("_", " ")


def _names(battle: Battle, units: list[str]) -> str:
    return listed(_name(battle, id) for id in units) if len(units) <= 3 else f"{len(units)} units"


@_tells(Rolled)
def _rolled(battle: Battle, roll: Rolled) -> str:
    if not roll.faces:
        return f"{roll.piece} has no {roll.purpose} dice."
    if not roll.number:
        whose = roll.piece or player(battle, roll.seat)
        return f"Secret: {whose} rolls {roll.result} for {_SECRETS[roll.purpose]}."
    text = f"Roll {roll.number}, {roll.piece or player(battle, roll.seat)} {roll.purpose}: "
    if not roll.piece and roll.pool[0][0] in battle.scenario.by_key:
        text = f"Roll {roll.number}, {rule_name(battle, roll.pool[0][0])} ({roll.purpose}): "
    text += " ".join(map(str, roll.faces))
    if noun := _COUNTED.get(roll.purpose.removesuffix(" reroll")):
        return f"{text} ({counted(roll.result, noun)})."
    if roll.need:
        return f"{text} ({counted(roll.result, 'success', 'successes')})."
    return f"{text} ({roll.result}″)." if roll.purpose == "movement" else f"{text}."


_tells(events.ListHandedIn)(lambda b, e: f"{player(b, e.seat)} hands in a list.")
_tells(events.Deployed)(lambda b, e: f"{_name(b, e.unit)} deploys at {e.to}.")
_tells(events.LeftBehind)(lambda b, e: f"{_name(b, e.unit)} finds no room, and is left behind.")
_tells(events.Hid)(lambda b, e: f"{_name(b, e.unit)} is hidden.")
_tells(events.MovedHidden)(lambda b, e: f"Secret: {_name(b, e.unit)} is at {e.to}.")
_tells(events.Placed)(lambda b, e: f"{_name(b, e.unit)} {_PLACED[e.why]} {e.to}.")
_tells(events.Boarded)(lambda b, e: f"{_name(b, e.unit)} boards {_name(b, e.carrier)}.")
_tells(events.RoundBegan)(lambda _, e: f"Round {e.round} begins.")
_tells(events.Thwarted)(lambda b, e: f"{_name(b, e.unit)} can no longer do as it was told.")
_tells(events.Flattened)(lambda _, e: f"Treads flatten {counted(len(e.cells), 'square')} of wall.")
_tells(events.Flew)(lambda b, e: f"{_name(b, e.unit)} {'is airborne' if e.airborne else 'lands'}.")
_tells(events.AmmoSet)(lambda b, e: None if e.shots else f"{_name(b, e.unit)} is out of ammo.")
_tells(events.Controlled)(lambda b, e: f"{_name(b, e.unit)} now obeys {player(b, e.seat)}.")
_tells(events.LastRoundSet)(lambda _, e: f"Round {e.round} is the last.")
_tells(events.Withdrew)(lambda _, e: f"{SIDE_NAMES[e.side]} leaves the table.")
_tells(events.Stressed)(lambda b, e: f"Shaken by {STRESSES[e.stress.rule]}: {_names(b, e.units)}.")
_tells(events.MoraleChecked)(
    lambda b, e: f"{_name(b, e.unit)}, facing {STRESSES[e.rule]}, {_MORALE[e.result]}."
)
_tells(events.SuppliesSet)(
    lambda b, e: f"{player(b, e.seat)} has supplies for {counted(e.rounds, 'round')}."
)
_tells(events.CohesionSet)(
    lambda b, e: f"{player(b, e.seat)} has cohesion {e.score} ({_cause(b, e.rule)})."
)
_tells(events.CarriedOn)(
    lambda b, e: f"{player(b, e.seat)} {'goes by' if e.on else 'changes'} its standing orders."
)


@_tells(events.Mustered)
def _mustered(battle: Battle, event: events.Mustered) -> str:
    count = sum(len(recruit.ids) for recruit in event.units)
    cost = sum(len(recruit.ids) * recruit.profile.cost for recruit in event.units)
    themes = f", with {' and '.join(event.themes)}" * bool(event.themes)
    size = f"{counted(count, 'unit')}, {cost} BP"
    return f"{player(battle, event.seat)} fields {event.army}: {size}{themes}."


@_tells(events.BandBegan)
def _band_began(_: Battle, event: events.BandBegan) -> str:
    lead = "goes first" if len(event.order) > 1 else "acts alone"
    return f"Notoriety {event.notoriety}: {SIDE_NAMES[event.order[0]]} {lead}."


@_tells(events.Moved)
def _moved(battle: Battle, event: events.Moved) -> str:
    name = _name(battle, event.unit)
    if not event.cost:
        return f"{name} turns to face {event.facing}."
    cause = f" ({rule_name(battle, event.rule)})" * bool(event.rule)
    return f"{name} moves {inches(event.cost)} to {event.to}{cause}."


def _aim(battle: Battle, event: events.Attacked | events.Used) -> str:
    return _name(battle, event.target) if event.target else f"the area at {event.at}"


@_tells(events.Attacked)
def _attacked(battle: Battle, event: events.Attacked) -> str:
    weapon = f" with {rule_name(battle, event.using)}" if event.using else ""
    return f"{_name(battle, event.unit)} attacks {_aim(battle, event)}{weapon}."


@_tells(events.Used)
def _used(battle: Battle, event: events.Used) -> str:
    aim = f" on {_aim(battle, event)}" if event.target else f" at {event.at}" * bool(event.at)
    return f"{_name(battle, event.unit)} uses {rule_name(battle, event.ability)}{aim}."


@_tells(events.Damaged)
def _damaged(battle: Battle, event: events.Damaged) -> str:
    unit = battle.units[event.unit]
    cause = f" from {rule_name(battle, event.rule)}" * (event.rule != "attack")
    if event.amount == 0:
        return f"{unit.name} takes no damage{cause}." if cause else f"{unit.name} is unharmed."
    halved = " (halved for an ally)" if event.twists and event.twists.ally else ""
    taken = f"{unit.name} takes {event.amount} damage{cause}{halved}"
    if event.health:
        return f"{taken}: {event.health} of {unit.max_health} Health left."
    return f"{taken}, and is slain."


@_tells(events.Healed)
def _healed(battle: Battle, event: events.Healed) -> str:
    unit, rule = battle.units[event.unit], rule_name(battle, event.rule)
    now = f"{event.health} of {unit.max_health}"
    return f"{unit.name} regains {event.amount} Health from {rule}: {now}."


@_tells(events.ConditionSet)
def _condition_set(battle: Battle, event: events.ConditionSet) -> str | None:
    name = _name(battle, event.unit)
    if event.rule == "water":
        return f"Water puts out the fire on {name}."
    if event.turns == 0:
        return f"{name} is no longer {event.condition}."
    span = f" for {counted(event.turns - event.mid_turn, 'turn')}" * (
        event.condition not in LASTING
    )
    return None if event.rule == "end_phase" else f"{name} is {event.condition}{span}."


@_tells(events.Marked)
def _marked(battle: Battle, event: events.Marked) -> str | None:
    if event.mark is None or event.mark.rule in _MORALE or "/" in event.mark.rule:
        return None
    gives = [
        f"{amount * event.mark.stacks:+} {stat.capitalize() if stat != 'inches' else stat}"
        for stat, amount in event.mark.gives.items()
        if stat in ("damage", "armor", "movement", "notoriety", "inches")
    ]
    numbers = f" ({', '.join(gives)})" * bool(gives)
    return f"{rule_name(battle, event.mark.rule)} affects {_names(battle, event.units)}{numbers}."


@_tells(events.ZoneSet)
def _zone_set(battle: Battle, event: events.ZoneSet) -> str | None:
    return None if event.zone else f"{rule_name(battle, event.id.split('/')[1])} clears."


@_tells(events.ObjectiveHeld)
def _objective_held(_: Battle, event: events.ObjectiveHeld) -> str:
    if event.side is None:
        return "Nobody holds the objective now."
    return (
        f"{SIDE_NAMES[event.side]} holds the objective: {event.rounds} of {ROUNDS_TO_HOLD} rounds."
    )


_tells(events.Removed)(
    lambda b, e: f"{_name(b, e.unit)} leaves the table ({rule_name(b, e.rule)})."
)
_tells(events.Defected)(lambda b, e: f"{_name(b, e.unit)} goes over to {player(b, e.seat)}.")
_tells(events.Enlisted)(
    lambda b, e: (
        f"{player(b, e.seat)} gains {_name(b, e.recruit.ids[0])}."
        if e.seat < len(b.players)
        else None
    )
)
_tells(events.NeutralsHandedOver)(
    lambda _, e: f"The {'referee' if e.by_hand else 'engine'} now runs the neutral forces."
)


@_tells(events.Adjusted)
def _adjusted(battle: Battle, event: events.Adjusted) -> str:
    stats = "".join(f", {stat.capitalize()} {value}" for stat, value in event.stats.items())
    return f"{_name(battle, event.unit)} now has Health {event.health}{stats}."


@_tells(events.Checked)
def _checked(battle: Battle, event: events.Checked) -> str:
    verb, need = (
        "passes" if event.passed else "fails",
        counted(event.successes, "success", "successes"),
    )
    check = f"its {event.stat.capitalize()} check for {rule_name(battle, event.rule)}"
    return f"{_name(battle, event.unit)} {verb} {check}, which needs {need}."


@_tells(events.Reshaped)
def _reshaped(battle: Battle, event: events.Reshaped) -> str:
    kinds = listed(GROUNDS[symbol].name.lower() for symbol in dict.fromkeys(event.into))
    where = f"{counted(len(event.cells), 'square')} from {event.cells[0]}"
    return f"The ground changes ({rule_name(battle, event.rule)}): {where}, now {kinds}."
