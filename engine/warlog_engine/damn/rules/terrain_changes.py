"""Changing the ground in mid-battle."""

from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.rules import hiding
from warlog_engine.damn.rules.context import Context
from warlog_engine.view import Cell


def possible(battle: Battle, changes: dict[Cell, str]) -> dict[Cell, str]:
    """The ground under a unit in plain sight becomes nothing that it could not stand on."""
    return {
        (x, y): symbol
        for (x, y), symbol in changes.items()
        if battle.rows[y][x] != symbol
        and all(
            battle.units[id].domain in GROUNDS[symbol].admits
            for id in battle.places.near((x, y, 1, 1))
        )
    }


def reshape(context: Context, changes: dict[Cell, str], rule: str) -> None:
    """A hidden unit makes way in secret, since a gap would betray it."""
    battle = context.battle
    if battle.hidden_places.rects:
        rows = terrain.changed(battle.rows, possible(battle, changes).items())
        for id, rect in list(battle.hidden_places.rects.items()):
            if not terrain.can_stand(rows, rect, battle.units[id].domain):
                hiding.make_way(context, battle.units[id], rows)
    if changes := possible(battle, changes):
        context.emit(events.Reshaped(list(changes), "".join(changes.values()), rule))
