"""What a game supplies in order to have campaigns."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar, runtime_checkable

from msgspec import Struct

from warlog_engine.campaign.context import Context
from warlog_engine.campaign.corrections import Editable
from warlog_engine.campaign.model import Campaign, Sheet
from warlog_engine.campaign.view import CampaignView, Card, Match
from warlog_engine.forms import Form
from warlog_engine.hosting.commands import HostCommand
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Command, Data, Json, Refusal, parse

Party = tuple[int, ...]
D = TypeVar("D", bound=Data)


def read_options(options: Json, kind: type[D], decided: Sequence[str]) -> D | Refusal:
    """Those for every battle, which may not include any that the campaign decides."""
    if fixed := [name for name in decided if name in options]:
        return Refusal(
            "bad_setup", f"A campaign sets the option {quoted(fixed[0])} itself, for each battle."
        )
    if "pack" in options:
        return Refusal("bad_setup", "A campaign takes no homebrew pack.")
    return parse(options, kind, "options")


class Gauntlet(Struct, frozen=True):
    """A challenge that the game allows."""

    name: str
    against: int | None
    party: Party
    stakes: Party = ()
    is_binding: bool = False
    """The battle opens without waiting for an answer."""
    is_ally: bool = False
    """The other player is asked to fight beside the challenger."""


class Fielded(Struct, frozen=True):
    game: Json
    sides: Sequence[int]
    """By seat. Any seat after the players' is a house bot's."""


class Chronicle(Protocol):
    """A method that is given a context refuses by raising `Refused`, before it changes anything.

    Only `form`, `prepare`, `resolve` and `deeds` may read the catalogue. To match typed text, a
    chronicle is also `Admitting`.
    """

    @property
    def kinds(self) -> Sequence[type[Sheet]]: ...
    @property
    def commands(self) -> Sequence[type[HostCommand]]: ...
    @property
    def editables(self) -> Mapping[type[Sheet], Mapping[str, Editable]]: ...
    @property
    def purposes(self) -> Mapping[str, str]:
        """Each roll's, in words."""

    def form(self) -> Json: ...

    def prepare(self, rules: Json, options: Json) -> Json | Refusal:
        """The book: the settings, the grounds to fight on, and whatever else is written out."""

    def open(self, book: Json) -> tuple[Any, Sequence[Sheet]] | Refusal:
        """The book as it is kept in the state, and the sheets that are there from the start."""

    def deeds(self, book: Any) -> list[Form]:
        """Its own commands, and how it words `challenge`, `accept` and `decline`."""

    def resolve(self, command: Command) -> Command | Refusal: ...

    def decide(self, context: Context, command: HostCommand) -> None: ...

    def allow(
        self, context: Context, entrant: int, ground: str, against: int | None, sheets: Party
    ) -> Gauntlet:
        """It changes nothing, and nor do `answer` and `field`."""

    def answer(self, context: Context, ground: str, match: Match, sheets: Party) -> Party: ...

    def field(self, context: Context, ground: str, match: Match) -> Fielded: ...

    def challenged(self, context: Context, ground: str, match: Match) -> None: ...

    def opened(self, context: Context, ground: str, match: Match) -> None: ...

    def declined(self, context: Context, ground: str, match: Match) -> None: ...

    def withdrawn(self, context: Context, match: Match) -> None:
        """It was taken back, cancelled or lost, or it ended unbegun with no winner.

        Undo what `challenged` and `opened` did.
        """

    def forfeited(self, context: Context, ground: str, match: Match, winner: int) -> None:
        """It has a winner, though it never began. It cannot refuse."""

    def settle(
        self, context: Context, ground: str, match: Match, winner: int | None, facts: Json
    ) -> None:
        """Apply a battle's outcome. `facts` are those of `debrief`. It cannot refuse."""

    def carry_on(self, context: Context) -> None:
        """After every command: whatever follows by itself, such as a victory."""

    def cards(self, state: Campaign, sheets: Sequence[Sheet]) -> list[Card]:
        """A card may turn on the other sheets of its owner, and on nothing else that changes."""

    def suggest(self, view: CampaignView, entrant: int) -> Json | None:
        """A bot's next command, if it has one."""


@runtime_checkable
class Advising(Protocol):
    """A chronicle may be this too."""

    def advise(self, state: Campaign, command: Command) -> Refusal | None:
        """Why a form should not offer a command that the rules would accept."""


@runtime_checkable
class Campaigning(Protocol):
    @property
    def chronicle(self) -> Chronicle: ...
