"""A homebrew pack, as its file and the log both hold it. `extra` says what a string names."""

from typing import Annotated, Literal

from msgspec import Meta, field

from warlog_engine.damn.model.abilities import Ability, Tag
from warlog_engine.damn.model.profiles import MAX_UNITS, Domain
from warlog_engine.packs import Head, Name, Text
from warlog_engine.vocabulary import Data

MOST_TAGS = 8
Rating = Annotated[int, Meta(ge=0, le=12)]
Span = Annotated[int, Meta(ge=1, le=4)]
Cost = Annotated[int, Meta(ge=1, le=300)]
Owned = Annotated[tuple[Annotated[str, Meta(extra={"is": "ability"})], ...], Meta(max_length=4)]


class PackAbility(Ability, frozen=True, kw_only=True):
    name: Name
    text: Text
    kind: Literal["ability", "gear", "perk"] = "ability"
    cost: Cost | None = None
    """With none, a list cannot buy it."""
    fits: Literal["any", "people", "beast", "vehicle"] = "any"
    armor: Rating = 0


class PackUnit(Data, frozen=True):
    name: Name
    damage: Rating
    armor: Rating
    movement: Rating
    notoriety: Annotated[int, Meta(ge=1, le=12)]
    text: Text = ""
    cost: Cost | None = None
    size: tuple[Span, Span] = (1, 1)
    range: Annotated[int, Meta(ge=0, le=36)] = 0
    area: Annotated[int, Meta(ge=0, le=4)] = 0
    domain: Domain = "land"
    land_movement: Rating | None = None
    tags: Annotated[tuple[Tag, ...], Meta(max_length=MOST_TAGS + 2)] = ()
    """Its own, and the two that a unit has by default."""
    abilities: Owned = ()
    gear: Owned = ()


class PackLine(Data, frozen=True):
    unit: Annotated[str, Meta(extra={"is": "unit"})]
    count: Annotated[int, Meta(ge=1, le=MAX_UNITS // 2)] = 1
    name: Name | None = None
    domain: Domain | None = None
    gear: tuple[Annotated[str, Meta(extra={"is": "gear"})], ...] = ()
    perks: tuple[Annotated[str, Meta(extra={"is": "perks"})], ...] = ()
    abilities: tuple[Annotated[str, Meta(extra={"is": "abilities"})], ...] = ()


class PackList(Data, frozen=True):
    name: Name
    units: Annotated[tuple[PackLine, ...], Meta(min_length=1, max_length=20)]
    size: Annotated[str, Meta(extra={"is": "size"})] = ""
    faction: Annotated[str, Meta(extra={"is": "faction"})] = ""
    trait: Annotated[str, Meta(extra={"is": "trait"})] = ""
    themes: tuple[Annotated[str, Meta(extra={"is": "themes"})], ...] = ()


class Pack(Head, frozen=True, kw_only=True):
    units: dict[str, PackUnit] = field(default_factory=dict)
    summons: dict[str, PackUnit] = field(default_factory=dict)
    abilities: dict[str, PackAbility] = field(default_factory=dict)
    lists: dict[str, PackList] = field(default_factory=dict)
