"""Line of sight."""

from collections.abc import Iterable

from warlog_engine.damn.model.events import Zone
from warlog_engine.damn.model.terrain import GROUNDS, MOUNTAIN, WALL
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect, line_between, squares, within
from warlog_engine.view import Cell

SCREEN_DEPTH = 2
"""How many squares of forest or town a line may cross."""

_OBSTRUCTS = {
    symbol
    for symbol, ground in GROUNDS.items()
    if ground.screens or ground is MOUNTAIN or ground is WALL
}


def sees(rows: tuple[str, ...], one: Rect, other: Rect) -> bool:
    """Whether any square of one has a clear line to any square of the other."""
    for start in squares(one):
        for end in squares(other):
            if _clear(rows, start, end):
                return True
    return False


def is_screened(at: Situation, aim: Rect) -> bool:
    """Whether smoke stops a shot. It does not stop what reaches only adjacent squares."""
    is_shot = at.weapon is not None and at.weapon.range > 1
    return is_shot and at.rect is not None and is_smoked(at.battle.zones.values(), at.rect, aim)


def is_smoked(zones: Iterable[Zone], one: Rect, other: Rect) -> bool:
    """Whether the line between their middles touches smoke, at its ends or on the way."""
    clouds = [zone for zone in zones if zone.smoke]
    if not clouds:
        return False
    (x, y), end = ((rect[0] + rect[2] // 2, rect[1] + rect[3] // 2) for rect in (one, other))
    line = [(x + step[0][0], y + step[0][1], 1, 1) for step in line_between(end[0] - x, end[1] - y)]
    return any(within(c.rect, rect, c.radius) for c in clouds for rect in (one, other, *line))


def _clear(rows: tuple[str, ...], start: Cell, end: Cell) -> bool:
    x, y = start
    screens = 0
    for step in line_between(end[0] - x, end[1] - y):
        if rows[y + step[0][1]][x + step[0][0]] not in _OBSTRUCTS:
            continue
        high = MOUNTAIN in (GROUNDS[rows[y][x]], GROUNDS[rows[end[1]][end[0]]])
        grounds = [GROUNDS[rows[y + down][x + across]] for across, down in step]
        if all(ground is WALL or (ground is MOUNTAIN and not high) for ground in grounds):
            return False
        # A corner has no depth, so only a whole square screens.
        screens += len(grounds) == 1 and grounds[0].screens
    return screens <= SCREEN_DEPTH
