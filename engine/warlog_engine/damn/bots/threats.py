"""What one seat can foresee from its view: who can strike whom, and what that would be worth."""

from collections.abc import Container, Iterable
from functools import lru_cache
from heapq import heappop, heappush

from warlog_engine.choices import Choice
from warlog_engine.damn.model.facts import Facts, UnitFacts
from warlog_engine.damn.model.terrain import best_cover, bounds, grounds_of
from warlog_engine.damn.rules import paths, reach
from warlog_engine.damn.rules.damage import damage_odds
from warlog_engine.damn.rules.paths import Gait
from warlog_engine.damn.rules.sight import sees
from warlog_engine.grids.bitboards import bits, stride_of
from warlog_engine.grids.squares import Rect, distance_squared, grown, squares, within
from warlog_engine.view import Cell, Piece, View

Chances = Iterable[tuple[int, float]]
"""Of each amount of damage."""

_USUAL_ARMOR = 3
_PER_FUTURE_DAMAGE = 1.0
_WOUND_CURVE = 0.6
_ROUNDS_TO_FINISH = 4
_AFTER_MOVING = 0.7
_CAUGHT_IN_AREA = 1.6
_PACES = (2, 6, 12)
"""Half inches for a point of Movement, by the battle's rule."""

_sees = lru_cache(maxsize=1 << 15)(sees.__wrapped__)


@lru_cache(maxsize=1024)
def chances_of(dice: int, armor: int) -> Chances:
    return tuple((damage, float(chance)) for damage, chance in damage_odds(dice, armor).items())


@lru_cache(maxsize=1024)
def mean_damage(dice: int, armor: int) -> float:
    return sum(damage * chance for damage, chance in chances_of(dice, armor))


@lru_cache(maxsize=8192)
def cover(rows: tuple[str, ...], rect: Rect, ranged: bool) -> int:
    return best_cover(grounds_of(rows, rect), ranged=ranged).armor


@lru_cache(maxsize=32)
def costs_to(rows: tuple[str, ...], gait: Gait, area: Rect) -> dict[Cell, int]:
    """Half inches from each place to an area, on an empty table."""
    open_to, found = paths.entries(rows, gait), dict[Cell, int]()
    frontier = sorted((0, cell) for cell in paths.touching(area, gait.size) if cell in open_to)
    while frontier:
        cost, (x, y) = heappop(frontier)
        if (x, y) in found:
            continue
        found[x, y] = cost
        straight, diagonal, tolls = open_to[x, y]
        for across, down in paths.STEPS:
            start = (x + across, y + down)
            if all(cell in open_to for cell in (start, (x + across, y), (x, y + down))):
                toll = paths.TOLL * bool(tolls & ~open_to[start][2])
                heappush(
                    frontier, (cost + toll + (diagonal if across and down else straight), start)
                )
    return found


@lru_cache(maxsize=128)
def _reachable(
    rows: tuple[str, ...], gait: Gait, start: Cell, half_inches: int, foes: tuple[Rect, ...]
) -> tuple[Rect, ...]:
    rings, _ = reach.rings(rows, gait, foes, start, half_inches)
    cells = [divmod(bit, stride_of(rows)) for _, ring in rings for bit in bits(ring)]
    return tuple((*cell, *gait.size) for cell in (start, *cells))


def pace_of(view: View, choice: Choice) -> int:
    """From the moves on offer, so that a rolled move counts for about what it came to."""
    if choice.kind != "cell":
        return _PACES[1]
    piece = view.pieces[choice.options[0].command["unit"]]
    cells = [option.cell for option in choice.options if option.cell and not option.group]
    furthest = max((paths.shortest(piece.cell or cell, cell) for cell in cells), default=0)
    slow, usual, fast = _PACES
    if furthest > usual * (piece.stats["movement"] + 1):
        return fast
    return usual if furthest > slow * piece.stats["movement"] else slow


class Fighter:
    """A piece on the table. Its worth is its cost and the damage it has yet to do, in BP."""

    def __init__(self, piece: Piece, unit: UnitFacts, cell: Cell, threats: "ThreatMap") -> None:
        self.piece, self.rect, self._rows = piece, (*cell, *piece.size), threats.rows
        self.gait = Gait(piece.size, unit.domain)
        self.flies = self.gait.domain == "air"
        self.is_inert, self.area = unit.is_inert, unit.area
        self.dice = 0 if unit.is_inert else piece.stats["damage"]
        self.range = piece.stats["range"]
        self.stride = piece.stats["movement"] * threats.pace
        turns = threats.rounds_left + (not piece.spent)
        firepower = mean_damage(self.dice, _USUAL_ARMOR) * (_CAUGHT_IN_AREA if self.area else 1)
        self._worth = piece.stats["cost"] + _PER_FUTURE_DAMAGE * firepower * turns
        self._curve = _WOUND_CURVE * min(1, (threats.rounds_left + 0.5) / _ROUNDS_TO_FINISH)
        self._harms: dict[tuple[int, int], float] = {}
        self._vantages: list[Rect] = []
        self._beside: set[Cell] = set()

    def survey(self, foes: list["Fighter"]) -> None:
        """Finds where it could attack from: for a shooter, a few places spread over its move."""
        in_the_way = tuple(
            foe.rect
            for foe in foes
            if not (self.flies or foe.flies or self.range)
            and within(self.rect, foe.rect, self.stride // paths.STRAIGHT + 1)
        )
        places = _reachable(self._rows, self.gait, self.rect[:2], self.stride, in_the_way)
        if self.range:
            rims = (
                max(places, key=lambda rect: rect[0] * across + rect[1] * down)
                for across, down in paths.STEPS
            )
            self._vantages = list(dict.fromkeys((self.rect, *rims)))
        else:
            table = bounds(self._rows)
            self._beside = {cell for rect in places for cell in squares(grown(rect, 1, table))}

    def can_hit(self, standing: Rect, victim: "Fighter", at: Rect) -> bool:
        if not self.range:
            return not victim.flies and within(standing, at, 1)
        return within(standing, at, self.range) and (
            self.flies or victim.flies or _sees(self._rows, standing, at)
        )

    def threatens(self, victim: "Fighter", at: Rect) -> float:
        """From 0 to 1: a shot that takes one particular move is less likely to come."""
        if not self.range:
            return not (victim.flies or self._beside.isdisjoint(squares(at)))
        if not within(self.rect, at, self.range + self.stride // paths.STRAIGHT + 1):
            return 0
        if self.can_hit(self.rect, victim, at):
            return 1
        return _AFTER_MOVING * any(self.can_hit(rect, victim, at) for rect in self._vantages)

    def armor(self, at: Rect, attacker: "Fighter") -> int:
        dice = 0 if self.flies else cover(self._rows, at, attacker.range > 0)
        return self.piece.stats["armor"] + dice

    def loss(self, chances: Chances) -> float:
        """Its last Health is worth the most, and the more so as time to finish it runs out."""
        health, full = self.piece.health, self.piece.max_health
        kept = sum(p * ((health - n) / full) ** self._curve for n, p in chances if n < health)
        return float(self._worth * ((health / full) ** self._curve - kept))

    def harm_from(self, attacker: "Fighter", at: Rect) -> float:
        pools = (attacker.dice, self.armor(at, attacker))
        if pools not in self._harms:
            self._harms[pools] = max(0, self.loss(chances_of(*pools)))
        return self._harms[pools]

    def gap(self, standing: Rect, victim: "Fighter") -> float:
        """Half inches that it is short of its range."""
        inches = float(distance_squared(standing, victim.rect) ** 0.5)
        return paths.STRAIGHT * max(0, inches - max(1, self.range))


class ThreatMap:
    """The battle as one side sees it. `pace` is the half inches that a point of Movement gives."""

    def __init__(self, view: View, side: int, pace: int, ready: Container[str]) -> None:
        self.rows, self.pace = view.board.rows, pace
        facts = view.facts_as(Facts)
        self.facts, self.rounds_left = facts, facts.last_round - facts.round
        self.fighters = {
            id: Fighter(piece, facts.units[id], piece.cell, self)
            for id, piece in view.pieces.items()
            if piece.cell and piece.health
        }
        self.friends = [one for one in self.fighters.values() if one.piece.side == side]
        self.enemies = [one for one in self.fighters.values() if one.piece.side != side]
        # A unit that is about to move cannot hide behind itself.
        staying = [one for one in self.friends if one.piece.symbol not in ready]
        for enemy in self.enemies:
            enemy.survey(staying)
        self.lead = sum(
            piece.stats["cost"] * (1 if piece.side != side else -1)
            for piece in view.pieces.values()
            if not piece.health
        )
        self.held_by_us = facts.rounds_held * (facts.holder == side)
        self.held_by_them = facts.rounds_held - self.held_by_us

    def moves_to_objective(self, fighter: Fighter, standing: Rect) -> float:
        if self.facts.objective is None or fighter.flies or fighter.is_inert:
            return float("inf")
        cost = costs_to(self.rows, fighter.gait, self.facts.objective).get(
            standing[:2], float("inf")
        )
        return cost and (cost / fighter.stride if fighter.stride else float("inf"))
