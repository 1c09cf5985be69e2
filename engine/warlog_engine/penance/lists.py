"""A list of Caskets, as a tournament locks it, a rematch keeps it and the laboratory matches it."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.contract import Listed
from warlog_engine.files.datafiles import find
from warlog_engine.penance import catalogue, decks
from warlog_engine.penance.model.commands import BringList, PickDeck
from warlog_engine.penance.model.events import Mustered, RoundBegan
from warlog_engine.penance.model.profiles import Loadout, Pack, Setup
from warlog_engine.penance.model.state import new_battle
from warlog_engine.penance.rules import mustering
from warlog_engine.text.names import Index
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import (
    Data,
    Event,
    Fault,
    Json,
    Refusal,
    Refused,
    accepted,
    parse,
    plain,
    refusing,
)

_MOST_CASKETS = 8


class WarBand(Data, frozen=True):
    caskets: list[Loadout]


def brought(order: BringList | PickDeck, pack: Pack | None) -> Loadout:
    if isinstance(order, BringList):
        return decks.loadout(order.text, pack if order.from_pack else None)
    if not (ready := decks.of_pack(pack)):
        raise Refused("unknown_deck", "This battle has no pack with decks.")
    return accepted(find("deck", order.deck or "", ready))


@refusing
def read_caskets(text: str, pack: Pack | None = None) -> list[Loadout] | Refusal:
    """A deck's file, or a name for each Casket, such as `church warden, elves scout`."""
    if "=" in text:
        return [decks.loadout(text, pack)]
    ready = {" ".join(pick): one for pick, one in catalogue.loadouts().items()} | decks.of_pack(
        pack
    )
    known = Index("Casket", {pick: (one.name, pick) for pick, one in ready.items()})
    typed = [part.strip() for part in re.split("[,;\n\r]", text) if part.strip()]
    if not 1 <= len(typed) <= _MOST_CASKETS:
        return Refusal("illegal_list", "Name a faction and a frame for each Casket, with commas.")
    caskets, faults = [], []
    for number, part in enumerate(typed, 1):
        if pick := known.get(part):
            caskets.append(ready[pick])
        else:
            faults.append(Fault(f"Casket {number}", known.complaint(part)))
    if len(faults) > 1:
        return Refusal.listing("illegal_list", "That list is not legal.", faults)
    return Refusal("illegal_list", faults[0].problem) if faults else caskets


@refusing
def read_list(text: str, pack: Pack | None = None) -> Listed:
    caskets = accepted(read_caskets(text, pack))
    return Listed(", ".join(one.name for one in caskets), len(caskets), plain(WarBand(caskets)))


@refusing
def with_list(plan: Json, seat: int, given: Json) -> Json:
    setup = accepted(parse(plan, Setup, "setup"))
    wanted = sum(slot.seat == seat for slot in setup.slots)
    if 2 * wanted != len(setup.slots):
        raise Refused("bad_setup", "One list cannot serve for both sides of this scenario.")
    band = accepted(parse(given, WarBand, "list"))
    if wanted != len(band.caskets):
        raise Refused("illegal_list", f"A list here has {counted(wanted, 'Casket')}.")
    for one in band.caskets:
        accepted(mustering.check_loadout(setup, one))
    caskets = iter(band.caskets)
    slots = (replace(s, loadout=next(caskets)) if s.seat == seat else s for s in setup.slots)
    return plain(replace(setup, slots=tuple(slots)))


def with_armies_moved(plan: Json, events: Iterable[Event], order: Sequence[int]) -> Json:
    """Caskets and pilots follow their player, unless the new seat has a boss or another number."""
    setup = convert(plan, Setup)
    slots = new_battle(setup).slots
    before_play = takewhile(lambda event: not isinstance(event, RoundBegan), events)
    picked = {one.casket: one.loadout for one in before_play if isinstance(one, Mustered)}
    moved = dict(slots)
    for seat, earlier in enumerate(order):
        new, old = ([name for name in slots if slots[name].seat == n] for n in (seat, earlier))
        loadouts = filter(None, (slots[name].loadout for name in new + old))
        if len(new) == len(old) and not any(one.boss for one in loadouts):
            for name, was in zip(new, old, strict=True):
                loadout = picked.get(was, slots[was].loadout)
                moved[name] = replace(slots[name], loadout=loadout, pilot=slots[was].pilot)
    return plain(replace(setup, slots=tuple(moved.values())))
