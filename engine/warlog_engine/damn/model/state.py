"""A battle's state. Only `evolve` changes it."""

from collections.abc import Iterator
from typing import Self

from msgspec import Struct, field

from warlog_engine.damn.model import events
from warlog_engine.damn.model.abilities import (
    Ability,
    Bonus,
    Condition,
    Effect,
    Hook,
    Stat,
    Trigger,
    Weapon,
)
from warlog_engine.damn.model.profiles import Army, Domain, Profile
from warlog_engine.damn.model.scenario_state import ScenarioState, abilities_of
from warlog_engine.damn.model.script import NO_SCRIPT
from warlog_engine.damn.model.setup import Setup
from warlog_engine.grids.squares import Facing, Rect, SpatialIndex, within
from warlog_engine.view import NEUTRAL, Cell

TICKS_PER_ROUND = 100


class Kit(Struct, frozen=True):
    """A profile's abilities, sorted by what asks for them."""

    abilities: dict[str, Ability]
    weapon: Weapon
    own: dict[Stat, list[tuple[str, Bonus]]]
    auras: list[tuple[str, Bonus]]
    triggers: dict[Hook, list[tuple[str, Trigger]]]
    watches: dict[Hook, list[tuple[str, Trigger]]]
    """Triggers on what happens to other units."""

    def first_effect(self, rule: str | None) -> Effect | None:
        ability = self.abilities.get(rule or "")
        return ability.action.effects[0] if ability and ability.action else None

    @classmethod
    def of(cls, profile: Profile, known: dict[str, Ability]) -> Self:
        tags = ("fire",) * ("fire" in profile.tags)
        weapon = Weapon(range=profile.range, area=profile.area, tags=tags)
        kit = cls({rule: known[rule] for rule in profile.abilities}, weapon, {}, [], {}, {})
        for rule, ability in kit.abilities.items():
            for bonus in ability.bonuses:
                if bonus.to.side != "self":
                    kit.auras.append((rule, bonus))
                if bonus.to.side != "enemies" and not bonus.to.others:
                    for stat in bonus.gives:
                        kit.own.setdefault(stat, []).append((rule, bonus))
            for trigger in ability.triggers:
                among = kit.triggers if trigger.of.side == "self" else kit.watches
                among.setdefault(trigger.on, []).append((rule, trigger))
        return kit


class Unit(Struct):
    id: str
    seat: int
    side: int
    """Of whoever controls it now."""
    owner: int
    profile: Profile
    kit: Kit
    health: int
    max_health: int
    airborne: bool
    ammo: int | None
    facing: Facing = "north"
    conditions: dict[Condition, int] = field(default_factory=dict)
    marks: dict[str, events.Mark] = field(default_factory=dict)
    was_marked: bool = False
    spent: bool = False
    turns: int = 0
    """How many it has had."""
    used: dict[str, int] = field(default_factory=dict)
    used_on: dict[str, int] = field(default_factory=dict)
    """For each ability, and for being suppressed: its `turns` when that last happened."""
    hidden: bool = False
    hid_at: Rect | None = None
    hid_on: int = 0
    """Where it last hid, unless that was in the reserve, and its `turns` then. Both are public."""
    shielded_in: int = 0
    """The last round in which it was made hidden or immune."""
    aboard: str | None = None
    passengers: list[str] = field(default_factory=list)
    summons: list[str] = field(default_factory=list)
    fell_at: Rect | None = None
    credited: list[int] = field(default_factory=list)
    """The sides that scored for its death."""
    kills: int = 0
    revived: bool = False
    stress: events.Stress | None = None
    outranked_by: list[str] = field(default_factory=list)
    checked_in: int = 0
    """The round of its last morale check."""
    standing: events.Order | None = None
    is_inert: bool = False
    """A structure or a bystander: it takes no turns, holds nothing, and keeps no side in play."""
    is_removed: bool = False

    @property
    def name(self) -> str:
        return f"{self.profile.name} {self.id}"

    @property
    def domain(self) -> Domain:
        return "land" if self.profile.domain == "air" and not self.airborne else self.profile.domain

    def rect_at(self, cell: Cell, facing: Facing | None = None) -> Rect:
        return (*cell, *self.profile.footprint(facing or self.facing))


class Force(Struct):
    """One seat's army."""

    side: int
    handed_in: bool = False
    held: Army | None = None
    """Its list, while that is secret."""
    reserve: list[str] | None = None
    """Units still to deploy, or None before it is mustered."""
    units: list[str] = field(default_factory=list)
    ready: dict[str, bool] = field(default_factory=dict)
    """The units it controls in the current band that have yet to act (an ordered set)."""
    standing: int = 0
    began_round_with: int = 0
    lost: int = 0
    """In Build Points."""
    summons: dict[str, Profile] = field(default_factory=dict)
    themes: tuple[str, ...] = ()
    leader: str = ""
    lost_hqs: int = 0
    cohesion: int = 0
    full_cohesion: int = 0
    supplies: int = 0
    was_steadfast: bool = False
    carrying_on: bool = False
    last_acted: int = -1
    withdrawn: bool = False
    traps: list[str] = field(default_factory=list)
    """The kinds that it has yet to lay."""


class Battle(Struct):
    setup: Setup
    rows: tuple[str, ...]
    forces: list[Force]
    """By seat, and then the neutral one."""
    scenario: ScenarioState
    scores: list[int]
    """By side: Build Points destroyed."""
    abilities: dict[str, Ability] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    places: SpatialIndex = field(default_factory=SpatialIndex)
    """What everyone can see. A rule that reads only this cannot betray a hidden unit."""
    hidden_places: SpatialIndex = field(default_factory=SpatialIndex)
    """Where the hidden units are."""
    with_auras: list[str] = field(default_factory=list)
    """Units with auras."""
    watchers: list[str] = field(default_factory=list)
    timed: dict[str, bool] = field(default_factory=dict)
    """Units that may have marks which end by the clock."""
    zones: dict[str, events.Zone] = field(default_factory=dict)
    health_when_slain: dict[tuple[str, tuple[int, ...]], int] = field(default_factory=dict)
    """By the unit and the rolls that slew it, so that an audit can give the chance of the kill."""
    mustering: bool = False
    can_hide: bool = False
    has_setup_secrets: bool = False
    referee_runs_neutrals: bool = False
    """The referee runs the neutral forces by hand."""
    symbols: str = ""
    """Of the terrain that has been added to the map."""
    round: int = 0
    bands: list[events.Band] = field(default_factory=list)
    """Those still to come this round."""
    band: int = 0
    order: list[int] = field(default_factory=list)
    to_act: int = 0
    """A seat."""
    active: events.Activated | None = None
    steps: int = 0
    """It rises with whatever answers a prompt, and so gives prompts their ids."""
    objective: events.ObjectiveHeld = events.ObjectiveHeld(0)
    result: events.Decided | None = None
    is_one_band: bool = False
    """All who act this round have the same Notoriety. The bands are public."""

    @classmethod
    def of(cls, setup: Setup) -> Self:
        forces = [*(Force(side) for side in setup.sides), Force(NEUTRAL, reserve=[])]
        script, scores = setup.script or NO_SCRIPT, [0] * (max(setup.sides) + 1)
        scenario = ScenarioState.of(script, setup.sides)
        battle = cls(setup, setup.map.rows, forces, scenario, scores, abilities_of(script))
        # A unit that is posted in hiding is on the table from the first record of play.
        battle.has_setup_secrets = script.has_secrets or any(
            "lurks" in Kit.of(line.profile, army.abilities).own
            for army in filter(None, setup.armies)
            for line in army.lines
            if line.at
        )
        return battle

    @property
    def players(self) -> list[Force]:
        return self.forces[:-1]

    @property
    def neutral_seat(self) -> int:
        return len(self.setup.sides)

    @property
    def is_mustered(self) -> bool:
        return all(force.reserve is not None for force in self.forces)

    @property
    def clock(self) -> int:
        """It rises with each band, since bands go by falling Notoriety."""
        return TICKS_PER_ROUND * self.round - self.band

    @property
    def has_secrets(self) -> bool:
        return self.mustering or self.can_hide or self.has_setup_secrets

    def rect(self, unit: Unit) -> Rect:
        """Its true place, hidden or not."""
        return (self.hidden_places if unit.hidden else self.places).rects[unit.id]

    def is_present(self, unit: Unit) -> bool:
        return unit.hidden or unit.id in self.places.rects

    def is_in_play(self, unit: Unit) -> bool:
        """On the table, or aboard something that is."""
        return unit.hidden or unit.id in self.places.rects or unit.aboard is not None

    def near(self, rect: Rect | None, inches: int) -> Iterator[Unit]:
        """Those in plain sight."""
        if rect is not None:
            rects = self.places.rects
            for unit_id in self.places.near(rect, inches):
                if within(rect, rects[unit_id], inches):
                    yield self.units[unit_id]

    def zones_over(self, rect: Rect | None) -> list[events.Zone]:
        zones = self.zones.values()
        return [zone for zone in zones if rect and within(zone.rect, rect, zone.radius)]

    def team(self, side: int) -> tuple[int, ...]:
        return tuple(seat for seat, force in enumerate(self.forces) if force.side == side)
