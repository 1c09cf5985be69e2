"""Penance under a time limit and a referee, and a tournament's margins."""

from warlog_engine.penance.model import events
from warlog_engine.penance.model.state import Battle
from warlog_engine.penance.rules import piles
from warlog_engine.penance.rules.context import Context
from warlog_engine.play import Play


def call_time(battle: Battle, play: Play) -> None:
    play.emit(events.LastRoundSet(max(1, battle.round)))


def scores(battle: Battle) -> list[int]:
    """The percentage of the enemy's cards that are gone, as the round limit counts them."""
    left, whole = battle.strength()
    return [100 * (whole[foe] - left[foe]) // (whole[foe] or 1) for foe in (1, 0)]


def adjust(battle: Battle, piece: str, health: int, play: Play) -> None:
    casket = battle.caskets[piece]
    if health > 0:
        play.emit(events.Healed(piece, casket.graveyard[-health:]))
    else:
        piles.lose(Context(battle, play), casket, -health, [])
