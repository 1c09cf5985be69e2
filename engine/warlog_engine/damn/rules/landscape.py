"""Changing the ground in mid-battle."""

from warlog_engine.damn import events
from warlog_engine.damn.rules import hiding
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.terrain import GROUNDS
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.view import Cell


def _stranded(battle: Battle, cell: Cell, symbol: str) -> list[Unit]:
    ids = [*battle.places.near((*cell, 1, 1)), *battle.lairs.near((*cell, 1, 1))]
    return [battle.units[id] for id in ids if battle.units[id].domain not in GROUNDS[symbol].admits]


def possible(battle: Battle, changes: dict[Cell, str]) -> dict[Cell, str]:
    """The ground under a unit becomes nothing that it could not stand on."""
    return {
        (x, y): symbol
        for (x, y), symbol in changes.items()
        if battle.rows[y][x] != symbol and not _stranded(battle, (x, y), symbol)
    }


def reshape(fray: Fray, changes: dict[Cell, str], rule: str) -> None:
    battle = fray.battle
    for cell, symbol in changes.items() if battle.lairs.rects else ():
        hiding.reveal(fray, _stranded(battle, cell, symbol))
    if changes := possible(battle, changes):
        fray.emit(events.Reshaped(list(changes), "".join(changes.values()), rule))
