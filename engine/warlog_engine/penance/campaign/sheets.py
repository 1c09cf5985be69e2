"""Pilots from one battle to the next: their sheets, and the gains and losses of Grit."""

import re
from typing import Annotated, get_args

from msgspec import Meta, convert, field
from msgspec.structs import replace

from warlog_engine.campaign import corrections
from warlog_engine.campaign.corrections import Editable
from warlog_engine.campaign.ledger import Ledger
from warlog_engine.campaign.model import Campaign, Sheet
from warlog_engine.campaign.view import Card
from warlog_engine.hosting import No
from warlog_engine.names import Index, key
from warlog_engine.penance import events, stats
from warlog_engine.penance.profiles import LastingWound, Loadout, Mutation, Pilot, Slot
from warlog_engine.text import counted, quoted

MAX_NAME = 30
HEAVY_DAMAGE, MISSIONS_INJURED, CHECKS_PASSED = 15, 3, 5
CHECKS_FAILED, ALLIES_LOST = 3, 2
_MOST_BOSSES = 100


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
    def in_play(self) -> Pilot:
        wounds = (*self.injuries, *self.traumas)
        return Pilot(min(self.grit, self.max_grit), wounds, self.mutations, self.bosses_met)

    def facing(self, boss: Slot | None) -> Pilot:
        """A boss that the organiser typed in counts as met, however it was spelled."""
        name = boss.loadout.name if boss and boss.loadout else ""
        met = tuple(name if name and key(one) == key(name) else one for one in self.bosses_met)
        return replace(self.in_play, bosses_met=met)


def title(id: str) -> str:
    return "Shell-Shocked" if id == "shell_shocked" else id.replace("_", " ").title()


def _index(what: str, ids: tuple[str, ...]) -> Index[str]:
    return Index(what, {id: (title(id),) for id in ids})


def _injuries(value: object) -> dict[str, int]:
    """As "Crushed Spine 2, Ruined Lungs", where the number is the missions since."""
    found = {}
    for typed in corrections.items(value):
        read = re.fullmatch(r"(?i)(\D*)(?:(\d+) ?(?:missions?)?\)?)?", typed[:80])
        if read is None:
            problem = f"Write injuries as Crushed Spine 2, Ruined Lungs; not as {quoted(typed)}."
            raise No("malformed", problem)
        name, count = read.groups()
        injury = corrections.one_of(_index("Severe Injury", stats.SEVERE), name)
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
    grit = pilot.in_play.grit
    injuries = [
        f"{title(id)} ({counted(count, 'mission')})" for id, count in pilot.injuries.items()
    ]
    cells = (
        ("Casket", str(state.notes[pilot.casket]["name"])),
        ("Grit", grit),
        ("Mental state", "Dead" if pilot.is_dead else title(stats.nerve_at(grit))),
        ("Maximum Grit", pilot.max_grit),
        ("Missions survived", pilot.missions),
        ("Failed checks, last mission", pilot.failed_checks),
        ("Failed checks, in all", pilot.failed_in_all),
        ("Severe Injuries", ", ".join(injuries)),
        ("Trauma", ", ".join(map(title, pilot.traumas))),
        ("Mutations", ", ".join(map(title, pilot.mutations))),
        ("Bosses met", ", ".join(pilot.bosses_met)),
        ("Bosses beaten", ", ".join(pilot.bosses_beaten)),
    )
    return Card(
        pilot.id, pilot.kind, pilot.name, pilot.owner, cells, "dead" * pilot.is_dead, pilot.is_dead
    )


def loadout_of(state: Campaign, pilot: PilotSheet) -> Loadout:
    return convert(state.notes[pilot.casket], Loadout)


def _swings(pilot: PilotSheet, told: events.Debriefed) -> list[tuple[int, str]]:
    """Each counts once a mission. `pilot` is the sheet from before it."""
    carried = [id for id, count in pilot.injuries.items() if count + 1 == MISSIONS_INJURED]
    traumas = [wound for wound in told.new_wounds if wound in stats.TRAUMA]
    gains = {
        f"surviving {told.damage_taken} damage": told.damage_taken >= HEAVY_DAMAGE,
        f"defeating {' and '.join(told.bosses_defeated)}": told.bosses_defeated,
        f"{MISSIONS_INJURED} missions with {' and '.join(map(title, carried))}": carried,
        f"passing {told.checks_passed} Grit checks": told.checks_passed >= CHECKS_PASSED,
    }
    losses = {
        f"failing {told.checks_failed} Grit checks": told.checks_failed >= CHECKS_FAILED,
        f"seeing {told.allies_lost} allies destroyed": told.allies_lost >= ALLIES_LOST,
        f"suffering {' and '.join(map(title, traumas))}": traumas,
        "reaching 10 Taint": told.reached_ten_taint,
    }
    return [
        (sign, why)
        for sign, among in ((1, gains), (-1, losses))
        for why, is_so in among.items()
        if is_so
    ]


def debrief(ledger: Ledger, before: PilotSheet, told: events.Debriefed) -> None:
    checks = {
        "failed_checks": told.checks_failed,
        "failed_in_all": before.failed_in_all + told.checks_failed,
    }
    if not told.survived:
        ledger.change(before, "Killed in action.", is_dead=True, **checks)
        return
    failed = counted(told.checks_failed, "Grit check")
    pilot = ledger.change(
        before,
        f"Survives mission {before.missions + 1}, failing {failed}.",
        missions=before.missions + 1,
        injuries={id: count + 1 for id, count in before.injuries.items()},
        **checks,
    )
    for wound in told.new_wounds:
        if wound in stats.SEVERE:
            injuries = dict[str, int](pilot.injuries.items()) | {wound: 0}
            pilot = ledger.change(pilot, f"Severe Injury: {title(wound)}.", injuries=injuries)
        elif wound in stats.TRAUMA:
            text = f"Trauma: {title(wound)}. Maximum Grit is now {pilot.max_grit - 1}."
            pilot = ledger.change(pilot, text, traumas=(*pilot.traumas, wound))
    for name, word, gained in (
        ("mutations", "Mutation:", told.mutations),
        ("bosses_met", "Meets", told.bosses_met),
        ("bosses_beaten", "Beats", told.bosses_defeated),
    ):
        for one in (one for one in gained if key(one) not in map(key, getattr(pilot, name))):
            held = (*getattr(pilot, name), one)[-_MOST_BOSSES:]
            pilot = ledger.change(pilot, f"{word} {title(one)}.", **{name: held})
    if swings := _swings(before, told):
        was = before.in_play.grit
        grit = max(0, min(pilot.max_grit, was + sum(sign for sign, _ in swings)))
        reasons = "; ".join(f"{'+' if sign > 0 else '−'}1 for {why}" for sign, why in swings)
        ledger.change(
            pilot, f"Grit {was} → {grit}, {title(stats.nerve_at(grit))}: {reasons}.", grit=grit
        )
