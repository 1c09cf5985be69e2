"""A pilot's sheet: what it holds, how it is shown, and how an organiser corrects it."""

import re
from typing import Annotated, get_args

from msgspec import Meta, convert, field

from warlog_engine.campaign import corrections
from warlog_engine.campaign.corrections import Editable
from warlog_engine.campaign.model import Campaign, Sheet
from warlog_engine.campaign.view import Card
from warlog_engine.penance.model.profiles import LastingWound, Loadout, Mutation, Pilot, Slot
from warlog_engine.penance.rules import stats
from warlog_engine.penance.words import named
from warlog_engine.text.names import Index, ascii_key
from warlog_engine.text.strings import counted, quoted
from warlog_engine.vocabulary import Refused

MAX_NAME = 30


class PilotSheet(Sheet, frozen=True, kw_only=True, tag="pilot"):
    casket: str
    """The key of its loadout among the notes."""
    grit: Annotated[int, Meta(ge=0, le=10)] = Pilot().grit
    missions: int = 0
    failed_checks: int = 0
    """In the last mission."""
    failed_in_all: int = 0
    injuries: dict[LastingWound, int] = field(default_factory=dict)
    """With the missions survived since each."""
    traumas: tuple[LastingWound, ...] = ()
    mutations: tuple[Mutation, ...] = ()
    bosses_met: tuple[str, ...] = ()
    bosses_beaten: tuple[str, ...] = ()
    is_dead: bool = False

    @property
    def max_grit(self) -> int:
        return stats.MAX_GRIT - len(self.traumas)

    @property
    def grit_in_play(self) -> int:
        return min(self.grit, self.max_grit)

    def facing(self, boss: Slot | None) -> Pilot:
        """A boss that the organiser typed in counts as met, however it was spelled."""
        name = boss.loadout.name if boss and boss.loadout else ""
        met = tuple(
            name if name and ascii_key(one) == ascii_key(name) else one for one in self.bosses_met
        )
        return Pilot(self.grit_in_play, (*self.injuries, *self.traumas), self.mutations, met)


def _index(what: str, ids: tuple[str, ...]) -> Index[str]:
    return Index(what, {id: (named(id),) for id in ids})


def _injuries(value: object) -> dict[str, int]:
    """As "Crushed Spine 2, Ruined Lungs", where the number is the missions since."""
    found = {}
    for typed in corrections.items(value):
        read = re.fullmatch(r"(?i)(\D*)(?:(\d+) ?(?:missions?)?\)?)?", typed[:80])
        if read is None:
            problem = f"Write injuries as Crushed Spine 2, Ruined Lungs; not as {quoted(typed)}."
            raise Refused("malformed", problem)
        name, count = read.groups()
        injury = corrections.one_of(_index("Severe Injury", stats.SEVERE), name.strip(" ("))
        found[injury] = corrections.whole("The number of missions", count or 0, 0, 999)
    return found


EDITABLES = {
    "name": corrections.text("Name", MAX_NAME),
    "grit": corrections.number("Grit", 0, stats.MAX_GRIT),
    "missions": corrections.number("Missions survived", 0, 999),
    "failed_checks": corrections.number("Failed checks, last mission", 0, 999),
    "failed_in_all": corrections.number("Failed checks, in all", 0, 9999),
    "injuries": Editable("Severe Injuries", _injuries),
    "traumas": corrections.several("Trauma", _index("Trauma", stats.TRAUMA)),
    "mutations": corrections.several("Mutations", _index("mutation", get_args(Mutation))),
    "bosses_met": corrections.texts("Bosses met", 60),
    "bosses_beaten": corrections.texts("Bosses beaten", 60),
    "is_dead": corrections.flag("Dead"),
}


def card(state: Campaign, pilot: PilotSheet) -> Card:
    grit = pilot.grit_in_play
    injuries = [
        f"{named(id)} ({counted(count, 'mission')})" for id, count in pilot.injuries.items()
    ]
    cells = (
        ("Casket", str(state.notes[pilot.casket]["name"])),
        ("Grit", grit),
        ("Mental state", "Dead" if pilot.is_dead else named(stats.grit_band_at(grit))),
        ("Maximum Grit", pilot.max_grit),
        ("Missions survived", pilot.missions),
        ("Failed checks, last mission", pilot.failed_checks),
        ("Failed checks, in all", pilot.failed_in_all),
        ("Severe Injuries", ", ".join(injuries)),
        ("Trauma", ", ".join(map(named, pilot.traumas))),
        ("Mutations", ", ".join(map(named, pilot.mutations))),
        ("Bosses met", ", ".join(pilot.bosses_met)),
        ("Bosses beaten", ", ".join(pilot.bosses_beaten)),
    )
    return Card(
        pilot.id, pilot.kind, pilot.name, pilot.owner, cells, "dead" * pilot.is_dead, pilot.is_dead
    )


def loadout_of(state: Campaign, pilot: PilotSheet) -> Loadout:
    return convert(state.notes[pilot.casket], Loadout)
