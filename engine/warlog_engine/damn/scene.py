"""The battle as a view. Nothing in the core rules is hidden, so every viewer gets the same."""

from warlog_engine.damn.rounds import ROUNDS_TO_HOLD
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.damn.terrain import GROUNDS
from warlog_engine.view import SIDE_NAMES, Area, Board, Panel, Piece, Scene, Terrain


def scene(battle: Battle) -> Scene:
    pieces = {unit.id: piece(battle, unit) for unit in battle.units.values()}
    panels = {"round": round_panel(battle), "losses": losses_panel(battle)}
    if battle.setup.map.objective is not None:
        panels["objective"] = objective_panel(battle)
    return Scene(_board(battle), pieces, {}, panels, {})


def _board(battle: Battle) -> Board:
    table = battle.setup.map
    areas = [
        Area(f"{SIDE_NAMES[side]} deploys", zone[:2], zone[2:], side)
        for side, zone in enumerate(table.zones)
    ]
    if table.objective is not None:
        areas.append(Area("Objective", table.objective[:2], table.objective[2:]))
    terrain = {
        symbol: Terrain(ground.name, ground.text, ground.colour)
        for symbol, ground in GROUNDS.items()
        if any(symbol in row for row in table.rows)
    }
    return Board("square", table.rows, terrain, tuple(areas))


def piece(battle: Battle, unit: Unit) -> Piece:
    profile = unit.profile
    rect = battle.places.rects.get(unit.id)
    return Piece(
        name=unit.name,
        symbol=unit.id,
        side=unit.side,
        seat=unit.seat,
        cell=rect[:2] if rect else None,
        size=profile.footprint(unit.facing),
        facing=unit.facing,
        health=unit.health,
        max_health=unit.max_health,
        stats={
            "damage": profile.damage,
            "armor": profile.armor,
            "movement": profile.movement,
            "notoriety": profile.notoriety,
            "range": profile.range,
            "cost": profile.cost,
        },
        tags=tags(unit),
        spent=unit.spent,
    )


def tags(unit: Unit) -> list[str]:
    profile = unit.profile
    return [
        *([profile.domain] if profile.domain != "land" else []),
        *([f"{profile.area}×{profile.area} area"] if profile.area else []),
        *(ability.name for ability in profile.abilities),
        *(f"{condition} {turns}" for condition, turns in unit.conditions.items()),
    ]


def round_panel(battle: Battle) -> Panel:
    if battle.round == 0:
        return Panel("Round", f"Setting up on {battle.setup.map.name}")
    return Panel("Round", f"{battle.round} of {battle.setup.rounds}, Notoriety {battle.band}")


def losses_panel(battle: Battle) -> Panel:
    losses = (f"{SIDE_NAMES[index]} {side.lost} BP" for index, side in enumerate(battle.sides))
    return Panel("Losses", ", ".join(losses))


def objective_panel(battle: Battle) -> Panel:
    held = battle.objective
    if held.side is None:
        return Panel("Objective", f"Unheld; {ROUNDS_TO_HOLD} rounds in a row win")
    return Panel("Objective", f"{SIDE_NAMES[held.side]}, {held.rounds} of {ROUNDS_TO_HOLD} rounds")
