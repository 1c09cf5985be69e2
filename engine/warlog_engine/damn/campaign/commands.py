"""What an army may do between battles."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.campaign.model import Move
from warlog_engine.damn.model.profiles import Army, Rating
from warlog_engine.hosting.commands import HostCommand
from warlog_engine.text.marks import label
from warlog_engine.vocabulary import Json

Label = Annotated[str, label()]
Amount = Annotated[int, Meta(ge=0, le=9999)]


class Bringing(Move, frozen=True, kw_only=True):
    army: Army | None = None
    """The server writes it out."""


class Muster(Bringing, frozen=True, kw_only=True, tag="muster"):
    list: Label
    """A list's text, or the name of a ready-made one."""


class Recruit(Bringing, frozen=True, kw_only=True, tag="recruit"):
    unit: Label | Json
    """Its name, or the fields of a line of an army list."""
    name: Label = ""
    gear: str = ""
    count: Annotated[int, Meta(ge=1, le=20)] = 1


class Veteran(Recruit, frozen=True, kw_only=True, tag="veteran"):
    senders = ("organiser",)
    xp: Amount = 0
    kills: Amount = 0
    battles: Amount = 0
    perks: str = ""
    damage: Rating | None = None
    armor: Rating | None = None
    movement: Rating | None = None
    notoriety: Annotated[int, Meta(ge=1, le=30)] | None = None


class Dismiss(Move, frozen=True, tag="dismiss"):
    unit: int


class Level(Move, frozen=True, tag="level"):
    unit: int
    stat: Literal["damage", "armor", "movement", "notoriety"]


class Learn(Move, frozen=True, tag="perk"):
    unit: int
    perk: str


class Adopt(Move, frozen=True, tag="trait"):
    trait: str


class Rally(Move, frozen=True, tag="rally"):
    pass


class Rest(Move, frozen=True, tag="rest"):
    pass


class Diplomacy(Move, frozen=True, tag="diplomacy"):
    other: int
    pay: bool = False
    """With Build Points, in place of the day's action."""


class Sabotage(Move, frozen=True, tag="sabotage"):
    other: int


class Give(Move, frozen=True, tag="give"):
    other: int
    supplies: Amount = 0
    points: Amount = 0


class Lend(Move, frozen=True, tag="lend"):
    unit: int
    other: int | None = None
    """With none, it is recalled."""


class EndDay(HostCommand, frozen=True, tag="end_day"):
    pass


class SetGoal(HostCommand, frozen=True, tag="goal"):
    text: Label
    island: int | None = None


class GoalMet(HostCommand, frozen=True, tag="goal_met"):
    winner: int
