"""What a player may ask for."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from warlog_engine.damn.model.abilities import Condition, Small
from warlog_engine.damn.model.events import OrderKind
from warlog_engine.damn.model.profiles import MAX_UNITS, Army, Rating
from warlog_engine.damn.model.script import Tested
from warlog_engine.grids.squares import Facing
from warlog_engine.text.marks import typed
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Command, Json, Official

LARGEST_GROUP = 30
EVERY_KIND = "*"
MAX_STORY = 300


class PickSquad(Command, frozen=True, tag="pick_squad"):
    squad: str


class BringList(Command, frozen=True, tag="bring_list"):
    """A list as the text of its file, or as the same fields."""

    text: str | None = None
    list: Json | None = None
    from_pack: bool = False
    """It may use the battle's homebrew pack."""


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
    weapon: str | None = None
    """For Rapid Fire: "own", or a bought one. With none, the strongest that can be used."""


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
    abilities: bool = False
    """They may use their abilities, and spend those that are limited."""


class Standing(Command, frozen=True, tag="standing"):
    """An order that runs until it is changed. With no units named, it is for them all."""

    units: Annotated[tuple[str, ...], Meta(max_length=MAX_UNITS)] = ()
    order: OrderKind | Literal["none"] | None = None
    to: Cell | None = None
    kind: Annotated[str, Meta(max_length=60)] = ""


class CarryOn(Command, frozen=True, tag="carry_on"):
    pass


class Place(Command, frozen=True, tag="place"):
    what: Annotated[str, Meta(max_length=60)]
    to: Cell | None = None


class LayTrap(Command, frozen=True, tag="lay_trap"):
    secret: ClassVar[bool] = True
    trap: str
    to: Cell | None = None


class Decree(Command, frozen=True, tag="decree"):
    """One of the scenario's orders, or a narrative token. It takes no unit's turn."""

    order: str
    unit: str | None = None
    story: Annotated[str, typed("story", MAX_STORY)] = ""


class Ally(Command, frozen=True, tag="ally"):
    """Offer an alliance, or accept the one that this side has offered."""

    side: Annotated[int, Meta(ge=0, le=3)]


class PlaceUnit(Official, frozen=True, tag="place_unit"):
    unit: str | Json
    """Its id or name, or the fields of a scenario's line of units."""
    to: Cell
    seat: Annotated[int, Meta(ge=0)] | None = None
    """With none it is neutral."""
    name: str = ""


class Reinforce(Official, frozen=True, tag="reinforce"):
    """What `place_unit` becomes in the log. Clients cannot send it."""

    army: Army
    to: Cell
    seat: Annotated[int, Meta(ge=0)] | None = None


class RemoveUnit(Official, frozen=True, tag="remove_unit"):
    unit: str


class AdjustUnit(Official, frozen=True, tag="adjust_unit"):
    unit: str
    health: Small | None = None
    damage: Rating | None = None
    armor: Rating | None = None
    movement: Rating | None = None
    notoriety: Annotated[int, Meta(ge=1, le=30)] | None = None
    condition: Condition | None = None
    turns: Annotated[int, Meta(ge=0, le=10)] = 1
    to: Cell | None = None


class HideUnit(Official, frozen=True, tag="hide_unit"):
    unit: str


class RevealUnit(Official, frozen=True, tag="reveal_unit"):
    unit: str


class SetTerrain(Official, frozen=True, tag="set_terrain"):
    terrain: str
    at: Cell
    width: Annotated[int, Meta(ge=1)] = 1
    height: Annotated[int, Meta(ge=1)] = 1


class CallCheck(Official, frozen=True, tag="call_check"):
    unit: str
    stat: Tested
    difficulty: Annotated[int, Meta(ge=2, le=6)] = 4
    successes: Annotated[int, Meta(ge=1, le=10)] = 1


class RunNeutrals(Official, frozen=True, tag="run_neutrals"):
    by_hand: bool = True


class AdjustCounter(Official, frozen=True, tag="adjust_counter"):
    counter: str
    add: int
    side: Annotated[int, Meta(ge=0, le=3)] | None = None


COMMANDS = (
    *(PickSquad, BringList, Muster, Place, LayTrap, Deploy, DeployRest),
    *(Activate, Turn, Quick, Group, Standing, CarryOn, Decree, Ally),
    *(PlaceUnit, Reinforce, RemoveUnit, AdjustUnit, HideUnit, RevealUnit, SetTerrain),
    *(CallCheck, RunNeutrals, AdjustCounter),
)
