"""Sight, and DAMN!'s own columns of an observation. All of it is read from a view."""

from collections.abc import Sequence

from warlog_engine.choices import Option
from warlog_engine.damn.bots.threats import cover
from warlog_engine.damn.model import terrain
from warlog_engine.damn.model.facts import Facts
from warlog_engine.damn.model.profiles import SIZES, STATS
from warlog_engine.damn.rules import sight
from warlog_engine.damn.rules.rounds import ROUNDS_TO_HOLD
from warlog_engine.features import Features, own_side, stat
from warlog_engine.grids.squares import Rect, distance_squared, within
from warlog_engine.view import View


def sees(view: View, one: Rect, other: Rect, pieces: Sequence[str]) -> bool:
    flies = any(_flies(view, piece) for piece in pieces)
    return flies or sight.sees(view.board.rows, one, other)


def _facts(view: View) -> Facts:
    return view.facts_as(Facts)


def _flies(view: View, piece: str) -> bool:
    return _facts(view).units[piece].domain == "air"


def _held(view: View) -> float:
    facts = _facts(view)
    return facts.rounds_held / ROUNDS_TO_HOLD * (1 if facts.holder == own_side(view) else -1)


def _margin(view: View) -> float:
    destroyed = _facts(view).destroyed
    return (2 * destroyed[own_side(view)] - sum(destroyed)) / SIZES["squad"]


def _rect(option: Option) -> Rect | None:
    return (*option.cell, *(option.size or (1, 1))) if option.cell else None


def _to_objective(view: View, option: Option) -> float:
    rect, objective = _rect(option), _facts(view).objective
    return float(distance_squared(rect, objective) ** 0.5) / 10 if rect and objective else 0


def _cover(view: View, option: Option) -> float:
    rect = _rect(option)
    if rect is None or option.done:
        return 0
    return cover(view.board.rows, rect, True) / 2


def _in_range(view: View, option: Option) -> float:
    """Whether the unit would have an enemy within its range there."""
    rect, unit = _rect(option), view.pieces.get(option.command.get("unit", ""))
    if rect is None or unit is None or option.done:
        return 0
    enemies = (one for one in view.pieces.values() if one.side != unit.side)
    reach = max(1, unit.stats["range"])
    return any(one.cell and within(rect, (*one.cell, *one.size), reach) for one in enemies)


FEATURES = Features(
    "".join(terrain.GROUNDS),
    game={
        "round": lambda view: _facts(view).round / _facts(view).last_round,
        "held": _held,
        "margin": _margin,
    },
    piece={
        **{name: stat(name, 10) for name in (*STATS, "range")},
        "cost": stat("cost", 20),
        "flies": _flies,
    },
    option={
        "to_objective": _to_objective,
        "cover": _cover,
        "in_range": _in_range,
        "runs": lambda _, option: bool(option.group),
    },
)
