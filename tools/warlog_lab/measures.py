"""Distances, sight and odds. They read only a view or an option, so any bot may use them."""

from fractions import Fraction
from math import sqrt

from warlog_engine.chance.odds import Distribution, from_ratios, total_of
from warlog_engine.choices import Option
from warlog_engine.features import WithSight
from warlog_engine.files.datafiles import find
from warlog_engine.grids import hexes
from warlog_engine.grids.squares import Rect, contains, distance_squared, squares
from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_engine.view import Area, Cell, View
from warlog_engine.vocabulary import Json, Refused, accepted

Place = str | Cell | Area
"""A piece's id, a cell, or one of the board's areas."""


def _rect(view: View, place: Place) -> Rect:
    if isinstance(place, Area):
        return (*place.cell, *place.size)
    if isinstance(place, str):
        if (piece := accepted(find("piece", place, view.pieces))).cell is None:
            raise Refused("bad_aim", f"{piece.name} is not on the board in this view.")
        return (*piece.cell, *piece.size)
    if not (isinstance(place, tuple | list) and len(place) == 2):
        why = f"A place is a piece's id, a cell or an area, not {type(place).__name__}."
        raise Refused("malformed", why)
    rows = view.board.rows
    if not contains((0, 0, len(rows[0]), len(rows)), (*place, 1, 1)):
        raise Refused("bad_aim", f"The board has no cell {place}.")
    return (*place, 1, 1)


def gap(view: View, one: Rect, other: Rect) -> float:
    if view.board.grid == "square":
        return sqrt(distance_squared(one, other))
    return min(hexes.distance(start, end) for start in squares(one) for end in squares(other))


def distance(view: View, one: Place, other: Place) -> float:
    """Between the nearest cells of the two: in hexes, or on squares in a straight line."""
    return gap(view, _rect(view, one), _rect(view, other))


def sees(view: View, one: Place, other: Place) -> bool:
    """Whether the terrain leaves a line of sight between the two."""
    ruleset = accepted(find("ruleset", view.ruleset, rulesets()))
    if not isinstance(ruleset, WithSight):
        raise Refused("not_allowed", f"{ruleset.name} has no rule of sight.")
    pieces = [place for place in (one, other) if isinstance(place, str)]
    return ruleset.sees(view, _rect(view, one), _rect(view, other), pieces)


def damage_odds(option: Option) -> dict[str, Distribution]:
    """For each piece that an option would strike, the chance of each amount of damage."""
    blows: dict[str, list[Distribution]] = {}
    for odds in option.odds:
        if odds.is_damage:
            blows.setdefault(odds.piece, []).append(from_ratios(odds.chances))
    return {piece: total_of(each) for piece, each in blows.items()}


def attack_odds(ruleset: str, attacker: Json, target: Json, **situation: object) -> Distribution:
    """The chance of each amount of damage from a supposed attack, as in `warlog odds`."""
    asked = {"attacker": attacker, "target": target, **situation}
    answer = accepted(accepted(find_decider(BATTLE, ruleset)).query("attack_odds", asked))
    return from_ratios(answer["damage"])


def mean(odds: Distribution) -> Fraction:
    return sum((result * chance for result, chance in odds.items()), Fraction())
