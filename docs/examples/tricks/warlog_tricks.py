"""Each player has three cards. Both lay one face down, and the higher takes the trick."""

from typing import ClassVar

from msgspec import Struct

from warlog_engine.basics import BasicRuleset
from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.view import NO_BOARD, OMNISCIENT, SIDE_NAMES, CardFace, CardZone, Panel, Scene
from warlog_engine.vocabulary import Command, Event, Refusal

DECK = "123456789"
FACES = {card: CardFace(f"The {card}", "It beats any lower card.") for card in DECK}


class Lay(Command, frozen=True, tag="lay"):
    secret: ClassVar[bool] = True
    card: str


class Holds(Event, frozen=True, tag="holds"):  # private
    seat: int
    hand: tuple[str, ...]
    laid: str = ""


class Laid(Event, frozen=True, tag="laid"):
    seat: int


class Turned(Event, frozen=True, tag="turned"):
    cards: tuple[str, str]
    winner: int


class Player(Struct):
    hand: tuple[str, ...] = ()  # this and `laid` stay empty for whoever cannot see them
    laid: str = ""
    count: int = 3
    has_laid: bool = False
    tricks: int = 0


class Table(Struct):
    players: list[Player]
    turned: tuple[str, ...] = ()


class Tricks(BasicRuleset):
    id, name, revision = "tricks", "Tricks", 1
    commands, events = (Lay,), (Holds, Laid, Turned)

    def open(self, setup):
        return Table([Player(), Player()])

    def has_secrets(self, table):
        return True

    def start(self, table, play):
        self.deal_again(table, None, play)

    def deal_again(self, table, viewer, play):
        seen = [seat for seat in (0, 1) if viewer in (seat, OMNISCIENT)]
        known = [card for n in seen for card in (*table.players[n].hand, table.players[n].laid)]
        rest = [card for card in DECK if card not in (*known, *table.turned)]
        deck = [rest[place] for place in play.shuffle(len(rest), "deck")]
        for seat, player in enumerate(table.players):
            if seat not in seen:
                hand = tuple(sorted(deck.pop() for _ in range(player.count)))
                play.emit(Holds(seat, hand, deck.pop() if player.has_laid else ""), (seat,))

    def waiting(self, table):
        prompts = []
        for seat, player in enumerate(table.players):
            if not player.has_laid:
                lowest = {"type": "lay", "card": min(player.hand, default="")}
                prompts.append(Prompt(f"{seat}-{player.count}", seat, "lay", "Lay a card", lowest))
        return prompts

    def options(self, table, prompt, partial):
        options = [
            Option(f"Lay the {card}", {"type": "lay", "card": card}, True, card=card)
            for card in table.players[prompt.seat].hand
        ]
        return Choice(prompt.id, "list", prompt.label, options)

    def decide(self, table, seat, command, play):
        hand, (red, blue) = table.players[seat].hand, table.players
        if command.card not in hand:
            return Refusal("not_in_hand", "You do not have that card.")
        rest = tuple(card for card in hand if card != command.card)
        play.emit(Holds(seat, rest, command.card), audience=(seat,))
        play.emit(Laid(seat))
        if red.has_laid and blue.has_laid:
            play.emit(Turned((red.laid, blue.laid), int(blue.laid > red.laid)))
        return None

    def evolve(self, table, event):
        match event:
            case Holds(seat, hand, laid):
                table.players[seat].hand, table.players[seat].laid = hand, laid
            case Laid(seat):
                table.players[seat].has_laid = True
                table.players[seat].count -= 1
            case Turned(cards, winner):
                table.turned += cards
                table.players[winner].tricks += 1
                for player in table.players:
                    player.laid, player.has_laid = "", False

    def result(self, table):
        tricks = [player.tricks for player in table.players]
        return ("two_tricks", tricks.index(2)) if 2 in tricks else None

    def scene(self, table, viewer):
        zones, panels = {"turned": CardZone("Turned", len(table.turned), list(table.turned))}, {}
        for seat, player in enumerate(table.players):
            name, cards = SIDE_NAMES[seat], player.hand if viewer in (seat, OMNISCIENT) else ()
            zones[name] = CardZone(f"{name}'s hand", player.count, list(cards), is_hand=True)
            panels[name] = Panel(f"{name}'s tricks", str(player.tricks))
        return Scene(NO_BOARD, {}, zones, panels, FACES)

    def present(self, table, event, viewer, out):
        scene = self.scene(table, viewer)
        out.patch |= {"zones": scene.zones, "panels": scene.panels}
        match event:
            case Laid(seat):
                out.lines.append(f"{SIDE_NAMES[seat]} lays a card face down.")
            case Turned((red, blue), winner):
                out.lines.append(f"{red} against {blue}: {SIDE_NAMES[winner]} takes the trick.")
