"""The laboratory: games in process, demos and simulations."""

from warlog_replay.game import Game

__all__ = ["Game"]
