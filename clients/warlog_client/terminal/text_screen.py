"""Some lines to read, over the screen beneath."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from warlog_client.terminal import words


class TextScreen(ModalScreen[None]):
    DEFAULT_CSS = "TextScreen VerticalScroll { background: $surface; padding: 1 2; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q", "dismiss", "Back")]

    def __init__(self, lines: list[str]) -> None:
        super().__init__()
        self._lines = lines

    def compose(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(words.lines([*map(words.plain, self._lines)]), id="reading")
        yield Footer()
