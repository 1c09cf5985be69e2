"""The board, two characters to a square, with a cursor."""

from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.geometry import Region, Size, Spacing
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from warlog_client.terminal.words import SIDE_COLOURS
from warlog_engine.squares import squares
from warlog_engine.text import printable
from warlog_engine.view import Cell, Piece, View

_ARROWS = {"north": "↑", "east": "→", "south": "↓", "west": "←"}
_WHITE, _GOLD = Color(255, 255, 255), Color(240, 200, 60)


class BoardView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(0, -1)", show=False),
        Binding("down", "step(0, 1)", show=False),
        Binding("left", "step(-1, 0)", show=False),
        Binding("right", "step(1, 0)", show=False),
        Binding("enter", "pick", show=False),
    ]

    class Pointed(Message):
        """The cursor is on a new square."""

    class Picked(Message):
        """The square under the cursor was chosen."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self.cursor: Cell = (0, 0)
        self._offered: set[Cell] = set()
        self._marked: set[Cell] = set()
        self._planned: set[Cell] = set()
        self.show(view)

    def show(self, view: View) -> None:
        self._view = view
        self._pieces = {
            cell: piece
            for piece in view.pieces.values()
            if piece.cell is not None
            for cell in squares((*piece.cell, *piece.size))
        }
        self._goals = {
            cell
            for area in view.board.areas
            if area.side is None
            for cell in squares((*area.cell, *area.size))
        }
        self.virtual_size = Size(2 * len(view.board.rows[0]), len(view.board.rows))
        self.refresh()

    def offer(self, cells: set[Cell]) -> None:
        self._offered = cells
        self.refresh()

    def mark(self, cell: Cell | None, size: tuple[int, int] = (1, 1)) -> None:
        self._marked = set(squares((*cell, *size))) if cell else set()
        self.refresh()

    def plan(self, cell: Cell | None, size: tuple[int, int]) -> None:
        """Show where a piece will stand if the command under way is sent."""
        self._planned = set(squares((*cell, *size))) if cell else set()
        self.refresh()

    def piece_at(self, cell: Cell) -> Piece | None:
        return self._pieces.get(cell)

    def point_at(self, cell: Cell) -> None:
        rows = self._view.board.rows
        if 0 <= cell[0] < len(rows[0]) and 0 <= cell[1] < len(rows):
            self.cursor = cell
            around = Region(2 * cell[0], cell[1], 2, 1).grow(Spacing(3, 8, 3, 8))
            self.scroll_to_region(around, animate=False, immediate=True)
            self.refresh()
            self.post_message(self.Pointed())

    def action_step(self, across: int, down: int) -> None:
        self.point_at((self.cursor[0] + across, self.cursor[1] + down))

    def action_pick(self) -> None:
        self.post_message(self.Picked())

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            x, y = offset + self.scroll_offset
            self.point_at((x // 2, y))
            if self.cursor == (x // 2, y):
                self.action_pick()

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        rows = self._view.board.rows
        if y + top >= len(rows):
            return Strip.blank(self.size.width, self.rich_style)
        strip = Strip([self._square((x, y + top)) for x in range(len(rows[0]))])
        return strip.crop_extend(left, left + self.size.width, self.rich_style)

    def _square(self, cell: Cell) -> Segment:
        symbol = self._view.board.rows[cell[1]][cell[0]]
        paper = Color.parse(self._view.board.terrain[symbol].colour)
        ink, text = paper.blend(_WHITE, 0.35), ". " if symbol == "." else symbol * 2
        if cell in self._goals:
            paper, ink, text = paper.blend(_GOLD, 0.25), _GOLD, "◇" + text[1]
        if cell in self._offered:
            paper, ink, text = paper.blend(_WHITE, 0.3), _WHITE, "•" + text[1]
        if cell in self._planned:
            paper, ink, text = _WHITE, Color(0, 0, 0), "[]"
        if (piece := self._pieces.get(cell)) is not None:
            paper = Color.parse(SIDE_COLOURS[piece.side]).darken(0.14 if piece.spent else 0)
            ink, text = Color(0, 0, 0), _piece_text(piece, cell)
        if cell in self._marked:
            paper, ink = paper.blend(_WHITE, 0.6), Color(0, 0, 0)
        under_cursor = self.has_focus and cell == self.cursor
        style = Style(color=ink.rich_color, bgcolor=paper.rich_color, reverse=under_cursor)
        return Segment(printable(text), style)


def _piece_text(piece: Piece, cell: Cell) -> str:
    """Its symbol; then, as far as its squares allow, its facing and its name."""
    left, top = piece.cell or cell
    across, down = cell[0] - left, cell[1] - top
    rows = [
        piece.symbol[-2:].ljust(2) + _ARROWS.get(piece.facing, " "),
        piece.name.removesuffix(piece.symbol),
        "",
    ]
    return rows[min(down, 2)][2 * across : 2 * across + 2].ljust(2)
