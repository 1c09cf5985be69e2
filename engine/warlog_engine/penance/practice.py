"""Taking typed names and the players' standing answers out of a position, for a practice battle."""

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.packs import is_packs
from warlog_engine.penance.catalogue import catalogue
from warlog_engine.penance.model import events
from warlog_engine.penance.model.profiles import Card, Loadout, Pack, Setup, Slot
from warlog_engine.practice import Past
from warlog_engine.vocabulary import Json, plain


def for_practice(plan: Json, past: list[Past]) -> tuple[Json, list[Past]]:
    setup = convert(plan, Setup)
    is_ours = setup.map.name in [table.name for table in catalogue().maps.values()]
    table = setup.map if is_ours else replace(setup.map, name="Map 1")
    bosses = [slot.loadout.name for slot in setup.slots if slot.loadout and slot.loadout.boss]
    slots = tuple(_slot(slot, bosses) for slot in setup.slots)
    kept = [_past(one) for one in past if one.event["type"] != "standing_set"]
    return plain(replace(setup, map=table, slots=slots, pack=_pack(setup.pack))), kept


def _card(card: Card) -> Card:
    return replace(card, name=card.id.replace("pack-", "Card ")) if is_packs(card.id) else card


def _pack(pack: Pack | None) -> Pack | None:
    """Without its decks, which a Casket that has been chosen does not need."""
    if pack is None:
        return None
    return Pack(game=pack.game, name="Pack 1", cards={id: _card(c) for id, c in pack.cards.items()})


def _unnamed(loadout: Loadout) -> Loadout:
    """A campaign puts its pilot's name in, and a built deck has a name of its own."""
    name = f"{loadout.faction.name} {loadout.frame.name}"
    deck = tuple((_card(card), copies) for card, copies in loadout.deck)
    return loadout if loadout.boss else replace(loadout, name=name, deck=deck)


def _slot(slot: Slot, bosses: list[str]) -> Slot:
    met = tuple(name for name in slot.pilot.bosses_met if name in bosses)
    loadout = slot.loadout and _unnamed(slot.loadout)
    return replace(slot, loadout=loadout, pilot=replace(slot.pilot, bosses_met=met))


def _past(past: Past) -> Past:
    if past.event["type"] != "mustered":
        return past
    event = convert(past.event, events.Mustered)
    return replace(past, event=plain(replace(event, loadout=_unnamed(event.loadout))))
