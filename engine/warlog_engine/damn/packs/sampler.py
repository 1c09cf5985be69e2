"""A Squad for a pack that has no lists of its own, so that bots and guests have one to pick."""

from itertools import cycle, islice

from msgspec.structs import replace

from warlog_engine.damn.catalogue import Catalogue
from warlog_engine.damn.lists import armies
from warlog_engine.damn.model.pack import Pack, PackLine, PackList
from warlog_engine.damn.model.profiles import Army
from warlog_engine.packs import SAMPLER

_TRIED = 6
"""Of the pack's units, and of what it sells."""
_FILLER = "veterans"
_BEARERS = {"beast": "beast", "vehicle": "armored-transport"}
_FIELDS = {"ability": "abilities", "gear": "gear", "perk": "perks"}
_MOST_ADDED = 12


def sample(pack: Pack, book: Catalogue) -> PackList | None:
    """One of each thing that there is room for, then more of those, and then Veterans."""
    wanted = [PackLine(id) for id in islice(pack.units, _TRIED)]
    sold = ((id, one) for id, one in pack.abilities.items() if one.cost)
    for id, one in islice(sold, _TRIED):
        bought = {_FIELDS[one.kind]: (id,)}
        wanted.append(replace(PackLine(_BEARERS.get(one.fits, _FILLER)), **bought))
    counts: dict[PackLine, int] = {}

    def listed(counts: dict[PackLine, int]) -> PackList:
        lines = tuple(replace(line, count=count) for line, count in counts.items())
        return PackList(SAMPLER, lines, "squad")

    def add(line: PackLine) -> bool:
        more = counts | {line: counts.get(line, 0) + 1}
        if is_legal := isinstance(armies.army(armies.fields_of(listed(more)), book), Army):
            counts.update(more)
        return is_legal

    for line in islice(cycle(wanted), max(len(wanted), _MOST_ADDED)):
        add(line)
    while counts and add(PackLine(_FILLER)):
        pass
    return listed(counts) if counts else None
