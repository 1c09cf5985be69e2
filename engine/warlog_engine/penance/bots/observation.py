"""What a seat's view says of the map, the round and each Casket."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from warlog_engine.grids.hexes import DIRECTIONS, Direction
from warlog_engine.penance.catalogue import boss_loadout, catalogue, loadouts
from warlog_engine.penance.model.profiles import Card, Component, Loadout, Map
from warlog_engine.penance.rules import spends, stats, turns
from warlog_engine.penance.words import named
from warlog_engine.view import Cell, Piece, View

_LIKELY_HANDS = 5


@cache
def _by_name() -> dict[str, Loadout]:
    bosses = (boss_loadout(one.boss) for one in catalogue().scenarios.values() if one.boss)
    return {one.name: one for one in (*loadouts().values(), *bosses) if isinstance(one, Loadout)}


def table_of(view: View) -> Map:
    return Map("", view.board.rows, view.board.heights, ((0, 0, 0, 0),) * 2)


def facing_of(piece: Piece) -> Direction:
    return next(way for way in DIRECTIONS if way == piece.facing)


def is_broken(card: Card, tags: Sequence[str]) -> bool:
    return (
        (card.slot == "primary" and "no right arm" in tags)
        or (card.slot == "shield" and "no left arm" in tags)
        or (card.is_ranged and "no head" in tags)
    )


def is_playable(card: Card, tags: Sequence[str]) -> bool:
    return f"{card.type} cards locked" not in tags and not is_broken(card, tags)


def number(pattern: str, *texts: str) -> int:
    return next((int(found[1]) for text in texts if (found := re.search(pattern, text))), 0)


class SeenCasket:
    """A Casket on the field, as far as the view shows it."""

    def __init__(self, view: View, piece: Piece, cell: Cell, built: Loadout) -> None:
        self.id, self.side, self.tags, self.cell = piece.symbol, piece.side, piece.tags, cell
        self.facing = facing_of(piece)
        self.faction = built.faction
        self.health, self.hurt = piece.health, piece.max_health - piece.health
        self.heat, self.taint = piece.stats["heat"], piece.stats["taint"]
        self.half_sp, self.step = piece.stats["half_sp"], piece.stats["half_sp_a_hex"]
        self.moved = piece.stats["hexes_moved"]
        self._panel = view.panels[self.id].text
        lost = number(r"(\d+) less SP", *self.tags) + turns.STUN_SP * ("stunned" in self.tags)
        self.next_half_sp = 2 * max(0, number(r"SP of (\d+)", self._panel) - lost)
        self.boost = number(r"next attack \+(\d+)", *self.tags)
        self.boost += spends.FURY_DAMAGE * ("Tainted Fury" in self.tags)
        self.defense = number(r"\+(\d+) Defense", *self.tags) - ("Third Eye" in self.tags)
        cards = {card.id: card for card, _ in built.deck}
        held, discard, graveyard = (
            [cards[card] for card in view.zones[f"{self.id}-{pile}"].cards if card in cards]
            for pile in ("hand", "discard", "graveyard")
        )
        self.hand, self.hand_count = held, view.zones[f"{self.id}-hand"].count
        living = Counter(dict(built.deck)) - Counter(graveyard)
        self.living = list(living.elements())
        self.unseen = list((living - Counter(discard + held)).elements())

    def can_use(self, card: Card) -> bool:
        return not is_broken(card, self.tags)

    def to_break(self, part: Component) -> int:
        return stats.BREAKS_AT[part] - number(rf"{named(part).lower()} (\d+)/", self._panel)

    @property
    def is_exploitable(self) -> bool:
        return self.taint >= max(self.faction.danger_from, self.faction.exploited_from)

    @property
    def is_helpless(self) -> bool:
        return "stunned" in self.tags or "immobilised" in self.tags

    def edge_over(self, target: "SeenCasket") -> int:
        """The net Advantage that owes nothing to position or to this turn's play."""
        return (
            target.is_exploitable
            + (target.taint >= stats.CRITICAL_TAINT)
            - ("no right arm" in self.tags)
        )

    def likely_hands(self, kept: list[Card], drawn: int) -> list[tuple[str, ...]]:
        """The attacks of a few hands, dealt evenly from the cards that have not been seen."""
        pile = sorted(self.unseen or self.living, key=lambda c: (c.type, c.range, c.power, c.id))
        drawn = min(drawn, len(pile))
        places = _LIKELY_HANDS * drawn
        hands = (
            kept + [pile[place * len(pile) // places] for place in range(n, places, _LIKELY_HANDS)]
            for n in range(_LIKELY_HANDS)
        )
        return [
            tuple(sorted(card.id for card in hand if card.type == "attack" and self.can_use(card)))
            for hand in hands
        ]


def caskets(view: View) -> dict[str, SeenCasket]:
    """Those on the field, or none at all if one is not from the catalogue."""
    found = {}
    for name, piece in view.pieces.items():
        built = _by_name().get(piece.name.removesuffix(f" {name}"))
        if built is None:
            return {}
        if piece.cell is not None:
            found[name] = SeenCasket(view, piece, piece.cell, built)
    return found


class Clock(Struct, frozen=True):
    rounds_left: int
    """After this one."""
    yet_to_act: list[str]


def clock(view: View, acting: str) -> Clock:
    text = view.panels["round"].text
    order = text.partition("order ")[2].split()
    later = order[order.index(acting) + 1 :] if acting in order else []
    return Clock(number(r"of (\d+)", text) - number(r"^(\d+)", text), later)
