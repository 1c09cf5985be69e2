"""What a view tells programs, as `view.facts_as(Facts)`. All of it is public."""

from typing import Literal

from msgspec import Struct

from warlog_engine.penance.model.commands import Question
from warlog_engine.penance.model.profiles import CardType, Component, Loadout, Mutation, Wound

Condition = Literal["aiming", "stunned", "immobilised", "puppet", "jammed", "numb", "risen"]


class CasketFacts(Struct, frozen=True):
    heat: int
    taint: int
    next_half_sp: int
    """What its next Refresh would give it, as things stand."""
    boost: int
    """What cards and Tainted Fury add to its next attack's damage."""
    defense: int
    components: dict[Component, int]
    """The damage that each can still take. At 0 it is destroyed."""
    conditions: list[Condition]
    locked: list[CardType]
    wounds: list[Wound]
    mutations: list[Mutation]
    grit: int | None = None


class StandingAnswer(Struct, frozen=True):
    seat: int
    question: Question
    above: int
    """It is asked only above this damage, or with 0 never."""


class Facts(Struct, frozen=True):
    round: int
    last_round: int
    order: list[str]
    damage: int
    """That of the hit which a `react` prompt is about, or the cards that a `lose` prompt costs."""
    caskets: dict[str, CasketFacts]
    loadouts: dict[str, Loadout]
    standing: tuple[StandingAnswer, ...] = ()
