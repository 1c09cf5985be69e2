"""The vocabulary that abilities, gear, perks and optional rules are written in.

An ability is a few lines of TOML in `data/`, with a test in tests/engine/damn/abilities. Only a new
kind of effect needs a struct here and a case in rules/effects.py; a new word for `when` goes in
rules/predicates.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, field

from warlog_engine.text.marks import label
from warlog_engine.vocabulary import Data

Small = Annotated[int, Meta(ge=0, le=60)]
Tag = Annotated[str, Meta(extra={"is": "tag"})]
When = tuple[Annotated[str, Meta(extra={"is": "test"})], ...]
"""Predicates (rules/predicates.py), all of which must hold."""
Condition = Literal["poisoned", "burning", "stunned", "suppressed", "scorched", "envenomed"]
HARMFUL: dict[Condition, int] = {"poisoned": 1, "envenomed": 1, "burning": 2, "scorched": 1}
"""The dice that each rolls at the start of its victim's turn."""
LASTING: tuple[Condition, ...] = ("envenomed", "scorched")
"""These do not count down."""
FIERY: tuple[Condition, ...] = ("burning", "scorched")
AttackStat = Literal[
    "damage",
    "hits",
    "easy_attack",
    "worse_attack",
    "ignore_armor",
    "ignore_cover",
    "reroll_miss",
    "assassin",
]
DefenceStat = Literal["armor", "foe_damage", "easy_armor"]
PaceStat = Literal["movement", "inches", "double_move", "half_move", "ease", "phase", "flatten"]
MoveBar = Literal["no_move", "only_to_cover"]
ActionBar = Literal["no_attack", "no_action"]
NerveStat = Literal["notoriety", "easy_checks", "steadfast", "intimidating"]
OtherStat = Literal["immune", "veiled", "lurks", "carries", "crew"]
Stat = Literal[AttackStat, DefenceStat, PaceStat, MoveBar, ActionBar, NerveStat, OtherStat]
"""What a bonus can give: dice, M, inches or N, or with 1 a switch that a rule looks for."""
Gives = dict[Stat, Annotated[int, Meta(ge=-30, le=30)]]
DEFENSIVE: frozenset[Stat] = frozenset(("armor", "easy_armor", "easy_checks", "immune", "veiled"))
MOST_GROWTH = 3

Hook = Literal[
    "round_start",
    "turn_start",
    "turn_end",
    "moved",
    "ran",
    "fired",
    "charged",
    "struck",
    "wounded",
    "hurt",
    "slew",
    "slain",
]


class Who(Data, frozen=True):
    """Which units. `own` are the same player's, and `allies` the whole side's."""

    side: Literal["self", "target", "own", "allies", "enemies", "all"] = "self"
    within: Small | None = None
    """Inches. With 0, touching; with None, anywhere."""
    of: Literal["self", "aim", "path"] = "self"
    others: bool = False
    when: When = ()
    most: Small = 0


SELF = Who()


class Bonus(Data, frozen=True):
    """It holds for as long as its tests do."""

    gives: Gives
    when: When = ()
    to: Who = SELF
    per: Who | Literal["rock"] | None = None
    """Once for each of these, up to MOST_GROWTH."""


class Weapon(Data, frozen=True):
    dice: Small | Literal["own", "half"] = "own"
    pierce: Small = 0
    range: Small = 0
    """In inches; 0 is melee."""
    area: Small = 0
    """The side of a square that it covers."""
    radius: Small = 0
    """It also catches whoever is this near its target."""
    tags: tuple[Tag, ...] = ()


class Effect(Data, frozen=True, kw_only=True, tag_field="do"):
    who: Who | None = None
    """By default, those of the action or trigger."""


class Harm(Effect, frozen=True, tag="harm"):
    dice: Small
    worse_armor: bool = False
    friends_in_full: bool = False
    """Otherwise they suffer half."""


class Heal(Effect, frozen=True, tag="heal"):
    dice: Small = 0
    points: Small = 0
    cures: bool = False


class Boost(Effect, frozen=True, tag="mark"):
    """A bonus or penalty for some turns. With `turns` 0 it lasts, and grows if given again."""

    gives: Gives = field(default_factory=dict)
    when: When = ()
    turns: Small = 1


class Unmark(Effect, frozen=True, tag="unmark"):
    pass


class Afflict(Effect, frozen=True, tag="afflict"):
    condition: Condition
    turns: Small = 1


class Resist(Effect, frozen=True, tag="resist"):
    """Each unit rolls a stat, and needs two successes."""

    stat: Literal["armor", "notoriety"]
    otherwise: tuple[AnyEffect, ...]


class Chance(Effect, frozen=True, tag="chance"):
    """One die for each unit."""

    need: Annotated[int, Meta(ge=2, le=6)]
    then: tuple[AnyEffect, ...]


class Slay(Effect, frozen=True, tag="slay"):
    pass


class Push(Effect, frozen=True, tag="push"):
    """Straight away from the aim, or if negative towards it."""

    inches: Annotated[int, Meta(ge=-30, le=30)]


class Leap(Effect, frozen=True, tag="leap"):
    pass


class Summon(Effect, frozen=True, tag="summon"):
    unit: Annotated[str, Meta(extra={"is": "summon"})]
    count: Small = 1
    then: tuple[AnyEffect, ...] = ()


class Control(Effect, frozen=True, tag="control"):
    pass


class Hide(Effect, frozen=True, tag="hide"):
    for_a_round: bool = False


class Reveal(Effect, frozen=True, tag="reveal"):
    """Hidden enemies near it."""

    within: Small


class Lay(Effect, frozen=True, tag="zone"):
    """A zone around the aim. With `rounds` 0 it stays."""

    radius: Small
    rounds: Small = 0
    affects: Literal["allies", "enemies"] = "allies"
    gives: Gives = field(default_factory=dict)
    dice: Small = 0
    smoke: bool = False


class Revive(Effect, frozen=True, tag="revive"):
    pass


class FreeAttack(Effect, frozen=True, tag="attack"):
    """With this ability's weapon, or else the unit's own."""


class Volley(Effect, frozen=True, tag="volley"):
    pass


class Coordinate(Effect, frozen=True, tag="coordinate"):
    pass


class Board(Effect, frozen=True, tag="board"):
    pass


class Unload(Effect, frozen=True, tag="unload"):
    pass


class Fly(Effect, frozen=True, tag="fly"):
    airborne: bool


class Reload(Effect, frozen=True, tag="reload"):
    pass


class Regroup(Effect, frozen=True, tag="regroup"):
    pass


class Enact(Effect, frozen=True, tag="enact"):
    """The scenario's rule that this ability stands for."""

    attacks: bool = False
    shoots: bool = False
    """It is an attack that is not made in melee."""


AnyEffect = (
    Harm
    | Heal
    | Boost
    | Unmark
    | Afflict
    | Resist
    | Chance
    | Slay
    | Push
    | Leap
    | Summon
    | Control
    | Hide
    | Reveal
    | Lay
    | Revive
    | FreeAttack
    | Volley
    | Coordinate
    | Board
    | Unload
    | Fly
    | Reload
    | Regroup
    | Enact
)


def inner_effects(effect: AnyEffect) -> tuple[AnyEffect, ...]:
    if isinstance(effect, Resist):
        return effect.otherwise
    return effect.then if isinstance(effect, Chance | Summon) else ()


def every_effect(effects: Sequence[AnyEffect]) -> list[AnyEffect]:
    return [one for effect in effects for one in (effect, *every_effect(inner_effects(effect)))]


class ActionSpec(Data, frozen=True):
    effects: tuple[AnyEffect, ...]
    who: Who = SELF
    aim: Literal["none", "enemy", "ally", "fallen", "area", "place"] = "none"
    range: Small = 12
    area: Small = 0
    on: When = ()
    """What must hold of the unit aimed at, or of this one at the place aimed at."""
    tags: tuple[Tag, ...] = ()


class Trigger(Data, frozen=True):
    on: Hook
    effects: tuple[AnyEffect, ...]
    of: Who = SELF
    """Whom it must happen to."""
    when: When = ()
    who: Who = SELF
    """`target` is the other party: the foe, or with `of` the unit that it happened to."""
    while_hidden: bool = False
    """Only for one that says nothing of where its unit is, or of whether it has moved."""


class Ability(Data, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=60), label()]
    text: Annotated[str, label()]
    kind: Literal["ability", "gear", "perk", "rule", "trait"] = "ability"
    uses: Small = 0
    """In a battle; 0 is any number."""
    quick: bool = False
    """It may be used before the move, once a turn, and then takes no action."""
    rests: bool = False
    """Not two turns running."""
    when: When = ()
    """When its action or weapon may be used."""
    option: str = ""
    """The battle option without which it is left out."""
    bonuses: tuple[Bonus, ...] = ()
    weapon: Weapon | None = None
    action: ActionSpec | None = None
    triggers: tuple[Trigger, ...] = ()

    @property
    def effects(self) -> tuple[AnyEffect, ...]:
        """Of its action."""
        return self.action.effects if self.action else ()

    @property
    def every_effect(self) -> list[AnyEffect]:
        return every_effect([*self.effects, *(e for one in self.triggers for e in one.effects)])

    @property
    def tests(self) -> list[str]:
        """Wherever they stand in it."""
        effects, action = self.every_effect, self.action
        whos = [who for one in self.triggers for who in (one.of, one.who)]
        whos += [one.per for one in self.bonuses if isinstance(one.per, Who)]
        whos += [one.who for one in effects if one.who] + ([action.who] if action else [])
        tested = (self, *self.bonuses, *self.triggers, *whos, *effects)
        tests = [test for one in tested for test in getattr(one, "when", ())]
        return [*tests, *(action.on if action else ())]

    @property
    def description(self) -> str:
        uses = {0: "", 1: "once a battle"}.get(self.uses, f"{self.uses} times a battle")
        notes = ["quick" * self.quick, uses, "not two turns running" * self.rests]
        lead = ", ".join(filter(None, notes))
        return f"{lead.capitalize()}. {self.text}" if lead else self.text
