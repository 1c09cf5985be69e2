from typing import TypeVar

from textual.screen import Screen

T = TypeVar("T")


class WorkingScreen(Screen[T]):
    def on_prune(self) -> None:  # type: ignore[override]
        """Textual stops a worker only after removing the widgets that it draws on."""
        for node in self.walk_children(with_self=True):
            self.workers.cancel_node(node)
