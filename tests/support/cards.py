"""A tiny ruleset with everything DAMN!'s core lacks: hidden cards, secret orders and a bug.

Each seat is dealt a card and secretly bids; a secret die is added, and the higher total wins.
"""

from typing import ClassVar

from msgspec import Struct

from warlog_engine.basics import BasicRuleset
from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.view import OMNISCIENT, Board, CardZone, Scene, Terrain
from warlog_engine.vocabulary import Command, Event, Refusal

DECK = ("ace-of-owls", "two-of-owls", "ace-of-eels", "two-of-eels", "ace-of-yaks", "two-of-yaks")


class Bid(Command, frozen=True, tag="bid"):
    secret: ClassVar[bool] = True
    amount: int


class Toss(Command, frozen=True, tag="toss"):
    crash: str = ""


class Dealt(Event, frozen=True, tag="dealt"):
    seat: int
    card: str


class Scored(Event, frozen=True, tag="scored"):
    seat: int
    total: int


class Committed(Event, frozen=True, tag="committed"):
    seat: int


class State(Struct):
    hands: list
    totals: list
    committed: list


class Cards(BasicRuleset):
    id = name = "cards"
    revision = 1
    commands = (Bid, Toss)
    events = (Dealt, Scored, Committed)

    def open(self, setup):
        return State([None, None], [0, 0], [False, False])

    def start(self, state, play):
        order = play.shuffle(len(DECK), "deck")
        for seat in (0, 1):
            play.emit(Dealt(seat, DECK[order[seat]]), audience=(seat,))

    def decide(self, state, seat, command, play):
        if isinstance(command, Toss):
            if command.crash != "early":
                play.roll([("toss", 3)], "toss", seat)
            if command.crash:
                play.emit(Committed(seat))
                raise ZeroDivisionError("a bug in the rules")
            return None
        if command.amount < 0:
            return Refusal("bad_bid", "A bid is at least 0.")
        luck = play.roll([("luck", 1)], "luck", seat, audience=(seat,)).result
        play.emit(Scored(seat, command.amount + luck), audience=(seat,))
        play.emit(Committed(seat))
        return None

    def evolve(self, state, event):
        match event:
            case Dealt(seat, card):
                state.hands[seat] = card
            case Scored(seat, total):
                state.totals[seat] = total
            case Committed(seat):
                state.committed[seat] = True

    def waiting(self, state):
        bid = {"type": "bid", "amount": 0}
        return [Prompt(f"bid-{s}", s, "bid", "Bid", bid) for s in (0, 1) if not state.committed[s]]

    def options(self, state, prompt, partial):
        return Choice(prompt.id, "list", "Bid", [Option("Nothing", prompt.default, True)])

    def result(self, state):
        return ("bids", int(state.totals[1] > state.totals[0])) if all(state.committed) else None

    def has_secrets(self, state):
        return True

    def scene(self, state, viewer):
        board = Board("square", (".",), {".": Terrain("Felt", "", "#004400")}, ())
        return Scene(board, {}, {f"hand-{s}": self._hand(state, s, viewer) for s in (0, 1)}, {}, {})

    def _hand(self, state, seat, viewer):
        shown = state.hands[seat] is not None and viewer in (seat, OMNISCIENT)
        return CardZone("Hand", 1, [state.hands[seat]] if shown else [])

    def present(self, state, event, viewer, out):
        if isinstance(event, Dealt):
            out.put("zones", f"hand-{event.seat}", self._hand(state, event.seat, viewer))
            out.lines.append(f"Seat {event.seat} is dealt the {event.card}.")
