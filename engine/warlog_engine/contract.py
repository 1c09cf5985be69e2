"""What a ruleset, which is one game's rules, must do, and what more it may offer."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Any, Protocol, TypeVar, runtime_checkable

from msgspec import Struct

from warlog_engine.choices import Bot, Choice
from warlog_engine.forms import Form
from warlog_engine.play import Play
from warlog_engine.text.marks import holds, label
from warlog_engine.view import Presentation, Scene, Viewer
from warlog_engine.vocabulary import Command, Data, Event, Json, Refusal, Rolled

State = TypeVar("State")
State_contra = TypeVar("State_contra", contravariant=True)


class Prompt(Struct, frozen=True):
    """A decision that a seat owes. Its id is never used again in the same log."""

    id: str
    seat: int
    kind: str
    label: str
    default: Json
    piece: str | None = None
    is_reaction: bool = False
    """It interrupts play, so under any clock its default answer comes in the end."""


class Listed(Data, frozen=True):
    """An army list, written out."""

    name: Annotated[str, label()]
    units: int
    army: Annotated[Json, holds("list_type")]


class Showing(Struct, frozen=True):
    """How one piece did in one battle."""

    seat: int
    name: str
    cost: int
    """0 in a game that has no points."""
    damage: int
    survived: bool


class Explanation(Struct, frozen=True):
    """A roll in plain words."""

    who: str
    why: str
    sources: list[tuple[str, int]]
    consequences: list[tuple[str, Fraction]]
    """What followed from the roll, each with the chance it had before any die fell."""
    reading: str = ""
    """The faces as the game reads them, where that is not as plain numbers."""


class Rules(Protocol[State_contra]):
    """What deciders and rulesets have in common."""

    @property
    def bots(self) -> Mapping[str, Bot]: ...

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        """Answer a question that belongs to no log, such as the catalogue."""

    def resolve(self, command: Command) -> Command | Refusal:
        """Write out whatever a client's command names in the catalogue, for the log."""

    def decide(
        self, state: State_contra, seat: int, command: Command, play: Play
    ) -> Refusal | None:
        """Refuse before the first event or die, or carry the command out through `play`."""

    def evolve(self, state: State_contra, event: Event) -> None:
        """The only code that changes state. It consults no rule and no catalogue."""

    def waiting(self, state: State_contra) -> list[Prompt]: ...

    def options(self, state: State_contra, prompt: Prompt, partial: Json) -> Choice | Refusal: ...

    def units(self, state: State_contra) -> int:
        """How many units the battle has, or is set up to have. A server limits them."""

    def has_secrets(self, state: State_contra) -> bool:
        """Whether the next record has private parts. The answer itself must be public.

        While it is false, the public events so far must give the whole state.
        """

    def explain(self, state: State_contra, events: Sequence[Event], roll: Rolled) -> Explanation:
        """Explain one roll among a record's events, given the state after that record."""


class Ruleset(Rules[State], Protocol[State]):
    """A game. Register one under the `warlog.rulesets` entry point.

    If its scenes have facts, it names their struct in an attribute `facts`, for the schema.
    It may also have `setup_type` and `list_type`, the structs of its setup and of an army, if they
    have marked fields (text/marks.py); and `own_names`, the labels that nobody typed.
    """

    id: str
    name: str
    revision: int
    commands: Sequence[type[Command]]
    events: Sequence[type[Event]]

    def prepare(self, options: Json) -> Json | Refusal: ...

    def open(self, setup: Json) -> State | Refusal: ...

    def sides(self, state: State) -> list[int]:
        """Each seat's side, from 0. With more than two sides it must also be `ManySided`."""

    def start(self, state: State, play: Play) -> None:
        """Begin play: every seat is taken and the dice are fixed."""

    def finish(self, state: State, play: Play) -> None:
        """Add anything that belongs in the last record, however play has ended."""

    def result(self, state: State) -> tuple[str, int | None] | None:
        """Once the game is over: the reason, and the winning side unless it is a draw."""

    def scene(self, state: State, viewer: Viewer) -> Scene: ...

    def present(self, state: State, event: Event, viewer: Viewer, out: Presentation) -> None:
        """Add one event to `out`. `state` is that after the event's whole record."""


@runtime_checkable
class Admitting(Protocol):
    """For a ruleset or a chronicle that matches typed text against names in its state."""

    def admit(self, state: Any, seat: int, command: Command) -> Command | Refusal:
        """Refuse a new command, or write out what it means. It changes nothing.

        Like `resolve`, it is never re-run, so it may use the Unicode tables or any library.
        The state holds placeholders for what people typed, and `as_typed` reads them.
        """


@runtime_checkable
class ExplainsResult(Protocol):
    def explain_result(self, state: Any) -> str:
        """Why the game was won or drawn. It follows a sentence that names the winners."""


@runtime_checkable
class KeepsArmies(Protocol):
    def with_armies_moved(self, setup: Json, events: Iterable[Event], order: Sequence[int]) -> Json:
        """The setup of a rematch, in which seat N is taken by whoever had seat `order[N]`.

        `events` are all those of the battle, secret or not. They are read only as they are used.
        """


@runtime_checkable
class ManySided(Protocol):
    def withdraw(self, state: Any, side: int, play: Play) -> Refusal | None:
        """One of three or four sides concedes, and the rest play on."""

    def sides_left(self, state: Any) -> list[int]: ...


@runtime_checkable
class Competitive(Protocol):
    """What a ruleset needs for time limits, referees and tournaments."""

    def call_time(self, state: Any, play: Play) -> None:
        """Make the game round under way the last."""

    def scores(self, state: Any) -> list[int]:
        """By side: how much harm it has done, for margins."""

    def adjust(self, state: Any, piece: str, health: int, play: Play) -> None:
        """A referee adds Health to a living piece, or takes some. It sets off no rule."""

    def read_list(self, text: str) -> Listed | Refusal:
        """From a list's file, or the name of a ready-made one."""

    def with_list(self, setup: Json, seat: int, army: Json) -> Json | Refusal:
        """The setup with that seat's army fixed. It consults no catalogue.

        A setup that could take no army at all is refused as `bad_setup`, even given an empty one.
        """


@runtime_checkable
class Staged(Protocol):
    """A ruleset with scenarios, and with acts of its own for a referee.

    `decide` is given the referee's commands with REFEREE for the seat. Those are its `Official`
    ones, and the answers to any prompt that it has given to REFEREE.
    """

    def billing(self, state: Any) -> tuple[str, list[str]]:
        """The scenario's name, and each side's role. Either may be empty."""

    def acts(self) -> list[Form]: ...


@runtime_checkable
class TakesPacks(Protocol):
    """A ruleset with the battle option `pack`, and the query of that name (packs.py)."""

    def has_pack(self, state: Any) -> bool: ...

    def resolve_from(self, pack: Json, command: Command) -> Command | Refusal:
        """Write out what `resolve` has left, since it is from the pack. `admit` does the same.

        `pack` is the scene's.
        """

    def contenders_from(self, pack: str | Json, text: str) -> tuple[str, list[Listed]] | Refusal:
        """As `Measurable.contenders`, with the pack that a battle's option would give."""


@runtime_checkable
class Debriefing(Protocol):
    """With a `chronicle` (campaign/rules.py), what a ruleset needs for campaigns."""

    def debrief(self, state: Any) -> Json | None:
        """What the chronicle needs to know of a battle that is over. None if it never began."""


@runtime_checkable
class WithOdds(Protocol):
    """A ruleset that answers the `attack_odds` and `odds` queries, for `warlog odds`."""

    @property
    def odds_queries(self) -> Sequence[type[Data]]:
        """The structs of a supposed attack, of each party to it, and of a bare pool.

        An attack has an `attacker`, a `target`, `using` and `distance`, and a party's first field
        names it. Any other field of an attack or a pool is a flag if it has a description.
        """


@runtime_checkable
class Measurable(Protocol):
    """What a `Competitive` ruleset needs for simulations to match armies, and report on units."""

    def contenders(self, text: str) -> tuple[str, list[Listed]] | Refusal:
        """A name, and the lists that it stands for in turn."""

    def arena(self, lists: Sequence[Listed]) -> Json:
        """Options for a battle that these two fit."""

    def showings(self, state: Any, happened: Sequence[Event]) -> tuple[int, list[Showing]]:
        """The rounds that a finished battle took, and how each piece did, from all its events."""


AnyRuleset = Ruleset[Any]
