"""What a seat's view says of the map and of each Casket."""

from collections import Counter
from functools import cached_property

from warlog_engine.grids.hexes import DIRECTIONS, distance
from warlog_engine.penance.model.facts import Facts
from warlog_engine.penance.model.profiles import Card, Map
from warlog_engine.penance.rules import stats
from warlog_engine.view import Cell, View

_LIKELY_HANDS = 5


def map_of(view: View) -> Map:
    return Map("", view.board.rows, view.board.heights, ((0, 0, 0, 0),) * 2)


class SeenCasket:
    """A Casket on the field, as far as the view shows it."""

    def __init__(self, view: View, facts: Facts, id: str, cell: Cell) -> None:
        piece, self._zones, self._loadout = view.pieces[id], view.zones, facts.loadouts[id]
        self.id, self.side, self.cell, self.faction = id, piece.side, cell, self._loadout.faction
        self.facing = next(way for way in DIRECTIONS if way == piece.facing)
        self.health, self.hurt = piece.health, piece.max_health - piece.health
        self.half_sp, self.step = piece.stats["half_sp"], piece.stats["half_sp_a_hex"]
        self.moved, self.wounds_left = piece.stats["hexes_moved"], piece.stats["wounds_left"]
        self.facts = own = facts.caskets[id]
        self.heat, self.taint, self.conditions = own.heat, own.taint, own.conditions
        self.broken = [part for part, left in own.components.items() if not left]
        self.hand, self.hand_count = self._pile("hand"), view.zones[f"{id}-hand"].count

    def _pile(self, name: str) -> list[Card]:
        cards = self._loadout.cards
        return [cards[card] for card in self._zones[f"{self.id}-{name}"].cards]

    @cached_property
    def living(self) -> list[Card]:
        deck = Counter(dict(self._loadout.deck))
        return list((deck - Counter(self._pile("graveyard"))).elements())

    @cached_property
    def unseen(self) -> list[Card]:
        return list((Counter(self.living) - Counter(self._pile("discard") + self.hand)).elements())

    def can_use(self, card: Card) -> bool:
        return not card.disabled_by(self.broken)

    def can_play(self, card: Card) -> bool:
        return card.type not in self.facts.locked and self.can_use(card)

    @property
    def is_exploitable(self) -> bool:
        return self.taint >= max(self.faction.danger_from, self.faction.exploited_from)

    @property
    def is_helpless(self) -> bool:
        return "stunned" in self.conditions or "immobilised" in self.conditions

    def edge_over(self, target: "SeenCasket") -> int:
        """The net Advantage that owes nothing to position or to this turn's play."""
        is_critical = target.taint >= stats.CRITICAL_TAINT
        return target.is_exploitable + is_critical - ("right_arm" in self.broken)

    def likely_hands(self, kept: list[Card], drawn: int) -> list[tuple[Card, ...]]:
        """The attacks of a few hands, dealt evenly from the cards that have not been seen."""
        pile = sorted(self.unseen or self.living, key=lambda c: (c.type, c.range, c.power, c.id))
        drawn = min(drawn, len(pile))
        places = _LIKELY_HANDS * drawn
        hands = (
            kept + [pile[place * len(pile) // places] for place in range(n, places, _LIKELY_HANDS)]
            for n in range(_LIKELY_HANDS)
        )
        attacks = ([c for c in hand if c.type == "attack" and self.can_use(c)] for hand in hands)
        return [tuple(sorted(hand, key=lambda card: card.id)) for hand in attacks]


class Observation:
    """The field, as whoever controls one Casket sees it."""

    def __init__(self, view: View, acting: str) -> None:
        self.facts = view.facts_as(Facts)
        self.pieces = view.pieces
        self.table = map_of(view)
        standing = {
            id: SeenCasket(view, self.facts, id, piece.cell)
            for id, piece in view.pieces.items()
            if piece.cell is not None
        }
        self.me, self.others = standing.pop(acting), list(standing.values())
        side = view.seats[view.pieces[acting].seat].side
        self.is_puppet = self.me.side != side
        self.foes = [one for one in self.others if one.side != side]

    @property
    def gap(self) -> int:
        """To the nearest enemy."""
        return min((distance(self.me.cell, foe.cell) for foe in self.foes), default=0)
