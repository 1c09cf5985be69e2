"""Each event as a patch to the view and a line of the story."""

from warlog_engine.penance.model import events
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import pools, stats
from warlog_engine.penance.showing import scene
from warlog_engine.penance.words import EFFECTS, named, rule_name, standing_answer
from warlog_engine.text.strings import counted, listed
from warlog_engine.view import SIDE_NAMES, Line, Presentation, Viewer
from warlog_engine.vocabulary import Event, Rolled

_PILE_EVENTS = (
    events.Mustered,
    events.Controlled,
    events.Reshuffled,
    events.Stacked,
    events.Drew,
    events.DealtAgain,
    events.Discarded,
    events.Lost,
    events.Healed,
)
_FACT_EVENTS = (events.Mustered, events.Counted, events.Wounded, events.Mutated)
_ROLL_NAMES = {
    "attack": "attack",
    "initiative": "initiative",
    "defense": "defense",
    "reroll": "forced reroll",
    "roll_off": "initiative roll-off",
    "strained_part": "strained component",
    "dislocation": "locked cards",
}
_SIDES = ("front", "front right", "right flank", "rear", "left flank", "front left")
_RULINGS = {
    ("save", "none"): "gets no corruption save outside forest",
    ("save", "passed"): "resists corruption",
    ("save", "failed"): "fails its corruption save",
    ("corruption", "puppet"): "becomes a Puppet of the Engine: the enemy plays its next turn",
    ("corruption", "nova"): "is consumed by a Taint Nova",
    ("corruption", "mutation"): "is wracked by a mutation",
    ("strain", "lose_sp"): "loses 1 SP to Strain",
    ("strain", "damage"): "takes 2 damage from Strain",
    ("strain", "component"): "strains a component",
    ("dissociation", "lose_sp"): "loses 1 SP to Dissociation",
    ("dissociation", "nothing"): "keeps its wits",
}


def present(battle: Battle, event: Event, viewer: Viewer, out: Presentation) -> None:
    if isinstance(event, events.CasketEvent):
        casket = battle.caskets[event.casket]
        _refresh(battle, casket, event, viewer, out)
        if text := _casket_line(battle, casket, event):
            seat = event.seat if isinstance(event, events.Controlled) else casket.seat
            out.tell(Line(text, _kind(event), seat, _pieces(event)))
        return
    if isinstance(event, events.RoundBegan | events.LastRoundSet):
        out.put("panels", "round", scene.round_panel(battle))
        out.put("facts", "round", battle.round)
        out.put("facts", "last_round", battle.setup.rounds)
        out.put("facts", "order", battle.order)
    elif isinstance(event, events.Paused | events.Decided):
        out.put("facts", "damage", scene.damage_asked_about(battle))
    elif isinstance(event, events.StandingSet):
        out.put("facts", "standing", scene.standing_facts(battle))
        for casket in battle.caskets.values():
            out.put("panels", casket.id, scene.panel(battle, casket, viewer))
    elif isinstance(event, Rolled) and event.faces:
        purpose = _ROLL_NAMES.get(event.purpose) or named(event.purpose)
        roller = battle.caskets[event.piece].name
        blocked = f" ({event.result} blocked)" * (event.purpose in ("defense", "reroll"))
        text = f"Roll {event.number}, {roller} {purpose}: {reading(event)}{blocked}."
        out.tell(Line(text, "roll", event.seat, (event.piece,), event.number))
    if text := _line(battle, event):
        out.tell(Line(text, _kind(event), getattr(event, "seat", None)))


def _kind(event: Event) -> str:
    if isinstance(event, events.RoundBegan | events.LastRoundSet):
        return "round"
    is_secret = isinstance(event, events.Took | events.Shown)
    return "secret" if is_secret else str(event.__struct_config__.tag)


def _pieces(event: events.CasketEvent) -> tuple[str, ...]:
    match event:
        case events.Declared(target=other) | events.Spent(whose=other) if other != event.casket:
            return event.casket, other
    return (event.casket,)


def _refresh(
    battle: Battle, casket: Casket, event: Event, viewer: Viewer, out: Presentation
) -> None:
    patched = out.patch.get("facts", {}).get("caskets", ())
    if isinstance(event, _FACT_EVENTS) and casket.id not in patched:
        out.change("facts", "caskets", {casket.id: scene.casket_facts(battle, casket)})
    if casket.id not in out.patch.get("pieces", ()):
        out.put("pieces", casket.id, scene.piece(casket))
        out.put("panels", casket.id, scene.panel(battle, casket, viewer))
    if isinstance(event, _PILE_EVENTS) and f"{casket.id}-hand" not in out.patch.get("zones", ()):
        for name, zone in scene.zones(casket, viewer).items():
            out.put("zones", name, zone)
    if isinstance(event, events.Mustered):
        out.change("facts", "loadouts", {casket.id: casket.loadout})
        for name, face in scene.faces(casket).items():
            out.put("cards", name, face)


def _numbers(values: list[int]) -> str:
    return " ".join(map(str, values))


def reading(roll: Rolled) -> str:
    """The faces as the game reads them."""
    if roll.purpose in ("defense", "reroll"):
        return ", ".join(pools.DEFENSE_FACES[face - 1] for face in roll.faces)
    return _numbers(roll.kept) + f" (dropped {_numbers(roll.dropped)})" * bool(roll.dropped)


def ruling(event: events.Ruled) -> str:
    if event.table == "grit":
        unrolled = "" if event.high else " without rolling"
        return f"{event.result} a Grit check ({named(event.cause)}){unrolled}"
    if event.table == "mutation":
        return f"rolls the mutation {named(event.result)}"
    if event.table == "dislocation":
        return f"cannot play {event.result} cards next turn"
    return _RULINGS[event.table, event.result]


def _line(battle: Battle, event: Event) -> str:
    match event:
        case events.RoundBegan():
            order = ", then ".join(battle.caskets[id].name for id in event.order)
            return f"Round {event.round} begins. The initiative rolls give the order: {order}."
        case events.LastRoundSet():
            return f"Round {event.round} is the last."
        case events.Struck():
            damage = f", for {event.damage} damage" * (event.tier in pools.TIER_DAMAGE)
            return f"A total of {sum(event.kept)}: {named(event.tier)}{damage}."
        case events.Defended() if event.defense or event.reactive:
            shields = {"Defense": event.defense, "reactive cards": event.reactive}
            less = listed(f"{amount} for {name}" for name, amount in shields.items() if amount)
            return f"The damage, less {less}, left {len(event.faces)} for the Defense Dice."
        case events.StandingSet():
            side = SIDE_NAMES[battle.side_of(event.seat)]
            return f"{side} sets a standing answer: {standing_answer(event)}."
    return ""


def _cards(casket: Casket, cards: list[str]) -> str:
    return ", ".join(casket.cards[card].name for card in cards)


def _casket_line(battle: Battle, casket: Casket, event: Event) -> str:
    name = casket.name
    match event:
        case events.Counted():
            return _count_line(battle, casket, event)
        case events.Ruled():
            return f"{name} {ruling(event)}."
        case events.Mustered():
            deck = f"whose {casket.max_health} cards are its health"
            return f"{SIDE_NAMES[casket.side]} fields {name}, {deck}."
        case events.Deployed():
            return f"{name} deploys at {event.to}, facing {event.facing}."
        case events.Readied():
            return f"{name} {'swaps its hand for another' if event.mulligan else 'keeps its hand'}."
        case events.TurnBegan():
            return f"Turn of {name}."
        case events.Controlled():
            return f"{SIDE_NAMES[battle.side_of(event.seat)]} now controls {name}."
        case events.Moved():
            way = f"moves {counted(event.hexes, 'hex', 'hexes')} to {event.to}"
            return f"{name} {way if event.hexes else 'turns'}, facing {event.facing}."
        case events.Declared():
            return _declaration(battle, casket, event)
        case events.Spent():
            owner = battle.caskets[event.whose]
            whose = "its own Taint" if owner is casket else f"the Taint of {owner.name}"
            return f"{name} spends {whose} on {named(event.spend)}."
        case events.Broke():
            part = event.component
            return f"{name} loses its {named(part).lower()}: {EFFECTS[part]}."
        case events.Wounded():
            return f"The pilot of {name} suffers {named(event.wound)}: {EFFECTS[event.wound]}."
        case events.Mutated():
            return f"{name} gains {named(event.mutation)}: {EFFECTS[event.mutation]}."
        case events.Erupted():
            return f"A Taint Nova bursts from {name}."
        case events.Destroyed():
            return f"The pilot of {name} dies." if event.pilot_killed else f"{name} is destroyed."
        case events.Drew():
            return f"{name} draws {counted(event.count, 'card')}."
        case events.Took():
            return f"Secret: {name} drew {_cards(casket, event.cards)}."
        case events.Peeked():
            return f"{name} sees a card in the hand of {battle.caskets[event.whose].name}."
        case events.Shown():
            return f"Secret: the hand of {name} shows {_cards(casket, event.cards) or 'nothing'}."
        case events.Discarded():
            verb = "discards" if event.rule == "jam" else "plays"
            return f"{name} {verb} {_cards(casket, event.cards)}."
        case events.Lost():
            pile = "hand" if event.pile == "hand" else "draw pile"
            count = counted(len(event.cards), "card")
            return f"{name} loses {count} from its {pile}: {_cards(casket, event.cards)}."
        case events.Healed():
            return f"{name} recovers {_cards(casket, event.cards)}."
        case events.Reshuffled():
            return f"{name} shuffles its {event.pile} into its draw pile."
    return ""


def _declaration(battle: Battle, casket: Casket, event: events.Declared) -> str:
    aim = f", aiming at the {named(event.component).lower()}" if event.component else ""
    target = battle.caskets[event.target].name
    line = f"{casket.name} attacks {target} in the {_SIDES[event.side - 1]}{aim}."
    for label, sources in (
        ("Advantage", event.sources_for),
        ("Disadvantage", event.sources_against),
    ):
        line += f" {label}: {', '.join(map(named, sources))}." * bool(sources)
    return line


def _count_line(battle: Battle, casket: Casket, event: events.Counted) -> str:
    name, counter = casket.name, event.counter
    if counter in ("heat", "taint"):
        verb = "gains" if event.change > 0 else "loses"
        why = rule_name(battle, event.rule)
        return (
            f"{name} {verb} {abs(event.change)} {counter.title()} ({why}), and has {event.value}."
        )
    for part, limit in stats.BREAKS_AT.items():
        if counter == part:
            return f"{name} takes damage to its {named(part).lower()}: {event.value} of {limit}."
    if event.change > 0 and counter in ("stunned", "immobilised"):
        return f"{name} is {counter}."
    if (counter, event.rule) == ("sp_owed", "grit"):
        return f"{name} is shaken, and has 1 less SP next turn."
    if counter == "breach_shrugged":
        return f"The pilot of {name} shrugs off the Capsule Breach."
    return (
        f"{name} ignores up to 3 of the damage." if counter == "numb" and event.value == 0 else ""
    )
