"""Each event as a line of the story."""

from collections.abc import Container

from warlog_engine.damn.model import events
from warlog_engine.damn.model.abilities import LASTING
from warlog_engine.damn.model.scenario_state import FOR_GOOD
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.rules import objectives
from warlog_engine.damn.rules.bonuses import rule_name
from warlog_engine.damn.rules.paths import inches
from warlog_engine.damn.rules.rounds import ROUNDS_TO_HOLD
from warlog_engine.damn.showing.scene import player
from warlog_engine.text.strings import counted, listed
from warlog_engine.view import NEUTRAL, SIDE_NAMES, Line, Presentation
from warlog_engine.vocabulary import Event, Rolled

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
_PICKED = {
    "square": "a square",
    "block": "the ground that moves",
    "direction": "a direction",
    "event": "what happens",
    "placing": "who places first",
    "theme": "a theme",
}
"""Rolls whose faces mean nothing without a table, so that only the audit gives them."""
_COUNTED = {"attack": "hit", "damage": "hit", "armor": "block"}
_PLACED = {
    "revealed": "is revealed at",
    "unloaded": "gets down at",
    "arrived": "appears at",
    "reborn": "rises at",
    "put": "is put at",
}
_ORDER_OF_PLAY = ". Every unit acts once a round, from the highest Notoriety down"
_PLACINGS = {"terrain": "places terrain", "beast": "places a beast", "nothing": "places nothing"}
_KINDS = {kind: str(kind.__struct_config__.tag) for kind in events.EVENTS} | {
    **dict.fromkeys((events.MovedHidden, events.TrapHidden, events.SecretDealt), "secret"),
    **dict.fromkeys((events.RoundBegan, events.LastRoundSet), "round"),
    events.Narrated: "event",
}


def tell_roll(battle: Battle, roll: Rolled, out: Presentation) -> None:
    """A secret roll goes untold. What it picked has a line of its own."""
    if roll.number or not roll.faces:
        kind = "pick" if roll.purpose in _PICKED else "roll" if roll.number else "no_dice"
        roller = (roll.piece,) if roll.piece else ()
        out.tell(Line(_rolled(battle, roll), kind, roll.seat, roller, roll.number))


def tell_attack(battle: Battle, event: events.Attacked, out: Presentation) -> None:
    weapon = f" with {rule_name(battle, event.using)}" if event.using else ""
    aim = battle.units[event.target].name if event.target else f"the area at {event.at}"
    pieces = (event.unit, event.target) if event.target else (event.unit,)
    text = f"{battle.units[event.unit].name} attacks {aim}{weapon}."
    out.tell(Line(text, _KINDS[events.Attacked], None, pieces))


def tell_damage(battle: Battle, event: events.Damaged, out: Presentation) -> None:
    text = _damaged(battle, battle.units[event.unit], event)
    out.tell(Line(text, _KINDS[events.Damaged], None, (event.unit,)))


def tell_turn_ended(unit: Unit, out: Presentation) -> None:
    """For a turn that would otherwise go untold."""
    if not out.lines or (unit.hidden and out.story[-1].kind != "hid"):
        text = f"{unit.name} {'acts unseen' if unit.hidden else 'waits'}."
        out.tell(Line(text, _KINDS[events.TurnEnded], None, (unit.id,)))


def tell(battle: Battle, event: Event, out: Presentation) -> None:
    if isinstance(event, events.UnitEvent):
        text = _of_unit(battle, battle.units[event.unit], event)
    else:
        text = _of_battle(battle, event)
    if text:
        out.tell(Line(text, _KINDS[type(event)], getattr(event, "seat", None), _pieces(event)))


def tell_dropped(battle: Battle, units: Container[str], out: Presentation) -> None:
    """These have just left the battle."""
    for item in battle.scenario.items.values():
        if item.left_by is not None and item.left_by in units:
            unit, name = battle.units[item.left_by], battle.scenario.object_name(item.kind)
            text = f"{unit.name} has dropped {name} at {item.cell}."
            out.tell(Line(text, "item_moved", pieces=(unit.id,)))


def _pieces(event: Event) -> tuple[str, ...]:
    match event:
        case events.Used() if event.target:
            return event.unit, event.target
        case events.Boarded():
            return event.unit, event.carrier
        case events.UnitEvent() | events.ItemMoved():
            return (event.unit,)
        case events.Marked() | events.Stressed():
            return tuple(event.units)
        case events.Enlisted():
            return tuple(event.recruit.ids)
        case events.TrapFound(by=str(unit)):
            return (unit,)
    return ()


def _rolled(battle: Battle, roll: Rolled) -> str:
    who = battle.units[roll.piece].name if roll.piece else player(battle, roll.seat)
    if not roll.faces:
        return f"{who} has no {roll.purpose} dice."
    purpose = roll.purpose
    if not roll.piece and roll.pool[0][0] in battle.scenario.by_key:
        who, purpose = rule_name(battle, roll.pool[0][0]), f"({purpose})"
    if roll.purpose in _PICKED:
        return f"Roll {roll.number}, {who}: the dice pick {_PICKED[roll.purpose]}."
    text = f"Roll {roll.number}, {who} {purpose}: {' '.join(map(repr, roll.faces))}"
    if noun := _COUNTED.get(roll.purpose.removesuffix(" reroll")):
        return f"{text} ({counted(roll.result, noun)})."
    if roll.need:
        return f"{text} ({counted(roll.result, 'success', 'successes')})."
    return f"{text} ({roll.result}″)." if roll.purpose == "movement" else f"{text}."


def _of_unit(battle: Battle, unit: Unit, event: events.UnitEvent) -> str | None:
    name = unit.name
    match event:
        case events.Damaged():
            return _damaged(battle, unit, event)
        case events.Moved(cost=0):
            return f"{name} turns to face {event.facing}."
        case events.Moved():
            cause = f" ({rule_name(battle, event.rule)})" if event.rule else ""
            return f"{name} moves {inches(event.cost)} to {event.to}{cause}."
        case events.Used(_, ability, target, at):
            aim = f" on {battle.units[target].name}" if target else f" at {at}" * bool(at)
            return f"{name} uses {rule_name(battle, ability)}{aim}."
        case events.Healed(_, amount, health, rule):
            now = f"{health} of {unit.max_health}"
            return f"{name} regains {amount} Health from {rule_name(battle, rule)}: {now}."
        case events.ConditionSet(rule="water"):
            return f"Water puts out the fire on {name}."
        case events.ConditionSet(turns=0):
            return f"{name} is no longer {event.condition}."
        case events.ConditionSet(_, condition, turns, rule, mid_turn) if rule != "end_phase":
            span = f" for {counted(turns - mid_turn, 'turn')}" * (condition not in LASTING)
            return f"{name} is {condition}{span}."
        case events.Deployed():
            return f"{name} deploys at {event.to}."
        case events.LeftBehind():
            return f"{name} finds no room, and is left behind."
        case events.Hid():
            return f"{name} is hidden."
        case events.MovedHidden():
            return f"Secret: {name} is at {event.to}."
        case events.Placed():
            return f"{name} {_PLACED[event.why]} {event.to}."
        case events.Boarded():
            return f"{name} boards {battle.units[event.carrier].name}."
        case events.Thwarted():
            return f"{name} can no longer do as it was told."
        case events.Flew():
            return f"{name} {'is airborne' if event.airborne else 'lands'}."
        case events.AmmoSet(shots=0):
            return f"{name} is out of ammo."
        case events.Controlled():
            return f"{name} now obeys {player(battle, event.seat)}."
        case events.Defected():
            return f"{name} goes over to {player(battle, event.seat)}."
        case events.MoraleChecked():
            return f"{name}, facing {STRESSES[event.rule]}, {_MORALE[event.result]}."
        case events.Checked():
            return f"{name} {'passes' if event.passed else 'fails'} {check(battle, event)}."
        case events.Removed():
            return f"{name} is not slain, but leaves the table ({rule_name(battle, event.rule)})."
        case events.Adjusted():
            stats = "".join(f", {stat.capitalize()} {value}" for stat, value in event.stats.items())
            return f"{name} now has Health {event.health}{stats}."
    return None


def _of_battle(battle: Battle, event: Event) -> str | None:
    match event:
        case events.BandBegan(notoriety, order):
            return f"Units of Notoriety {notoriety} act now{_who_leads(order)}."
        case events.RoundBegan():
            return f"Round {event.round} begins{_ORDER_OF_PLAY * (event.round == 1)}."
        case events.LastRoundSet():
            return f"Round {event.round} is the last."
        case events.ListHandedIn(seat):
            return f"{player(battle, seat)} has chosen an army."
        case events.Mustered():
            return _mustered(battle, event)
        case events.Enlisted(seat, recruit) if seat != battle.neutral_seat:
            return f"{player(battle, seat)} gains {_names(battle, recruit.ids[:1])}."
        case events.Marked():
            return _marked(battle, event)
        case events.Stressed(units, stress):
            return f"Shaken by {STRESSES[stress.rule]}: {_names(battle, units)}."
        case events.ZoneSet(id, None):
            return f"{rule_name(battle, id.split('/')[1])} clears."
        case events.Flattened(cells):
            return f"Treads flatten {counted(len(cells), 'square')} of wall."
        case events.Reshaped(cells, into, rule):
            kinds = listed(GROUNDS[symbol].name.lower() for symbol in dict.fromkeys(into))
            where = f"{counted(len(cells), 'square')} from {cells[0]}"
            return f"The ground changes ({rule_name(battle, rule)}): {where}, now {kinds}."
        case events.SuppliesSet(seat, rounds):
            return f"{player(battle, seat)} has supplies for {counted(rounds, 'round')}."
        case events.CohesionSet(seat, score, rule):
            scripted = battle.scenario.by_key.get(rule)
            cause = scripted.name if scripted else rule.replace("_", " ")
            return f"{player(battle, seat)} has cohesion {score} ({cause})."
        case events.CarriedOn(seat, on):
            return f"{player(battle, seat)} {'goes by' if on else 'changes'} its standing orders."
        case events.ObjectiveHeld(_, None):
            return "Nobody holds the objective now."
        case events.ObjectiveHeld(rounds, int(side)):
            return f"{SIDE_NAMES[side]} holds the objective: {rounds} of {ROUNDS_TO_HOLD} rounds."
        case events.NeutralsHandedOver(by_hand):
            return (
                f"The neutral forces now {'obey the referee' if by_hand else 'act on their own'}."
            )
        case events.Withdrew(side):
            return f"{SIDE_NAMES[side]} leaves the table."
    return _of_scenario(battle, event)


def _of_scenario(battle: Battle, event: Event) -> str | None:
    # Every line opens with our words, so that a scenario's text cannot pass for a roll or a result.
    scenario = battle.scenario
    match event:
        case events.Narrated():
            return f"Event: {event.text}"
        case events.PlacingDone(seat, what):
            return f"{player(battle, seat)} {_PLACINGS[what]}."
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
            name = scenario.object_name(item.split("/")[0])
            return f"{battle.units[unit].name} {verb} {name} at {event.cell}."
        case events.ItemDestroyed(item):
            return f"Destroyed: {scenario.object_name(item.split('/')[0])}."
        case events.Overrun():
            return (
                "The scenario's rules have done all that one command allows; the rest is skipped."
            )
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


def _who_leads(order: list[int]) -> str:
    first = SIDE_NAMES[order[0]]
    if len(order) == 1:
        return f", and only {first} has any"
    won = "won the roll, and " * (order[1] != NEUTRAL)
    return f", and the sides take turns. {first} {won}goes first"


def _side(battle: Battle, side: int) -> str:
    role = battle.scenario.role_name(side)
    return SIDE_NAMES[side] + f" ({role})" * (role != SIDE_NAMES[side])


def _names(battle: Battle, ids: list[str]) -> str:
    return listed(battle.units[id].name for id in ids) if len(ids) <= 3 else f"{len(ids)} units"


def check(battle: Battle, event: events.Checked) -> str:
    need = counted(event.successes, "success", "successes")
    rule = rule_name(battle, event.rule)
    return f"its {event.stat.capitalize()} check for {rule}, which needs {need}"


def _mustered(battle: Battle, event: events.Mustered) -> str:
    count = sum(len(recruit.ids) for recruit in event.units)
    cost = sum(len(recruit.ids) * recruit.profile.cost for recruit in event.units)
    themes = f", with {' and '.join(event.themes)}" * bool(event.themes)
    size = f"{counted(count, 'unit')}, {cost} Build Points"
    return f"{player(battle, event.seat)} fields {event.army}: {size}{themes}."


def _damaged(battle: Battle, unit: Unit, event: events.Damaged) -> str:
    cause = f" from {rule_name(battle, event.rule)}" if event.rule != "attack" else ""
    if event.amount == 0:
        return f"{unit.name} takes no damage{cause}." if cause else f"{unit.name} is unharmed."
    halved = " (halved for an ally)" if event.modifiers and event.modifiers.ally else ""
    taken = f"{unit.name} takes {event.amount} damage{cause}{halved}"
    if event.health:
        return f"{taken}: {event.health} of {unit.max_health} Health left."
    return f"{taken}, and is slain."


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
