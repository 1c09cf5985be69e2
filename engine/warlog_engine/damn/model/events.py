"""What can happen. Each event carries its results, so applying it needs no rule."""

from typing import Literal

from msgspec import field

from warlog_engine.damn.model.abilities import Ability, Condition, Gives, When
from warlog_engine.damn.model.profiles import Army, Profile
from warlog_engine.damn.model.script import Tested
from warlog_engine.grids.squares import Facing, Rect
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Data, Event, tagged

OrderKind = Literal["advance", "attack", "hold"]


SUCCESS = 4


class Modifiers(Data, frozen=True):
    """Whatever bears on one blow, besides the size of its two pools."""

    attack_need: int = SUCCESS
    armor_need: int = SUCCESS
    hits: int = 0
    """Added to those rolled."""
    criticals: bool = False
    worse_attack: bool = False
    worse_armor: bool = False
    ally: bool = False
    again: bool = False
    """If it deals nothing, it is made once more."""

    @property
    def notes(self) -> list[str]:
        facts = {
            f"hits on {self.attack_need}": self.attack_need != SUCCESS,
            f"blocks on {self.armor_need}": self.armor_need != SUCCESS,
            f"{self.hits} more hit": self.hits,
            "the worse of two attack rolls": self.worse_attack,
            "the worse of two armor rolls": self.worse_armor,
            "with a second try": self.again,
            "all sixes is critical": self.criticals,
        }
        return [fact for fact, holds in facts.items() if holds]


class Recruit(Data, frozen=True):
    ids: list[str]
    health: int
    profile: Profile
    ammo: int | None = None


class Mark(Data, frozen=True):
    """A bonus or penalty that a unit carries."""

    rule: str
    gives: Gives
    when: When = ()
    turns: int = 0
    """Of its bearer's."""
    until: int = 0
    """Or until this reading of the battle's clock. With neither, it lasts."""
    stacks: int = 1


class Zone(Data, frozen=True):
    rule: str
    side: int
    rect: Rect
    radius: int
    until: int
    affects: Literal["allies", "enemies"]
    gives: Gives
    dice: int = 0
    smoke: bool = False


class Stress(Data, frozen=True):
    """Why a unit owes a morale check."""

    rule: str
    need: int
    fear: bool = False


class Order(Data, frozen=True):
    kind: OrderKind
    to: Cell | None = None


class Band(Data, frozen=True):
    notoriety: int
    units: list[str]


class UnitEvent(Event, frozen=True):
    unit: str


class ListsWanted(Event, frozen=True, tag="lists_wanted"):
    pass


class ListHeld(Event, frozen=True, tag="list_held"):
    """Private: what the list is."""

    seat: int
    army: Army


class ListHandedIn(Event, frozen=True, tag="list_handed_in"):
    seat: int


class Mustered(Event, frozen=True, tag="mustered"):
    seat: int
    army: str
    units: list[Recruit]
    abilities: dict[str, Ability] = field(default_factory=dict)
    summons: dict[str, Profile] = field(default_factory=dict)
    themes: tuple[str, ...] = ()
    leader: str = ""
    cohesion: int = 0
    supplies: int = 0


class Deployed(UnitEvent, frozen=True, tag="deployed"):
    to: Cell
    facing: Facing


class LeftBehind(UnitEvent, frozen=True, tag="left_behind"):
    pass


class Hid(UnitEvent, frozen=True, tag="hid"):
    """From the table, or straight from the reserve."""


class MovedHidden(UnitEvent, frozen=True, tag="crept"):
    """Private: where a hidden unit is."""

    to: Cell
    facing: Facing


class Placed(UnitEvent, frozen=True, tag="placed"):
    """It comes onto the table: out of hiding, a carrier, the grave or nowhere."""

    to: Cell
    facing: Facing
    why: Literal["revealed", "unloaded", "arrived", "reborn", "put"]
    """One that is unloaded or arrives has no turn in this round."""


class Readied(UnitEvent, frozen=True, tag="readied"):
    """Reborn before its turn in this band was over, it still has that turn."""


class Boarded(UnitEvent, frozen=True, tag="boarded"):
    carrier: str


class Summoned(Event, frozen=True, tag="summoned"):
    by: str
    recruit: Recruit


class Enlisted(Event, frozen=True, tag="enlisted"):
    """A scenario or a referee adds it. It is put on the table next."""

    seat: int
    recruit: Recruit
    abilities: dict[str, Ability] = field(default_factory=dict)
    summons: dict[str, Profile] = field(default_factory=dict)


class Removed(UnitEvent, frozen=True, tag="removed"):
    rule: str


class Defected(UnitEvent, frozen=True, tag="defected"):
    """For good. It has no more turn in this round."""

    seat: int


class Adjusted(UnitEvent, frozen=True, tag="adjusted"):
    health: int
    stats: dict[Tested, int] = field(default_factory=dict)


class Checked(UnitEvent, frozen=True, tag="checked"):
    rule: str
    stat: Tested
    successes: int
    passed: bool


class Reshaped(Event, frozen=True, tag="reshaped"):
    cells: list[Cell]
    into: str
    """A symbol for each."""
    rule: str


class NeutralsHandedOver(Event, frozen=True, tag="directed"):
    by_hand: bool


class Interrupted(Event, frozen=True, tag="interrupted"):
    """A referee has changed the table, so the player to act is asked afresh."""


class RoundBegan(Event, frozen=True, tag="round_began"):
    round: int
    bands: list[Band]


class BandBegan(Event, frozen=True, tag="band_began"):
    notoriety: int
    order: list[int]
    """The sides, in the order they take turns."""


class TurnPassed(Event, frozen=True, tag="turn_passed"):
    seat: int


class Activated(UnitEvent, frozen=True, tag="activated"):
    rolled: int = 0
    dice: int = 0
    """With rolled movement: the inches, and the M that they were rolled for."""


class Moved(UnitEvent, frozen=True, tag="moved"):
    to: Cell
    facing: Facing
    cost: int = 0
    """In half inches."""
    rule: str = ""
    """What moved it, if it did not walk."""


class Attacked(UnitEvent, frozen=True, tag="attacked"):
    facing: Facing
    target: str | None = None
    at: Cell | None = None
    using: str | None = None


class Used(UnitEvent, frozen=True, tag="used"):
    ability: str
    target: str | None = None
    at: Cell | None = None


class Thwarted(UnitEvent, frozen=True, tag="thwarted"):
    """What it was ordered to do is no longer possible."""


class Damaged(UnitEvent, frozen=True, tag="damaged"):
    amount: int
    health: int
    """What is left. At 0 the unit is slain."""
    rule: str
    by: str | None = None
    modifiers: Modifiers | None = field(default=None, name="twists")
    rolls: tuple[int, ...] = ()
    """The numbers of the attack roll and the armor roll that decided it; 0 for no dice."""


class Healed(UnitEvent, frozen=True, tag="healed"):
    """From 0 Health, this revives it."""

    amount: int
    health: int
    rule: str


class ConditionSet(UnitEvent, frozen=True, tag="condition"):
    condition: Condition
    turns: int
    """What is left. At 0 the condition is over."""
    rule: str
    mid_turn: bool = False
    """One of those turns is the one that is all but over."""


class Marked(Event, frozen=True, tag="marked"):
    units: list[str]
    key: str
    mark: Mark | None = None
    """None takes it away."""


class ZoneSet(Event, frozen=True, tag="zone"):
    id: str
    zone: Zone | None = None


class Flattened(Event, frozen=True, tag="flattened"):
    cells: list[Cell]
    into: str


class Flew(UnitEvent, frozen=True, tag="flew"):
    airborne: bool


class AmmoSet(UnitEvent, frozen=True, tag="ammo"):
    shots: int


class Controlled(UnitEvent, frozen=True, tag="controlled"):
    seat: int


class Stressed(Event, frozen=True, tag="stressed"):
    units: list[str]
    stress: Stress
    by: str | None = None


class MoraleChecked(UnitEvent, frozen=True, tag="morale"):
    rule: str
    result: Literal["passed", "steadfast", "wavered", "panic", "disarray", "hesitation", "resolve"]


class CohesionSet(Event, frozen=True, tag="cohesion"):
    seat: int
    score: int
    rule: str


class SuppliesSet(Event, frozen=True, tag="supplies"):
    seat: int
    rounds: int


class StandingSet(Event, frozen=True, tag="standing"):
    units: list[str]
    order: Order | None = None


class CarriedOn(Event, frozen=True, tag="carried_on"):
    """This seat's standing orders run by themselves for the rest of the round, or stop doing so."""

    seat: int
    on: bool = True


class TurnEnded(UnitEvent, frozen=True, tag="turn_ended"):
    pass


class ObjectiveHeld(Event, frozen=True, tag="objective_held"):
    rounds: int
    side: int | None = None


class Withdrew(Event, frozen=True, tag="withdrew"):
    side: int


class LastRoundSet(Event, frozen=True, tag="last_round"):
    round: int


class Decided(Event, frozen=True, tag="decided"):
    reason: str
    winner: int | None = None


# What can happen to a scenario's own parts.


class StageSet(Event, frozen=True, tag="stage_set"):
    placers: list[int] = field(default_factory=list)
    traps: list[tuple[int, str]] = field(default_factory=list)
    """Those that players are to lay: the seat, and the kind."""


class PlacingDone(Event, frozen=True, tag="placing_done"):
    seat: int
    what: Literal["terrain", "beast", "nothing"]


class RuleUsed(Event, frozen=True, tag="rule_used"):
    rule: str
    side: int
    zone: str = ""
    is_order: bool = False
    story: str = ""


class Narrated(Event, frozen=True, tag="told"):
    rule: str
    text: str


class Counted(Event, frozen=True, tag="counted"):
    counter: str
    side: int
    change: int
    value: int
    rule: str


class ZoneOwned(Event, frozen=True, tag="zone_owned"):
    zone: str
    side: int


class ZoneClosed(Event, frozen=True, tag="zone_closed"):
    zone: str
    until: int | None = None
    """The last round for which it is closed. None opens it."""


class ItemMoved(Event, frozen=True, tag="item_moved"):
    item: str
    unit: str
    how: Literal["taken", "dropped"]
    cell: Cell


class ItemDestroyed(Event, frozen=True, tag="item_destroyed"):
    item: str
    carrier: str | None = None


class TrapLaid(Event, frozen=True, tag="trap_laid"):
    kind: str
    seat: int | None = None
    """If it is one that this seat had to lay."""


class TrapHidden(Event, frozen=True, tag="trap_hidden"):
    """Private: where a trap is."""

    id: str
    kind: str
    cell: Cell


class TrapFound(Event, frozen=True, tag="trap_found"):
    id: str
    kind: str
    cell: Cell
    by: str | None = None
    """The unit that springs it. With none it is made safe."""


class SecretDealt(Event, frozen=True, tag="secret_dealt"):
    """Private."""

    side: int
    rule: str


class SecretShown(Event, frozen=True, tag="secret_shown"):
    side: int
    rule: str
    is_met: bool


class AllianceOffered(Event, frozen=True, tag="pact_offered"):
    side: int
    to: int


class AllianceMade(Event, frozen=True, tag="pact_made"):
    sides: tuple[int, int]
    until: int


class AllianceEnded(Event, frozen=True, tag="pact_ended"):
    sides: tuple[int, int]
    why: Literal["lapsed", "dissolved", "betrayed"]
    """In a betrayal, the traitor is the first of the two."""


class Overrun(Event, frozen=True, tag="overrun"):
    """The scenario's rules have done all that one command allows, and the rest is left out."""


EVENTS = tagged(globals(), Event)
