"""The vocabulary that scenarios are written in, as the log holds it.

`extra` tells the reader of a typed file what a string stands for.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, field

from warlog_engine.damn.model.abilities import Ability, Condition, Small
from warlog_engine.damn.model.profiles import Difficulty, Line, Profile
from warlog_engine.grids.squares import Rect
from warlog_engine.text.marks import label
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Data

PREFIX = "scenario:"
"""Keeps a scenario's rules apart from the catalogue's."""
SCORE = "score"
MOST_COUNTED = 999

Title = Annotated[str, Meta(min_length=1, max_length=40, extra={"is": "text"})]
Text = Annotated[str, Meta(max_length=600, extra={"is": "text"})]
Id = Annotated[str, Meta(max_length=60, extra={"is": "id"})]
RoleId = Annotated[str, Meta(extra={"is": "role"})]
ActorId = Annotated[str, Meta(extra={"is": "actor"})]
"""A role, or "own"."""
ZoneId = Annotated[str, Meta(extra={"is": "zone"})]
ObjectId = Annotated[str, Meta(extra={"is": "object"})]
CounterId = Annotated[str, Meta(extra={"is": "counter"})]
RuleId = Annotated[str, Meta(extra={"is": "rule"})]
TrapId = Annotated[str, Meta(extra={"is": "trap"})]
GroundId = Annotated[str, Meta(extra={"is": "terrain"})]
PlaceId = Annotated[str, Meta(extra={"is": "place"})]
"""A zone, an object, or a tag of units."""
Tests = Annotated[tuple[Annotated[str, Meta(extra={"is": "test"})], ...], Meta(max_length=8)]
Roles = Annotated[tuple[RoleId, ...], Meta(max_length=5)]
Troops = Annotated[tuple[Line, ...], Meta(max_length=40)]
Count = Annotated[int, Meta(ge=0, le=MOST_COUNTED)]
Dice = Annotated[int, Meta(ge=0, le=20)]
Tested = Literal["damage", "armor", "movement", "notoriety"]
Gift = Literal[
    "damage",
    "armor",
    "movement",
    "notoriety",
    "inches",
    "half_move",
    "no_move",
    "no_attack",
    "no_action",
    "ignore_cover",
    "immune",
]
Gifts = dict[Gift, Annotated[int, Meta(ge=-10, le=10)]]
Occasion = Literal[
    "always",
    "start",
    "round_start",
    "round_end",
    "last_round",
    "claim",
    "turn_start",
    "turn_end",
    "enter",
    "attack",
    "slain",
    "slew",
    "betrayal",
    "action",
    "order",
]
BY_THE_CLOCK: tuple[Occasion, ...] = ("start", "round_start", "round_end", "last_round", "claim")


class Step(Data, frozen=True, kw_only=True, tag_field="do"):
    at: PlaceId | None = None
    """Moves "here"."""
    role: ActorId | None = None
    """Changes whose doing it is."""


class OnUnits(Step, frozen=True, kw_only=True):
    """With `units` or `within`, all that fit. Otherwise the one that `who` names."""

    units: Tests | None = None
    within: Small | None = None
    most: Small = 0
    who: Literal["unit", "target"] = "unit"


class Say(Step, frozen=True, tag="say"):
    text: Text


class If(Step, frozen=True, tag="if"):
    when: Tests
    then: Steps = ()
    otherwise: Steps = ()


class Result(Data, frozen=True):
    faces: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=6)], ...],
        Meta(min_length=1, max_length=6, extra={"is": "faces"}),
    ]
    then: Steps = ()


class Roll(Step, frozen=True, tag="roll"):
    table: Annotated[tuple[Result, ...], Meta(min_length=1, max_length=6)]


class Somewhere(Step, frozen=True, tag="somewhere"):
    """A square of "here" by the dice, or with no "here", of the table."""

    then: Steps


class Each(OnUnits, frozen=True, tag="each"):
    then: Steps


class Check(OnUnits, frozen=True, tag="check"):
    stat: Tested
    difficulty: Difficulty = 4
    successes: Annotated[int, Meta(ge=1, le=10)] = 1
    extra: Annotated[int, Meta(ge=-5, le=5)] = 0
    then: Steps = ()
    otherwise: Steps = ()


class Harm(OnUnits, frozen=True, tag="harm"):
    """One roll of `dice`, against which each unit rolls its armor; or `points`, with no roll."""

    dice: Dice = 0
    points: Dice = 0
    dealt: bool = False
    """By the rule's own unit, whose side scores for the slain."""


class Heal(OnUnits, frozen=True, tag="heal"):
    points: Dice = 1


class Mark(OnUnits, frozen=True, tag="mark"):
    gives: Gifts = field(default_factory=dict)
    turns: Small = 0
    """With 0 it lasts, and grows if given again."""


class Unmark(OnUnits, frozen=True, tag="unmark"):
    rule: RuleId | None = None


class Afflict(OnUnits, frozen=True, tag="afflict"):
    condition: Condition
    turns: Annotated[int, Meta(ge=1, le=10)] = 1


class Remove(OnUnits, frozen=True, tag="remove"):
    pass


class Recruit(OnUnits, frozen=True, tag="recruit"):
    pass


class Unload(OnUnits, frozen=True, tag="unload"):
    pass


class March(Step, frozen=True, tag="march"):
    """As many inches as its Movement dice show."""

    to: PlaceId
    blocked: Steps = ()


class Wander(Step, frozen=True, tag="wander"):
    """The same, in a rolled direction, until it meets an enemy."""

    inside: ZoneId | None = None


class Add(Step, frozen=True, tag="count"):
    counter: CounterId
    add: Annotated[int, Meta(ge=-MOST_COUNTED, le=MOST_COUNTED)] = 0
    set: Count | None = None


class Cohesion(Step, frozen=True, tag="cohesion"):
    add: Annotated[int, Meta(ge=-20, le=20)]


class Arrive(Step, frozen=True, tag="arrive"):
    units: Troops


class Reshape(Step, frozen=True, tag="terrain"):
    into: GroundId
    within: Annotated[int, Meta(ge=0, le=12)] = 0
    only: GroundId | None = None


class Shift(Step, frozen=True, tag="shift"):
    size: Annotated[int, Meta(ge=2, le=12)] = 6


class Close(Step, frozen=True, tag="close"):
    rounds: Small = 0
    """With 0, for good."""


class Take(Step, frozen=True, tag="take"):
    object: ObjectId


class Drop(Step, frozen=True, tag="drop"):
    pass


class Destroy(Step, frozen=True, tag="destroy"):
    object: ObjectId


class Lay(Step, frozen=True, tag="trap"):
    trap: TrapId


class Reveal(Step, frozen=True, tag="reveal"):
    within: Small | None = None


class Dissolve(Step, frozen=True, tag="dissolve"):
    pass


class Win(Step, frozen=True, tag="win"):
    pass


AnyStep = (
    Say
    | If
    | Roll
    | Somewhere
    | Each
    | Check
    | Harm
    | Heal
    | Mark
    | Unmark
    | Afflict
    | Remove
    | Recruit
    | Unload
    | March
    | Wander
    | Add
    | Cohesion
    | Arrive
    | Reshape
    | Shift
    | Close
    | Take
    | Drop
    | Destroy
    | Lay
    | Reveal
    | Dissolve
    | Win
)
Steps = Annotated[tuple[AnyStep, ...], Meta(max_length=12)]


def dealt_in(steps: Sequence[Step]) -> Iterator[Harm]:
    """The harm among these steps that their own unit deals. With any, they are an attack."""
    for step in steps:
        match step:
            case Harm(dealt=True):
                yield step
            case Roll():
                yield from dealt_in([one for result in step.table for one in result.then])
            case Somewhere():
                yield from dealt_in(step.then)
            case If() | Check(units=None, within=None, who="unit"):
                yield from dealt_in([*step.then, *step.otherwise])


class Named(Data, frozen=True, kw_only=True):
    name: Title
    id: Id = ""
    """The reader makes one from the name."""


class Role(Named, frozen=True, kw_only=True):
    objective: Text = ""
    cohesion: Annotated[int, Meta(ge=1, le=30)] | None = None
    hunts: Tests = ()
    """Advice, for bots and group orders: which enemies matter most, and which to leave be."""
    spares: Tests = ()
    brings_lists: bool = False
    home: Title | None = None
    """What its deployment zone is called, if that matters once play has begun."""


class Zone(Named, frozen=True, kw_only=True):
    area: Annotated[tuple[Rect, ...], Meta(min_length=1, max_length=12)]
    claim: bool = False
    """Whoever holds it as a round ends owns it from then on."""
    owner: RoleId | None = None


class Counter(Named, frozen=True, kw_only=True):
    start: Count = 0
    most: Count = MOST_COUNTED
    roles: Roles = ()
    shared: bool = False
    per_player: bool = False


class Thing(Named, frozen=True, kw_only=True):
    at: Annotated[tuple[Cell, ...], Meta(min_length=1, max_length=12)]


class Scripted(Named, frozen=True, kw_only=True):
    text: Text = ""
    """With none, it is not listed: it is part of another."""
    house: Text = ""
    when: Tests = ()
    then: Steps = ()

    @property
    def key(self) -> str:
        return PREFIX + self.id

    @property
    def is_melee(self) -> bool:
        return False


class Trap(Scripted, frozen=True, kw_only=True):
    zone: ZoneId
    count: Annotated[int, Meta(ge=0, le=12)] = 1
    radius: Annotated[int, Meta(ge=0, le=6)] = 1
    role: RoleId | None = None
    """It lays them, sees them and is safe from them."""


class Rule(Scripted, frozen=True, kw_only=True):
    on: Occasion = "always"
    roles: Roles = ()
    zones: Annotated[tuple[ZoneId, ...], Meta(max_length=12)] = ()
    every: Annotated[int, Meta(ge=1, le=100)] = 1
    once: bool = False
    secret: bool = False
    gives: Gifts = field(default_factory=dict)
    target: Tests | None = None
    friendly: bool = False
    range: Annotated[int, Meta(ge=1, le=60)] = 1
    quick: bool = False
    story: bool = False
    """An order to which the player may add a line of their own."""
    victory: Text = ""
    """Why a side that it makes the winner has won."""
    worth: Annotated[int, Meta(ge=0, le=100)] = 5
    """To a bot, in Build Points, where `advised` holds."""
    advised: Tests = ()

    @property
    def is_melee(self) -> bool:
        return self.on == "action" and self.target is not None and self.range == 1


class Goal(Data, frozen=True):
    """Advice, for bots and group orders. A unit follows the first that has a place for it."""

    to: Annotated[tuple[PlaceId, ...], Meta(min_length=1, max_length=12)]
    roles: Roles = ()
    when: Tests = ()
    where: Tests = ()
    spread: bool = False


class Script(Data, frozen=True, kw_only=True):
    name: Annotated[Title, label()]
    text: Annotated[Text, label()] = ""
    roles: Annotated[tuple[Role, ...], Meta(max_length=4)] = ()
    zones: Annotated[tuple[Zone, ...], Meta(max_length=30)] = ()
    counters: Annotated[tuple[Counter, ...], Meta(max_length=16)] = ()
    objects: Annotated[tuple[Thing, ...], Meta(max_length=8)] = ()
    traps: Annotated[tuple[Trap, ...], Meta(max_length=8)] = ()
    rules: Annotated[tuple[Rule, ...], Meta(max_length=80)] = ()
    goals: Annotated[tuple[Goal, ...], Meta(max_length=30)] = ()
    neutrals: Troops = ()
    alliances: Small = 0
    """How many rounds one lasts. With 0 there are none."""
    isolation: bool = True
    """Whether a unit far from its army costs cohesion."""
    beasts: Troops = ()
    """Those that the players may place, when they set the table up."""
    abilities: dict[str, Ability] = field(default_factory=dict)
    summons: dict[str, Profile] = field(default_factory=dict)

    @property
    def has_secrets(self) -> bool:
        return bool(self.traps) or any(rule.secret for rule in self.rules)


NO_SCRIPT = Script(name="No scenario")
