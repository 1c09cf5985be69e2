"""The one function that changes a battle's state."""

from msgspec.structs import replace

from warlog_engine.penance.model import events
from warlog_engine.penance.model.profiles import Slot
from warlog_engine.penance.model.state import Attack, Battle, Casket
from warlog_engine.vocabulary import Event


def evolve(battle: Battle, event: Event) -> None:
    match event:
        case events.Counted():
            battle.caskets[event.casket].counters[event.counter] = event.value
        case events.Paused():
            battle.agenda = event.agenda
            battle.pauses += 1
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
            about = (event.seat, event.question)
            battle.answers = [one for one in battle.answers if (one.seat, one.question) != about]
            battle.answers += [event] if event.above or not event.ask else []
        case events.LastRoundSet():
            battle.setup = replace(battle.setup, rounds=event.round)
        case events.Decided():
            battle.result, battle.agenda = event, []
        case events.CasketEvent():
            _evolve_casket(battle.caskets[event.casket], event)
        case _:
            raise TypeError(f"{type(event).__name__} is not an event of Penance here")


def _muster(slot: Slot, event: events.Mustered) -> Casket:
    return Casket(
        id=event.casket,
        seat=slot.seat,
        side=slot.side,
        pilot=slot.pilot,
        loadout=event.loadout,
        cards=event.loadout.cards,
        controller=slot.seat,
        wounds=list(slot.pilot.wounds),
        mutations=list(slot.pilot.mutations),
        wounds_left=event.wounds_left,
        draw_count=event.loadout.size,
    )


def _evolve_casket(casket: Casket, event: Event) -> None:
    match event:
        case events.Moved() | events.Deployed():
            casket.cell, casket.facing, casket.deployed = event.to, event.facing, True
        case events.Readied():
            casket.ready = True
        case events.Controlled():
            casket.controller = event.seat
        case events.Broke():
            casket.broken.append(event.component)
        case events.WoundsStacked():
            casket.wound_deck = list(event.wounds)
        case events.Wounded():
            casket.wounds.append(event.wound)
            casket.wounds_left -= 1
            casket.wound_deck = [wound for wound in casket.wound_deck if wound != event.wound]
        case events.Mutated():
            casket.mutations.append(event.mutation)
        case events.Destroyed():
            casket.destroyed, casket.pilot_killed = True, event.pilot_killed
        case events.Drew():
            casket.draw_count -= event.count
            casket.hand_count += event.count
        case events.Took():
            _remove(casket.draw, event.cards)
            casket.hand += event.cards
        case events.Shown() if len(event.cards) == casket.hand_count:
            # It is news only to a seat that folds its own events, as a Puppet's new master may.
            casket.hand = list(event.cards)
        case events.DealtAgain():
            _remove(casket.draw, event.cards)
            casket.hand = list(event.cards)
        case events.Discarded():
            _leave_hand(casket, event.cards)
            casket.discard += event.cards
        case events.Lost():
            if event.pile == "hand":
                _leave_hand(casket, event.cards)
            else:
                casket.draw_count -= len(event.cards)
                _remove(casket.draw, event.cards)
            casket.graveyard += event.cards
        case events.Healed():
            del casket.graveyard[-len(event.cards) :]
            casket.discard += event.cards
        case events.Reshuffled():
            if event.pile == "hand":
                casket.draw_count, casket.hand_count = casket.draw_count + casket.hand_count, 0
                casket.hand = []
            else:
                pile = casket.discard if event.pile == "discard" else casket.graveyard
                casket.draw_count += len(pile)
                pile.clear()
        case events.Stacked():
            casket.draw = list(event.cards)


def _leave_hand(casket: Casket, cards: list[str]) -> None:
    if len(casket.hand) != casket.hand_count:
        casket.hand = []  # whoever folds this has not seen all that it has drawn
    casket.hand_count -= len(cards)
    _remove(casket.hand, cards)


def _remove(secret_pile: list[str], cards: list[str]) -> None:
    for card in cards if secret_pile else ():
        secret_pile.remove(card)
