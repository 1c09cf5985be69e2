"""A bot that takes the objective, keeps to cover and picks the action worth the most."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.choices import Ask, Choice, Option, Rng, random_bot
from warlog_engine.damn.bots import transports
from warlog_engine.damn.bots.threats import Chances, chances_of, cover
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.model import abilities
from warlog_engine.damn.model.commands import LARGEST_GROUP
from warlog_engine.damn.model.facts import Facts, UnitFacts
from warlog_engine.damn.model.pack import PackAbility
from warlog_engine.damn.model.script import PREFIX
from warlog_engine.damn.rules.paths import Gait, steps_to
from warlog_engine.grids.squares import Rect, distance_squared, within
from warlog_engine.packs import is_packs
from warlog_engine.view import Cell, Piece, View
from warlog_engine.vocabulary import Json

# All worth is in Build Points.
_ON_OBJECTIVE = 4.0
_PER_INCH = 0.3
_PER_INCH_CARRIED = 1.5
_PER_COVER_DIE = 0.4
_WORTH: dict[type, float] = {
    abilities.Revive: 6,
    abilities.Summon: 6,
    abilities.Resist: 6,
    abilities.Heal: 2,
    abilities.Reload: 1.5,
    abilities.Boost: 1,
    abilities.Lay: 0.5,
    abilities.Hide: 0.5,
    abilities.Regroup: 0.5,
}
"""Of an ability that has no odds, by its first effect."""
_ONCE_A_BATTLE = 4
_PLACES_TRIED = 5
_ENEMIES_WEIGHED = 12
_CLOSE = 14
_NOTABLE_COST = 25
_SMALLEST_GROUP = 3


def sensible_bot(view: View, ask: Ask, rng: Rng) -> Json:
    view, choice = with_facts(view), ask({})
    prompt = view.owed_by(view.seat)
    if prompt is not None and prompt.kind == "muster":
        lists = [one for one in choice.options if is_packs(one.rule)] or choice.options
        return lists[rng.randrange(len(lists))].command
    if prompt is not None and prompt.kind == "place":
        return random_bot(view, ask, rng)
    if (
        prompt
        and prompt.kind == "turn"
        and (ride := transports.order(view, ask, choice, prompt.piece))
    ):
        return ride
    if choice.kind == "piece":
        if decree := advised_order(view, ask, choice):
            return decree
        singles = [option for option in choice.options if option.piece]
        if not singles or choice.options[0].command["type"] == "deploy_rest":
            return choice.options[0].command
        has_groups = any(option.command["type"] == "group" for option in choice.options)
        if has_groups and (group := _group(view, singles)):
            return group
        first = max(
            singles,
            key=lambda option: view.pieces[option.piece or ""].stats["cost"] >= _NOTABLE_COST,
        )
        if first.done:
            return first.command
        if quick := quick_ability(view, ask, [one for one in singles if one.piece == first.piece]):
            return quick
        choice = ask(first.command)
    if choice.kind != "cell":
        return best_of(ask, choice, partial(option_worth, view))[1]
    planner = Planner(view, view.pieces[choice.options[0].command["unit"]], choice.goal)
    promising = sorted(choice.options, key=planner.promise, reverse=True)[:_PLACES_TRIED]
    plans = []
    for option in (*promising, choice.options[0]):
        worth, command = best_of(ask, ask(option.command), partial(option_worth, view))
        plans.append((worth + planner.position(option), command))
    return max(plans, key=lambda plan: plan[0])[1]


def with_facts(view: View) -> View:
    """Converted once, so that `facts_as` costs nothing from then on."""
    return replace(view, facts=view.facts_as(Facts))


def is_scenario(view: View) -> bool:
    return any(seat.role for seat in view.seats)


def _facts_of(view: View, piece: Piece) -> UnitFacts:
    return view.facts_as(Facts).units[piece.symbol]


def advised_order(view: View, ask: Ask, choice: Choice) -> Json | None:
    """An order or an alliance that is advised. One that is for a unit goes to the dearest."""
    advised = [option for option in choice.options if option.advice > 0]
    if (best := max(advised, key=lambda option: option.advice, default=None)) is None:
        return None
    if best.done:
        return best.command
    targets = ask(best.command).options
    return max(targets, key=lambda one: view.pieces[one.piece or ""].stats["cost"]).command


def _is_engaged(view: View, piece: Piece) -> bool:
    here = (*(piece.cell or (0, 0)), *piece.size)
    return any(
        other.side != piece.side
        and not _facts_of(view, other).is_inert
        and other.cell
        and within(here, (*other.cell, *other.size), _CLOSE)
        for other in view.pieces.values()
    )


def _group(view: View, singles: list[Option]) -> Json | None:
    """The rank and file go together, once the notable units have gone."""
    ready = {option.piece: view.pieces[option.piece] for option in singles if option.piece}
    if len(ready) < _SMALLEST_GROUP or any(
        p.stats["cost"] >= _NOTABLE_COST for p in ready.values()
    ):
        return None
    first = next(iter(ready.values()))
    alike = [id for id, piece in ready.items() if piece.stats["range"] == first.stats["range"]]
    order = "attack" if not first.stats["range"] and _is_engaged(view, first) else "advance"
    unarmed = [id for id in alike if not ready[id].stats["damage"]]
    if order == "attack" and unarmed and is_scenario(view):
        # They have nothing to attack with, and the scenario has somewhere for them to be.
        alike, order = unarmed, "advance"
    return {"type": "group", "units": alike[:LARGEST_GROUP], "order": order, "abilities": True}


def quick_ability(view: View, ask: Ask, ways: list[Option]) -> Json | None:
    for way in ways[1:]:
        whole = [option for option in ask(way.command).options if option.done]
        best = max(whole, key=partial(option_worth, view), default=None)
        if best and option_worth(view, best) > 0:
            return best.command
    return None


def best_of(ask: Ask, choice: Choice, worth: Callable[[Option], float]) -> tuple[float, Json]:
    """Among the first whole commands that a choice leads to."""
    while not any(option.done for option in choice.options):
        choice = ask(choice.options[0].command)
    rated = ((worth(option), option.command) for option in choice.options if option.done)
    return max(rated, key=lambda pair: pair[0])


def option_worth(view: View, option: Option) -> float:
    if option.advice < 0 or option.command.get("using", "").startswith(PREFIX):
        return option.advice
    return _plain_worth(view, option) * (1 + option.advice)


def ability_of(view: View, rule: str) -> abilities.Ability | None:
    if view.pack and is_packs(rule):
        return convert(view.pack["abilities"][rule], PackAbility)
    return catalogue().abilities.get(rule)


def _plain_worth(view: View, option: Option) -> float:
    ability = ability_of(view, option.command.get("using", ""))
    if option.odds or ability is None or ability.action is None:
        is_joint = len(option.command.get("others", ())) == 2
        riders = len(ability.effects[1:]) if ability else 0
        # Two other units give up their turns for a combined attack.
        return _attack_worth(view, option) / (1 + 2 * is_joint) + riders * len(option.odds)
    piece, effect = view.pieces[option.command["unit"]], ability.action.effects[0]
    if isinstance(effect, abilities.Fly) and not effect.airborne and option.cell:
        areas = (area for area in view.board.areas if area.kind == "area")
        goals = [(*area.cell, *area.size) for area in areas if area.side is None]
        return 1 if any(within((*option.cell, *piece.size), goal, 0) for goal in goals) else -1
    if type(effect) not in _WORTH or not (
        isinstance(effect, abilities.Heal) or _is_engaged(view, piece)
    ):
        return -1
    is_rare = ability.uses == 1 and ability.kind == "ability"
    return _WORTH[type(effect)] + _ONCE_A_BATTLE * is_rare


def _attack_worth(view: View, option: Option) -> float:
    worth = 0.0
    for odds in option.odds:
        victim = view.pieces[odds.piece]
        harm = _harm(victim, [(int(n), chance_of(chance)) for n, chance in odds.chances.items()])
        worth += -harm if victim.side == view.pieces[option.command["unit"]].side else harm
    return worth


@lru_cache(maxsize=4096)
def chance_of(ratio: str) -> float:
    return float(Fraction(ratio))


def _harm(victim: Piece, chances: Chances) -> float:
    """Wounds count for their share of the unit, and a kill for half as much again."""
    return victim.stats["cost"] * sum(
        chance * (min(damage, victim.health) / victim.max_health + (damage >= victim.health) / 2)
        for damage, chance in chances
    )


class Planner:
    """Rates the places one piece could move to, without asking the server about each."""

    def __init__(self, view: View, piece: Piece, goal: Rect | None) -> None:
        self._rows, self._piece = view.board.rows, piece
        own = _facts_of(view, piece)
        self._domain, self._per_step = own.domain, _PER_INCH_CARRIED if own.carries else _PER_INCH
        here = self._rect(piece.cell)
        enemies = [
            ((*other.cell, *other.size), other)
            for other in view.pieces.values()
            if other.side != piece.side and other.cell is not None
        ]
        enemies.sort(key=lambda enemy: distance_squared(here, enemy[0]))
        self._targets = [(rect, self._guess(view, one)) for rect, one in enemies[:_ENEMIES_WEIGHED]]
        self._targets.sort(key=lambda target: -target[1])
        fighters = [rect for rect, enemy in enemies if not _facts_of(view, enemy).is_inert]
        middle = (len(self._rows[0]) // 2, len(self._rows) // 2, 1, 1)
        self._goal = fighters[0] if fighters else middle
        self._distances: dict[Cell, int] = {}
        if goal is not None and is_scenario(view):
            self._goal = goal
        if goal is not None and (self._domain != "air" or self._goal == goal):
            self._distances = steps_to(self._rows, Gait(piece.size, self._domain), goal)

    def _rect(self, cell: Cell | None) -> Rect:
        return (*(cell or (0, 0)), *self._piece.size)

    def _guess(self, view: View, enemy: Piece) -> float:
        if _facts_of(view, enemy).domain == "air" and self._piece.stats["range"] == 0:
            return 0.0
        return _harm(enemy, chances_of(self._piece.stats["damage"], enemy.stats["armor"]))

    def position(self, option: Option) -> float:
        rect = self._rect(option.cell)
        worth = 0.0
        if self._domain != "air":
            worth = _PER_COVER_DIE * cover(self._rows, rect, True)
        steps = self._distances.get(rect[:2])
        if steps is None:
            return worth - _PER_INCH * float(distance_squared(rect, self._goal) ** 0.5) / 3
        return worth + (_ON_OBJECTIVE if steps == 0 else -self._per_step * steps)

    def promise(self, option: Option) -> float:
        rect, reach = self._rect(option.cell), self._piece.stats["range"]
        for aim, worth in self._targets:
            if within(rect, aim, reach or 1):
                return self.position(option) + worth
        return self.position(option)
