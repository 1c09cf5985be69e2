"""Sight, and Penance's own columns of an observation. All of it is read from a view."""

from collections.abc import Callable, Sequence
from typing import get_args

from warlog_engine.choices import Option
from warlog_engine.features import Features, own_side, stat
from warlog_engine.grids.hexes import bearings
from warlog_engine.grids.squares import Rect
from warlog_engine.penance.bots.observation import map_of
from warlog_engine.penance.model.facts import Facts
from warlog_engine.penance.model.profiles import Card, CardType, Component
from warlog_engine.penance.rules import stats, terrain
from warlog_engine.view import Cell, View


def sees(view: View, one: Rect, other: Rect, pieces: Sequence[str]) -> bool:
    return terrain.sees(map_of(view), one[:2], other[:2])


def _facts(view: View) -> Facts:
    return view.facts_as(Facts)


def _faces_enemy(view: View, side: int, cell: Cell | None, facing: str | None) -> bool:
    enemies = (one.cell for one in view.pieces.values() if one.side != side)
    return any(cell and there and facing in bearings(cell, there) for there in enemies)


def _piece_faces_enemy(view: View, id: str) -> float:
    piece = view.pieces[id]
    return _faces_enemy(view, piece.side, piece.cell, piece.facing)


def _would_face_enemy(view: View, option: Option) -> float:
    to = option.command.get("to")
    return _faces_enemy(view, own_side(view), to and (to[0], to[1]), option.facing)


def _component(part: Component) -> Callable[[View, str], float]:
    return lambda view, piece: _facts(view).caskets[piece].components[part] / stats.BREAKS_AT[part]


def _of_card(read: Callable[[Card], float]) -> Callable[[View, Option], float]:
    def column(view: View, option: Option) -> float:
        if not option.card or not (prompt := view.owed_by(view.seat)) or not prompt.piece:
            return 0
        return read(_facts(view).loadouts[prompt.piece].cards[option.card])

    return column


def _card_is(kind: CardType) -> Callable[[View, Option], float]:
    return _of_card(lambda card: card.type == kind)


FEATURES = Features(
    "".join(terrain.GROUNDS),
    game={
        "round": lambda view: _facts(view).round / _facts(view).last_round,
        "at_stake": lambda view: _facts(view).damage / 10,
    },
    piece={
        **{name: stat(name, 10) for name in ("heat", "taint", "half_sp", "half_sp_a_hex")},
        **{part: _component(part) for part in get_args(Component)},
        "faces_enemy": _piece_faces_enemy,
    },
    option={
        **{f"{kind}_card": _card_is(kind) for kind in get_args(CardType)},
        "card_cost": _of_card(lambda card: card.cost / 5),
        "card_power": _of_card(lambda card: card.power / 5),
        "card_range": _of_card(lambda card: card.range / 5),
        "faces_enemy": _would_face_enemy,
    },
)
