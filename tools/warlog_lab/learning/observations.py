"""A view and a choice as arrays of fixed shapes. Nothing else goes in, so no secret can."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from warlog_engine.chance.odds import at_least
from warlog_engine.choices import Option
from warlog_engine.features import Features, own_side
from warlog_engine.grids.squares import Rect
from warlog_engine.registry import rulesets
from warlog_engine.view import View
from warlog_engine.vocabulary import Json, Refused
from warlog_lab.measures import damage_odds, gap, mean

Arrays = dict[str, NDArray[Any]]

WORDS = 4096
"""Words are hashed to a number below this. 0 is padding."""
_WORDS_AN_OPTION, _MOST_CARDS, _SPARE_OPTIONS = 8, 64, 128
_PLACE = ("on_board", "x", "y", "to_enemy")
_PIECE = ("present", "own", "acting", "spent", "health", "health_share", *_PLACE)
_OPTION = ("present", "done", "advice", "own_piece", "enemy_piece", "health_share", *_PLACE)
_BLOWS = ("damage", "kills", "own_damage")


class Encoder:
    def __init__(self, first: View, most_pieces: int, most_options: int | None) -> None:
        """`first` is any view of a game with the board that all will have."""
        self._own = own = getattr(rulesets()[first.ruleset], "features", Features())
        self._terrain = own.terrain or "".join(first.board.terrain)
        self._height, self._width = len(rows := first.board.rows), max(map(len, rows), default=0)
        self.actions = most_options or self._height * self._width + _SPARE_OPTIONS
        self.columns = {
            "board": (*self._terrain, "height"),
            "game": ("side", "own_health", "enemy_health", *own.game),
            "pieces": (*_PIECE, *own.piece),
            "options": (*_OPTION, *_BLOWS, *own.option),
        }
        self._rows = {
            "board": (self._height, self._width),
            "game": (),
            "pieces": (most_pieces,),
            "options": (self.actions,),
        }

    def space(self) -> spaces.Dict:
        arrays: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(-np.inf, np.inf, (*rows, len(self.columns[name])), np.float32)
            for name, rows in self._rows.items()
        }
        arrays["hand"] = spaces.Box(0, WORDS - 1, (_MOST_CARDS,), np.int16)
        arrays["words"] = spaces.Box(0, WORDS - 1, (self.actions, _WORDS_AN_OPTION), np.int16)
        mask = spaces.Box(0, 1, (self.actions,), np.int8)
        return spaces.Dict({"observation": spaces.Dict(arrays), "action_mask": mask})

    def encode(self, view: View, options: Sequence[Option]) -> Json:
        side, pieces = own_side(view), view.pieces
        enemies = [
            (*one.cell, *one.size) for one in pieces.values() if one.cell and one.side != side
        ]
        living = [id for id, one in pieces.items() if one.health and one.absence != "removed"]
        living.sort(key=lambda id: pieces[id].side != side)
        arrays: Arrays = {
            "board": _board(view.board.rows, view.board.heights, self._terrain).copy(),
            "game": np.array(self._game(view), np.float32),
            "pieces": self._table("pieces", [self._piece(view, id, enemies) for id in living]),
            "options": self._table("options", [self._option(view, o, enemies) for o in options]),
            "hand": np.zeros(_MOST_CARDS, np.int16),
            "words": np.zeros((self.actions, _WORDS_AN_OPTION), np.int16),
        }
        held = [card for zone in view.zones.values() if zone.is_hand for card in zone.cards]
        for place, card in enumerate(held[:_MOST_CARDS]):
            arrays["hand"][place] = _word("card", card)
        for row, option in enumerate(options):
            words = list(_words(view, option.command))[-_WORDS_AN_OPTION:]
            arrays["words"][row, : len(words)] = words
        mask = (np.arange(self.actions) < len(options)).astype(np.int8)
        return {"observation": arrays, "action_mask": mask}

    def require_room(self, name: str, count: int) -> None:
        if count > (most := self._rows[name][0]):
            why = f"There are {count} {name}, and room for {most}: give `env` more `most_{name}`."
            raise Refused("bad_setup", why)

    def _table(self, name: str, rows: list[list[float]]) -> NDArray[np.float32]:
        self.require_room(name, len(rows))
        table = np.zeros((*self._rows[name], len(self.columns[name])), np.float32)
        if rows:
            table[: len(rows)] = rows
        return table

    def _game(self, view: View) -> list[float]:
        side, left, whole = own_side(view), [0, 0], [0, 0]
        for piece in view.pieces.values():
            left[piece.side != side] += piece.health
            whole[piece.side != side] += piece.max_health
        shares = (some / full if full else 1 for some, full in zip(left, whole, strict=True))
        return [side, *shares, *(read(view) for read in self._own.game.values())]

    def _place(self, view: View, rect: Rect | None, enemies: list[Rect]) -> tuple[float, ...]:
        if rect is None:
            return (0, 0, 0, 0)
        nearest = min((gap(view, rect, enemy) for enemy in enemies), default=0)
        return (1, rect[0] / self._width, rect[1] / self._height, nearest / 10)

    def _piece(self, view: View, id: str, enemies: list[Rect]) -> list[float]:
        piece = view.pieces[id]
        return [
            *(1, piece.side == own_side(view), any(one.piece == id for one in view.prompts)),
            *(piece.spent, piece.health / 10, piece.health / piece.max_health),
            *self._place(view, piece.cell and (*piece.cell, *piece.size), enemies),
            *(read(view, id) for read in self._own.piece.values()),
        ]

    def _option(self, view: View, option: Option, enemies: list[Rect]) -> list[float]:
        side, piece = own_side(view), view.pieces.get(option.piece or "")
        rect = (*option.cell, *(option.size or (1, 1))) if option.cell else None
        about: tuple[float, ...] = (0, 0, 0)
        if piece is not None:
            about = (piece.side == side, piece.side != side, piece.health / (piece.max_health or 1))
            rect = rect or (piece.cell and (*piece.cell, *piece.size))
        damage = kills = own_damage = 0.0
        for id, odds in damage_odds(option).items():
            if view.pieces[id].side == side:
                own_damage += float(mean(odds))
            else:
                damage += float(mean(odds))
                kills += float(at_least(odds, view.pieces[id].health))
        return [
            *(1, option.done, option.advice, *about, *self._place(view, rect, enemies)),
            *(damage / 2, kills, own_damage / 2),
            *(read(view, option) for read in self._own.option.values()),
        ]


@lru_cache(maxsize=16)
def _board(rows: tuple[str, ...], heights: tuple[str, ...], terrain: str) -> NDArray[np.float32]:
    symbols = np.array([list(row) for row in rows] or np.empty((0, 0), str))
    levels = np.array([list(map(int, row)) for row in heights] or np.zeros(symbols.shape))
    return np.stack([*(symbols == one for one in terrain), levels], -1).astype(np.float32)


def _words(view: View, command: Json) -> Iterator[int]:
    """Its fields, but for the pieces and cells, which the columns describe."""
    for field, value in command.items():
        is_list = isinstance(value, list | tuple)
        for one in value if is_list else [value]:
            if one not in view.pieces if isinstance(one, str) else not is_list:
                yield _word(field, str(one))


@lru_cache(maxsize=WORDS)
def _word(field: str, value: str) -> int:
    return 1 + crc32(f"{field}={value}".encode()) % (WORDS - 1)
