"""What can happen. The public events alone keep every count; the private ones name the cards."""

from typing import Literal

from warlog_engine.grids.hexes import Direction
from warlog_engine.penance.model.commands import Question
from warlog_engine.penance.model.profiles import Component, Loadout, Mutation, Spend, Wound
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Data, Event, tagged

Tier = Literal["jam", "miss", "hit", "strong_hit", "critical", "execution"]

Counter = (
    Literal[
        "half_sp",
        "heat",
        "taint",
        "half_taint",  # a remainder carried over
        "sp_owed",  # taken off the next turn
        "purges",
        "cooled",  # skips its next Strain roll
        "guard",
        "numb",  # Ignore Pain is waiting for damage
        "boost",  # these three change the next attack's damage
        "fury",
        "jammed",
        "stunned",  # these count the ends of its own turns that they last for
        "immobilised",
        "no_attack",  # these count Refreshes: 2 is still to come, and 1 is in force
        "no_move",
        "no_reactive",
        "no_support",
        "hexes_moved",
        "held_still",  # through its whole previous turn
        "puppet",  # its next turn is the enemy's
        "risen",
        "breach_shrugged",
        "danger_checked",
        "critical_checked",
        "corruption_saves",
        "checks_passed",
        "checks_failed",
        "damage_taken",
        "allies_lost",
    ]
    | Component
)


class Task(Data, frozen=True):
    """A step of play that is still to be carried out. Nothing in it is secret."""

    do: Literal[
        "round",
        "refresh",
        "strain",
        "act",
        "end_turn",
        "strike",
        "react",
        "reroll",
        "resolve",
        "end_attack",
        "harm",
        "lose",
        "resurrect",
        "nova",
        "end_nova",
    ]
    casket: str = ""
    amount: int = 0
    rule: str = ""


class CasketEvent(Event, frozen=True):
    casket: str


class Paused(Event, frozen=True, tag="paused"):
    """Play stops for an answer to the first of these tasks."""

    agenda: list[Task]


class Mustered(CasketEvent, frozen=True, tag="mustered"):
    loadout: Loadout
    wounds_left: int


class Deployed(CasketEvent, frozen=True, tag="deployed"):
    to: Cell
    facing: Direction


class Readied(CasketEvent, frozen=True, tag="readied"):
    mulligan: bool


class RoundBegan(Event, frozen=True, tag="round_began"):
    round: int
    order: list[str]


class TurnBegan(CasketEvent, frozen=True, tag="turn_began"):
    pass


class Controlled(CasketEvent, frozen=True, tag="controlled"):
    seat: int


class Counted(CasketEvent, frozen=True, tag="counted"):
    counter: Counter
    value: int
    change: int
    rule: str


class Ruled(CasketEvent, frozen=True, tag="ruled"):
    """What the roll just before means. Any result from `low` to `high` means the same."""

    table: str
    result: str
    low: int = 0
    high: int = 0
    cause: str = ""


class Moved(CasketEvent, frozen=True, tag="moved"):
    to: Cell
    facing: Direction
    hexes: int


class Reshuffled(CasketEvent, frozen=True, tag="reshuffled"):
    """A pile is emptied into the draw pile."""

    pile: Literal["discard", "hand", "graveyard"]


class Stacked(CasketEvent, frozen=True, tag="stacked"):
    """Private to nobody: the draw pile, top first."""

    cards: list[str]


class WoundsStacked(CasketEvent, frozen=True, tag="wounds_stacked"):
    """Private to nobody."""

    wounds: list[Wound]


class Drew(CasketEvent, frozen=True, tag="drew"):
    count: int


class Took(CasketEvent, frozen=True, tag="took"):
    """Private: which cards were drawn."""

    cards: list[str]


class DealtAgain(CasketEvent, frozen=True, tag="dealt_again"):
    """Private: these cards of the draw pile are its whole hand."""

    cards: list[str]


class Peeked(CasketEvent, frozen=True, tag="peeked"):
    whose: str


class Shown(CasketEvent, frozen=True, tag="shown"):
    """Private: cards in a hand that another seat gets to see."""

    cards: list[str]


class Discarded(CasketEvent, frozen=True, tag="discarded"):
    cards: list[str]
    rule: str


class Lost(CasketEvent, frozen=True, tag="lost"):
    pile: Literal["hand", "draw"]
    cards: list[str]


class Healed(CasketEvent, frozen=True, tag="healed"):
    cards: list[str]


class Spent(CasketEvent, frozen=True, tag="spent"):
    spend: Spend
    whose: str


class Declared(CasketEvent, frozen=True, tag="declared"):
    target: str
    card: str
    side: int
    damage: list[tuple[str, int]]
    sources_for: list[str]
    sources_against: list[str]
    exploitable: bool
    component: Component | None = None


class Struck(Event, frozen=True, tag="struck"):
    """The Attack Dice, by their values of 0 to 5."""

    kept: list[int]
    dropped: list[int]
    tier: Tier
    damage: int


class Defended(Event, frozen=True, tag="defended"):
    defense: int
    reactive: int
    """What reactive cards took off, and so what pierce can give back."""
    faces: list[int]


class AttackEnded(Event, frozen=True, tag="attack_ended"):
    pass


class Broke(CasketEvent, frozen=True, tag="broke"):
    component: Component


class Wounded(CasketEvent, frozen=True, tag="wounded"):
    wound: Wound


class Mutated(CasketEvent, frozen=True, tag="mutated"):
    mutation: Mutation


class Erupted(CasketEvent, frozen=True, tag="erupted"):
    pass


class NovasEnded(Event, frozen=True, tag="novas_ended"):
    pass


class Destroyed(CasketEvent, frozen=True, tag="destroyed"):
    pilot_killed: bool


class StandingSet(Event, frozen=True, tag="standing_set"):
    seat: int
    question: Question
    ask: bool
    above: int = 0


class LastRoundSet(Event, frozen=True, tag="last_round"):
    round: int


class Decided(Event, frozen=True, tag="decided"):
    reason: str
    winner: int | None = None


class Debriefed(CasketEvent, frozen=True, tag="debriefed"):
    """What a campaign needs to know of one pilot, in the battle's last record."""

    seat: int
    grit: int
    max_grit: int
    survived: bool
    casket_destroyed: bool
    damage_taken: int
    checks_passed: int
    checks_failed: int
    allies_lost: int
    reached_ten_taint: bool
    bosses_met: list[str]
    bosses_defeated: list[str]
    severe_injuries: list[Wound]
    traumas: list[Wound]
    new_wounds: list[Wound]
    mutations: list[Mutation]


EVENTS = tagged(globals(), Event)
