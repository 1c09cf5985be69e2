"""What attacks and hexes are worth, in cards of damage."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from warlog_engine.grids import hexes
from warlog_engine.grids.hexes import DIRECTIONS, Direction
from warlog_engine.penance.bots.observation import SeenCasket
from warlog_engine.penance.model.profiles import Card, EffectKind, Map, Spend
from warlog_engine.penance.rules import movement, pools, spends, stats, terrain
from warlog_engine.penance.rules.terrain import routes
from warlog_engine.view import Cell

_EXECUTION, _JAM = 4.0, -1.5
_ON_A_HIT: dict[EffectKind, float] = {"stun": 2.0, "immobilise": 0.8, "taint": 0.2}
_PER_HEAT, _OVERHEATED = 0.25, 1.5
_PER_TAINT = 0.6
_NEARLY_DEAD = 8
_MOST_BOOST = 100
"""More than any deck has cards, so the rest of a hoard is worth nothing."""
_FURTHEST_REPLY = 7
"""In hexes walked. Beyond it an enemy has sprinted, and has little SP left."""


def amount(card: Card, *kinds: EffectKind) -> int:
    return sum(effect.amount for effect in card.effects if effect.do in kinds)


def heat_cost(heat: int) -> float:
    return _PER_HEAT * max(0, heat) + _OVERHEATED * (heat >= stats.DANGEROUS_HEAT)


def is_saving_to_rise(one: SeenCasket) -> bool:
    return one.health <= _NEARLY_DEAD and one.faction.spends_own and "risen" not in one.conditions


def _taint_worth(me: SeenCasket, spent: int) -> float:
    """What spending its own Taint gives up: less than nothing, once enemies can use it."""
    rising = spends.DEFENSIVE["resurrection"]
    if is_saving_to_rise(me) and me.taint >= rising > me.taint - spent:
        return 4.0
    return sum(
        _PER_TAINT if point < me.faction.danger_from else -0.3
        for point in range(me.taint, me.taint - spent, -1)
    )


def spend_cost(me: SeenCasket, spend: Spend) -> float:
    """Of one that takes its own Taint, and gives it 1 Heat."""
    return heat_cost(me.heat + 1) - heat_cost(me.heat) + _taint_worth(me, spends.DEFENSIVE[spend])


class LineOfFire(NamedTuple):
    """A line of fire, with the side that it strikes for each way that its target could face."""

    length: int
    net: int
    sides: tuple[int, ...]


_Shot = tuple[int, int, LineOfFire]
"""The SP left for attacks, the Advantage of aiming or sprinting, and the line."""


@cache
def sides_struck(bearings: tuple[Direction, ...]) -> tuple[int, ...]:
    centre = (4, 4)
    ring = (far for near in hexes.neighbours(centre) for far in hexes.neighbours(near))
    origin = next(cell for cell in ring if hexes.bearings(centre, cell) == bearings)
    return tuple(pools.side_struck(centre, way, origin) for way in DIRECTIONS)


@lru_cache(maxsize=65536)
def line(table: Map, start: Cell, end: Cell) -> LineOfFire | None:
    if start == end or not terrain.sees(table, start, end):
        return None
    in_favour, against = pools.position_sources(table, start, end, 1)
    sides = sides_struck(hexes.bearings(end, start))
    return LineOfFire(hexes.distance(start, end), len(in_favour) - len(against), sides)


@cache
def _chance(net: int, least: int, most: int = 10) -> float:
    return float(sum(p for total, p in pools.totals(net).items() if least <= total <= most))


def hit_chance(net: int, side: int) -> float:
    return _chance(pools.within_limit(net + (side in (3, 4, 5))), 5)


@lru_cache(maxsize=16384)
def attack_worth(card: Card, net: int, side: int, boost: int = 0, defense: int = 0) -> float:
    """`net` leaves out the flank and the rear, which `side` gives."""
    total = pools.within_limit(net + (side in (3, 4, 5)))
    base = card.power + min(boost, _MOST_BOOST) + pools.SIDE_DAMAGE.get(side, 0)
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
def _volleys(hand: tuple[Card, ...], sp: int, length: int, net: int) -> tuple[float, ...]:
    """The most that a hand can do to each of the six sides."""
    cards = [card for card in hand if card.range >= length]
    return tuple(_best_within(cards, sp, net, side) for side in range(1, 7))


def _best_within(cards: list[Card], sp: int, net: int, side: int) -> float:
    best = [0.0] * (sp + 1)
    for card in cards:
        worth = attack_worth(card, net, side) - card.heat / 4
        for budget in range(sp, card.cost - 1, -1):
            best[budget] = max(best[budget], best[budget - card.cost] + worth)
    return best[sp]


class NextTurn:
    """What one Casket could do to another on its next turn, over the hands it is likely to hold."""

    def __init__(
        self, table: Map, attacker: SeenCasket, target: SeenCasket, hands: list[tuple[Card, ...]]
    ) -> None:
        self._table, self._attacker, self._hands = table, attacker, hands
        self._net = attacker.edge_over(target) - (attacker.heat >= stats.DANGEROUS_HEAT)
        self._rows: dict[_Shot, list[float]] = {}

    def _row(self, sp: int, edge: int, shot: LineOfFire) -> list[float]:
        """For each hand, and within that for each facing of the target."""
        if (row := self._rows.get((sp, edge, shot))) is None:
            net = self._net + edge + shot.net
            volleys = (_volleys(hand, sp, shot.length, net) for hand in self._hands)
            row = [by_side[side - 1] for by_side in volleys for side in shot.sides]
            self._rows[sp, edge, shot] = row
        return row

    def _after_walking(self, end: Cell, blocked: tuple[Cell, ...]) -> Iterator[_Shot]:
        foe = self._attacker
        start, half_sp, step = foe.cell, foe.facts.next_half_sp, foe.step
        budget = min(half_sp - 2, _FURTHEST_REPLY * step)
        for cell, (cost, length) in routes(self._table, start, blocked, budget, step).items():
            if shot := line(self._table, cell, end):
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
        shots = (
            set() if "immobilised" in foe.conditions else set(self._after_walking(cell, blocked))
        )
        if shot := line(self._table, foe.cell, cell):
            turn = movement.TURN_COST * (not pools.in_front(foe.cell, foe.facing, cell))
            shots.add(
                (max(0, foe.facts.next_half_sp - turn) // 2, "aiming" in foe.conditions, shot)
            )
        return self._mean_of_best(shots)

    def starting_from(self, cell: Cell, target: SeenCasket, *, aiming: bool) -> float:
        """Its best from this hex, or on the straight way in, if the target stays as it is."""
        half_sp, step = self._attacker.facts.next_half_sp, self._attacker.step
        shots = set()
        if shot := line(self._table, cell, target.cell):
            shots.add((half_sp // 2, int(aiming), shot))
        gap, sides = hexes.distance(cell, target.cell), (1,) * 6
        cover = terrain.ground(self._table, target.cell).cover
        for walked in range(1, min(gap, pools.SPRINT)):
            if (left := half_sp - walked * step) >= 2:
                far = gap - walked >= pools.LONG_RANGE
                shots.add((left // 2, 0, LineOfFire(gap - walked, -cover - far, sides)))
        return self._mean_of_best(shots)[DIRECTIONS.index(target.facing)]
