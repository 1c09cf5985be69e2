"""The search for a turn's best plan: a move, some cards and a last move, against the best reply."""

from collections.abc import Iterator
from itertools import combinations
from math import sqrt
from typing import NamedTuple

from warlog_engine.grids import hexes
from warlog_engine.grids.hexes import DIRECTIONS, Direction
from warlog_engine.penance.bots import evaluation
from warlog_engine.penance.bots.evaluation import NextTurn, amount, heat_cost, spend_cost
from warlog_engine.penance.bots.observation import Observation, SeenCasket
from warlog_engine.penance.model.profiles import Card
from warlog_engine.penance.rules import cards, movement, pools, spends, stats, terrain
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Json

_CAUTION = 1.2
"""The weight of the enemy's next turn, where this turn has 1."""
_PROSPECTS = 0.3
"""The weight of its own next turn."""
_PER_HEX_AWAY = 0.08
_ROOM_IN_HAND = 0.45
_PLANS_FINISHED = 12
_CARDS_WEIGHED = 7


class _Leg(NamedTuple):
    """A move, or with no `order` the choice to stay."""

    order: Json | None
    to: Cell
    half_sp: int = 0
    length: int = 0
    worth: float = 0.0

    def command(self, facing: Direction) -> Json | None:
        return self.order and self.order | {"to": self.to, "facing": facing}


class _CardPlay(NamedTuple):
    """Cards, in the order to play them."""

    cards: tuple[Card, ...]
    half_sp: int
    worth: float


class Plan(NamedTuple):
    worth: float
    first: _Leg
    facing: Direction
    play: _CardPlay
    target: SeenCasket
    last: Json | None = None


def _share_left(seen: Observation, side: int) -> float:
    pieces = [piece for piece in seen.pieces.values() if piece.side == side]
    return sum(piece.health for piece in pieces) / sum(piece.max_health for piece in pieces)


def _hinders(card: Card) -> bool:
    return amount(card, "stun", "immobilise") > 0


class Search:
    def __init__(self, seen: Observation, legal: list[Json]) -> None:
        me, others, table, facts = seen.me, seen.others, seen.table, seen.facts
        self._me, self._foes, self._table, self._gap = me, seen.foes, table, seen.gap
        self._blocked = tuple(one.cell for one in others)
        self._may_void_step = any(order.get("spend") == "void_step" for order in legal)
        self._hand = [card for card in me.hand if me.can_play(card)]
        self._rounds_left = facts.last_round - facts.round
        yet_to_act = facts.order[facts.order.index(me.id) + 1 :]
        # As the round limit nears, it guards a lead, and without one it closes in.
        lead = _share_left(seen, me.side) - _share_left(seen, 1 - me.side)
        lateness = 1 / (1 + self._rounds_left / 3)
        self._caution = _CAUTION * (1 + max(-0.8, min(1.5, 8 * (lead - 0.02))) * lateness)
        self._caution /= sqrt(len(others) - len(self._foes) + 1)
        self._pull = _PER_HEX_AWAY * (1 + 6 * lateness if lead <= 0 else 1 - lateness)
        hands = me.likely_hands(me.hand, 2)
        self._prospects = [(foe, NextTurn(table, me, foe, hands)) for foe in self._foes]
        self._replies = [
            (foe, NextTurn(table, foe, me, foe.likely_hands([], foe.hand_count)))
            for foe in self._foes
            if self._rounds_left or foe.id in yet_to_act
        ]
        self._stances: dict[tuple[Cell, bool], list[float]] = {}
        self._plays: dict[tuple[str, int, int, int], list[_CardPlay]] = {}

    def best(self) -> Plan:
        def promise(plan: Plan) -> float:
            spare = self._me.half_sp - plan.first.half_sp - plan.play.half_sp
            return plan.worth + 0.1 * spare + 0.5 * max(self._stance(plan.first.to, True))

        plans = list(self._openings())
        moving = sorted((plan for plan in plans if plan.first.order), key=lambda p: -p.worth)
        moving = sorted(moving[: 5 * _PLANS_FINISHED], key=promise, reverse=True)
        staying = [plan for plan in plans if not plan.first.order]
        return max(map(self._finish, staying + moving[:_PLANS_FINISHED]), key=lambda p: p.worth)

    def _legs(self, start: Cell, half_sp: int, earlier: Json | None = None) -> Iterator[_Leg]:
        me = self._me
        if half_sp >= movement.TURN_COST:
            yield _Leg({"type": "move"}, start, movement.TURN_COST, 0, -0.02)
        if "immobilised" in me.conditions:
            return
        walks = terrain.routes(
            self._table, start, self._blocked, min(half_sp, 8 * me.step), me.step
        )
        for cell, (cost, length) in walks.items():
            yield _Leg({"type": "move"}, cell, cost, length, -0.01 * cost)
        strides: list[tuple[Json, int, int, float]] = [
            ({"type": "play", "card": card.id}, 2 * card.cost, card.power, _ROOM_IN_HAND)
            for card in self._hand
            if card.type == "move" and 2 * card.cost <= half_sp
        ][:1]
        if self._may_void_step:
            order = {"type": "spend", "spend": "void_step"}
            strides.append((order, 0, spends.VOID_STEP_HEXES, -spend_cost(me, "void_step")))
        for order, cost, reach, worth in strides:
            free = terrain.routes(self._table, start, self._blocked, reach, 1, 0)
            for cell, (_, length) in free.items():
                if order != earlier:
                    yield _Leg(order, cell, cost, length, worth)

    def _openings(self) -> Iterator[Plan]:
        me = self._me
        for leg in (_Leg(None, me.cell), *self._legs(me.cell, me.half_sp)):
            for foe in self._foes:
                shot = evaluation.line(self._table, leg.to, foe.cell)
                side = shot.sides[DIRECTIONS.index(foe.facing)] if shot else 1
                in_front = pools.in_front(me.cell, me.facing, foe.cell)
                if leg.order and not leg.length and in_front:
                    continue
                length, net = 0, 0
                barred = side == pools.REAR and "dread" in me.facts.wounds
                if shot and not barred and (leg.order or in_front):
                    length, net = shot.length, shot.net + me.edge_over(foe) + foe.is_helpless
                    net += "aiming" in me.conditions and not leg.length
                    net -= me.moved + leg.length >= pools.SPRINT
                for play in self._best_plays(foe, length, net, side):
                    attacks = any(card.type == "attack" for card in play.cards)
                    if leg.half_sp + play.half_sp <= me.half_sp and (attacks or not leg.order):
                        yield Plan(leg.worth + play.worth, leg, me.facing, play, foe)

    def _best_plays(self, foe: SeenCasket, length: int, net: int, side: int) -> list[_CardPlay]:
        """The best cards at each price that buys more than a lower one. No `length`, no attack."""
        reach = min((c.range for c in self._hand if c.range >= length > 0), default=0)
        key = (foe.id, reach, net, side)
        if key not in self._plays:
            useful = [
                card
                for card in self._hand
                if (card.type == "attack" and card.range >= reach > 0)
                or (card.type == "support" and card.cost)
            ][:_CARDS_WEIGHED]
            useful.sort(key=lambda c: (c.type == "attack", not _hinders(c), c.heat, -c.power, c.id))
            plays = [
                _CardPlay(chosen, cost, self._play_worth(chosen, foe, net, side))
                for count in range(len(useful) + 1)
                for chosen in dict.fromkeys(combinations(useful, count))
                if (cost := 2 * sum(card.cost for card in chosen)) <= self._me.half_sp
            ]
            kept: list[_CardPlay] = []
            for play in sorted(plays, key=lambda play: (play.half_sp, -play.worth)):
                if not kept or play.worth > kept[-1].worth:
                    kept.append(play)
            self._plays[key] = kept
        return self._plays[key]

    def _play_worth(self, chosen: tuple[Card, ...], foe: SeenCasket, net: int, side: int) -> float:
        me = self._me
        heat, boost, helpless = me.heat, me.facts.boost, 0.0
        worth = dealt = 0.0
        for card in chosen:
            if card.type == "attack":
                now = net - (heat >= stats.DANGEROUS_HEAT)
                plain, eased = (
                    evaluation.attack_worth(card, now + more, side, boost, foe.facts.defense)
                    for more in (0, 1)
                )
                # A boost keeps, so using it now gains only a little over using it later.
                dealt += plain + helpless * (eased - plain) - 0.25 * boost
                boost = 0
                if _hinders(card) and not foe.is_helpless:
                    helpless += (1 - helpless) * evaluation.hit_chance(now, side)
            else:
                worth += self._support_worth(card)
            heat = max(0, heat + card.heat - amount(card, "vent"))
        worth += dealt * (1 + 2 / (foe.health + 1)) + _ROOM_IN_HAND * len(chosen)
        return worth + heat_cost(me.heat) - heat_cost(heat)

    def _support_worth(self, card: Card) -> float:
        me, gap = self._me, self._gap
        return (
            min(me.hurt, amount(card, "heal")) * (me.taint < me.faction.danger_from)
            + 0.15 * amount(card, "draw")
            + 0.6 * amount(card, "guard") * (gap <= pools.LONG_RANGE)
            + 0.3 * amount(card, "pulse") * (gap <= cards.PULSE_RADIUS)
        )

    def _stance(self, cell: Cell, has_moved: bool) -> list[float]:
        """The worth of ending the turn on a hex, for each facing."""
        if (known := self._stances.get((cell, has_moved))) is not None:
            return known
        me, ground = self._me, terrain.ground(self._table, cell).id
        nearest = min(self._foes, key=lambda foe: hexes.distance(cell, foe.cell))
        worth = -self._pull * hexes.distance(cell, nearest.cell) - 0.5 * (ground == "tainted")
        if ground == "water":
            worth += heat_cost(me.heat) - heat_cost(me.heat - 2)
        if self._rounds_left:
            worth += _PROSPECTS * max(
                turn.starting_from(cell, foe, aiming=not has_moved) for foe, turn in self._prospects
            )
        ahead = evaluation.sides_struck(hexes.bearings(cell, nearest.cell))
        stance = [worth - 0.3 * (side in (3, 4, 5)) for side in ahead]
        for foe, turn in self._replies:
            blocked = tuple(other for other in self._blocked if other != foe.cell)
            for way, harm in enumerate(turn.against(cell, blocked)):
                stance[way] -= self._caution * harm
        self._stances[cell, has_moved] = stance
        return stance

    def _finish(self, plan: Plan) -> Plan:
        """The plan with its facing, and with a last move if one is worth its price."""
        me, first = self._me, plan.first
        has_moved = me.moved + first.length > 0
        stance = dict(zip(DIRECTIONS, self._stance(first.to, has_moved), strict=True))
        facing = me.facing
        if first.order:
            ways = (way for way in DIRECTIONS if pools.in_front(first.to, way, plan.target.cell))
            facing = max(ways, key=stance.__getitem__)
        best, last = stance[facing], None
        spare = me.half_sp - first.half_sp - plan.play.half_sp
        for leg in self._legs(first.to, spare, first.order):
            ends = self._stance(leg.to, has_moved or leg.length > 0)
            if max(ends) + leg.worth > best:
                best, last = max(ends) + leg.worth, leg.command(DIRECTIONS[ends.index(max(ends))])
        return plan._replace(worth=plan.worth + best, facing=facing, last=last)
