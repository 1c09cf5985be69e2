"""What a player may ask for."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from warlog_engine.damn.events import OrderKind
from warlog_engine.damn.profiles import MAX_UNITS, Army
from warlog_engine.squares import Facing
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Command, Json

LARGEST_GROUP = 30
EVERY_KIND = "*"


class PickSquad(Command, frozen=True, tag="pick_squad"):
    squad: str


class BringList(Command, frozen=True, tag="bring_list"):
    """A list as the text of its file, or as the same fields."""

    text: str | None = None
    list: Json | None = None


class Muster(Command, frozen=True, tag="muster"):
    """What `pick_squad` and `bring_list` become in the log. Clients cannot send it."""

    secret: ClassVar[bool] = True
    army: Army

    @property
    def recruits(self) -> int:
        return self.army.count


class Deploy(Command, frozen=True, tag="deploy"):
    unit: str
    to: Cell | None = None
    facing: Facing | None = None


class DeployRest(Command, frozen=True, tag="deploy_rest"):
    pass


class Activate(Command, frozen=True, tag="activate"):
    """Start a unit's turn, to see its start-of-turn dice before giving orders."""

    unit: str


class Turn(Command, frozen=True, tag="turn"):
    unit: str
    to: Cell | None = None
    facing: Facing | None = None
    action: Literal["attack", "use", "wait"] | None = None
    using: str | None = None
    target: str | None = None
    at: Cell | None = None
    others: Annotated[tuple[str, ...], Meta(max_length=2)] = ()


class Quick(Command, frozen=True, tag="quick"):
    """A quick ability, before the move."""

    unit: str
    using: str | None = None
    target: str | None = None
    at: Cell | None = None


class Group(Command, frozen=True, tag="group"):
    """One order for several units, which take their turns at once.

    They are those named, or else the ready ones, or those of them that are called `kind`.
    """

    units: Annotated[tuple[str, ...], Meta(max_length=LARGEST_GROUP)] = ()
    order: OrderKind | None = None
    to: Cell | None = None
    kind: Annotated[str, Meta(max_length=60)] = ""


class Standing(Command, frozen=True, tag="standing"):
    """An order that runs until it is changed. With no units named, it is for them all."""

    units: Annotated[tuple[str, ...], Meta(max_length=MAX_UNITS)] = ()
    order: OrderKind | Literal["none"] | None = None
    to: Cell | None = None
    kind: Annotated[str, Meta(max_length=60)] = ""


class CarryOn(Command, frozen=True, tag="carry_on"):
    pass


COMMANDS = (
    PickSquad,
    BringList,
    Muster,
    Deploy,
    DeployRest,
    Activate,
    Turn,
    Quick,
    Group,
    Standing,
    CarryOn,
)
