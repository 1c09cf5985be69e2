"""Taking typed names and the players' standing answers out of a position, for a practice battle."""

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.penance.catalogue import catalogue
from warlog_engine.penance.model import events
from warlog_engine.penance.model.profiles import Loadout, Setup, Slot
from warlog_engine.practice import Past
from warlog_engine.vocabulary import Json, plain


def for_practice(plan: Json, past: list[Past]) -> tuple[Json, list[Past]]:
    setup = convert(plan, Setup)
    is_ours = setup.map.name in [table.name for table in catalogue().maps.values()]
    table = setup.map if is_ours else replace(setup.map, name="Map 1")
    bosses = [slot.loadout.name for slot in setup.slots if slot.loadout and slot.loadout.boss]
    slots = tuple(_slot(slot, bosses) for slot in setup.slots)
    kept = [_past(one) for one in past if one.event["type"] != "standing_set"]
    return plain(replace(setup, map=table, slots=slots)), kept


def _unnamed(loadout: Loadout) -> Loadout:
    """A campaign puts its pilot's name in."""
    name = f"{loadout.faction.name} {loadout.frame.name}"
    return loadout if loadout.boss else replace(loadout, name=name)


def _slot(slot: Slot, bosses: list[str]) -> Slot:
    met = tuple(name for name in slot.pilot.bosses_met if name in bosses)
    loadout = slot.loadout and _unnamed(slot.loadout)
    return replace(slot, loadout=loadout, pilot=replace(slot.pilot, bosses_met=met))


def _past(past: Past) -> Past:
    if past.event["type"] != "mustered":
        return past
    event = convert(past.event, events.Mustered)
    return replace(past, event=plain(replace(event, loadout=_unnamed(event.loadout))))
