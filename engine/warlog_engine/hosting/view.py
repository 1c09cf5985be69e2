"""What the view and the story of a tournament and of a campaign have in common."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct, field

from warlog_engine.view import Line, Outcome, Status
from warlog_engine.vocabulary import Event, Refusal, Rolled

T = TypeVar("T")

DICE_SEALED = "From here on, nobody can choose or change the dice."
_VACANT = "entrant-"


class Entrant(Struct, frozen=True):
    number: int
    name: str
    guest: str = ""
    """Whoever last opened the personal link, and so sits at this entrant's tables."""

    @property
    def occupant(self) -> str:
        """Of their seat in a battle. It is never free, so that nobody else can take it."""
        return self.guest or f"{_VACANT}{self.number}"


def is_vacant(occupant: str) -> bool:
    return not occupant or occupant.startswith(_VACANT)


class HostView(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """Everyone has the same one. Its maps are by number, as text."""

    title: str
    ruleset: str
    status: Status
    entrants: Mapping[str, Entrant]
    outcome: Outcome | None = None

    def name(self, entrant: int | None) -> str:
        return self.entrants[str(entrant)].name if entrant else ""


class Trial(Struct, frozen=True):
    """What would become of a command, if it were sent now."""

    refusal: Refusal | None = None
    """None if it would be accepted, or a deed's empty fields can be so filled in that it is."""
    choices: dict[str, list[Any]] = field(default_factory=dict)
    """By field, what can go in it, given the fields before it. None is leaving it out."""
    most: dict[str, int] = field(default_factory=dict)
    """For a number that cannot be as high as its field allows."""


def by_text(things: Mapping[int, T]) -> dict[str, T]:
    return {str(number): thing for number, thing in things.items()}


def story_line(event: Event, text: str) -> Line:
    kind, entrant = str(event.__struct_config__.tag), getattr(event, "entrant", None)
    return Line(text, kind, entrant, roll=event.number if isinstance(event, Rolled) else 0)
