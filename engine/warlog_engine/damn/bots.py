"""A bot that takes the objective, keeps to cover and picks the attack worth the most."""

from fractions import Fraction
from functools import lru_cache

from warlog_engine.choices import Ask, Choice, Option, Rng
from warlog_engine.damn import pools
from warlog_engine.damn.combat import in_range
from warlog_engine.damn.movement import distances_to
from warlog_engine.damn.profiles import Domain
from warlog_engine.damn.terrain import grounds_of
from warlog_engine.squares import Rect, distance_squared
from warlog_engine.view import Cell, Piece, View
from warlog_engine.vocabulary import Json

# All worth is in Build Points.
_ON_OBJECTIVE = 4.0
_PER_INCH = 0.3
_PER_COVER_DIE = 0.4
_PLACES_TRIED = 5
_ENEMIES_WEIGHED = 12


def sensible_bot(view: View, ask: Ask, rng: Rng) -> Json:
    choice = ask({})
    prompt = view.owed_by(view.seat)
    if prompt is not None and prompt.kind == "muster":
        return choice.options[rng.randrange(len(choice.options))].command
    if choice.kind == "piece":
        first = choice.options[0]
        if first.done:
            return first.command
        choice = ask(first.command)
    if choice.kind != "cell":
        return _best_action(view, ask, choice)[1]
    planner = _Planner(view, view.pieces[choice.options[0].command["unit"]])
    promising = sorted(choice.options, key=planner.promise, reverse=True)[:_PLACES_TRIED]
    plans = []
    for option in (*promising, choice.options[0]):
        worth, command = _best_action(view, ask, ask(option.command))
        plans.append((worth + planner.position(option), command))
    return max(plans, key=lambda plan: plan[0])[1]


def _best_action(view: View, ask: Ask, choice: Choice) -> tuple[float, Json]:
    while not choice.options[0].done:
        choice = ask(choice.options[0].command)
    rated = [(_attack_worth(view, option), option.command) for option in choice.options]
    return max(rated, key=lambda pair: pair[0])


def _attack_worth(view: View, option: Option) -> float:
    worth = 0.0
    for odds in option.odds:
        victim = view.pieces[odds.piece]
        harm = _harm(victim, [(int(n), _chance(chance)) for n, chance in odds.chances.items()])
        worth += -harm if victim.seat == view.seat else harm
    return worth


@lru_cache(maxsize=4096)
def _chance(ratio: str) -> float:
    return float(Fraction(ratio))


def _harm(victim: Piece, chances: list[tuple[int, float]]) -> float:
    """Wounds count for their share of the unit, and a kill for half as much again."""
    return victim.stats["cost"] * sum(
        chance * (min(damage, victim.health) / victim.max_health + (damage >= victim.health) / 2)
        for damage, chance in chances
    )


class _Planner:
    """Rates the places one piece could move to, without asking the server about each."""

    def __init__(self, view: View, piece: Piece) -> None:
        self._rows, self._piece = view.board.rows, piece
        self._domain: Domain = "air" if "air" in piece.tags else "land"
        if "sea" in piece.tags:
            self._domain = "sea"
        here = self._rect(piece.cell)
        enemies = [
            ((*other.cell, *other.size), other)
            for other in view.pieces.values()
            if other.side != piece.side and other.cell is not None
        ]
        enemies.sort(key=lambda enemy: distance_squared(here, enemy[0]))
        self._targets = [(rect, self._guess(enemy)) for rect, enemy in enemies[:_ENEMIES_WEIGHED]]
        objective = next((area for area in view.board.areas if area.side is None), None)
        self._goal = enemies[0][0]
        self._distances: dict[Cell, int] = {}
        if objective is not None and self._domain != "air":
            goal = (*objective.cell, *objective.size)
            self._distances = distances_to(self._rows, piece.size, self._domain, goal)

    def _rect(self, cell: Cell | None) -> Rect:
        return (*(cell or (0, 0)), *self._piece.size)

    def _guess(self, enemy: Piece) -> float:
        if "air" in enemy.tags and self._piece.stats["range"] == 0:
            return 0.0
        odds = pools.damage_odds(self._piece.stats["damage"], enemy.stats["armor"])
        return _harm(enemy, [(damage, float(chance)) for damage, chance in odds.items()])

    def position(self, option: Option) -> float:
        rect = self._rect(option.cell)
        worth = 0.0
        if self._domain != "air":
            worth = (
                _PER_COVER_DIE * pools.best_cover(grounds_of(self._rows, rect), ranged=True).armor
            )
        halves = self._distances.get(rect[:2])
        if halves is None:
            return worth - _PER_INCH * float(distance_squared(rect, self._goal) ** 0.5) / 3
        return worth + (_ON_OBJECTIVE if halves == 0 else -_PER_INCH * halves / 2)

    def promise(self, option: Option) -> float:
        rect, reach = self._rect(option.cell), self._piece.stats["range"]
        attacks = [worth for aim, worth in self._targets if in_range(reach, rect, aim)]
        return self.position(option) + max(attacks, default=0.0)
