"""A battle's state, and the one function that changes it."""

from msgspec import Struct, field
from msgspec.structs import replace

from warlog_engine.hexes import Direction
from warlog_engine.penance import events
from warlog_engine.penance.commands import Question
from warlog_engine.penance.events import Counter, Task
from warlog_engine.penance.profiles import (
    Card,
    Component,
    Loadout,
    Mutation,
    Pilot,
    Setup,
    Slot,
    Spend,
    Wound,
)
from warlog_engine.view import SIDE_NAMES, Cell
from warlog_engine.vocabulary import Event


class Casket(Struct):
    id: str
    seat: int
    side: int
    pilot: Pilot
    loadout: Loadout
    cards: dict[str, Card]
    controller: int
    wounds: list[Wound]
    mutations: list[Mutation]
    wounds_left: int
    draw_count: int
    hand_count: int = 0
    # These three are secret, and stay empty where only public events are applied.
    draw: list[str] = field(default_factory=list)
    hand: list[str] = field(default_factory=list)
    wound_deck: list[Wound] = field(default_factory=list)
    discard: list[str] = field(default_factory=list)
    graveyard: list[str] = field(default_factory=list)
    counters: dict[Counter, int] = field(default_factory=dict)
    broken: list[Component] = field(default_factory=list)
    cell: Cell = (-1, -1)
    facing: Direction = "east"
    deployed: bool = False
    ready: bool = False
    destroyed: bool = False
    pilot_killed: bool = False

    def __getitem__(self, counter: Counter) -> int:
        return self.counters.get(counter, 0)

    @property
    def name(self) -> str:
        return f"{self.loadout.name} {self.id}"

    @property
    def health(self) -> int:
        return self.draw_count + self.hand_count + len(self.discard)

    @property
    def max_health(self) -> int:
        return self.health + len(self.graveyard)


class Attack(Struct):
    declared: events.Declared
    struck: events.Struck | None = None
    defended: events.Defended | None = None
    spent: list[tuple[str, Spend]] = field(default_factory=list)


class Battle(Struct):
    setup: Setup
    slots: dict[str, Slot]
    caskets: dict[str, Casket] = field(default_factory=dict)
    round: int = 0
    order: list[str] = field(default_factory=list)
    active: str = ""
    agenda: list[Task] = field(default_factory=list)
    pauses: int = 0
    attack: Attack | None = None
    spent: list[tuple[str, Spend]] = field(default_factory=list)
    """This turn, outside any attack."""
    erupted: list[str] = field(default_factory=list)
    """In the chain of Novas under way."""
    unasked: list[tuple[int, Question]] = field(default_factory=list)
    result: events.Decided | None = None

    def standing(self) -> list[Casket]:
        """Those on the field, in the order of their slots."""
        mustered = (self.caskets[name] for name in self.slots if name in self.caskets)
        return [casket for casket in mustered if casket.deployed and not casket.destroyed]

    def strength(self) -> tuple[list[int], list[int]]:
        """By side: the cards that it has left, and those that it began with."""
        left, whole = [0, 0], [0, 0]
        for casket in self.caskets.values():
            left[casket.side] += 0 if casket.destroyed else casket.health
            whole[casket.side] += casket.max_health
        return left, whole

    def side_of(self, seat: int) -> int:
        return next(slot.side for slot in self.setup.slots if slot.seat == seat)

    def foes(self, casket: Casket) -> list[Casket]:
        """The enemies of whoever controls it, which for a Puppet are its own friends."""
        side = self.side_of(casket.controller)
        return [other for other in self.standing() if other.side != side and other is not casket]


def new_battle(setup: Setup) -> Battle:
    slots: dict[str, Slot] = {}
    for slot in setup.slots:
        number = 1 + sum(other.side == slot.side for other in slots.values())
        slots[f"{SIDE_NAMES[slot.side][0]}{number}"] = slot
    return Battle(setup, slots)


def evolve(battle: Battle, event: Event) -> None:
    match event:
        case events.Counted():
            battle.caskets[event.casket].counters[event.counter] = event.value
        case events.Paused():
            battle.agenda = event.agenda
            battle.pauses += 1
        case events.Ruled() | events.Shown() | events.Debriefed():
            pass
        case events.Mustered():
            battle.caskets[event.casket] = _muster(battle.slots[event.casket], event)
        case events.RoundBegan():
            battle.round, battle.order = event.round, event.order
        case events.TurnBegan():
            battle.active, battle.spent = event.casket, []
        case events.Declared():
            battle.attack = Attack(event)
        case events.Struck() if battle.attack:
            battle.attack.struck = event
        case events.Defended() if battle.attack:
            battle.attack.defended = event
        case events.AttackEnded():
            battle.attack = None
        case events.Spent():
            (battle.attack or battle).spent.append((event.casket, event.spend))
        case events.Erupted():
            battle.erupted.append(event.casket)
        case events.NovasEnded():
            battle.erupted = []
        case events.StandingSet():
            answer = (event.seat, event.question)
            battle.unasked = [other for other in battle.unasked if other != answer]
            battle.unasked += [] if event.ask else [answer]
        case events.LastRoundSet():
            battle.setup = replace(battle.setup, rounds=event.round)
        case events.Decided():
            battle.result, battle.agenda = event, []
        case _:
            _evolve_casket(battle, event)


def _muster(slot: Slot, event: events.Mustered) -> Casket:
    deck = event.loadout.deck
    return Casket(
        id=event.casket,
        seat=slot.seat,
        side=slot.side,
        pilot=slot.pilot,
        loadout=event.loadout,
        cards={card.id: card for card, _ in deck},
        controller=slot.seat,
        wounds=list(slot.pilot.wounds),
        mutations=list(slot.pilot.mutations),
        wounds_left=event.wounds_left,
        draw_count=sum(copies for _, copies in deck),
    )


def _evolve_casket(battle: Battle, event: Event) -> None:
    match event:
        case events.Moved() | events.Deployed():
            casket = battle.caskets[event.casket]
            casket.cell, casket.facing, casket.deployed = event.to, event.facing, True
        case events.Readied():
            battle.caskets[event.casket].ready = True
        case events.Controlled():
            battle.caskets[event.casket].controller = event.seat
        case events.Broke():
            battle.caskets[event.casket].broken.append(event.component)
        case events.WoundsStacked():
            battle.caskets[event.casket].wound_deck = list(event.wounds)
        case events.Wounded():
            casket = battle.caskets[event.casket]
            casket.wounds.append(event.wound)
            casket.wounds_left -= 1
            casket.wound_deck = [wound for wound in casket.wound_deck if wound != event.wound]
        case events.Mutated():
            battle.caskets[event.casket].mutations.append(event.mutation)
        case events.Destroyed():
            casket = battle.caskets[event.casket]
            casket.destroyed, casket.pilot_killed = True, event.pilot_killed
        case _:
            _evolve_piles(battle, event)


def _evolve_piles(battle: Battle, event: Event) -> None:
    match event:
        case events.Drew():
            casket = battle.caskets[event.casket]
            casket.draw_count -= event.count
            casket.hand_count += event.count
        case events.Took():
            casket = battle.caskets[event.casket]
            _remove(casket.draw, event.cards)
            casket.hand += event.cards
        case events.Discarded():
            casket = battle.caskets[event.casket]
            casket.hand_count -= len(event.cards)
            _remove(casket.hand, event.cards)
            casket.discard += event.cards
        case events.Lost():
            casket = battle.caskets[event.casket]
            if event.pile == "hand":
                casket.hand_count -= len(event.cards)
            else:
                casket.draw_count -= len(event.cards)
            _remove(casket.hand if event.pile == "hand" else casket.draw, event.cards)
            casket.graveyard += event.cards
        case events.Healed():
            casket = battle.caskets[event.casket]
            del casket.graveyard[-len(event.cards) :]
            casket.discard += event.cards
        case events.Reshuffled():
            casket = battle.caskets[event.casket]
            if event.pile == "hand":
                casket.draw_count, casket.hand_count = casket.draw_count + casket.hand_count, 0
                casket.hand = []
            else:
                pile = casket.discard if event.pile == "discard" else casket.graveyard
                casket.draw_count += len(pile)
                pile.clear()
        case events.Stacked():
            battle.caskets[event.casket].draw = list(event.cards)
        case _:
            raise TypeError(f"{type(event).__name__} is not an event of Penance here")


def _remove(secret_pile: list[str], cards: list[str]) -> None:
    for card in cards if secret_pile else ():
        secret_pile.remove(card)
