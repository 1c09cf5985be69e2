"""A list of Caskets, as a tournament locks it and the laboratory matches it."""

import re

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.contract import Listed
from warlog_engine.penance import catalogue
from warlog_engine.penance.model.profiles import Loadout, Setup
from warlog_engine.text.names import Index
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import Data, Json, Refusal, parse, plain

_MOST_CASKETS = 8


class WarBand(Data, frozen=True):
    caskets: list[Loadout]


def read_list(text: str) -> Listed | Refusal:
    """A faction and a frame for each Casket, such as `church warden, elves scout`."""
    ready = catalogue.loadouts()
    known = Index("Casket", {pick: (one.name, " ".join(pick)) for pick, one in ready.items()})
    caskets = []
    typed = [part for part in re.split("[,;\n\r]", text) if part.strip()]
    if not 1 <= len(typed) <= _MOST_CASKETS:
        return Refusal("illegal_list", "Name a faction and a frame for each Casket, with commas.")
    for part in typed:
        if (pick := known.get(part)) is None:
            return Refusal("illegal_list", known.complaint(part.strip()))
        caskets.append(ready[pick])
    return Listed(", ".join(one.name for one in caskets), len(caskets), plain(WarBand(caskets)))


def caskets_of(listed: Listed) -> list[Loadout]:
    return convert(listed.army, WarBand).caskets


def with_list(plan: Json, seat: int, given: Json) -> Json | Refusal:
    setup, band = parse(plan, Setup, "setup"), parse(given, WarBand, "list")
    if isinstance(setup, Refusal):
        return setup
    wanted = sum(slot.seat == seat for slot in setup.slots)
    if 2 * wanted != len(setup.slots):
        return Refusal("bad_setup", "One list cannot serve for both sides of this scenario.")
    if isinstance(band, Refusal):
        return band
    if wanted != len(band.caskets):
        return Refusal("illegal_list", f"A list here has {counted(wanted, 'Casket')}.")
    caskets = iter(band.caskets)
    slots = (replace(s, loadout=next(caskets)) if s.seat == seat else s for s in setup.slots)
    return plain(replace(setup, slots=tuple(slots)))


def ready_lists(_: Json) -> Json:
    return {"lists": [[" ".join(pick), one.name] for pick, one in catalogue.loadouts().items()]}
