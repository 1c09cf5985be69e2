"""A scenario's share of the state."""

from typing import Any, Self, cast

from msgspec import Struct, field

from warlog_engine.damn.model.abilities import Ability, ActionSpec, Bonus, Enact, Gives, Who
from warlog_engine.damn.model.script import (
    Counter,
    Occasion,
    Rule,
    Script,
    Scripted,
    Trap,
    Zone,
    dealt_in,
)
from warlog_engine.grids.squares import Rect
from warlog_engine.view import NEUTRAL, SIDE_NAMES, Cell

FOR_GOOD = 1000
"""A round that never comes."""


class Item(Struct, frozen=True):
    """One of a scenario's objects. While it is carried, `cell` is where it was picked up."""

    kind: str
    cell: Cell
    carrier: str | None = None
    left_by: str | None = None
    """The unit that was carrying it when that left the battle."""

    @property
    def rect(self) -> Rect:
        return (*self.cell, 1, 1)


class LaidTrap(Struct, frozen=True):
    kind: str
    cell: Cell


class Memo(dict[tuple[object, ...], Any]):
    """Answers that hold until the next event. It is no part of the state: any two are equal."""

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A copy, such as a checkpoint's, begins empty."""
        return type(self), ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Memo)


class ScenarioState(Struct):
    script: Script
    sides: dict[str, int]
    """By a role's id, a colour or a number."""
    zones: dict[str, Zone]
    counters: dict[str, Counter]
    traps: dict[str, Trap]
    by_key: dict[str, Scripted]
    """Its rules and traps."""
    rules_on: dict[Occasion, list[Rule]]
    counts: dict[str, list[int]]
    """By side. A shared counter's is the neutral side's."""
    items: dict[str, Item]
    is_staged: bool = False
    placers: list[int] = field(default_factory=list)
    """The seats that have yet to place something, in turn."""
    placed_beasts: list[int] = field(default_factory=list)
    owners: dict[str, int] = field(default_factory=dict)
    closed: dict[str, int] = field(default_factory=dict)
    """The last round for which a zone is closed."""
    laid_traps: dict[str, LaidTrap] = field(default_factory=dict)
    """Secret."""
    laid: int = 0
    secrets: dict[int, str] = field(default_factory=dict)
    """Secret: each side's objective."""
    disclosed: dict[int, tuple[str, bool]] = field(default_factory=dict)
    offers: dict[str, int] = field(default_factory=dict)
    """The round in which each was made."""
    alliances: dict[str, int] = field(default_factory=dict)
    """The last round of each."""
    betrayals: list[str] = field(default_factory=list)
    """The pairs of sides of which one has betrayed the other."""
    fired: dict[str, int] = field(default_factory=dict)
    """The round in which a rule was last used, for those that are limited."""
    news: list[tuple[int, str]] = field(default_factory=list)
    last_told: str = ""
    """The key of the rule that gave the latest news. One that wins the battle always gives some."""
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def of(cls, script: Script, seats: tuple[int, ...]) -> Self:
        sides = {
            name: side
            for side, colour in enumerate(SIDE_NAMES)
            for name in (colour.lower(), str(side))
        }
        sides |= {role.id: side for side, role in enumerate(script.roles)}
        rules_on: dict[Occasion, list[Rule]] = {}
        for rule in script.rules:
            rules_on.setdefault(rule.on, []).append(rule)
        return cls(
            script,
            sides,
            {zone.id: zone for zone in script.zones},
            {counter.id: counter for counter in script.counters},
            {trap.id: trap for trap in script.traps},
            {one.key: one for one in (*script.rules, *script.traps)},
            rules_on,
            {counter.id: _starts(counter, seats) for counter in script.counters},
            {
                f"{thing.id}/{number}": Item(thing.id, cell)
                for thing in script.objects
                for number, cell in enumerate(thing.at, 1)
            },
            owners={zone.id: sides[zone.owner] for zone in script.zones if zone.owner},
        )

    def is_for(self, roles: tuple[str, ...], side: int) -> bool:
        return not roles or any(self.sides[role] == side for role in roles)

    def secrets_for(self, side: int) -> list[str]:
        """The secret objectives that it may be dealt."""
        return [one.key for one in self.script.rules if one.secret and self.is_for(one.roles, side)]

    def role_name(self, side: int) -> str:
        roles = self.script.roles
        return roles[side].name if side < len(roles) else SIDE_NAMES[side]

    def count(self, counter: str, side: int) -> int:
        return self.counts[counter][NEUTRAL if self.counters[counter].shared else side]

    def are_allied(self, one: int, other: int) -> bool:
        return bool(self.alliances) and alliance(one, other) in self.alliances

    def allies(self, side: int) -> list[int]:
        return [other for other in range(NEUTRAL) if self.are_allied(side, other)]

    def object_name(self, kind: str) -> str:
        return next(thing.name for thing in self.script.objects if thing.id == kind)

    def kind_carried_by(self, unit: str) -> str | None:
        return self.items[item].kind if self.items and (item := self.carried_by(unit)) else None

    def carried_by(self, unit: str) -> str | None:
        return next((id for id, item in self.items.items() if item.carrier == unit), None)


def pair(one: int, other: int) -> str:
    return f"{one}/{other}"


def alliance(one: int, other: int) -> str:
    """A `pair` that is the same from either side."""
    return f"{one}/{other}" if one < other else f"{other}/{one}"


def use(rule: str, side: int, zone: str = "") -> str:
    """A key of `ScenarioState.fired`."""
    return f"{rule}/{side}/{zone}"


def _starts(counter: Counter, seats: tuple[int, ...]) -> list[int]:
    players = [seats.count(side) if counter.per_player else 1 for side in range(NEUTRAL)]
    return [min(counter.most, counter.start * count) for count in (*players, 1)]


def abilities_of(script: Script) -> dict[str, Ability]:
    """Standing bonuses and actions are abilities that every unit has."""
    return {rule.key: _ability(rule) for rule in script.rules if rule.gives or rule.on == "action"}


def _ability(rule: Rule) -> Ability:
    applies = ("scenario",)
    if rule.on != "action":
        bonus = Bonus(cast(Gives, rule.gives), applies)
        return Ability(rule.name, rule.text, "rule", bonuses=(bonus,))
    attacks = any(dealt_in(rule.then))
    effects = (Enact(attacks, attacks and not rule.is_melee),)
    action = ActionSpec(effects)
    if rule.target is not None:
        whom = Who("target")
        action = ActionSpec(
            effects, whom, "ally" if rule.friendly else "enemy", rule.range, on=rule.target
        )
    return Ability(rule.name, rule.text, "rule", quick=rule.quick, when=applies, action=action)
