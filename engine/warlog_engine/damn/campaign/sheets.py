"""The sheets of a campaign, what they add up to, and the book that it is played by."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from warlog_engine.campaign.context import sheets_of
from warlog_engine.campaign.model import Campaign, Sheet
from warlog_engine.damn.catalogue import Faction
from warlog_engine.damn.model.abilities import Ability
from warlog_engine.damn.model.profiles import SIZES, STATS, Army, Line, Profile, Theme
from warlog_engine.damn.model.setup import Setup
from warlog_engine.damn.rules import cohesion, mustering
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Data

MOST_UNITS = 100
FIRST_REPUTATION, ALLIED_FROM, HOSTILE_UP_TO, BEST_REPUTATION = 5, 8, 3, 10
UNITS_FED_BY_ONE = 5
MOST_BOND, MOST_COHESION_LOST = 3, 99
HQ_EARNS_AS = 2
"""So many islands. Without it, one defeat would decide a campaign."""
TRAIT = "trait-"


class Rules(Data, frozen=True):
    budget: Annotated[int, Meta(ge=40, le=SIZES["gang"])] = SIZES["squad"]
    islands: Annotated[int, Meta(ge=3, le=19)] = 13
    events: bool = True

    @property
    def harvest(self) -> int:
        """The supplies that an island yields in a day."""
        return -(-self.budget // SIZES["squad"])

    @property
    def income(self) -> int:
        """And the Build Points."""
        return self.budget // 16

    @property
    def gift(self) -> int:
        return 2 * self.income


class Perk(Data, frozen=True):
    name: str
    fits: str
    abilities: dict[str, Ability]


class Book(Data, frozen=True):
    rules: Rules
    battles: dict[str, Setup]
    """By map, with no armies."""
    hq: Army
    garrison: Army
    perks: dict[str, Perk]
    traits: dict[str, Ability]
    factions: dict[str, Faction]


class RegionSheet(Sheet, frozen=True, kw_only=True, tag="region"):
    day: int = 1
    goal: str = ""
    goal_island: int = 0


class IslandSheet(Sheet, frozen=True, kw_only=True, tag="island"):
    place: Cell
    map: str

    @property
    def ground(self) -> str:
        """Its id in a challenge."""
        return self.name.lower().replace(" ", "-")


class ArmySheet(Sheet, frozen=True, kw_only=True, tag="army"):
    home: int
    themes: tuple[Theme, ...] = ()
    trait: str = ""
    faction: str = ""
    points: int = 0
    """Build Points in hand."""
    supplies: int = 0
    hunger: int = 0
    """The days running for which it has had no supplies."""
    cohesion_lost: int = 0
    victories: int = 0
    reputation: dict[str, int] = field(default_factory=dict)
    """By the other entrant's number. Both armies' sheets have the same."""
    has_acted: bool = False
    challenge: int = 0
    """The match on which it has spent today's action."""
    may_rally: bool = False
    is_out: bool = False

    def standing_with(self, entrant: int) -> int:
        return self.reputation.get(str(entrant), FIRST_REPUTATION)

    @property
    def bond(self) -> int:
        return min(MOST_BOND, self.victories)


class UnitSheet(Sheet, frozen=True, kw_only=True, tag="unit"):
    profile: Profile
    """As it was recruited."""
    damage: int
    armor: int
    movement: int
    notoriety: int
    xp: int = 0
    perks: tuple[str, ...] = ()
    kills: int = 0
    battles: int = 0
    is_hq: bool = False
    is_wounded: bool = False
    is_lost: bool = False
    lent_to: int = 0

    def has(self, tag: str) -> bool:
        return tag in self.profile.tags


def region(state: Campaign) -> RegionSheet:
    return sheets_of(state, RegionSheet)[0]


def army_of(state: Campaign, entrant: int) -> ArmySheet | None:
    return next(iter(sheets_of(state, ArmySheet, entrant)), None)


def roster(state: Campaign, entrant: int) -> list[UnitSheet]:
    return [unit for unit in sheets_of(state, UnitSheet, entrant) if not unit.is_lost]


def rations(units: list[UnitSheet]) -> int:
    return -(-len(units) // UNITS_FED_BY_ONE)


def profile_of(unit: UnitSheet, army: ArmySheet) -> Profile:
    """With its levels and its hunger. Themes are added in the battle."""
    stats = {stat: getattr(unit, stat) for stat in STATS}
    stats["notoriety"] = max(1, unit.notoriety - (0 if unit.is_lost else army.hunger))
    return replace(unit.profile, name=unit.name, **stats)


def _lines(army: ArmySheet, units: list[UnitSheet]) -> list[Line]:
    themes = list(army.themes)
    return [Line(mustering.themed(profile_of(unit, army), themes)) for unit in units]


def full_cohesion(army: ArmySheet, units: list[UnitSheet]) -> int:
    if not units:
        return 0
    base = cohesion.base(_lines(army, units), len(army.themes)) - cohesion.clashes(army.themes, [])
    return max(0, base) + army.bond


def cohesion_of(army: ArmySheet, units: list[UnitSheet]) -> int:
    return max(0, full_cohesion(army, units) - army.cohesion_lost)


def leaders_dice(army: ArmySheet, units: list[UnitSheet]) -> int:
    return cohesion.leading_line(_lines(army, units)).profile.notoriety if units else 0


def attitude(reputation: int) -> str:
    return (
        "allied"
        if reputation >= ALLIED_FROM
        else "hostile"
        if reputation <= HOSTILE_UP_TO
        else "neutral"
    )
