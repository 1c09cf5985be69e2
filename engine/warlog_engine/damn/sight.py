"""Line of sight."""

from warlog_engine.damn.terrain import GROUNDS, MOUNTAIN, WALL
from warlog_engine.squares import Rect, line_between, squares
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
