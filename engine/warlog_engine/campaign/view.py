"""A campaign as everyone sees it. It has no secrets, and a client needs to know no game."""

from typing import Annotated, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from warlog_engine.forms import Form
from warlog_engine.hosting.view import HostView
from warlog_engine.terms import Dispute, Seconds, TimeControl, Witnessing
from warlog_engine.text.marks import typed
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Data, Json

Cells = tuple[tuple[str, int | str], ...]


class Settings(Data, frozen=True):
    title: Annotated[str, typed("title")] = ""
    rules: Json = field(default_factory=dict)
    """The game's own, for its campaigns."""
    options: Json = field(default_factory=dict)
    """For each battle."""
    clock: TimeControl = TimeControl()
    delay: Seconds = 0
    witness: Witnessing = "present"


class Match(Struct, frozen=True):
    number: int
    ground: str
    """Its name."""
    players: tuple[int, ...]
    """By seat, the challenger first. With only one, the foe is a house bot."""
    parties: tuple[tuple[int, ...], ...]
    """By seat, the sheets that fight."""
    status: Literal["offered", "fighting", "fought", "off"] = "offered"
    battle: str = ""
    hash: str = ""
    result: str = ""
    dispute: str = ""
    """One that awaits the organiser's ruling, in the battle."""
    is_ally: bool = False
    """Its two players are on one side."""
    rulings: tuple[Dispute, ...] = ()
    """The disputes that have been ruled on."""

    @property
    def is_under_way(self) -> bool:
        return self.status in ("offered", "fighting")


class Card(Struct, frozen=True):
    """A sheet, as it is shown."""

    id: int
    kind: str
    name: str
    owner: int
    """An entrant, or 0 for nobody."""
    cells: Cells
    """Each has a label, and sheets of one kind have the same labels."""
    absence: str = ""
    """Why it cannot be sent to a battle, other than being in one."""
    is_gone: bool = False
    match: int = 0
    """The challenge or battle that it is in."""
    lent_to: int = 0
    """Another entrant who may send it to battle."""
    place: Cell | None = None
    """On the campaign's map, as a hex of the same kind as a board's."""
    facts: Json = field(default_factory=dict)
    """What a program needs of it, by fixed keys, so that it never reads `cells`."""


class Entry(Struct, frozen=True):
    """One change to a sheet, and its cause: a battle's record, or somebody's act."""

    record: int
    sheet: int
    text: str
    by: str = ""
    reason: str = ""
    battle: str = ""
    battle_record: int = 0
    is_by_hand: bool = False


class CampaignView(HostView, frozen=True, kw_only=True, tag="campaign"):
    settings: Settings
    deeds: list[Form]
    sheets: dict[str, Card]
    matches: dict[str, Match]
    history: dict[str, Entry]
    correctable: dict[str, list[str]] = field(default_factory=dict)
    """By kind of sheet, the fields that `correct` takes."""

    def without_history(self) -> "CampaignView":
        return replace(self, history={})

    def owned_by(self, entrant: int, kind: str) -> list[Card]:
        return [
            card
            for card in self.sheets.values()
            if (card.owner, card.kind, card.is_gone) == (entrant, kind, False)
        ]
