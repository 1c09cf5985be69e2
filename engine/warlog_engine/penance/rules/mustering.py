"""Before round 1: each seat picks, deploys and deals its Caskets, all seats at once."""

from typing import Literal

from warlog_engine.grids import hexes
from warlog_engine.grids.hexes import Direction
from warlog_engine.grids.squares import squares
from warlog_engine.penance import events
from warlog_engine.penance.profiles import Loadout, Map, Wound
from warlog_engine.penance.rules import field, piles, stats
from warlog_engine.penance.rules.run import Run
from warlog_engine.penance.state import Battle, Casket
from warlog_engine.view import Cell

Stage = Literal["muster", "deploy", "mulligan"]
CARDS_SHORT = 5


def next_stage(battle: Battle, seat: int) -> tuple[Stage, str] | None:
    """What a seat has to do next, and for which Casket."""
    for name, slot in battle.slots.items():
        if slot.seat == seat:
            if (casket := battle.caskets.get(name)) is None:
                return "muster", name
            if not casket.ready:
                return "mulligan" if casket.deployed else "deploy", name
    return None


def muster(run: Run, name: str, loadout: Loadout) -> None:
    carried = run.battle.slots[name].pilot.wounds
    wounds: list[Wound] = [
        w for w in (*stats.MINOR, *stats.SEVERE, *stats.TRAUMA) if w not in carried
    ]
    run.play.emit(events.Mustered(name, loadout, len(wounds)))
    casket = run.battle.caskets[name]
    piles.stack(run, casket, [card.id for card, copies in loadout.deck for _ in range(copies)])
    order = run.play.shuffle(len(wounds), "wounds")
    run.play.emit(events.WoundsStacked(name, [wounds[index] for index in order]), audience=())
    if "ruined_lungs" in carried:
        piles.lose(run, casket, CARDS_SHORT, [])


def zone_cells(table: Map, side: int) -> list[Cell]:
    return [cell for cell in squares(table.zones[side]) if field.passable(table, cell)]


def free_cells(battle: Battle, side: int) -> list[Cell]:
    """Nearest the middle of the map first."""
    table, taken = battle.setup.map, [casket.cell for casket in battle.standing()]
    cells = [cell for cell in zone_cells(table, side) if cell not in taken]
    return sorted(cells, key=lambda cell: hexes.distance(cell, middle(table)))


def middle(table: Map) -> Cell:
    return (len(table.rows[0]) // 2, len(table.rows) // 2)


def deploy(run: Run, casket: Casket, to: Cell, facing: Direction | None) -> None:
    inward = hexes.bearings(to, middle(run.battle.setup.map))[0]
    run.play.emit(events.Deployed(casket.id, to, facing or inward))
    piles.draw(run, casket, stats.HAND_SIZE)


def mulligan(run: Run, casket: Casket, *, redraw: bool) -> None:
    run.play.emit(events.Readied(casket.id, redraw))
    if redraw:
        piles.shuffle_in(run, casket, "hand")
        piles.draw(run, casket, stats.HAND_SIZE)
