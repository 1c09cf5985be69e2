"""A bot that weighs every square by its attack, the enemy's best replies and the objective."""

from collections.abc import Callable
from itertools import islice
from math import ceil, prod

from warlog_engine.choices import Ask, Choice, Option, Rng
from warlog_engine.damn.bots import sensible, transports
from warlog_engine.damn.bots.threats import Fighter, ThreatMap, cover, mean_damage, pace_of
from warlog_engine.damn.model.facts import Facts
from warlog_engine.damn.model.script import PREFIX
from warlog_engine.damn.model.terrain import bounds
from warlog_engine.damn.rules import paths
from warlog_engine.damn.rules.rounds import ROUNDS_TO_HOLD
from warlog_engine.damn.rules.sight import sees
from warlog_engine.grids.squares import Rect, grown, squares, within
from warlog_engine.view import View
from warlog_engine.vocabulary import Json

# All worth is in Build Points.
_MOST_PIECES = 100
_FEW_PIECES = 24
"""With more, or in a scenario, it weighs only some of its units and squares."""
_UNITS_WEIGHED = 3
_BEST_PLACES_WEIGHED = 12
_OTHER_PLACES_WEIGHED = 24
_MISSION = 2.0
"""The weight of a scenario's goals and actions, against what the sensible bot gives them."""
_PLACES_TRIED = 4
_CAUTION = 0.8
_CAUTION_PER_BP = 0.045
_MOST_SWING = 0.7
_FOCUS = 2.0
"""How surely an enemy takes its best target: the power of the norm that stands for a maximum."""
_NEXT_TURN = 0.5
_PER_MOVE = 0.5
_DEFEAT = 50.0
_PER_ROUND_OF_GRACE = 0.4
_SHARE_OF_FIRE = 0.7
_SUREST = 0.9
_PER_ROUND_HELD = 1.5
_PER_INCH = 0.03
_ABILITY = 0.4
"""Of what the sensible bot would give for it."""
_APPROACHES = 3
_PER_COVER_DIE = 0.2


def searching_bot(view: View, ask: Ask, rng: Rng) -> Json:
    view, prompt = sensible.with_facts(view), view.owed_by(view.seat)
    is_crowded = sum(bool(piece.health) for piece in view.pieces.values()) > _MOST_PIECES
    command = None
    if prompt is not None and not is_crowded:
        if prompt.kind == "deploy":
            command = _emplacement(view, ask)
        elif prompt.kind == "turn":
            command = _turn(view, ask, view.seats[prompt.seat].side, prompt.piece or "")
    return command or sensible.sensible_bot(view, ask, rng)


def _is_large(view: View) -> bool:
    return sensible.is_scenario(view) or len(view.pieces) > _FEW_PIECES


def _emplacement(view: View, ask: Ask) -> Json | None:
    """A gun that cannot move deploys first, in cover and with the objective in its sights."""
    rows, objective = view.board.rows, view.facts_as(Facts).objective
    if objective is None:
        return None
    aims = [(*cell, 1, 1) for cell in squares(grown(objective, _APPROACHES, bounds(rows)))][::3]
    for unit in ask({}).options:
        piece = view.pieces.get(unit.piece or "")
        if piece is None or piece.stats["movement"] or not piece.stats["range"]:
            continue
        places = []
        for option in ask(unit.command).options:
            rect = (*(option.cell or (0, 0)), *(option.size or piece.size))
            seen = sum(within(rect, a, piece.stats["range"]) and sees(rows, rect, a) for a in aims)
            places.append((seen / len(aims) + _PER_COVER_DIE * cover(rows, rect, True), option))
        return max(places, key=lambda place: place[0])[1].command
    return None


def _turn(view: View, ask: Ask, side: int, active: str) -> Json | None:
    choice = ask({})
    if ride := transports.order(view, ask, choice, active):
        return ride
    if choice.kind != "piece":
        threats = ThreatMap(view, side, pace_of(view, choice), [active])
        return _Mover(view, threats, active).best_order(ask, choice)
    if decree := sensible.advised_order(view, ask, choice):
        return decree
    ways: dict[str, list[Option]] = {}
    for option in choice.options:
        if option.piece:
            ways.setdefault(option.piece, []).append(option)
    if not ways:
        return None
    if _is_large(view):
        ways = dict(islice(ways.items(), _UNITS_WEIGHED))
    first = next(iter(ways.values()))[0]
    threats = ThreatMap(
        view, side, pace_of(view, choice if first.done else ask(first.command)), ways
    )
    mover = max((_Mover(view, threats, id) for id in ways), key=_Mover.urgency)
    way = ways[mover.id][0]
    if way.done:
        return way.command
    return sensible.quick_ability(view, ask, ways[mover.id]) or mover.best_order(
        ask, ask(way.command)
    )


class _Mover:
    """Rates what one unit could do with its turn."""

    def __init__(self, view: View, threats: ThreatMap, id: str) -> None:
        self.id, self._view, self._threats = id, view, threats
        self._me = me = threats.fighters[id]
        self._others = others = [friend for friend in threats.friends if friend is not me]
        self._replies = [
            (enemy, attacks, sum(_gain(enemy, other, other.rect) ** _FOCUS for other in others))
            for enemy in threats.enemies
            if enemy.dice and (attacks := self._turns_before_mine(enemy))
        ]
        self._targets = [
            (enemy.harm_from(me, enemy.rect), enemy)
            for enemy in threats.enemies
            if me.dice and not enemy.is_inert and (me.range or not enemy.flies)
        ]
        self._targets.sort(key=lambda target: -target[0])
        swing = _CAUTION_PER_BP * threats.lead / (threats.rounds_left + 2)
        self._caution = _CAUTION * (1 + max(-_MOST_SWING, min(_MOST_SWING, swing)))
        self._grace = self._rounds_of_grace()
        self._stake = 0.0
        if self._grace <= threats.rounds_left:
            alone = prod(
                1 - self._contests(other, other.rect, not other.piece.spent) for other in others
            )
            self._stake = _DEFEAT * _PER_ROUND_OF_GRACE**self._grace * alone
        is_empty = all(
            threats.moves_to_objective(one, one.rect) for one in others + threats.enemies
        )
        self._prize = is_empty * _PER_ROUND_HELD * (1 + threats.held_by_us) ** 2

    def _turns_before_mine(self, enemy: Fighter) -> float:
        higher = enemy.piece.stats["notoriety"] - self._me.piece.stats["notoriety"]
        next_round = 1 if higher > 0 else 0.5 if higher == 0 else 0
        return (not enemy.piece.spent) + next_round * bool(self._threats.rounds_left)

    def _rounds_of_grace(self) -> float:
        """How many rounds after this one the enemy could win by the objective."""
        threats = self._threats
        arrival = min(
            (threats.moves_to_objective(e, e.rect) - (not e.piece.spent) for e in threats.enemies),
            default=float("inf"),
        )
        if arrival <= 0 or threats.held_by_them:
            return ROUNDS_TO_HOLD - 1 - threats.held_by_them
        return ROUNDS_TO_HOLD - 1 + ceil(min(arrival, threats.rounds_left))

    def _contests(self, fighter: Fighter, standing: Rect, may_move: bool) -> float:
        """Roughly the chance that it is on the objective, alive, in time."""
        moves = self._threats.moves_to_objective(fighter, standing)
        slack = self._grace + may_move - moves
        if slack < 0:
            return 0.0
        wounds = sum(
            mean_damage(enemy.dice, fighter.armor(standing, enemy))
            * (enemy.threatens(fighter, standing) if not moves else 1)
            for enemy in self._threats.enemies
            if not enemy.piece.spent or (moves and self._grace)
        )
        survives = 1 / (1 + (_SHARE_OF_FIRE * wounds / fighter.piece.health) ** 3)
        if not moves:
            return survives * (0.7 if may_move else 0.97)
        return survives * min(_SUREST, 0.45 + 0.25 * slack)

    def _danger(self, standing: Rect) -> float:
        """What standing there adds to the best that each enemy could do anyway."""
        return float(
            sum(
                attacks * ((gain**_FOCUS + rest) ** (1 / _FOCUS) - rest ** (1 / _FOCUS))
                for enemy, attacks, rest in self._replies
                if (gain := _gain(enemy, self._me, standing) + self._splash(enemy, standing))
            )
        )

    def _splash(self, enemy: Fighter, standing: Rect) -> float:
        """What an area aimed there would do to its neighbours."""
        if not enemy.area:
            return 0.0
        beside = (one for one in self._others if within(standing, one.rect, enemy.area - 1))
        return max((_gain(enemy, one, one.rect) for one in beside), default=0.0)

    def _attack(self, standing: Rect) -> float:
        me = self._me
        return next((harm for harm, foe in self._targets if me.can_hit(standing, foe, foe.rect)), 0)

    def _prospect(self, standing: Rect) -> float:
        me = self._me
        if not (self._threats.rounds_left and me.stride) or sensible.is_scenario(self._view):
            return 0.0
        return _NEXT_TURN * max(
            (
                harm * _PER_MOVE ** (me.gap(standing, foe) / me.stride)
                for harm, foe in self._targets
            ),
            default=0.0,
        )

    def _position(self, standing: Rect) -> float:
        me = self._me
        worth = self._prospect(standing) - self._caution * self._danger(standing)
        moves = self._threats.moves_to_objective(me, standing)
        if moves == float("inf"):
            return worth
        worth += self._stake * self._contests(me, standing, False) + self._prize * (not moves)
        return worth - _PER_INCH * moves * me.stride / paths.STRAIGHT

    def urgency(self) -> float:
        """Those with a blow to strike or to escape go first, and the rest see what comes."""
        return self._attack(self._me.rect) + self._danger(self._me.rect)

    def best_order(self, ask: Ask, choice: Choice) -> Json:
        if choice.kind != "cell":
            return sensible.best_of(ask, choice, self._worth)[1]
        places, options = [], choice.options
        if is_large := _is_large(self._view):
            planner = sensible.Planner(self._view, self._me.piece, choice.goal)
            options = _some_of(options, planner.promise)
        for option in options:
            standing = (*(option.cell or self._me.rect[:2]), *self._me.gait.size)
            position = self._position(standing)
            if sensible.is_scenario(self._view):
                position += _MISSION * planner.position(option)
            attack = 0 if option.group == "Run" else self._attack(standing)
            places.append((position + attack, position, option))
        # Staying put, and the place that the sensible bot would try first.
        always = places[: 1 + is_large]
        places.sort(key=lambda place: -place[0])
        plans = []
        for _, position, option in (*always, *places[:_PLACES_TRIED]):
            worth, command = sensible.best_of(ask, ask(option.command), self._worth)
            plans.append((worth + position, command))
        return max(plans, key=lambda plan: plan[0])[1]

    def _worth(self, option: Option) -> float:
        if option.rule.startswith(PREFIX) and sensible.is_scenario(self._view):
            return _MISSION * option.advice
        if option.advice < 0 or not option.odds:
            return _ABILITY * sensible.option_worth(self._view, option)
        worth = 0.0
        for odds in option.odds:
            if victim := self._threats.fighters.get(odds.piece):
                loss = victim.loss((int(n), sensible.chance_of(p)) for n, p in odds.chances.items())
                worth += -loss if victim.piece.side == self._me.piece.side else loss
        worth *= 1 + option.advice
        # Two other units give up their turns for a combined attack.
        return worth / 3 if len(option.command.get("others", ())) == 2 else worth


def _some_of(moves: list[Option], promise: Callable[[Option], float]) -> list[Option]:
    """Staying put, the most promising, and an even spread of the rest."""
    ranked = sorted(moves[1:], key=promise, reverse=True)
    best, rest = ranked[:_BEST_PLACES_WEIGHED], ranked[_BEST_PLACES_WEIGHED:]
    return [moves[0], *best, *rest[:: 1 + len(rest) // _OTHER_PLACES_WEIGHED]]


def _gain(attacker: Fighter, victim: Fighter, at: Rect) -> float:
    likelihood = attacker.threatens(victim, at)
    return likelihood and likelihood * victim.harm_from(attacker, at)
