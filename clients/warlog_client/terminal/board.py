"""The board, of squares or hexes, with a cursor."""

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

from warlog_client.terminal import grids
from warlog_client.terminal.words import SIDE_COLOURS
from warlog_engine.choices import Option
from warlog_engine.grids.squares import squares, within
from warlog_engine.text.strings import printable
from warlog_engine.view import Area, Cell, Piece, View

_BLACK, _WHITE, _GOLD = Color(0, 0, 0), Color(255, 255, 255), Color(240, 200, 60)
_SIGNS = {"zone": "◇", "object": "◆", "trap": "✕"}


def _footprint(place: Option | Piece | Area | None) -> set[Cell]:
    return set(squares((*place.cell, *(place.size or (1, 1))))) if place and place.cell else set()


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
        self._pieces = grids.occupants(view)
        areas = view.board.areas
        goals = [area for area in areas if area.side is None and area.kind == "area"]
        self._goals = {cell for area in goals for cell in _footprint(area)}
        self._features = {
            c: area for area in areas if area.kind in _SIGNS for c in _footprint(area)
        }
        self._zones = [area for area in areas if area.radius]
        self._grid = grids.GRIDS[view.board.grid]
        self.virtual_size = Size(*self._grid.extent(view.board))
        self.refresh()

    def offer(self, cells: set[Cell]) -> None:
        self._offered = cells
        self.refresh()

    def mark(self, place: Option | Piece | None) -> None:
        self._marked = _footprint(place)
        self.refresh()

    def plan(self, place: Option | None) -> None:
        """Show where a piece will stand if the command under way is sent."""
        self._planned = _footprint(place)
        self.refresh()

    def piece_at(self, cell: Cell) -> Piece | None:
        return self._pieces.get(cell)

    def point_at(self, cell: Cell) -> None:
        rows = self._view.board.rows
        if 0 <= cell[1] < len(rows) and 0 <= cell[0] < len(rows[0]):
            self.cursor = cell
            around = Region(*self._grid.corner(cell), self._grid.width, self._grid.height).grow(
                Spacing(3, 8, 3, 8)
            )
            self.scroll_to_region(around, animate=False, immediate=True)
            self.refresh()
            self.post_message(self.Pointed())

    def action_step(self, across: int, down: int) -> None:
        self.point_at((self.cursor[0] + across, self.cursor[1] + down))

    def action_pick(self) -> None:
        self.post_message(self.Picked())

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            cell = self._grid.cell_at(*(offset + self.scroll_offset))
            self.point_at(cell)
            if self.cursor == cell:
                self.action_pick()

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        rows, grid, blank = self._view.board.rows, self._grid, self.rich_style
        row, line = divmod(y + top, grid.height)
        if row >= len(rows):
            return Strip.blank(self.size.width, blank)
        segments = [Segment(" " * grid.corner((0, row))[0], blank)]
        for x in range(len(rows[0])):
            segments += [self._cell((x, row), line), Segment(grid.gap, blank)]
        return Strip(segments).crop_extend(left, left + self.size.width, blank)

    def _cell(self, cell: Cell, line: int) -> Segment:
        board, piece = self._view.board, self._pieces.get(cell)
        text = self._grid.text(board, cell, piece)[line]
        paper = Color.parse(board.terrain[board.rows[cell[1]][cell[0]]].colour)
        paper = paper.lighten(0.08 * grids.height(board, cell))
        ink, sign = paper.blend(_WHITE, 0.35), ""
        if any(
            within((*zone.cell, *zone.size), (*cell, 1, 1), zone.radius) for zone in self._zones
        ):
            paper, sign = paper.blend(_WHITE, 0.2), "░"
        if cell in self._goals:
            paper, ink, sign = paper.blend(_GOLD, 0.25), _GOLD, "◇"
        if area := self._features.get(cell):
            ink = _GOLD if area.side is None else Color.parse(SIDE_COLOURS[area.side])
            paper, sign = paper.blend(ink, 0.25), _SIGNS[area.kind]
        if cell in self._offered:
            paper, ink, sign = paper.blend(_WHITE, 0.3), _WHITE, "•"
        if cell in self._planned:
            paper, ink, sign = _WHITE, _BLACK, "[]"
        if piece is not None:
            paper = Color.parse(SIDE_COLOURS[piece.side]).darken(0.14 if piece.spent else 0)
            ink = _BLACK
        elif line == 0:
            text = sign + text[len(sign) :]
        if cell in self._marked:
            paper, ink = paper.blend(_WHITE, 0.6), _BLACK
        under_cursor = self.has_focus and cell == self.cursor
        style = Style(color=ink.rich_color, bgcolor=paper.rich_color, reverse=under_cursor)
        return Segment(printable(text), style)
