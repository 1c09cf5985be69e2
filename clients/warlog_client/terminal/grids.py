"""How cells are laid out in characters. Hexes are drawn as bricks, odd rows half a brick over."""

from collections.abc import Callable

from msgspec import Struct

from warlog_engine.grids.squares import squares
from warlog_engine.view import Board, Cell, Piece, View

_ARROWS = {
    "north": "↑",
    "northeast": "↗",
    "east": "→",
    "southeast": "↘",
    "south": "↓",
    "southwest": "↙",
    "west": "←",
    "northwest": "↖",
}


class Grid(Struct, frozen=True):
    width: int
    height: int
    shift: int
    gap: str
    """The end of each cell's width."""
    text: Callable[[Board, Cell, Piece | None], list[str]]
    """A cell's lines."""

    def corner(self, cell: Cell) -> tuple[int, int]:
        return (self.width * cell[0] + self.shift * (cell[1] % 2), self.height * cell[1])

    def cell_at(self, x: int, y: int) -> Cell:
        row = y // self.height
        return ((x - self.shift * (row % 2)) // self.width, row)

    def extent(self, board: Board) -> tuple[int, int]:
        columns = max(map(len, board.rows), default=0)
        return (self.width * columns + self.shift, self.height * len(board.rows))


def height(board: Board, cell: Cell) -> int:
    return int(board.heights[cell[1]][cell[0]]) if board.heights else 0


def _square(board: Board, cell: Cell, piece: Piece | None) -> list[str]:
    if piece is None:
        symbol = board.rows[cell[1]][cell[0]]
        return [". " if symbol == "." else symbol * 2]
    # Its symbol; then, as far as its squares allow, its facing and its name.
    left, top = piece.cell or cell
    across, down = cell[0] - left, cell[1] - top
    heading = piece.symbol[-2:].ljust(2) + _ARROWS.get(piece.facing, " ")
    rows = [heading, piece.name.removesuffix(piece.symbol), ""]
    return [rows[min(down, 2)][2 * across : 2 * across + 2].ljust(2)]


def _hex(board: Board, cell: Cell, piece: Piece | None) -> list[str]:
    symbol, level = board.rows[cell[1]][cell[0]], height(board, cell)
    ground = " . " if symbol == "." else symbol * 3
    below = f"^{level}{ground[2]}" if level else ground.replace(".", " ")
    return [piece.symbol[-2:].ljust(2) + _ARROWS.get(piece.facing, " ") if piece else ground, below]


GRIDS = {"square": Grid(2, 1, 0, "", _square), "hex": Grid(4, 2, 2, " ", _hex)}


def occupants(view: View) -> dict[Cell, Piece]:
    return {
        cell: piece
        for piece in view.pieces.values()
        if piece.cell is not None
        for cell in squares((*piece.cell, *piece.size))
    }


def as_text(view: View) -> list[str]:
    board, grid, pieces = view.board, GRIDS[view.board.grid], occupants(view)
    lines = []
    for y, row in enumerate(board.rows):
        cells = [grid.text(board, (x, y), pieces.get((x, y))) for x in range(len(row))]
        indent = " " * grid.corner((0, y))[0]
        lines += [indent + grid.gap.join(parts) for parts in zip(*cells, strict=True)]
    return lines
