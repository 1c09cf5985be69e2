"""What a seat's view says of each Casket, and what attacks and hexes are worth, in cards."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import Struct

from warlog_engine import hexes
from warlog_engine.hexes import DIRECTIONS, Direction
from warlog_engine.penance import field, movement, pools, spends, stats, turns
from warlog_engine.penance.catalogue import catalogue, loadout
from warlog_engine.penance.profiles import Card, Component, EffectKind, Loadout, Map
from warlog_engine.penance.words import named
from warlog_engine.view import Cell, Piece, View

_EXECUTION, _JAM = 4.0, -1.5
_ON_A_HIT: dict[EffectKind, float] = {"stun": 2.0, "immobilise": 0.8, "taint": 0.2}
_LIKELY_HANDS = 5
_FURTHEST_REPLY = 7
"""In hexes walked. Beyond it an enemy has sprinted, and has little SP left."""


@cache
def _loadouts() -> dict[str, Loadout]:
    book = catalogue()
    built = [loadout(faction, frame) for faction in book.factions for frame in book.frames]
    known = {one.name: one for one in built if isinstance(one, Loadout)}
    for boss in (scenario.boss for scenario in book.scenarios.values()):
        if boss and isinstance(one := loadout(boss.faction, boss.frame, boss.cards), Loadout):
            known[boss.name] = one
    return known


def number(pattern: str, *texts: str) -> int:
    return next((int(found[1]) for text in texts if (found := re.search(pattern, text))), 0)


def amount(card: Card, *kinds: EffectKind) -> int:
    return sum(effect.amount for effect in card.effects if effect.do in kinds)


class Machine:
    """A Casket on the field, as far as the view shows it."""

    def __init__(self, view: View, piece: Piece, cell: Cell, built: Loadout) -> None:
        self.id, self.side, self.tags, self.cell = piece.symbol, piece.side, piece.tags, cell
        self.facing = next(way for way in DIRECTIONS if way == piece.facing)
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
        return not (
            (card.slot == "primary" and "no right arm" in self.tags)
            or (card.slot == "shield" and "no left arm" in self.tags)
            or (card.is_ranged and "no head" in self.tags)
        )

    def to_break(self, part: Component) -> int:
        return stats.BREAKS_AT[part] - number(rf"{named(part).lower()} (\d+)/", self._panel)

    @property
    def is_exploitable(self) -> bool:
        return self.taint >= max(self.faction.danger_from, self.faction.exploited_from)

    @property
    def is_helpless(self) -> bool:
        return "stunned" in self.tags or "immobilised" in self.tags

    def edge_over(self, target: "Machine") -> int:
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


def machines(view: View) -> dict[str, Machine]:
    """Those on the field, or none at all if one is not from the catalogue."""
    found = {}
    for name, piece in view.pieces.items():
        built = _loadouts().get(piece.name.removesuffix(f" {name}"))
        if built is None:
            return {}
        if piece.cell is not None:
            found[name] = Machine(view, piece, piece.cell, built)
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


class Line(NamedTuple):
    """A line of fire, with the side that it strikes for each way that its target could face."""

    length: int
    net: int
    sides: tuple[int, ...]


_Shot = tuple[int, int, Line]
"""The SP left for attacks, the Advantage of aiming or sprinting, and the line."""


@cache
def sides_struck(bearings: tuple[Direction, ...]) -> tuple[int, ...]:
    centre = (4, 4)
    ring = (far for near in hexes.neighbours(centre) for far in hexes.neighbours(near))
    origin = next(cell for cell in ring if hexes.bearings(centre, cell) == bearings)
    return tuple(pools.side_struck(centre, way, origin) for way in DIRECTIONS)


@lru_cache(maxsize=65536)
def line(table: Map, start: Cell, end: Cell) -> Line | None:
    if start == end or not field.sees(table, start, end):
        return None
    in_favour, against = pools.position_sources(table, start, end, 1)
    sides = sides_struck(hexes.bearings(end, start))
    return Line(hexes.distance(start, end), len(in_favour) - len(against), sides)


@lru_cache(maxsize=512)
def routes(
    table: Map, start: Cell, blocked: tuple[Cell, ...], budget: int, step: int, slow: int = 2
) -> dict[Cell, tuple[int, int]]:
    return field.routes(table, start, list(blocked), budget, step, slow)


def _held(net: int) -> int:
    return max(-2, min(2, net))


@cache
def _chance(net: int, least: int, most: int = 10) -> float:
    return float(sum(p for total, p in pools.totals(net).items() if least <= total <= most))


def hit_chance(net: int, side: int) -> float:
    return _chance(_held(net + (side in (3, 4, 5))), 5)


@lru_cache(maxsize=16384)
def attack_worth(name: str, net: int, side: int, boost: int = 0, defense: int = 0) -> float:
    """`net` leaves out the flank and the rear, which `side` gives."""
    card, total = catalogue().cards[name], _held(net + (side in (3, 4, 5)))
    base = card.power + boost + pools.SIDE_DAMAGE.get(side, 0)
    return (
        _mean_loss(total, base, defense + (side == 6))
        + _EXECUTION * _chance(total, 10)
        + _JAM * _chance(total, 0, 0)
        + hit_chance(net, side) * sum(_ON_A_HIT.get(effect.do, 0) for effect in card.effects)
    )


@lru_cache(maxsize=4096)
def _mean_loss(net: int, base: int, defense: int) -> float:
    return sum(lost * float(p) for lost, p in pools.losses(net, base, defense, 0).items())


@lru_cache(maxsize=32768)
def _volleys(hand: tuple[str, ...], sp: int, length: int, net: int) -> tuple[float, ...]:
    """The most that a hand can do to each of the six sides."""
    cards = [card for card in map(catalogue().cards.__getitem__, hand) if card.range >= length]
    return tuple(_best_within(cards, sp, net, side) for side in range(1, 7))


def _best_within(cards: list[Card], sp: int, net: int, side: int) -> float:
    best = [0.0] * (sp + 1)
    for card in cards:
        worth = attack_worth(card.id, net, side) - card.heat / 4
        for budget in range(sp, card.cost - 1, -1):
            best[budget] = max(best[budget], best[budget - card.cost] + worth)
    return best[sp]


class NextTurn:
    """What one Casket could do to another on its next turn, over the hands it is likely to hold."""

    def __init__(
        self, table: Map, attacker: Machine, target: Machine, hands: list[tuple[str, ...]]
    ) -> None:
        self._table, self._attacker, self._hands = table, attacker, hands
        self._net = attacker.edge_over(target) - (attacker.heat >= stats.DANGEROUS_HEAT)
        self._rows: dict[_Shot, list[float]] = {}

    def _row(self, sp: int, edge: int, shot: Line) -> list[float]:
        """For each hand, and within that for each facing of the target."""
        if (row := self._rows.get((sp, edge, shot))) is None:
            net = self._net + edge + shot.net
            volleys = (_volleys(hand, sp, shot.length, net) for hand in self._hands)
            row = [by_side[side - 1] for by_side in volleys for side in shot.sides]
            self._rows[sp, edge, shot] = row
        return row

    def _after_walking(self, end: Cell, blocked: tuple[Cell, ...]) -> Iterator[_Shot]:
        start, half_sp, step = self._attacker.cell, self._attacker.next_half_sp, self._attacker.step
        budget = min(half_sp - 2, _FURTHEST_REPLY * step)
        for cell, (cost, length) in routes(self._table, start, blocked, budget, step).items():
            if length and (shot := line(self._table, cell, end)):
                yield (half_sp - cost) // 2, -(length >= pools.SPRINT), shot

    def _mean_of_best(self, shots: set[_Shot]) -> list[float]:
        if not shots:
            return [0.0] * 6
        best = list(map(max, zip(*(self._row(*shot) for shot in shots), strict=True)))
        return [sum(best[way::6]) / len(self._hands) for way in range(6)]

    def against(self, cell: Cell, others: tuple[Cell, ...]) -> list[float]:
        """Its best reply to a target on this hex, for each way that the target could face."""
        foe = self._attacker
        # Far off, going round the target changes little, and one set of routes serves every hex.
        blocked = (*others, cell) if hexes.distance(cell, foe.cell) <= 2 else others
        shots = set() if "immobilised" in foe.tags else set(self._after_walking(cell, blocked))
        if shot := line(self._table, foe.cell, cell):
            turn = movement.TURN_COST * (not pools.in_front(foe.cell, foe.facing, cell))
            shots.add((max(0, foe.next_half_sp - turn) // 2, "aiming" in foe.tags, shot))
        return self._mean_of_best(shots)

    def starting_from(self, cell: Cell, target: Machine, *, aiming: bool) -> float:
        """Its best from this hex, or on the straight way in, if the target stays as it is."""
        half_sp, step = self._attacker.next_half_sp, self._attacker.step
        shots = set()
        if shot := line(self._table, cell, target.cell):
            shots.add((half_sp // 2, int(aiming), shot))
        gap, sides = hexes.distance(cell, target.cell), (1,) * 6
        cover = field.ground(self._table, target.cell).cover
        for walked in range(1, min(gap, pools.SPRINT)):
            if (left := half_sp - walked * step) >= 2:
                far = gap - walked >= pools.LONG_RANGE
                shots.add((left // 2, 0, Line(gap - walked, -cover - far, sides)))
        return self._mean_of_best(shots)[DIRECTIONS.index(target.facing)]
