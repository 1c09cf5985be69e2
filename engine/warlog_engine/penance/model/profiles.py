"""Cards, Caskets, pilots, maps and battle options, written out in full as the log holds them."""

from collections.abc import Container
from typing import Annotated, Literal

from msgspec import Meta, field

from warlog_engine import packs
from warlog_engine.grids.squares import Rect
from warlog_engine.text.marks import label
from warlog_engine.vocabulary import Data

MOST_BOSSES = 100

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Label = Annotated[Name, label()]
Small = Annotated[int, Meta(ge=0, le=20)]
Rounds = Annotated[int, Meta(ge=1, le=100)]

CardType = Literal["attack", "move", "reactive", "support"]
Component = Literal["head", "right_arm", "left_arm", "chassis", "legs"]
Mutation = Literal["clawed_limb", "third_eye", "void_touched"]
LastingWound = Literal["crushed_spine", "shattered_leg", "ruined_lungs", "dread", "dissociation"]
Wound = Literal["concussion", "dislocation", "bleeding", "broken_hand", "burns"] | LastingWound
Spend = Literal[
    "exposed_weakness",
    "force_reroll",
    "heat_spike",
    "component_vulnerability",
    "neural_disruption",
    "taint_overload",
    "tainted_fury",
    "ignore_pain",
    "void_step",
    "thermal_purge",
    "resurrection",
]
EffectKind = Literal[
    "boost",
    "cleanse",
    "draw",
    "guard",
    "heal",
    "immobilise",
    "peek",
    "pulse",
    "stun",
    "taint",
    "taint_self",
    "vent",
]
_ARMS: dict[str, Component] = {"primary": "right_arm", "shield": "left_arm"}


class Effect(Data, frozen=True):
    do: EffectKind
    amount: Small = 1


class Card(Data, frozen=True, cache_hash=True):
    id: Name
    name: Label
    type: CardType
    cost: Small = 0
    """In SP."""
    power: Small = 0
    """An attack's damage, a move's hexes, or what a reactive card takes off."""
    range: Small = 1
    heat: Small = 0
    slot: Literal["primary", "shield"] | None = None
    effects: Annotated[tuple[Effect, ...], Meta(max_length=4)] = ()
    """An attack's happen on a hit."""

    @property
    def is_ranged(self) -> bool:
        """A long weapon that reaches 2 hexes is still melee."""
        return self.type == "attack" and self.range > 2

    def disabled_by(self, broken: Container[Component]) -> Component | None:
        """The component that it needs, if that is destroyed."""
        if self.slot and (arm := _ARMS[self.slot]) in broken:
            return arm
        return "head" if self.is_ranged and "head" in broken else None


class Frame(Data, frozen=True):
    """A class of Casket."""

    id: Name
    name: Name
    sp: Small
    step: Annotated[int, Meta(ge=1, le=8)]
    """Half SP a hex."""
    initiative: Annotated[int, Meta(ge=-6, le=6)]


class Faction(Data, frozen=True):
    """How a faction meets Taint."""

    id: Name
    name: Name
    halves_gained: Annotated[int, Meta(ge=1, le=4)] = 2
    """For each point of Taint that it would gain."""
    danger_from: Small = 5
    exploited_from: Small = 0
    """Whatever the battle's options say."""
    spends_own: bool = True
    save: Small = 4
    saves_only_in: str = ""
    aura: Small = 0
    """How many hexes its decay reaches."""


class Pilot(Data, frozen=True):
    grit: Annotated[int, Meta(ge=0, le=10)] = 3
    wounds: Annotated[tuple[LastingWound, ...], Meta(max_length=5)] = ()
    mutations: Annotated[tuple[Mutation, ...], Meta(max_length=3)] = ()
    bosses_met: Annotated[tuple[Name, ...], Meta(max_length=MOST_BOSSES)] = ()


class Loadout(Data, frozen=True):
    name: Label
    faction: Faction
    frame: Frame
    deck: Annotated[
        tuple[tuple[Card, Annotated[int, Meta(ge=1, le=8)]], ...], Meta(min_length=1, max_length=40)
    ]
    """Each card, with its number of copies."""
    boss: bool = False
    is_built: bool = False
    """Its deck is a player's own or a pack's, and not a ready-made one."""

    @property
    def cards(self) -> dict[str, Card]:
        return {card.id: card for card, _ in self.deck}

    @property
    def size(self) -> int:
        return sum(copies for _, copies in self.deck)


class Slot(Data, frozen=True):
    """A Casket's place in a battle. One with no loadout is picked when play starts."""

    seat: Annotated[int, Meta(ge=0, le=7)]
    side: Literal[0, 1]
    loadout: Loadout | None = None
    pilot: Pilot = Pilot()


Rows = Annotated[
    tuple[Annotated[str, Meta(min_length=1, max_length=30)], ...], Meta(min_length=1, max_length=30)
]


class Map(Data, frozen=True, cache_hash=True):
    name: Label
    rows: Rows
    heights: Rows
    """One digit a hex."""
    zones: tuple[Rect, Rect]


class Deck(Data, frozen=True):
    """As its file or a pack holds it."""

    name: packs.Name
    faction: Annotated[str, Meta(extra={"is": "faction"})]
    frame: Annotated[str, Meta(extra={"is": "frame"})]
    cards: Annotated[dict[str, int], Meta(extra={"is": "copies"})]


class Pack(packs.Head, frozen=True, kw_only=True):
    cards: dict[str, Card] = field(default_factory=dict)
    decks: dict[str, Deck] = field(default_factory=dict)


class Setup(Data, frozen=True):
    map: Map
    slots: Annotated[tuple[Slot, ...], Meta(min_length=2, max_length=8)]
    rounds: Rounds
    grit: bool
    exploit_any: bool
    darkness: bool = False
    decks: bool = True
    """Players may bring decks of their own."""
    pack: Pack | None = None
