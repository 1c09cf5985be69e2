"""How both bots use a transport: it fetches slow troops, drives them up and sets them down."""

from warlog_engine.choices import Ask, Choice, Option
from warlog_engine.damn.bots.threats import mean_damage, pace_of
from warlog_engine.damn.model.facts import Facts
from warlog_engine.damn.model.terrain import GROUNDS, bounds, symbols_under
from warlog_engine.damn.rules import paths
from warlog_engine.grids.squares import Rect, distance_squared, grown, within
from warlog_engine.view import Piece, View
from warlog_engine.vocabulary import Json

_LAST_ROUND_TO_BOARD = 2
"""Later the ride seldom pays, and troops that have been set down stay down."""
_LONG_WALK = 6
_SHORT_WALK = 4
_NEAR_ENEMY = 12
_GOOD_SHOT = 0.6
"""The mean damage for which a unit would rather stay on foot."""
_SETS_DOWN_WITHIN = 2


def order(view: View, ask: Ask, choice: Choice, active: str | None) -> Json | None:
    """For a transport or for its troops, if the first choice of a turn has a use for one."""
    facts = view.facts_as(Facts)
    carriers = [
        _Carrier(view, piece)
        for id, piece in view.pieces.items()
        if facts.units[id].capacity and piece.cell and piece.seat == view.seat
    ]
    starts = {one.piece: one for one in reversed(choice.options) if one.piece and not active}
    for carrier in carriers:
        driver = [carrier.piece] * bool(carrier.load or carrier.waiting)
        for piece in driver + carrier.waiting:
            if (start := starts.get(piece.symbol)) and start.done:
                return start.command
            if start or piece.symbol == active:
                moves = ask({"type": "turn", "unit": piece.symbol})
                is_driver = piece is carrier.piece
                if command := (carrier.drive if is_driver else carrier.board)(ask, piece, moves):
                    return command
    return None


def _rect(piece: Piece, move: Option | None = None) -> Rect:
    return (*((move and move.cell) or piece.cell or (0, 0)), *piece.size)


def _places(piece: Piece, moves: Choice) -> dict[Rect, Json]:
    """Those from which it could still act, each with its order so far."""
    if moves.kind != "cell":
        return {_rect(piece): {"type": "turn", "unit": piece.symbol, "to": piece.cell}}
    return {_rect(piece, move): move.command for move in moves.options if not move.group}


def _actions(ask: Ask, command: Json) -> list[Option]:
    options = ask(command).options
    return [one for one in options if one.done] or _actions(ask, options[0].command)


class _Carrier:
    def __init__(self, view: View, piece: Piece) -> None:
        facts = view.facts_as(Facts)
        own = facts.units[piece.symbol]
        self.piece, self._view, self._round = piece, view, facts.round
        self._gait = paths.Gait(piece.size, own.domain)
        self._enemies = [
            other
            for id, other in view.pieces.items()
            if other.side != piece.side and other.cell and not facts.units[id].is_inert
        ]
        self.load = sum(unit.aboard == piece.symbol for unit in facts.units.values())
        self._room = own.capacity - self.load
        is_open = self._room and facts.round <= _LAST_ROUND_TO_BOARD and own.domain != "sea"
        self.waiting = [
            other
            for id, other in view.pieces.items()
            if is_open and facts.units[id].can_board and self._would_ride(other)
        ]

    def _would_ride(self, other: Piece) -> bool:
        return (
            other.seat == self.piece.seat
            and other.cell is not None
            and not other.spent
            and 0 < 2 * other.stats["movement"] <= self.piece.stats["movement"]
            and all(
                mean_damage(other.stats["damage"], enemy.stats["armor"]) < _GOOD_SHOT
                for enemy in self._enemies_near(_rect(other), other.stats["range"] + _SHORT_WALK)
            )
        )

    def _enemies_near(self, rect: Rect, inches: int) -> list[Piece]:
        return [enemy for enemy in self._enemies if within(rect, _rect(enemy), inches)]

    def _goal(self, here: Rect, moves: Choice) -> Rect:
        return moves.goal or min(
            map(_rect, self._enemies), key=lambda enemy: distance_squared(here, enemy), default=here
        )

    def board(self, ask: Ask, piece: Piece, moves: Choice) -> Json | None:
        if within(_rect(piece), self._goal(_rect(piece), moves), _LONG_WALK):
            return None
        places = _places(piece, moves)
        beside = next((rect for rect in places if within(rect, _rect(self.piece), 1)), None)
        for action in _actions(ask, places[beside]) if beside else ():
            if (action.rule, action.piece) == ("embark", self.piece.symbol):
                return action.command
        return None

    def drive(self, ask: Ask, piece: Piece, moves: Choice) -> Json | None:
        here, places = _rect(piece), _places(piece, moves)
        goal, pace = self._goal(here, moves), pace_of(self._view, moves)
        steps = paths.steps_to(self._view.board.rows, self._gait, goal)
        waiting = [one for one in self.waiting if not within(_rect(one), goal, _LONG_WALK)]
        if self.load and self._round > 1:
            waiting = []

        def fetched(rect: Rect) -> int:
            reaches = ((one, one.stats["movement"] * pace // paths.STRAIGHT) for one in waiting)
            return min(self._room, sum(within(rect, _rect(one), reach) for one, reach in reaches))

        def rank(rect: Rect) -> tuple[int, float, int]:
            return -fetched(rect), steps.get(rect[:2], float("inf")), distance_squared(rect, goal)

        best = min(places, key=rank)
        if not (self.load or fetched(best)):
            return None
        unloads = not fetched(best) and self._is_there(best, goal, is_stuck=best == here)
        return max(
            _actions(ask, places[best]),
            key=lambda action: (
                action.advice,
                action.rule == "unload" and unloads,
                bool(action.odds) and not action.rule,
                action.command.get("action") == "wait",
            ),
        ).command

    def _is_there(self, rect: Rect, goal: Rect, *, is_stuck: bool) -> bool:
        if self._gait.domain != "sea":
            is_near = within(rect, goal, _SHORT_WALK) or self._enemies_near(rect, _NEAR_ENEMY)
            return is_stuck or bool(is_near)
        rows = self._view.board.rows
        around = symbols_under(rows, grown(rect, _SETS_DOWN_WITHIN, bounds(rows)))
        return is_stuck and not all(GROUNDS[symbol].water for symbol in around)
